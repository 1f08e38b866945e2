"""Writes one WebSocket frame to many viewers, going round the ASGI layer's per-client cost."""

import socket
from collections.abc import MutableMapping
from typing import Any

import msgspec
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Close, Frame, Opcode
from websockets.http11 import Request

UNAUTHORISED, REFUSED, TRY_AGAIN = 4401, 1008, 1013  # close codes

_SCOPE_KEY = "cantosteno.socket"
# With the kernel's buffer left to grow, a stalled viewer would go unnoticed for hours.
_KERNEL_BUFFER = 64 * 1024
_MOST_UNSENT = 1024 * 1024


def frame(message: object) -> bytes:
    return Frame(Opcode.TEXT, msgspec.json.encode(message)).serialize(mask=False)


class ViewerSocket(WebSocketsSansIOProtocol):
    """Leans on uvicorn's internals, which is why uvicorn is pinned. Compression must be off."""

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

    def tell(self, message: object) -> None:
        self.write(frame(message))

    def write(self, framed: bytes) -> None:
        """Never waits. A viewer that has stopped reading is cut off, and catches up afresh."""
        if self.transport.is_closing() or self.close_sent:
            return
        if not self.writable.is_set() and self.transport.get_write_buffer_size() > _MOST_UNSENT:
            self.transport.abort()
        else:
            self.transport.write(framed)

    def dismiss(self, code: int, reason: str) -> None:
        """Close it now, without waiting for the viewer to agree."""
        self.write(Frame(Opcode.CLOSE, Close(code, reason).serialize()).serialize(mask=False))
        self.close_sent = True
        self.transport.close()
