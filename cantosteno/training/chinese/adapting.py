"""Trains the default corrector: on made-up errors, then on real ones, then on hard places."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from cantosteno.correctors.chinese.confusions import STEPS_PER_NAT, Confusions
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.scripts import foreign_to, script_of
from cantosteno.training.chinese.material import ChineseMaterial
from cantosteno.training.chinese.network import CorrectorNetwork
from cantosteno.training.common.fitting import (
    DEVICE,
    PackedLines,
    TrainingRun,
    adamw,
    by_line,
    chance,
    fit,
    mixed_precision,
)


class TrainingPhase(NamedTuple):
    repeats: dict[str, float]  # how often each source is read
    batch_size: int
    rate: float
    as_written: float  # the share of lines that keep their real errors, and get no others
    errors: float  # made-up errors, as a multiple of how often people make them
    masked: float  # the share of right characters hidden, which stops it learning pairs by rote


PHASES = {
    "synthetic": TrainingPhase(
        {"learners": 6, "pupils": 9, "natives": 8, "news": 9, "encyclopedia": 12, "statutes": 3.5,
         "words": 4, "speech": 3, "court": 6, "cantonese": 2},
        batch_size=12_000, rate=1.3e-3, as_written=0.1, errors=3.5, masked=0.08,
    ),
    "real": TrainingPhase(
        {"learners": 5.6, "pupils": 2.8, "natives": 1.2, "news": 0.4, "encyclopedia": 0.28,
         "statutes": 0.08, "speech": 0.28, "court": 1.2, "cantonese": 0.04},
        batch_size=4000, rate=4e-4, as_written=0.65, errors=1.2, masked=0.2,
    ),
}  # fmt: skip
FOCUSED = TrainingPhase(
    {"particles": 1.3, "right particles": 1.3, "habits": 1.3, "rare words": 1.3, "contrasts": 2.5,
     "learners": 0.55, "pupils": 0.15, "natives": 0.1, "statutes": 0.008, "speech": 0.02,
     "court": 0.15, "cantonese": 0.004},
    batch_size=1200, rate=2e-4, as_written=0.85, errors=1.5, masked=0.03,
)  # fmt: skip
# Cantonese is there mostly so that the model learns to leave it alone.
_FEWER_ERRORS = {"speech": 0.3, "court": 0.3, "cantonese": 0.5}
_RANDOM_SLIPS = 0.03  # of made-up errors
_ALSO_GOING = 0.05  # So that the upper layers are used to characters that are right.


class Examples:
    def __init__(
        self, material: ChineseMaterial, vocabulary: BertVocabulary, confusions: Confusions
    ) -> None:
        pairs = [pair for source in material.values() for pair in source]
        self._material = material
        self._proneness = torch.tensor(by_line(material, _FEWER_ERRORS, 1), device=DEVICE).float()
        self._lines = PackedLines(len(right) + 2 for _, right in pairs)
        self._written = PackedLines.joined(vocabulary.encode(written) for written, _ in pairs)
        self._right = PackedLines.joined(vocabulary.encode(right) for _, right in pairs)
        self._simplified = PackedLines.joined(
            [[script_of(right) == "simplified" for _, right in pairs]]
        )
        self._mask = vocabulary.mask
        self._ids = torch.tensor(vocabulary.han_ids, device=DEVICE)
        self._columns = torch.full((vocabulary.size,), -1, device=DEVICE)
        self._columns[self._ids] = torch.arange(len(self._ids), device=DEVICE)

        self._slips = torch.tensor(confusions.written.astype(np.int64), device=DEVICE)
        chances = torch.tensor(confusions.costs, device=DEVICE).div(-STEPS_PER_NAT).exp()
        # The root evens the rates out: the counts come from few writers.
        self._rates = (chances.sum(1) * chances.sum(1).median()).sqrt()
        native = [
            [c not in foreign_to(s) for c in vocabulary.han] for s in ("traditional", "simplified")
        ]
        self._chances = chances * torch.tensor(native, device=DEVICE)[:, self._slips] + 1e-12

    def train(
        self, network: CorrectorNetwork, name: str, phase: TrainingPhase, run: TrainingRun
    ) -> None:
        batches = self._lines.draw(
            run.effort * by_line(self._material, phase.repeats), phase.batch_size
        )
        recipe = adamw(network, phase.rate)
        fit(name, network, batches, lambda b: self._loss(network, b, phase), recipe, run)

    def _loss(
        self, network: CorrectorNetwork, batch: NDArray[np.int64], phase: TrainingPhase
    ) -> Tensor:
        places = self._lines.places(batch)
        right = self._right[places].long()
        meant = self._columns[right]
        made_up = torch.where(meant >= 0, self._ids[self._slipped(meant, batch, phase)], right)
        ids = torch.where(chance(places[:, :1]) < phase.as_written, self._written[places], made_up)
        wrong = (ids != right) & (meant >= 0)
        masked = (chance(places) < 2 * phase.masked * chance(places[:, :1])) & (meant >= 0) & ~wrong
        ids = ids.masked_fill(masked, self._mask)

        columns = self._columns[ids]
        kept = wrong | masked | (chance(places) < _ALSO_GOING)
        with mixed_precision():
            suspicion, going, scores = network(ids, columns, kept)
        losses = cross_entropy(scores, meant[going], ignore_index=-1, reduction="none")
        correcting = (losses * torch.where(masked[going], 0.3, 1)).sum()
        probing = binary_cross_entropy_with_logits(
            suspicion, wrong.float(), (columns >= 0).float(), reduction="sum"
        )
        return (correcting + 0.5 * probing) / phase.batch_size

    def _slipped(self, meant: Tensor, batch: NDArray[np.int64], phase: TrainingPhase) -> Tensor:
        """Columns, some of them wrong. Writers differ, so each line has its own rate."""
        lines = torch.tensor(batch, device=DEVICE)[:, None]
        chances = self._chances[self._simplified[lines].long(), meant]
        picks = (chances / torch.empty_like(chances).exponential_()).argmax(-1)
        slips = self._slips[meant, picks]
        strays = meant.flatten()[torch.randperm(meant.numel(), device=DEVICE)].view_as(meant)
        slips = torch.where((chance(meant) < _RANDOM_SLIPS) & (strays >= 0), strays, slips)
        rates = self._rates[meant] * phase.errors * self._proneness[lines] * 2 * chance(lines)
        return torch.where(chance(meant) < rates, slips, meant)
