"""Turns a court's own recording into one channel of Opus, or refuses it."""

import hashlib
import os
import resource
from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from cantosteno.audio.encoding import Samples, encode
from cantosteno.audio.formats import LONGEST_FILE_HOURS, Converted
from cantosteno.errors import CantostenoError
from cantosteno.record.store.side_files import GentleFile

# No format that can name another file or an address is among these.
_OPENING = {"format_whitelist": "wav,w64,mp3,mov,asf,ogg,flac", "protocol_whitelist": "none"}
_RATE = 16_000
_LONGEST_SECONDS = LONGEST_FILE_HOURS * 3600
_RATES, _MOST_CHANNELS = range(4000, 384_001), 32
_MOST_MEMORY, _MOST_CPU_SECONDS = 2**30, 3600
_MOST_BAD_BYTES = 2048  # Tags between two joined MP3 files are no more than this.
_LONGEST_SKIP_SECONDS = 0.25
_HEAD_BYTES = 2**16
_WMA_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_OGG_PAGE, _OGG_HEADER_BYTES = b"OggS\0", 27
_OPPOSITE = -0.9  # the correlation of two channels that are one microphone, wired both ways


def cap_this_process() -> None:
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE")
    caps = {
        resource.RLIMIT_AS: in_use + _MOST_MEMORY,
        resource.RLIMIT_CPU: _MOST_CPU_SECONDS,
        resource.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        _, hard = resource.getrlimit(kind)
        resource.setrlimit(kind, (cap if hard == resource.RLIM_INFINITY else min(cap, hard), hard))


def convert(source: Path, target: Path) -> Converted:
    with source.open("rb") as given, target.open("w+b") as file:
        size, least = source.stat().st_size, _least_size(given)
        if size < least:
            raise _damaged("it is cut short")
        # A recorder that lost power leaves more sound in a WAV file than its header says.
        options = _OPENING | ({"ignore_length": "1"} if 0 < least < size - _HEAD_BYTES else {})
        given.seek(0)
        try:
            container = av.open(given, "r", options=options)
        except (av.FFmpegError, OSError, MemoryError):
            raise _not_audio() from None
        with container:
            count = encode(_mixed(container), _RATE, "opus", GentleFile(file))
        size = file.tell()
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        os.fsync(file)
    return Converted(count * 1000 // _RATE, size, digest)


def _least_size(file: IO[bytes]) -> int:
    """By its own account, or 0. FFmpeg would take half of a WAV, WMA or Ogg file for all."""
    head = file.read(_HEAD_BYTES)
    if head.startswith(_OGG_PAGE):
        return _end_of_last_page(file)
    if head.startswith(b"RIFF"):
        stated = int.from_bytes(head[4:8], "little")
        # A file that was written to a pipe gives a size close to 2 or 4 GB.
        if abs(stated - 2**31) < 2**16 or stated > 2**32 - 2**16:
            return 0
    elif (at := head.find(_WMA_PROPERTIES)) >= 0:
        stated = int.from_bytes(head[at + 40 : at + 48], "little")
    else:
        return 0
    return max(0, stated - _MOST_BAD_BYTES)  # Some programs miscount their own headers.


def _end_of_last_page(file: IO[bytes]) -> int:
    """An Ogg page's header ends with the number of its segments, and their sizes follow."""
    offset = file.seek(max(0, file.seek(0, os.SEEK_END) - _HEAD_BYTES))
    before, found, rest = file.read().rpartition(_OGG_PAGE)
    page = (found + rest).ljust(_OGG_HEADER_BYTES, b"\0")
    body = _OGG_HEADER_BYTES + page[_OGG_HEADER_BYTES - 1]
    return offset + len(before) + body + sum(page[_OGG_HEADER_BYTES:body]) if found else 0


def _mixed(container: InputContainer) -> Iterator[Samples]:
    count = 0
    try:
        for _, frames in groupby(_frames(container), _shape_of):
            resampler = av.AudioResampler("flt", rate=_RATE, frame_size=5 * _RATE)
            for block in chain.from_iterable(map(resampler.resample, chain(frames, [None]))):
                if (count := count + block.samples) > _LONGEST_SECONDS * _RATE:
                    raise _too_long()
                yield _as_one(np.nan_to_num(block.to_ndarray().reshape(block.samples, -1)))
    except (av.FFmpegError, MemoryError):
        raise _damaged(f"it cannot be decoded after {_clock(count / _RATE)}") from None
    if count < _RATE // 10:
        raise _damaged("it holds no sound")


def _as_one(channels: Samples) -> Samples:
    """Every channel counts alike, since each is a microphone. A usual downmix would drop some."""
    products = channels.T @ channels
    levels = np.sqrt(products.diagonal())
    loudest = levels.argmax()
    signs = np.where(products[loudest] < _OPPOSITE * levels[loudest] * levels, -1, 1)
    # One voice is seldom loud at more than two microphones. Where it is, the sum is turned down.
    mixed: Samples = channels @ (signs / min(2, len(signs))).astype(np.float32)
    return mixed / max(1.0, float(np.abs(mixed).max()))


def _shape_of(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    """A part that is missing would move all later sound, perhaps from off the record onto it."""
    stream, declared = _only_track(container), (container.duration or 0) / av.time_base
    # Only the header that gives an MP3's length also gives its encoder's delay.
    is_estimate = container.format.name == "mp3" and not stream.start_time
    if declared > _LONGEST_SECONDS + 1 and not is_estimate:
        raise _too_long()
    seconds, bad_bytes, expected = 0.0, 0, None
    for packet in container.demux(stream):
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            bad_bytes += packet.size
            continue
        for frame in frames:
            has_skipped = expected and frame.time and frame.time - expected > _LONGEST_SKIP_SECONDS
            if bad_bytes > _MOST_BAD_BYTES or has_skipped:
                raise _damaged(f"a part is missing at {_clock(seconds)}")
            if frame.sample_rate not in _RATES or frame.layout.nb_channels > _MOST_CHANNELS:
                raise _damaged("its sample rate or its number of channels is impossible")
            length = frame.samples / frame.sample_rate
            seconds, expected = seconds + length, frame.time and frame.time + length
            yield frame
    if declared - seconds > 1 and not is_estimate:
        raise _damaged(f"it stops at {_clock(seconds)} of {_clock(declared)}")


def _only_track(container: InputContainer) -> av.AudioStream:
    tracks = container.streams.audio
    if not tracks or not tracks[0].codec_context:
        raise _not_audio()
    if len(tracks) > 1:
        raise CantostenoError(
            f"the file has {len(tracks)} separate tracks: save it as one, with any channels",
            code="several-tracks",
        )
    return tracks[0]


def _clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def _not_audio() -> CantostenoError:
    return CantostenoError(
        "the file is damaged, or is not WAV, MP3, M4A, WMA, Ogg or FLAC", code="not-audio"
    )


def _damaged(cause: str) -> CantostenoError:
    return CantostenoError(f"the recording is damaged: {cause}", code="audio-damaged")


def _too_long() -> CantostenoError:
    return CantostenoError(
        f"the recording is longer than the limit of {LONGEST_FILE_HOURS} hours",
        code="audio-too-long",
        hours=LONGEST_FILE_HOURS,
    )
