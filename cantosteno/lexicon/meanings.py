"""What a stroke can mean."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeGuard

from cantosteno.steno import Mode

# What a paragraph is. `excused` is the note that ends a witness's evidence.
Style = Literal["speech", "note", "stage", "witness", "excused", "exhibit", "day"]
# Unless the hearing is sitting, whatever is written is off the record.
State = Literal["sitting", "off-record", "recess", "closed"]
# What is hidden from counsel is hidden from the public too.
HiddenFrom = Literal["public", "counsel"]
Sealing = Literal[""] | HiddenFrom
CLOSING_SIGNS = {"。": ".", "？": "?", "！": "!"}  # each with its English form
PAUSING_SIGNS = ("，", "、", "；")
CueName = Literal["read back", "read on"]


class Unit(NamedTuple):
    """One place in the text: a sound for the decoder to spell, or text that is already fixed."""

    sounds: tuple[str, ...] = ()  # Jyutping; several where syllables share a stroke
    text: str = ""


@dataclass(frozen=True)
class Speaker:
    """Start a paragraph. With no label, the same speaker goes on."""

    label: str
    closing: str = ""  # the sign that first ends the last speaker's sentence


@dataclass(frozen=True)
class Write:
    units: tuple[Unit, ...]
    then: Speaker | None = None  # who speaks next, if the same stroke says so


@dataclass(frozen=True)
class Heading:
    """Start a paragraph that is not speech, with this text."""

    style: Style
    text: str


@dataclass(frozen=True)
class SwitchState:
    state: State


@dataclass(frozen=True)
class SwitchSeal:
    """Seal what follows, and with `back` the paragraph so far. Hidden from nobody, it ends."""

    hidden_from: Sealing
    back: bool = False


@dataclass(frozen=True)
class GoOn:
    """Say that no restriction was meant, so that counsel and the public stop waiting."""


@dataclass(frozen=True)
class Cue:
    """Something for the reporter's page to do."""

    name: CueName


@dataclass(frozen=True)
class AcceptBrief:
    """Make the brief that the reporter's page offers an entry of the job dictionary."""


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
    """Go into this mode, or leave it if already in it."""

    mode: Mode


Revision = Tones | Step | Pick | Mark | ByWord | MakeName
Command = (
    Undo
    | Revision
    | SwitchDomain
    | SwitchMode
    | SwitchState
    | SwitchSeal
    | GoOn
    | Cue
    | AcceptBrief
)
# No dictionary can take these strokes.
Reserved = Undo | Speaker | Heading | SwitchMode | SwitchState | SwitchSeal | GoOn | Cue
Meaning = Write | Speaker | Heading | Command


Restriction = SwitchState | SwitchSeal


def restricts(meaning: Meaning | None) -> TypeGuard[Restriction]:
    """Whether it keeps what follows from some readers."""
    if isinstance(meaning, SwitchState):
        return meaning.state != "sitting"
    return isinstance(meaning, SwitchSeal) and meaning.hidden_from != ""
