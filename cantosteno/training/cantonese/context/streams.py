"""Turns training text into what the context scorers read: numbered inputs, and characters."""

from collections.abc import Iterable

import numpy as np

from cantosteno.decoders.estimation.table import Ints
from cantosteno.decoders.shortlist import SHORTLIST_SIZE, shortlist
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.symbols import NON_HAN_SYMBOLS, SENTENCE_ENDS
from cantosteno.training.cantonese.corpus import Sentence


def inventory_of(readings: Readings) -> dict[str, str]:
    """List every input and its shortlist. The first stands for any other input."""
    inventory = dict.fromkeys(["", *NON_HAN_SYMBOLS.upper()], "")  # "a" is also a syllable.
    for syllable in readings.syllables:
        inventory[syllable] = "".join(
            reading.character for reading in shortlist(readings, syllable)
        )
    return inventory


def shortlist_codes(inventory: dict[str, str]) -> Ints:
    """Give the shortlists as rows of code points, padded with zeros."""
    codes = np.zeros((len(inventory), SHORTLIST_SIZE), np.int64)
    for row, characters in zip(codes, inventory.values(), strict=True):
        row[: len(characters)] = [*map(ord, characters)]
    return codes


def stream_of(sentences: Iterable[Sentence], inventory: dict[str, str]) -> Ints:
    """Make a row for each symbol: its input's number, and its code point."""
    symbols: list[str] = []
    names: list[str] = []
    for sentence in sentences:
        symbols.append(sentence.symbols)
        names += [sound or symbol for symbol, sound in zip(*sentence, strict=True)]
        if sentence.symbols[-1] not in SENTENCE_ENDS:
            symbols.append("。")
            names.append("。")
    places = {name: number for number, name in enumerate(inventory)}
    numbers = {
        name: places.get(toneless(name) if len(name) > 1 else name.upper(), 0)
        for name in set(names)
    }
    codes = np.frombuffer("".join(symbols).encode("utf-32-le"), np.uint32)
    return np.column_stack([np.array([numbers[name] for name in names]), codes])
