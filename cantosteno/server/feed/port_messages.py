"""What a page and the server say about a writer that is plugged into the browser.

docs/browser-writer.md describes each message. Bytes are written in hexadecimal.
"""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from cantosteno.devices.timed_bytes import Chunk, PortEvent
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.feed.messages import Message
from cantosteno.writers import ProtocolName, StreamProtocol

_Hex = Annotated[str, Field(pattern="^([0-9a-f]{2})*$")]
_Time = Annotated[int, Field(ge=0, le=ENDLESS)]
_RandomId = Annotated[str, Field(pattern=r"^[\w-]{8,64}$")]


class PortMessage(BaseModel):
    """How the page's port stands. It is sent at each change, and on each new connection."""

    type: Literal["port"]
    job: Literal["none", "detect", "listen", "poll"]
    state: Literal["open", "absent", "busy", "ambiguous"] = "open"
    writer: _RandomId | None = None
    held_ms: _Time = 0  # how long this page has had the writer


class HeardMessage(BaseModel):
    """Bytes that answer the server, while it detects the protocol or polls."""

    type: Literal["heard"]
    bytes: _Hex


class SentChunk(BaseModel):
    event: PortEvent
    time: _Time | None
    bytes: _Hex = ""

    def decoded(self) -> Chunk:
        return Chunk(self.event, self.time, bytes.fromhex(self.bytes))


class _Chunks(BaseModel):
    protocol: Literal[StreamProtocol, "plover-hid"]
    chunks: Annotated[list[SentChunk], Field(min_length=1)]


class ChunksMessage(_Chunks):
    """Timed bytes that belong to no hearing."""

    type: Literal["chunks"]


class BytesMessage(_Chunks):
    """Timed bytes from the outbox. Sending the same ones again is harmless."""

    type: Literal["bytes"]
    writer: _RandomId
    epoch: _RandomId
    first: Annotated[int, Field(ge=1, le=2**48)]
    place: Annotated[str, Field(max_length=2000)] | None = None  # as `saved` last gave it


class ListenAt(Message, frozen=True, tag="listen-at"):
    baud: int
    misses: int  # how many times something other than the test stroke has come


class ToWriter(Message, frozen=True, tag="to-writer"):
    bytes: str


class Detected(Message, frozen=True, tag="detected"):
    protocol: ProtocolName
    baud: int
    polled: bool
    quiet_ms: int | None  # the silence that ends a stroke, if one does


class BytesSaved(Message, frozen=True, tag="saved"):
    epoch: str
    through: int
    place: str


class StrokeRead(Message, frozen=True, tag="stroke"):
    keys: list[str]
    steno: str
    time: int | None
