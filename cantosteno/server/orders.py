"""What a reporter may send up the feed's socket. docs/server.md describes the messages."""

import asyncio
import secrets
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Origin
from cantosteno.record.views import Role
from cantosteno.server.sitting import Sitting
from cantosteno.steno import PHYSICAL_KEYS, Stroke

WRITING_ROLES: tuple[Role, ...] = ("admin", "reporter")
KEYBOARD = "keyboard"
_PRACTICE = {"法": "faat", "官": "gun"}


class Strokes(Struct, tag_field="type", tag="strokes"):
    epoch: Annotated[str, Meta(min_length=8, max_length=64)]
    first: Annotated[int, Meta(ge=1, le=2**48)]
    strokes: list[Annotated[list[str], Meta(min_length=1)]]


class Keyboard(Struct, tag_field="type", tag="keyboard"):
    open: bool


class Close(Struct, tag_field="type", tag="close"):
    pass


_decode = msgspec.json.Decoder(Strokes | Keyboard | Close).decode


class Orders:
    """One connection's. Each is answered only once what it did is synced."""

    def __init__(self, sitting: Sitting, role: Role) -> None:
        self._sitting, self._role = sitting, role
        self._source = f"{KEYBOARD} {secrets.token_hex(8)}"

    def leave(self) -> None:
        self._sitting.report_writer(self._source, None)

    async def carry_out(self, message: str) -> dict[str, object]:
        sitting = self._sitting
        match self._read(message):
            case Strokes(epoch, first, strokes):
                for sequence, keys in enumerate(strokes, first):
                    action = sitting.action(Origin(KEYBOARD, epoch, sequence), self._role)
                    sitting.receive(action, Stroke.of(keys))
                    await asyncio.sleep(0)
                sitting.report_writer(self._source, "writing")
                reply = {"type": "saved", "epoch": epoch, "through": first + len(strokes) - 1}
            case Keyboard(is_open):
                sitting.report_writer(self._source, "open" if is_open else None)
                reply = {"type": "layout", **_layout(sitting.hearing.theory)}
            case Close():
                action = sitting.action(Origin("order", secrets.token_hex(8), 1), self._role)
                sitting.record(sitting.hearing.close(action))
                reply = {"type": "closed"}
        await sitting.recorder.synced()
        return reply

    def _read(self, message: str) -> Strokes | Keyboard | Close:
        if self._role not in WRITING_ROLES:
            raise CantostenoError("this link may only read")
        try:
            order: Strokes | Keyboard | Close = _decode(message)
        except (msgspec.DecodeError, RecursionError):
            raise CantostenoError("that is not a message that the server knows") from None
        if isinstance(order, Strokes) and not all(map(PHYSICAL_KEYS.issuperset, order.strokes)):
            raise CantostenoError("a stroke has a key that no machine has")
        return order


def _layout(theory: Theory) -> dict[str, object]:
    """What the page's keyboard shows: the theory's keys, and a first word to try."""
    layout = theory.layout
    chords = {c: theory.syllable_chords.get(syllable) for c, syllable in _PRACTICE.items()}
    return {
        "order": layout.keys,
        "keys": {
            key: min(layout.chord(Stroke.of([key])).keys, default="") for key in PHYSICAL_KEYS
        },
        "practice": [
            {"text": character, "steno": layout.format(chord), "keys": sorted(chord.keys)}
            for character, chord in chords.items()
            if chord
        ],
    }
