"""What the feed sends to a viewer. docs/feed.md describes each message."""

from functools import cached_property
from typing import Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from cantosteno.lexicon.meanings import Sealing, State
from cantosteno.record.events import HoldCause
from cantosteno.record.read.views import Line, Stretch
from cantosteno.record.roles import Role
from cantosteno.server.feed.tape import LiveTapeLine
from cantosteno.server.net.viewer_socket import frame
from cantosteno.steno import Mode
from cantosteno.writers import LinkState

WriterState = LinkState | Literal["none"]


class Message(Struct, frozen=True, tag_field="type"):
    """A field that is unset is left out, since the viewer's role may not have it."""


class Hello(Message, frozen=True, tag="hello"):
    """The viewer must forget every line that it holds."""

    hearing: str
    role: Role
    title: str = ""
    case_number: str = ""
    court: str = ""
    judge: str = ""
    margin: tuple[str, ...] = ()
    patches: int = 0
    moved: list[tuple[int, int]] | UnsetType = UNSET  # tokens' old ids, each with its present one
    moved_from: int | UnsetType = UNSET  # `moved` leaves out the old ids that are lower than this.


class Moves(Message, frozen=True, tag="moves"):
    """Every pair whose old id is from `start` up to `end`."""

    start: int
    end: int
    moved: list[tuple[int, int]]
    request: int | UnsetType | None = UNSET


class HeldGap(Struct, frozen=True):
    id: int
    cause: str
    time: int
    citation: str


class HoldStatus(Struct, frozen=True):
    cause: HoldCause
    first: int
    last: int | None
    citation: str
    seen: int
    gaps: tuple[HeldGap, ...] = ()  # Checking all of these ends the hold.


class Status(Message, frozen=True, tag="status"):
    writer: WriterState
    saving: bool
    state: State
    revision: int | None  # None unless all of the text is certified as it stands
    public: bool
    public_delay: float
    waiting: bool
    recording: Literal["on", "no-room"] | UnsetType = UNSET  # Unset while it is off.
    # For those whom no restriction binds:
    audio_changed: int | UnsetType = UNSET  # the last event to change it, but for a piece
    hold: HoldStatus | UnsetType | None = UNSET
    # For those who edit:
    sealing: Sealing | UnsetType = UNSET
    mode: Mode | UnsetType = UNSET
    reporter: str | UnsetType = UNSET
    failing_writer: WriterState | UnsetType | None = UNSET
    backlog: int | UnsetType = UNSET
    stale_dictionary: bool | UnsetType = UNSET
    outlines: int | UnsetType = UNSET  # changes when the proposed outlines may have; 0 for none
    damaged: bool | UnsetType = UNSET
    disk_low: bool | UnsetType = UNSET
    clock_jumped: bool | UnsetType = UNSET
    # For the reporter, the first token that waits off the record since its time is not known:
    untimed: int | UnsetType | None = UNSET


class Lines(Message, frozen=True, tag="lines"):
    start: int
    end: int | None
    lines: list[Line]
    seen: int | UnsetType = UNSET
    request: int | UnsetType | None = UNSET

    @property
    def stretch(self) -> Stretch:
        return Stretch(start=self.start, end=self.end, lines=self.lines)


class Patch(Message, frozen=True, tag="patch"):
    number: int
    stretches: list[Stretch]
    shifts: list[tuple[int, int]] | UnsetType = UNSET
    seen: int | UnsetType = UNSET


class Tape(Message, frozen=True, tag="tape"):
    strokes: list[LiveTapeLine]


class StrokesSaved(Message, frozen=True, tag="saved"):
    epoch: str
    through: int


class PracticeChord(Struct, frozen=True):
    text: str
    steno: str
    keys: list[str]


class KeyboardLayout(Message, frozen=True, tag="layout"):
    time: int
    order: list[str]
    keys: dict[str, str]
    practice: list[PracticeChord]
    created: int  # It tells this hearing from an earlier one of the same name.


class Parcel:
    """Messages that go out together. They are encoded once, however many viewers get them."""

    def __init__(self, *messages: Message) -> None:
        self.payloads = [*map(msgspec.json.encode, messages)]

    @cached_property
    def framed(self) -> bytes:
        return b"".join(map(frame, self.payloads))
