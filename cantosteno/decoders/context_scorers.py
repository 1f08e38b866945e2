"""Scorers that see the syllables on both sides of a character, before the search reaches it.

Besides being evidence, their scores say which few candidates are worth searching at all.
An input is a toneless syllable, or a symbol that is not Han, in upper case.
"""

import json
from collections.abc import Sequence
from math import log
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cantosteno.decoders.inference import open_network

ContextScores = NDArray[np.float32]
STEPS_PER_DECADE = 24  # The neighbour tables hold logarithms in one byte each.


class ContextScorer:
    look_back = 1000  # how many earlier inputs can bear on a score

    def __init__(self, shortlists: dict[str, str]) -> None:
        self.shortlists = shortlists
        self._numbers = {name: number for number, name in enumerate(shortlists)}

    def score(self, inputs: Sequence[str]) -> ContextScores:
        """For each input, the base-10 log probability of each character on its shortlist."""
        return self._score(np.array([self._numbers.get(name, 0) for name in inputs], np.int64))

    def _score(self, numbers: NDArray[np.int64]) -> ContextScores:
        raise NotImplementedError


class NeuralScorer(ContextScorer):
    """The neural scorer, through ONNX Runtime. It reads the whole window."""

    def __init__(self, path: Path) -> None:
        self._session = open_network(path)
        super().__init__(json.loads(self._session.get_modelmeta().custom_metadata_map["inventory"]))

    def _score(self, numbers: NDArray[np.int64]) -> ContextScores:
        scores: ContextScores = self._session.run(None, {"inputs": numbers[:, None]})[0][
            :, 0
        ] / log(10)
        return scores


class NeighbourScorer(ContextScorer):
    """Naive Bayes on the syllable before and the syllable after."""

    look_back = 1

    def __init__(self, path: Path) -> None:
        with np.load(path) as tables:
            super().__init__(json.loads(str(tables["inventory"])))
            self._characters, self._priors = tables["characters"], tables["priors"]
            self._after, self._before = tables["after"], tables["before"]

    def _score(self, numbers: NDArray[np.int64]) -> ContextScores:
        characters, scores = self._characters[numbers], self._priors[numbers]
        scores[1:] += self._after[numbers[:-1, None], characters[1:]]
        scores[:-1] += self._before[numbers[1:, None], characters[:-1]]
        scores /= STEPS_PER_DECADE
        normalised: ContextScores = scores - np.log10(
            (10**scores).sum(axis=1, keepdims=True) + 1e-30
        )
        return normalised
