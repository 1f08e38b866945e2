"""Gives a hearing what a writer's link reports."""

import itertools
import secrets
from dataclasses import replace

from cantosteno.devices.receiver import Receiver, keep_backlog
from cantosteno.hearing.core import Batch, Received
from cantosteno.record.state.timeline import Written
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.steno import Bookmark, Signal, Stroke
from cantosteno.writers import LinkState


class HearingReceiver(Receiver):
    """Each signal goes in a batch like `blank`. Viewers are told of the state under `name`."""

    def __init__(self, live: LiveHearing, blank: Batch, name: str) -> None:
        self._live, self._blank, self._name = live, blank, name
        self.log_prefix = f"Hearing {live.name}: "
        self._epoch, self._sequence = secrets.token_hex(8), itertools.count(1)

    def on_signal(self, signal: Signal | None, bookmark: Bookmark | None, leeway: int = 0) -> None:
        now = self._live.clock.now()
        written = Written(now - leeway, now) if leeway else None
        received = Received(self._epoch, next(self._sequence), signal, bookmark, written)
        self._live.ingest_now(self._blank._replace(items=[received]))

    def on_state(self, state: LinkState) -> None:
        self._live.report_writer(self._name, state)

    def on_backlog(self, strokes: list[Stroke]) -> None:
        keep_backlog(strokes, self._live.path.parent.parent)
        self._live.report(replace(self._live.health, backlog=len(strokes)))
