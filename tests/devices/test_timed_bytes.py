"""A browser's timed bytes give the same strokes however they are cut up, and whoever reads on."""

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.bench import numbered

from cantosteno.devices.protocols.catalogue import PARSERS, STREAMS
from cantosteno.devices.timed_bytes import Chunk, ReadingPlace, read_chunks
from cantosteno.steno import Gap, Stroke, Unbroken

EVENTS = st.sampled_from(["opened", "quiet", "damaged", "alive", "closed"])


def read_singly(protocol, chunks):
    """As if a new server took each chunk, with only the place that the browser kept."""
    kept, signals = msgspec.json.encode(ReadingPlace()), []
    for chunk in chunks:
        more, place = read_chunks(protocol, [chunk], msgspec.json.decode(kept, type=ReadingPlace))
        kept, signals = msgspec.json.encode(place), signals + more
    return signals


@given(st.sampled_from(list(PARSERS)), st.data())
def test_the_numbered_signals_do_not_depend_on_the_batches(protocol, data):
    chunks = []
    for number in range(6):
        packet = PARSERS[protocol].encode(numbered(number), number + 1)
        cut = 9 if protocol == "plover-hid" else data.draw(st.integers(0, len(packet)))
        for piece in packet[:cut], data.draw(st.binary(max_size=1)), packet[cut:]:
            chunks.append(Chunk("bytes", number, piece))
        chunks += [Chunk(event, number) for event in data.draw(st.lists(EVENTS, max_size=2))]
    whole, _ = read_chunks(protocol, chunks, ReadingPlace())
    assert read_singly(protocol, chunks) == whole
    assert [each.number for each in whole] == list(range(1, len(whole) + 1))


@pytest.mark.parametrize("protocol", STREAMS)
def test_a_stroke_has_the_time_of_its_last_byte(protocol):
    packet = STREAMS[protocol].encode(Stroke.parse("KAT"))
    chunks = [Chunk("bytes", time, bytes([byte])) for time, byte in enumerate(packet, 1)]
    assert read_singly(protocol, chunks) == [(1, Stroke.parse("KAT"), len(packet))]


def test_the_halves_of_two_strokes_around_an_overrun_make_no_third():
    first, second = (STREAMS["gemini-pr"].encode(Stroke.parse(each)) for each in ["KAT", "WAZ"])
    chunks = [Chunk("bytes", 1, first[:3]), Chunk("damaged", 2), Chunk("bytes", 3, second[3:])]
    assert {each.signal for each in read_singly("gemini-pr", chunks)} == {Gap("damage")}


def test_a_passports_counter_shows_that_a_replug_cost_nothing():
    chunks = [Chunk("bytes", n, STREAMS["passport"].encode(numbered(n), n)) for n in (1, 2, 3)]
    chunks[2:2] = [Chunk("closed", 2), Chunk("opened", 2)]
    signals = [each.signal for each in read_singly("passport", chunks)]
    assert signals[2:5] == [Gap("outage"), Gap("joined"), Unbroken()]
