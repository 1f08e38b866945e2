"""The two-set keyboard: which keys write a text, and which text some keys write."""

import re
from itertools import pairwise

from cantosteno.correctors.korean.hangul import FINALS, INITIALS, VOWELS, is_syllable, join, split

ROWS = "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔ", "ㅁㄴㅇㄹㅎㅗㅓㅏㅣ", "ㅋㅌㅊㅍㅠㅜㅡ"
SHIFTED = dict(zip("ㅂㅈㄷㄱㅅㅐㅔ", "ㅃㅉㄸㄲㅆㅒㅖ", strict=True))
UNSHIFTED = {shifted: plain for plain, shifted in SHIFTED.items()}
TWO_KEYS = {
    letter[0]: letter[1:]
    for letter in """ㅘㅗㅏ ㅙㅗㅐ ㅚㅗㅣ ㅝㅜㅓ ㅞㅜㅔ ㅟㅜㅣ ㅢㅡㅣ ㄳㄱㅅ ㄵㄴㅈ ㄶㄴㅎ ㄺㄹㄱ
    ㄻㄹㅁ ㄼㄹㅂ ㄽㄹㅅ ㄾㄹㅌ ㄿㄹㅍ ㅀㄹㅎ ㅄㅂㅅ""".split()
}
_LETTER_OF = {"": " "} | {keys: letter for letter, keys in TWO_KEYS.items()}
_SYLLABLE = re.compile("([ㄱ-ㅎ])([ㅏ-ㅣ]+)([ㄱ-ㅎ]*)(?![ㅏ-ㅣ])")


def _touching() -> set[tuple[str, str]]:
    """Each row lies a little to the right of the one above, so a key touches two of that row."""
    pairs = {pair for row in ROWS for pair in pairwise(row)}
    for upper, lower in pairwise(ROWS):
        pairs |= {*zip(upper, lower, strict=False), *zip(upper[1:], lower, strict=False)}
    return pairs | {(b, a) for a, b in pairs}


_TOUCHING = _touching()


def are_neighbours(key: str, other: str) -> bool:
    return (UNSHIFTED.get(key, key), UNSHIFTED.get(other, other)) in _TOUCHING


def last_key_apart(final: str) -> tuple[str, str]:
    """The final that is left without its last key, and that key."""
    keys = TWO_KEYS.get(final, " " + final)
    return keys[0], keys[1]


def keys_of(text: str) -> str:
    letters = "".join("".join(split(c)).rstrip() if is_syllable(c) else c for c in text)
    return "".join(TWO_KEYS.get(letter, letter) for letter in letters)


def syllables_of(keys: str) -> str:
    """Empty if any key would be left over."""
    syllables, place = "", 0
    while place < len(keys):
        if not (found := _SYLLABLE.match(keys, place)):
            return ""
        initial, vowel, final = (_LETTER_OF.get(part, part) for part in found.groups())
        if len(vowel + final) > 2 or not (
            initial in INITIALS and vowel in VOWELS and final in FINALS
        ):
            return ""
        syllables, place = syllables + join(initial, vowel, final), found.end()
    return syllables
