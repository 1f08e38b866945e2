"""What a viewer may send up the feed's socket. docs/feed.md describes the messages."""

import asyncio
import secrets
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import ENDLESS, Origin
from cantosteno.record.layout import Span
from cantosteno.record.views import Role, View
from cantosteno.server.access import Link
from cantosteno.server.audience import lines_message
from cantosteno.server.pacing import give_way
from cantosteno.server.sitting import Sitting
from cantosteno.steno import PHYSICAL_KEYS, Stroke

WRITING_ROLES: tuple[Role, ...] = ("admin", "reporter")
KEYBOARD = "keyboard"
_PRACTICE = {"法": "faat", "官": "gun"}

_LineCount = Annotated[int, Field(ge=0, le=200)]


class Place(BaseModel):
    """Some lines: around a token, around the top of a page, or else at the live end."""

    at: Annotated[int, Field(ge=0, le=ENDLESS)] = ENDLESS
    page: Annotated[int, Field(ge=1, le=10**9)] | None = None
    before: _LineCount = 60
    after: _LineCount = 60

    def span(self, view: View) -> Span:
        at = view.layout.first_on_page(self.page) if self.page else self.at
        return view.near(at, self.before, self.after)


class Strokes(BaseModel):
    """Each is a list of physical keys. Sending the same ones again is harmless."""

    epoch: Annotated[str, Field(min_length=8, max_length=64, description="A random string.")]
    first: Annotated[int, Field(ge=1, le=2**48, description="The first one's number in the epoch.")]
    strokes: list[Annotated[list[str], Field(min_length=1)]]

    async def write(self, sitting: Sitting, link: Link) -> None:
        if not all(map(PHYSICAL_KEYS.issuperset, self.strokes)):
            raise CantostenoError("a stroke has a key that no machine has")
        for sequence, keys in enumerate(self.strokes, self.first):
            action = sitting.action(Origin(KEYBOARD, self.epoch, sequence), link.author)
            sitting.receive(action, Stroke.of(keys))
            await asyncio.sleep(0)
        await sitting.recorder.synced()


class LinesOrder(Place):
    type: Literal["lines"]
    request: int | None = None


class _Strokes(Strokes):
    type: Literal["strokes"]


class _Keyboard(BaseModel):
    type: Literal["keyboard"]
    open: bool


_Order = LinesOrder | _Strokes | _Keyboard
_ORDERS: TypeAdapter[_Order] = TypeAdapter(Annotated[_Order, Field(discriminator="type")])


class Orders:
    """One connection's. Each is answered only once what it did is synced."""

    def __init__(self, sitting: Sitting, link: Link) -> None:
        self._sitting, self._link = sitting, link
        self._source = f"{KEYBOARD} {secrets.token_hex(8)}"

    def leave(self) -> None:
        self._sitting.report_writer(self._source, None)

    async def carry_out(self, message: str) -> dict[str, object]:
        sitting = self._sitting
        try:
            order = _ORDERS.validate_json(message)
        except ValidationError:
            raise CantostenoError("that is not a message that the server knows") from None
        if isinstance(order, LinesOrder):
            await give_way(self._link.role)
            view = sitting.feed.view(self._link.role)
            return lines_message(view, order.span(view)) | {"request": order.request}
        if self._link.role not in WRITING_ROLES:
            raise CantostenoError("this link may only read")
        if isinstance(order, _Keyboard):
            sitting.report_writer(self._source, "open" if order.open else None)
            return {"type": "layout", **_layout(sitting.hearing.theory)}
        await order.write(sitting, self._link)
        sitting.report_writer(self._source, "writing")
        through = order.first + len(order.strokes) - 1
        return {"type": "saved", "epoch": order.epoch, "through": through}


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
