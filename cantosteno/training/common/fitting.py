"""Runs the training loop that every network shares. A GPU is used if there is one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from cantosteno.correctors.weights import Weights
from cantosteno.files import replacing

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HAS_BFLOAT16 = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_REPORTS = 10

_Batch = TypeVar("_Batch")

torch.backends.cuda.matmul.allow_tf32 = True
torch.backends.cuda.enable_cudnn_sdp(False)  # It would plan afresh for each shape of batch.


class TrainingRun(NamedTuple):
    work: Path  # keeps checkpoints, so that a stopped run carries on
    report: Callable[[str], None]
    effort: float = 1.0  # the share of the full training to do
    minutes: float | None = None  # the longest that one `fit` may take


class Recipe(NamedTuple):
    """Says how a network's weights are moved."""

    optimisers: Sequence[torch.optim.Optimizer]  # each made with its highest rate
    schedule: Callable[[int, int], float]  # the share of that rate at a step, of so many steps


class PackedLines:
    """Keeps lines of numbers end to end in one tensor, and draws batches that need no padding."""

    def __init__(self, lengths: Iterable[int]) -> None:
        self.lengths = np.fromiter(lengths, np.int64)
        self._starts = torch.tensor(self.lengths.cumsum() - self.lengths, device=DEVICE)

    @staticmethod
    def joined(lines: Iterable[Iterable[int]]) -> Tensor:
        return torch.tensor(np.fromiter(chain.from_iterable(lines), np.int32), device=DEVICE)

    def places(self, batch: NDArray[np.int64]) -> Tensor:
        """Say where these lines are in a joined tensor, by line and character."""
        offsets = torch.arange(self.lengths[batch[0]], device=DEVICE)
        return self._starts[torch.tensor(batch, device=DEVICE), None] + offsets

    def draw(self, repeats: NDArray[Any], batch_size: int) -> list[NDArray[np.int64]]:
        """Draw shuffled batches in which each line comes about as often as `repeats` says."""
        random = np.random.default_rng(0)
        counts = (repeats + random.random(len(repeats))).astype(np.int64)
        batches = self.grouped(
            random.permutation(np.arange(len(counts)).repeat(counts)), batch_size
        )
        return [batches[number] for number in random.permutation(len(batches))]

    def grouped(self, lines: NDArray[np.int64], batch_size: int) -> list[NDArray[np.int64]]:
        """Make batches of about this many characters, each of lines of one length."""
        lines = lines[self.lengths[lines].argsort(kind="stable")]
        groups = np.split(lines, np.flatnonzero(np.diff(self.lengths[lines])) + 1)
        return [
            batch
            for group in filter(len, groups)
            for batch in np.array_split(
                group, min(len(group), self.lengths[group].sum() // batch_size + 1)
            )
        ]


def adamw(network: nn.Module, rate: float) -> Recipe:
    """Give the usual recipe: AdamW, with a rate that climbs to `rate` and falls to nothing."""

    def schedule(step: int, steps: int) -> float:
        progress = (step - 0.5) / steps
        return min(progress / 0.04, (1 - progress) / 0.96)

    weights = _trained(network).values()
    optimiser = torch.optim.AdamW(weights, rate, (0.9, 0.98), weight_decay=0.02, fused=True)
    return Recipe([optimiser], schedule)


def fit(
    name: str,
    network: nn.Module,
    batches: Sequence[_Batch],
    loss_of: Callable[[_Batch], Tensor],
    recipe: Recipe,
    run: TrainingRun,
    held_out_loss: Callable[[], Tensor] | None = None,
) -> None:
    """Take a step for each batch, carrying on from the run's checkpoint if there is one.

    A run that is behind its `minutes` skips batches, so that the schedule still ends on time.
    """
    trained, steps = _trained(network), len(batches)
    # A run with another `effort` must not take up this one's checkpoint.
    checkpoint, first = run.work / f"{name}-{steps}.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE)
        network.load_state_dict(saved["network"], strict=False)
        for optimiser, state in zip(recipe.optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        first = saved["step"]
    network.train()
    losses = []
    reported = first
    for step in _paced(first, steps, run.minutes):
        loss = loss_of(batches[step - 1])
        network.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        for optimiser in recipe.optimisers:
            rate = optimiser.defaults["lr"] * recipe.schedule(step, steps)
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        losses.append(loss.detach())
        if step * _REPORTS // steps > reported * _REPORTS // steps:
            states = [optimiser.state_dict() for optimiser in recipe.optimisers]
            with replacing(checkpoint) as unfinished, unfinished.open("wb") as file:
                torch.save({"network": trained, "optimisers": states, "step": step}, file)
            line = f"{name}: step {step} of {steps}, loss {torch.stack(losses).mean():.4f}"
            if skipped := step - reported - len(losses):
                line += f", {skipped} skipped"
            if held_out_loss:
                network.eval()
                with torch.no_grad():
                    line += f", held-out loss {held_out_loss():.4f}"
                network.train()
            run.report(line)
            losses.clear()
            reported = step
    network.eval()


def _paced(step: int, steps: int, minutes: float | None) -> Iterator[int]:
    """Count on from `step` to `steps`, and jump ahead whenever the clock has gone further."""
    first, start = step, monotonic()
    while step < steps:
        due = first + int(steps * (monotonic() - start) / (60 * minutes)) if minutes else 0
        yield (step := min(max(step + 1, due), steps))


def _trained(network: nn.Module) -> dict[str, nn.Parameter]:
    return {key: value for key, value in network.named_parameters() if value.requires_grad}


def by_line(
    material: Mapping[str, Sized], values: Mapping[str, float], otherwise: float = 0.0
) -> NDArray[np.float64]:
    """Repeat each source's value once for each of its lines."""
    each = [values.get(name, otherwise) for name in material]
    return np.repeat(each, [*map(len, material.values())])


def chance(like: Tensor) -> Tensor:
    return torch.rand(like.shape, device=DEVICE)


def mixed_precision() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=HAS_BFLOAT16)


def as_arrays(tensors: dict[str, Tensor]) -> Weights:
    return {name: tensor.detach().float().cpu().numpy() for name, tensor in tensors.items()}
