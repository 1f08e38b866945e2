"""The ways that bytes reach a writer. Reading raises OSError or LinkError once it has gone."""

import asyncio
import contextlib
import fcntl
import os
import select
import socket
from collections.abc import Callable

import serial

from cantosteno.devices.ports import sharing
from cantosteno.devices.states import LinkError
from cantosteno.writers import tcp_address

_SECONDS_TO_CONNECT = 1.0
_GLANCE_SECONDS = 0.05  # A program that has the port for less, such as stty, does not count.


class Port:
    async def read(self, seconds: float | None) -> bytes:
        """The next bytes, or none if none came in time."""
        raise NotImplementedError

    async def write(self, data: bytes) -> None:
        raise NotImplementedError

    def unread(self) -> bytes:
        """Bytes that have arrived already."""
        return b""

    def close(self) -> None:
        raise NotImplementedError


class DescriptorPort(Port):
    """Waits in the event loop. pyserial's own reads use select(), which fails past 1024 files."""

    def __init__(self, descriptor: int, close: Callable[[], None]) -> None:
        self._descriptor, self._close = descriptor, close
        self._readable = asyncio.Event()
        self._poller = select.poll()
        self._poller.register(descriptor, select.POLLHUP | select.POLLRDHUP)
        self._loop = asyncio.get_running_loop()

    async def read(self, seconds: float | None) -> bytes:
        self._loop.add_reader(self._descriptor, self._readable.set)
        try:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while True:
                        await self._readable.wait()
                        self._readable.clear()
                        if data := self._read_waiting():
                            return data
        finally:
            self._loop.remove_reader(self._descriptor)
        # A busy server may have missed bytes that came in time, and must not split their stroke.
        return self._read_waiting()

    async def write(self, data: bytes) -> None:
        os.write(self._descriptor, data)

    def unread(self) -> bytes:
        try:
            return os.read(self._descriptor, 4096)
        except OSError:
            return b""

    def close(self) -> None:
        self._close()

    def _read_waiting(self) -> bytes:
        # An empty read means either silence or a hang-up, and last words come before a hang-up.
        hung_up = self._poller.poll(0)
        data = self.unread()
        if hung_up and not data:
            raise LinkError("absent")
        return data


class _SerialPort(DescriptorPort):
    """It is in exclusive mode. If root opens it all the same, reading fails as `busy`."""

    def __init__(self, path: str, port: serial.Serial) -> None:
        super().__init__(port.fileno(), port.close)
        self._path, self._is_shared = path, False
        self._watch: sharing.OpeningWatch | None = None
        self._looking: asyncio.Task[None] | None = None
        self._was_opened = False
        sharing.set_exclusive(self._descriptor, True)
        with contextlib.suppress(
            OSError
        ):  # The user has no watches left, and the port still works.
            self._watch = sharing.OpeningWatch(path)
            self._loop.add_reader(self._watch.descriptor, self._note_opening, self._watch)

    def close(self) -> None:
        if self._watch:
            self._loop.remove_reader(self._watch.descriptor)
            self._watch.close()
        if self._looking:
            self._looking.cancel()
        with contextlib.suppress(OSError):  # It has been unplugged.
            sharing.set_exclusive(self._descriptor, False)
        super().close()

    def _note_opening(self, watch: sharing.OpeningWatch) -> None:
        watch.clear()
        self._was_opened = True
        if not self._looking or self._looking.done():
            self._looking = self._loop.create_task(self._look_for_readers())

    async def _look_for_readers(self) -> None:
        while self._was_opened:
            self._was_opened = False
            if await self._has_other_reader() and await self._has_other_reader():
                self._is_shared = True
                self._readable.set()

    async def _has_other_reader(self) -> bool:
        await asyncio.sleep(_GLANCE_SECONDS)
        return await asyncio.to_thread(sharing.has_other_reader, self._path, self._descriptor)

    def _read_waiting(self) -> bytes:
        if self._is_shared:
            raise LinkError("busy")
        return super()._read_waiting()


async def open_serial(path: str, baud: int) -> Port:
    """pyserial raises DTR and RTS, without which some writers send nothing.

    It also empties the port and sets its rate, which must not be done to another program's.
    """
    if await asyncio.to_thread(sharing.is_open_elsewhere, path):
        raise LinkError("busy")
    return _SerialPort(path, serial.Serial(path, baud, exclusive=True))


def open_hidraw(path: str) -> Port:
    """Each read gives one report. hidapi's own reads would need a thread that wakes to poll."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return DescriptorPort(descriptor, lambda: os.close(descriptor))


async def open_tcp(port: str) -> Port:
    try:
        connection = await asyncio.to_thread(
            socket.create_connection, tcp_address(port), _SECONDS_TO_CONNECT
        )
    except (TimeoutError, socket.gaierror):
        raise LinkError("absent") from None
    connection.setblocking(False)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return DescriptorPort(connection.fileno(), connection.close)
