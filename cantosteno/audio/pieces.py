"""Adds pieces from a microphone to an Ogg Opus file (RFC 7845), one page for each.

A piece arrives as Opus packets of 20 ms, each after one byte that gives its length. The pages are
written here because no muxer can take up a file where a killed server left it.
"""

import os
import struct
import zlib
from collections.abc import Sequence
from pathlib import Path

from cantosteno.errors import CantostenoError
from cantosteno.files import make_private_folder, sync_folder

PACKET_MS = 20
MOST_PACKETS = 250  # An Ogg page has room for 255.
_LONGEST_PACKET = 254  # bytes, which is one segment of a page
_SAMPLES, _ENCODER_DELAY = 960, 312  # at 48 kHz
# The length in milliseconds of a frame in each of Opus's 32 configurations (RFC 6716, 3.1).
_FRAME_MS = (10, 20, 40, 60) * 3 + (10, 20) * 2 + (2.5, 5, 10, 20) * 4
_FIRST_PAGE = 2  # a flag in a page's header
_HEAD = b"OpusHead" + struct.pack("<BBHIhB", 1, 1, _ENCODER_DELAY, 48_000, 0, 0)
_TAGS = b"OpusTags" + struct.pack("<I10sI", 10, b"cantosteno", 0)
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def packets_in(piece: bytes) -> list[bytes]:
    packets, at = list[bytes](), 0
    while at < len(piece) and len(packets) < MOST_PACKETS:
        size = piece[at]
        packet, at = piece[at + 1 : at + 1 + size], at + 1 + size
        if not 0 < size == len(packet) <= _LONGEST_PACKET or _length_of(packet) != PACKET_MS:
            packets = []
            break
        packets.append(packet)
    if not packets or at < len(piece):
        raise CantostenoError(
            f"a piece is 1 to {MOST_PACKETS} Opus packets of {PACKET_MS} ms, each after its length",
            code="bad-piece",
        )
    return packets


def pages_for(packets: Sequence[bytes], pieces_before: int, length_before: int) -> bytes:
    """The bytes that add a piece to a file, or that start one."""
    headers = b"" if pieces_before else _page([_HEAD], 0, 0, _FIRST_PAGE) + _page([_TAGS], 1, 0)
    samples = (length_before // PACKET_MS + len(packets)) * _SAMPLES
    return headers + _page(packets, 2 + pieces_before, samples)


def write_at(path: Path, offset: int, content: bytes) -> None:
    """Whatever lies beyond `offset` was never recorded, and goes. It returns once synced."""
    make_private_folder(path.parent)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.seek(offset)
        file.write(content)
        file.truncate()
        os.fdatasync(file)
    if not offset:
        sync_folder(path.parent)


def _length_of(packet: bytes) -> float:
    code = packet[0] & 3
    frames = (1, 2, 2)[code] if code < 3 else sum(packet[1:2]) & 0x3F
    return frames * _FRAME_MS[packet[0] >> 3]


def _page(packets: Sequence[bytes], number: int, samples: int, flags: int = 0) -> bytes:
    head = b"OggS" + struct.pack("<BBqII", 0, flags, samples, 1, number)
    rest = bytes([len(packets), *map(len, packets)]) + b"".join(packets)
    return head + _checksum(head + bytes(4) + rest) + rest


def _checksum(page: bytes) -> bytes:
    """Ogg's CRC is zlib's, with the bits in the other order and neither end inverted."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4).translate(_MIRRORED)
