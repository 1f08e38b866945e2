"""Works out a serial writer's protocol and baud rate from a known stroke."""

import itertools
from collections.abc import Awaitable, Callable
from contextlib import closing
from typing import get_args

from cantosteno.devices.ports.streams import Port
from cantosteno.devices.protocols.catalogue import DIALECTS, STREAMS
from cantosteno.devices.protocols.dialect import PollRequest
from cantosteno.writers import ProtocolName, StreamProtocol

TEST_STROKE = "TPAT"
_BURST_SECONDS = 0.15
_SILENT_SECONDS = 1.0
_LONGEST_BURST = 256
_STENTURA = DIALECTS["stentura"]


async def detect_protocol(
    open_at: Callable[[int], Awaitable[Port]],
    on_miss: Callable[[bytes], None] = lambda _: None,
    baud: int | None = None,
) -> tuple[ProtocolName, int]:
    """Listen at each rate in turn, until the test stroke comes. `on_miss` gets anything else."""
    rates = itertools.cycle([baud] if baud else sorted({p.baud for p in STREAMS.values()}))
    while True:
        with closing(await open_at(rate := next(rates))) as port:
            data = await _next_burst(port)
        if _STENTURA.take_reply(bytearray(data)):
            return "stentura", rate
        if fitting := _protocols_giving_the_test_stroke(data):
            return fitting[0], rate
        on_miss(data)


def _protocols_giving_the_test_stroke(data: bytes) -> list[StreamProtocol]:
    """Anything parses as TX Bolt, so only the right stroke counts as evidence."""

    def read_as(name: str) -> set[str]:
        parser = STREAMS[name]()
        return set(map(str, parser.feed(data) + parser.close()))

    return [name for name in get_args(StreamProtocol) if read_as(name) == {TEST_STROKE}]


async def _next_burst(port: Port) -> bytes:
    """The bytes of one stroke, or a reply to the only request that a silent port is sent."""
    data = b""
    while not data.strip(b"\0"):  # TX Bolt writers send zeros while idle.
        if not (data := await port.read(_SILENT_SECONDS)):
            await port.write(_STENTURA.encode_request(PollRequest(0)))
    while len(data) < _LONGEST_BURST and (more := await port.read(_BURST_SECONDS)):
        data += more
    return data
