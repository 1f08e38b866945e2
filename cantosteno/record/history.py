"""What carrying on needs besides the text: what has been received, and what undo would do."""

from collections.abc import Iterable

from msgspec import Struct

from cantosteno.lexicon.meanings import Sealing, State
from cantosteno.record import events
from cantosteno.record.events import Event, Origin, Rule, Token
from cantosteno.record.packing import Packed
from cantosteno.record.settings import LOCAL_WRITER
from cantosteno.record.transcript import Transcript
from cantosteno.steno import LONGEST_RECESS_MS, Bookmark, Mode, Stroke


class Footprint(Struct, frozen=True, array_like=True, gc=False):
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

    @property
    def pressed(self) -> Stroke:
        return Stroke.of(self.keys)


class _Received:
    """The origins that have been seen, in any order. Each edit has an epoch, so they are small."""

    def __init__(self) -> None:
        # By source and epoch: how far its sequence is unbroken, and its latest event's number.
        self._epochs: dict[str, tuple[int, int]] = {}
        self._beyond: set[tuple[str, int]] = set()

    def __contains__(self, origin: Origin) -> bool:
        unbroken, _ = self._epochs.get(epoch := _epoch_of(origin), (0, 0))
        return 0 < origin.sequence <= unbroken or (epoch, origin.sequence) in self._beyond

    def latest_event_of(self, origin: Origin) -> int:
        """The number of the last event from its epoch."""
        return self._epochs[_epoch_of(origin)][1]

    def add(self, origin: Origin, event: int) -> None:
        unbroken, _ = self._epochs.get(epoch := _epoch_of(origin), (0, 0))
        self._beyond.add((epoch, origin.sequence))
        while (epoch, unbroken + 1) in self._beyond:
            unbroken += 1
            self._beyond.remove((epoch, unbroken))
        self._epochs[epoch] = unbroken, event


def _epoch_of(origin: Origin) -> str:
    return f"{origin.source}\n{origin.epoch}"


class History:
    """A transcript, and the bookkeeping folded from the same events."""

    def __init__(self, past: Iterable[Event] = ()) -> None:
        self.transcript = Transcript()
        self.theory = ""
        self.time = 0  # of the latest event
        self.last_spoken = 0  # the time of the latest stroke on the record, or new day
        self.is_running = False  # If so on opening, the last server did not stop cleanly.
        self.is_overdue = False  # What the local writer gained in a long stop is not yet set aside.
        self.after_gap = False
        self.state_since = 0  # an event's number
        self.footprints = Packed(Footprint, "stroke", size=128, most_open=8)  # of those not undone
        self.outline_floor = 0  # No outline reaches back over this event, such as a pause.
        self.received = _Received()
        self.latest: dict[str, Event] = {}  # from each source
        self.bookmarks: dict[str, Bookmark] = {}  # where to resume each polled writer
        self.fixed_spellings: set[tuple[tuple[str, ...], str]] = set()  # shows the codes in use
        self.edits = Packed(events.Edited, "number", size=16, most_open=8)
        self.rules: dict[int, Rule] = {}  # the globals in force
        self.entries: dict[str, str] = {}  # the job dictionary's text by outline
        self._directions: list[tuple[int, State]] = []  # when each came, and what it ended
        for event in past:
            self.apply(event)

    @property
    def event_count(self) -> int:
        return self.transcript.event_count

    def state_at(self, time: int) -> State:
        """For a stroke that arrives late: what came by stroke is in order, but not a direction."""
        ended = (state for when, state in self._directions if time < when)
        return next(ended, self.transcript.state)

    def turn_back(self, time: int) -> None:
        """The clock now reads so. If that is before a direction, err towards off the record."""
        self._directions = [
            (min(when, time), ended)
            for when, ended in self._directions
            if when <= time or ended != "sitting"
        ]

    def apply(self, event: Event) -> list[int]:
        """Fold in one event, and return the ids of the tokens that it touched."""
        transcript, change = self.transcript, event.change
        state, writer = transcript.state, transcript.settings.writer
        footprint = self._footprint(event) if isinstance(event, events.Stroked) else None
        touched = transcript.apply(event)

        if isinstance(event, events.Opened | events.Configured) and not self.is_running:
            self.is_overdue |= event.time - self.time > LONGEST_RECESS_MS
        self.time = event.time
        if origin := event.origin:
            self.received.add(origin, event.number)
            self.latest[origin.source] = event
            if origin.source == LOCAL_WRITER and not isinstance(event, events.Interrupted):
                self.is_overdue = False
            if event.bookmark:
                self.bookmarks[origin.source] = event.bookmark
        if change.state:
            self.state_since = event.number
            is_direction = isinstance(event, events.Directed)
            self._directions = [*self._directions, (event.time, state)] if is_direction else []
        match event:
            case events.Stroked(undoes=int(undone)):
                self.footprints.pop(undone)
                self.outline_floor = 0
            case events.Stroked() if footprint and change != events.NO_CHANGE:
                self.footprints.put(footprint)
                self._note_stroke(event)
            case events.Interrupted():
                self.after_gap = True
            case events.Edited():
                self._note_edit(event)
            case events.Defined(text=""):
                self.entries.pop(event.outline, None)
            case events.Defined():
                self.entries[event.outline] = event.text
            case events.Directed() if any(token.style == "day" for token in change.added):
                self.last_spoken = event.time
            case events.Created():
                self.theory = event.theory
            case events.Configured() if event.settings.writer != writer:
                # What it has gained since the bookmark may be another hearing's.
                self.bookmarks.pop(LOCAL_WRITER, None)
            case events.Opened() | events.Stopped():
                self.is_running = isinstance(event, events.Opened)
                self.turn_back(event.time)
        if not isinstance(event, events.Stroked | events.Noted):
            self.outline_floor = event.number
        return touched

    def _footprint(self, event: events.Stroked) -> Footprint:
        transcript, change = self.transcript, event.change
        displaced = (*change.retracted, *(token.id for token in change.replaced))
        return Footprint(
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
        )

    def _note_stroke(self, event: events.Stroked) -> None:
        self.after_gap = False
        for token in event.change.added:
            if token.spelt_by == "theory" and token.sounds:
                self.fixed_spellings.add((token.sounds, token.text))
            if not token.off_record:
                self.last_spoken = token.time

    def _note_edit(self, event: events.Edited) -> None:
        self.edits.put(event)
        if event.rule:
            self.rules[event.number] = event.rule
        if event.undoes:
            self.rules.pop(event.undoes, None)
