"""How characters are spelt in names: 蔡 as Choi or Tsoi in Hong Kong, and as Cai in Mandarin."""

from collections.abc import Sequence
from functools import cache
from itertools import chain

from cantosteno.assets import asset
from cantosteno.lexicon.likeness import variants_of
from cantosteno.text import read_lines

ROMANISATIONS, MANDARIN_SPELLINGS = "romanisations.tsv.xz", "mandarin-spellings.tsv.xz"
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
    """Hong Kong's, in lower case, the most usual first. Those of its variants are included."""
    return _listed(character, ROMANISATIONS)


def every_romanisation_of(character: str) -> tuple[str, ...]:
    """Hong Kong's, and then Mandarin's."""
    return _listed(character, ROMANISATIONS, MANDARIN_SPELLINGS)


def with_english_spellings(spellings: Sequence[str]) -> tuple[str, ...]:
    """These romanisations, and then those such as may for mei."""
    english = (other for each in spellings for other in _ENGLISH_SPELLINGS.get(each, ()))
    return tuple(dict.fromkeys([*spellings, *english]))


@cache
def romanised_syllables() -> frozenset[str]:
    return frozenset(chain(*set(_table(ROMANISATIONS).values())))


def _listed(character: str, *tables: str) -> tuple[str, ...]:
    rows = (_table(name).get(variant, ()) for name in tables for variant in variants_of(character))
    return tuple(dict.fromkeys(chain(*rows)))


@cache
def _table(name: str) -> dict[str, tuple[str, ...]]:
    table: dict[str, tuple[str, ...]] = {}
    for row in read_lines(asset(name)):
        spellings, characters = row.split("\t")
        table |= dict.fromkeys(characters, tuple(spellings.split(",")))
    return table
