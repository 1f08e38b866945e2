"""Incremental beam Viterbi search through a lattice, one slot at a time.

Scores are base-10 log probabilities. Paths that reach the same scorer state merge, and settled
columns are released, so a slot costs the same at the end of a day as at its start.
"""

from collections.abc import Hashable, Mapping, Sequence
from itertools import cycle
from math import inf
from operator import add
from typing import Any, NamedTuple, Protocol, TypeVar

ScorerState = TypeVar("ScorerState", bound=Hashable)


class Slot(NamedTuple):
    """The candidates for one place in the text, as parallel sequences."""

    symbols: Sequence[str]  # what the scorer sees of each: any number of characters
    weights: Sequence[float]  # the evidence for each that does not depend on the path
    hopes: Sequence[float] = ()  # what each may gain in the next slot, which keeps it in the beam
    # The weights to use instead after certain characters, which the scorer's states tell apart.
    joins: Mapping[str, Sequence[float]] = {}


class Scorer(Protocol[ScorerState]):
    def start(self) -> ScorerState:
        """The state at the start of a sentence."""

    def score(self, states: Sequence[ScorerState], symbols: Sequence[str]) -> list[float]:
        """Score every candidate after the first state, then after the second, and so on."""

    def advance(self, state: ScorerState, symbols: str) -> ScorerState:
        """The state after these symbols. Equal states must score all futures alike."""


class Beam(NamedTuple):
    size: int = 10
    depth: float = 4.5  # how far below the best a hypothesis may fall


# Score, hypothesis in the column before, candidate, hypothesis in this column.
_Arc = tuple[float, int, int, int]


class _Column(NamedTuple):
    """The hypotheses after one slot, and every surviving way into them."""

    states: list[Hashable]
    scores: list[float]
    best_arcs: list[_Arc]
    arcs: list[_Arc]
    best_row: list[float]  # each candidate's score after the best hypothesis before it
    symbols: Sequence[str]  # the slot's


def _certain(state: Hashable, symbols: str) -> _Column:
    only = [(0.0, 0, 0, 0)]
    return _Column([state], [0.0], only, only, [0.0], [symbols])


class BeamSearch:
    def __init__(self, scorer: Scorer[Any], state: Hashable, beam: Beam, last: str = "") -> None:
        """`last` is what the first slot joins on to."""
        self._scorer = scorer
        self._beam = beam
        self._columns = [_certain(state, last)]

    def __len__(self) -> int:
        return len(self._columns) - 1

    def push(self, slot: Slot) -> None:
        before = self._columns[-1]
        symbols, width = slot.symbols, len(slot.symbols)
        if width == len(before.states) == 1:  # With no rival, its score would decide nothing.
            state = self._scorer.advance(before.states[0], symbols[0])
            self._columns.append(_certain(state, symbols[0]))
            return
        if slot.joins:
            rows = [
                slot.joins.get(before.symbols[a[2]][-1:], slot.weights) for a in before.best_arcs
            ]
            starts = [
                s + weight for s, row in zip(before.scores, rows, strict=True) for weight in row
            ]
        else:
            starts = [score + weight for score in before.scores for weight in slot.weights]
        totals = list(map(add, starts, self._scorer.score(before.states, symbols)))

        floor = max(totals) - self._beam.depth
        ranks = list(map(add, totals, cycle(slot.hopes))) if slot.hopes else totals
        survivors = [index for index, rank in enumerate(ranks) if rank >= floor]
        survivors.sort(key=ranks.__getitem__, reverse=True)

        advance, size = self._scorer.advance, self._beam.size
        targets: dict[Hashable, int] = {}
        best_arcs: list[_Arc] = []
        arcs = []
        for index in survivors:
            source, candidate = divmod(index, width)
            state = advance(before.states[source], symbols[candidate])
            target = targets.setdefault(state, len(best_arcs))
            arc = (totals[index], source, candidate, target)
            arcs.append(arc)
            if target == len(best_arcs):
                best_arcs.append(arc)
                if target + 1 == size:
                    break
        scores = [arc[0] for arc in best_arcs]
        row = self._best_index(before) * width
        self._columns.append(
            _Column(list(targets), scores, best_arcs, arcs, totals[row : row + width], symbols)
        )

    def truncate(self, length: int) -> None:
        """Forget every open slot after the first `length`."""
        del self._columns[length + 1 :]

    def best(self) -> list[int]:
        """The candidate that the best path takes in each open slot."""
        index, path = self._best_index(self._columns[-1]), []
        for column in self._columns[:0:-1]:
            _, index, candidate, _ = column.best_arcs[index]
            path.append(candidate)
        return path[::-1]

    def settle(self, count: int) -> Hashable:
        """Fix the first `count` open slots as the best path has them; return the state after."""
        anchor = self._best_index(self._columns[-1])
        for column in self._columns[:count:-1]:
            anchor = column.best_arcs[anchor][1]
        del self._columns[:count]
        alive = {anchor}
        for depth, column in enumerate(self._columns):
            if depth:
                alive = {target for _, source, _, target in column.best_arcs if source in alive}
            column.scores[:] = [s if i in alive else -inf for i, s in enumerate(column.scores)]
        return self._columns[0].states[anchor]

    def margins(self) -> list[dict[int, float]]:
        """For each open slot, how far the best path through each candidate trails the best.

        Candidates that fell out of the beam are left out.
        """
        scores = self._columns[-1].scores
        top = max(scores)
        trailing = {index: top - score for index, score in enumerate(scores) if score > -inf}
        margins = []
        for column in reversed(self._columns[1:]):
            by_source: dict[int, float] = {}
            by_candidate: dict[int, float] = {}
            for score, source, candidate, target in column.arcs:
                if target in trailing:
                    margin = trailing[target] + column.best_arcs[target][0] - score
                    if margin < by_source.get(source, inf):
                        by_source[source] = margin
                    if margin < by_candidate.get(candidate, inf):
                        by_candidate[candidate] = margin
            margins.append(by_candidate)
            trailing = by_source
        return margins[::-1]

    def forward_scores(self, position: int) -> list[float]:
        """Every candidate's score in an open slot, going by the text before it alone."""
        return self._columns[position + 1].best_row

    @staticmethod
    def _best_index(column: _Column) -> int:
        return column.scores.index(max(column.scores))  # Settling may have killed the first.
