"""Counts which syllables stand beside each character, for the context scorer of `--fast`."""

import json
from math import log10
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cantosteno.decoders.context_scorers import STEPS_PER_DECADE
from cantosteno.decoders.estimation.table import Floats
from cantosteno.decoders.shortlist import shortlist
from cantosteno.decoders.sources.lattice import LAZY_SOUND
from cantosteno.lexicon.readings import Readings
from cantosteno.training.cantonese.context.streams import inventory_of, shortlist_codes, stream_of
from cantosteno.training.cantonese.corpus import SHARES, Corpus

_RAREST = 0.3  # per million characters; rarer ones share a row that says nothing
_SMOOTHING = 2.0  # occurrences per million, spread over the neighbours as chance would


def count_neighbours(corpus: Corpus, readings: Readings, path: Path) -> None:
    inventory = inventory_of(readings)
    listed = [
        shortlist(readings, name) if characters else [] for name, characters in inventory.items()
    ]
    common = sorted({ord(r.character) for row in listed for r in row if r.frequency >= _RAREST})
    rows = np.zeros(0x110000, np.int16)
    rows[common] = np.arange(1, len(common) + 1)

    shape = (len(inventory), len(common) + 1)
    after, before = np.zeros(shape), np.zeros(shape)
    for name, sentences in corpus.sources.items():
        inputs, codes = stream_of(sentences, inventory).T
        weight = SHARES[name] * 1e6 / len(inputs)
        np.add.at(after, (inputs[:-1], rows[codes[1:]]), weight)
        np.add.at(before, (inputs[1:], rows[codes[:-1]]), weight)

    codes = shortlist_codes(inventory)
    priors = np.full(codes.shape, -30, np.float32)
    for name, row, choices in zip(inventory, priors, listed, strict=True):
        row[: len(choices)] = [
            log10(r.frequency) + LAZY_SOUND * (r.syllable != name) for r in choices
        ]
    np.savez_compressed(
        path,
        inventory=json.dumps(inventory, ensure_ascii=False),
        characters=rows[codes],
        priors=priors * STEPS_PER_DECADE,
        after=_association(after),
        before=_association(before),
    )


def _association(counts: Floats) -> NDArray[np.int8]:
    """Work out log P(neighbour | character) / P(neighbour)."""
    chance = (counts.sum(axis=1, keepdims=True) + 1) / counts.sum()
    ratio = (counts + _SMOOTHING * chance) / (counts.sum(axis=0) + _SMOOTHING) / chance
    ratio[:, 0] = 1
    # A floor, because one pair that the text happens to lack must not rule a character out.
    steps: NDArray[np.int8] = (
        (np.log10(ratio).clip(-1.5, 5) * STEPS_PER_DECADE).round().astype(np.int8)
    )
    return steps
