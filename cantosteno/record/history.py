"""What carrying on needs besides the text: what has been received, and what undo would do."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cantosteno.record import events
from cantosteno.record.events import Event, Origin, Token
from cantosteno.record.transcript import Transcript
from cantosteno.steno import Bookmark, Mode


class Footprint(NamedTuple):
    """What one stroke did."""

    stroke: int
    added: tuple[int, ...]
    displaced: tuple[Token, ...]  # as they were before it replaced or retracted them
    domain_before: str | None
    mode_before: Mode
    keys: tuple[str, ...]
    took_in: int
    is_writing: bool  # and not a command or a speaker, which no outline may take in


class _Received:
    """The sequence numbers seen from one epoch of one source, in any order."""

    def __init__(self) -> None:
        self.unbroken = 0
        self.beyond: set[int] = set()

    def add(self, sequence: int) -> None:
        self.beyond.add(sequence)
        while self.unbroken + 1 in self.beyond:
            self.unbroken += 1
            self.beyond.remove(self.unbroken)


class History:
    """A transcript, and the bookkeeping folded from the same events."""

    def __init__(self, past: Iterable[Event] = ()) -> None:
        self.transcript = Transcript()
        self.event_count = 0
        self.theory = ""
        self.time = 0  # of the latest event
        self.is_running = False  # If so on opening, the last server did not stop cleanly.
        self.is_closed = False
        self.after_gap = False
        self.footprints: list[Footprint] = []  # of the strokes not undone, the latest last
        self.last_edit: dict[int, int] = {}  # token id to event number
        self.outline_floor = 0  # No outline reaches back over a pause to the footprints before.
        self.latest: dict[str, Event] = {}  # from each source
        self.bookmarks: dict[str, Bookmark] = {}  # where to resume each polled writer
        self.fixed_spellings: set[tuple[tuple[str, ...], str]] = set()  # shows the codes in use
        self._received: defaultdict[tuple[str, str], _Received] = defaultdict(_Received)
        for event in past:
            self.apply(event)

    def has_received(self, origin: Origin) -> bool:
        received = self._received[origin.source, origin.epoch]
        return 0 < origin.sequence <= received.unbroken or origin.sequence in received.beyond

    def apply(self, event: Event) -> list[int]:
        """Fold in one event, and return the ids of the tokens that it touched."""
        change, tokens = event.change, self.transcript.tokens
        displaced = [tokens.get(i) for i in (*change.retracted, *(t.id for t in change.replaced))]
        domain_before = None if change.domain is None else self.transcript.domain
        mode_before = self.transcript.mode
        touched = self.transcript.apply(event)

        self.event_count, self.time = event.number, event.time
        if origin := event.origin:
            self._received[origin.source, origin.epoch].add(origin.sequence)
            self.latest[origin.source] = event
            if event.bookmark:
                self.bookmarks[origin.source] = event.bookmark
        match event:
            case events.Stroked(undoes=int()):
                self.footprints.pop()
                self.outline_floor = 0
            case events.Stroked() if change != events.NO_CHANGE:
                self._note_stroke(event, tuple(filter(None, displaced)), domain_before, mode_before)
            case events.Interrupted():
                self.after_gap = True
            case events.Edited():
                self.last_edit.update((token.id, event.number) for token in change.replaced)
            case events.Created():
                self.theory = event.theory
            case events.Opened() | events.Stopped():
                self.is_running, self.is_closed = isinstance(event, events.Opened), False
            case events.Closed():
                self.is_closed = True
        if not isinstance(event, events.Stroked | events.Noted):
            self.outline_floor = len(self.footprints)
        return touched

    def _note_stroke(
        self, event: events.Stroked, displaced: tuple[Token, ...], domain: str | None, mode: Mode
    ) -> None:
        added = event.change.added
        self.after_gap = self.is_closed = False
        self.fixed_spellings.update((t.sounds, t.text) for t in added if t.spelt_by == "theory")
        is_writing = bool(added) and not any(token.speaker for token in added)
        ids = tuple(token.id for token in added)
        self.footprints.append(
            Footprint(
                event.number, ids, displaced, domain, mode, event.keys, event.takes_in, is_writing
            )
        )
