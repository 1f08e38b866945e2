"""A steno machine made of a pseudo-terminal, which a server opens like any serial port."""

import fcntl
import os
import select
import struct
import termios
import time
import tty
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from cantosteno.devices.protocols import PARSERS, ProtocolName
from cantosteno.errors import CantostenoError
from cantosteno.steno import Stroke

_POLL_SECONDS = 0.02
_SET_UP_SECONDS = 1.0


class EmulatedWriter:
    """`port` is the device to open. Give `link` to have the same name after every restart."""

    def __init__(self, protocol: ProtocolName = "gemini-pr", link: Path | None = None) -> None:
        if link and link.exists() and not link.is_symlink():
            raise CantostenoError(f"{link} exists and is not a symbolic link, so it is left alone")
        self._encode = PARSERS[protocol].encode
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self._device = os.ttyname(slave)
        os.close(slave)  # From here on, a hang-up on our side means that nobody has the port open.
        fcntl.ioctl(self._master, termios.TIOCPKT, struct.pack("i", 1))
        self._poller = select.poll()
        self._poller.register(self._master, select.POLLIN)
        self._reader_is_ready = False

        self._link = link
        self.port = str(link or self._device)
        if link:
            link.unlink(missing_ok=True)
            link.symlink_to(self._device)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.unplug()

    def unplug(self) -> None:
        if self._link:
            self._link.unlink(missing_ok=True)
        os.close(self._master)

    def play(self, strokes: Iterable[Stroke], per_minute: float) -> None:
        """Write at a steady pace, pausing whenever nobody has the port open."""
        interval, due = 60 / per_minute, 0.0
        for stroke in strokes:
            time.sleep(max(0, due - time.monotonic()))
            self.wait_for_reader()
            self.write(stroke)
            now = time.monotonic()
            due = due + interval if now < due + interval else now + interval

    def write(self, stroke: Stroke) -> None:
        self.write_bytes(self._encode(stroke))

    def write_bytes(self, data: bytes) -> None:
        os.write(self._master, data)

    def wait_for_reader(self) -> None:
        """Return once the port is open. Opening discards queued bytes, so wait for that too."""
        while self._is_hung_up():
            self._reader_is_ready = False
            time.sleep(_POLL_SECONDS)
        while not self._reader_is_ready:
            # Packet mode reports the reader's flush. A reader that never flushes gets a moment.
            if not self._poller.poll(_SET_UP_SECONDS * 1000):
                self._reader_is_ready = True
            elif self._is_hung_up():
                self.wait_for_reader()
            elif os.read(self._master, 4096)[0] & termios.TIOCPKT_FLUSHREAD:
                self._reader_is_ready = True

    def wait_until_read(self) -> None:
        """Unplugging discards whatever the reader has not yet taken."""
        while not self._is_hung_up():
            time.sleep(_POLL_SECONDS)
            slave = os.open(self._device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            unread = fcntl.ioctl(slave, termios.FIONREAD, bytes(4))
            os.close(slave)
            if not any(unread):
                return

    def _is_hung_up(self) -> bool:
        return any(events & select.POLLHUP for _, events in self._poller.poll(0))
