"""Writes one WebSocket frame to many viewers, going round the ASGI layer's per-client cost."""

import socket
from collections.abc import MutableMapping
from typing import Any

import msgspec
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Close, Frame, Opcode
from websockets.http11 import Request

from cantosteno.server import metrics
from cantosteno.server.door import vouch_for

UNAUTHORISED, REFUSED, TRY_AGAIN = 4401, 1008, 1013  # close codes

_SCOPE_KEY = "cantosteno.socket"
# Left to grow, the kernel's buffers would hide a stalled viewer for hours, and gather a flood
# into reads that each hold the event loop for long.
_KERNEL_BUFFERS = {socket.SO_SNDBUF: 64 * 1024, socket.SO_RCVBUF: 8 * 1024}
_MOST_UNSENT = 1024 * 1024
_MOST_CHATTER = 100  # pings, pongs and fragments in a second; uvicorn itself limits none


def frame(message: object) -> bytes:
    return Frame(Opcode.TEXT, msgspec.json.encode(message)).serialize(mask=False)


class ViewerSocket(WebSocketsSansIOProtocol):
    """Leans on uvicorn's internals, which is why uvicorn is pinned. Compression must be off."""

    _is_admitted = False
    _second = _chatter = 0

    @staticmethod
    def of(scope: MutableMapping[str, Any]) -> "ViewerSocket":
        connection: ViewerSocket = scope["state"][_SCOPE_KEY]
        return connection

    def handle_connect(self, event: Request) -> None:
        self.app_state = {**self.app_state, _SCOPE_KEY: self}
        for buffer, size in _KERNEL_BUFFERS.items():
            self.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, buffer, size)
        super().handle_connect(event)

    def handle_events(self) -> None:
        if (second := int(self.loop.time())) != self._second:
            self._second, self._chatter = second, 0
        frames = (event for event in self.conn.events if isinstance(event, Frame))
        self._chatter += sum(each.opcode not in (Opcode.TEXT, Opcode.BINARY) for each in frames)
        if self._chatter > _MOST_CHATTER:
            self._cut_off("flooding")
        else:
            super().handle_events()

    def tell(self, message: object) -> None:
        self.write(frame(message))

    def write(self, framed: bytes) -> None:
        """Never waits. A viewer that has stopped reading is cut off, and catches up afresh."""
        if self.transport.is_closing() or self.close_sent:
            return
        if not self._is_admitted:  # Nobody is sent anything before showing a link.
            self._is_admitted = True
            vouch_for(self.app_state)
        if not self.writable.is_set() and self.transport.get_write_buffer_size() > _MOST_UNSENT:
            self._cut_off("stalled")
        else:
            self.transport.write(framed)

    def _cut_off(self, reason: str) -> None:
        metrics.CUT_OFF.labels(reason).inc()
        self.transport.abort()

    def dismiss(self, code: int, reason: str) -> None:
        """Close it now, without waiting for the viewer to agree."""
        self.write(Frame(Opcode.CLOSE, Close(code, reason).serialize()).serialize(mask=False))
        self.close_sent = True
        self.transport.close()
