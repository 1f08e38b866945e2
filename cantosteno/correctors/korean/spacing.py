"""Asks a model where the spaces belong. It cannot alter a letter."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import tanh
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cantosteno.correctors.edits import SuggestedEdit
from cantosteno.correctors.korean.gaps import letters_of, spaces_of
from cantosteno.correctors.korean.hangul import symbols_of
from cantosteno.correctors.weights import Float32s
from cantosteno.decoders.inference import open_network

NETWORK = "spacing.onnx"

_PIECE, _CONTEXT = 120, 15  # A long line is read in pieces no longer than training's lines.
_BATCH = 4000  # letters
_VISIBLE = re.compile(r"\S")
# Matched against the letter before a gap and those after it.
_MAY_PART = re.compile("[가-힣][가-힣A-Za-z0-9]|[A-Za-z0-9.,?!%)][가-힣]")
_MAY_JOIN = re.compile(r"[가-힣A-Za-z)][가-힣]|\d(?:입니다|에서|부터|까지|[은는을를와과의]\b)")


class Spacer(Protocol):
    def odds(self, symbols: NDArray[np.int64], typed: Float32s) -> Float32s:
        """By place and line: the log odds that a space follows each letter."""


class NetworkSpacer:
    def __init__(self, path: Path) -> None:
        self._session = open_network(path)

    def odds(self, symbols: NDArray[np.int64], typed: Float32s) -> Float32s:
        odds: Float32s = self._session.run(None, {"symbols": symbols, "typed": typed})[0]
        return odds[..., 0]


class GapChange(NamedTuple):
    """A space to add, if `start` equals `end`, or to remove."""

    start: int
    end: int
    odds: float

    def as_edit(self, line: str) -> SuggestedEdit:
        between, confidence = line[self.start : self.end], (1 + tanh(self.odds / 2)) / 2
        return SuggestedEdit(*self[:2], between, "" if between else " ", [], round(confidence, 4))


class Spacing:
    def __init__(self, spacer: Spacer) -> None:
        self._spacer = spacer

    def edits(self, lines: Sequence[str]) -> list[list[SuggestedEdit]]:
        found = zip(lines, self.changes(lines, 0), strict=True)
        return [[change.as_edit(line) for change in changes] for line, changes in found]

    def changes(self, lines: Sequence[str], least_odds: float) -> list[list[GapChange]]:
        letters = [*map(letters_of, lines)]
        ends = [*accumulate(map(len, letters))]
        typed = np.frombuffer(b"".join(map(spaces_of, lines)), np.uint8).astype(np.float32)
        odds = self._odds(symbols_of("".join(letters)), typed, ends)
        for_change = np.where(typed, -odds, odds)
        for_change[[end - 1 for end in ends if end]] = least_odds
        changed = np.flatnonzero(for_change > least_odds)
        firsts = np.searchsorted(changed, [0, *ends]).tolist()
        changes = list(zip(changed.tolist(), for_change[changed].tolist(), strict=True))
        return [
            [*_allowed(line, changes[first:last], start)] if first < last else []
            for line, start, first, last in zip(lines, [0, *ends], firsts, firsts[1:], strict=False)
        ]

    def _odds(self, symbols: NDArray[np.int64], typed: Float32s, ends: list[int]) -> Float32s:
        by_shape = defaultdict(list)
        for start, *shape in _pieces(ends):
            by_shape[tuple(shape)].append(start)
        odds = np.zeros(len(symbols), np.float32)
        for (length, lead, kept), starts in by_shape.items():
            for first in range(0, len(starts), _BATCH // length):
                places = np.arange(length)[:, None] + starts[first : first + _BATCH // length]
                found = self._spacer.odds(symbols[places], typed[places])
                odds[places[lead : lead + kept]] = found[lead : lead + kept]
        return odds


def _allowed(line: str, changes: list[tuple[int, float]], first_gap: int) -> Iterator[GapChange]:
    places = [visible.start() for visible in _VISIBLE.finditer(line)]
    for gap, odds in changes:
        start, end = places[gap - first_gap] + 1, places[gap - first_gap + 1]
        sides, between = line[start - 1] + line[end : end + 3], line[start:end]
        if (_MAY_JOIN if between else _MAY_PART).match(sides) and "\t" not in between:
            yield GapChange(start, end, odds)


def _pieces(ends: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """Each one's start and length, and how many letters come before and in the part that counts."""
    for start, end in zip([0, *ends], ends, strict=False):
        step = _PIECE if end - start > _PIECE + 2 * _CONTEXT else _PIECE + 2 * _CONTEXT
        for middle in range(start, end, step):
            first, last = max(start, middle - _CONTEXT), min(end, middle + step + _CONTEXT)
            yield first, last - first, middle - first, min(step, end - middle)
