"""The first phase. It only adds and removes spaces, so it cannot alter a letter."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import exp
from pathlib import Path
from typing import Protocol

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
_SYLLABLES = re.compile("[가-힣]{2}")
_JOINING = 1.0  # the log odds at which a typed space is removed
# A finished sentence that needs hardly any change was probably typed with care.
_FINISHED = re.compile(r"[가-힣][.?!]\s*$")
_AGAINST_CARE = 3.0
# Matched against the letter before a gap and those after it. A number keeps its unit as typed.
_MAY_PART = re.compile("[가-힣][가-힣A-Za-z0-9]|[A-Za-z0-9.,?!%)][가-힣]")
_MAY_JOIN = re.compile(r"[가-힣A-Za-z)][가-힣]|\d(?:입니다|에서|부터|까지|[은는을를와과의]\b)")


class Spacer(Protocol):
    heeds_typing: bool

    def odds(self, symbols: NDArray[np.int64], typed: Float32s) -> Float32s:
        """By place and line: the log odds that a space follows each letter."""


class NetworkSpacer:
    heeds_typing = True

    def __init__(self, path: Path) -> None:
        self._session = open_network(path)

    def odds(self, symbols: NDArray[np.int64], typed: Float32s) -> Float32s:
        odds: Float32s = self._session.run(None, {"symbols": symbols, "typed": typed})[0]
        return odds[..., 0]


class Spacing:
    def __init__(self, spacer: Spacer, has_seen: Callable[[str], bool]) -> None:
        """`has_seen` says whether two letters were ever in one word of the training text."""
        self._spacer, self._has_seen = spacer, has_seen

    def edits(self, lines: Sequence[str]) -> list[list[SuggestedEdit]]:
        letters = [*map(letters_of, lines)]
        ends = [*accumulate(map(len, letters))]
        typed = np.frombuffer(b"".join(map(spaces_of, lines)), np.uint8).astype(np.float32)
        odds = self._odds(symbols_of("".join(letters)), typed, ends)
        for_change = np.where(typed, -odds, odds)
        for_change[[end - 1 for end in ends if end]] = 0
        changed = np.flatnonzero(for_change > typed * _JOINING * self._spacer.heeds_typing)
        firsts = np.searchsorted(changed, [0, *ends]).tolist()
        changes = list(zip(changed.tolist(), for_change[changed].tolist(), strict=True))
        return [
            self._edits(line, changes[first:last], start) if first < last else []
            for line, start, first, last in zip(lines, [0, *ends], firsts, firsts[1:], strict=False)
        ]

    def _edits(
        self, line: str, changes: list[tuple[int, float]], first_gap: int
    ) -> list[SuggestedEdit]:
        places = [visible.start() for visible in _VISIBLE.finditer(line)]
        is_careful = (
            self._spacer.heeds_typing
            and len(changes) <= min(2, line.strip().count(" "))
            and _FINISHED.search(line)
        )
        edits = []
        for gap, odds in changes:
            start, end = places[gap - first_gap] + 1, places[gap - first_gap + 1]
            sides, between = line[start - 1] + line[end : end + 3], line[start:end]
            if not (_MAY_JOIN if between else _MAY_PART).match(sides) or "\t" in between:
                continue
            if is_careful and (
                odds < _AGAINST_CARE or (not between and self._is_in_new_word(line, start))
            ):
                continue
            confidence = round(1 / (1 + exp(-odds)), 4)
            edits.append(SuggestedEdit(start, end, between, "" if between else " ", [], confidence))
        return edits

    def _is_in_new_word(self, line: str, gap: int) -> bool:
        """The network would cut a loanword that it has never met into pieces that it has."""
        pairs = line[max(0, gap - 2) : gap], line[gap : gap + 2]
        return any(_SYLLABLES.fullmatch(pair) and not self._has_seen(pair) for pair in pairs)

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


def _pieces(ends: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """Each one's start and length, and how many letters come before and in the part that counts."""
    for start, end in zip([0, *ends], ends, strict=False):
        step = _PIECE if end - start > _PIECE + 2 * _CONTEXT else _PIECE + 2 * _CONTEXT
        for middle in range(start, end, step):
            first, last = max(start, middle - _CONTEXT), min(end, middle + step + _CONTEXT)
            yield first, last - first, middle - first, min(step, end - middle)
