"""Emulated writers that keep a file and answer requests. They can be written on while unplugged."""

import contextlib
import socket
import threading
import time
from pathlib import Path

from cantosteno.devices.emulator.machine import POLL_SECONDS, Machine
from cantosteno.devices.emulator.terminal import Terminal
from cantosteno.devices.protocols.catalogue import DIALECTS
from cantosteno.devices.protocols.dialect import MOST_DATA, Dialect, PollRequest, Reply
from cantosteno.steno import Stroke

_NAP_SECONDS = 0.05  # how long unplugging may wait for the answering thread


class PolledWriter(Machine):
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.file = bytearray()  # As on a real writer, there is none until the first stroke.
        self._incoming = bytearray()
        self._host_has: int | None = None  # how much of the file, once it has reached the end
        self._last_offset: int | None = None

    def write(self, stroke: Stroke) -> None:
        self.file += self.dialect.encode_record(stroke)

    def wait_for_reader(self) -> None:
        while self._host_has is None:
            time.sleep(POLL_SECONDS)

    def wait_until_read(self) -> None:
        while self._host_has != len(self.file):
            time.sleep(POLL_SECONDS)

    def answer(self, data: bytes) -> bytes:
        """The bytes to send back for these from the host."""
        self._incoming += data
        packets = []
        while request := self.dialect.take_request(self._incoming):
            packets.append(self.dialect.encode_reply(request, self.reply_to(request)))
        return b"".join(packets)

    def reply_to(self, request: PollRequest) -> Reply:
        sequence, offset = request
        if not self.file:
            self._host_has = 0
            return Reply(sequence, refusal="no-file")
        data = b"" if offset is None else bytes(self.file[offset : offset + MOST_DATA])
        # Only by asking again does the host show that it heard where the file ends.
        if offset is not None and not data and offset == self._last_offset:
            self._host_has = offset
        self._last_offset = None if data else offset
        return Reply(sequence, data)

    def plug_in(self) -> None:
        self.plugged_in, self._host_has = True, None
        self._incoming.clear()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def unplug(self) -> None:
        self.plugged_in = False
        self._thread.join()

    def _serve(self) -> None:
        raise NotImplementedError


class StenturaWriter(PolledWriter):
    def __init__(self, link: Path | None) -> None:
        super().__init__(DIALECTS["stentura"])
        self._link = link
        self.plug_in()

    def plug_in(self) -> None:
        self._terminal = Terminal(self._link)
        self.port = str(self._link or self._terminal.device)
        super().plug_in()

    def _serve(self) -> None:
        while self.plugged_in:
            with contextlib.suppress(OSError):  # The host closed the port in mid-exchange.
                if data := self._terminal.read(_NAP_SECONDS):
                    self._terminal.write(self.answer(data))
        self._terminal.close()


class NetworkWriter(PolledWriter):
    """A Stenograph writer on Wi-Fi, at a port on this machine."""

    def __init__(self) -> None:
        super().__init__(DIALECTS["stenograph"])
        self._address = ("127.0.0.1", 0)
        self.plug_in()

    def plug_in(self) -> None:
        self._listener = socket.create_server(self._address)
        self._listener.settimeout(_NAP_SECONDS)
        self._address = self._listener.getsockname()
        self.port = "tcp:{}:{}".format(*self._address)
        super().plug_in()

    def _serve(self) -> None:
        with self._listener:
            while self.plugged_in:
                with contextlib.suppress(OSError), self._listener.accept()[0] as connection:
                    self._converse(connection)

    def _converse(self, connection: socket.socket) -> None:
        connection.settimeout(_NAP_SECONDS)
        while self.plugged_in:
            with contextlib.suppress(TimeoutError):
                if not (data := connection.recv(4096)):
                    return
                connection.sendall(self.answer(data))
