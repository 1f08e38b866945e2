"""Makes a clip from cuts. It is always decoded and encoded afresh, and silent outside them."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import av
import numpy as np

from cantosteno.audio.encoding import Samples, encode
from cantosteno.audio.formats import ClipFormat, Cut
from cantosteno.errors import UnavailableError
from cantosteno.record.store.side_files import GentleFile

_RATE = 48_000  # at which Opus is decoded
_PER_MS = _RATE // 1000
_BLOCK_MS = 30_000
_RUN_UP = 200 * _PER_MS  # A decoder takes 80 ms to settle after a seek.


def clip(cuts: Sequence[Cut], period: tuple[int, int], format_: ClipFormat) -> bytes:
    encode(_blocks(cuts, *period), _RATE, format_, file := io.BytesIO())
    return file.getvalue()


def save_clip(cuts: Sequence[Cut], period: tuple[int, int], path: Path) -> None:
    with path.open("wb") as file:
        encode(_blocks(cuts, *period), _RATE, "opus", GentleFile(file))


def _blocks(cuts: Sequence[Cut], start: int, end: int) -> Iterator[Samples]:
    for low in range(start, end, _BLOCK_MS):
        high = min(low + _BLOCK_MS, end)
        block = np.zeros((high - low) * _PER_MS, np.float32)
        for cut in cuts:
            first, last = max(low, cut.start), min(high, cut.end)
            if first < last:
                block[(first - low) * _PER_MS : (last - low) * _PER_MS] = _sound(cut, first, last)
        yield block


def _sound(cut: Cut, start: int, end: int) -> Samples:
    first, count = (start - cut.file_start) * _PER_MS, (end - start) * _PER_MS
    if cut.rate == 1:
        return _read(cut.file, first, count)
    places = (first + np.arange(count)) / cut.rate
    lowest = int(places[0])
    samples = _read(cut.file, lowest, int(places[-1]) - lowest + 2)
    return np.interp(places - lowest, np.arange(len(samples)), samples).astype(np.float32)


def _read(file: str, first: int, count: int) -> Samples:
    """A packet that cannot be decoded is silent, and leaves the others in their places."""
    samples = np.zeros(count, np.float32)
    try:
        with av.open(file, format="ogg") as container:
            stream = container.streams.audio[0]
            if first > _RUN_UP:
                container.seek(first - _RUN_UP, stream=stream)
            for packet in container.demux(stream):
                if packet.pts is None or packet.pts >= first + count:
                    break
                if packet.pts >= first - _RUN_UP:
                    _decode_into(samples, packet, first)
    except (av.FFmpegError, IndexError):
        raise UnavailableError(
            f"the recording {Path(file).name} is missing or damaged: run `cantosteno verify`"
        ) from None
    return samples


def _decode_into(samples: Samples, packet: "av.Packet[av.AudioStream]", first: int) -> None:
    try:
        frames = packet.decode()
    except av.InvalidDataError:
        return
    for frame in frames:
        at = (frame.pts or 0) - first
        part = frame.to_ndarray()[0, max(0, -at) : max(0, len(samples) - at)]
        samples[max(0, at) : max(0, at) + len(part)] = part
