"""Writers' bytes. However they are cut up, they give the same strokes, and no buffer grows."""

import atheris
from running import fuzz

with atheris.instrument_imports(include=["cantosteno"]):
    from cantosteno.devices.protocols.catalogue import DIALECTS, PARSERS
    from cantosteno.devices.protocols.dialect import MOST_DATA, Dialect, PollRequest, Reply
    from cantosteno.devices.protocols.parser import Parser
    from cantosteno.devices.protocols.plover_hid import REPORT_SIZE, PloverHid
    from cantosteno.steno import PHYSICAL_KEYS, Stroke

PROTOCOLS = [*PARSERS.values(), *DIALECTS.values()]
STROKES = [*map(Stroke.parse, ["TPAT", "#STKPWHRAO*EUFRPBLGTSDZ", "-Z"])]


def pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data), size)]


def check_stream(kind: type[Parser], data: bytes, size: int) -> None:
    def parsed(chunks: list[bytes]) -> list[object]:
        parser = kind()
        return [*(signal for chunk in chunks for signal in parser.feed(chunk)), *parser.close()]

    signals = parsed(pieces(data, REPORT_SIZE if kind is PloverHid else size))
    assert kind is PloverHid or signals == parsed([data])
    for stroke in signals:
        if isinstance(stroke, Stroke):
            assert set() < stroke.keys <= PHYSICAL_KEYS
            assert parsed(pieces(kind.encode(stroke), REPORT_SIZE)) == [stroke]


def check_dialect(dialect: Dialect, data: bytes, size: int) -> None:
    def replies(chunks: list[bytes]) -> list[Reply]:
        buffer, taken = bytearray(), []
        for chunk in chunks:
            buffer += chunk
            taken += iter(lambda: dialect.take_reply(buffer), None)  # noqa: B023
            assert len(buffer) < 2 * MOST_DATA
        return taken

    taken = replies([data])
    assert taken == replies(pieces(data, size))
    for reply in taken:
        assert len(reply.data) <= MOST_DATA
        for record in pieces(reply.data, dialect.record_size):
            dialect.decode_record(record)
    dialect.take_request(bytearray(data))


def check(data: bytes) -> None:
    """The first two bytes choose the protocol, and the size of a read."""
    choice, size = data[:2].ljust(2, b"\0")
    protocol = PROTOCOLS[choice % len(PROTOCOLS)]
    if isinstance(protocol, Dialect):
        check_dialect(protocol, data[2:], size + 1)
    else:
        check_stream(protocol, data[2:], size + 1)


def seed(choice: int) -> bytes:
    protocol = PROTOCOLS[choice]
    if isinstance(protocol, Dialect):
        reply = Reply(1, b"".join(map(protocol.encode_record, STROKES)))
        answers = reply, Reply(2), Reply(3, refusal="closed")
        packets = [protocol.encode_reply(PollRequest(1, 0), each) for each in answers]
    else:
        packets = [protocol.encode(stroke, number) for number, stroke in enumerate(STROKES, 1)]
    return bytes([choice, 2]) + b"".join(packets)


fuzz(check, map(seed, range(len(PROTOCOLS))))
