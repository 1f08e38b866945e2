"""Which characters may have been meant by one that a recogniser or a typist gave.

The stenography paper's formula (4) weighs a confusion that was counted n times as
P(meant | written) x (1 - 1/sqrt(n)). What nobody has counted is weighed by its sound.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain
from math import log10, sqrt
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.jyutping import meant_by_lazy
from cantosteno.lexicon.readings import Readings
from cantosteno.text import is_han, read_lines

# P(the syllable that was written | the one that was meant, and an error)
_SAME, _LAZY, _NEAR = 0.55, 0.06, 0.012
_ERROR_RATE = 0.2  # Above any real rate, because the language model is too sure of common words.
_FAMILIARITY = 0.35  # A wrong character is chosen by its frequency to this power.
_RAREST = 0.5  # per million characters
_PARTS = re.compile("(ng(?=.)|[gk]w|[bpmfdtnlgkhwzcsj](?=[aeiouy])|)(.*?)(ng|[mnptkiu]|)")


class SoundAlikes:
    def __init__(self, readings: Readings, counts: Counter[tuple[str, str]] | None = None) -> None:
        """`counts` has how often each (written, meant) was seen, right characters included."""
        self._readings = readings
        self._parts = {syllable: _parts(syllable) for syllable in readings.syllables}
        self._counts: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for (written, meant), count in (counts or {}).items():
            self._counts[written][meant] = count
        self._spellings = cache(self._list_spellings)
        self.near = cache(self._near)

    def is_counted(self, written: str) -> bool:
        return any(self._confusions(written).values())

    def _near(self, syllable: str) -> dict[str, float]:
        """Itself, its lazy forms, and those that differ in only the onset, vowel or ending."""
        parts = self._parts[syllable]
        near = {s: _NEAR for s, its in self._parts.items() if sum(map(str.__ne__, its, parts)) == 1}
        near |= {meant: _LAZY for meant in meant_by_lazy(syllable) if meant in self._parts}
        return near | {syllable: _SAME}

    def meant_by(self, written: str) -> dict[str, float]:
        """Log10 of P(written | meant) over P(written | written), for the decoder to add."""
        odds: defaultdict[str, float] = defaultdict(float)
        for syllable in self._readings.syllables_of(written):
            rivals = {r.character: r.frequency**_FAMILIARITY for r in self._readings.of(syllable)}
            chosen = _ERROR_RATE * rivals[written] / sum(rivals.values())
            for character, chance in self._spellings(syllable):
                odds[character] += chosen * chance
        confusions = self._confusions(written)
        for character, confusion in confusions.items():
            # By Bayes's rule: the language model counts each character's frequency itself.
            rarity = self._frequency(written) / self._frequency(character)
            odds[character] += confusion / (1 - sum(confusions.values())) * rarity
        return {c: log10(chance) for c, chance in odds.items() if c != written and chance}

    def _list_spellings(self, syllable: str) -> list[tuple[str, float]]:
        """Characters, and the chance of this syllable given each one and an error."""
        return [
            (reading.character, closeness * reading.likelihood)
            for meant, closeness in self.near(syllable).items()
            for reading in self._readings.of(meant)
            if reading.frequency >= _RAREST
        ]

    def _confusions(self, written: str) -> dict[str, float]:
        counts = self._counts.get(written, {})
        return {
            meant: count / sum(counts.values()) * (1 - 1 / sqrt(count))
            for meant, count in counts.items()
            if meant != written
        }

    def _frequency(self, character: str) -> float:
        readings = chain(*map(self._readings.of, self._readings.syllables_of(character)))
        return _RAREST + sum(r.frequency for r in readings if r.character == character)


def count_confusions(pairs: Iterable[tuple[str, str]]) -> Counter[tuple[str, str]]:
    return Counter(
        (slip, meant)
        for written, right in pairs
        for step in Levenshtein.opcodes(written, right)
        for slip, meant in zip(
            written[step.src_start : step.src_end],
            right[step.dest_start : step.dest_end],
            strict=False,
        )
        if is_han(slip) and is_han(meant)
    )


def save_confusions(counts: Counter[tuple[str, str]], path: Path) -> None:
    confused = {written for written, meant in counts if written != meant}
    rows = (f"{w}\t{meant}\t{n}\n" for (w, meant), n in sorted(counts.items()) if w in confused)
    path.write_text("".join(rows), "utf-8")


def load_confusions(path: Path) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for number, line in enumerate(read_lines(path), 1):
        if row := re.fullmatch(r"\s*(\w)\s+(\w)\s+([1-9]\d{0,11})\s*", line):
            counts[row[1], row[2]] += int(row[3])
        elif line.strip():
            raise CantostenoError(
                f"{path}, line {number}: expected a character, the one meant and a count, "
                "as `train confusions` writes them"
            )
    return counts


def _parts(syllable: str) -> tuple[str, ...]:
    parts = _PARTS.fullmatch(syllable)
    onset, vowel, ending = parts.groups() if parts else ("", syllable, "")
    return (onset, vowel, ending) if vowel else (onset, ending, "")
