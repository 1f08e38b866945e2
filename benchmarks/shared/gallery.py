"""Viewers that only count what arrives, so that a thousand leave the server its share of a core."""

import json
import select
import socket
import time
from collections import Counter

from support.live import PATIENCE, Court
from websockets.frames import Frame, Opcode

PATCH, TAPE_LINE = b'"type":"patch"', b'"steno":'
_HANDSHAKE = (
    b"GET /feed HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_PING = b"\x89\x04"  # No JSON text has the second byte.


def masked(payload: bytes, opcode: Opcode = Opcode.TEXT) -> bytes:
    return Frame(opcode, payload).serialize(mask=True)


def connect(port: int, token: str) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), PATIENCE)
    connection.sendall(_HANDSHAKE)
    connection.recv(4096)
    if token:
        connection.sendall(masked(json.dumps({"token": token, "older": False}).encode()))
    return connection


class Gallery:
    """It counts `mark` on each socket. A reporter's tape line is sent after every patch."""

    def __init__(self, mark: bytes = TAPE_LINE) -> None:
        self._mark, self._poller = mark, select.epoll()
        self._sockets: dict[int, socket.socket] = {}
        self._ends: dict[int, bytes] = {}  # A mark may be split between two reads.
        self.marks: Counter[int] = Counter()  # by seat
        self.arrivals: list[tuple[int, float]] = []  # each mark's seat and time
        self.messages = self.bytes = self._awaited = 0

    def __enter__(self) -> "Gallery":
        return self

    def __exit__(self, *_: object) -> None:
        for connection in self._sockets.values():
            connection.close()

    def seat(self, connection: socket.socket) -> int:
        self._sockets[connection.fileno()], self._ends[connection.fileno()] = connection, b""
        self._poller.register(connection, select.EPOLLIN)
        return connection.fileno()

    def join(self, court: Court, role: str, hearing: str = "hearing", count: int = 1) -> int:
        """Returns the last one's seat, once all have their first lines."""
        token = court.token(role, hearing)
        for _ in range(count):
            connection = connect(court.port, token)
            connection.recv(1, socket.MSG_PEEK)
            seat = self.seat(connection)
        return seat

    def settle(self) -> "Gallery":
        """Read until it is quiet, and count from nothing."""
        while self.read(0.05):
            pass
        self.marks.clear()
        self.arrivals.clear()
        self.messages = self.bytes = self._awaited = 0
        return self

    def read(self, seconds: float) -> bool:
        for seat, _ in (ready := self._poller.poll(seconds)):
            data = self._sockets[seat].recv(2**20)
            assert data, "a viewer was cut off"
            if found := (self._ends[seat] + data).count(self._mark):
                self.marks[seat] += found
                self.arrivals += [(seat, time.perf_counter())] * found
            self._ends[seat] = data[1 - len(self._mark) :]
            self.messages += data.count(b'{"type":')
            self.bytes += len(data)
            if (at := data.find(_PING)) >= 0:
                self._sockets[seat].sendall(masked(data[at + 2 : at + 6], Opcode.PONG))
        return bool(ready)

    def wait(self, more: int = 1) -> None:
        """For so many more marks in all."""
        self._awaited, deadline = self._awaited + more, time.monotonic() + PATIENCE
        while len(self.arrivals) < self._awaited:
            assert time.monotonic() < deadline, "a stroke never arrived"
            self.read(1)
