"""Emulated writers that send each stroke as it is written, and keep nothing."""

import contextlib
import fcntl
import itertools
import os
import shutil
import tempfile
import termios
import time
from pathlib import Path

from cantosteno.devices.emulator.machine import POLL_SECONDS, Machine, point_link
from cantosteno.devices.emulator.terminal import Terminal
from cantosteno.devices.protocols.catalogue import STREAMS
from cantosteno.devices.protocols.plover_hid import REPORT_SIZE, PloverHid
from cantosteno.steno import Stroke


class SerialWriter(Machine):
    def __init__(self, protocol: str, link: Path | None) -> None:
        self._encode, self._link, self._numbers = STREAMS[protocol].encode, link, itertools.count(1)
        self.plug_in()

    def plug_in(self) -> None:
        self.terminal = Terminal(self._link)
        self.port, self.plugged_in = str(self._link or self.terminal.device), True

    def unplug(self) -> None:
        self.terminal.close()
        self.plugged_in = False

    def write(self, stroke: Stroke) -> None:
        self.terminal.write(self._encode(stroke, next(self._numbers)))

    def wait_for_reader(self) -> None:
        self.terminal.wait_for_reader()

    def wait_until_read(self) -> None:
        self.terminal.wait_until_read()


class HidWriter(Machine):
    """A named pipe in packet mode, which reads as a hidraw device does: a report at a time."""

    def __init__(self, link: Path | None) -> None:
        self._link = link
        self._pipe: int | None = None
        self.plug_in()

    def plug_in(self) -> None:
        self._device = Path(tempfile.mkdtemp(prefix="cantosteno-"), "hidraw")
        os.mkfifo(self._device, 0o600)
        point_link(self._link, str(self._device))
        self.port, self.plugged_in = str(self._link or self._device), True

    def unplug(self) -> None:
        point_link(self._link, None)
        self._connect()  # A reader notices a hang-up only after a writer has been there.
        shutil.rmtree(self._device.parent)
        self._disconnect()
        self.plugged_in = False

    def write(self, stroke: Stroke) -> None:
        reports = PloverHid.encode(stroke)
        try:
            assert self._pipe is not None
            os.write(self._pipe, reports[:REPORT_SIZE])
            os.write(self._pipe, reports[REPORT_SIZE:])
        except BrokenPipeError:
            self._disconnect()

    def wait_for_reader(self) -> None:
        while not self._connect():
            time.sleep(POLL_SECONDS)

    def wait_until_read(self) -> None:
        while self._pipe is not None and any(fcntl.ioctl(self._pipe, termios.FIONREAD, bytes(4))):
            time.sleep(POLL_SECONDS)

    def _connect(self) -> bool:
        if self._pipe is None:
            with contextlib.suppress(OSError):  # Nobody is reading.
                self._pipe = os.open(self._device, os.O_WRONLY | os.O_NONBLOCK)
                fcntl.fcntl(self._pipe, fcntl.F_SETFL, os.O_DIRECT)
        return self._pipe is not None

    def _disconnect(self) -> None:
        if self._pipe is not None:
            os.close(self._pipe)
            self._pipe = None
