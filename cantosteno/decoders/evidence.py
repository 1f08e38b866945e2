"""The one way in which every source of evidence bears on the search.

Weights are base-10 logarithms, and they add. A source only ranks: it may put a character before
the search only if that character has the sound that was written.
"""

from collections.abc import Callable, Container, Hashable, Sequence
from dataclasses import dataclass, field
from operator import add
from typing import Any, NamedTuple

from cantosteno.decoders.context_scorers import ContextJoins
from cantosteno.decoders.model import Calibration
from cantosteno.decoders.search import Scorer
from cantosteno.lexicon.meanings import Unit


class Candidate(NamedTuple):
    character: str
    weight: float  # of its sound, lazy or not, and of a special code that was not used
    prior: float  # P(character | toneless syllable)
    column: int  # in the context scorer's scores, or -1


class Candidates(NamedTuple):
    """The characters that are listed for one sound."""

    all: dict[str, Candidate]
    prunable: list[tuple[str, int]]  # with their columns; the context scorer must give a chance
    certain: list[str]  # always searched
    lazy: frozenset[str]
    scorer_input: str


class Heard(NamedTuple):
    """A unit as the models read it."""

    unit: Unit
    symbols: str  # empty for a sound that is still open
    inputs: tuple[str, ...]  # for the context scorer
    candidates: Candidates | None = None


@dataclass(slots=True)
class Weighing:
    """One unit, and what the sources have said of it."""

    heard: Heard
    context_scores: Sequence[float] = ()
    context_joins: ContextJoins | None = None
    weights: dict[str, float] = field(default_factory=dict)  # of the characters to search
    bonuses: dict[str, float] = field(default_factory=dict)  # the part due to names and corrections
    starters: set[str] = field(default_factory=set)  # of words that a source will favour
    words: tuple[tuple[str, str], ...] = ()  # the case's own, which end here
    titled_bonus: float = 0.0  # a surname's, before a title that can also stand alone
    # Each adds to a character's weight, given the character before and that character.
    pairings: tuple[Callable[[str, str], float], ...] = ()
    put_forward: Container[str] = ()  # by any source but the context scorer


class Source:
    """It may say something before the search, during it, or both."""

    def weigh(self, places: Sequence[Weighing], first: int, fit: Calibration) -> None:
        """Add to the weights of the open sounds from `first` on. Earlier places are context."""

    def follow(
        self, before: Sequence[str], symbols: Sequence[str], fit: Calibration
    ) -> list[float]:
        """Weigh every candidate after the first of these characters, then after the second...

        An empty list says nothing.
        """
        return []


PathState = tuple[Hashable, str]  # the language model's, and the last character


class FusedScorer:
    """A language model, with what each source says of one character following another."""

    def __init__(self, language: Scorer[Any], sources: Sequence[Source], fit: Calibration) -> None:
        self._language, self._sources, self.fit = language, sources, fit

    def start(self) -> PathState:
        return self._language.start(), "。"

    def score(self, states: Sequence[PathState], symbols: Sequence[str]) -> list[float]:
        histories, before = zip(*states, strict=True)
        scores = self._language.score(histories, symbols)
        for source in self._sources:
            if weights := source.follow(before, symbols, self.fit):
                scores = list(map(add, scores, weights))
        return scores

    def advance(self, state: PathState, symbols: str) -> PathState:
        return self._language.advance(state[0], symbols), symbols[-1:] or state[1]
