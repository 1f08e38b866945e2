"""Stenograph: over USB or TCP, a 32-byte little-endian header and then data, with no checksum.

The header is "SG", a sequence number, a type, the data's length and five parameters.
Each stroke is followed by four bytes of time, in a format that is not known.
"""

import struct
from typing import Any

from cantosteno.devices.protocols.dialect import (
    DRIVE,
    FILE_NAME,
    MOST_DATA,
    Dialect,
    PollRequest,
    Refusal,
    Reply,
)

USB_VENDOR = 0x112B

_HEADER = struct.Struct("<2sIHI2I12x")
_SYNC, _OPEN, _READ, _ERROR = b"SG", 0x11, 0x13, 0x06
_ERRORS: dict[int, Refusal] = {3: "unexplained", 8: "no-file", 9: "closed"}
LONGEST_PACKET = _HEADER.size + MOST_DATA


class Stenograph(Dialect):
    record_size = 8
    sequences = 2**32
    patience = 3.0

    def encode_request(self, request: PollRequest) -> bytes:
        if request.offset is None:
            return _packet(request.sequence, _OPEN, DRIVE, data=FILE_NAME.ljust(16, b"\0"))
        return _packet(request.sequence, _READ, request.offset, MOST_DATA)

    def take_reply(self, buffer: bytearray) -> Reply | None:
        if not (taken := _take(buffer)):
            return None
        (sequence, kind, code), data = taken
        if kind == _ERROR:
            return Reply(sequence, refusal=_ERRORS.get(code, "unexplained"))
        return Reply(sequence, data)

    def take_request(self, buffer: bytearray) -> PollRequest | None:
        if not (taken := _take(buffer)):
            return None
        sequence, kind, offset = taken[0]
        return PollRequest(sequence, offset if kind == _READ else None)

    def encode_reply(self, request: PollRequest, reply: Reply) -> bytes:
        for code, refusal in _ERRORS.items():
            if refusal == reply.refusal:
                return _packet(reply.sequence, _ERROR, code)
        return _packet(reply.sequence, _OPEN if request.offset is None else _READ, data=reply.data)


def _packet(sequence: int, kind: int, first: int = 0, second: int = 0, data: bytes = b"") -> bytes:
    return _HEADER.pack(_SYNC, sequence, kind, len(data), first, second) + data


def _take(buffer: bytearray) -> tuple[tuple[Any, ...], bytes] | None:
    while len(buffer) >= _HEADER.size:
        sync, sequence, kind, length, first, _ = _HEADER.unpack_from(buffer)
        if sync == _SYNC and length <= MOST_DATA:
            end = _HEADER.size + length
            if len(buffer) < end:
                return None
            data = bytes(buffer[_HEADER.size : end])
            del buffer[:end]
            return (sequence, kind, first), data
        del buffer[0]
    return None
