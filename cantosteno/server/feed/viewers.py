"""Sockets that are all sent the same bytes, while each is caught up at its own pace."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator

from cantosteno.server.net.pacing import give_way
from cantosteno.server.net.viewer_socket import ViewerSocket, frame

LIVE_LINES = 60
OLDER_LINES = 40


class Viewers:
    """`lines_before` gives where the stretch that ends at an id starts, and its message."""

    def __init__(
        self, lane: str, lines_before: Callable[[int], Awaitable[tuple[int, object]]]
    ) -> None:
        self._lane, self._lines_before = lane, lines_before
        self._catching_up: dict[ViewerSocket, asyncio.Task[None] | None] = {}

    def __len__(self) -> int:
        return len(self._catching_up)

    def __iter__(self) -> Iterator[ViewerSocket]:
        return iter(self._catching_up)

    def add(self, viewer: ViewerSocket, start: int, wants_older: bool) -> None:
        """It has been sent every line from `start` on."""
        older = asyncio.create_task(self._send_older(viewer, start)) if wants_older else None
        self._catching_up[viewer] = older

    def remove(self, viewer: ViewerSocket) -> None:
        if older := self._catching_up.pop(viewer):
            older.cancel()

    def send(self, framed: bytes) -> None:
        for viewer in self._catching_up:
            viewer.write(framed)

    def catch_up_afresh(self, start: int) -> None:
        for viewer, older in self._catching_up.items():
            if older:
                older.cancel()
                self.add(viewer, start, wants_older=True)

    async def _send_older(self, viewer: ViewerSocket, end: int) -> None:
        while end:
            await viewer.writable.wait()
            await give_way(self._lane)
            end, message = await self._lines_before(end)
            viewer.write(frame(message))
