"""What a hearing's log holds. These shapes are the file format: docs/record.md describes it."""

from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.lexicon.meanings import CueName, HiddenFrom, Sealing, State
from cantosteno.lexicon.name_forms import Form
from cantosteno.record.case.templates import Templates
from cantosteno.record.settings import Settings
from cantosteno.record.tokens import ENDLESS, NewIds, Token, tokens_following
from cantosteno.steno import Bookmark, GapCause, Mode

# What an edit was. An undo's own result shows what it took back.
EditKind = Literal[
    "typed",
    "confirmed",
    "split",
    "joined",
    "speaker",
    "renamed",
    "heading",
    "inserted",
    "global",
    "not-a-name",
    "on-the-record",
    "gap-checked",
    "recovered",
    "retranslated",
    "undo",
]
# Why counsel and the public wait: a seal's stroke may have been lost in a gap, or misstruck, or
# been written elsewhere before a late stroke; or a restriction was ended that had never begun.
HoldCause = Literal["gap", "misstroke", "late", "unbegun"]


class Hold(Struct, frozen=True, omit_defaults=True):
    """Counsel and the public get nothing from `first` on, until a person decides."""

    first: int
    cause: HoldCause = "gap"
    last: int = ENDLESS  # the end of the passage that may have been meant to be restricted
    gaps: tuple[int, ...] = ()  # the ids of those that caused it, if nothing else did
    misstroke: int = 0  # the id of the one that caused it, if nothing else did
    missed: tuple[str, ...] = ()  # the restrictions that it may have been meant for


NO_HOLD = Hold(ENDLESS)


class Change(Struct, frozen=True, omit_defaults=True, gc=False):
    """What an event does to the transcript, decided once and never worked out again."""

    added: tuple[Token, ...] = ()
    revised: tuple[Token, ...] = ()  # by the model, so once settled, only in their flags
    replaced: tuple[Token, ...] = ()  # by a person
    retracted: tuple[int, ...] = ()
    settled_through: int | None = None
    domain: str | None = None
    mode: Mode | None = None
    state: State | None = None
    sealing: Sealing | None = None  # of all that is written from now on
    sealed_from: int = 0  # an id, if that seal starts further back
    hold: Hold | None = None
    past_state: State | None = None  # from a late stroke, until a change that was made meanwhile
    # The first and last ids of each place that an anonymity order hid, and now does not.
    uncovered: tuple[tuple[int, int], ...] = ()


NO_CHANGE = Change()


class Origin(Struct, frozen=True, gc=False):
    """Names a stroke or an edit for good, so that sending it twice does no harm."""

    source: str
    epoch: str  # drawn at random whenever the source starts counting from 1
    sequence: int

    @property
    def run(self) -> str:
        """Names the source and the epoch, within which the sequence rises."""
        return f"{self.source}\n{self.epoch}"


class Rule(Struct, frozen=True, omit_defaults=True):
    """A global: whatever is written that fits it is replaced."""

    spellings: tuple[str, ...]  # the characters that may stand in each place
    replacement: str
    sounds: tuple[tuple[str, ...], ...] = ()  # each place's syllables, if it goes by sound
    # It stands only for text that is at least this hidden, as all of its first places were.
    secrecy: Sealing = ""
    off_record: bool = False


class Erratum(Struct, frozen=True):
    line: int  # its id, or 0 for the cover
    was: str
    now: str


class _Event(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="kind"):
    """Each kind has its tag written out, since the tag is stored and a class may be renamed."""

    # The hearing fills in these as it records the event.
    number: int = 0
    time: int = 0  # when it happened, which for a stroke is when it was written
    author: str = ""
    arrived: int = 0  # when the server got it, if that was later
    origin: Origin | None = None
    request: str = ""  # the digest of its command, which a retry must match
    bookmark: Bookmark | None = None  # where a polled writer's next stroke will be
    change: Change = NO_CHANGE

    def following(self, ids: NewIds) -> Self:
        """With the ids that the tokens which it wrote have now."""
        added, replaced = (
            tokens_following(each, ids) for each in (self.change.added, self.change.replaced)
        )
        return replace(self, change=replace(self.change, added=added, replaced=replaced))


class Created(_Event, frozen=True, tag="created"):
    hearing: str
    theory: str  # the whole file, so that a stroke means the same for as long as the hearing lasts


class Configured(_Event, frozen=True, tag="configured"):
    settings: Settings
    from_file: Settings | None = None  # what the configuration file said, if that is the cause


class Opened(_Event, frozen=True, tag="opened"):
    """A server has begun to record."""

    model: str


class Stopped(_Event, frozen=True, tag="stopped"):
    """The server stopped cleanly."""


class Directed(_Event, frozen=True, tag="directed"):
    """The hearing's state is changed, other than by a stroke."""


class Noted(_Event, frozen=True, tag="noted"):
    """Something happened that changes no words, though it may change flags or end a hold."""


class Stroked(_Event, frozen=True, tag="stroked"):
    keys: tuple[str, ...]
    undoes: int | None = None
    takes_in: int = 0  # how many strokes before it are part of its outline
    off_record: bool = False
    cue: CueName | None = None
    defines: tuple[str, str] | None = None  # an outline and its text, as in `Defined`
    vouches_for_gaps: bool = False  # It is the reporter's own, and ends a hold.


class Recovered(_Event, frozen=True, tag="recovered"):
    """A stroke from notes that fill a gap. The edit that follows these holds all of their text."""

    keys: tuple[str, ...]
    mode: Mode = ""  # that it was read in
    undoes: int | None = None
    off_record: bool = False
    cue: CueName | None = None


class Interrupted(_Event, frozen=True, tag="interrupted"):
    cause: GapCause


class Settled(_Event, frozen=True, tag="settled"):
    pass


class Edited(_Event, frozen=True, tag="edited"):
    was: tuple[Token, ...] = ()  # the tokens that it replaces
    rule: Rule | None = None  # It applies to whatever is written from now on.
    undoes: int | None = None
    how: EditKind | None = None  # Format 1 did not store it.
    stops: int = 0  # the global that it undoes
    resumes: int = 0  # the undone global that it brings back
    places: int = 0  # how many places a global or a renaming changed
    places_left: int = 0  # how many it had to leave as they were
    starts: tuple[int, ...] = ()  # the first id of each place that was translated again
    pauses: tuple[tuple[int, int], ...] = ()  # when its recovered notes were off the record
    vouches_for_gaps: bool = False  # The reporter made it, and it removes or fills a gap.

    def following(self, ids: NewIds) -> Self:
        starts = tuple(ids[each] for each in self.starts)
        return replace(super().following(ids), was=tokens_following(self.was, ids), starts=starts)


class Moved(_Event, frozen=True, tag="moved"):
    """The inserted tokens between two ids get others in the same order, to make room."""

    after: int
    before: int
    ids: tuple[tuple[int, int], ...]  # each one's old id and its new one


class EdgesMoved(_Event, frozen=True, tag="edges-moved"):
    """Seals and the hold start or end earlier, to put free ids before a word on its side."""

    to: int  # No token has any id from this one up to `ends_through`.
    ends_through: int  # What ended between the two now ends just before `to`.
    starts_through: int  # What started between the two now starts at `to`.


Move = Moved | EdgesMoved  # Each makes room for the edit that follows it.


class Defined(_Event, frozen=True, tag="defined"):
    """An entry of the job dictionary. One with no text is taken out."""

    outline: str
    text: str
    taken_from: tuple[int, ...] = ()  # the ids of the text that it was made from
    off_record: bool = False  # whether any of that was then off the record


class Sealed(_Event, frozen=True, tag="sealed"):
    first: int
    last: int
    hidden_from: HiddenFrom


class Anonymised(_Event, frozen=True, tag="anonymised"):
    name: str
    alias: str
    hidden_from: HiddenFrom
    forms: tuple[Form, ...] = ()  # the ways of naming the person that it covers


class Decided(_Event, frozen=True, tag="decided"):
    """A person has ended a hold, by going on or by sealing all from its start."""

    vouches_for_gaps: bool = False  # The reporter went on, so no gap hides a time off the record.


class Lifted(_Event, frozen=True, tag="lifted"):
    restriction: int  # the number of the event that imposed it


class Checkpointed(_Event, frozen=True, tag="checkpointed"):
    """A snapshot with this digest was folded from the log, and can stand for the events in it."""

    digest: str


class Certified(_Event, frozen=True, tag="certified"):
    revision: int
    certifier: str
    through: int  # an id
    lines: tuple[int, ...]  # the ids of the lines that no earlier revision froze
    unresolved: int  # flags, untranslated strokes and gaps
    errata: tuple[Erratum, ...] = ()
    templates: Templates | None = None  # the built-in ones of the time. Format 1 had none.

    def following(self, ids: NewIds) -> Self:
        lines = tuple(ids[line] for line in self.lines)
        errata = tuple(replace(each, line=ids[each.line]) for each in self.errata)
        return replace(self, lines=lines, errata=errata)


class AudioSwitched(_Event, frozen=True, tag="audio-switched"):
    is_on: bool


class AudioPieceStored(_Event, frozen=True, tag="audio-piece"):
    """Sound from the reporter's microphone has been added to a recording's file."""

    recording: str
    start: int  # the time of its first sample
    length: int  # in milliseconds
    offset: int  # in the file
    size: int
    digest: str


class AudioAttached(_Event, frozen=True, tag="audio-attached"):
    recording: str
    start: int
    length: int
    size: int
    digest: str  # of the file as it is stored
    source_digest: str  # of the file as it was given
    label: str = ""
    is_rough: bool = False  # Its start was only read from a clock.


class AudioAligned(_Event, frozen=True, tag="audio-aligned"):
    recording: str
    start: int
    rate: float
    is_confirmed: bool = False  # by the reporter


class AudioLagSet(_Event, frozen=True, tag="audio-lag"):
    lag: int
    widening: int


class AudioFreed(_Event, frozen=True, tag="audio-freed"):
    """The reporter says that the hearing did not leave the record unnoticed during a gap."""

    gap: int


class AudioDeleted(_Event, frozen=True, tag="audio-deleted"):
    reason: str
    recording: str = ""  # Empty for all of them.


AudioEvent = (
    AudioSwitched
    | AudioPieceStored
    | AudioAttached
    | AudioAligned
    | AudioLagSet
    | AudioFreed
    | AudioDeleted
)

Event = (
    Created
    | Configured
    | Opened
    | Stopped
    | Directed
    | Noted
    | Stroked
    | Recovered
    | Interrupted
    | Settled
    | Edited
    | Move
    | Defined
    | Sealed
    | Anonymised
    | Decided
    | Lifted
    | Checkpointed
    | Certified
    | AudioEvent
)


def entry_defined_by(event: Event) -> tuple[str, str] | None:
    """The outline and text of the job entry that it makes, or with no text takes out."""
    if isinstance(event, Defined):
        return event.outline, event.text
    return event.defines if isinstance(event, Stroked) else None
