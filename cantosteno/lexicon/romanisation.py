"""How characters are spelt in Hong Kong names: 陳 as Chan, and 蔡 as Choi or Tsoi."""

from collections.abc import Sequence
from functools import cache

from cantosteno.assets import asset
from cantosteno.lexicon.likeness import variants_of
from cantosteno.text import read_lines

ROMANISATIONS = "romanisations.tsv.xz"
# People often spell a syllable of their own name as the English name that it sounds like.
_ENGLISH_SPELLINGS = {
    "mei": ("may", "mae"),
    "fei": ("fay", "faye"),
    "kei": ("kay",),
    "hei": ("hay",),
    "hoi": ("hoy",),
    "lin": ("lyn", "lynn"),
    "kam": ("cam",),
}


def romanisations_of(character: str) -> tuple[str, ...]:
    """In lower case, the most usual first. Those of its variants are included."""
    spellings = (s for variant in variants_of(character) for s in _table().get(variant, ()))
    return tuple(dict.fromkeys(spellings))


def with_english_spellings(spellings: Sequence[str]) -> tuple[str, ...]:
    """These romanisations, and then those such as may for mei."""
    english = (other for each in spellings for other in _ENGLISH_SPELLINGS.get(each, ()))
    return tuple(dict.fromkeys([*spellings, *english]))


@cache
def romanised_syllables() -> frozenset[str]:
    return frozenset(spelling for spellings in set(_table().values()) for spelling in spellings)


@cache
def _table() -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for row in read_lines(asset(ROMANISATIONS)):
        spellings, characters = row.split("\t")
        table |= dict.fromkeys(characters, tuple(spellings.split(",")))
    return table
