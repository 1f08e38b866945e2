"""What whole words say about a character: whether to suspect it, and what may belong there."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from cantosteno.correctors.chinese.confusions import RAREST_SLIP, Confusions
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.chinese.words import WordModel, word_form
from cantosteno.correctors.scripts import foreign_to, script_of
from cantosteno.correctors.weights import Float32s

_REACH = 5  # characters on each side that are cut into words
_NEIGHBOURS = 40  # characters that each one is tried as a slip for
_LEAST_GAIN = -4.0  # nats. Below it, the words' gain is too far short of the slip's cost.
_FROM_NETWORK = 4  # candidates
_LEAST_CHANCE = -7.0  # the network's log chance, for a candidate that words do not propose
_USUAL_SLIP = 6.0  # nats
_PARTICLES = {*"的得地"}  # The counted text often has these wrong, so the network alone decides.
_CERTAIN = 14.0  # nats, past which more evidence of one kind adds nothing


class Evidence(NamedTuple):
    """What is known of one replacement. The manifest has a weight for each field."""

    network_odds: float  # in nats, against what was written
    word_gain: float = 0.0  # how much likelier the words become, less what a usual slip costs
    word_loss: float = 0.0


class WordEvidence:
    def __init__(self, words: WordModel, vocabulary: BertVocabulary, slips: Confusions) -> None:
        self._words, self._vocabulary, self._slips = words, vocabulary, slips
        self._forms = word_form(vocabulary.han)
        self._columns = defaultdict[str, list[int]](list)  # by form
        for column, form in enumerate(self._forms):
            self._columns[form].append(column)
        self._rarities = np.array([*map(words.cost_of, self._forms)])
        self._meant_by = cache(self._find_meant)

    def mendings(self, window: str) -> dict[int, list[int]]:
        """By place, the columns of the characters that would make a much likelier word."""
        text, foreign = word_form(window), foreign_to(script_of(window))
        cut = self._words.cut(text, paired=False).words
        shares = (self._words.cost_of(word) / len(word) for word in cut for _ in word)
        spent = [0.0, *accumulate(shares)]
        found = {}
        for place, character in enumerate(window):
            if character in self._vocabulary.columns:
                meant = self._meant_by(character)
                if forms := self._words.completions(text, place).replace(text[place], ""):
                    unlisted = (column for form in forms for column in self._columns[form])
                    meant = dict.fromkeys(unlisted, RAREST_SLIP) | meant
                columns = self._mending(text, place, meant, spent)
                if native := [c for c in columns if self._vocabulary.han[c] not in foreign]:
                    found[place] = native
        return found

    def weigh(
        self, window: str, place: int, scores: Float32s, mendings: Iterable[int]
    ) -> dict[int, Evidence]:
        """Gather the evidence for each candidate's column. `scores` are the network's."""
        written = self._vocabulary.columns[window[place]]
        chances = scores - scores.max()
        chances -= np.log(np.exp(chances).sum())
        best = np.argpartition(chances, -_FROM_NETWORK - 1)[-_FROM_NETWORK - 1 :]
        candidates = {*best[chances[best] > _LEAST_CHANCE].tolist(), *mendings} - {written}
        if not candidates:
            return {}
        before, after = _around(word_form(window), place)
        old = self._words.cut(before + self._forms[written] + after)
        chances, found = chances.clip(min=-_CERTAIN), {}
        for column in sorted(candidates):
            odds = float(chances[column] - chances[written])
            if {self._forms[column], self._forms[written]} <= _PARTICLES:
                found[column] = Evidence(odds)
                continue
            new = self._words.cut(before + self._forms[column] + after)
            gain = min(max(old.cost - new.cost, -_CERTAIN), _CERTAIN)
            found[column] = Evidence(odds, max(gain - _USUAL_SLIP, 0), max(-gain, 0))
        return found

    def _mending(
        self, text: str, place: int, meant: dict[int, float], spent: list[float]
    ) -> list[int]:
        """`spent` is the cost of the text up to each place, which rules most words out quickly."""
        likely = {
            column
            for column, start, word in self._words.words_with(text, place, meant, self._forms)
            if spent[start + len(word)] - spent[start] - self._words.cost_of(word) - meant[column]
            > _LEAST_GAIN - 2
        }
        if not likely:
            return []
        before, after = _around(text, place)
        old = self._words.cut(before + text[place] + after).cost
        return [
            column
            for column in sorted(likely)
            if old - self._words.cut(before + self._forms[column] + after).cost - meant[column]
            > _LEAST_GAIN
        ]

    def _find_meant(self, character: str) -> dict[int, float]:
        """Give the columns that this is likeliest to be a slip for, and each slip's cost."""
        rows, strengths = self._slips.meant_by(self._vocabulary.columns[character])
        costs = RAREST_SLIP * (1 - strengths)
        kept = np.argsort(costs + self._rarities[rows] / 2, kind="stable")[:_NEIGHBOURS]
        return dict(zip(rows[kept].tolist(), costs[kept].tolist(), strict=True))


def _around(text: str, place: int) -> tuple[str, str]:
    return text[max(place - _REACH, 0) : place], text[place + 1 : place + 1 + _REACH]
