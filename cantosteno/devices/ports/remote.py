"""A port on another computer, whose bytes are carried by messages."""

import asyncio
import contextlib
from collections.abc import Callable

from cantosteno.devices.ports.streams import Port
from cantosteno.devices.states import LinkError
from cantosteno.writers import LinkState

_MOST_UNREAD = 4096  # bytes; far more than any reply


class RemotePort(Port):
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send, self._unread, self._has_news = send, b"", asyncio.Event()
        self._state: LinkState = "open"

    def set_state(self, state: LinkState) -> None:
        """Unless it is open, reading fails with this state."""
        self._state = state
        self._has_news.set()

    def take_in(self, data: bytes) -> None:
        self._unread = (self._unread + data)[-_MOST_UNREAD:]
        self._has_news.set()

    async def open(self) -> Port:
        self._check_open()
        return self

    async def read(self, seconds: float | None) -> bytes:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self._unread:
                    self._check_open()
                    self._has_news.clear()
                    await self._has_news.wait()
        return self.unread()

    async def write(self, data: bytes) -> None:
        self._send(data)

    def unread(self) -> bytes:
        data, self._unread = self._unread, b""
        return data

    def close(self) -> None:
        self._unread = b""

    def _check_open(self) -> None:
        if self._state != "open":
            raise LinkError(self._state)
