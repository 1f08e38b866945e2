"""The list of common words, and cutting text into words for a transcript's index."""

import lzma
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from math import log
from unicodedata import normalize

from cantosteno.assets import asset
from cantosteno.text import HAN, WORD_PART

_RUNS = re.compile(rf"([{HAN}]+)|\$?{WORD_PART}+(?:[.,'’/:-]{WORD_PART}+)*%?")
_UNKNOWN_COST = 16.0
_COMMON_WORDS = 12_000
_CASE_WORD_COST = 1.0


def is_word(text: str) -> bool:
    return text in _words()


def is_common_word(text: str) -> bool:
    return _words().get(text, _COMMON_WORDS) < _COMMON_WORDS


@cache
def _words() -> dict[str, int]:
    """With their ranks."""
    words = lzma.decompress(asset("words.txt.xz").read_bytes()).decode().split()
    return dict(zip(words, count()))


class Segmenter:
    """The likeliest division by Zipf's law. A case's own names and terms are always words."""

    def __init__(self, case_words: Iterable[str] = ()) -> None:
        self._costs = {word: log(10 * (rank + 1)) for word, rank in _words().items()}
        self._costs |= dict.fromkeys(case_words, _CASE_WORD_COST)
        self._starts = {word[:end] for word in self._costs for end in range(1, len(word))}

    def words(self, text: str) -> Iterator[tuple[int, str]]:
        """Each with its offset. An accented word has one form, however it was typed."""
        for run in _RUNS.finditer(text):
            for offset, word in self._cut(run[1]) if run[1] else [(0, normalize("NFC", run[0]))]:
                yield run.start() + offset, word

    def cost(self, text: str) -> float:
        """How unlikely its best division is, as a negative natural logarithm."""
        return self._divide(text)[0]

    def _cut(self, text: str) -> Iterator[tuple[int, str]]:
        start, ends = 0, self._divide(text)[1]
        while start < len(text):
            yield start, text[start : ends[start]]
            start = ends[start]

    def _divide(self, text: str) -> tuple[float, list[int]]:
        """The cost of the whole, and where the word that starts at each offset ends."""
        costs, ends = [0.0] * (len(text) + 1), [*range(1, len(text) + 1)]
        for start in reversed(range(len(text))):
            costs[start] = self._costs.get(text[start], _UNKNOWN_COST) + costs[start + 1]
            end = start + 1
            while end < len(text) and text[start:end] in self._starts:
                end += 1
                cost = self._costs.get(text[start:end])
                if cost and cost + costs[end] < costs[start]:
                    costs[start], ends[start] = cost + costs[end], end
        return costs[0], ends


def cost_between(before: str, piece: str, after: str) -> float:
    """What a piece adds to the cost of its neighbours. It is low if they make words together."""
    cost = plain_segmenter().cost
    return cost(before + piece + after) - cost(before) - cost(after)


@cache
def plain_segmenter() -> Segmenter:
    """The one that knows no case's words. It is slow to build, so all share it."""
    return Segmenter()
