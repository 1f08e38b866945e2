"""Trains DPL-Corr's detector and its two ablations, over one frozen BERT."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from cantosteno.correctors.chinese.detector import DETECTORS, WINDOW, Detector, character_tags
from cantosteno.correctors.chinese.pretrained import load_bert
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.weights import Weights
from cantosteno.training.chinese.material import ChineseMaterial, cut
from cantosteno.training.common.fitting import (
    DEVICE,
    PackedLines,
    TrainingRun,
    adamw,
    as_arrays,
    fit,
    mixed_precision,
)
from cantosteno.training.common.pairs import Pair

_SWAPPED = "的地得", "在再", "做作", "那哪", "已以"
_SWAP_RATE = 0.12
_EPOCHS, _BATCH_SIZE, _RATE = 8, 4000, 2e-3


def train_detectors(
    material: ChineseMaterial, base_model: Path, run: TrainingRun
) -> dict[str, Weights]:
    pairs = material["learners"] + material["pupils"] + material["natives"]
    pairs += _swapped(material["encyclopedia"][::4] + material["news"][::2])
    windows = [window for pair in pairs for window in cut(pair, WINDOW)]
    vocabulary = BertVocabulary(base_model)
    lines = PackedLines(len(written) + 2 for written, _ in windows)
    ids = PackedLines.joined(vocabulary.encode(written) for written, _ in windows)
    columns = PackedLines.joined(
        [0, *(vocabulary.columns.get(c, -1) + 1 for c in w), 0] for w, _ in windows
    )
    tags = PackedLines.joined([0, *character_tags(written), 0] for written, _ in windows)
    labels = PackedLines.joined([0, *map(str.__ne__, *window), 0] for window in windows).long()

    bert = load_bert(base_model).bert.to(DEVICE)
    sizes = len(vocabulary.han) + 1, bert.config.hidden_size
    detectors = {name: Detector(ablation, *sizes) for name, ablation in DETECTORS.items()}

    def loss_of(batch: NDArray[np.int64]) -> torch.Tensor:
        places = lines.places(batch)
        with mixed_precision():
            contextual = bert(ids[places]).last_hidden_state[:, 1:-1].float()
        inner = places[:, 1:-1]
        losses = [
            detector.loss(detector(columns[inner], contextual, tags[inner]), labels[inner])
            for detector in detectors.values()
        ]
        return torch.stack(losses).sum() / _BATCH_SIZE

    batches = lines.draw(np.full(len(windows), _EPOCHS * run.effort), _BATCH_SIZE)
    network = torch.nn.ModuleDict(detectors).to(DEVICE)
    fit("detectors", network, batches, loss_of, adamw(network, _RATE), run)
    return {name: as_arrays(detector.state_dict()) for name, detector in detectors.items()}


def _swapped(pairs: list[Pair]) -> Iterator[Pair]:
    """The paper's augmentation: published text with its one-character words mixed up."""
    choices = random.Random(0)
    groups = {character: group for group in _SWAPPED for character in group}

    def swap(found: re.Match[str]) -> str:
        others = groups[found[0]].replace(found[0], "")
        return choices.choice(others) if choices.random() < _SWAP_RATE else found[0]

    for _, right in pairs:
        yield re.sub(f"[{''.join(groups)}]", swap, right), right
