"""Scorers that see the syllables on both sides of a character, before the search reaches it.

Besides being evidence, their scores say which few candidates are worth searching at all.
An input is a toneless syllable, or a symbol that is not Han, in upper case.
"""

import json
from collections.abc import Sequence
from math import log
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cantosteno.decoders.inference import open_network

STEPS_PER_DECADE = 24  # The neighbour tables hold logarithms in one byte each.
_EDGE = 0  # the number of an unknown input, and of what lies beyond either end of the text
_REREAD = 16  # how many earlier inputs a network with no memory is given


class ContextScores(NamedTuple):
    """Base-10 log probabilities of the characters on each input's shortlist."""

    alone: NDArray[np.float32]
    # How the next input's scores change after each of this one's likeliest few characters.
    changes: NDArray[np.float32] | None = None
    likeliest: NDArray[np.int64] | None = None  # the columns of those characters

    def joins(self, row: int) -> "ContextJoins | None":
        """What the character before does to this row, if the scorer says."""
        if not row or self.changes is None or self.likeliest is None:
            return None
        return self.likeliest[row - 1].tolist(), self.changes[row - 1]


ContextJoins = tuple[list[int], NDArray[np.float32]]


class ContextScorer:
    """Every hearing shares one, so what it remembers of a text is kept by a `ContextWindow`."""

    look_ahead: int  # A score is final once this many inputs follow it.
    blank_memory: Any = None

    def __init__(self, shortlists: dict[str, str]) -> None:
        self.shortlists = shortlists
        self.numbers = {name: number for number, name in enumerate(shortlists)}

    def score(self, inputs: Sequence[str]) -> ContextScores:
        return ContextWindow(self, inputs).score()

    def resume(self, padded: list[int], finished: int, memory: Any) -> tuple[ContextScores, Any]:
        """Score these numbered inputs, and give the memory after the first `finished` of them.

        The first and last numbers are not scored: they are the input before, and `_EDGE`.
        """
        raise NotImplementedError


class ContextWindow:
    """Scores one growing text, reading again only the inputs whose scores are not yet final."""

    def __init__(self, scorer: ContextScorer, inputs: Sequence[str]) -> None:
        self._scorer = scorer
        self._memory = scorer.blank_memory
        self._numbers = [_EDGE]  # the last input whose score is final, and all those after it
        self.add(inputs)

    @property
    def unfinished(self) -> int:
        """How many of the last inputs `score` would give rows for."""
        return len(self._numbers) - 1

    def add(self, inputs: Sequence[str]) -> None:
        self._numbers += [self._scorer.numbers.get(name, _EDGE) for name in inputs]

    def score(self) -> ContextScores:
        """Score the unfinished inputs. Those with enough inputs after them are then finished."""
        finished = max(0, self.unfinished - self._scorer.look_ahead)
        scores, self._memory = self._scorer.resume([*self._numbers, _EDGE], finished, self._memory)
        del self._numbers[:finished]
        return scores


class NeuralScorer(ContextScorer):
    """Runs the BiLSTM in ONNX Runtime. Its memory is the state of the forward LSTMs."""

    look_ahead = 4  # Each one more adds a tenth to the decoder's time, for little accuracy.

    def __init__(self, path: Path) -> None:
        # The fused sum and normalisation is several times slower than the two apart.
        self._session = open_network(path, disabled=["SkipLayerNormFusion"])
        shapes = {each.name: each.shape for each in self._session.get_inputs()}
        self._has_memory = "memory" in shapes
        self.blank_memory = np.zeros(shapes["memory"], np.float32) if self._has_memory else []
        super().__init__(json.loads(self._session.get_modelmeta().custom_metadata_map["inventory"]))

    def resume(self, padded: list[int], finished: int, memory: Any) -> tuple[ContextScores, Any]:
        if not self._has_memory:
            return self._reread(padded[1:-1], finished, memory)
        # The graph cuts the window in two, and an LSTM cannot read an empty part.
        if len(padded) < 4:
            return ContextScores(self.resume([*padded, _EDGE], 0, memory)[0].alone[:-1]), memory
        cut = np.array([max(1, finished)])
        given = {"padded": np.array(padded), "finished": cut, "memory": memory}
        scores, after, *joins = self._session.run(None, given)
        return ContextScores(scores, *joins), after if finished else memory

    def _reread(
        self, numbers: list[int], finished: int, earlier: list[int]
    ) -> tuple[ContextScores, list[int]]:
        """Runs a format 1 network, which keeps no state and gives natural logarithms."""
        inputs = np.array([*earlier, *numbers] or [_EDGE])[:, None]
        scores = self._session.run(None, {"inputs": inputs})[0][len(earlier) :, 0] / log(10)
        return ContextScores(scores[: len(numbers)]), [*earlier, *numbers[:finished]][-_REREAD:]


class NeighbourScorer(ContextScorer):
    """Applies naive Bayes to the syllable before and the syllable after."""

    look_ahead = 1

    def __init__(self, path: Path) -> None:
        with np.load(path) as tables:
            super().__init__(json.loads(str(tables["inventory"])))
            self._characters, self._priors = tables["characters"], tables["priors"]
            self._after, self._before = tables["after"], tables["before"]

    def resume(self, padded: list[int], finished: int, memory: Any) -> tuple[ContextScores, Any]:
        numbers = np.array(padded[:-1])
        characters, scores = self._characters[numbers], self._priors[numbers]
        scores[1:] += self._after[numbers[:-1, None], characters[1:]]
        scores[:-1] += self._before[numbers[1:, None], characters[:-1]]
        scores /= STEPS_PER_DECADE
        normalised = scores - np.log10((10**scores).sum(axis=1, keepdims=True) + 1e-30)
        return ContextScores(normalised[1:]), None
