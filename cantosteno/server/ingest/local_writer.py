"""A writer that is plugged into the server's own machine."""

import itertools
import secrets
from typing import TYPE_CHECKING

import msgspec

from cantosteno.devices.link import WriterLink, WriterSettings
from cantosteno.devices.receiver import Receiver, keep_backlog
from cantosteno.devices.states import LinkState
from cantosteno.hearing.core import Batch, Received
from cantosteno.record.settings import LOCAL_WRITER, Writer
from cantosteno.record.state.timeline import Written
from cantosteno.steno import Bookmark, Signal, Stroke

if TYPE_CHECKING:
    from cantosteno.server.hearings.live_hearing import LiveHearing


async def follow_writer(writer: Writer, sitting: "LiveHearing", was_away: bool) -> None:
    settings = msgspec.convert(writer, WriterSettings, from_attributes=True)
    history = sitting.hearing.history
    bookmark = history.bookmarks.get(LOCAL_WRITER)
    sitting.report_writer(LOCAL_WRITER, "absent")
    await WriterLink(settings, _LocalWriter(sitting), bookmark, history.is_overdue, was_away).run()


class _LocalWriter(Receiver):
    def __init__(self, sitting: "LiveHearing") -> None:
        self._sitting, self.log_prefix = sitting, f"Hearing {sitting.name}: "
        self._epoch, self._sequence = secrets.token_hex(8), itertools.count(1)

    def on_signal(self, signal: Signal | None, bookmark: Bookmark | None, leeway: int = 0) -> None:
        now = self._sitting.clock.now()
        written = Written(now - leeway, now) if leeway else None
        received = Received(self._epoch, next(self._sequence), signal, bookmark, written)
        self._sitting.ingest_now(Batch(self._sitting.name, LOCAL_WRITER, [received]))

    def on_state(self, state: LinkState) -> None:
        self._sitting.report_writer(LOCAL_WRITER, state)

    def on_backlog(self, strokes: list[Stroke]) -> None:
        keep_backlog(strokes, self._sitting.config.data)
        self._sitting.feed.report(backlog=len(strokes))
