"""The Cantonese model: a folder of files that every hearing shares."""

from functools import cached_property
from pathlib import Path
from typing import Literal

import msgspec

from cantosteno.assets import asset
from cantosteno.decoders.bigrams import Bigrams
from cantosteno.decoders.context_scorers import ContextScorer, NeighbourScorer, NeuralScorer
from cantosteno.decoders.names import NameSpotter
from cantosteno.errors import CantostenoError
from cantosteno.lexicon.ngrams import NgramScorer
from cantosteno.lexicon.readings import READINGS, Readings
from cantosteno.lexicon.style import HouseStyle

MANIFEST, BIGRAMS, NEIGHBOURS, NEURAL = "model.json", "bigrams.tsv", "neighbours.npz", "neural.onnx"


class Calibration(msgspec.Struct, frozen=True):
    """What is fitted on held-out text, for each context scorer, with papers and without."""

    context_weight: float = msgspec.field(default=0.0, name="preview_weight")
    prior_weight: float = 0.0  # how much of the character's prior to take out of a context score
    # A candidate with a lower context score than this is not searched.
    context_cutoff: float = msgspec.field(default=-3.0, name="preview_cutoff")
    character_weight: float = 0.8  # of a character being commoner than usual in the case's text
    pair_weight: float = 0.8  # and of a pair
    doubt_weights: dict[str, float] = {}  # the flagger's logistic regression
    least_confidence: float = 0.0  # where flagging starts, before it follows the hearing
    misstroke_gain: float = 99.0  # how much better a neighbouring chord must fit to be offered


class CantoneseManifest(msgspec.Struct, frozen=True, kw_only=True):
    format: Literal[1] = 1
    id: str
    ngrams: str
    fast: Calibration = Calibration()
    neural: Calibration | None = None
    fast_with_papers: Calibration | None = None
    neural_with_papers: Calibration | None = None


class Model:
    """With `fast`, or where the folder has none, the neural scorer is left out."""

    def __init__(self, folder: Path | None = None, fast: bool = False) -> None:
        self.folder = folder or asset("cantonese")
        try:
            manifest = msgspec.json.decode(
                (self.folder / MANIFEST).read_bytes(), type=CantoneseManifest
            )
        except (OSError, msgspec.DecodeError) as error:
            raise CantostenoError(f"{self.folder} is not a model's folder: {error}") from None
        self.readings = Readings.load(self.folder / READINGS)
        self.style = HouseStyle.load()  # the spelling that it was trained in
        self.ngrams = NgramScorer(self.folder / manifest.ngrams)
        self.context_scorer: ContextScorer
        if manifest.neural and not fast:
            self.context_scorer = NeuralScorer(self.folder / NEURAL)
            self.id, self.calibration = manifest.id, manifest.neural
            with_papers = manifest.neural_with_papers
        else:
            self.context_scorer = NeighbourScorer(self.folder / NEIGHBOURS)
            self.id, self.calibration = f"{manifest.id} fast", manifest.fast
            with_papers = manifest.fast_with_papers
        self.calibration_with_papers = with_papers or self.calibration

    @cached_property
    def bigrams(self) -> Bigrams:
        return Bigrams(self.folder / BIGRAMS)

    @cached_property
    def names(self) -> NameSpotter:
        return NameSpotter(self.ngrams, self.bigrams, self.readings)
