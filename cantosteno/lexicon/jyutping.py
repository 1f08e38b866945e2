"""Jyutping syllables, and the lazy sounds that speakers put in their place."""

import re
from collections.abc import Iterable
from functools import cache

_SYLLABLE = re.compile(r"([a-z]+)([1-6]?)")

# (what is heard, what was meant), as patterns over a toneless syllable.
_LAZY_SOUNDS = [
    (r"^l", "n"),
    (r"^n(?=[aeiouy])", "l"),
    (r"^(?=[ao])", "ng"),
    (r"^ng(?=[ao])", ""),
    (r"^g(?=o)", "gw"),
    (r"^k(?=o)", "kw"),
    (r"(?<=[aeo])(?<!eo)n$", "ng"),
    (r"(?<=[aeo])(?<!oe)ng$", "n"),
    (r"(?<=[aeo])(?<!eo)t$", "k"),
    (r"(?<=[aeo])(?<!oe)k$", "t"),
    (r"^m$", "ng"),
    (r"^ng$", "m"),
]


def split_tone(sound: str) -> tuple[str, str]:
    """Split `faat3` into `faat` and `3`. The tone is empty where none is given."""
    parts = _SYLLABLE.fullmatch(sound)
    return (parts[1], parts[2]) if parts else (sound, "")


def toneless(sound: str) -> str:
    return split_tone(sound)[0]


@cache
def meant_by_lazy(heard: str) -> tuple[str, ...]:
    """The syllables that a speaker with lazy sounds may have meant by this one."""
    return tuple(
        re.sub(pattern, meant, heard)
        for pattern, meant in _LAZY_SOUNDS
        if re.search(pattern, heard)
    )


def possibly_meant(sounds: Iterable[str]) -> set[str]:
    """The toneless syllables that these sounds may stand for, lazily or not."""
    return {each for heard in map(toneless, sounds) for each in (heard, *meant_by_lazy(heard))}
