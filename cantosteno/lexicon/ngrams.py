"""P(character | history) from KenLM models. Nothing else in the package touches KenLM."""

from collections.abc import Callable, Sequence
from functools import cache
from math import log10
from pathlib import Path

import kenlm

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError
from cantosteno.lexicon.symbols import SENTENCE_ENDS


class NgramScorer:
    def __init__(self, path: Path) -> None:
        config = kenlm.Config()
        config.show_progress = False
        config.arpa_complain = kenlm.ARPALoadComplain.NONE
        try:
            model = kenlm.Model(str(path), config)
        except OSError as error:
            raise CantostenoError(f"{path} is not a usable n-gram model: {error}") from None
        self._model = model
        self._step = model.BaseScore
        self._unwanted = kenlm.State()  # KenLM insists on writing the next state somewhere.
        self._start = kenlm.State()
        model.BeginSentenceWrite(self._start)
        self._nowhere = kenlm.State()
        model.NullContextWrite(self._nowhere)

    def start(self) -> kenlm.State:
        return self._start

    def score(self, states: Sequence[kenlm.State], symbols: Sequence[str]) -> list[float]:
        step, unwanted, run = self._step, self._unwanted, self._score_run
        return [
            step(state, symbol, unwanted) if len(symbol) == 1 else run(state, symbol)
            for state in states
            for symbol in symbols
        ]

    def advance(self, state: kenlm.State, symbols: str) -> kenlm.State:
        for symbol in symbols:
            if symbol in SENTENCE_ENDS:
                state = self._start
            else:
                before, state = state, kenlm.State()
                self._step(before, symbol, state)
        return state

    def score_alone(self, symbols: str) -> float:
        """The score of these symbols with nothing known of what came before."""
        return self._score_run(self._nowhere, symbols)

    def score_each(self, symbols: str) -> list[float]:
        """The score of each symbol of one sentence."""
        return [each[0] for each in self._model.full_scores(" ".join(symbols), eos=False)]

    def score_sentence(self, symbols: str) -> float:
        """With its start and its end."""
        total: float = self._model.score(" ".join(symbols))
        return total

    def score_piece(self, symbols: str) -> float:
        """As `score_alone` but quicker, for symbols in which no sentence ends."""
        total: float = self._model.score(" ".join(symbols), False, False)
        return total

    def odds_between(self, before: str, stand_in: str, symbols: str, after: str) -> float:
        """The log odds of the stand-in here against the symbols, by the text on both sides."""
        state = self.advance(self._start, before)
        return self._score_run(state, stand_in + after) - self._score_run(state, symbols + after)

    def stepper(self) -> tuple[Callable[[kenlm.State, str, kenlm.State], float], type[kenlm.State]]:
        """For a search too hot for a call in Python: KenLM's own step, and its kind of state.

        The step scores a symbol after its first state, and overwrites its second with the next.
        """
        return self._step, kenlm.State

    def _score_run(self, state: kenlm.State, symbols: str) -> float:
        total, step = 0.0, self._step
        for symbol in symbols:
            after = kenlm.State()
            total += step(state, symbol, after)
            state = self._start if symbol in SENTENCE_ENDS else after
        return total


@cache
def shipped_ngrams() -> NgramScorer:
    """The general Cantonese model."""
    return NgramScorer(asset("cantonese") / "ngrams.trie")


_Pair = tuple[kenlm.State, kenlm.State]


class DomainScorer:
    """The general model with a share of its probability given to a domain's."""

    def __init__(self, general: NgramScorer, domain: NgramScorer, share: float) -> None:
        self._general = general
        self._domain = domain
        self._share = share

    def start(self) -> _Pair:
        return self._general.start(), self._domain.start()

    def score(self, states: Sequence[_Pair], symbols: Sequence[str]) -> list[float]:
        general = self._general.score([state[0] for state in states], symbols)
        domain = self._domain.score([state[1] for state in states], symbols)
        share, rest = self._share, 1 - self._share
        # Factoring out the general score keeps a long literal from underflowing to log(0).
        return [
            g + log10(rest + share * 10 ** min(d - g, 99))
            for g, d in zip(general, domain, strict=True)
        ]

    def advance(self, state: _Pair, symbols: str) -> _Pair:
        return self._general.advance(state[0], symbols), self._domain.advance(state[1], symbols)
