"""The viewers with one role, who all get the same bytes. docs/feed.md describes the messages."""

from collections.abc import Callable

from cantosteno.record.events import ENDLESS
from cantosteno.record.pages.layout import Reflow, Span
from cantosteno.record.read.views import Stretch, View
from cantosteno.server.feed.status import Health, status_for
from cantosteno.server.feed.viewers import LIVE_LINES, OLDER_LINES, Viewers
from cantosteno.server.net.viewer_socket import ViewerSocket, frame

_MOST_PATCHED_LINES = 150  # Past this, it is cheaper for everyone to start afresh.


class Audience:
    """`view` gives the role's view as it stands at that moment."""

    def __init__(self, view: Callable[[], View], status: Callable[[], Health]) -> None:
        self._view, self._status = view, status
        self._patches = 0
        first = view()
        self.viewers = Viewers(f"catching up as {first.role}", self._lines_before)
        self._horizon, self._framing = first.horizon, _framing_of(first)
        self._last_status = status_for(first, status())
        self._last_sent: list[Stretch] = []

    def add(self, viewer: ViewerSocket, wants_older: bool) -> None:
        self.update(Reflow([], []))  # Others must not be behind what the joiner is given.
        start, greeting = self._greeting()
        viewer.write(greeting)
        self.viewers.add(viewer, start, wants_older)

    def send(self, message: object) -> None:
        self.viewers.send(frame(message))

    def send_status(self) -> None:
        self.update(Reflow([], []), repeat_status=True)

    def start_afresh(self) -> None:
        """Make every viewer forget what it holds."""
        view = self._view()
        self._horizon, self._framing, self._last_sent = view.horizon, _framing_of(view), []
        start, greeting = self._greeting()
        self.viewers.send(greeting)
        self.viewers.catch_up_afresh(start)

    def update(self, reflow: Reflow, repeat_status: bool = False) -> None:
        view = self._view()
        spans = self._visible(reflow.changed, view)
        lines = (view.layout.count(start, min(end, view.horizon + 1)) for start, end in spans)
        if _framing_of(view) != self._framing or sum(lines) > _MOST_PATCHED_LINES:
            self.start_afresh()
            return
        stretches = [view.stretch(*span) for span in spans]
        shifts = [shift for shift in reflow.shifts if shift[0] <= view.horizon]
        # An editor needs the new `seen`, even after an edit that changed nothing that shows.
        if shifts or (stretches and (view.rights.history or stretches != self._last_sent)):
            self._patches += 1
            self._last_sent = [] if shifts else stretches
            patch = {"type": "patch", "number": self._patches, "stretches": stretches}
            self.send(patch | ({"shifts": shifts} if shifts else {}) | _seen(view))
        status = status_for(view, self._status())
        if repeat_status or status != self._last_status:
            self._last_status = status
            self.send(status)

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

    def _greeting(self) -> tuple[int, bytes]:
        view = self._view()
        transcript = view.layout.transcript
        hello = {
            "type": "hello",
            "hearing": transcript.hearing,
            "role": view.role,
            **view.cover()._asdict(),
            "margin": view.layout.margin,
            "patches": self._patches,
        }
        start, _ = view.near(ENDLESS, LIVE_LINES, 0)
        self._last_status = status_for(view, self._status())
        lines = lines_message(view, (start, ENDLESS))
        return start, frame(hello) + frame(self._last_status) + frame(lines)

    async def _lines_before(self, end: int) -> tuple[int, object]:
        view = self._view()
        start, _ = view.near(end - 1, OLDER_LINES, 0)
        return start, lines_message(view, (start, end))


def _framing_of(view: View) -> object:
    """When this changes, nothing that a viewer holds can be trusted."""
    transcript = view.layout.transcript
    settings = transcript.settings
    return view.version, settings.cover, settings.margin, len(transcript.certificates)


def lines_message(view: View, span: Span) -> dict[str, object]:
    return {"type": "lines", **view.stretch(*span), **_seen(view)}


def _seen(view: View) -> dict[str, object]:
    """An editor quotes this, so that no edit is made over another that was not seen."""
    return {"seen": view.layout.transcript.event_count} if view.rights.history else {}
