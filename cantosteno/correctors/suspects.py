"""Finds Cantonese characters that sit badly with their neighbours, and what would sit better."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from cantosteno.correctors.sound_alikes import SoundAlikes
from cantosteno.correctors.weights import Float32s
from cantosteno.decoders.bigrams import Bigrams

_TIED = 1.0  # A character is a suspect unless the bigram measure is above this on both sides.
_SMOOTHING = 300  # counts that a character lends to neighbours not yet seen
_CANDIDATES = 8
_HOPELESS = 10**-2.5  # how much worse than what was written a candidate may fit
_ROWS_KEPT = 1000


class Suspects:
    def __init__(self, bigrams: Bigrams, alikes: SoundAlikes) -> None:
        self._bigrams, self._alikes = bigrams, alikes
        self._characters = ["", *bigrams.characters]  # The first stands for any that is unlisted.
        self._numbers = {character: number for number, character in enumerate(self._characters)}
        self._counts = np.array([*map(bigrams.count_of, self._characters)])
        self._after = lru_cache(_ROWS_KEPT)(lambda c: self._row(bigrams.followers(c)))
        self._before = lru_cache(_ROWS_KEPT)(lambda c: self._row(bigrams.leaders(c)))
        self._rivals = cache(self._list_rivals)

    def candidates(self, before: str, written: str, after: str) -> dict[str, float]:
        """None unless it is a suspect. Otherwise those that best fit, with their weights."""
        is_tied = self._is_tied(before, written) and self._is_tied(written, after)
        if is_tied and not self._alikes.is_counted(written):
            return {}
        numbers, weights = self._rivals(written)
        counts, lent = self._counts[numbers], _SMOOTHING / self._bigrams.total
        arriving, leaving = self._after(before)[numbers], self._before(after)[numbers]
        fits = 10**weights * (arriving + lent * counts) / (counts + _SMOOTHING)
        fits *= leaving + lent * self._bigrams.count_of(after)
        hopeful = np.flatnonzero((fits > fits[0] * _HOPELESS) & (arriving + leaving > 0))
        best = [n for n in hopeful[np.argsort(-fits[hopeful])].tolist() if n][:_CANDIDATES]
        return {self._characters[numbers[n]]: float(weights[n]) for n in best}

    def _is_tied(self, first: str, second: str) -> bool:
        is_seen = self._bigrams.has_seen(first, second)
        return is_seen and self._bigrams.measure(first, second) > _TIED

    def _list_rivals(self, written: str) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Itself first."""
        weights = {written: 0.0} | self._alikes.meant_by(written)
        return np.array([self._numbers.get(c, 0) for c in weights]), np.array([*weights.values()])

    def _row(self, counts: dict[str, int]) -> Float32s:
        row = np.zeros(len(self._characters), np.float32)
        row[[*map(self._numbers.__getitem__, counts)]] = [*counts.values()]
        return row
