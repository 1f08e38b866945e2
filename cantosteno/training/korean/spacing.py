"""Trains the spacing network.

Only the dictionary's text is spaced with care. A large teacher learns right spacing from it, and
people's habits from the rest. It then mends the rest, and shows where people would slip.
The small network that ships learns to undo such slips.
"""

import re
from collections.abc import Mapping
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from cantosteno.correctors.korean.gaps import letters_of, spaced, spaces_of
from cantosteno.correctors.korean.hangul import symbols_of
from cantosteno.correctors.korean.weighed_spacing import EITHER_WAY
from cantosteno.training.common.fitting import (
    DEVICE,
    PackedLines,
    TrainingRun,
    adamw,
    by_line,
    chance,
    fit,
)
from cantosteno.training.korean.conventions import ALWAYS_APART
from cantosteno.training.korean.material import EDITED, KoreanMaterial
from cantosteno.training.korean.network import SHIPPED, TEACHER, SpacingNetwork

_BATCH_SIZE = 24_000
_TEACHER_REPEATS = {
    "dialogue": 14,
    "sentences": 10,
    "phrases": 6,
    "prose": 10,
    "manuals": 10,
    "speech": 5,
    "reviews": 6,
}
_SHIPPED_REPEATS = {
    "dialogue": 28.8,
    "sentences": 19.2,
    "phrases": 9.6,
    "prose": 19.2,
    "manuals": 48,
    "speech": 8,
    "reviews": 16,
}
_FAULTLESS = 0.25  # the share of lines that are typed rightly
_MOSTLY_RIGHT = "prose", "manuals"
# The log odds of a space in unedited text: these shares of the teacher's two, and what was typed.
_RIGHT_SHARE, _HABIT_SHARE, _TYPED, _UNTYPED = 0.85, 0.15, 2.2, 2.0
_LEAST_DROPPING = 0.3  # Even a careful writer leaves out this share of the hard spaces.
_CAREFUL_SHARE = 0.75  # of the spaces that edited text would have


class SpacingText:
    """All the material on the device, a value for each letter."""

    def __init__(self, material: KoreanMaterial) -> None:
        self.material = material
        self._texts = list(chain.from_iterable(material.values()))
        letters = [*map(letters_of, self._texts)]
        self.lines = PackedLines(map(len, letters))
        joined = "".join(letters)
        self.symbols = torch.tensor(symbols_of(joined), device=DEVICE)
        typed = np.frombuffer(b"".join(map(spaces_of, self._texts)), np.uint8)
        self.typed = torch.tensor(typed, device=DEVICE).float()
        self.either_way, self.apart = (_found(gaps, joined) for gaps in (EITHER_WAY, ALWAYS_APART))

    def by_letter(self, values: Mapping[str, float]) -> Tensor:
        return torch.tensor(
            by_line(self.material, values).repeat(self.lines.lengths), device=DEVICE
        ).float()

    def respaced(self, spaces: Tensor) -> KoreanMaterial:
        each = np.split(spaces.cpu().numpy(), self.lines.lengths.cumsum()[:-1])
        lines = (spaced(letters_of(t), s.tolist()) for t, s in zip(self._texts, each, strict=True))
        return {name: [next(lines) for _ in source] for name, source in self.material.items()}


def train_teacher(text: SpacingText, run: TrainingRun) -> SpacingNetwork:
    teacher = SpacingNetwork(TEACHER).to(DEVICE)
    trusted = text.by_letter(dict.fromkeys(EDITED, 1.0) | dict.fromkeys(_MOSTLY_RIGHT, 0.6))
    loose = text.by_letter({"reviews": 1.0, "speech": 0.5, "prose": 0.3})

    def loss_of(batch: NDArray[np.int64]) -> Tensor:
        places = text.lines.places(batch).T
        typed = text.typed[places]
        odds = teacher(text.symbols[places], torch.zeros_like(typed))
        # Those who hardly space at all show nothing of which spaces are hard.
        careful = typed.sum(0) + 1 >= _CAREFUL_SHARE * odds[:-1, :, 0].detach().sigmoid().sum(0)
        weights = torch.stack([trusted[places], loose[places] * careful], -1)
        return _loss(odds, typed[..., None].expand_as(odds), weights)

    batches = text.lines.draw(run.effort * by_line(text.material, _TEACHER_REPEATS), _BATCH_SIZE)
    fit("teacher", teacher, batches, loss_of, adamw(teacher, 2.5e-3), run)
    return teacher


def opinions(teacher: SpacingNetwork, text: SpacingText) -> Tensor:
    """The teacher's two log odds for each letter."""
    odds = torch.zeros(len(text.symbols), 2, device=DEVICE)
    with torch.no_grad():
        for batch in text.lines.grouped(np.arange(len(text.lines.lengths)), _BATCH_SIZE):
            places = text.lines.places(batch).T
            odds[places] = teacher(text.symbols[places], torch.zeros_like(text.typed[places]))
    return odds


def mend(text: SpacingText, odds: Tensor) -> Tensor:
    """The chance that a space belongs after each letter, given what was typed as well."""
    right, habit = odds.unbind(-1)
    lengths = torch.tensor(text.lines.lengths, device=DEVICE)
    last = lengths.cumsum(0) - 1
    expected = right.sigmoid().index_fill(0, last, 0)
    typed, expected = (
        torch.segment_reduce(x, "sum", lengths=lengths) for x in (text.typed, expected)
    )
    dropping = (1 - typed / (expected + 0.5)).clamp(min=_LEAST_DROPPING)
    untyped = dropping.log().repeat_interleave(lengths) + _UNTYPED
    untyped -= 1.5 * text.by_letter(dict.fromkeys(_MOSTLY_RIGHT, 1))
    said = torch.where(text.typed > 0, _TYPED, untyped)
    mended = (_RIGHT_SHARE * right + _HABIT_SHARE * habit + said + 5 * text.apart).sigmoid()
    return torch.where(text.by_letter(dict.fromkeys(EDITED, 1)) > 0, text.typed, mended)


def train_shipped(
    text: SpacingText, odds: Tensor, mended: Tensor, run: TrainingRun
) -> SpacingNetwork:
    network = SpacingNetwork(SHIPPED).to(DEVICE)
    habits = odds[:, 1].sigmoid()
    as_typed = text.by_letter({"reviews": 0.5, "speech": 0.4, "prose": 0.3, "manuals": 0.3})

    def loss_of(batch: NDArray[np.int64]) -> Tensor:
        places = text.lines.places(batch).T
        wanted = mended[places]
        slipped = _as_people_type(torch.bernoulli(wanted), habits[places])
        typed = torch.where(chance(wanted[0]) < as_typed[places], text.typed[places], slipped)
        typed[-1] = 0
        joined = text.either_way[places] & (typed == 0) & (typed.sum(0) > 0)
        scores = network(text.symbols[places], typed)
        return _loss(scores, wanted.masked_fill(joined, 0)[..., None], torch.ones_like(scores))

    batches = text.lines.draw(run.effort * by_line(text.material, _SHIPPED_REPEATS), _BATCH_SIZE)
    fit("spacing", network, batches, loss_of, adamw(network, 6e-3), run)
    return network


def _as_people_type(spaces: Tensor, habits: Tensor) -> Tensor:
    """A writer for each line: careful, slipping where others do, hurried, or using no spaces."""
    kind, degree = chance(spaces[0]), chance(spaces[0])
    slipping = (kind > _FAULTLESS) * 1.5 * degree
    hurrying = torch.where(kind > 0.76, 1, (kind > 0.6) * chance(kind))
    dropped = chance(spaces) < slipping * (1.005 - habits) + hurrying
    added = chance(spaces) < slipping * (0.5 * habits + 0.002) * (1 - hurrying)
    return torch.where(spaces > 0, ~dropped, added).float()


def _found(pattern: re.Pattern[str], letters: str) -> Tensor:
    found = torch.zeros(len(letters), dtype=torch.bool, device=DEVICE)
    found[[match.end() - 1 for match in pattern.finditer(letters)]] = True
    return found


def _loss(odds: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    """Nothing follows the last letter."""
    total = binary_cross_entropy_with_logits(odds[:-1], wanted[:-1], weights[:-1], reduction="sum")
    return total / _BATCH_SIZE
