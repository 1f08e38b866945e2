"""Which words are known, and from where. It holds hashes, so it cannot list its words."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from cantosteno.correctors.korean.hangul import FINALS, ending_in, join, split

LEXICON = "lexicon.npz"

# The low bits of an entry. The first two count the USES that edited text reaches.
USES = 1, 3, 12
CASUAL, NOUN = 4, 8
ENDING = "-"  # is put before what may follow a noun in its word
_FLAGS = 0b1111
_LONGEST_WORD = 14
_POLITE = re.compile(
    f"(?P<stem>[가-힣]+)(?:(?<={ending_in(FINALS[1:])})습|(?!습)(?P<open>{ending_in('ㅂ')}))니[다까]"
)


class WordFacts(NamedTuple):
    edited: int  # from 0, for a word that edited text never has, to 3
    is_casual: bool  # Unedited text has it several times.
    noun_length: int  # of the longest noun that begins it, if the rest is an ending

    @property
    def is_known(self) -> bool:
        return any(self)


def save_lexicon(flags: Mapping[str, int], path: Path) -> None:
    keys, rows = np.unique([*map(_key, flags)], return_inverse=True)
    merged = np.zeros(len(keys), np.uint8)
    np.bitwise_or.at(merged, rows, np.array([*flags.values()], np.uint8))
    steps = np.diff(keys >> _FLAGS.bit_length(), prepend=0).astype("<u4")
    # Each byte of the steps is stored apart, since the high ones are nearly all zero.
    np.savez_compressed(path, steps=steps.view(np.uint8).reshape(-1, 4).T.copy(), flags=merged)


class Lexicon:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            keys = file["steps"].T.copy().view("<u4").cumsum() << _FLAGS.bit_length()
            self._entries = array("I", (keys | file["flags"]).astype(np.uint32).tobytes())
        self._entries.append(0xFFFFFFFF)
        self.facts = lru_cache(50_000)(self._facts)

    def edited(self, word: str) -> int:
        """The first of a word's facts, which takes one look-up."""
        return self._flags(word) & len(USES)

    def is_noun(self, word: str) -> bool:
        return bool(self._flags(word) & NOUN)

    def is_polite_verb(self, word: str) -> bool:
        """Whether it is a known verb in -ㅂ니다, a form that the counted text may lack."""
        if not (found := _POLITE.fullmatch(word)):
            return False
        stem = found["stem"] + (join(*split(found["open"])[:2], " ") if found["open"] else "")
        return len(stem) > 1 and all(self.edited(stem + ending) for ending in "고다")

    def _facts(self, word: str) -> WordFacts:
        if len(word) > _LONGEST_WORD:
            return WordFacts(0, False, 0)
        flags = self._flags(word)
        length = len(word) if flags & NOUN else 0
        for end in range(0 if length else len(word) - 1, 1, -1):
            if self._flags(ENDING + word[end:]) and self._flags(word[:end]) & NOUN:
                length = end
                break
        return WordFacts(flags & len(USES), bool(flags & CASUAL), length)

    def _flags(self, word: str) -> int:
        key = _key(word)
        flags = self._entries[bisect_left(self._entries, key)] - key
        return flags if flags <= _FLAGS else 0


def _key(word: str) -> int:
    return crc32(word.encode(errors="replace")) & ~_FLAGS
