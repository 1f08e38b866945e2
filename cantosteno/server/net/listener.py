"""Accepts connections, so that no flood of them can shut out the court or use up its files."""

import asyncio
import resource
import socket
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn

from cantosteno.server import metrics

_MOST_CONNECTIONS = 10_000
_MOST_STRANGERS = 2000  # enough for a full gallery that returns all at once
_DEAF_MS = 60_000  # The kernel drops a peer that has taken nothing for this long.
_CLOSING_SECONDS = 0.005
_VOUCH = "cantosteno.vouch"


def room_for_connections() -> int:
    """A quarter of the descriptors are kept for the record, writers and workers."""
    return min(_MOST_CONNECTIONS, resource.getrlimit(resource.RLIMIT_NOFILE)[0] * 3 // 4)


def vouch_for(state: Mapping[str, Any]) -> None:
    """The connection with this ASGI state has shown a valid link."""
    if vouch := state.get(_VOUCH):
        vouch()


class Listener(uvicorn.Server):
    """When room runs short, the oldest stranger goes: a connection that has shown no link.

    uvicorn's own listener cannot do it, as it hears of no connection until TLS is set up.
    """

    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self._strangers: dict[socket.socket, None] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)  # Linux's usual 1,024 is too few.
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        await super().startup([])
        for listener in sockets or ():
            listener.setblocking(False)
            self._keep(asyncio.create_task(self._accept(listener)))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await super().shutdown(sockets)

    def _keep(self, task: asyncio.Task[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _accept(self, listener: socket.socket) -> None:
        while True:
            try:
                connection, _ = await asyncio.get_running_loop().sock_accept(listener)
            except OSError:  # Something else has used up the descriptors.
                await asyncio.sleep(0.1)
                continue
            room = room_for_connections()
            slack = room // 6  # for those who are turned out, and have yet to close
            if self._make_room(connection, room, slack):
                self._strangers[connection] = None
                self._keep(asyncio.create_task(self._attend(connection)))
                # Those turned out must have time to close, or the next newcomer would be refused.
                if connection.fileno() > room + slack // 2:
                    await asyncio.sleep(_CLOSING_SECONDS)
            else:
                metrics.CUT_OFF.labels("crowded").inc()
                connection.close()

    def _make_room(self, newcomer: socket.socket, room: int, slack: int) -> bool:
        # Each was given the lowest descriptor that was free. One that took the place of a stranger
        # has a low one, though the server is as full as before.
        is_full = any(each.fileno() >= room for each in (newcomer, *self._strangers))
        if not is_full and len(self._strangers) < _MOST_STRANGERS:
            return True
        for closed in [each for each in self._strangers if each.fileno() < 0]:
            del self._strangers[closed]
        if self._strangers and (is_full or len(self._strangers) >= _MOST_STRANGERS):
            self._turn_out(next(iter(self._strangers)))
            return newcomer.fileno() < room + slack
        return not is_full

    def _turn_out(self, stranger: socket.socket) -> None:
        del self._strangers[stranger]
        metrics.CUT_OFF.labels("stranger").inc()
        with suppress(OSError):
            stranger.shutdown(socket.SHUT_RDWR)  # Its transport sees the end, and closes it.

    async def _attend(self, connection: socket.socket) -> None:
        state = {_VOUCH: partial(self._strangers.pop, connection, None)}
        protocol: Any = self.config.http_protocol_class
        try:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _DEAF_MS)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await asyncio.get_running_loop().connect_accepted_socket(
                lambda: protocol(self.config, self.server_state, state),
                connection,
                ssl=self.config.ssl,
            )
        except OSError:  # It left, or does not speak TLS.
            connection.close()
