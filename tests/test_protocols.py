import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantosteno.devices.protocols import PARSERS
from cantosteno.steno import STANDARD_KEYS, Gap, Stroke

_FILE = json.loads((Path(__file__).parent / "data/protocol-vectors.json").read_text())
VECTORS = {protocol: _FILE[protocol.replace("-", "_")] for protocol in PARSERS}
QUIET_MS = 100

chords = st.frozensets(st.sampled_from(STANDARD_KEYS), min_size=1).map(Stroke)
every_protocol = pytest.mark.parametrize("protocol", PARSERS)


def parse(protocol, chunks):
    parser = PARSERS[protocol]()
    return [signal for chunk in chunks for signal in parser.feed(chunk)] + parser.close()


def strokes_in(signals):
    return [signal for signal in signals if isinstance(signal, Stroke)]


@every_protocol
def test_each_key_alone(protocol):
    for key, packet in VECTORS[protocol]["single_keys"].items():
        assert parse(protocol, [bytes.fromhex(packet)]) == [Stroke.of([key])]


@every_protocol
def test_whole_strokes_are_read_and_written(protocol):
    for vector in VECTORS[protocol]["strokes"]:
        packet = bytes.fromhex(vector["hex"])
        assert parse(protocol, [packet]) == [Stroke.of(vector["keys"])]
        assert PARSERS[protocol].encode(Stroke.of(vector["keys"])) == packet


@pytest.mark.parametrize(
    ("protocol", "stream"),
    [pytest.param(p, s, id=f"{p}-{s['id']}") for p in PARSERS for s in VECTORS[p]["streams"]],
)
def test_timed_streams(protocol, stream):
    parser, signals = PARSERS[protocol](), []
    for chunk in [*stream["chunks"], {"wait_ms": 450, "hex": ""}]:
        if parser.waiting and chunk["wait_ms"] >= QUIET_MS:
            signals += parser.quiet()
        signals += parser.feed(bytes.fromhex(chunk["hex"]))
    assert strokes_in(signals) == [Stroke.of(keys) for keys in stream["expected"]]


@every_protocol
@given(data=st.data())
def test_any_chunking_gives_the_same_strokes_and_gaps(protocol, data):
    pieces = st.one_of(chords.map(PARSERS[protocol].encode), st.binary(max_size=4))
    stream = b"".join(data.draw(st.lists(pieces, max_size=20)))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(stream)), max_size=30)))
    chunks = [stream[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert parse(protocol, chunks) == parse(protocol, [stream])


@every_protocol
@given(written=st.lists(chords, max_size=20))
def test_any_chords_survive_the_wire(protocol, written):
    read = parse(protocol, map(PARSERS[protocol].encode, written))
    assert [stroke.standard_keys for stroke in read] == [stroke.keys for stroke in written]


@given(written=st.lists(chords, min_size=2, max_size=10), place=st.integers(0, 59))
def test_a_lost_gemini_byte_costs_one_stroke_and_leaves_a_gap(written, place):
    stream = b"".join(map(PARSERS["gemini-pr"].encode, written))
    place %= len(stream)
    read = parse("gemini-pr", [stream[:place] + stream[place + 1 :]])
    expected = [str(stroke) for stroke in written]
    expected[place // 6] = str(Gap("damage"))
    assert [str(signal) for signal in read] == expected


@given(chords)
def test_notation_reads_back(stroke):
    assert Stroke.parse(str(stroke)) == stroke


@pytest.mark.parametrize(("digits", "keys"), [("15", "#SA"), ("-9", "#-T"), ("#2-D", "#T-D")])
def test_plovers_digits_mean_the_number_bar(digits, keys):
    assert str(Stroke.parse(digits)) == keys
