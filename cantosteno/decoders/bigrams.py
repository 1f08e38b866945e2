"""The bigram measure of Tsou and others (2006): count(ab) / (count(a) x count(b))."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import pairwise
from math import log10
from pathlib import Path

from cantosteno.text import is_han

WORD = 1.0  # Two characters with a measure above this usually belong to one word.
_FEWEST = 2  # A pair seen once is as likely a slip as a fact, and there are many of them.
_UNSEEN = 0.25  # The count assumed for a pair or a character that is not listed.


class Bigrams:
    """A row for each character: it, its count, what follows it, and how often each does."""

    def __init__(self, path: Path) -> None:
        rows = [row.split("\t") for row in path.read_text("utf-8").splitlines()]
        self._counts = {row[0]: int(row[1]) for row in rows}
        self._following = {row[0]: row[2] for row in rows}
        written = {row[0]: row[3] for row in rows}
        self._how_often = cache(lambda first: array("I", map(int, written.get(first, "").split())))
        self.characters = self._counts.keys()
        self.total = sum(self._counts.values())

    def followers(self, first: str) -> dict[str, int]:
        """How often each character came after this one."""
        return dict(zip(self._following.get(first, ""), self._how_often(first), strict=True))

    def has_seen(self, first: str, second: str) -> bool:
        return len(second) == 1 and second in self._following.get(first, "")

    def leaders(self, second: str) -> dict[str, int]:
        """How often each character came before this one."""
        return self._leaders.get(second, {})

    def count_of(self, character: str) -> float:
        return self._counts.get(character, _UNSEEN)

    def measure(self, first: str, second: str) -> float:
        """The measure's logarithm, scaled by the corpus size so that 0 means pure chance."""
        at = self._following.get(first, "").find(second)
        together = self._how_often(first)[at] if at >= 0 else _UNSEEN
        return log10(together * self.total / (self.count_of(first) * self.count_of(second)))

    @cached_property
    def _leaders(self) -> dict[str, dict[str, int]]:
        leaders: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for first in self.characters:
            for second, count in self.followers(first).items():
                leaders[second][first] = count
        return leaders

    @staticmethod
    def count(sentences: Iterable[str], path: Path) -> None:
        text = "\n".join(sentences)
        singles = {character: n for character, n in Counter(text).items() if is_han(character)}
        followers: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for (first, second), count in sorted(Counter(pairwise(text)).items()):
            if count >= _FEWEST and first in singles and second in singles:
                followers[first][second] = count
        rows = (
            f"{c}\t{n}\t{''.join(followers[c])}\t{' '.join(map(str, followers[c].values()))}\n"
            for c, n in sorted(singles.items())
        )
        path.write_text("".join(rows), "utf-8")
