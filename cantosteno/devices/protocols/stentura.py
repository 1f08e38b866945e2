"""Stentura: over serial, little-endian packets that start with 01.

The header has a sequence number, the whole length, an action and parameters, then its own CRC.
Data may follow, with another CRC. Action 3 deletes a file on the writer, and is never sent.
"""

import struct
from typing import Any

from cantosteno.devices.protocols.dialect import (
    DRIVE,
    FILE_NAME,
    MOST_DATA,
    Dialect,
    PollRequest,
    Reply,
)

_START, _OPEN, _READ = b"\x01", 0x0A, 0x0B
_REQUEST = struct.Struct("<BHH5H")  # sequence, length, action, p1 to p5
_REPLY = struct.Struct("<BHHH2H")  # sequence, length, action, error, p1, p2
_FRAMING = 3  # the start byte and the header's CRC


class Stentura(Dialect):
    record_size = 4
    sequences = 256
    patience = 1.0
    warm_up = 1.0
    may_ignore_offsets = True

    def encode_request(self, request: PollRequest) -> bytes:
        if request.offset is None:
            return _packet(_REQUEST, request.sequence, (_OPEN, DRIVE, 0, 0, 0, 0), FILE_NAME)
        place = divmod(request.offset, MOST_DATA)
        return _packet(_REQUEST, request.sequence, (_READ, 1, 0, MOST_DATA, *place))

    def take_reply(self, buffer: bytearray) -> Reply | None:
        while taken := _take(_REPLY, buffer):
            (sequence, _, action, error, count, _), data = taken
            if error:
                return Reply(sequence, refusal="unexplained")
            if action != _READ or count == len(data):
                return Reply(sequence, data)
        return None

    def take_request(self, buffer: bytearray) -> PollRequest | None:
        if not (taken := _take(_REQUEST, buffer)):
            return None
        sequence, _, action, *_, block, rest = taken[0]
        return PollRequest(sequence, block * MOST_DATA + rest if action == _READ else None)

    def encode_reply(self, request: PollRequest, reply: Reply) -> bytes:
        action = _OPEN if request.offset is None else _READ
        fields = (action, int(reply.refusal is not None), len(reply.data), 0)
        return _packet(_REPLY, reply.sequence, fields, reply.data)


def crc(data: bytes | bytearray) -> bytes:
    """CRC-16/ARC, low byte first."""
    value = 0
    for byte in data:
        value ^= byte
        for _ in range(8):
            value = value >> 1 ^ (0xA001 if value & 1 else 0)
    return value.to_bytes(2, "little")


def _packet(
    layout: struct.Struct, sequence: int, fields: tuple[int, ...], data: bytes = b""
) -> bytes:
    body = data and data + crc(data)
    header = layout.pack(sequence, layout.size + _FRAMING + len(body), *fields)
    return _START + header + crc(header) + body


def _take(layout: struct.Struct, buffer: bytearray) -> tuple[tuple[Any, ...], bytes] | None:
    size = layout.size + _FRAMING
    while len(buffer) >= size:
        header = buffer[1 : size - 2]
        if buffer.startswith(_START) and crc(header) == buffer[size - 2 : size]:
            fields = layout.unpack(header)
            length = fields[1]
            if len(buffer) < length <= size + MOST_DATA + 2:
                return None
            body = buffer[size:length]
            if length == size or crc(body[:-2]) == body[-2:]:
                del buffer[:length]
                return fields, bytes(body[:-2])
        del buffer[0]
    return None
