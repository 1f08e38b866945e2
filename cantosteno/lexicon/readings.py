"""Which characters a syllable can stand for, and how likely each is to be read that way."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cantosteno.assets import asset
from cantosteno.lexicon.jyutping import split_tone

READINGS = "readings.tsv"


class Reading(NamedTuple):
    syllable: str
    tone: str
    character: str
    frequency: float  # of this character with this sound, per million characters
    likelihood: float  # P(syllable and tone | character)


class Readings:
    """The readings table. Rows are parsed on first use, which keeps start-up short."""

    def __init__(self, rows: Iterable[str]) -> None:
        self._rows = {
            syllable: list(group) for syllable, group in groupby(rows, lambda r: r[: r.index("\t")])
        }
        self._parsed: dict[str, tuple[Reading, ...]] = {}

    @classmethod
    def load(cls, path: Path) -> "Readings":
        return cls(path.read_text("utf-8").splitlines())

    @classmethod
    def shipped(cls) -> "Readings":
        return cls.load(asset("cantonese") / READINGS)

    @staticmethod
    def save(readings: Iterable[Reading], path: Path) -> None:
        rows = (
            f"{r.syllable}\t{r.tone}\t{r.character}\t{r.frequency:.3g}\t{r.likelihood:.3g}\n"
            for r in sorted(readings)
        )
        path.write_text("".join(rows), "utf-8")

    @property
    def syllables(self) -> Iterable[str]:
        return self._rows.keys()

    def __contains__(self, sound: str) -> bool:
        return split_tone(sound)[0] in self._rows

    def of(self, sound: str) -> tuple[Reading, ...]:
        """One reading for each character with this sound, the commonest first.

        A sound with no tone takes in all of the character's tones.
        """
        if sound not in self._parsed:
            if sound not in self:
                return ()
            self._parsed[sound] = self._merge_tones(*split_tone(sound))
        return self._parsed[sound]

    def syllables_of(self, character: str) -> list[str]:
        """The character's toneless syllables, the likeliest first."""
        return self._by_character.get(character, [])

    def _merge_tones(self, syllable: str, wanted_tone: str) -> tuple[Reading, ...]:
        totals: dict[str, tuple[float, float]] = {}
        for row in self._rows[syllable]:
            _, tone, character, frequency, likelihood = row.split("\t")
            if wanted_tone in ("", tone):
                so_far = totals.get(character, (0.0, 0.0))
                totals[character] = (so_far[0] + float(frequency), so_far[1] + float(likelihood))
        merged = [Reading(syllable, wanted_tone, c, *total) for c, total in totals.items()]
        return tuple(sorted(merged, key=lambda reading: -reading.frequency))

    @cached_property
    def _by_character(self) -> dict[str, list[str]]:
        everything = (reading for syllable in self._rows for reading in self.of(syllable))
        syllables = defaultdict(list)
        for reading in sorted(everything, key=lambda reading: -reading.likelihood):
            syllables[reading.character].append(reading.syllable)
        return dict(syllables)
