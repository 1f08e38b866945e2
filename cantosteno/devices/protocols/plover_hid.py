"""Plover HID: on every press and release, a report of the id 0x50 and eight bytes of key state.

A stroke is every key that was down before a report with none. Feed one whole report at a time.
"""

from cantosteno.devices.protocols.parser import Parser, bits_for, keys_in, split_keys
from cantosteno.steno import STANDARD_KEYS, Signal, Stroke

USAGE_PAGE, USAGE = 0xFF50, 0x4C56
REPORT_SIZE = 9

_ID = b"\x50"
_KEYS = [
    *("S1-", *STANDARD_KEYS[2:10], "*1", *STANDARD_KEYS[11:], "#1", "S2-", "*2", "*3", "*4"),
    *(f"#{piece}" for piece in "23456789ABC"),
    *(f"X{number}" for number in range(1, 27)),
]


class PloverHid(Parser):
    def feed(self, data: bytes) -> list[Signal]:
        if len(data) < REPORT_SIZE or not data.startswith(_ID):
            return []
        held = int.from_bytes(self._packet[:8])
        if down := int.from_bytes(data[1:REPORT_SIZE]):
            self._packet[:] = (held | down).to_bytes(8)
            return []
        return [*self._completed(keys_in(held, _KEYS))]

    @staticmethod
    def encode(stroke: Stroke, number: int = 1) -> bytes:
        return _ID + bits_for(split_keys(stroke), _KEYS).to_bytes(8) + _ID + bytes(8)
