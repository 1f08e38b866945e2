"""Those who follow a feed. All are sent the same messages, and each catches up at its own pace."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from typing import Protocol

from cantosteno.record.tokens import ENDLESS
from cantosteno.server.feed.messages import Lines, Moves, Parcel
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
    """`lines_before` and `moves_before` each give the stretch that ends at an id."""

    def __init__(
        self,
        lane: str,
        lines_before: Callable[[int], Awaitable[Lines]],
        moves_before: Callable[[int], Awaitable[Moves]],
    ) -> None:
        self._lane, self._lines_before, self._moves_before = lane, lines_before, moves_before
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
        greeted = await self._moves_before(ENDLESS)
        await self._send_back(subscriber, self._moves_before, greeted.start)
        await self._send_back(subscriber, self._lines_before, end)

    async def _send_back(
        self, subscriber: Subscriber, before: Callable[[int], Awaitable[Lines | Moves]], end: int
    ) -> None:
        while end:
            await subscriber.writable.wait()
            await give_way(self._lane)
            stretch = await before(end)
            subscriber.deliver(Parcel(stretch))
            end = stretch.start
