"""What comes from a steno machine: strokes, and gaps where strokes may have been lost."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from cantosteno.errors import CantostenoError

STANDARD_KEYS = "# S- T- K- P- W- H- R- A- O- * -E -U -F -R -P -B -L -G -T -S -D -Z".split()
DIGIT_KEYS = dict(zip("S- T- P- H- A- O- -F -P -L -T".split(), "1234506789", strict=True))

# Some protocols tell apart the two left S keys, four stars and twelve pieces of the number bar.
SPLIT_KEYS = {
    "S-": ["S1-", "S2-"],
    "*": ["*1", "*2", "*3", "*4"],
    "#": [f"#{piece}" for piece in "123456789ABC"],
}
_MERGED = {key: key for key in STANDARD_KEYS} | {
    piece: key for key, pieces in SPLIT_KEYS.items() for piece in pieces
}
PHYSICAL_KEYS = {*_MERGED, "Fn", "pwr", "res1", "res2", *"^!+", *(f"X{n}" for n in range(1, 27))}
_LEFT, _MIDDLE, _RIGHT = STANDARD_KEYS[:8], STANDARD_KEYS[8:13], STANDARD_KEYS[13:]


def _optional(keys: list[str]) -> str:
    return "".join(f"([{re.escape(key.strip('-'))}{DIGIT_KEYS.get(key, '')}])?" for key in keys)


_NOTATION = re.compile(
    _optional(_LEFT) + _optional(_MIDDLE[:3]) + "-?" + _optional(_MIDDLE[3:] + _RIGHT)
)


class Stroke(NamedTuple):
    """The physical keys of one chord, as the machine named them."""

    keys: frozenset[str]

    @classmethod
    def of(cls, keys: Iterable[str]) -> "Stroke":
        return cls(frozenset(keys))

    @classmethod
    def parse(cls, notation: str) -> "Stroke":
        """Read steno notation: `TPAT`, `-PL`, `#SA`, or `15` as Plover writes the last."""
        return _parse(notation)

    @property
    def standard_keys(self) -> frozenset[str]:
        """The keys of the 23-key machine: split keys merged, and extra ones left out."""
        return frozenset(_MERGED[key] for key in self.keys if key in _MERGED)

    def __str__(self) -> str:
        keys = self.standard_keys
        left, middle, right = (
            "".join(key.strip("-") for key in bank if key in keys)
            for bank in (_LEFT, _MIDDLE, _RIGHT)
        )
        return left + (middle or ("-" if right else "")) + right


@lru_cache(maxsize=8192)
def _parse(notation: str) -> Stroke:
    is_sign_last = notation.endswith("#")  # Case CATalyst writes the number sign there.
    match = _NOTATION.fullmatch(f"#{notation[:-1]}" if is_sign_last else notation)
    if not match or not any(match.groups()):
        raise CantostenoError(
            f"{notation[:30]!r} is not a stroke: its keys must follow #STKPWHRAO*EUFRPBLGTSDZ"
        )
    keys = {key for key, found in zip(STANDARD_KEYS, match.groups(), strict=True) if found}
    return Stroke.of(keys | {"#"} if any(map(str.isdigit, notation)) else keys)


# Empty is Cantonese. lexicon/english/modes.py says what leads to each of the others.
Mode = Literal["", "english", "english word", "english lock", "lock paused", "lock paused word"]
GapCause = Literal["damage", "outage", "restart", "joined", "detached", "unheard"]
# In these the server lost touch with the source, which may have kept every stroke.
OUT_OF_TOUCH: tuple[GapCause, ...] = ("restart", "unheard")


class Gap(NamedTuple):
    """Strokes may be missing here.

    Bytes were damaged, the link was down, the server died, nobody was yet listening, or the
    writer was taken from the hearing.
    """

    cause: GapCause


@dataclass(frozen=True)
class Unbroken:
    """The writer has shown, by its file or its counter, that it lost nothing while it was away."""


Signal = Stroke | Gap | Unbroken


UNKNOWN_LEEWAY = 10**13  # milliseconds, for a stroke that may have been written at any time
# After a longer break, what a polled writer has gained may be another case's.
LONGEST_RECESS_MS = 15 * 60 * 1000


class Bookmark(NamedTuple):
    """How far a polled writer's file has been read."""

    file: str  # drawn at random when the file was first seen
    offset: int
    digest: str  # of the bytes just before the offset, by which the file is known again
