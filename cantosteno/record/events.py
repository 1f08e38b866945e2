"""What a hearing's log holds. These shapes are the file format: docs/record.md describes it."""

from typing import Literal

from msgspec import Struct

from cantosteno.steno import Bookmark, GapCause, Mode
from cantosteno.text import Flag

# How a dictionary's text is to be set after a token. It is stored so that undo restores it.
Join = Literal["word", "glue", "attach", "capital", "lower", "upper"]


class Token(Struct, frozen=True, omit_defaults=True, gc=False):
    """A piece of the transcript, usually one character. Ids rise in the order of the text."""

    id: int
    time: int  # milliseconds since 1970; 0 where the source gave none
    text: str
    kind: Literal["text", "raw", "gap"] = "text"  # A gap's text is its cause.
    speaker: str | None = None  # Starts a paragraph. Empty when the same speaker goes on.
    strokes: tuple[int, ...] = ()  # the numbers of the events that made it what it is
    sounds: tuple[str, ...] = ()
    spelt_by: Literal["theory", "model", "person"] = "theory"
    alternatives: tuple[str, ...] = ()
    confidence: float = 1.0
    flags: tuple[Flag, ...] = ()
    ends_name: int = 0  # the length of the name of the case that ends here
    joins: tuple[Join, ...] = ()


class Change(Struct, frozen=True, omit_defaults=True, gc=False):
    """What an event does to the transcript, decided once and never worked out again."""

    added: tuple[Token, ...] = ()
    revised: tuple[Token, ...] = ()  # by the model, so only in the provisional tail
    replaced: tuple[Token, ...] = ()  # by a person
    retracted: tuple[int, ...] = ()
    settled_through: int | None = None
    domain: str | None = None
    mode: Mode | None = None


NO_CHANGE = Change()


class Origin(Struct, frozen=True, gc=False):
    """Names a stroke or an edit for good, so that sending it twice does no harm."""

    source: str
    epoch: str  # drawn at random whenever the source starts counting from 1
    sequence: int


class Settings(Struct, frozen=True, omit_defaults=True):
    title: str = ""
    domain: str = "court"
    speakers: dict[str, str] = {}  # the label to show in place of the theory's
    names: tuple[str, ...] = ()


class _Event(
    Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind", tag=str.lower
):
    number: int
    time: int
    author: str
    origin: Origin | None = None
    bookmark: Bookmark | None = None  # where a polled writer's next stroke will be
    change: Change = NO_CHANGE


class Created(_Event, frozen=True):
    hearing: str
    theory: str  # the whole file, so that a stroke means the same for as long as the hearing lasts


class Opened(_Event, frozen=True):
    settings: Settings
    model: str


class Stopped(_Event, frozen=True):
    """The server stopped cleanly."""


class Closed(_Event, frozen=True):
    """The hearing is over, so agents may delete their copies. A stroke or a restart reopens it."""


class Noted(_Event, frozen=True):
    """Something was received that changes no text."""


class Stroked(_Event, frozen=True):
    keys: tuple[str, ...]
    undoes: int | None = None
    takes_in: int = 0  # how many strokes before it are part of its outline


class Interrupted(_Event, frozen=True):
    cause: GapCause


class Settled(_Event, frozen=True):
    pass


class Edited(_Event, frozen=True):
    pass


class Sealed(_Event, frozen=True):
    first: int
    last: int


Event = (
    Created | Opened | Stopped | Closed | Noted | Stroked | Interrupted | Settled | Edited | Sealed
)
