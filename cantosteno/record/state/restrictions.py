"""Seals, anonymity orders and the hold. Being apart from the tokens, no undo can lift them."""

import copy
import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from cantosteno.lexicon.meanings import HiddenFrom, Sealing
from cantosteno.lexicon.name_forms import next_alias
from cantosteno.record import events
from cantosteno.record.events import NO_HOLD, Event, Hold
from cantosteno.record.tokens import ENDLESS, ID_STEP, Token, with_insertions
from cantosteno.text import WORD_PART

STRICTNESS: tuple[Sealing, ...] = ("", "public", "counsel")

_LONGEST_CORRECTION = 10  # characters, where an English word or a number counts as one
_WORD = re.compile(rf"{WORD_PART}+|\S")
_ONE_PLACE = 8 * ID_STEP  # Changes that are further apart than this are counted separately.


def strictest(*sealings: Sealing) -> Sealing:
    return max(sealings, key=STRICTNESS.index, default="")


class Seal(NamedTuple):
    first: int
    last: int
    hidden_from: HiddenFrom
    author: str
    time: int
    event: int


class Lifting(NamedTuple):
    """A restriction that has ended. It binds the public until its delay has passed since then."""

    event: int
    restriction: Seal | events.Anonymised | Hold
    was_in_force: bool = True  # If not, it only delays what an edit has written or uncovered.


Restriction = TypeVar("Restriction", Seal, Hold, Seal | events.Anonymised | Hold)


def _following(restriction: Restriction, move: events.Move) -> Restriction:
    if isinstance(restriction, events.Anonymised):
        return restriction
    first, last = restriction.first, restriction.last
    if isinstance(move, events.Moved):
        first, last = _over_the_same_tokens(first, last, move)
    else:
        first = move.to if move.to < first <= move.starts_through else first
        last = move.to - 1 if move.to <= last < move.ends_through else last
    if isinstance(restriction, Hold):
        return replace(restriction, first=first, last=last)
    return restriction._replace(first=first, last=last)


def _over_the_same_tokens(first: int, last: int, move: events.Moved) -> tuple[int, int]:
    """It goes on to cover the room after the last of them, for what is typed there."""
    ids = [*move.ids, (move.before, move.before)]
    if move.after < first < move.before:
        first = ids[bisect_left(ids, (first,))][1]
    if move.after <= last < move.before:
        last = ids[bisect_right(ids, (last, ENDLESS))][1] - 1
    return first, last


def withdrawn_by(event: Event) -> tuple[HiddenFrom, int] | None:
    """From whom an event may take back text that is already written, and from which id on."""
    match event:
        case events.Sealed():
            return event.hidden_from, event.first
        case events.Anonymised():
            return event.hidden_from, 0
        case events.Configured() if not event.settings.public:
            return "public", 0
        case events.Edited() if hidden := _taken_back(event):
            return "counsel", hidden[0]
        case events.Moved():  # A later seal will know these words by other ids.
            return "counsel", event.after + 1
        case events.EdgesMoved():
            return "counsel", event.to
    change = event.change
    if change.hold and change.hold != NO_HOLD:
        return "counsel", change.hold.first
    return (change.sealing, change.sealed_from) if change.sealing and change.sealed_from else None


def _taken_back(edit: events.Edited) -> list[int]:
    """The tokens that it takes off the record, or hides again as a name."""
    pairs = zip(edit.was, edit.change.replaced, strict=True)
    return [new.id for old, new in pairs if _is_disclosed(new, old)]


def _is_disclosed(old: Token, new: Token) -> bool:
    return old.off_record > new.off_record or old.not_a_name < new.not_a_name


def _new_testimony(edit: events.Edited) -> list[list[int]]:
    """The ids of each place where it writes more than a correction. Nobody could yet seal them."""
    change = edit.change
    if edit.how in ("recovered", "inserted"):
        return [[token.id for token in change.added]]
    pairs = zip(edit.was, change.replaced, strict=True)
    written = (*change.added, *(new for old, new in pairs if new.text != old.text))
    places, last_start = list[list[Token]](), 0
    for token in sorted(written, key=lambda token: token.id):
        if token.text and token.kind == "text" and not token.off_record:
            start = token.overwritten.first if token.overwritten and edit.how == "global" else 0
            if not places or start != last_start or token.id - places[-1][-1].id > _ONE_PLACE:
                places.append([])
            places[-1].append(token)
            last_start = start
    return [
        [token.id for token in place]
        for place in places
        if len(_WORD.findall("".join(token.text for token in place))) > _LONGEST_CORRECTION
    ]


class Restrictions:
    """Each is known by the number of the event that imposed it."""

    def __init__(self) -> None:
        self.seals: dict[int, Seal] = {}
        self.orders: dict[int, events.Anonymised] = {}
        self.hold, self.held_by = NO_HOLD, 0  # with the number of the event that last changed it
        self.liftings: list[Lifting] = []
        self.sealed_until = 0  # the id at which the last running seal ended
        self.version = 0  # It changes whenever text already written becomes more or less visible.
        self.running: int | None = None  # the seal that has no end yet
        self._in_order: tuple[list[Seal], list[int]] | None = None  # with how far they reach

    def copy(self) -> "Restrictions":
        twin = copy.copy(self)
        twin.seals, twin.orders = dict(self.seals), dict(self.orders)
        twin.liftings = list(self.liftings)
        return twin

    @property
    def sealing(self) -> Sealing:
        return self.seals[self.running].hidden_from if self.running else ""

    def free_alias(self) -> str:
        """One that no order has had, so that no reader takes two people for one."""
        lifted = (each.restriction for each in self.liftings)
        orders = (*self.orders.values(), *(o for o in lifted if isinstance(o, events.Anonymised)))
        return next_alias(order.alias for order in orders)

    def seals_over(self, first: int, last: int) -> list[Seal]:
        if not self._in_order:
            seals = sorted(self.seals.values())
            self._in_order = seals, list(accumulate((seal.last for seal in seals), max))
        seals, reaches = self._in_order
        near = seals[bisect_left(reaches, first) : bisect_left(seals, (last + 1,))]
        return [seal for seal in near if first <= seal.last]

    def edges_after(self, start: int, end: int) -> list[int]:
        """The first id within, or beyond, each seal and the hold. `end` may be among them."""
        spans: list[Seal | Hold] = [*self.seals_over(start, end), self.hold]
        return [edge for s in spans for edge in (s.first, s.last + 1) if start < edge <= end]

    def latest_start_over(self, token_id: int) -> int:
        """Of the seals that cover it, and of the hold if it waits. It is 0 if there is none."""
        spans: list[Seal | Hold] = [*self.seals_over(token_id, token_id), self.hold]
        return max((span.first for span in spans if span.first <= token_id), default=0)

    def hidden_from(self, token_id: int) -> Sealing:
        return self.strictest_over(token_id, token_id)

    def strictest_over(self, first: int, last: int) -> Sealing:
        return strictest(*(seal.hidden_from for seal in self.seals_over(first, last)))

    def secrecy_of(self, token_id: int) -> Sealing:
        """As `hidden_from`, but text that is held counts as sealed, since it may yet be."""
        return "counsel" if token_id >= self.hold.first else self.hidden_from(token_id)

    def extent_of(self, event: Event) -> tuple[int, int] | None:
        """The ids whose secrecy this event is about to change."""
        change = event.change
        if change.hold:
            sealed = event.first if isinstance(event, events.Sealed) else ENDLESS
            return min(change.hold.first, self.hold.first, sealed), ENDLESS
        if isinstance(event, events.Lifted) and (seal := self.seals.get(event.restriction)):
            return seal.first, seal.last
        if isinstance(event, events.Sealed):
            return event.first, event.last
        return (change.sealed_from, ENDLESS) if change.sealed_from else None

    def apply(self, event: Event, written_through: int) -> None:
        """`written_through` is the highest id of what came before this event."""
        change, signature = event.change, (event.author, event.time, event.number)
        if change.sealing is not None:
            self._in_order = None
            if self.running:
                self.seals[self.running] = self.seals[self.running]._replace(last=written_through)
                self.sealed_until = written_through
            self.running = event.number if change.sealing else None
            if change.sealing:
                first = change.sealed_from or written_through + 1
                self.seals[event.number] = Seal(first, ENDLESS, change.sealing, *signature)
        reaches_back = bool(change.sealed_from)
        if change.hold:
            if self.hold.first < change.hold.first and self.hold.first <= written_through:
                self.liftings.append(Lifting(event.number, self.hold))
            reaches_back |= change.hold.first < min(self.hold.first, written_through)
            self.hold, self.held_by = change.hold, event.number
        for first, last in change.uncovered:
            self._delay(event, first, last)
        match event:
            case events.Sealed():
                extent = (event.first, event.last, event.hidden_from)
                self.seals[event.number] = Seal(*extent, *signature)
            case events.Anonymised():
                self.orders[event.number] = event
            case events.Moved() | events.EdgesMoved():
                self._follow(event)
            case events.Lifted(restriction=number):
                if lifted := self.seals.pop(number, None) or self.orders.pop(number, None):
                    self.liftings.append(Lifting(event.number, lifted))
            case events.Edited():
                pairs = zip(event.was, change.replaced, strict=True)
                shown = [new.id for old, new in pairs if _is_disclosed(old, new)]
                for ids in filter(None, (shown, *_new_testimony(event))):
                    self._delay(event, ids[0], with_insertions(ids[-1]))
                if not _taken_back(event):
                    return
            case _ if not reaches_back:
                return
        self.version, self._in_order = event.number, None

    def _follow(self, move: events.Move) -> None:
        self.seals = {number: _following(seal, move) for number, seal in self.seals.items()}
        self.hold = _following(self.hold, move)
        self.liftings = [
            each._replace(restriction=_following(each.restriction, move)) for each in self.liftings
        ]

    def _delay(self, event: Event, first: int, last: int) -> None:
        seal = Seal(first, last, "public", event.author, event.time, event.number)
        self.liftings.append(Lifting(event.number, seal, was_in_force=False))
