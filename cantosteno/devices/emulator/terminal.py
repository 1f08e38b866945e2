"""The writer's end of a pseudo-terminal."""

import fcntl
import os
import select
import struct
import termios
import time
import tty

from cantosteno.devices.emulator.machine import POLL_SECONDS

_SET_UP_SECONDS = 1.0


class Terminal:
    def __init__(self) -> None:
        self._master, slave = os.openpty()
        tty.setraw(slave)
        self.device = os.ttyname(slave)
        os.close(slave)  # From here on, a hang-up on our side means that nobody has the port open.
        fcntl.ioctl(self._master, termios.TIOCPKT, struct.pack("i", 1))
        self._poller = select.poll()
        self._poller.register(self._master, select.POLLIN)
        self._reader_is_ready = False

    def close(self) -> None:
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
            slave = os.open(self.device, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
            waiting = select.poll()  # Polling also waits for bytes that are still on their way.
            waiting.register(slave, select.POLLIN)
            unread = waiting.poll(0)
            os.close(slave)
            if not unread:
                return

    def _is_hung_up(self) -> bool:
        return any(events & select.POLLHUP for _, events in self._poller.poll(0))
