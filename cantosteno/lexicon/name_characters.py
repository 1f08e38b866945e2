"""What comparing names needs to know of a character: its plain form, its sounds and its use."""

import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from cantosteno.assets import asset
from cantosteno.lexicon.jyutping import meant_by_lazy, toneless
from cantosteno.lexicon.likeness import variants_of
from cantosteno.lexicon.readings import Readings
from cantosteno.text import is_han

MARK = "\u0300"  # what `fold` makes of a combining accent or an invisible character
_STROKED = dict(zip("øłđħı", "oldhi", strict=True))  # Unicode does not decompose these.
_USUAL_LIKELIHOOD = 0.05
_EVERYDAY_PER_MILLION = 600
_COMMON_IN_NAMES = "家文明國子天小心安生平成美金東中華思世新民立正學海信年力建利保"


class Sounds(NamedTuple):
    """Toneless syllables. Those that lazy speech confuses count as one."""

    every: frozenset[str] = frozenset()
    usual: frozenset[str] = frozenset()
    is_everyday: bool = False  # It is so common that its sound alone suggests no name.


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if is_han(character):
            folded = min(variants_of(unicodedata.normalize("NFC", character)))
        elif unicodedata.category(character) in ("Mn", "Cf"):
            folded = MARK
        elif character.isalnum():
            parts = unicodedata.normalize("NFKD", character).lower()
            bare = "".join(part for part in parts if not unicodedata.combining(part))
            folded = _STROKED.get(bare, bare) if len(bare) == 1 else character
        else:
            folded = character
        return self.setdefault(code, folded)


_FOLDING = _Folding()
_SILENT = Sounds()


def fold(text: str) -> str:
    """Without differences of variant, case, accent or width. Every character keeps its offset."""
    return text.translate(_FOLDING)


def letters_of(text: str) -> str:
    """Its characters, letters and digits, folded."""
    return "".join(filter(str.isalnum, fold(text)))


def sounds_of(folded: str) -> Sounds:
    return _sounds().get(folded, _SILENT)


@cache
def surnames() -> dict[str, str]:
    """Folded, with their sounds, the commonest first."""
    rows = asset("surnames.tsv").read_text("utf-8").splitlines()
    return {fold(surname): sound for surname, sound in (row.split("\t") for row in rows)}


@cache
def _sounds() -> dict[str, Sounds]:
    readings = Readings.shipped()
    every, usual = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    frequency = defaultdict[str, float](float)
    for syllable in readings.syllables:
        sound = lazy_class(syllable)
        for reading in readings.of(syllable):
            every[character := fold(reading.character)].add(sound)
            frequency[character] += reading.frequency
            if reading.likelihood >= _USUAL_LIKELIHOOD:
                usual[character].add(sound)
    for surname, sound in surnames().items():
        if len(surname) == 1:
            every[surname].add(lazy_class(sound))
            usual[surname].add(lazy_class(sound))
    shared: dict[Sounds, Sounds] = {}  # Homophones share one object, to save memory.
    table, in_names = {}, fold(_COMMON_IN_NAMES)
    for character, syllables in every.items():
        is_everyday = frequency[character] > _EVERYDAY_PER_MILLION and character not in in_names
        sounds = Sounds(frozenset(syllables), frozenset(usual[character]), is_everyday)
        table[character] = shared.setdefault(sounds, sounds)
    return table


@cache
def lazy_class(syllable: str) -> str:
    """The same for all syllables that lazy sounds lead to or from."""
    found = {toneless(syllable).replace("gwo", "go").replace("kwo", "ko")}
    while more := {meant for heard in found for meant in meant_by_lazy(heard)} - found:
        found |= more
    return min(found)
