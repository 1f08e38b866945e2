"""What the default corrector and DPL-Corr share: windows, tokens and the paper's three filters."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np

from cantosteno.assets import asset
from cantosteno.correctors.chinese.confusions import CONFUSIONS, Confusions
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.respelling import Proposal, Respeller
from cantosteno.correctors.scripts import Script
from cantosteno.correctors.weights import Float32s
from cantosteno.errors import CantostenoError

MANIFEST, ADAPTER, DETECTORS_FILE = "model.json", "adapter.npz", "detectors.npz"
_CHOICES = 8


class Filters(msgspec.Struct, frozen=True):
    ranking: int = 0  # A character among this many of the likeliest is taken to be right.
    confusion_set: bool = False
    confidence: float = 0.0


class ChineseManifest(msgspec.Struct, frozen=True):
    format: Literal[1] = 1
    filters: dict[str, Filters] = {}  # for `default`, and for each of DPL-Corr's detectors
    evidence: dict[str, float] = {}  # weights, in a model that has counted words


class Suspect(NamedTuple):
    place: int
    scores: Float32s  # by column


class WindowedCorrector(Respeller):
    threads = 1
    rereads = False

    def __init__(self, base_model: Path, folder: Path | None, name: str) -> None:
        self.folder = folder or asset("chinese")
        try:
            self.manifest = msgspec.json.decode(
                (self.folder / MANIFEST).read_bytes(), type=ChineseManifest
            )
        except (OSError, msgspec.DecodeError) as error:
            raise CantostenoError(f"{self.folder} is not a Chinese model: {error}") from None
        self.vocabulary = BertVocabulary(base_model)
        self.confusions = Confusions.load(self.folder / CONFUSIONS)
        if len(self.vocabulary.han) != len(self.confusions.written):
            raise CantostenoError(f"{base_model} is not the base model that ours was trained on")
        self._find: Callable[[str], list[Suspect]] = self.suspects
        self.use_filters(self.manifest.filters.get(name, Filters()))

    def use_filters(self, filters: Filters) -> None:
        self.filters, self.least_confidence = filters, filters.confidence

    def remember(self) -> None:
        """Read each window once only, for trying several filters on one text."""
        self._find = cache(self.suspects)

    def cut(self, line: str) -> Iterable[slice]:
        raise NotImplementedError

    def suspects(self, window: str) -> list[Suspect]:
        """Only characters that the model knows can be suspects."""
        raise NotImplementedError

    def propose(
        self, lines: list[str], scripts: list[Script], fixed: list[set[int]]
    ) -> Iterable[Iterable[Proposal]]:
        cut = [[(w.start, line[w]) for w in self.cut(line)] for line in lines]
        distinct = list({text: None for parts in cut for _, text in parts})
        with ThreadPoolExecutor(self.threads) as pool:
            found = dict(zip(distinct, pool.map(self._proposals, distinct), strict=True))
        return [
            [(start + place, ranked) for start, text in parts for place, ranked in found[text]]
            for parts in cut
        ]

    def _proposals(self, window: str) -> list[Proposal]:
        """One error can hide the next, so a window that changes may be read once more."""
        found = dict(self._filtered(window))
        sure = {
            at: c for at, ranked in found.items() for c, p in ranked if p > self.least_confidence
        }
        mended = "".join(sure.get(place, character) for place, character in enumerate(window))
        if self.rereads and mended != window:
            found |= {
                at: ranked for at, ranked in self._filtered(mended) if mended[at] == window[at]
            }
        return sorted(found.items())

    def _filtered(self, window: str) -> list[Proposal]:
        if self.vocabulary.columns.keys().isdisjoint(window):
            return []
        proposals = []
        for place, scores in self._find(window):
            written = self.vocabulary.columns[window[place]]
            if np.count_nonzero(scores > scores[written]) < self.filters.ranking:
                continue
            chances = np.exp(scores - scores.max())
            chances /= chances.sum()
            if self.filters.confusion_set:
                columns = self.confusions.meant_by(written)[0]
            else:
                columns = np.argpartition(chances, -_CHOICES)[-_CHOICES:]
            best = columns[np.argsort(-chances[columns])[:_CHOICES]]
            proposals.append((place, [(self.vocabulary.han[c], float(chances[c])) for c in best]))
        return proposals
