"""A case's papers and its hearing's own text, as evidence: each case has its words."""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log10

from cantosteno.decoders.evidence import Source, Weighing
from cantosteno.decoders.model import Calibration, Model
from cantosteno.decoders.ngrams import NgramScorer
from cantosteno.decoders.symbols import BREAK
from cantosteno.lexicon.readings import Readings

# The case's shares of the mixture with the general model, for a character and for a pair.
_CHARACTER_SHARE, _PAIR_SHARE = 0.4, 0.3
_MOST_FOR_A_CHARACTER = 10  # times. A rare one is mostly common only inside its own words.
_SHORTEST_TEXT = 1000  # A shorter one counts as this long, so that no character seems common in it.
# The general models both count against a rare word, so one that recurs must outweigh both.
_FOR_RECURRING, _OFTEN = 1.0, 12
_TYPICAL = 2.0  # how many times commoner than usual a pair must be to be searched
_RARE_READING = 0.02  # P(syllable | character)


class CountedText:
    """Counts characters and pairs, so the counts level off however long the trial.

    Each passage is filed under a key, so that an edit, an undo or a seal can take it back.
    """

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.passages: dict[Hashable, str] = {}
        self.followers: dict[str, dict[str, int]] = {}
        self.counts: dict[str, int] = {}
        self.total = 0

    def put(self, key: Hashable, symbols: str) -> None:
        """Replace the passage. Its first symbol is only what came before it."""
        old = self.passages.pop(key, "")
        if symbols.strip(BREAK):
            self.passages[key] = symbols
        if symbols.startswith(old):
            self._count(symbols[max(0, len(old) - 1) :], 1)
        else:
            self._count(old, -1)
            self._count(symbols, 1)

    def add(self, symbols: str) -> None:
        """As `put`, for the decoder's own output, which nobody will correct or take back."""
        self._count(symbols, 1)

    def times_seen(self, before: str, character: str) -> int:
        return self.followers.get(before, {}).get(character, 0)

    def _count(self, symbols: str, sign: int) -> None:
        # Interned, every follower of every character is one object.
        for (left, right), count in Counter(pairwise(map(sys.intern, symbols))).items():
            if right != BREAK:
                self.total += sign * count
                _add(self.counts, right, sign * count)
                if left != BREAK:
                    _add(followers := self.followers.setdefault(left, {}), right, sign * count)
                    if not followers:
                        del self.followers[left]


class CaseText(Source):
    """All the texts that a decoder may draw on, counted as one."""

    def __init__(self, model: Model, texts: Sequence[CountedText]) -> None:
        self._ngrams, self._readings, self._texts = model.ngrams, model.readings, texts

    def times_seen(self, before: str, character: str) -> int:
        return sum(text.times_seen(before, character) for text in self._texts)

    def weigh(self, places: Sequence[Weighing], first: int, fit: Calibration) -> None:
        """Put both halves of the case's own words before the search, however rare they are."""
        # What was only added holds nothing that the search did not find for itself.
        if not (texts := [text for text in self._texts if text.passages]):
            return
        near = places[max(0, first - 1) :]
        for at, (lefts, rights) in enumerate(pairwise(map(self._spellings, near))):
            for text in texts:
                for left in text.followers.keys() & lefts:
                    followers, usual = text.followers[left], _TYPICAL * text.counts.get(left, 0)
                    for right in followers.keys() & rights:
                        if followers[right] > usual * _chance(self._ngrams, left, right):
                            near[at].weights.setdefault(left, 0.0)
                            near[at].starters.add(left)
                            near[at + 1].weights.setdefault(right, 0.0)

    def follow(
        self, before: Sequence[str], symbols: Sequence[str], fit: Calibration
    ) -> list[float]:
        """How much likelier each is in a mixture with the case's text than it is in general."""
        if not (texts := [text for text in self._texts if text.total]):
            return []
        ngrams, firsts, alone = self._ngrams, [each[:1] for each in symbols], []
        scale = _CHARACTER_SHARE / sum([text.total for text in texts], _SHORTEST_TEXT)
        for c, count in zip(firsts, _summed([t.counts for t in texts], firsts), strict=True):
            ratio = count and min(scale * count / _chance(ngrams, "", c), _MOST_FOR_A_CHARACTER)
            alone.append(fit.character_weight * log10(1 - _CHARACTER_SHARE + ratio))

        after, lefts = {}, [*set(before)]  # Many paths end in the same character.
        for left, total in zip(lefts, _summed([t.counts for t in texts], lefts), strict=True):
            if total:
                share = _PAIR_SHARE * total / (total + 1)
                after[left] = weights = [w + fit.pair_weight * log10(1 - share) for w in alone]
                counts = _summed([text.followers.get(left, {}) for text in texts], firsts)
                for at, count in enumerate(counts):
                    if count:
                        ratio = count / total / _chance(ngrams, left, firsts[at])
                        trust = fit.pair_weight + _FOR_RECURRING * count / (count + _OFTEN)
                        weights[at] = alone[at] + trust * log10(1 - share + share * ratio)
        return [weight for left in before for weight in after.get(left, alone)]

    def _spellings(self, place: Weighing) -> set[str]:
        unit, symbols, _, candidates = place.heard
        return _characters(self._readings, unit.sounds) if candidates else set(symbols[-1:])


def _summed(tables: Sequence[dict[str, int]], keys: Sequence[str]) -> list[int]:
    sums = [tables[0].get(key, 0) for key in keys]
    for table in tables[1:]:
        sums = [count + table.get(key, 0) for count, key in zip(sums, keys, strict=True)]
    return sums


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
