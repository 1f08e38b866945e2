"""Makes sound in each format, and finds what a clip holds."""

import io
from itertools import pairwise

import av
import numpy as np

RATE = 48_000
CODECS = {
    "wav": ("wav", "pcm_s16le"),
    "mp3": ("mp3", "libmp3lame"),
    "m4a": ("ipod", "aac"),
    "wma": ("asf", "wmav2"),
    "ogg": ("ogg", "vorbis"),
    "opus": ("ogg", "libopus"),
    "flac": ("flac", "flac"),
}


def tones(seconds, *notes, rate=RATE):
    """Each note is its start and end in seconds, and its pitch."""
    samples = np.zeros(round(seconds * rate), np.float32)
    for start, end, pitch in notes:
        places = np.arange(round(start * rate), round(end * rate))
        samples[places] += 0.5 * np.sin(2 * np.pi * pitch / rate * places)
    return samples


def frame_of(channels, layout="mono", rate=RATE):
    interleaved = np.stack(channels, axis=1).reshape(1, -1)
    frame = av.AudioFrame.from_ndarray(interleaved, "flt", layout)
    frame.sample_rate = rate
    return frame


def saved_as(kind, *channels, layout="mono", rate=RATE, tags=None):
    container_name, codec = CODECS[kind]
    with av.open(file := io.BytesIO(), "w", container_name) as container:
        container.metadata.update(tags or {})
        options = {"b": "64000", "strict": "experimental"}
        stream = container.add_stream(codec, rate, options, layout=layout)
        frame = frame_of(channels, layout, rate)
        frame.pts = 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def packets_of(samples):
    """As a browser encodes them."""
    encoder = av.CodecContext.create("libopus", "w")
    encoder.sample_rate, encoder.layout, encoder.format = RATE, "mono", "flt"
    encoder.bit_rate, encoder.options = 24_000, {"vbr": "off", "compression_level": "2"}
    return [bytes(packet) for packet in encoder.encode(frame_of([samples]))]


def piece_of(packets):
    return b"".join(bytes([len(packet)]) + packet for packet in packets)


def decoded(content):
    resampler = av.AudioResampler("flt", "mono", RATE)
    with av.open(io.BytesIO(content)) as container:
        frames = [*container.decode(audio=0), None]
    return np.concatenate([b.to_ndarray()[0] for f in frames for b in resampler.resample(f)])


def notes_in(samples, loudness=0.03):
    """Each stretch of sound's start and end in seconds, and its pitch to the nearest 50 Hz."""
    step = RATE // 100
    is_loud = np.abs(samples[: len(samples) // step * step]).reshape(-1, step).max(1) > loudness
    edges = np.flatnonzero(np.diff(is_loud, prepend=False, append=False))
    notes = []
    for start, end in [*pairwise(edges)][::2]:
        spectrum = np.abs(np.fft.rfft(samples[start * step : end * step], RATE))
        notes.append((start / 100, end / 100, round(spectrum.argmax() / 50) * 50))
    return notes


def strength_of(pitch, samples):
    """The greatest amplitude that this pitch has in any twentieth of a second."""
    step = RATE // 20
    windows = np.pad(samples, (0, -len(samples) % step)).reshape(-1, step) * np.hanning(step)
    wave = np.exp(2j * np.pi * pitch / RATE * np.arange(step))
    return float(np.abs(windows @ wave).max()) * 4 / step
