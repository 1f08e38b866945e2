"""The writer's end of a pseudo-terminal."""

import contextlib
import errno
import fcntl
import os
import select
import struct
import termios
import threading
import time
import tty
from pathlib import Path

from cantosteno.devices.emulator.machine import POLL_SECONDS, point_link

_SET_UP_SECONDS = 1.0
_READING_SECONDS = 0.2  # allowed to a host whose progress we cannot see
_MENDING_SECONDS = 0.2


class Terminal:
    """`link` is a path that names it for as long as it is open."""

    def __init__(self, link: Path | None = None) -> None:
        self._link = link
        self._master, self.device = _new_terminal()
        point_link(link, self.device)
        self._reader_is_ready = False
        self._poller = select.poll()
        self._poller.register(self._master, select.POLLIN)
        self._closed = threading.Event()
        self._mending = threading.Thread(target=self._keep_usable, daemon=True)
        self._mending.start()

    def close(self) -> None:
        self._closed.set()
        self._mending.join()
        point_link(self._link, None)
        os.close(self._master)

    def write(self, data: bytes) -> None:
        os.write(self._master, data)

    def read(self, seconds: float) -> bytes:
        """What the host has sent."""
        events = dict(self._poller.poll(seconds * 1000)).get(self._master, 0)
        if events & select.POLLHUP:
            self._reader_is_ready = False
            time.sleep(POLL_SECONDS)
        elif events:
            packet = os.read(self._master, 4096)  # In packet mode, the first byte is a status.
            self._reader_is_ready |= bool(packet[0] & termios.TIOCPKT_FLUSHREAD)
            return packet[1:]
        return b""

    def wait_for_reader(self) -> None:
        """Opening discards queued bytes, so wait for that. One who never does gets a moment."""
        self.read(0)
        opened = time.monotonic()
        while not self._reader_is_ready:
            self.read(POLL_SECONDS)
            if self._is_hung_up():
                opened = time.monotonic()
            self._reader_is_ready |= time.monotonic() > opened + _SET_UP_SECONDS

    def wait_until_read(self) -> None:
        """Unplugging discards whatever the reader has not yet taken."""
        while not self._is_hung_up():
            time.sleep(POLL_SECONDS)
            if (slave := self._open_as_host()) is None:
                time.sleep(_READING_SECONDS)
                return
            waiting = select.poll()  # Polling also waits for bytes that are still on their way.
            waiting.register(slave, select.POLLIN)
            unread = waiting.poll(0)
            os.close(slave)
            if not unread:
                return

    def _is_hung_up(self) -> bool:
        poller = select.poll()  # Two threads may not use the same one.
        poller.register(self._master, select.POLLHUP)
        return bool(poller.poll(0))

    def _open_as_host(self) -> int | None:
        """None if a host has put the port in exclusive mode."""
        try:
            return os.open(self.device, os.O_RDONLY | os.O_NOCTTY)
        except OSError as error:
            if error.errno == errno.EBUSY:
                return None
            raise

    def _keep_usable(self) -> None:
        """Unlike a real port, it stays exclusive if its host is killed, so it is then replaced.

        Exclusive mode does not bind root.
        """
        while os.geteuid() != 0 and not self._closed.wait(_MENDING_SECONDS):
            with contextlib.suppress(OSError):
                if self._is_hung_up():
                    self._replace_if_stuck()

    def _replace_if_stuck(self) -> None:
        if (slave := self._open_as_host()) is not None:
            os.close(slave)
        elif self._is_hung_up():  # No host has opened it meanwhile.
            master, self.device = _new_terminal()
            os.dup2(master, self._master, inheritable=False)
            os.close(master)
            point_link(self._link, self.device)


def _new_terminal() -> tuple[int, str]:
    master, slave = os.openpty()
    tty.setraw(slave)
    device = os.ttyname(slave)
    os.close(slave)  # From here on, a hang-up on our side means that nobody has the port open.
    fcntl.ioctl(master, termios.TIOCPKT, struct.pack("i", 1))
    return master, device
