"""One hearing's viewers at a relay. They get the server's own messages, framed once."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from cantosteno.record.events import ENDLESS
from cantosteno.relay.mirror import Mirror
from cantosteno.server.feed.viewers import LIVE_LINES, OLDER_LINES, Viewers
from cantosteno.server.net.viewer_socket import ViewerSocket, frame
from cantosteno.transport.relay_channel import News

_STATUS_LASTS_SECONDS = 3  # Two of the feed's heartbeats.


def blank_hello(hearing: str) -> dict[str, Any]:
    """It makes a viewer forget all that it holds, and tells it nothing."""
    heading = dict.fromkeys(["title", "case_number", "court", "judge"], "")
    return {
        "type": "hello",
        "hearing": hearing,
        "role": "public",
        **heading,
        "margin": [],
        "patches": 0,
    }


class RelayFeed:
    def __init__(self, hearing: str) -> None:
        self._hearing = hearing
        self._viewers = Viewers("catching up at a relay", self._lines_before)
        self._hello = blank_hello(hearing)
        self._status, self._status_time = b"", 0.0
        self._mirror: Mirror | None = None
        self._extended = asyncio.Event()

    @property
    def is_lacking(self) -> bool:
        return self._mirror is None

    async def reaching(self, token_id: int) -> Mirror:
        """Once it has every line from there on. Use it before anything else is awaited."""
        while not (self._mirror and self._mirror.known_from <= min(token_id, ENDLESS - 1)):
            await self._extended.wait()
        return self._mirror

    def take(self, news: News) -> None:
        if not news.messages:
            self.withdraw()
        is_greeting = False
        for message in map(msgspec.json.decode, news.messages):
            if message["type"] == "hello" and not (news.is_recap and self._mirror):
                self._hello, self._mirror = message, Mirror(message["margin"])
                is_greeting = True
            if self._mirror:
                self._apply(message, self._mirror)
                # Older lines go only to those who want them.
                if is_greeting or message["type"] in ("status", "patch"):
                    self._viewers.send(frame(message))
        if is_greeting:
            self._viewers.catch_up_afresh(self._live_start())

    def withdraw(self) -> None:
        """Forget the text, here and on every screen, since it may have been sealed."""
        if self._mirror:
            self._hello, self._mirror = blank_hello(self._hearing), None
            self._viewers.send(frame(self._hello))

    @contextmanager
    def joined(self, viewer: ViewerSocket, wants_older: bool) -> Iterator[None]:
        viewer.tell(self._hello)
        if self._mirror:
            # An old status would tell the page that it is live while the server is silent.
            if time.monotonic() - self._status_time < _STATUS_LASTS_SECONDS:
                viewer.write(self._status)
            viewer.tell({"type": "lines", **self._mirror.stretch(self._live_start(), ENDLESS)})
        self._viewers.add(viewer, self._live_start(), wants_older)
        try:
            yield
        finally:
            self._viewers.remove(viewer)

    def _apply(self, message: Any, mirror: Mirror) -> None:
        match message["type"]:
            case "status":
                self._status, self._status_time = frame(message), time.monotonic()
            case "lines":
                mirror.extend(message)
                self._extended.set()  # That wakes those who are waiting now.
                self._extended.clear()
            case "patch":
                self._hello["patches"] = message["number"]
                mirror.shift(message.get("shifts", ()))
                for stretch in message["stretches"]:
                    mirror.replace(stretch)

    def _live_start(self) -> int:
        return self._mirror.near(ENDLESS, LIVE_LINES, 0)[0] if self._mirror else 0

    async def _lines_before(self, end: int) -> tuple[int, object]:
        mirror = await self.reaching(end - 1)
        start, _ = mirror.near(end - 1, OLDER_LINES, 0)
        return start, {"type": "lines", **mirror.stretch(start, end)}
