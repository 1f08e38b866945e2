"""What the protocols' parsers share. A parser does no I/O and reads no clock."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from cantosteno.steno import SPLIT_KEYS, Gap, Signal, Stroke


class ParserMemory(Struct, frozen=True, array_like=True):
    """All that a parser holds between two bytes, so that another can carry on from there."""

    packet: Annotated[bytes, Meta(max_length=512)]
    in_damage: bool
    counters: tuple[int, int] = (0, 0)  # These two are a Passport's.
    due: str = ""


class Parser:
    """Call `feed` with bytes as they arrive, cut up in any way.

    While `waiting` is true, call `quiet` once the line has been silent for a while.
    Call `close` when no more bytes will come. A run of damaged bytes gives one `Gap`.
    """

    baud = 9600
    ends_in_silence = False  # whether a stroke can need `quiet` to end it

    def __init__(self) -> None:
        self._packet = bytearray()
        self._in_damage = False

    @property
    def waiting(self) -> bool:
        return self.ends_in_silence and bool(self._packet)

    @property
    def memory(self) -> ParserMemory:
        return ParserMemory(bytes(self._packet), self._in_damage)

    def restore(self, memory: ParserMemory) -> None:
        self._packet[:], self._in_damage = memory.packet, memory.in_damage

    def feed(self, data: bytes) -> list[Signal]:
        return [signal for byte in data for signal in self._take(byte)]

    def quiet(self) -> list[Signal]:
        return []

    def close(self) -> list[Signal]:
        signals = self.quiet()
        if self._packet:
            self._packet.clear()
            signals += self._damaged()
        return signals

    def resume(self, earlier: "Parser") -> None:
        """Call on a new parser, with the one that read the same writer until its link was lost."""

    @staticmethod
    def encode(stroke: Stroke, number: int = 1) -> bytes:
        """The bytes that a writer would send for this stroke, its `number`th."""
        raise NotImplementedError

    def _take(self, byte: int) -> Iterator[Signal]:
        raise NotImplementedError

    def _damaged(self) -> Iterator[Gap]:
        if not self._in_damage:
            self._in_damage = True
            yield Gap("damage")

    def _completed(self, keys: Iterable[str]) -> Iterator[Stroke]:
        stroke = Stroke.of(keys)
        self._packet.clear()
        self._in_damage = False
        if stroke.keys:
            yield stroke


def keys_in(byte: int, row: Sequence[str]) -> list[str]:
    """The keys whose bits are set. `row` names the byte's low bits, the highest first."""
    return [key for bit, key in enumerate(reversed(row)) if byte >> bit & 1]


def bits_for(keys: frozenset[str], row: Sequence[str]) -> int:
    return sum(1 << bit for bit, key in enumerate(reversed(row)) if key in keys)


def split_keys(stroke: Stroke) -> frozenset[str]:
    """The keys as a protocol with split keys names them."""
    return frozenset(SPLIT_KEYS.get(key, [key])[0] for key in stroke.keys)
