"""What viewers are sent. It is given only synced events, so it can show nothing that could be lost.

docs/server.md describes the messages.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import msgspec

from cantosteno.devices.states import LinkState
from cantosteno.record.events import Event
from cantosteno.record.transcript import Transcript
from cantosteno.record.views import Role, View
from cantosteno.server.sockets import ViewerSocket, frame
from cantosteno.steno import Mode

_PAGE = 500  # tokens
_HEARTBEAT_SECONDS = 1.5


class Status(msgspec.Struct, frozen=True, tag_field="type", tag="status"):
    writer: LinkState | Literal["none"] = "none"
    saving: bool = True
    mode: Mode = ""
    backlog: int = 0  # strokes that were on the writer, and wait for the reporter
    stale_dictionary: bool = False


class _Audience:
    """The viewers with one role, who all get the same bytes."""

    def __init__(self) -> None:
        self.viewers: set[ViewerSocket] = set()
        self.patches = 0

    def send(self, message: object) -> None:
        framed = frame(message)
        for viewer in self.viewers:
            viewer.write(framed)


class Feed:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._audiences: defaultdict[Role, _Audience] = defaultdict(_Audience)
        self.status = Status(mode=transcript.mode)

    def publish(self, synced: Sequence[Event]) -> None:
        touched = [token_id for event in synced for token_id in self._transcript.apply(event)]
        for role, audience in self._audiences.items():
            put, drop = View(self._transcript, role).changes(touched)
            if put or drop:
                audience.patches += 1
                audience.send(
                    {"type": "patch", "number": audience.patches, "put": put, "drop": drop}
                )
        self.report(mode=self._transcript.mode)

    def report(self, **facts: object) -> None:
        status = msgspec.structs.replace(self.status, **facts)
        if status != self.status:
            self.status = status
            self._send_status()

    async def beat(self) -> None:
        """Repeat the status, so that a viewer can tell a quiet court from a dead feed."""
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            self._send_status()

    @contextmanager
    def joined(self, viewer: ViewerSocket, role: Role) -> Iterator[None]:
        audience = self._audiences[role]
        greeting = {
            "type": "hello",
            "hearing": self._transcript.hearing,
            "title": self._transcript.settings.title,
            "role": role,
            "patches": audience.patches,
        }
        viewer.write(frame(greeting) + frame(self.status))
        older_than = self._send_page(viewer, role, None)
        catching_up = asyncio.create_task(self._send_older_pages(viewer, role, older_than))
        audience.viewers.add(viewer)
        try:
            yield
        finally:
            audience.viewers.remove(viewer)
            catching_up.cancel()

    async def _send_older_pages(self, viewer: ViewerSocket, role: Role, older_than: int) -> None:
        while older_than:
            await asyncio.sleep(0)  # Strokes and other viewers go first.
            await viewer.writable.wait()
            older_than = self._send_page(viewer, role, older_than)

    def _send_page(self, viewer: ViewerSocket, role: Role, end: int | None) -> int:
        """Send the tokens just before `end` as they stand now, and return where they start."""
        tokens = self._transcript.before(end or self._transcript.last_id + 1, _PAGE)
        start = tokens[0].id if len(tokens) == _PAGE else 0
        shown = View(self._transcript, role).show(tokens)
        viewer.write(frame({"type": "page", "start": start, "end": end, "tokens": shown}))
        return start

    def _send_status(self) -> None:
        for audience in self._audiences.values():
            audience.send(self.status)
