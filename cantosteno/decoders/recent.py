"""A hearing's last few thousand characters, as evidence for the next: each case has its words."""

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from functools import lru_cache
from math import log10

from cantosteno.decoders.ngrams import NgramScorer
from cantosteno.lexicon.meanings import Unit

SPAN = 3000  # characters
# The decoder's own mistakes are among the evidence, so it counts for only a part of its odds.
_CHARACTER_TRUST, _PAIR_TRUST = 0.3, 0.4

_Sounds = tuple[tuple[str, ...], ...]


class RecentText:
    """Each character is filed under a key, so that an edit or an undo can take it back."""

    def __init__(self, ngrams: NgramScorer) -> None:
        self._expected = lru_cache(4 * SPAN)(lambda pair: SPAN * 10 ** ngrams.score_alone(pair))
        self._entries: OrderedDict[Hashable, list[tuple[_Sounds, str]]] = OrderedDict()
        self._spellings: dict[_Sounds, dict[str, int]] = {}

    def remember(self, key: Hashable, before: Unit, unit: Unit) -> None:
        if key in self._entries:
            self.forget(key)
        if not unit.sounds:
            return
        if len(self._entries) == SPAN:
            self.forget(next(iter(self._entries)))
        self._entries[key] = [((unit.sounds,), unit.text)]
        entry = self._entries[key]
        if before.sounds and len(before.text) == len(unit.text) == 1:
            entry.append(((before.sounds, unit.sounds), before.text + unit.text))
        for sounds, text in entry:
            counts = self._spellings.setdefault(sounds, {})
            counts[text] = counts.get(text, 0) + 1

    def keys(self) -> list[Hashable]:
        return list(self._entries)

    def forget(self, key: Hashable) -> None:
        for sounds, text in self._entries.pop(key, ()):
            counts = self._spellings[sounds]
            counts[text] -= 1
            if not counts[text]:
                del counts[text]
                if not counts:
                    del self._spellings[sounds]

    def sway(
        self,
        weights: dict[str, float],
        usual_shares: Mapping[str, float],
        around: tuple[Unit, Unit, Unit],
    ) -> None:
        """Move the middle unit's weights towards what has lately been commoner than is usual."""
        before, unit, after = around
        counts = self._spellings.get((unit.sounds,))
        if counts is None or len(weights) == 1:
            return
        total = sum(counts.values())
        for character in weights:
            expected = usual_shares.get(character, 0) * total
            odds = (counts.get(character, 0) + 1) / (expected + 1)
            weights[character] += _CHARACTER_TRUST * log10(odds)

        strongest: dict[str, float] = {}
        for at, (left, right) in (1, (before, unit)), (0, (unit, after)):
            for pair, count in self._spellings.get((left.sounds, right.sounds), {}).items():
                if pair[at] in weights and pair.startswith(left.text) and pair.endswith(right.text):
                    surplus = count / (1 + self._expected(pair))
                    strongest[pair[at]] = max(surplus, strongest.get(pair[at], 0))
        for character, surplus in strongest.items():
            weights[character] += _PAIR_TRUST * log10(1 + surplus)
