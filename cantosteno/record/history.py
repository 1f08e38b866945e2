"""What carrying on needs besides the text: what has been received, and what undo would do."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cantosteno.record import events
from cantosteno.record.events import Event, Origin, Token
from cantosteno.record.transcript import Transcript


class Footprint(NamedTuple):
    """What one stroke did."""

    stroke: int
    added: tuple[int, ...]
    displaced: tuple[Token, ...]  # as they were before it replaced or retracted them
    domain_before: str | None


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
        self.is_open = False
        self.after_gap = False
        self.footprints: list[Footprint] = []  # of the strokes not undone, the latest last
        self.last_edit: dict[int, int] = {}  # token id to event number
        self.offsets: dict[str, int] = {}  # where to resume each polled writer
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
        touched = self.transcript.apply(event)

        self.event_count = event.number
        if origin := event.origin:
            self._received[origin.source, origin.epoch].add(origin.sequence)
        match event:
            case events.Stroked():
                if origin and event.offset is not None:
                    self.offsets[origin.source] = event.offset
                if event.undoes is not None:
                    self.footprints.pop()
                elif change != events.NO_CHANGE:
                    self.after_gap = False
                    fixed = (token for token in change.added if token.spelt_by == "theory")
                    self.fixed_spellings.update((token.sounds, token.text) for token in fixed)
                    added = tuple(token.id for token in change.added)
                    before = tuple(filter(None, displaced))
                    self.footprints.append(Footprint(event.number, added, before, domain_before))
            case events.Interrupted():
                self.after_gap = True
            case events.Edited():
                self.last_edit.update((token.id, event.number) for token in change.replaced)
            case events.Created():
                self.theory = event.theory
            case events.Opened() | events.Closed():
                self.is_open = isinstance(event, events.Opened)
        return touched
