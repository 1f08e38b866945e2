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
_JOINED = 3  # of each place's likeliest characters, after which the next place is scored again


class ContextNetwork(nn.Module):
    """Runs a two-layer BiLSTM over syllables and hashed syllable pairs.

    It scores only each syllable's shortlist, which makes the output layer almost free. It scores
    each place twice: by the sounds alone, and again given the character before it.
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

        self.word_ends = nn.Embedding(_PAIR_BUCKETS, _CHARACTER)  # by character and next syllable
        self.join_context = nn.Linear(2 * _CHARACTER, _CHARACTER)
        self.join_character = nn.Linear(_CHARACTER, _CHARACTER, bias=False)
        self.join = nn.Linear(_CHARACTER, _CHARACTER)
        for weight in self.word_ends.weight, self.join.weight, self.join.bias:
            nn.init.zeros_(weight)  # At first, the character before changes nothing.

    def forward(self, inputs: Tensor, columns: Tensor) -> tuple[Tensor, Tensor]:
        """Give natural log probabilities over each shortlist, by place and window.

        The second ones are for each place but the first, after the character in `columns`.
        """
        edge = torch.zeros_like(inputs[:1])
        embedded = self.embed(torch.cat([edge, inputs, edge]))
        lower = self.lower(embedded)[0]
        wanted = self.wanted(embedded, lower + self.upper(lower)[0])
        shortlisted = self.shortlisted(inputs, wanted.dtype)
        joined = self.wanted_after(inputs, wanted, columns[:-1, :, None])
        return (
            self.score(wanted.unsqueeze(-2), *shortlisted)[..., 0, :],
            self.score(joined, *(each[1:] for each in shortlisted))[..., 0, :],
        )

    def embed(self, padded: Tensor) -> Tensor:
        """Embed every input but the first and the last, which only complete the pairs."""
        pairs = self.pairs((padded[:-1] * 1009 + padded[1:]) % _PAIR_BUCKETS)
        parts = [self.syllables(padded[1:-1]), pairs[:-1], pairs[1:]]
        embedded: Tensor = self.dropout(torch.cat(parts, -1))
        return embedded

    def wanted(self, embedded: Tensor, hidden: Tensor) -> Tensor:
        """Describe the character that each place needs, given what the LSTMs made of it."""
        wanted: Tensor = self.project(torch.cat([self.norm(hidden), embedded], -1))
        return wanted

    def wanted_after(self, inputs: Tensor, wanted: Tensor, columns: Tensor) -> Tensor:
        """Describe it again for each of these columns of the shortlist of the place before."""
        before = self.shortlists.flatten()[inputs[:-1, ..., None] * SHORTLIST_SIZE + columns]
        ends = self.word_ends((before * 1009 + inputs[1:, ..., None]) % _PAIR_BUCKETS)
        context = self.join_context(torch.cat([wanted[:-1], wanted[1:]], -1)).unsqueeze(-2)
        hidden = (context + self.join_character(self.characters(before)) + ends).relu()
        joined: Tensor = wanted[1:].unsqueeze(-2) + self.join(hidden) + ends.to(wanted.dtype)
        return joined

    def shortlisted(self, inputs: Tensor, precision: torch.dtype) -> tuple[Tensor, Tensor]:
        """Give the characters on each input's shortlist, and their priors."""
        listed = nn.functional.embedding(inputs, self.shortlists)
        # Mixing precisions in their product would double the time of a training step.
        characters = nn.functional.embedding(listed, self.characters.weight.to(precision))
        priors = nn.functional.embedding(inputs, self.prior)
        return characters, priors.masked_fill(listed == 0, -1e4)

    def score(self, wanted: Tensor, characters: Tensor, priors: Tensor) -> Tensor:
        """Score a place's shortlist once for each description of what it needs."""
        if self.training:
            scores = (characters.unsqueeze(-3) * wanted.unsqueeze(-2)).sum(-1)
        else:  # The same product, in the form that ONNX Runtime does faster.
            scores = (characters @ wanted.transpose(-1, -2)).transpose(-1, -2)
        return (scores + priors.unsqueeze(-2)).log_softmax(-1)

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
                output_names=["scores", "next_memory", "joins", "joined"],
                dynamic_axes={"padded": {0: "inputs"}},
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

    def forward(self, padded: Tensor, finished: Tensor, memory: Tensor) -> tuple[Tensor, ...]:
        """Give base-10 scores, the memory after the first `finished` inputs, and the joins.

        The joins say how a place's scores change after the likeliest columns of the one before.
        """
        network, inputs, states = self.network, padded[1:-1], torch.split(memory, 1)
        embedded = network.embed(padded[:, None])
        lower, lower_state = self.lower(embedded, finished[0], states[:2])
        upper, upper_state = self.upper(lower, finished[0], states[2:])
        wanted = network.wanted(embedded, lower + upper).flatten(1)
        characters, priors = network.shortlisted(inputs, wanted.dtype)
        scores = network.score(wanted[:, None], characters, priors).flatten(1)
        likeliest = scores.topk(_JOINED).indices
        joined = network.wanted_after(inputs, wanted, likeliest[:-1])
        joins = network.score(joined, characters[1:], priors[1:]) - scores[1:, None]
        memory = torch.cat([*lower_state, *upper_state])
        return scores / log(10), memory, joins / log(10), likeliest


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
