"""Gives a hearing the strokes of a writer that is plugged into the reporter's browser."""

import secrets
from contextlib import suppress

import msgspec

from cantosteno.devices.states import state_shown_by
from cantosteno.devices.timed_bytes import Chunk, ReadingPlace, TimedSignal, read_chunks
from cantosteno.errors import CantostenoError, UnavailableError
from cantosteno.hearing.core import Batch, Received
from cantosteno.record.events import Origin
from cantosteno.record.state.timeline import Written
from cantosteno.server.feed.port_messages import (
    BytesMessage,
    BytesSaved,
    HeardMessage,
    PortMessage,
)
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.ingest.page_port import PagePort, Send
from cantosteno.server.ingest.receiving import HearingReceiver
from cantosteno.server.links import Link
from cantosteno.steno import LONGEST_RECESS_MS, Gap
from cantosteno.writers import LinkState

_PROMPT_MS = 2000  # A chunk that is older than this has waited through an outage.


class _Place(msgspec.Struct, frozen=True, array_like=True):
    """The page keeps this for us, as text that it does not read."""

    start: int  # the number of the chunk from which the signals are counted
    through: int  # the number of the last chunk
    reading: ReadingPlace


class PageWriter:
    """The writer of one connection. Its state is reported under the name `source/connection`."""

    def __init__(self, live: LiveHearing, link: Link, send: Send) -> None:
        self._live, self._link, self._send = live, link, send
        self._connection, self._name = secrets.token_hex(8), ""
        self._port = PagePort(send)
        self._listening_to: str | None = None  # the page's pushing writer, while its port is open

    async def take(self, message: PortMessage | HeardMessage | BytesMessage) -> None:
        if isinstance(message, HeardMessage):
            self._port.take_in(message)
        elif isinstance(message, PortMessage):
            await self._update(message)
        else:
            self._send(await self._ingest(message))

    def close(self) -> None:
        self._port.close()
        self._report(None)
        if self._listening_to:
            self._note_unheard(_source(self._listening_to))

    def _note_unheard(self, source: str) -> None:
        """The page may never return. If it does, with all its strokes, this gap is removed."""
        if self._live.last_source == source and not self._states_of(source):
            gap = Received(self._connection, 1, Gap("unheard"))
            with suppress(UnavailableError):  # The hearing has stopped.
                self._live.ingest_now(self._batch(source, [gap]))

    def _states_of(self, source: str) -> list[LinkState]:
        writers = self._live.writers.items()
        return [state for name, state in writers if f"{name}/".startswith(f"{source}/")]

    def _report(self, state: LinkState | None) -> None:
        self._live.report_writer(self._name, state)

    async def _update(self, message: PortMessage) -> None:
        is_open = (message.job, message.state) == ("listen", "open")
        if is_open and message.writer and message.writer == self._listening_to:
            return  # Nothing has changed, and `open` must not take the place of `writing`.
        if is_open:
            await self._live.prepare_for_writer()
        self._listening_to = message.writer if is_open else None
        name = f"{_source(message.writer)}/{self._connection}" if message.writer else self._name
        if name != self._name:
            self._report(None)
            self._name = name
        if self._port.update(message):
            await self._poll(message)
        elif message.job != "poll":  # The link reports a polled writer's state.
            self._report(message.state if message.job == "listen" else None)

    async def _poll(self, message: PortMessage) -> None:
        """A writer that no page had for a long time may have been used for another case."""
        if not message.writer:
            raise CantostenoError("writer: polling needs the writer's id")
        live, source = self._live, _source(message.writer)
        await live.prepare_for_writer()
        latest, bookmark, _ = live.position_of(source)
        taken_at = live.clock.now() - message.held_ms
        is_overdue = bool(latest and taken_at - (latest.arrived or latest.time) > LONGEST_RECESS_MS)
        receiver = HearingReceiver(live, self._batch(source, []), self._name)
        self._port.poll(receiver, bookmark, is_overdue)

    async def _ingest(self, message: BytesMessage) -> BytesSaved:
        chunks, place = [chunk.decoded() for chunk in message.chunks], _place_in(message)
        through = message.first + len(chunks) - 1
        if not place or place.through != message.first - 1:  # The browser has lost some chunks.
            place = _Place(message.first, message.first - 1, ReadingPlace())
            chunks.insert(0, Chunk("damaged", chunks[0].time))
        signals, reading = read_chunks(message.protocol, chunks, place.reading)

        source, epoch = _source(message.writer), f"{message.epoch} {place.start}"
        is_hand_over = self._is_hand_over(source, signals)
        items = [
            Received(epoch, number, None if is_hand_over else signal, written=Written.at(time))
            for number, signal, time in signals
        ]
        is_unbroken = self._live.has_received(Origin(source, epoch, place.reading.count))
        await self._live.ingest(self._batch(source, items), is_unbroken)
        states = [state for each in signals if (state := state_shown_by(each.signal))]
        if states and message.writer == self._listening_to:
            self._report(states[-1])
        kept = msgspec.json.encode(_Place(place.start, through, reading)).decode()
        return BytesSaved(message.epoch, through, kept)

    def _is_hand_over(self, source: str, signals: list[TimedSignal]) -> bool:
        """A writer misses nothing if it first arrives, or leaves, while another takes the record.

        One that comes back still makes a gap, since its turn may have begun while it was away.
        """
        if len(signals) != 1:
            return False
        (_, signal, time), live = signals[0], self._live
        is_arriving = signal == Gap("joined") and not live.position_of(source).latest
        is_prompt = time is not None and live.clock.now() - time < _PROMPT_MS
        is_relieved = live.last_source != source and "writing" in self._states_of(live.last_source)
        return (is_arriving or signal == Gap("outage")) and is_prompt and is_relieved

    def _batch(self, source: str, items: list[Received]) -> Batch:
        link = self._link
        return Batch(self._live.name, source, items, link.author, link.label, link.role)


def _source(writer: str) -> str:
    return f"browser {writer}"


def _place_in(message: BytesMessage) -> _Place | None:
    if message.place is None:
        return _Place(1, 0, ReadingPlace())
    try:
        return msgspec.json.decode(message.place, type=_Place)
    except msgspec.DecodeError:
        return None
