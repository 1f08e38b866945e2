"""Defines the neural scorer in torch, and exports it. It gives each syllable's character."""

import json
import tempfile
import warnings
from math import log
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from cantosteno.decoders.shortlist import SHORTLIST_SIZE

_PAIR_BUCKETS = 65_521  # A prime, so that the pairs of one syllable spread over all the buckets.
_EMBEDDING = 64
_HIDDEN = 192
_CHARACTER = 96


class ContextNetwork(nn.Module):
    """Runs a two-layer BiLSTM over syllables and hashed syllable pairs.

    It scores only each syllable's shortlist, which makes the output layer almost free.
    """

    shortlists: Tensor

    def __init__(self, inventory: dict[str, str]) -> None:
        """Make a network for `inventory`, which gives each input's shortlist, if it has one."""
        super().__init__()
        self.inventory = inventory
        characters = {c: n for n, c in enumerate(sorted(set("".join(inventory.values()))), 1)}
        shortlists = torch.zeros(len(inventory), SHORTLIST_SIZE, dtype=torch.long)
        for row, listed in zip(shortlists, inventory.values(), strict=True):
            row[: len(listed)] = torch.tensor([characters[c] for c in listed])
        self.register_buffer("shortlists", shortlists)

        self.syllables = nn.Embedding(len(inventory), _EMBEDDING)
        self.pairs = nn.Embedding(_PAIR_BUCKETS, _EMBEDDING)
        self.characters = nn.Embedding(len(characters) + 1, _CHARACTER)
        for table, spread in (self.syllables, 0.5), (self.pairs, 0.02), (self.characters, 0.05):
            nn.init.normal_(table.weight, std=spread)
        self.dropout = nn.Dropout(0.1)
        self.lower = nn.LSTM(3 * _EMBEDDING, _HIDDEN, bidirectional=True)
        self.upper = nn.LSTM(2 * _HIDDEN, _HIDDEN, bidirectional=True)
        self.norm = nn.LayerNorm(2 * _HIDDEN)
        self.project = nn.Linear(2 * _HIDDEN + 3 * _EMBEDDING, _CHARACTER)
        # Shortlists run from common to rare, so this starts near the right prior.
        by_rank = -1.5 * torch.arange(1, SHORTLIST_SIZE + 1).log()
        self.prior = nn.Parameter(by_rank.repeat(len(inventory), 1))

    def forward(self, inputs: Tensor) -> Tensor:
        """Turn inputs, by place and window, into natural log probabilities over each shortlist."""
        edge = torch.zeros_like(inputs[:1])
        embedded = self.embed(torch.cat([edge, inputs, edge]))
        lower = self.lower(embedded)[0]
        return self.score(inputs, embedded, lower + self.upper(lower)[0])

    def embed(self, padded: Tensor) -> Tensor:
        """Embed every input but the first and the last, which only complete the pairs."""
        pairs = self.pairs((padded[:-1] * 1009 + padded[1:]) % _PAIR_BUCKETS)
        parts = [self.syllables(padded[1:-1]), pairs[:-1], pairs[1:]]
        embedded: Tensor = self.dropout(torch.cat(parts, -1))
        return embedded

    def score(self, inputs: Tensor, embedded: Tensor, hidden: Tensor) -> Tensor:
        """Score each input's shortlist, given what the LSTMs made of it."""
        wanted = self.project(torch.cat([self.norm(hidden), embedded], -1))
        listed = nn.functional.embedding(inputs, self.shortlists)
        # Mixing precisions in this product would double the time of a training step.
        characters = nn.functional.embedding(listed, self.characters.weight.to(wanted.dtype))
        if self.training:
            scores: Tensor = (characters * wanted.unsqueeze(-2)).sum(-1)
        else:  # The same product, in the form that ONNX Runtime does faster.
            scores = (characters @ wanted.unsqueeze(-1))[..., 0]
        scores = scores + nn.functional.embedding(inputs, self.prior)
        return scores.masked_fill(listed == 0, -1e4).log_softmax(-1)

    def export(self, path: Path) -> None:
        """Write an 8-bit ONNX model that carries its inventory, for `NeuralScorer` to run."""
        example = torch.zeros(8, dtype=torch.long), torch.tensor([2]), torch.zeros(4, 1, _HIDDEN)
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            full = Path(folder, "full.onnx")
            torch.onnx.export(
                _Resumable(self).eval(),
                example,
                full,
                input_names=["padded", "finished", "memory"],
                output_names=["scores", "next_memory"],
                dynamic_axes={"padded": {0: "inputs"}, "scores": {0: "places"}},
                dynamo=False,
            )
            onnx.save(_with_own_weights(onnx.load(full)), full)
            # Seven bits for the weights: with eight, processors without VNNI saturate.
            quantize_dynamic(full, path, weight_type=QuantType.QInt8, reduce_range=True)
        model = onnx.load(path)
        onnx.helper.set_model_props(
            model, {"inventory": json.dumps(self.inventory, ensure_ascii=False)}
        )
        onnx.save(model, path)


def _with_own_weights(model: onnx.ModelProto) -> onnx.ModelProto:
    """Copy the weights that the exporter has shared, since the quantiser skips shared ones."""
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    for node in [n for n in graph.node if n.op_type == "Identity" and n.input[0] in weights]:
        graph.initializer.append(weights[node.input[0]])
        graph.initializer[-1].name = node.output[0]
        graph.node.remove(node)
    return model


class _Resumable(nn.Module):
    """Runs the network on one window, carrying on from what it remembers of the text before."""

    def __init__(self, network: ContextNetwork) -> None:
        super().__init__()
        self.network = network
        self.lower, self.upper = _ResumableLayer(network.lower), _ResumableLayer(network.upper)

    def forward(self, padded: Tensor, finished: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Give base-10 scores, and the memory as it stands after the first `finished` inputs."""
        padded, states = padded[:, None], torch.split(memory, 1)
        embedded = self.network.embed(padded)
        lower, lower_state = self.lower(embedded, finished[0], states[:2])
        upper, upper_state = self.upper(lower, finished[0], states[2:])
        scores = self.network.score(padded[1:-1], embedded, lower + upper)
        return scores.flatten(1) / log(10), torch.cat([*lower_state, *upper_state])


class _ResumableLayer(nn.Module):
    """Runs a BiLSTM one direction at a time, since an LSTM gives its state only where it stops."""

    def __init__(self, layer: nn.LSTM) -> None:
        super().__init__()
        self.onward, self.back = (nn.LSTM(layer.input_size, _HIDDEN) for _ in range(2))
        weights = layer.state_dict()
        for half, suffix in (self.onward, ""), (self.back, "_reverse"):
            half.load_state_dict({name: weights[name + suffix] for name in half.state_dict()})

    def forward(
        self, inputs: Tensor, finished: Tensor, state: tuple[Tensor, ...]
    ) -> tuple[Tensor, tuple[Tensor, ...]]:
        start, state = self.onward(inputs[:finished], state)
        onward = torch.cat([start, self.onward(inputs[finished:], state)[0]])
        blank = torch.zeros(1, 1, _HIDDEN)
        back = self.back(inputs.flip(0), (blank, blank))[0].flip(0)
        return torch.cat([onward, back], -1), state
