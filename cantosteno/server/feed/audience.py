"""Keeps all the subscribers with one role up with that role's view."""

from bisect import bisect_left
from collections.abc import Callable

from msgspec import UNSET, UnsetType

from cantosteno.record.pages.layout import Reflow, Span
from cantosteno.record.read.views import Stretch, View
from cantosteno.record.tokens import ENDLESS, ID_STEP
from cantosteno.server.feed.messages import Hello, Lines, Message, Moves, Parcel, Patch
from cantosteno.server.feed.moves import MoveList
from cantosteno.server.feed.status import Health, status_for
from cantosteno.server.feed.subscribers import LIVE_LINES, OLDER_LINES, Subscriber, Subscribers

MOST_PATCHED_LINES = 150  # Past this, it is cheaper for everyone to start afresh.
NO_REFLOW = Reflow([], [])


class Audience:
    """`view` gives the role's view, and `health` the server's facts, as they stand when asked."""

    def __init__(self, view: Callable[[], View], health: Callable[[], Health]) -> None:
        self._view, self._health = view, health
        self._patches = 0
        first = view()
        self.subscribers = Subscribers(
            f"catching up as {first.role}", self._lines_before, self.moves_before
        )
        self._horizon, self._framing = first.horizon, _framing_of(first)
        self._moves = MoveList(first.moved())  # It can be long, so joiners share it.
        self._last_status = status_for(first, health())
        self._last_sent: list[Stretch] = []

    def add(self, subscriber: Subscriber, wants_older: bool) -> None:
        self.update()  # Others must not be behind what the joiner is given.
        start, greeting = self._greeting(self._view())
        subscriber.deliver(greeting)
        self.subscribers.add(subscriber, start, wants_older)

    def start_afresh(self) -> None:
        """Make every subscriber forget what it holds."""
        view = self._view()
        self._horizon, self._framing, self._last_sent = view.horizon, _framing_of(view), []
        self._moves = MoveList(view.moved())
        start, greeting = self._greeting(view)
        self.subscribers.send(greeting)
        self.subscribers.catch_up_afresh(start)

    def update(
        self, reflow: Reflow = NO_REFLOW, *more: Message, repeat_status: bool = False
    ) -> None:
        """Send what has changed of the text and the status, and then any further messages."""
        view, messages = self._view(), list[Message]()
        spans = self._visible(reflow.changed, view)
        counts = (view.layout.count(start, min(end, view.horizon + 1)) for start, end in spans)
        is_long = len(spans) > MOST_PATCHED_LINES or sum(counts) > MOST_PATCHED_LINES
        if is_long or _framing_of(view) != self._framing:
            self.start_afresh()
        elif patch := self._patch(view, spans, reflow):
            messages.append(patch)
        status = status_for(view, self._health())
        if repeat_status or status != self._last_status:
            self._last_status = status
            messages.append(status)
        if messages or more:
            self.subscribers.send(Parcel(*messages, *more))

    async def moves_before(self, end: int) -> Moves:
        return self._moves.before(end)

    def _patch(self, view: View, spans: list[Span], reflow: Reflow) -> Patch | None:
        stretches = [view.stretch(*span) for span in spans]
        shifts = [shift for shift in reflow.shifts if shift[0] <= view.horizon]
        # An editor needs the new `seen`, even after an edit that changed nothing that shows.
        if not (shifts or (stretches and (view.rights.history or stretches != self._last_sent))):
            return None
        self._patches += 1
        self._last_sent = [] if shifts else stretches
        return Patch(self._patches, stretches, shifts or UNSET, _seen(view))

    def _visible(self, changed: list[Span], view: View) -> list[Span]:
        """What has changed within the horizon, and whatever the horizon has moved over."""
        nearer, has_moved = min(self._horizon, view.horizon), self._horizon != view.horizon
        self._horizon = view.horizon
        spans = [span for span in changed if span[0] <= nearer]
        if has_moved:
            start = view.layout.line_at(nearer)
            while spans and spans[-1][1] >= start:
                start = min(start, spans.pop()[0])
            spans.append((start, ENDLESS))
        return spans

    def _greeting(self, view: View) -> tuple[int, Parcel]:
        name, margin = view.layout.transcript.hearing, view.layout.margin
        latest = self._moves.before(ENDLESS)
        moves = latest.moved or UNSET, latest.start or UNSET
        hello = Hello(name, view.role, *view.cover(), margin, self._patches, *moves)
        start, _ = view.near(ENDLESS, LIVE_LINES, 0)
        self._last_status = status_for(view, self._health())
        return start, Parcel(hello, self._last_status, lines_message(view, (start, ENDLESS)))

    async def _lines_before(self, end: int) -> Lines:
        view = self._view()
        return lines_message(view, (view.near(end - 1, OLDER_LINES, 0)[0], end))


def lines_message(view: View, span: Span) -> Lines:
    return Lines(**view.stretch(*span), seen=_seen(view))


def _framing_of(view: View) -> object:
    """When this changes, nothing that a subscriber holds can be trusted."""
    transcript = view.layout.transcript
    settings = transcript.settings
    # Only a greeting tells of a move, and none tells of one beyond the horizon.
    moves = bisect_left(transcript.marks["given up"], (view.horizon + 1) // ID_STEP * ID_STEP)
    return view.version, settings.cover, settings.margin, len(transcript.certificates), moves


def _seen(view: View) -> int | UnsetType:
    """An editor quotes this, so that no edit is made over another that was not seen."""
    return view.layout.transcript.event_count if view.rights.history else UNSET
