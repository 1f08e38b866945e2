"""The spacing network in torch: letters and typed spaces in, the odds of each space out."""

import tempfile
import warnings
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from cantosteno.correctors.korean.hangul import FINALS, FIRST_SYLLABLE, INITIALS, SYMBOLS, VOWELS

_PAIRS, _TRIPLES = 131_071, 196_613  # Primes, so that hashes spread over all the buckets.
_TYPED_WIDTH = 8


class NetworkShape(NamedTuple):
    letter: int
    ngram: int
    hidden: int
    layers: int
    dropout: float
    outputs: int


# The teacher gives two odds: that a space is right, and that people type one.
TEACHER = NetworkShape(letter=192, ngram=48, hidden=448, layers=3, dropout=0.25, outputs=2)
SHIPPED = NetworkShape(letter=48, ngram=32, hidden=128, layers=2, dropout=0.05, outputs=1)


class SpacingNetwork(nn.Module):
    """A BiLSTM. A syllable is known by its three letters too, which helps with misspelt ones."""

    parts: Tensor

    def __init__(self, shape: NetworkShape) -> None:
        super().__init__()
        syllables = torch.cartesian_prod(
            *(torch.arange(len(p)) for p in (INITIALS, VOWELS, FINALS))
        )
        syllables += torch.tensor([1, 1 + len(INITIALS), 1 + len(INITIALS) + len(VOWELS)])
        self.register_buffer("parts", nn.functional.pad(syllables, (0, 0, FIRST_SYLLABLE, 0)))
        self.symbols = nn.Embedding(SYMBOLS, shape.letter)
        self.letters = nn.Embedding(int(syllables.max()) + 1, shape.letter)
        self.pairs = nn.Embedding(_PAIRS, shape.ngram)
        self.triples = nn.Embedding(_TRIPLES, shape.ngram)
        for table, spread in (
            (self.symbols, 0.2),
            (self.letters, 0.2),
            (self.pairs, 0.01),
            (self.triples, 0.01),
        ):
            nn.init.normal_(table.weight, std=spread)
        self.typed = nn.Linear(3, _TYPED_WIDTH)
        self.dropout = nn.Dropout(shape.dropout)
        width = shape.letter + 3 * shape.ngram + _TYPED_WIDTH
        self.lstm = nn.LSTM(
            width, shape.hidden, shape.layers, dropout=shape.dropout, bidirectional=True
        )
        self.sides = nn.Linear(2 * shape.hidden, shape.hidden)
        self.odds = nn.Linear(shape.hidden // 2, shape.outputs)

    def forward(self, symbols: Tensor, typed: Tensor) -> Tensor:
        """By place and line. `typed` is 1 where a space follows a letter. Gives log odds."""
        edge = torch.zeros_like(symbols[:1])
        padded = torch.cat([edge, symbols, edge])
        pairs = padded[:-1] * 11_369 + padded[1:]
        by_pair = self._forgetting(self.pairs(pairs % _PAIRS), 0.2)
        by_triple = self._forgetting(
            self.triples((pairs[:-1] * 11_383 + padded[2:]) % _TRIPLES), 0.4
        )
        alone = self.symbols(symbols) + self.letters(self.parts[symbols]).sum(-2)
        # How freely this writer spaces says how much a missing space means.
        rate = 4 * typed.mean(0, keepdim=True).expand_as(typed)
        before = torch.cat([torch.zeros_like(typed[:1]), typed[:-1]])
        evidence = self.typed(torch.stack([typed, before, rate], -1))
        inputs = self.dropout(torch.cat([alone, by_pair[:-1], by_pair[1:], by_triple], -1))

        states = self.lstm(torch.cat([inputs, evidence.to(inputs.dtype)], -1))[0]
        left, right = self.sides(self.dropout(states)).chunk(2, -1)
        odds: Tensor = self.odds(torch.relu(left + torch.cat([right[1:], right[-1:]])))
        return odds.float()

    def _forgetting(self, ngrams: Tensor, share: float) -> Tensor:
        """New text has many n-grams that training never saw."""
        return ngrams * (torch.rand_like(ngrams[..., :1]) > share) if self.training else ngrams

    def export(self, path: Path) -> None:
        """Only the tables go to eight bits, so that no line's result depends on its batch."""
        from onnxruntime.quantization import quantize_dynamic

        sizes = {0: "places", 1: "lines"}
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                self.cpu().eval(),
                (torch.zeros(8, 1, dtype=torch.long), torch.zeros(8, 1)),
                Path(folder, "full.onnx"),
                input_names=["symbols", "typed"],
                output_names=["odds"],
                dynamic_axes={"symbols": sizes, "typed": sizes, "odds": sizes},
                dynamo=False,
            )
            quantize_dynamic(Path(folder, "full.onnx"), path, op_types_to_quantize=["Gather"])
