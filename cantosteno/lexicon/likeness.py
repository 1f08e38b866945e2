"""The characters that could stand in a character's place: its variants, and its homophones."""

import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import chain

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.jyutping import meant_by_lazy, toneless
from cantosteno.lexicon.readings import Readings
from cantosteno.text import fold_variants, half_width, is_han

_DUPLICATES = (*range(0xF900, 0xFB00), *range(0x2F800, 0x2FA1E))


def variants_of(character: str) -> str:
    """Itself, with its other traditional, simplified, full-width and capital forms."""
    usual = _without_duplicates(character)[0]
    return "".join(dict.fromkeys(character + _variants().get(usual, usual)))


@cache
def variant_groups() -> list[str]:
    """Each is all the forms of a character that has more than one."""
    return list(dict.fromkeys(_variants().values()))


def sounding_like(syllables: tuple[str, ...], readings: Readings) -> str:
    """Every character that the decoder could have spelt, had these been said, lazily or not."""
    heard = {s for s in readings.syllables if not set(syllables).isdisjoint([s, *meant_by_lazy(s)])}
    meant = sorted(heard.union(*map(meant_by_lazy, heard)))
    return "".join(dict.fromkeys(r.character for syllable in meant for r in readings.of(syllable)))


def syllables_in(written: str, readings: Readings) -> tuple[tuple[str, ...], ...]:
    """For each character or Jyutping syllable, the toneless syllables that it may be."""
    places = []
    for part in re.findall(r"[a-z]+[1-6]?|\S", half_width(written).lower()):
        syllables = readings.syllables_of(part) if is_han(part) else [toneless(part)]
        if not syllables or syllables[0] not in readings:
            raise CantostenoError(
                f"{part!r} is neither Jyutping nor a character with a reading",
                code="no-reading",
                text=part,
            )
        places.append(tuple(syllables))
    return tuple(places)


def one_of(characters: str) -> str:
    """A regular expression."""
    return f"[{re.escape(characters)}]"


def _without_duplicates(text: str) -> str:
    """Unicode has some characters a second time, as compatibility ideographs."""
    return unicodedata.normalize("NFC", text)


@cache
def _variants() -> dict[str, str]:
    import opencc

    codes = chain(range(0x21, 0x7F), range(0xFF01, 0xFF5F), range(0x3400, 0xA000))
    characters = [*map(chr, codes), *"𡃉𠸏", *map(chr, _DUPLICATES)]
    folded = fold_variants(half_width(_without_duplicates("\n".join(characters)))).lower()
    keys = opencc.OpenCC("hk2s").convert(folded).split("\n")
    groups: defaultdict[str, str] = defaultdict(str)
    for character, key in zip(characters, keys, strict=True):
        groups[key] += character
    return {character: group for group in groups.values() if len(group) > 1 for character in group}
