"""The bigram measure of Tsou and others (2006): count(ab) / (count(a) x count(b))."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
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
        self._rows = {row[0]: row[2:] for row in rows}
        self.characters = self._rows.keys()
        self._followers: dict[str, dict[str, int]] = {}
        self.total = sum(self._counts.values())

    def followers(self, first: str) -> dict[str, int]:
        """How often each character came after this one."""
        if first not in self._followers:
            characters, counts = self._rows.get(first, ("", ""))
            self._followers[first] = dict(zip(characters, map(int, counts.split()), strict=True))
        return self._followers[first]

    def leaders(self, second: str) -> dict[str, int]:
        """How often each character came before this one."""
        return self._leaders.get(second, {})

    def count_of(self, character: str) -> float:
        return self._counts.get(character, _UNSEEN)

    @cached_property
    def _leaders(self) -> dict[str, dict[str, int]]:
        leaders: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for first in self._rows:
            for second, count in self.followers(first).items():
                leaders[second][first] = count
        return leaders

    def measure(self, first: str, second: str) -> float:
        """The measure's logarithm, scaled by the corpus size so that 0 means pure chance."""
        together = self.followers(first).get(second, _UNSEEN)
        return log10(together * self.total / (self.count_of(first) * self.count_of(second)))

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
