"""The neural scorer in torch: a window of syllables in, each one's character out."""

import json
import tempfile
import warnings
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
    """A two-layer BiLSTM over syllables and hashed syllable pairs.

    It scores only each syllable's shortlist, which makes the output layer almost free.
    """

    shortlists: Tensor

    def __init__(self, inventory: dict[str, str]) -> None:
        """`inventory` gives the shortlist of each input: a syllable, or a symbol with none."""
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
        """Inputs by place and window, to natural log probabilities over each shortlist."""
        edge = torch.zeros_like(inputs[:1])
        padded = torch.cat([edge, inputs, edge])
        pairs = self.pairs((padded[:-1] * 1009 + padded[1:]) % _PAIR_BUCKETS)
        embedded = self.dropout(torch.cat([self.syllables(inputs), pairs[:-1], pairs[1:]], -1))
        lower = self.lower(embedded)[0]
        upper = self.norm(lower + self.upper(lower)[0])
        wanted = self.project(torch.cat([upper, embedded], -1))

        listed = nn.functional.embedding(inputs, self.shortlists)
        # Mixing precisions in this product would double the time of a training step.
        characters = nn.functional.embedding(listed, self.characters.weight.to(wanted.dtype))
        scores: Tensor = (characters * wanted.unsqueeze(-2)).sum(-1)
        scores = scores + nn.functional.embedding(inputs, self.prior)
        return scores.masked_fill(listed == 0, -1e4).log_softmax(-1)

    def export(self, path: Path) -> None:
        """Write an 8-bit ONNX model that carries its inventory."""
        self.eval()
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            full = Path(folder, "full.onnx")
            torch.onnx.export(
                self,
                (torch.zeros(8, 1, dtype=torch.long),),
                full,
                input_names=["inputs"],
                output_names=["scores"],
                dynamic_axes={"inputs": {0: "places"}, "scores": {0: "places"}},
                dynamo=False,
            )
            # Seven bits for the weights: with eight, processors without VNNI saturate.
            quantize_dynamic(full, path, weight_type=QuantType.QInt8, reduce_range=True)
        model = onnx.load(path)
        onnx.helper.set_model_props(
            model, {"inventory": json.dumps(self.inventory, ensure_ascii=False)}
        )
        onnx.save(model, path)
