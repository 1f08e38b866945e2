"""Those who follow a feed. All are sent the same messages, and each catches up at its own pace."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import Protocol

from cantosteno.server.feed.messages import Lines, Parcel
from cantosteno.server.net.pacing import give_way
from cantosteno.server.net.viewer_socket import ViewerSocket

LIVE_LINES = 60
OLDER_LINES = 40


class Subscriber(Protocol):
    """A viewer's socket, or the publisher that passes the public's feed on to relays."""

    @property
    def writable(self) -> asyncio.Event:
        """It is set when there is room for another stretch of older lines."""

    def deliver(self, parcel: Parcel) -> None: ...

    def dismiss(self, code: int, reason: str) -> None: ...


class Viewer:
    """A subscriber on a WebSocket."""

    __slots__ = ("_write", "dismiss", "socket", "writable")

    def __init__(self, socket: ViewerSocket) -> None:
        self.socket, self.writable = socket, socket.writable
        self._write, self.dismiss = socket.write, socket.dismiss

    def deliver(self, parcel: Parcel) -> None:
        self._write(parcel.framed)


class Subscribers:
    """`lines_before` gives the stretch of older lines that ends at an id."""

    def __init__(self, lane: str, lines_before: Callable[[int], Awaitable[Lines]]) -> None:
        self._lane, self._lines_before = lane, lines_before
        self._catching_up: dict[Subscriber, asyncio.Task[None] | None] = {}

    def __len__(self) -> int:
        return len(self._catching_up)

    def __iter__(self) -> Iterator[Subscriber]:
        return iter(self._catching_up)

    def add(self, subscriber: Subscriber, start: int, wants_older: bool) -> None:
        """Call once it has been sent every line from `start` on."""
        older = asyncio.create_task(self._send_older(subscriber, start)) if wants_older else None
        self._catching_up[subscriber] = older

    def remove(self, subscriber: Subscriber) -> None:
        if older := self._catching_up.pop(subscriber):
            older.cancel()

    def send(self, parcel: Parcel) -> None:
        for subscriber in self._catching_up:
            subscriber.deliver(parcel)

    def catch_up_afresh(self, start: int) -> None:
        for subscriber, older in self._catching_up.items():
            if older:
                older.cancel()
                self.add(subscriber, start, wants_older=True)

    async def _send_older(self, subscriber: Subscriber, end: int) -> None:
        while end:
            await subscriber.writable.wait()
            await give_way(self._lane)
            lines = await self._lines_before(end)
            subscriber.deliver(Parcel(lines))
            end = lines.start
