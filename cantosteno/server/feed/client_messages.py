"""What a viewer may send up the feed's socket. docs/feed.md describes the messages."""

import secrets
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from cantosteno.errors import CantostenoError
from cantosteno.hearing.core import Batch, Received
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import ENDLESS
from cantosteno.record.pages.layout import Span
from cantosteno.record.read.views import View
from cantosteno.record.roles import WRITERS
from cantosteno.record.state.timeline import Written
from cantosteno.server.feed.audience import lines_message
from cantosteno.server.hearings.live_hearing import Ingested, LiveHearing
from cantosteno.server.links import Link
from cantosteno.server.net.pacing import give_way
from cantosteno.steno import PHYSICAL_KEYS, Stroke

KEYBOARD = "keyboard"
_PRACTICE = {"法": "faat", "官": "gun"}

_LineCount = Annotated[int, Field(ge=0, le=200)]


class LinesWanted(BaseModel):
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
    times: list[Annotated[int, Field(ge=0, le=ENDLESS)] | None] | None = Field(
        None,
        description="When each was written, in milliseconds since 1970 by the server's clock, or "
        "null if that is not known. Without this list, they count as written now.",
    )

    async def write(self, sitting: LiveHearing, link: Link) -> Ingested:
        if not all(map(PHYSICAL_KEYS.issuperset, self.strokes)):
            raise CantostenoError("a stroke has a key that no machine has")
        if self.times is not None and len(self.times) != len(self.strokes):
            raise CantostenoError("times: give one for each stroke")
        items = [
            Received(self.epoch, self.first + at, Stroke.of(keys), written=self._written(at))
            for at, keys in enumerate(self.strokes)
        ]
        return await sitting.ingest(Batch(sitting.name, KEYBOARD, items, link.author, link.label))

    def _written(self, index: int) -> Written | None:
        if self.times is None:
            return None
        time = self.times[index]
        return Written(0, ENDLESS) if time is None else Written(time, time)


class LinesOrder(LinesWanted):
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

    def __init__(self, sitting: LiveHearing, link: Link) -> None:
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
            view = sitting.reader(self._link.role).view()
            return lines_message(view, order.span(view)) | {"request": order.request}
        if self._link.role not in WRITERS:
            raise CantostenoError("this link may only read")
        if isinstance(order, _Keyboard):
            sitting.report_writer(self._source, "open" if order.open else None)
            return {
                "type": "layout",
                "time": sitting.clock.now(),
                **_layout(sitting.hearing.theory),
            }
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
