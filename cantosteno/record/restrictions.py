"""Seals and anonymity orders. They are kept apart from the tokens, so no undo can lift one."""

from bisect import bisect_left
from itertools import accumulate
from typing import NamedTuple

from cantosteno.lexicon.meanings import HiddenFrom, Sealing
from cantosteno.record import events
from cantosteno.record.events import ENDLESS, Event

STRICTNESS: tuple[Sealing, ...] = ("", "public", "counsel")


def strictest(*sealings: Sealing) -> Sealing:
    return max(sealings, key=STRICTNESS.index, default="")


class Seal(NamedTuple):
    first: int
    last: int
    hidden_from: HiddenFrom
    author: str
    time: int


def withdrawn_by(event: Event) -> tuple[HiddenFrom, int] | None:
    """From whom an event may take back text that is already written, and from which id on."""
    match event:
        case events.Sealed():
            return event.hidden_from, event.first
        case events.Anonymised():
            return event.hidden_from, 0
        case events.Configured() if not event.settings.public:
            return "public", 0
    change = event.change
    return (change.sealing, change.sealed_from) if change.sealing and change.sealed_from else None


class Restrictions:
    """Each is known by the number of the event that imposed it."""

    def __init__(self) -> None:
        self.seals: dict[int, Seal] = {}
        self.orders: dict[int, events.Anonymised] = {}
        self.version = 0  # It changes whenever text already written becomes more or less visible.
        self.running: int | None = None  # the seal that has no end yet
        self._in_order: tuple[list[Seal], list[int]] | None = None  # with how far they reach

    def copy(self) -> "Restrictions":
        twin = Restrictions()
        twin.seals, twin.orders = dict(self.seals), dict(self.orders)
        twin.version, twin.running = self.version, self.running
        return twin

    @property
    def sealing(self) -> Sealing:
        return self.seals[self.running].hidden_from if self.running else ""

    def seals_over(self, first: int, last: int) -> list[Seal]:
        if not self._in_order:
            seals = sorted(self.seals.values())
            self._in_order = seals, list(accumulate((seal.last for seal in seals), max))
        seals, reaches = self._in_order
        near = seals[bisect_left(reaches, first) : bisect_left(seals, (last + 1,))]
        return [seal for seal in near if first <= seal.last]

    def hidden_from(self, token_id: int) -> Sealing:
        return strictest(*(seal.hidden_from for seal in self.seals_over(token_id, token_id)))

    def apply(self, event: Event, written_through: int) -> None:
        """`written_through` is the highest id of what came before this event."""
        change, signature = event.change, (event.author, event.time)
        if change.sealing is not None:
            self._in_order = None
            if self.running:
                self.seals[self.running] = self.seals[self.running]._replace(last=written_through)
            self.running = event.number if change.sealing else None
            if change.sealing:
                first = change.sealed_from or written_through + 1
                self.seals[event.number] = Seal(first, ENDLESS, change.sealing, *signature)
        match event:
            case events.Sealed():
                extent = (event.first, event.last, event.hidden_from)
                self.seals[event.number] = Seal(*extent, *signature)
            case events.Anonymised():
                self.orders[event.number] = event
            case events.Lifted(restriction=number):
                self.seals.pop(number, None)
                self.orders.pop(number, None)
            case _ if not change.sealed_from:
                return
        self.version, self._in_order = event.number, None
