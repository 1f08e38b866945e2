import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cantosteno.devices.protocols.catalogue import DIALECTS, PARSERS, STREAMS
from cantosteno.devices.protocols.dialect import PollRequest, Reply
from cantosteno.devices.protocols.stentura import crc
from cantosteno.steno import STANDARD_KEYS, Gap, Stroke

_FILE = json.loads((Path(__file__).parents[1] / "data/protocol-vectors.json").read_text())
VECTORS = {protocol: _FILE[protocol.replace("-", "_")] for protocol in [*PARSERS, *DIALECTS]}
QUIET_MS = 100

chords = st.frozensets(st.sampled_from(STANDARD_KEYS), min_size=1).map(Stroke)
every_protocol = pytest.mark.parametrize("protocol", STREAMS)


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


@pytest.mark.parametrize("protocol", ["gemini-pr", "procat", "passport"])
@settings(max_examples=20)
@given(written=st.lists(chords, min_size=2, max_size=8))
def test_dropping_any_byte_leaves_a_gap_and_later_strokes_right(protocol, written):
    packets = [PARSERS[protocol].encode(stroke, n) for n, stroke in enumerate(written, 1)]
    expected, stream = [*map(str, written)], b"".join(packets)
    for place, hit in enumerate(i for i, packet in enumerate(packets) for _ in packet):
        read = [*map(str, parse(protocol, [stream[:place] + stream[place + 1 :]]))]
        if read != expected:  # A digit of Passport's time can go with no harm done.
            assert read[: hit + 1] == [*expected[:hit], str(Gap("damage"))]
            later = expected[hit + (2 if protocol == "procat" else 1) :]
            assert read[len(read) - len(later) :] == later
            assert protocol == "procat" or len(read) == len(expected)


def test_a_jump_in_passports_counter_is_a_gap_once_it_has_been_seen_to_count():
    def gaps(*numbers):
        frames = [PARSERS["passport"].encode(Stroke.parse("KAT"), number) for number in numbers]
        return parse("passport", frames).count(Gap("damage"))

    assert (gaps(1, 2, 4), gaps(1, 2, 3), gaps(10, 20, 30), gaps(8, 9, 1)) == (1, 0, 0, 0)


def test_hid_keys_and_strokes():
    vectors, release = VECTORS["plover-hid"], b"\x50" + bytes(8)
    cases = [([key], report) for key, report in vectors["single_keys"].items()]
    for keys, report in cases + [(vector["keys"], vector["hex"]) for vector in vectors["strokes"]]:
        assert parse("plover-hid", [bytes.fromhex(report), release]) == [Stroke.of(keys)]
        assert PARSERS["plover-hid"].encode(Stroke.of(keys)) == bytes.fromhex(report) + release


def test_stentura_keys_strokes_and_crc():
    vectors, dialect = VECTORS["stentura"], DIALECTS["stentura"]
    cases = [([key], record) for key, record in vectors["single_keys"].items()]
    for keys, record in cases + [(vector["keys"], vector["hex"]) for vector in vectors["strokes"]]:
        assert dialect.decode_record(bytes.fromhex(record)) == Stroke.of(keys)
        assert dialect.encode_record(Stroke.of(keys)) == bytes.fromhex(record)
    check = vectors["crc_check"]
    assert crc(check["ascii"].encode()) == int(check["crc"], 16).to_bytes(2, "little")
    assert dialect.decode_record(bytes.fromhex("c2 44 c0 c8")) == Gap("damage")


@pytest.mark.parametrize(
    ("protocol", "requests"),
    [
        ("stentura", [PollRequest(1, 0), PollRequest(255, 3 * 512 + 508)]),
        ("stenograph", [PollRequest(0), PollRequest(1, 0)]),
    ],
)
def test_requests(protocol, requests):
    for request, vector in zip(requests, VECTORS[protocol]["requests"], strict=True):
        assert DIALECTS[protocol].encode_request(request).hex(" ") == vector["hex"]
        assert DIALECTS[protocol].take_request(bytearray.fromhex(vector["hex"])) == request


def test_stentura_replies():
    for vector in VECTORS["stentura"]["responses"]:
        reply = DIALECTS["stentura"].take_reply(bytearray.fromhex(vector["hex"]))
        assert (reply is not None) == vector["valid"], vector["id"]


def test_stenograph_replies():
    dialect = DIALECTS["stenograph"]
    otherwise = {
        "keep polling from OPEN": Reply(1, refusal="no-file"),
        "reopen at offset 0": Reply(1, refusal="closed"),
        "discard and ask again": Reply(7, bytes.fromhex("c2 c4 c0 c8 00 00 00 00")),
        "wait for the remaining 8 bytes": None,
    }
    for vector in VECTORS["stenograph"]["responses_to_read_seq1"]:
        reply = dialect.take_reply(bytearray.fromhex(vector["hex"]))
        if isinstance(vector["expected"], str):
            assert reply == otherwise[vector["expected"]]
        else:
            records = [reply.data[at : at + 8] for at in range(0, len(reply.data), 8)]
            assert [*map(dialect.decode_record, records)] == [*map(Stroke.of, vector["expected"])]


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
@given(noise=st.binary(max_size=40), data=st.binary(max_size=512), size=st.integers(1, 50))
def test_a_reply_is_found_after_noise_however_it_is_cut_up(dialect, noise, data, size):
    stream = noise + dialect.encode_reply(PollRequest(9, 0), Reply(9, data))
    buffer, replies = bytearray(), []
    for start in range(0, len(stream), size):
        buffer += stream[start : start + size]
        replies.append(dialect.take_reply(buffer))
    assert [*filter(None, replies)] == [Reply(9, data)]


@given(chords)
def test_notation_reads_back(stroke):
    assert Stroke.parse(str(stroke)) == stroke


@pytest.mark.parametrize(("digits", "keys"), [("15", "#SA"), ("-9", "#-T"), ("#2-D", "#T-D")])
def test_plovers_digits_mean_the_number_bar(digits, keys):
    assert str(Stroke.parse(digits)) == keys
