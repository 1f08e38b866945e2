"""Counts the default corrector's language model, lexicon and models of names."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

from cantosteno.correctors.korean import lexicon
from cantosteno.correctors.korean.gaps import letters_of
from cantosteno.correctors.korean.language import NGRAMS, framed
from cantosteno.correctors.korean.names import FOREIGN, GIVEN, PLACES, SURNAMES, TWO_SYLLABLES
from cantosteno.correctors.korean.particles import agreeing
from cantosteno.correctors.korean.spelling.familiar import without_familiar_mistakes
from cantosteno.decoders.estimation.arpa import prune, write_arpa
from cantosteno.decoders.estimation.mixture import HeldOutText, mix
from cantosteno.decoders.estimation.table import NgramTable
from cantosteno.text import read_lines
from cantosteno.training.common.pairs import Pair
from cantosteno.training.korean.dictionary import Dictionary
from cantosteno.training.korean.material import UNEDITED, KoreanMaterial
from cantosteno.training.korean.misspelling import mined_misspellings

_ORDER, _MOST_NGRAMS = 5, 2_500_000
_NAME_ORDER, _MOST_NAME_NGRAMS = 3, 30_000
_HELD_OUT_EVERY = 25
_MOST_TRIAL_LINES = 1500
_SOURCES = [("dialogue", "sentences", "phrases", "prose"), ("manuals",), ("speech",), ("reviews",)]
_WORD = re.compile("[가-힣]+")
_LEAST_CASUAL_USES, _LEAST_NOUNS_FOR_AN_ENDING = 3, 25
_LEAST_BEARERS = 12  # of a surname, among names of three syllables
_NATIVE_SHARE = 0.25
_WRITTEN = Path(__file__).with_name("written")
_PARTICLES = "이 은 을 과 으로 의 에 에서 도 입니다".split()
_VERB_ENDINGS = """하는 할 한 하고 하면 하여 하기 하지 해야 합니다 하세요 하려면 했습니다
되는 될 된 되고 되면 되어 되지 됩니다 되었습니다""".split()


def lot_of(line: str) -> int:
    """A number that sorts lines into training, held-out and development text, however spaced."""
    return crc32(letters_of(line).encode())


def divided(spaced: KoreanMaterial, chat: list[Pair]) -> tuple[KoreanMaterial, KoreanMaterial]:
    """The text to count and the text to hold out, with what misspellings can be found removed."""
    counted: KoreanMaterial = defaultdict(list)
    held_out: KoreanMaterial = defaultdict(list)
    for name, lines in spaced.items():
        for line in lines:
            part = counted if lot_of(line) % _HELD_OUT_EVERY else held_out
            part[name].append(without_familiar_mistakes(line))
    misspelt = mined_misspellings(counted, chat).keys()
    for part in counted, held_out:
        for name in UNEDITED:
            part[name] = [line for line in part[name] if misspelt.isdisjoint(_WORD.findall(line))]
    counted["manuals"] += _written_text()
    return counted, held_out


def count_ngrams(counted: KoreanMaterial, held_out: KoreanMaterial, folder: Path) -> None:
    sources = [[framed(line) for name in names for line in counted[name]] for names in _SOURCES]
    trials = [
        [*map(framed, lines[:_MOST_TRIAL_LINES])]
        for name, lines in held_out.items()
        if name != "phrases"
    ]
    _estimate(sources, trials, _ORDER, _MOST_NGRAMS, folder / f"{NGRAMS}.arpa")


def count_words(counted: KoreanMaterial, dictionary: Dictionary, folder: Path) -> None:
    edited = _words(line for name in counted if name not in UNEDITED for line in counted[name])
    casual = _words(line for name in UNEDITED for line in counted[name])
    nouns = {*dictionary.nouns, *_written("nouns"), *_written("verbs")}
    endings = Counter(w[end:] for w in edited for end in range(2, len(w)) if w[:end] in nouns)

    flags = Counter({word: sum(n >= least for least in lexicon.USES) for word, n in edited.items()})
    flags.update({word: lexicon.CASUAL for word, n in casual.items() if n >= _LEAST_CASUAL_USES})
    flags.update(dict.fromkeys(nouns, lexicon.NOUN))
    for ending, count in endings.items():
        if count >= _LEAST_NOUNS_FOR_AN_ENDING:
            flags[lexicon.ENDING + ending] = lexicon.NOUN
    lexicon.save_lexicon(flags, folder / lexicon.LEXICON)


def count_names(dictionary: Dictionary, folder: Path) -> None:
    """Surnames are the syllables that begin names of three far more often than longer ones."""
    short = Counter(name[0] for name in dictionary.people if len(name) == 3)
    long = Counter(name[0] for name in dictionary.people if len(name) > 4)
    surnames = {s: n - long[s] // 4 for s, n in short.items() if n - long[s] // 4 >= _LEAST_BEARERS}
    usual = [name for name in dictionary.people if len(name) <= 3 and name[0] in surnames]
    foreign = sorted(set(dictionary.people) - set(usual))
    surnames |= dict.fromkeys(TWO_SYLLABLES, max(1, len(usual) // 500))
    total = sum(surnames.values())
    rows = (f"{surname}\t{count / total:.2e}\n" for surname, count in sorted(surnames.items()))
    (folder / SURNAMES).write_text("".join(rows), "utf-8")

    dice, given = random.Random(0), [name[1:] for name in usual]
    given += [native_name(dice) for _ in range(int(_NATIVE_SHARE * len(usual)))]
    for name, words in (GIVEN, given), (FOREIGN, foreign), (PLACES, dictionary.places):
        _estimate([words], [words[:100]], _NAME_ORDER, _MOST_NAME_NGRAMS, folder / f"{name}.arpa")


def native_name(dice: random.Random) -> str:
    """A given name of native Korean words, of which the dictionary has few."""
    return "".join(dice.choices(_written("native-name-parts"), k=dice.choice([1, 2, 2])))


def _estimate(
    sources: list[list[str]], trials: Sequence[list[str]], order: int, most: int, arpa: Path
) -> None:
    table = NgramTable([*sources, *trials], order)
    held_out = [HeldOutText(len(sources) + number) for number in range(len(trials))]
    mixture = mix(table, len(sources), held_out)
    kept = prune(table, mixture.probabilities, mixture.frequencies, most)
    write_arpa(arpa, table, mixture.probabilities, kept)


def _words(lines: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall("\n".join(lines)))


@cache
def _written(name: str) -> list[str]:
    return (_WRITTEN / f"{name}.txt").read_text("utf-8").split()


def _written_text() -> Iterator[str]:
    """Sentences, and then each term in its usual forms, in no order."""
    for name in "technical", "legal":
        yield from read_lines(_WRITTEN / f"{name}.txt")
    forms = [noun + agreeing(noun, p) for noun in _written("nouns") for p in ["", *_PARTICLES]]
    forms += [verb + ending for verb in _written("verbs") for ending in _VERB_ENDINGS]
    random.Random(0).shuffle(forms)
    yield from (" ".join(forms[first : first + 8]) for first in range(0, len(forms), 8))
