"""Takes the strokes that a client sends: the reporter's page, `cantosteno add`, or any program."""

import secrets

from cantosteno.errors import CantostenoError
from cantosteno.hearing.core import Batch, Received
from cantosteno.lexicon.meanings import SwitchState
from cantosteno.record.state.timeline import Written
from cantosteno.server.feed.client_messages import (
    KeptMessage,
    KeyboardMessage,
    LeavingMessage,
    StateMessage,
    Strokes,
    StrokesMessage,
    WritingMessage,
)
from cantosteno.server.feed.messages import KeyboardLayout, Message, PracticeChord, StrokesSaved
from cantosteno.server.hearings.live_hearing import Ingested, LiveHearing
from cantosteno.server.ingest.keyboard_gaps import KEYBOARD, KeyboardGaps
from cantosteno.server.ingest.page_port import Send
from cantosteno.server.ingest.page_writer import PageWriter
from cantosteno.server.links import Link
from cantosteno.steno import PHYSICAL_KEYS, Stroke

_PRACTICE = {"法": "faat", "官": "gun"}


async def write(sent: Strokes, live: LiveHearing, link: Link) -> Ingested:
    if not all(map(PHYSICAL_KEYS.issuperset, sent.strokes)):
        raise CantostenoError("a stroke has a key that no machine has")
    if sent.times is not None and len(sent.times) != len(sent.strokes):
        raise CantostenoError("times: give one for each stroke")
    times = [*map(Written.at, sent.times)] if sent.times else [None] * len(sent.strokes)
    items = [
        Received(sent.epoch, sent.first + at, Stroke.of(keys), written=times[at])
        for at, keys in enumerate(sent.strokes)
    ]
    return await _ingest(items, live, link)


async def _ingest(items: list[Received], live: LiveHearing, link: Link) -> Ingested:
    return await live.ingest(Batch(live.name, KEYBOARD, items, link.author, link.label, link.role))


class PageKeyboard:
    """One open page's keyboard, which counts as a writer while it is open, and its real writer."""

    def __init__(self, live: LiveHearing, link: Link) -> None:
        self._live, self._link = live, link
        self._writer: PageWriter | None = None
        self._gaps: KeyboardGaps | None = None  # Only a client that names its browser has them.
        self._source = f"{KEYBOARD} {secrets.token_hex(8)}"
        self._is_shut = False  # A program that never speaks of a keyboard writes all the same.

    async def take(self, message: WritingMessage, send: Send) -> None:
        if isinstance(message, KeyboardMessage | StateMessage | StrokesMessage):
            send(await self._answer(message))
        elif isinstance(message, KeptMessage):
            await self._named_gaps().all_kept(message.unsent)
        elif isinstance(message, LeavingMessage):
            self._named_gaps().is_leaving = True
        else:
            self._writer = self._writer or PageWriter(self._live, self._link, send)
            await self._writer.take(message)

    def close(self) -> None:
        self._live.report_writer(self._source, None)
        if self._gaps:
            self._gaps.close()
        if self._writer:
            self._writer.close()

    def _named_gaps(self) -> KeyboardGaps:
        if not self._gaps:
            raise CantostenoError("first send `keyboard`, with the browser's id", code="invalid")
        return self._gaps

    async def _answer(self, message: KeyboardMessage | StateMessage | StrokesMessage) -> Message:
        if isinstance(message, KeyboardMessage):
            self._is_shut = not message.open
            self._live.report_writer(self._source, "open" if message.open else None)
            if message.browser:
                self._gaps = self._gaps or KeyboardGaps(self._live, self._link, message.browser)
                await self._gaps.keyboard_switched(message.open)
            return self._layout()
        if self._gaps:
            await self._gaps.before_strokes()
        if isinstance(message, StateMessage):
            switch, written = SwitchState(message.state), Written.at(message.time)
            item = Received(message.epoch, message.first, switch, written=written)
            await _ingest([item], self._live, self._link)
            return StrokesSaved(message.epoch, message.first)
        await write(message, self._live, self._link)
        if not self._is_shut:
            self._live.report_writer(self._source, "writing")
        return StrokesSaved(message.epoch, message.first + len(message.strokes) - 1)

    def _layout(self) -> KeyboardLayout:
        """What the page's keyboard shows: the theory's keys, and a first word to try."""
        reader = self._live.reader(self._link.role)
        theory, layout = reader.theory, reader.theory.layout
        chords = {text: theory.syllable_chords.get(sound) for text, sound in _PRACTICE.items()}
        return KeyboardLayout(
            self._live.clock.now(),
            list(layout.keys),
            {key: min(layout.chord(Stroke.of([key])).keys, default="") for key in PHYSICAL_KEYS},
            [PracticeChord(t, layout.format(c), sorted(c.keys)) for t, c in chords.items() if c],
            reader.created,
        )
