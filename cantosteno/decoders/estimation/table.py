"""One index of every n-gram in several texts, so that their counts line up as arrays."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]

UNKNOWN, START, END = 0, 1, 2
_MARKERS = ["<unk>", "<s>", "</s>"]


class NgramOrder(NamedTuple):
    """The n-grams of one length, sorted by context. Unigrams have the one empty context."""

    context: Ints  # the n-gram without its last word, as an index into the order below
    suffix: Ints  # the n-gram without its first word, likewise
    word: Ints
    ending_at: NDArray[np.int32]  # the n-gram that ends at each place in the texts, or -1

    @property
    def size(self) -> int:
        return len(self.word)


class NgramTable:
    def __init__(self, texts: Sequence[Sequence[str]], order: int) -> None:
        """Index `texts`, each a list of sentences with one symbol a character."""
        joined = ["".join(f"\x01{sentence}\x02" for sentence in text) for text in texts]
        bounds = np.cumsum([0, *map(len, joined)])
        self.spans = [slice(start, stop) for start, stop in pairwise(bounds)]

        codes = np.frombuffer("".join(joined).encode("utf-32-le"), np.uint32)
        used = np.bincount(codes, minlength=0x110000) > 0
        used[[UNKNOWN, START, END]] = True
        words = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        self.vocabulary = _MARKERS + [chr(code) for code in np.flatnonzero(used)[len(_MARKERS) :]]

        nothing = np.zeros(len(self.vocabulary), np.int64)
        self.orders = [NgramOrder(nothing, nothing, np.arange(len(self.vocabulary)), words)]
        while len(self.orders) < order:
            self.orders.append(self._extend(self.orders[-1], words))

    def counts(self, text: int, level: int) -> Ints:
        """How often each n-gram of `orders[level]` occurs in one of the texts."""
        order = self.orders[level]
        found = order.ending_at[self.spans[text]]
        return np.bincount(found[found >= 0], minlength=order.size)

    def context_count(self, level: int) -> int:
        return self.orders[level - 1].size if level else 1

    def _extend(self, below: NgramOrder, words: NDArray[np.int32]) -> NgramOrder:
        places = np.flatnonzero((below.ending_at[:-1] >= 0) & (words[1:] != START)) + 1
        base = len(self.vocabulary)
        keys = below.ending_at[places - 1].astype(np.int64) * base + words[places]
        distinct, found = np.unique(keys, return_inverse=True)
        ending_at = np.full(len(words), -1, np.int32)
        ending_at[places] = found
        suffix = np.empty(len(distinct), np.int64)
        suffix[found] = below.ending_at[places]
        return NgramOrder(distinct // base, suffix, distinct % base, ending_at)
