"""Reads the timed bytes that a browser has taken from a pushing writer's port.

The reading keeps nothing. The browser holds the `ReadingPlace` that it was last given, and sends
it back with the chunks that follow. The same chunks always give the same strokes with the same
numbers, however they are batched, so a new server carries on in the middle of a packet.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from msgspec import Struct

from cantosteno.devices.listening import PortListener
from cantosteno.devices.protocols.parser import ParserMemory
from cantosteno.steno import Gap, Signal

# `quiet` is a silence that ends a stroke. `alive` says only that the page was still there.
PortEvent = Literal["opened", "bytes", "quiet", "damaged", "alive", "closed"]


class Chunk(NamedTuple):
    event: PortEvent
    time: int | None
    data: bytes = b""


class ReadingPlace(Struct, frozen=True, array_like=True):
    count: int = 0  # of the signals so far
    is_open: bool = False
    memory: ParserMemory | None = None


class TimedSignal(NamedTuple):
    number: int
    signal: Signal
    time: int | None


def read_chunks(
    protocol: str, chunks: Iterable[Chunk], place: ReadingPlace
) -> tuple[list[TimedSignal], ReadingPlace]:
    listener, is_open = PortListener(protocol, place.memory), place.is_open
    timed = list[TimedSignal]()
    for chunk in chunks:
        signals = list[Signal]()
        match chunk.event:
            case "opened":
                signals, is_open = listener.opened(was_away=True), True
            case "bytes" | "quiet":
                signals, is_open = listener.heard(chunk.data), is_open or bool(chunk.data)
            case "damaged":
                signals = [*listener.parser.close(), Gap("damage")]
            case "closed" if is_open:
                signals, is_open = listener.lost(), False
        for signal in signals:
            timed.append(TimedSignal(place.count + len(timed) + 1, signal, chunk.time))
    return timed, ReadingPlace(place.count + len(timed), is_open, listener.parser.memory)
