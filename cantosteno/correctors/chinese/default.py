"""The default Chinese corrector: BERT, adapted to read the faulty text and write the right one."""

import os
import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from cantosteno.correctors.chinese.graph import MergedWeights, QuantisedBert
from cantosteno.correctors.chinese.tokens import DEFAULT_WINDOW, windows
from cantosteno.correctors.chinese.windowed import ADAPTER, Suspect, WindowedCorrector
from cantosteno.correctors.weights import Float32s, load_weights
from cantosteno.text import HAN

_SENTENCE = re.compile("[^。！？；!?]+[。！？；!?」』”’）)]*")
_PHRASE = re.compile(f"(?=([{HAN}]{{4}}))")


class Engine(Protocol):
    def read(self, ids: list[int], han: NDArray[np.bool_]) -> tuple[list[int], Float32s, Float32s]:
        """The suspects' places, each one's scores by column, and its three trusts."""


class ChineseCorrector(WindowedCorrector):
    rereads = True

    def __init__(
        self,
        base_model: Path,
        folder: Path | None = None,
        engine: Callable[[MergedWeights, list[int]], Engine] = QuantisedBert,
    ) -> None:
        super().__init__(base_model, folder, "default")
        self.threads = len(os.sched_getaffinity(0))
        weights = MergedWeights(base_model, load_weights(self.folder / ADAPTER))
        self._bert = engine(weights, self.vocabulary.han_ids)

    def cut(self, line: str) -> Iterator[slice]:
        for start, end in pairwise([0, *_echoes(line), len(line)]):
            for window in windows(line[start:end], DEFAULT_WINDOW):
                yield slice(start + window.start, start + window.stop)

    def suspects(self, window: str) -> list[Suspect]:
        columns = [-1, *(self.vocabulary.columns.get(c, -1) for c in window), -1]
        found = self._bert.read(self.vocabulary.encode(window), np.array(columns) >= 0)
        for place, scores, (in_written, in_set, in_strength) in zip(*found, strict=True):
            meant, strengths = self.confusions.meant_by(columns[place])
            scores[meant] += in_set + in_strength * strengths
            scores[columns[place]] += in_written
        return [Suspect(place - 1, scores) for place, scores, _ in zip(*found, strict=True)]


def _echoes(line: str) -> Iterator[int]:
    """Where a sentence repeats a phrase from just before. An error seen twice would look meant."""
    start = 0
    for sentence in _SENTENCE.finditer(line):
        before = line[max(start, sentence.start() - DEFAULT_WINDOW.longest) : sentence.start()]
        if before and any(phrase in before for phrase in _PHRASE.findall(sentence[0])):
            yield (start := sentence.start())
