"""A case's papers and its hearing's own text, as evidence: each case has its words."""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log10
from operator import attrgetter
from typing import Literal

from cantosteno.decoders.evidence import Source, Weighing
from cantosteno.decoders.model import Calibration, Model
from cantosteno.decoders.ngrams import NgramScorer
from cantosteno.decoders.symbols import BREAK
from cantosteno.lexicon.readings import Readings

# The case's shares of the mixture with the general model, for a character and for a pair.
_CHARACTER_SHARE, _PAIR_SHARE = 0.4, 0.3
_SHORTEST_TEXT = 1000  # A shorter one counts as this long, so that no character seems common in it.
_TYPICAL = 2.0  # how many times commoner than usual a pair must be to be searched
_RARE_READING = 0.02  # P(syllable | character)


class CaseText(Source):
    """Counts characters and pairs, so its size levels off however long the trial.

    Each passage is filed under a key, so that an edit, an undo or a seal can take it back.
    """

    def __init__(self, model: Model, kind: Literal["text", "papers"]) -> None:
        self._weights_in = attrgetter(f"{kind}_character_weight", f"{kind}_pair_weight")
        self._ngrams, self._readings = model.ngrams, model.readings
        self.clear()

    def clear(self) -> None:
        self._passages: dict[Hashable, str] = {}
        self._followers: dict[str, dict[str, int]] = {}
        self._counts: dict[str, int] = {}
        self._total = 0

    def __bool__(self) -> bool:
        return bool(self._total)

    def put(self, key: Hashable, symbols: str) -> None:
        """Replace the passage. Its first symbol is only what came before it."""
        old = self._passages.pop(key, "")
        if symbols.strip(BREAK):
            self._passages[key] = symbols
        if symbols.startswith(old):
            self._count(symbols[max(0, len(old) - 1) :], 1)
        else:
            self._count(old, -1)
            self._count(symbols, 1)

    def add(self, symbols: str) -> None:
        """As `put`, for the decoder's own output, which nobody will correct or take back."""
        self._count(symbols, 1)

    def times_seen(self, before: str, character: str) -> int:
        return self._followers.get(before, {}).get(character, 0)

    def weigh(self, places: Sequence[Weighing], first: int, fit: Calibration) -> None:
        """Put both halves of the case's own words before the search, however rare they are."""
        if not self._passages:  # What was only added holds nothing that the search did not find.
            return
        near = places[max(0, first - 1) :]
        spellings = [self._spellings(place) for place in near]
        for at, (lefts, rights) in enumerate(pairwise(spellings)):
            for left in self._followers.keys() & lefts:
                followers = self._followers[left]
                for right in followers.keys() & rights:
                    expected = self._counts.get(left, 0) * _chance(self._ngrams, left, right)
                    if followers[right] > _TYPICAL * expected:
                        if at or not first:
                            near[at].weights.setdefault(left, 0.0)
                        near[at + 1].weights.setdefault(right, 0.0)

    def follow(
        self, before: Sequence[str], symbols: Sequence[str], fit: Calibration
    ) -> list[float]:
        """How much likelier each is in a mixture with the case's text than it is in general."""
        if not self._total:
            return []
        counts, ngrams, alone = self._counts, self._ngrams, []
        character_weight, pair_weight = self._weights_in(fit)
        scale = _CHARACTER_SHARE / (self._total + _SHORTEST_TEXT)
        for c in (firsts := [each[:1] for each in symbols]):
            ratio = scale * counts[c] / _chance(ngrams, "", c) if c in counts else 0
            alone.append(character_weight * log10(1 - _CHARACTER_SHARE + ratio))
        after: dict[str, list[float]] = {}  # Many paths end in the same character.
        for left in before:
            if left not in after and (total := counts.get(left)):
                followers, share = self._followers.get(left, ()), _PAIR_SHARE * total / (total + 1)
                unseen = pair_weight * log10(1 - share)
                after[left] = weights = [weight + unseen for weight in alone]
                for at, c in enumerate(firsts):
                    if c in followers:
                        ratio = self._followers[left][c] / total / _chance(ngrams, left, c)
                        weights[at] = alone[at] + pair_weight * log10(1 - share + share * ratio)
        return [weight for left in before for weight in after.get(left, alone)]

    def _spellings(self, place: Weighing) -> set[str]:
        unit, symbols, _, candidates = place.heard
        return _characters(self._readings, unit.sounds) if candidates else set(symbols[-1:])

    def _count(self, symbols: str, sign: int) -> None:
        # Interned, every follower of every character is one object.
        for (left, right), count in Counter(pairwise(map(sys.intern, symbols))).items():
            if right != BREAK:
                self._total += sign * count
                _add(self._counts, right, sign * count)
                if left != BREAK:
                    _add(followers := self._followers.setdefault(left, {}), right, sign * count)
                    if not followers:
                        del self._followers[left]


def _add(counts: dict[str, int], key: str, change: int) -> None:
    if count := counts.get(key, 0) + change:
        counts[key] = count
    else:
        del counts[key]


@lru_cache(65536)
def _chance(ngrams: NgramScorer, before: str, character: str) -> float:
    """P(character | the one before), in general."""
    return float(10 ** (ngrams.score_alone(before + character) - ngrams.score_alone(before)))


@lru_cache(8192)
def _characters(readings: Readings, sounds: tuple[str, ...]) -> set[str]:
    return {r.character for s in sounds for r in readings.of(s) if r.likelihood > _RARE_READING}
