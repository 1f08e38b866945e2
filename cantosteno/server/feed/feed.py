"""Sends a hearing to its viewers. It has only synced events, so nothing shown can be lost."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from cantosteno.clock import now
from cantosteno.lexicon.meanings import HiddenFrom
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Edited, Event, Stroked
from cantosteno.record.pages.breaking import break_alike
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.anonymity import Names
from cantosteno.record.read.delay import EVERYTHING, Delay, Release, orders_in_force
from cantosteno.record.read.search import SearchIndex
from cantosteno.record.read.views import View
from cantosteno.record.roles import RIGHTS, Role
from cantosteno.record.state.restrictions import withdrawn_by
from cantosteno.server.feed.audience import NO_REFLOW, Audience
from cantosteno.server.feed.finder import Finder
from cantosteno.server.feed.messages import Parcel, Tape
from cantosteno.server.feed.status import Health
from cantosteno.server.feed.subscribers import Subscriber
from cantosteno.server.feed.tape import live_tape
from cantosteno.server.net.viewer_socket import TRY_AGAIN

TAPE_LENGTH = 40
_MOST_PATCHED_TOKENS = 1000  # After a longer change, every screen starts afresh.
_HEARTBEAT_SECONDS = 1.5
_RELEASE_SECONDS = 0.25


class Feed:
    def __init__(
        self, layout: PageLayout, theory: Theory, recent: Sequence[Event], search: SearchIndex
    ) -> None:
        self.transcript, self.layout = layout.transcript, layout
        self.health = Health()
        self._theory = theory
        self._tape = deque([e for e in recent if isinstance(e, Stroked)], TAPE_LENGTH)
        self._delay, self._began = Delay(self.transcript, now()), time.monotonic()
        self._held_since: float | None = None
        self._withdrawn: dict[int, tuple[HiddenFrom, int]] = {}  # by the unsaved event's number
        self.finder = Finder(self.view, search)
        self._audiences: dict[Role, Audience] = {}

    @property
    def viewers(self) -> Counter[Role]:
        return Counter(
            {role: len(audience.subscribers) for role, audience in self._audiences.items()}
        )

    def released_to(self, role: Role) -> Release:
        if role != "public":
            return EVERYTHING
        released = self._delay.released((self._held_since or time.monotonic()) - self._began)
        return released if self.transcript.settings.public else released._replace(through=0)

    def view(self, role: Role) -> View:
        bound_by, released = RIGHTS[role].bound_by, self.released_to(role)
        for hidden_from, first in self._withdrawn.values():
            if hidden_from in bound_by:
                released = released._replace(through=min(released.through, max(0, first - 1)))
        return View(self.layout, role, released)

    def withdraw_for(self, unsaved: Sequence[Event]) -> None:
        """A seal cannot wait for a failing disk. Until it is published, the text stops short."""
        if withdrawn := {e.number: extent for e in unsaved if (extent := withdrawn_by(e))}:
            self._withdrawn |= withdrawn
            for role, audience in self._audiences.items():
                if RIGHTS[role].bound_by:
                    audience.start_afresh()

    def publish(self, synced: Sequence[Event]) -> None:
        transcript = self.transcript
        version = transcript.restrictions.version
        moved, redrawn = set[int](), set[int]()
        for event in synced:
            respelt = _respelt_by(event)
            moved |= set(transcript.apply(event)) - respelt
            redrawn |= respelt
            self._withdrawn.pop(event.number, None)
        self._delay.note_arrivals(time.monotonic() - self._began)
        is_long = len(moved) + len(redrawn) > _MOST_PATCHED_TOKENS
        if not is_long and (orders := orders_in_force(transcript)):
            redrawn.update(Names(orders).affected_by(transcript, moved | redrawn))
        reflow = self.layout.update(moved, redrawn)

        self.finder.note(reflow.changed, version != transcript.restrictions.version)
        strokes = [event for event in synced if isinstance(event, Stroked)]
        self._tape += strokes
        for role, audience in self._audiences.items():
            if is_long:
                audience.start_afresh()
            if strokes and RIGHTS[role].off_record:
                tape = live_tape(self.view(role), strokes[-TAPE_LENGTH:], self._theory)
                audience.update(NO_REFLOW if is_long else reflow, Tape(tape))
            else:
                audience.update(NO_REFLOW if is_long else reflow)

    def report(self, health: Health) -> None:
        if health != self.health:
            self.health = health
            # The public's delay stands still, as a seal may be among the events that are held.
            self._held_since = None if health.saving else self._held_since or time.monotonic()
            for audience in self._audiences.values():
                audience.update()

    async def run(self) -> None:
        await asyncio.gather(self._beat(), self._release(), self.finder.keep_ready())

    @contextmanager
    def joined(self, viewer: Subscriber, role: Role, wants_older: bool) -> Iterator[None]:
        if role not in self._audiences:
            self._audiences[role] = Audience(partial(self.view, role), lambda: self.health)
        audience = self._audiences[role]
        audience.add(viewer, wants_older)
        if RIGHTS[role].off_record:
            tape = live_tape(self.view(role), self._tape, self._theory)
            viewer.deliver(Parcel(Tape([{**line, "cue": None} for line in tape])))
        try:
            yield
        finally:
            audience.subscribers.remove(viewer)
            if not audience.subscribers:
                del self._audiences[role]

    def audience_of(self, role: Role) -> Audience:
        """Someone must have joined with this role."""
        return self._audiences[role]

    def dismiss_everyone(self) -> None:
        for audience in self._audiences.values():
            for viewer in audience.subscribers:
                viewer.dismiss(TRY_AGAIN, "the hearing has stopped")

    async def _beat(self) -> None:
        """Repeat the status, so that a viewer can tell a quiet court from a dead feed."""
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            for audience in self._audiences.values():
                audience.update(repeat_status=True)

    async def _release(self) -> None:
        """Give the public what has served its delay."""
        while True:
            is_delayed = "public" in self._audiences and self.transcript.settings.public_delay
            if is_delayed:
                self._audiences["public"].update()
            await asyncio.sleep(_RELEASE_SECONDS if is_delayed else _HEARTBEAT_SECONDS)


def _respelt_by(event: Event) -> set[int]:
    """The tokens that an edit changes without moving a break, as a global mostly does."""
    if not isinstance(event, Edited):
        return set()
    pairs = zip(event.was, event.change.replaced, strict=True)
    return {new.id for old, new in pairs if break_alike(old, new)}
