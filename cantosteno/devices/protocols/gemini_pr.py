"""Gemini PR: six bytes a stroke. Only the first has its top bit set; the other bits are keys."""

from collections.abc import Iterator

from cantosteno.devices.protocols.parser import Parser, bits_for, keys_in, split_keys
from cantosteno.steno import Signal, Stroke

_START = 0x80
_ROWS = [
    ["Fn", "#1", "#2", "#3", "#4", "#5", "#6"],
    ["S1-", "S2-", "T-", "K-", "P-", "W-", "H-"],
    ["R-", "A-", "O-", "*1", "*2", "res1", "res2"],
    ["pwr", "*3", "*4", "-E", "-U", "-F", "-R"],
    ["-P", "-B", "-L", "-G", "-T", "-S", "-D"],
    ["#7", "#8", "#9", "#A", "#B", "#C", "-Z"],
]


class GeminiPr(Parser):
    @staticmethod
    def encode(stroke: Stroke, number: int = 1) -> bytes:
        first, *rest = (bits_for(split_keys(stroke), row) for row in _ROWS)
        return bytes([_START | first, *rest])

    def _take(self, byte: int) -> Iterator[Signal]:
        if byte & _START:
            if self._packet:
                yield from self._damaged()
            self._packet[:] = [byte]
        elif self._packet:
            self._packet.append(byte)
        else:
            yield from self._damaged()

        if len(self._packet) == len(_ROWS):
            rows = zip(self._packet, _ROWS, strict=True)
            yield from self._completed(key for bits, row in rows for key in keys_in(bits, row))
