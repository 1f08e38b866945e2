"""What a stroke can mean."""

from dataclasses import dataclass
from typing import NamedTuple

from cantosteno.steno import Mode


class Unit(NamedTuple):
    """One place in the text: a sound for the decoder to spell, or text that is already fixed."""

    sounds: tuple[str, ...] = ()  # Jyutping; several where syllables share a stroke
    text: str = ""


@dataclass(frozen=True)
class Write:
    units: tuple[Unit, ...]


@dataclass(frozen=True)
class Speaker:
    """Start a paragraph. With no label, the same speaker goes on."""

    label: str


@dataclass(frozen=True)
class Undo:
    pass


@dataclass(frozen=True)
class Tones:
    """Narrow the last syllables to one tone each."""

    digits: str


@dataclass(frozen=True)
class Step:
    """Swap the last character for the next or the previous candidate."""

    by: int


@dataclass(frozen=True)
class Pick:
    """Swap the last character for one of its ranked candidates."""

    index: int


@dataclass(frozen=True)
class Mark:
    """Flag the last character for the editor."""


@dataclass(frozen=True)
class ByWord:
    """偉大嘅偉: read the last syllables as a word, and keep one of its characters."""

    length: int
    index: int


@dataclass(frozen=True)
class MakeName:
    """Make the last characters a name of the case."""

    length: int


@dataclass(frozen=True)
class SwitchDomain:
    """With no name, go back to the hearing's own domain."""

    name: str


@dataclass(frozen=True)
class SwitchMode:
    """Go into this mode, or back to Cantonese if already in it."""

    mode: Mode


Revision = Tones | Step | Pick | Mark | ByWord | MakeName
Command = Undo | Revision | SwitchDomain | SwitchMode
Reserved = Undo | Speaker | SwitchMode  # No dictionary can take these strokes.
Meaning = Write | Speaker | Command
