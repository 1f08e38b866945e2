"""Files in, and clips out."""

import random

import numpy as np
import pytest
from support.audio.sounds import (
    CODECS,
    decoded,
    notes_in,
    packets_of,
    piece_of,
    saved_as,
    strength_of,
    tones,
)

from cantosteno.audio import converting, pieces
from cantosteno.audio.cutting import clip
from cantosteno.audio.formats import Cut
from cantosteno.errors import CantostenoError


@pytest.fixture
def convert(tmp_path):
    def convert(content):
        (tmp_path / "given").write_bytes(content)
        converting.convert(tmp_path / "given", tmp_path / "stored.opus")
        return tmp_path / "stored.opus"

    return convert


def heard(path, start, end, rate=1.0, format_="wav"):
    return decoded(clip([Cut(start, end, str(path), 0, rate)], (start, end), format_))


def are_near(notes, expected, seconds=0.06):
    return len(notes) == len(expected) and np.allclose(notes, expected, atol=seconds, rtol=0)


@pytest.mark.parametrize("kind", CODECS)
def test_each_format_keeps_both_channels_in_their_places(convert, kind):
    left, right = tones(3, (0.5, 1, 400), rate=48_000), tones(3, (2, 2.5, 900), rate=48_000)
    stored = convert(saved_as(kind, left, right, layout="stereo", tags={"title": "第一庭"}))
    assert are_near(notes_in(heard(stored, 0, 3000)), [(0.5, 1, 400), (2, 2.5, 900)])


@pytest.mark.parametrize(("layout", "count"), [("quad", 4), ("5.1", 6), ("10 channels", 10)])
def test_no_channel_is_dropped(convert, layout, count):
    notes = [(0.4 * n, 0.4 * n + 0.2, 300 + 100 * n) for n in range(count)]
    channels = [tones(4, note, rate=8000) for note in notes]
    stored = convert(saved_as("wav", *channels, layout=layout, rate=8000))
    assert are_near(notes_in(heard(stored, 0, 4000)), notes)


@pytest.mark.parametrize(("layout", "signs"), [("stereo", [1, -1]), ("7.1", [1] * 8)])
def test_one_voice_in_every_channel_is_neither_cancelled_nor_distorted(convert, layout, signs):
    channels = [sign * tones(1, (0.2, 0.8, 400), rate=8000) for sign in signs]
    sound = heard(convert(saved_as("wav", *channels, layout=layout, rate=8000)), 0, 1000)
    assert strength_of(400, sound) > 0.4
    assert strength_of(1200, sound) < 0.02


def test_files_as_people_really_have_them(convert):
    def mp3(rate):
        return saved_as("mp3", tones(2, (1, 1.5, 500), rate=rate), rate=rate, tags={"title": "一"})

    joined = convert(mp3(44_100) + mp3(48_000))
    assert are_near(notes_in(heard(joined, 0, 4000)), [(1, 1.5, 500), (3, 3.5, 500)], 0.15)
    wav = saved_as("wav", tones(2, (1, 1.5, 500)), tags={"title": "court"})
    with_big5_title = wav.replace(b"court", "法庭".encode("big5") + b"1")
    data = wav.index(b"data") + 4
    piped = wav[:4] + b"\xff" * 4 + wav[8:data] + b"\xff" * 4 + wav[data + 4 :]
    after_a_power_cut = wav[:4] + (data + 9596).to_bytes(4, "little") + wav[8:data]
    after_a_power_cut += (9600).to_bytes(4, "little") + wav[data + 4 :]
    for content in with_big5_title, piped, after_a_power_cut:
        assert are_near(notes_in(heard(convert(content), 0, 2000)), [(1, 1.5, 500)])


@pytest.mark.parametrize("kind", CODECS)
def test_a_damaged_file_is_refused(convert, kind):
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, 8 * 16_000).astype(np.float32)
    whole = saved_as(kind, noise, noise[::-1], layout="stereo", rate=16_000)
    half, lost = len(whole) // 2, len(whole) // 4
    damaged = {"start": whole[:20], "cut short": whole[:half]}
    if kind == "wav":
        damaged["once 3 GB"] = whole[:4] + (3 * 10**9).to_bytes(4, "little") + whole[8:]
    else:  # In a WAV file, it would be a silence, and move nothing.
        damaged["blanked"] = whole[:half] + bytes(lost) + whole[half + lost :]
    taken = []
    for fault, content in damaged.items():
        try:
            convert(content)
            taken.append(fault)
        except CantostenoError as error:
            assert error.code in ("audio-damaged", "not-audio")  # noqa: PT017
    assert taken == []


def test_what_is_not_a_recording_is_refused(convert, tmp_path):
    (tmp_path / "other.wav").write_bytes(saved_as("wav", tones(1)))
    playlist = f"ffconcat version 1.0\nfile {tmp_path / 'other.wav'}\n".encode()
    for content in b"", b"%PDF-1.7", playlist, random.Random(0).randbytes(50_000):
        with pytest.raises(CantostenoError, match="is damaged"):
            convert(content)


@pytest.mark.parametrize("kind", ["flac", "mp3"])
def test_a_recording_past_the_limit_is_refused(convert, kind, monkeypatch):
    monkeypatch.setattr(converting, "_LONGEST_SECONDS", 2)
    with pytest.raises(CantostenoError, match="longer than the limit of 12 hours"):
        convert(saved_as(kind, tones(4)))


def test_a_clip_is_exact_wherever_it_starts(tmp_path):
    notes = [(start, start + 0.3, 500) for start in (0.5, 29.9, 36)]
    packets, path, size = packets_of(tones(38, *notes)), tmp_path / "take.opus", 0
    for count, first in enumerate(range(0, len(packets), 50)):
        sent = pieces.packets_in(piece_of(packets[first : first + 50]))
        content = pieces.pages_for(sent, count, first * 20)
        pieces.write_at(path, size, content + b"left by a killed server")
        size += len(content)
    for format_ in "wav", "opus":
        whole = heard(path, 0, 37_000, format_=format_)
        assert abs(len(whole) - 37 * 48_000) < 100
        assert are_near(notes_in(whole), notes, 0.03)
    assert are_near(notes_in(heard(path, 35_123, 37_000)), [(0.877, 1.177, 500)], 0.02)
    assert are_near(notes_in(heard(path, 35_000, 37_000, 1.01)), [(1.36, 1.66, 500)], 0.02)


def test_a_piece_holds_only_packets_of_twenty_milliseconds():
    good, ten_ms = piece_of(packets_of(tones(0.1))), bytes([2, 0x70, 0])
    for piece in b"", good[:-1], good + b"\0", good + ten_ms, good * 51, b"\x01\x03":
        with pytest.raises(CantostenoError, match="Opus packets"):
            pieces.packets_in(piece)
