"""Other ways to spell a name in letters, since a reporter writes it by ear."""

import re
from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz.distance import Levenshtein

from cantosteno.lexicon.name_characters import fold
from cantosteno.lexicon.romanisation import romanised_syllables, with_english_spellings

SHORTEST_BY_EAR = 4  # letters. A shorter name is like too many words.
_SAME_SYLLABLE = {
    "^ts": "ch",
    "^sh": "s",
    "^yi(?=.)": "i",
    "oy$": "oi",
    "ee$": "i",
    "oo": "u",
    "eong": "eung",
    "(?<=a)[arh]": "",
    "(?<=o)[rh]$": "",
}
_SAME_SOUND = {"ph": "f", "(?<=.)h": "", "[kq]": "c", "z": "s", "y|ee": "i", r"(.)\1": r"\1"}


def is_romanised(word: str) -> bool:
    return romanised_syllables().issuperset(re.split("[- ]", fold(word)))


def spellings_like(folded: str) -> tuple[str, ...]:
    """The word itself, and for a romanised syllable such as choi, also tsoi and choy."""
    alike = _by_syllable().get(_simplified(folded, _SAME_SYLLABLE), ())
    return with_english_spellings([folded, *(alike if folded in alike else ())])


def sounds_alike(name: str, word: str) -> bool:
    """Of folded words, such as muhammad and mohamed."""
    (name, consonants), (word, others) = _by_ear(name), _by_ear(word)
    return consonants == others and Levenshtein.distance(name, word) <= len(name) // 3


@lru_cache(4096)
def _by_ear(word: str) -> tuple[str, str]:
    simple = _simplified(word, _SAME_SOUND)
    return simple, re.sub("[aeiou]+", "a", simple)


def _simplified(word: str, rules: dict[str, str]) -> str:
    for spelling, plain in rules.items():
        word = re.sub(spelling, plain, word)
    return word


@cache
def _by_syllable() -> dict[str, list[str]]:
    groups = defaultdict[str, list[str]](list)
    for spelling in sorted(romanised_syllables()):
        groups[_simplified(spelling, _SAME_SYLLABLE)].append(spelling)
    return groups
