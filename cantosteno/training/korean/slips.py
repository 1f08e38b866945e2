"""The ways in which Korean is misspelt: as it sounds, and as it is typed."""

import re
from collections.abc import Iterator
from functools import cache

from cantosteno.correctors.korean.hangul import FINALS, INITIALS, VOWELS, join, split


def _both_ways(groups: str) -> list[tuple[str, str]]:
    return [(a, b) for group in groups.split() for a in group for b in group if a != b]


def _one_way(pairs: str) -> list[tuple[str, str]]:
    return [(pair[0].replace("_", " "), pair[1].replace("_", " ")) for pair in pairs.split()]


# For the initial, the vowel and the final: what is written, and what was meant.
_BY_SOUND = (
    _one_way("ㄲㄱ ㄸㄷ ㅃㅂ ㅆㅅ ㅉㅈ ㅊㅌ ㅈㄷ"),
    _both_ways("ㅐㅔ ㅙㅚㅞ ㅒㅖ ㅔㅖ")
    + _one_way("ㅣㅢ ㅓㅕ ㅕㅓ ㅗㅛ ㅛㅗ ㅏㅘ ㅓㅝ ㅐㅙ ㅐㅒ ㅣㅟ ㅔㅢ"),
    _both_ways("ㅅㅆ ㄴㄶ ㄹㅀ ㄱㄲ ㅂㅄ ㅂㅍ ㅅㅈㅊㅌㄷㅎ")
    + _one_way("_ㅎ ㄱㄺ ㄹㄺ ㅁㄻ ㄹㄼ ㅂㄼ ㄴㄵ ㄱㅋ"),
)
_KEY_ROWS = "ㅂㅈㄷㄱㅅ ㅛㅕㅑㅐㅔ ㅁㄴㅇㄹㅎ ㅗㅓㅏㅣ ㅋㅌㅊㅍ ㅠㅜㅡ"
_BY_KEY = _both_ways(" ".join(re.findall(r"(?=(\S\S))", _KEY_ROWS)) + " ㅖㅔ ㅒㅐ ㅜㅡ ㅡㅣ")
_BY_KEY += _one_way("ㄱㄲ ㄷㄸ ㅂㅃ ㅅㅆ ㅈㅉ")


def meant_by(word: str) -> Iterator[tuple[str, bool]]:
    """Each word that is one slip away, and whether the slip is of sound and not of the fingers."""
    for place, syllable in enumerate(word):
        for other, by_sound in _syllables_meant_by(syllable):
            yield word[:place] + other + word[place + 1 :], by_sound
        if place:
            for pair in _unlinked(word[place - 1], syllable):
                yield word[: place - 1] + pair + word[place + 1 :], True


@cache
def _syllables_meant_by(syllable: str) -> list[tuple[str, bool]]:
    letters = split(syllable)
    return [
        (join(*(meant if n == part else letter for n, letter in enumerate(letters))), by_sound)
        for part, alphabet in enumerate((INITIALS, VOWELS, FINALS))
        for by_sound, slips in ((True, _BY_SOUND[part]), (False, _BY_KEY))
        for written, meant in slips
        if written == letters[part] and meant in alphabet
    ]


_CLUSTERS = {
    "ㄹㄱ": "ㄺ",
    "ㄹㅁ": "ㄻ",
    "ㄹㅂ": "ㄼ",
    "ㅂㅅ": "ㅄ",
    "ㅂㅆ": "ㅄ",
    "ㄴㅈ": "ㄵ",
    " ㄴ": "ㄶ",
    " ㄹ": "ㅀ",
}


def _unlinked(first: str, second: str) -> Iterator[str]:
    """A final is said, and so gets written, as the start of the next syllable: 머거 for 먹어."""
    (initial, vowel, final), (carried, next_vowel, next_final) = split(first), split(second)
    finals = [carried] if final == " " and carried in FINALS and carried != "ㅇ" else []
    for restored in finals + list(_CLUSTERS.get(final + carried, "")):
        yield join(initial, vowel, restored) + join("ㅇ", next_vowel, next_final)
