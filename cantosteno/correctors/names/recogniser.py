"""Decides whether a character that a corrector would change belongs to a name."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from cantosteno.assets import asset
from cantosteno.correctors.names.evidence import DOTS, Doubt, Evidence
from cantosteno.correctors.names.lists import NameLists
from cantosteno.correctors.scripts import comparable
from cantosteno.correctors.weights import Float32s, load_weights
from cantosteno.decoders.model import Model
from cantosteno.text import han_only

NETWORK = "network.npz"
_CERTAIN = 100.0  # the natural log odds of a listed place
_BESIDE_A_DOT = 3.0  # is added, since such a dot is seldom anywhere but in a foreign name
_MENTIONS = 3  # how many of a name's other places in the text are looked at

# Natural log odds, above those that a corrector needs to leave a character.
_PLAINLY = 4.0  # A name that is as plain as this in one place is a name in the others too.
_HOPELESS = -7.0  # Below this, no other mention is looked for.


class NameRecogniser:
    """A small network scores each span around the character, and their odds are added."""

    def __init__(self, model: Model | None = None, folder: Path | None = None) -> None:
        folder = folder or asset("names")
        self.lists = NameLists.load(folder)
        self._evidence = Evidence(model or Model(fast=True), self.lists)
        self._weights = load_weights(folder / NETWORK)

    def odds(self, doubt: Doubt, spans: list[range]) -> Float32s:
        """The natural log odds that each span is a name."""
        plain = comparable(doubt.written)
        is_listed = [self.lists.has_place(plain[span.start : span.stop]) for span in spans]
        values, layers = self._evidence.of(doubt, spans), len(self._weights) // 2
        for layer in range(layers):
            shape = -1, values.shape[1]
            values = values @ self._weights[f"weight{layer}"].reshape(shape).T
            values += self._weights[f"bias{layer}"]
            values = np.maximum(values, 0) if layer < layers - 1 else values
        is_dotted = [
            plain.endswith(DOTS, 0, span.start) or plain.startswith(DOTS, span.stop)
            for span in spans
        ]
        odds: Float32s = values[:, 0] + _BESIDE_A_DOT * np.array(is_dotted, np.float32)
        return np.where(is_listed, np.float32(_CERTAIN), odds)


class NamesIn:
    """The names in one document's lines."""

    def __init__(self, lines: Sequence[str], recogniser: NameRecogniser, least_odds: float) -> None:
        self._lines, self._recogniser, self._least_odds = lines, recogniser, least_odds

    def has(self, number: int, mended: str, place: int) -> bool:
        """Whether this place in a line is part of a name. `mended` is the line as it would be."""
        doubt = Doubt.around(self._lines[number], mended, place)
        odds = float(np.logaddexp.reduce(self._recogniser.odds(doubt, doubt.spans())))
        if odds > self._least_odds:
            return True
        return odds > self._least_odds + _HOPELESS and any(
            self._is_named_elsewhere(number, start, place - start, mended[place])
            for start in range(max(0, place - 1), place + 1)
        )

    def _is_named_elsewhere(self, number: int, start: int, offset: int, replacement: str) -> bool:
        """Whether the two characters from `start` are plainly part of a name somewhere else."""
        pair = self._lines[number][start : start + 2]
        mentions = self._mentions.get(pair, []) if len(han_only(pair)) == 2 else []
        for other, at in mentions[:: len(mentions) // _MENTIONS + 1]:
            if (other, at) != (number, start):
                line, place = self._lines[other], at + offset
                doubt = Doubt.around(line, line[:place] + replacement + line[place + 1 :], place)
                spans, first = doubt.spans(), doubt.place - offset
                odds = self._recogniser.odds(doubt, spans)
                covering = odds[[first in span and first + 1 in span for span in spans]]
                if covering.max() > self._least_odds + _PLAINLY:
                    return True
        return False

    @cached_property
    def _mentions(self) -> dict[str, list[tuple[int, int]]]:
        mentions = defaultdict(list)
        for number, line in enumerate(self._lines):
            for start in range(len(line) - 1):
                mentions[line[start : start + 2]].append((number, start))
        return mentions
