"""Writes one channel of samples as a file."""

from collections.abc import Iterable
from typing import IO

import av
import numpy as np
from numpy.typing import NDArray

from cantosteno.audio.formats import BITS_A_SECOND, ClipFormat
from cantosteno.record.store.side_files import GentleFile

Samples = NDArray[np.float32]

# Constrained, a loud or musical day takes no more room than a usual one.
_OPUS = {
    "b": str(BITS_A_SECOND),
    "application": "voip",
    "vbr": "constrained",
    "compression_level": "2",
}
_WAV_RATE, _OPUS_RATE = 24_000, 16_000


def encode(
    blocks: Iterable[Samples], rate: int, format_: ClipFormat, file: IO[bytes] | GentleFile
) -> int:
    """The same samples always give the same bytes. Returns how many there were."""
    is_wav, count = format_ == "wav", 0
    with av.open(file, "w", "wav" if is_wav else "ogg", {"fflags": "+bitexact"}) as container:
        if is_wav:
            stream = container.add_stream("pcm_s16le", _WAV_RATE, layout="mono")
        else:
            stream = container.add_stream("libopus", _OPUS_RATE, _OPUS, layout="mono")
        assert isinstance(stream, av.AudioStream)
        for block in blocks:
            frame = av.AudioFrame.from_ndarray(block.clip(-1, 1)[None], "flt", "mono")
            frame.sample_rate, frame.pts = rate, count
            container.mux(stream.encode(frame))
            count += len(block)
        container.mux(stream.encode(None))
    return count
