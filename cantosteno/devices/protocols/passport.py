"""Passport: `<counter/keys/time>` in ASCII. Each key is a letter and its depth in hex."""

import re
from collections.abc import Iterator

from cantosteno.devices.protocols.parser import Parser, ParserMemory, split_keys
from cantosteno.steno import Signal, Stroke, Unbroken

_LETTERS = "#SCTKPWHRAO~*EUFQNBLGYXDZ!^+"
_NAMES = "#1 S1- S2- T- K- P- W- H- R- A- O- *1 *3 -E -U -F -R -P -B -L -G -T -S -D -Z ! ^ +"
_KEYS = dict(zip(_LETTERS, _NAMES.split(), strict=True))
# The form of the counter and the time on a real writer is unconfirmed, so anything passes.
_FRAME = re.compile(f"<([^/]*)/((?:[{re.escape(_LETTERS)}][0-9a-fA-F])*)/[^/]*>")
_LONGEST_FRAME = 256
_PRESSED_DEPTH = 8


class Passport(Parser):
    baud = 38400

    def __init__(self) -> None:
        super().__init__()
        self._counters = (0, 0)
        self._due = ""  # the counter that would show that an outage cost no stroke

    @property
    def memory(self) -> ParserMemory:
        return ParserMemory(bytes(self._packet), self._in_damage, self._counters, self._due)

    def restore(self, memory: ParserMemory) -> None:
        super().restore(memory)
        self._counters, self._due = memory.counters, memory.due

    def resume(self, earlier: Parser) -> None:
        assert isinstance(earlier, Passport)
        older, old = earlier._counters
        self._due = str(old + 1) if older > 0 and old == older + 1 else earlier._due

    @staticmethod
    def encode(stroke: Stroke, number: int = 1) -> bytes:
        pairs = "".join(f"{letter}f" for letter, key in _KEYS.items() if key in split_keys(stroke))
        return f"<{number}/{pairs}/1000>".encode()

    def _take(self, byte: int) -> Iterator[Signal]:
        if byte == ord("<"):
            if self._packet:
                yield from self._damaged()
            self._packet[:] = [byte]
        elif self._packet:
            self._packet.append(byte)

        if byte == ord(">") or len(self._packet) > _LONGEST_FRAME:
            if frame := _FRAME.fullmatch(self._packet.decode("latin-1")):
                due, self._due = self._due, ""
                if due and frame[1].lstrip("0") == due:
                    yield Unbroken()
                if self._skipped_some(frame[1]):
                    yield from self._damaged()
                pairs = zip(frame[2][::2], frame[2][1::2], strict=True)
                pressed = (letter for letter, depth in pairs if int(depth, 16) >= _PRESSED_DEPTH)
                yield from self._completed(_KEYS[letter] for letter in pressed)
            else:
                self._packet.clear()
                yield from self._damaged()

    def _skipped_some(self, counter: str) -> bool:
        """Only a counter that has been seen to count strokes is believed."""
        older, old = self._counters
        new = int(counter) if counter.isdecimal() else 0
        self._counters = old, new
        return older > 0 and old == older + 1 and new > old + 1
