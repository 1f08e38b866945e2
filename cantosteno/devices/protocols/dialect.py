"""What the polled protocols share: the host opens the writer's real-time file and reads from it.

A dialect does no I/O. It has both halves of the conversation, the writer's for the emulator.
"""

from typing import Literal, NamedTuple

from cantosteno.devices.protocols.parser import bits_for, keys_in
from cantosteno.steno import STANDARD_KEYS, Gap, Stroke

FILE_NAME, DRIVE, MOST_DATA = b"REALTIME.000", ord("A"), 512

_KEYS = ["^", *STANDARD_KEYS]  # six to a byte, below two bits that are always set
_ROWS = [_KEYS[start : start + 6] for start in range(0, len(_KEYS), 6)]
_MARK = 0xC0

# There is no file yet; the file has ended for good; or the writer does not say why.
Refusal = Literal["no-file", "closed", "unexplained"]


class PollRequest(NamedTuple):
    sequence: int
    offset: int | None = None  # None opens the file.


class Reply(NamedTuple):
    sequence: int
    data: bytes = b""
    refusal: Refusal | None = None


class Dialect:
    """The `take` methods remove a whole packet, and any damage before it, from the buffer."""

    baud = 9600
    record_size: int
    sequences: int  # how many there are before they wrap
    patience: float  # seconds to wait for a reply
    warm_up = 0.0  # seconds between opening the port and the first request
    may_ignore_offsets = False

    def encode_request(self, request: PollRequest) -> bytes:
        raise NotImplementedError

    def take_reply(self, buffer: bytearray) -> Reply | None:
        raise NotImplementedError

    def take_request(self, buffer: bytearray) -> PollRequest | None:
        raise NotImplementedError

    def encode_reply(self, request: PollRequest, reply: Reply) -> bytes:
        raise NotImplementedError

    def decode_record(self, record: bytes) -> Stroke | Gap:
        rows = list(zip(record, _ROWS, strict=False))
        if any(byte < _MARK for byte, _ in rows):
            return Gap("damage")
        return Stroke.of(key for byte, row in rows for key in keys_in(byte, row))

    def encode_record(self, stroke: Stroke) -> bytes:
        keys = stroke.keys | stroke.standard_keys
        return bytes(_MARK | bits_for(keys, row) for row in _ROWS).ljust(self.record_size, b"\0")
