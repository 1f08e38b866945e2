"""Text as BERT reads it: windows of whole clauses, and one token for each character."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cantosteno.text import is_han

# From the best place to cut to the worst.
_CUTS = "。！？!?", "；;：:", "，,", "、"
_CLOSERS = "」』”’）)"
_STAND_INS = dict(zip("“”‘’…—噉綫衞", "「」『』⋯─咁線衛", strict=True))


class WindowSize(NamedTuple):
    shortest: int
    longest: int  # at least twice the shortest, so that any text can be cut


DEFAULT_WINDOW = WindowSize(63, 126)


def windows(text: str, size: WindowSize) -> Iterator[slice]:
    """Slices that cover the text. Only a text that is itself too short gives a short one."""
    start = 0
    while len(text) - start > size.longest:
        first, last = start + size.shortest, min(start + size.longest, len(text) - size.shortest)
        ends = (max(text.rfind(mark, first - 1, last) for mark in marks) + 1 for marks in _CUTS)
        end = next(filter(None, ends), last)
        while end < last and text[end] in _CLOSERS:
            end += 1
        yield slice(start, end)
        start = end
    if text:
        yield slice(start, len(text))


class BertVocabulary:
    """`han` lists the characters that can be corrected or proposed. A column is a place in it."""

    def __init__(self, base_model: Path) -> None:
        tokens = (base_model / "vocab.txt").read_text("utf-8").split("\n")
        self._ids = {token: number for number, token in enumerate(tokens)}
        self.han = "".join(filter(is_han, tokens))
        self.han_ids = [self._ids[character] for character in self.han]
        self.columns = {character: column for column, character in enumerate(self.han)}
        self.mask = self._ids["[MASK]"]
        self.size = len(tokens)

    def encode(self, window: str) -> list[int]:
        """A token for each character, between the two that BERT expects at the ends."""
        ids = self._ids
        return [ids["[CLS]"], *[ids.get(c) or self._stand_in(c) for c in window], ids["[SEP]"]]

    def _stand_in(self, character: str) -> int:
        plain = _STAND_INS.get(character) or unicodedata.normalize("NFKC", character).lower()
        return self._ids.get(plain, self._ids["[UNK]"])
