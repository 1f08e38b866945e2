"""A case's papers and its hearing's own text, as evidence: each case has its words."""

import sys
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import log10

from cantosteno.decoders.evidence import Source, Weighing
from cantosteno.decoders.model import Calibration, Model
from cantosteno.lexicon.ngrams import NgramScorer
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.symbols import BREAK
from cantosteno.lexicon.words import is_word

_SHARE = 0.4  # the case's, in a mixture with the general model
_SHORTEST_TEXT = 1000  # A shorter one counts as this long, so that no character seems common in it.
# A character that is common only inside its own words, as in a name, says little about other
# places. So past this many times its usual count, only its different neighbours are counted.
_TAKEN_AT_FACE_VALUE = 2.0
_MOST_FOR_A_CHARACTER = 100  # times
_DISCOUNT = 0.5  # from a pair's count, since one meeting may be chance
_WORD_COUNT, _WORD_RARITY = 8, 50  # A word of the case recurs, and this many times more than usual.
_TYPICAL = 2.0  # how many times commoner than usual a pair must be to be searched
_RARE_READING = 0.02  # P(syllable | character)


class CountedText:
    """Counts characters and pairs, so the counts level off however long the trial.

    Each passage is filed under a key, so that an edit, an undo or a seal can take it back.
    """

    def __init__(self) -> None:
        self.changes = 0
        self.clear()

    def clear(self) -> None:
        self.passages: dict[Hashable, str] = {}
        self.followers: dict[str, dict[str, int]] = {}
        self.leaders: dict[str, int] = {}  # how many different characters each has followed
        self.counts: dict[str, int] = {}
        self.total = 0
        self.changes += 1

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
        self.changes += 1
        # Interned, every follower of every character is one object.
        for (left, right), count in Counter(pairwise(map(sys.intern, symbols))).items():
            if right != BREAK:
                self.total += sign * count
                _add(self.counts, right, sign * count)
                if left != BREAK:
                    followers = self.followers.setdefault(left, {})
                    different = len(followers)
                    _add(followers, right, sign * count)
                    if len(followers) != different:
                        _add(self.leaders, right, sign)
                    if not followers:
                        del self.followers[left]


class CaseText(Source):
    """All the texts that a decoder may draw on, counted as one."""

    def __init__(self, model: Model, texts: Sequence[CountedText]) -> None:
        self._ngrams, self._readings, self._texts = model.ngrams, model.readings, texts
        self._changes, self._lifts = -1, dict[str, float]()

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
                            if self._is_own_word(text, left, right):
                                near[at + 1].words += ((left, right),)

    def follow(
        self, before: Sequence[str], symbols: Sequence[str], fit: Calibration
    ) -> list[float]:
        """How much likelier each is in a mixture with the case's text than it is in general.

        A pair is weighed whole, so a rare word makes up here for what its first half lost.
        """
        if not (texts := [text for text in self._texts if text.total]):
            return []
        if self._changes != (changes := sum([text.changes for text in self._texts])):
            self._changes, self._lifts = changes, {}
        total, firsts = sum([t.total for t in texts], _SHORTEST_TEXT), [s[:1] for s in symbols]
        ngrams, lifts = self._ngrams, self._lifts
        alone = [fit.character_weight * log10(lifts.get(c) or self._lift(c, total)) for c in firsts]

        after = dict.fromkeys(before, alone)  # Many paths end in the same character.
        for left in after:
            if tables := [text.followers[left] for text in texts if left in text.followers]:
                if not any(counts := _summed(tables, firsts)):
                    continue
                after[left] = weights = alone.copy()
                lift = lifts.get(left) or self._lift(left, total)
                scale = _SHARE / (total * lift * _chance(ngrams, "", left))
                for at, count in enumerate(counts):
                    if count:
                        ratio = scale * (count - _DISCOUNT) / _chance(ngrams, left, firsts[at])
                        weights[at] += fit.pair_weight * log10(1 + ratio)
        return [weight for left in before for weight in after[left]]

    def _lift(self, character: str, total: int) -> float:
        """How many times likelier the case makes this character, whatever is beside it."""
        count = variety = 0
        for text in self._texts:
            if seen := text.counts.get(character):
                before, after = text.leaders.get(character, 0), text.followers.get(character, ())
                count, variety = count + seen, variety + min(before, len(after))
        ratio = 0.0
        if count:
            usual = total * _chance(self._ngrams, "", character)
            ratio = max(variety / usual, min(count / usual, _TAKEN_AT_FACE_VALUE))
        self._lifts[character] = lift = 1 - _SHARE + min(_SHARE * ratio, _MOST_FOR_A_CHARACTER)
        return lift

    def _is_own_word(self, text: CountedText, left: str, right: str) -> bool:
        """Whether the pair recurs, and is new to the general models.

        It must hold most uses of one of its characters, as a surname before a verb does not.
        """
        count = text.followers[left][right]
        if count < _WORD_COUNT or 2 * count <= min(text.counts.get(left, 0), text.counts[right]):
            return False
        chance = _chance(self._ngrams, "", left) * _chance(self._ngrams, left, right)
        return count > _WORD_RARITY * text.total * chance and not is_word(left + right)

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
