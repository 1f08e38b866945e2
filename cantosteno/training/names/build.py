"""Builds the name recogniser: its lists, and the network that weighs a span's evidence."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from cantosteno.correctors.names.evidence import Evidence
from cantosteno.correctors.names.recogniser import NETWORK
from cantosteno.correctors.weights import Float32s, Weights, save_weights
from cantosteno.decoders.model import Model
from cantosteno.errors import CantostenoError
from cantosteno.training.names.examples import Example, Examples
from cantosteno.training.names.mining import lists_of, mine

_NAMES, _LINES = 50_000, 2400
_WIDTH, _EPOCHS, _BATCH = 96, 10, 128


class Described(NamedTuple):
    spans: Float32s  # the evidence, a row for each
    name: int  # which of them is the name, or -1


def build_names(data: Path, output: Path, effort: float, say: Callable[[str], None]) -> None:
    names, model = mine(data / "cantonese"), Model(fast=True)
    lists = lists_of(names)
    say(f"Found {len(names.people):,} people and {len(lists.places):,} places")
    examples, evidence = Examples(data, names, model), Evidence(model, lists)
    spoiling = describe(examples.spoiling(round(effort * _NAMES)), evidence)
    mending = describe(examples.mending(round(effort * _LINES)), evidence)
    if not (spoiling and mending):
        raise CantostenoError(f"an effort of {effort:g} gives too few examples to learn from")
    say(f"Learning from {len(spoiling):,} changes to names and {len(mending):,} corrections")
    save_weights(fit(spoiling + mending), output / NETWORK)
    lists.save(output)  # A failed run must not leave new lists beside an old network.


def describe(examples: Iterable[Example], evidence: Evidence) -> list[Described]:
    return [
        Described(evidence.of(doubt, spans), spans.index(name) if name else -1)
        for doubt, name in examples
        if name in (spans := doubt.spans()) or not name
    ]


def fit(examples: list[Described]) -> Weights:
    """The spans compete with each other, and with there being no name, which scores 0."""
    torch.manual_seed(0)
    sample = np.vstack([example.spans for example in examples[:: len(examples) // 4000 + 1]])
    mean, spread = torch.tensor(sample.mean(0)), torch.tensor(sample.std(0) + 0.1)
    rows = [(torch.from_numpy(example.spans) - mean) / spread for example in examples]
    answers = torch.tensor([example.name + 1 for example in examples])
    layers = [torch.nn.Linear(*s) for s in ((len(mean), _WIDTH), (_WIDTH, _WIDTH), (_WIDTH, 1))]
    network = torch.nn.Sequential(layers[0], torch.nn.ReLU(), layers[1], torch.nn.ReLU(), layers[2])
    batches = [b for _ in range(_EPOCHS) for b in torch.split(torch.randperm(len(rows)), _BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, len(batches) + 1)
    for batch in batches:
        chosen = [rows[number] for number in batch.tolist()]
        lengths = torch.tensor([len(each) for each in chosen])
        is_span = torch.arange(int(lengths.max())) < lengths[:, None]
        odds = torch.full(is_span.shape, -1e4).masked_scatter(is_span, network(torch.cat(chosen)))
        chances = torch.nn.functional.pad(odds, (1, 0)).log_softmax(1)
        # Whether there is a name matters more than just where it starts and ends.
        whether = torch.where(answers[batch] > 0, chances[:, 1:].logsumexp(1), chances[:, 0])
        loss = 0.5 * torch.nn.functional.nll_loss(chances, answers[batch]) - whether.mean()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()

    with torch.no_grad():  # The first layer takes over the scaling.
        layers[0].weight.div_(spread)
        layers[0].bias.sub_(layers[0].weight @ mean)
    # Flat arrays are stored at full precision.
    return {
        f"{name}{number}": array.detach().numpy().ravel()
        for number, layer in enumerate(layers)
        for name, array in layer.named_parameters()
    }
