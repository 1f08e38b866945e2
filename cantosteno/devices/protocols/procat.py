"""ProCAT: three bytes of keys, the first with its top bit clear, and then 0xFF."""

from collections.abc import Iterator

from cantosteno.devices.protocols.parser import Parser, bits_for, keys_in
from cantosteno.steno import STANDARD_KEYS, Signal, Stroke

_ROWS = [STANDARD_KEYS[:7], STANDARD_KEYS[7:15], STANDARD_KEYS[15:]]
_END = 0xFF


class ProCat(Parser):
    @staticmethod
    def encode(stroke: Stroke, number: int = 1) -> bytes:
        return bytes([*(bits_for(stroke.standard_keys, row) for row in _ROWS), _END])

    def _take(self, byte: int) -> Iterator[Signal]:
        self._packet.append(byte)
        if len(self._packet) <= len(_ROWS):
            return
        # A byte of keys can be 0xFF too, so only the whole window shows where a stroke starts.
        if self._packet[0] < 0x80 and byte == _END:
            rows = zip(self._packet, _ROWS, strict=False)
            yield from self._completed(key for bits, row in rows for key in keys_in(bits, row))
        else:
            del self._packet[0]
            yield from self._damaged()
