"""What carrying on needs besides the text: what has been received, and what undo would do."""

import copy
from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.lexicon.meanings import Sealing, State
from cantosteno.record import events
from cantosteno.record.events import Event, Hold, Origin, Rule
from cantosteno.record.settings import LOCAL_WRITER
from cantosteno.record.state.packing import Packed
from cantosteno.record.state.timeline import Timeline
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS, NewIds, Token, tokens_following, with_insertions
from cantosteno.steno import LONGEST_RECESS_MS, OUT_OF_TOUCH, Bookmark, GapCause, Mode, Stroke

# No outline reaches back over one of these.
_BREAKS = (events.Settled, events.Interrupted, events.Opened, events.Stopped)


class UndoRecord(Struct, frozen=True, array_like=True, gc=False):
    """What one stroke did. A `before` is None if the stroke left that alone."""

    stroke: int
    added: tuple[int, ...]
    displaced: tuple[Token, ...]  # as they were before it replaced or retracted them
    keys: tuple[str, ...]
    took_in: int
    is_writing: bool  # and not a command or a speaker, which no outline may take in
    mode_before: Mode
    domain_before: str | None
    state_before: State | None
    sealing_before: Sealing | None
    hold_before: Hold | None
    defined: tuple[str, str] | None = None  # the job entry that it accepted

    @property
    def pressed(self) -> Stroke:
        return Stroke.of(self.keys)

    def following(self, ids: NewIds) -> Self:
        hold = self.hold_before
        return replace(
            self,
            added=tuple(ids[each] for each in self.added),
            displaced=tokens_following(self.displaced, ids),
            hold_before=hold and replace(hold, first=ids[hold.first]),
        )


class OpenGap(NamedTuple):
    """The latest gap, while one source could still prove that nothing was lost in it."""

    token_id: int
    source: str
    cause: GapCause


class Standing(NamedTuple):
    """A global that applies to new text."""

    event: int
    rule: Rule
    since: int  # It leaves alone what was written by this event, since a person has seen that.
    places: tuple[tuple[int, int], ...] = ()  # the ids of those on the record that it first changed

    @classmethod
    def of(cls, made: events.Edited, rule: Rule, since: int) -> Self:
        """`made` is the edit that first applied it."""
        written = (*made.change.replaced, *made.change.added)
        return cls(made.number, rule, since, places_among(written, made.number))


class SourcePosition(NamedTuple):
    """How far one source of strokes has got."""

    latest: Event | None
    bookmark: Bookmark | None  # where to resume a polled writer
    is_overdue: bool  # What the writer gained in a long stop has yet to be set aside.


class _Received:
    """The origins that have been seen, in any order. Each edit has an epoch, so they are small."""

    def __init__(self) -> None:
        # By source and epoch: how far its sequence is unbroken, and its latest event's number.
        self._epochs: dict[str, tuple[int, int]] = {}
        self._beyond: set[tuple[str, int]] = set()
        self._requests: dict[str, str] = {}  # each command's digest

    def __contains__(self, origin: Origin) -> bool:
        unbroken, _ = self._epochs.get(epoch := origin.run, (0, 0))
        return 0 < origin.sequence <= unbroken or (epoch, origin.sequence) in self._beyond

    def latest_event_of(self, origin: Origin) -> int:
        """The number of the last event from its epoch."""
        return self._epochs[origin.run][1]

    def request_of(self, origin: Origin) -> str:
        return self._requests.get(origin.run, "")

    def add(self, origin: Origin, event: int, request: str) -> None:
        unbroken, _ = self._epochs.get(epoch := origin.run, (0, 0))
        if request:
            self._requests[epoch] = request
        self._beyond.add((epoch, origin.sequence))
        while (epoch, unbroken + 1) in self._beyond:
            unbroken += 1
            self._beyond.remove((epoch, unbroken))
        self._epochs[epoch] = unbroken, event


class History:
    """A transcript, and the bookkeeping folded from the same events."""

    def __init__(self, past: Iterable[Event] = ()) -> None:
        self.transcript = Transcript()
        self.theory = ""
        self.created = 0  # the time of the first event
        self.time = 0  # of the latest event
        self.last_spoken = 0  # the time of the latest stroke on the record, or new day
        self.is_running = False  # If so on opening, the last server did not stop cleanly.
        self.is_overdue = False  # What the local writer gained in a long stop is not yet set aside.
        self.after_gap = False
        self.open_gap: OpenGap | None = None
        self.last_struck: dict[str, tuple[str, int]] = {}  # each source's last epoch and time
        self.last_source = ""  # of the latest stroke
        self.timeline = Timeline()
        self.undo_floor = 0  # No undo reaches back to this event, such as a recess or a new day.
        self.undo_records = Packed(
            UndoRecord, "stroke", size=128, most_open=8
        )  # of those not undone
        self.recovered = Packed(events.Recovered, "number", size=128, most_open=8)
        self.outline_floor = 0  # No outline reaches back over this event, such as a pause.
        self.received = _Received()
        self.latest: dict[str, Event] = {}  # from each source
        self.bookmarks: dict[str, Bookmark] = {}  # where to resume each polled writer
        self.fixed_spellings: set[tuple[tuple[str, ...], str]] = set()  # shows the codes in use
        self.edits = Packed(events.Edited, "number", size=16, most_open=8)
        self.rules: dict[int, Standing] = {}  # the globals in force
        self.undone_globals: set[int] = set()
        self.entries: dict[str, str] = {}  # the job dictionary's text by outline
        self._entries_from_text: dict[str, events.Defined] = {}  # by outline
        for event in past:
            self.apply(event)

    @property
    def event_count(self) -> int:
        return self.transcript.event_count

    def position_of(self, source: str) -> SourcePosition:
        is_overdue = self.is_overdue and source == LOCAL_WRITER
        return SourcePosition(self.latest.get(source), self.bookmarks.get(source), is_overdue)

    def struck(self, number: int) -> tuple[Stroke, Mode] | None:
        """A stroke that some text names, live or recovered, and the mode that it was read in."""
        if record := self.undo_records.get(number):
            return record.pressed, record.mode_before
        recovered = self.recovered.get(number)
        return (Stroke.of(recovered.keys), recovered.mode) if recovered else None

    def turn_back(self, time: int) -> None:
        """The clock now reads so, which may be earlier than it did."""
        self.timeline.turn_back(time)
        self.last_spoken = min(self.last_spoken, time)

    def apply(self, event: Event) -> list[int]:
        """Fold in one event, and return the ids of the tokens that it touched."""
        transcript, change = self.transcript, event.change
        settings = transcript.settings
        undo_record = self._undo_record(event) if isinstance(event, events.Stroked) else None
        touched = transcript.apply(event)
        self.timeline.apply(event)

        if isinstance(event, events.Opened | events.Configured) and not self.is_running:
            self.is_overdue |= event.time - self.time > LONGEST_RECESS_MS
        self.time = event.arrived or event.time
        if event.origin:
            self._note_origin(event, event.origin)
        if _stands(event):
            self.undo_floor = event.number
        if entry := events.entry_defined_by(event):
            self._define(event, *entry)
        match event:
            case events.Stroked(undoes=int(undone)):
                self.undo_records.pop(undone)
                self.outline_floor = 0
            case events.Stroked() if undo_record and (change != events.NO_CHANGE or event.defines):
                self.undo_records.put(undo_record)
                self._note_stroke(event)
            case events.Recovered():
                self.recovered.put(event)
            case events.Interrupted():
                self._note_gap(event)
            case events.Edited():
                self._note_edit(event)
            case events.Moved():
                self._follow(transcript.new_ids)
            case events.Sealed():
                for token in transcript.before(event.last + 1, 1):
                    self.timeline.note_sealed(token.time)
            case events.Directed() if any(token.style == "day" for token in change.added):
                self.last_spoken = event.time
            case events.Created():
                self.theory, self.created = event.theory, event.time
            case events.Configured() if event.settings.writer != settings.writer:
                # What it has gained since the bookmark may be another hearing's.
                self.bookmarks.pop(LOCAL_WRITER, None)
                self.open_gap = None
            case events.Opened() | events.Stopped():
                self.is_running = isinstance(event, events.Opened)
                self.turn_back(event.time)
        is_directed = isinstance(event, events.Directed) and change != events.NO_CHANGE
        if isinstance(event, _BREAKS) or is_directed:
            self.outline_floor = event.number
        return touched

    def entries_from(self, is_hidden: Callable[[Token], bool]) -> frozenset[str]:
        """The outlines of the entries that were made from such text, even if it has since gone."""
        tokens, taken_off = self.transcript.tokens, self.transcript.taken_off
        return frozenset(
            outline
            for outline, entry in self._entries_from_text.items()
            for each in map(self.transcript.current_id, entry.taken_from)
            if is_hidden(
                tokens.get(each)
                or Token(each, 0, "", off_record=entry.off_record or each in taken_off)
            )
        )

    def after(self, moves: Iterable[events.Move]) -> "History":
        """A copy with these moves made, on which to try a command. Apply no event to it."""
        twin = copy.copy(self)
        twin.transcript = self.transcript.copy()
        twin.edits, twin.undo_records = self.edits.copy(), self.undo_records.copy()
        for move in moves:
            twin.transcript.apply(replace(move, number=twin.event_count + 1, time=self.time))
        twin._follow(twin.transcript.new_ids)
        return twin

    def _follow(self, ids: NewIds) -> None:
        self.edits.follow(ids)
        self.undo_records.follow(ids)
        self.rules = {
            number: each._replace(places=tuple((ids[a], ids[b]) for a, b in each.places))
            for number, each in self.rules.items()
        }

    def _define(self, event: Event, outline: str, text: str) -> None:
        self.entries.pop(outline, None)
        self._entries_from_text.pop(outline, None)
        if text:
            self.entries[outline] = text
        if text and isinstance(event, events.Defined) and event.taken_from:
            self._entries_from_text[outline] = event

    def _note_origin(self, event: Event, origin: Origin) -> None:
        self.received.add(origin, event.number, event.request)
        self.latest[origin.source] = event
        if origin.source == LOCAL_WRITER and not isinstance(event, events.Interrupted):
            self.is_overdue = False
        if event.bookmark:
            self.bookmarks[origin.source] = event.bookmark
        if isinstance(event, events.Stroked):
            self.last_source = origin.source
            self.last_struck[origin.source] = origin.epoch, event.time

    def _note_gap(self, event: events.Interrupted) -> None:
        """Only the source that was cut off can vouch for a gap, and none can for damage."""
        self.after_gap, earlier = self._ends_in_a_gap(), self.open_gap
        source = event.origin.source if event.origin else self.last_source
        is_alone = event.origin or source == LOCAL_WRITER or not self.transcript.settings.writer
        self.open_gap = None
        if is_alone and event.cause != "damage":
            if added := event.change.added:
                self.open_gap = OpenGap(added[0].id, source, event.cause)
            elif earlier and _runs_on(earlier, source, is_crash=not event.origin):
                cause = earlier.cause if event.cause in OUT_OF_TOUCH else event.cause
                self.open_gap = earlier._replace(cause=cause)

    def _undo_record(self, event: events.Stroked) -> UndoRecord:
        transcript, change = self.transcript, event.change
        displaced = (*change.retracted, *(token.id for token in change.replaced))
        return UndoRecord(
            event.number,
            tuple(token.id for token in change.added),
            tuple(filter(None, map(transcript.tokens.get, displaced))),
            event.keys,
            event.takes_in,
            bool(change.added) and not any(t.speaker or t.style != "speech" for t in change.added),
            transcript.mode,
            None if change.domain is None else transcript.domain,
            None if change.state is None else transcript.state,
            None if change.sealing is None else transcript.restrictions.sealing,
            None if change.hold is None else transcript.restrictions.hold,
            event.defines,
        )

    def _note_stroke(self, event: events.Stroked) -> None:
        self.after_gap, secrecy_of = False, self.transcript.restrictions.secrecy_of
        if self.open_gap and self.open_gap.source == self.last_source:
            self.open_gap = None
        for token in event.change.added:
            if token.off_record:
                continue
            self.last_spoken = max(self.last_spoken, token.time)
            if token.spelt_by == "theory" and token.sounds and not secrecy_of(token.id):
                self.fixed_spellings.add((token.sounds, token.text))

    def _note_edit(self, event: events.Edited) -> None:
        self.edits.put(event)
        if event.rule:
            made = self.edits[event.resumes or event.number]
            self.rules[made.number] = Standing.of(made, event.rule, event.number)
        if event.stops:
            self.rules.pop(event.stops, None)
            self.undone_globals.add(event.stops)
        self.undone_globals.discard(event.resumes)
        if event.how == "gap-checked" or self._fills_the_open_gap(event):
            self.open_gap = None
            self.after_gap &= self._ends_in_a_gap()

    def _fills_the_open_gap(self, event: events.Edited) -> bool:
        latest = self.open_gap.token_id if self.open_gap else self.transcript.written_through
        is_there = (with_insertions(t.id) == with_insertions(latest) for t in event.was)
        return event.how == "recovered" and any(is_there)

    def _ends_in_a_gap(self) -> bool:
        return any(token.kind == "gap" for token in self.transcript.before(ENDLESS, 1))


def _runs_on(earlier: OpenGap, source: str, is_crash: bool) -> bool:
    """Whether whoever can vouch for the gap before can vouch for this one too.

    A crash's source is that of the last stroke, if any. One browser is "keyboard of" its id.
    """
    kind, _, _ = earlier.source.partition(" of ")
    return earlier.source == source or (is_crash and source in ("", kind))


def places_among(tokens: Iterable[Token], event: int) -> tuple[tuple[int, int], ...]:
    """The first and last id of each place on the record that this global wrote."""
    names = (token.overwritten for token in tokens if not token.off_record)
    return tuple(sorted({(n.first, n.last) for n in names if n and n.event == event}))


def _stands(event: Event) -> bool:
    """Whether the reporter's undo stops at it. A stroke that resumes the record can be undone."""
    change = event.change
    if isinstance(event, events.Stroked) and event.undoes:
        return False
    if isinstance(event, events.Certified) or change.past_state:
        return True
    if change.state and (change.state != "sitting" or isinstance(event, events.Directed)):
        return True
    return any(token.style == "day" for token in change.added)
