"""Keeps track of which link each viewer came in by, so that a link can be limited or ended."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cantosteno.server import metrics
from cantosteno.server.feed.subscribers import Subscriber
from cantosteno.server.net.listener import room_for_connections
from cantosteno.server.net.viewer_socket import TRY_AGAIN, UNAUTHORISED


class Admissions:
    def __init__(self) -> None:
        self._by_link: dict[str, set[Subscriber]] = {}

    def __iter__(self) -> Iterator[Subscriber]:
        return (viewer for viewers in self._by_link.values() for viewer in viewers)

    @contextmanager
    def admitted(self, viewer: Subscriber, link_id: str) -> Iterator[None]:
        """A link that is passed around cannot take the room that the others need."""
        viewers, limit = self._by_link.setdefault(link_id, set()), room_for_connections() // 2
        if len(viewers) >= limit:
            metrics.CUT_OFF.labels("crowded").inc()
            viewer.dismiss(TRY_AGAIN, f"this link has reached its limit of {limit:,} viewers")
        viewers.add(viewer)
        try:
            yield
        finally:
            viewers.remove(viewer)
            if not viewers:
                del self._by_link[link_id]

    def enforce(self, is_valid: Callable[[str], object]) -> None:
        """Cut off the viewers of every link that no longer holds."""
        for link_id, viewers in self._by_link.items():
            if not is_valid(link_id):
                for viewer in viewers:
                    viewer.dismiss(UNAUTHORISED, "this link has expired or been revoked")
