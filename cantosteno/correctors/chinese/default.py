"""The default Chinese corrector: BERT, adapted to read the faulty text and write the right one."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Protocol

import numpy as np

from cantosteno.correctors.chinese.evidence import Evidence, WordEvidence
from cantosteno.correctors.chinese.graph import MergedWeights, QuantisedBert
from cantosteno.correctors.chinese.tokens import DEFAULT_WINDOW, windows
from cantosteno.correctors.chinese.windowed import ADAPTER, Suspect, WindowedCorrector
from cantosteno.correctors.chinese.words import WORDS_FILE, WordModel, WordTables
from cantosteno.correctors.weights import Float32s, load_weights
from cantosteno.text import HAN

_SENTENCE = re.compile("[^。！？；!?]+[。！？；!?」』”’）)]*")
_PHRASE = re.compile(f"(?=([{HAN}]{{4}}))")


class Engine(Protocol):
    def read(self, ids: list[int], least: Float32s) -> tuple[list[int], Float32s, Float32s]:
        """The suspects' places, each one's scores by column, and its three trusts.

        A place is a suspect if the probe gives it more than its `least`.
        """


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
        named = self.manifest.evidence
        self._weights = [named.get(name, 0.0) for name in Evidence._fields] if named else []
        if self._weights:
            words = WordModel(WordTables.load(self.folder / WORDS_FILE))
            self._words = WordEvidence(words, self.vocabulary, self.confusions)

    def cut(self, line: str) -> Iterator[slice]:
        for start, end in pairwise([0, *_echoes(line), len(line)]):
            for window in windows(line[start:end], DEFAULT_WINDOW):
                yield slice(start + window.start, start + window.stop)

    def suspects(self, window: str) -> list[Suspect]:
        if not self._weights:  # An older model has no words.
            return self._read(window, ())
        suspects = []
        for place, candidates in self.evidence(window).items():
            scores = np.full(len(self.vocabulary.han), -np.inf, np.float32)
            scores[self.vocabulary.columns[window[place]]] = 0
            scores[[*candidates]] = np.array([*candidates.values()]) @ self._weights
            suspects.append(Suspect(place, scores))
        return suspects

    def evidence(self, window: str) -> dict[int, dict[int, Evidence]]:
        """Give the evidence for each replacement that is worth weighing, by place and column."""
        mendings = self._words.mendings(window)
        return {
            place: candidates
            for place, scores in self._read(window, mendings)
            if (candidates := self._words.weigh(window, place, scores, mendings.get(place, ())))
        }

    def _read(self, window: str, doubted: Iterable[int]) -> list[Suspect]:
        """Give the network's scores for its probe's suspects, and for the `doubted` places."""
        columns = [-1, *(self.vocabulary.columns.get(c, -1) for c in window), -1]
        least = np.where(np.array(columns) >= 0, 0, np.inf).astype(np.float32)
        least[[place + 1 for place in doubted]] = -np.inf
        found = self._bert.read(self.vocabulary.encode(window), least)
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
