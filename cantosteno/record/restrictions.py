"""Seals and anonymity orders. They are kept apart from the tokens, so no undo can lift one."""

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


class Restrictions:
    """Each is known by the number of the event that imposed it."""

    def __init__(self) -> None:
        self.seals: dict[int, Seal] = {}
        self.orders: dict[int, events.Anonymised] = {}
        self.version = 0  # It changes whenever text already written becomes more or less visible.
        self.running: int | None = None  # the seal that has no end yet

    def copy(self) -> "Restrictions":
        twin = Restrictions()
        twin.seals, twin.orders = dict(self.seals), dict(self.orders)
        twin.version, twin.running = self.version, self.running
        return twin

    @property
    def sealing(self) -> Sealing:
        return self.seals[self.running].hidden_from if self.running else ""

    def seals_over(self, first: int, last: int) -> list[Seal]:
        return [seal for seal in self.seals.values() if seal.first <= last and first <= seal.last]

    def hidden_from(self, token_id: int) -> Sealing:
        return strictest(*(seal.hidden_from for seal in self.seals_over(token_id, token_id)))

    def apply(self, event: Event, written_through: int) -> None:
        """`written_through` is the highest id of what came before this event."""
        change, signature = event.change, (event.author, event.time)
        if change.sealing is not None:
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
        self.version = event.number
