"""Writes one WebSocket frame to many viewers, going round the ASGI layer's per-client cost."""

import os
import socket
from collections.abc import MutableMapping
from typing import Any

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Close, Frame, Opcode
from websockets.http11 import Request

from cantosteno.server import metrics
from cantosteno.server.net.listener import vouch_for
from cantosteno.server.net.pacing import give_way

UNAUTHORISED, REFUSED, TRY_AGAIN = 4401, 1008, 1013  # close codes

_SCOPE_KEY = "cantosteno.socket"
# With the kernel's buffer left to grow, a stalled viewer would go unnoticed for hours.
_KERNEL_BUFFER = 64 * 1024
_SLICE = 2048  # bytes; one read can hold enough tiny frames to take a third of a second
_MOST_UNSENT = 1024 * 1024
_MOST_CHATTER = 100  # pings, pongs and fragments in a second; uvicorn itself limits none


def frame(payload: bytes) -> bytes:
    return Frame(Opcode.TEXT, payload).serialize(mask=False)


class ViewerSocket(WebSocketsSansIOProtocol):
    """A viewer's WebSocket, which can be given frames that are already made.

    It leans on uvicorn's internals, which is why uvicorn is pinned. Compression must be off.
    """

    _is_admitted = False
    _second = _chatter = 0
    _unread = b""
    _descriptor = 0  # of an admitted socket with no TLS, which can be written to directly

    @staticmethod
    def of(scope: MutableMapping[str, Any]) -> "ViewerSocket":
        connection: ViewerSocket = scope["state"][_SCOPE_KEY]
        return connection

    def handle_connect(self, event: Request) -> None:
        self.app_state = {**self.app_state, _SCOPE_KEY: self}
        self.transport.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_BUFFER
        )
        super().handle_connect(event)

    def data_received(self, data: bytes) -> None:
        if not self._unread and len(data) <= _SLICE:
            super().data_received(data)
            return
        if not self._unread:
            self._slicing = self.loop.create_task(self._read_in_slices())
        self._unread += data
        self.transport.pause_reading()

    async def receive(self) -> Any:
        message = await super().receive()
        if self._unread and not self.transport.is_closing():
            self.transport.pause_reading()  # uvicorn may just have resumed it.
        return message

    async def _read_in_slices(self) -> None:
        while self._unread:
            await give_way("long reads")
            if self.transport.is_closing():
                return
            piece, self._unread = self._unread[:_SLICE], self._unread[_SLICE:]
            super().data_received(piece)
        if not (self.read_paused or self.transport.is_closing()):
            self.transport.resume_reading()

    def handle_events(self) -> None:
        if (second := int(self.loop.time())) != self._second:
            self._second, self._chatter = second, 0
        frames = (event for event in self.conn.events if isinstance(event, Frame))
        self._chatter += sum(each.opcode not in (Opcode.TEXT, Opcode.BINARY) for each in frames)
        if self._chatter > _MOST_CHATTER:
            self._cut_off("flooding")
        else:
            super().handle_events()

    def write(self, framed: bytes) -> None:
        """Never waits. A viewer that has stopped reading is cut off, and catches up afresh."""
        transport = self.transport
        if transport.is_closing() or self.close_sent:
            return
        waiting = transport.get_write_buffer_size()
        if self._descriptor and not waiting:  # The transport's own write costs a fifth more.
            try:
                if (sent := os.write(self._descriptor, framed)) == len(framed):
                    return
                framed = framed[sent:]
            except OSError:
                pass  # The transport waits for room, or finds that the viewer has gone.
        elif not self._is_admitted:
            self._admit()
        if waiting > _MOST_UNSENT:
            self._cut_off("stalled")
        else:
            transport.write(framed)

    def _admit(self) -> None:
        """Nobody is sent anything before showing a link."""
        self._is_admitted = True
        vouch_for(self.app_state)
        if not self.transport.get_extra_info("sslcontext"):
            self._descriptor = self.transport.get_extra_info("socket").fileno()

    def _cut_off(self, reason: str) -> None:
        metrics.CUT_OFF.labels(reason).inc()
        self.transport.abort()

    def dismiss(self, code: int, reason: str) -> None:
        """Close it now, without waiting for the viewer to agree."""
        self.write(Frame(Opcode.CLOSE, Close(code, reason).serialize()).serialize(mask=False))
        self.close_sent = True
        self.transport.close()
