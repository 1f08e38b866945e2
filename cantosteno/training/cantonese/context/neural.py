"""Trains the neural scorer. Two CPU cores are enough; a GPU is used if there is one."""

import json
from functools import partial
from hashlib import sha256

import numpy as np
import torch
from torch.nn.functional import nll_loss

from cantosteno.decoders.estimation.table import Ints
from cantosteno.lexicon.jyutping import meant_by_lazy
from cantosteno.lexicon.readings import Readings
from cantosteno.training.cantonese.context.network import ContextNetwork
from cantosteno.training.cantonese.context.streams import inventory_of, shortlist_codes, stream_of
from cantosteno.training.cantonese.corpus import Corpus
from cantosteno.training.common.fitting import DEVICE, Recipe, TrainingRun, fit

_WINDOW = 40
_BATCH = 128
_MATRIX_RATE, _TABLE_RATE = 6e-3, 1e-2  # at their peak
_WEIGHT_DECAY = 0.02
_WARM_UP_STEPS = 100
_IGNORED = -100
_LAZY_WINDOWS = 0.08
_LAZY_SYLLABLES = 0.35  # of those in a lazy speaker's window that have a lazy form
_MISSTROKES = 0.003

# Each source's share of the windows at the start and at the end: speech comes last,
# because there is too little of it to repeat from the start without learning it by heart.
_SHARES = {
    "conversation": (0.003, 0.02),
    "court": (0.01, 0.09),
    "colloquial": (0.07, 0.14),
    "prose": (0.01, 0.03),
    "forum": (0.05, 0.09),
    "wikipedia": (0.27, 0.22),
    "written": (0.05, 0.03),
    "news": (0.18, 0.15),
    "meetings": (0.26, 0.16),
    "words": (0.09, 0.06),
    "numbers": (0.005, 0.01),
}


def train_network(
    corpus: Corpus, readings: Readings, syllables: int, run: TrainingRun
) -> ContextNetwork:
    """Train the network on this many syllables."""
    torch.manual_seed(0)
    network = ContextNetwork(inventory_of(readings)).to(DEVICE)
    # Where a processor has to imitate bfloat16, it is many times slower than full precision.
    has_bfloat16 = DEVICE == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    examples = _Examples(corpus, network.inventory)
    steps = max(1, syllables // (_WINDOW * _BATCH))

    def loss_of(step: int) -> torch.Tensor:
        inputs, targets = examples.batch(np.random.default_rng(step), step / steps)
        with torch.autocast("cpu", enabled=has_bfloat16):
            return _loss(network, inputs, targets)

    # Other readings give other shortlists, which this run's checkpoint would not fit.
    name = "neural-" + sha256(json.dumps(network.inventory).encode()).hexdigest()[:6]
    recipe = Recipe(_optimisers(network, has_bfloat16), _schedule)
    held_out_loss = partial(_loss, network, *examples.held_out)
    fit(name, network, range(steps), loss_of, recipe, run, held_out_loss)
    return network.cpu()


def _schedule(step: int, steps: int) -> float:
    return min(step / _WARM_UP_STEPS, 1, (1 - (step - 1) / steps) / 0.7)


def _optimisers(network: ContextNetwork, has_bfloat16: bool) -> list[torch.optim.Optimizer]:
    """Choose Muon for the matrices if there is bfloat16, since it needs fewer steps than AdamW."""
    named = dict(network.named_parameters())
    prefixes = ("lower.weight", "upper.weight", "project.weight")
    matrices = [named.pop(name) for name in list(named) if name.startswith(prefixes)]
    adam = partial(torch.optim.AdamW, betas=(0.9, 0.99), fused=True)
    muon = partial(torch.optim.Muon, momentum=0.9, adjust_lr_fn="match_rms_adamw")
    return [
        (muon if has_bfloat16 else adam)(matrices, _MATRIX_RATE, weight_decay=_WEIGHT_DECAY),
        adam(named.values(), _TABLE_RATE, weight_decay=_WEIGHT_DECAY),
    ]


def _loss(network: ContextNetwork, inputs: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    targets = targets.to(DEVICE)
    alone, joined = network(inputs.to(DEVICE), targets.clamp(min=0))
    after_a_character = targets[1:].masked_fill(targets[:-1] == _IGNORED, _IGNORED)
    return (
        nll_loss(alone.flatten(0, 1), targets.flatten())
        + nll_loss(joined.flatten(0, 1), after_a_character.flatten())
    ) / 2


class _Examples:
    """Draws windows of training text as a writer might give them, with the right answers."""

    def __init__(self, corpus: Corpus, inventory: dict[str, str]) -> None:
        self._numbers = {name: number for number, name in enumerate(inventory)}
        self._shortlists = shortlist_codes(inventory)
        self._lazy_forms = np.arange(len(inventory)).repeat(2).reshape(-1, 2)
        for heard, number in self._numbers.items():
            for meant in filter(self._numbers.__contains__, meant_by_lazy(heard)):
                forms = self._lazy_forms[self._numbers[meant]]
                forms[:] = forms[1], number

        self._streams = [stream_of(corpus.sources[name], inventory) for name in _SHARES]
        held_out = np.concatenate([stream_of(part, inventory) for part in corpus.held_out.values()])
        windows = held_out[: len(held_out) // _WINDOW * _WINDOW].reshape(-1, _WINDOW, 2)[::3]
        self.held_out = self._answer(windows[..., 0], windows[..., 1])

    def batch(
        self, random: np.random.Generator, progress: float
    ) -> tuple[torch.Tensor, torch.Tensor]:
        first, last = np.array(list(_SHARES.values())).T
        shares = first + (last - first) * progress**2
        windows = []
        for source in random.choice(len(shares), _BATCH, p=shares / shares.sum()):
            start = random.integers(len(self._streams[source]) - _WINDOW)
            windows.append(self._streams[source][start : start + _WINDOW])
        inputs, characters = np.moveaxis(np.array(windows), -1, 0)

        lazy = random.random((_BATCH, 1)) < _LAZY_WINDOWS
        lazy = lazy & (random.random(inputs.shape) < _LAZY_SYLLABLES)
        forms = self._lazy_forms[inputs, random.integers(2, size=inputs.shape)]
        inputs = np.where(lazy, forms, inputs)
        slips = random.integers(len(self._numbers), size=inputs.shape)
        inputs = np.where(random.random(inputs.shape) < _MISSTROKES, slips, inputs)
        return self._answer(inputs, characters)

    def _answer(self, inputs: Ints, characters: Ints) -> tuple[torch.Tensor, torch.Tensor]:
        matches = self._shortlists[inputs] == characters[..., None]
        targets = np.where(matches.any(-1), matches.argmax(-1), _IGNORED)
        return torch.tensor(inputs.T.copy()), torch.tensor(targets.T.copy())
