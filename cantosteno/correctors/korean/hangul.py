"""Hangul syllables and their letters, and the numbers that the spacing network reads."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
FINALS = " ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"
SYLLABLES = len(INITIALS) * len(VOWELS) * len(FINALS)

# Symbols: 0 is an edge, then come ASCII, anything unlisted, the lone letters, and the syllables.
_OTHER, _FIRST_LETTER, FIRST_SYLLABLE = 127, 128, 180
SYMBOLS = FIRST_SYLLABLE + SYLLABLES


def is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"


@cache
def split(syllable: str) -> tuple[str, str, str]:
    """The initial, the vowel and the final, which is a space where there is none."""
    rest, final = divmod(ord(syllable) - ord("가"), len(FINALS))
    initial, vowel = divmod(rest, len(VOWELS))
    return INITIALS[initial], VOWELS[vowel], FINALS[final]


@cache
def join(initial: str, vowel: str, final: str) -> str:
    open_syllable = INITIALS.index(initial) * len(VOWELS) + VOWELS.index(vowel)
    return chr(ord("가") + open_syllable * len(FINALS) + FINALS.index(final))


def ending_in(finals: str) -> str:
    """A pattern for any syllable with one of these finals."""
    return "[" + "".join(join(i, v, f) for i in INITIALS for v in VOWELS for f in finals) + "]"


def symbols_of(letters: str) -> NDArray[np.int64]:
    codes = np.frombuffer(letters.encode("utf-32-le", "replace"), np.uint32)
    return _SYMBOL_OF[np.minimum(codes, len(_SYMBOL_OF) - 1)]


def _symbol_table() -> NDArray[np.int64]:
    table = np.full(ord("힣") + 2, _OTHER, np.int64)
    table[33:_OTHER] = np.arange(33, _OTHER)
    for first, last, symbol in ("0", "9", "0"), ("a", "z", "a"), ("A", "Z", "A"), ("一", "鿿", "B"):
        table[ord(first) : ord(last) + 1] = ord(symbol)
    for mark, plain in zip("“”‘’…", "\"\"''.", strict=True):
        table[ord(mark)] = ord(plain)
    table[ord("ㄱ") : ord("ㅣ") + 1] = _FIRST_LETTER + np.arange(ord("ㅣ") - ord("ㄱ") + 1)
    table[ord("가") : ord("힣") + 1] = FIRST_SYLLABLE + np.arange(SYLLABLES)
    return table


_SYMBOL_OF = _symbol_table()
