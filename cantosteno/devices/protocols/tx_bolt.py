"""TX Bolt: each byte has a group number in its top two bits and that group's keys below.

Groups come in rising order and empty ones are left out. A stroke ends with the last group,
with a byte whose group does not rise, or with silence. Every byte is legal, so damage
cannot be detected.
"""

from collections.abc import Iterator

from cantosteno.devices.protocols.parser import Parser, bits_for, keys_in
from cantosteno.steno import Signal, Stroke

_GROUPS = [
    ["H-", "W-", "P-", "K-", "T-", "S-"],
    ["-U", "-E", "*", "O-", "A-", "R-"],
    ["-G", "-L", "-B", "-P", "-R", "-F"],
    ["#", "-Z", "-D", "-S", "-T"],
]
_LAST_GROUP = 3


class TxBolt(Parser):
    ends_in_silence = True

    def quiet(self) -> list[Signal]:
        keys = (key for byte in self._packet for key in keys_in(byte, _GROUPS[byte >> 6]))
        return [*self._completed(keys)]

    @staticmethod
    def encode(stroke: Stroke, number: int = 1) -> bytes:
        groups = [bits_for(stroke.standard_keys, row) for row in _GROUPS]
        packet = bytes(number << 6 | bits for number, bits in enumerate(groups) if bits)
        return packet if groups[_LAST_GROUP] else packet + b"\0"

    def _take(self, byte: int) -> Iterator[Signal]:
        if self._packet and byte >> 6 <= self._packet[-1] >> 6:
            yield from self.quiet()
        if byte:
            self._packet.append(byte)
        if byte >> 6 == _LAST_GROUP:
            yield from self.quiet()
