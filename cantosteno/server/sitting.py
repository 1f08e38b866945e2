"""An open hearing: its core, recorder, feed and writer, joined to a clock."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from msgspec.structs import replace

from cantosteno.decoders.domain import Domains
from cantosteno.devices.parser import Signal
from cantosteno.devices.states import LinkState
from cantosteno.errors import CantostenoError
from cantosteno.files import make_private_folder
from cantosteno.hearing.core import Action, Hearing
from cantosteno.lexicon.style import HouseStyle
from cantosteno.record.events import Event, Origin
from cantosteno.record.log import HearingLog
from cantosteno.record.reading import Summary, check_chain, read_some
from cantosteno.record.settings import LOCAL_WRITER, Settings
from cantosteno.record.snapshots import load_hearing, refresh_snapshot
from cantosteno.server.briefs import Brief
from cantosteno.server.config import Config
from cantosteno.server.dictionaries import Dictionaries
from cantosteno.server.feed import TAPE_LENGTH, Feed
from cantosteno.server.local_writer import follow_writer
from cantosteno.server.pacing import give_way
from cantosteno.server.recorder import Recorder
from cantosteno.server.timekeeper import Timekeeper
from cantosteno.server.workers import WorkerError, in_worker
from cantosteno.steno import Bookmark, Stroke

logger = logging.getLogger(__name__)

_SNAPSHOT_EVENTS = 5000  # They take an eighth of a second to fold.
_SNAPSHOT_CHECK_SECONDS = 5


class Shared(NamedTuple):
    """What every hearing on a server uses."""

    config: Config
    domains: Domains
    style: HouseStyle | None
    housekeeping: asyncio.Lock  # One hearing at a time has a worker check or cache its file.


class Sitting:
    """Constructing one reads the whole hearing, so do it off the event loop."""

    def __init__(self, shared: Shared, brief: Brief, dictionaries: Dictionaries) -> None:
        self.config, self._housekeeping = shared.config, shared.housekeeping
        self.name, self.path = brief.name, shared.config.path_of(brief.name)
        self.dictionaries, self.clock = dictionaries, Timekeeper()
        make_private_folder(self.path.parent)
        log, opened = HearingLog(self.path), self.clock.now()
        try:
            folded, self._cached = load_hearing(self.path)
            # The feed folds its own copy, which runs behind the core's by what is not yet synced.
            history, layout = folded.history, folded.layout.copy()
            self.hearing = Hearing(
                history, shared.domains, time=opened, style=shared.style, **brief._asdict()
            )
            log.append(self.hearing.opening)
            recent = read_some(self.path, range(history.event_count - 2 * TAPE_LENGTH, 2**62))
            self.feed = Feed(layout, self.hearing.theory.layout, recent)
            self.feed.publish(self.hearing.opening)
        except BaseException:
            log.close()
            raise
        self.recorder = Recorder(log, self.feed)
        self.writers: dict[str, LinkState] = {}
        self.last_used = time.monotonic()
        self._idle_timer: asyncio.TimerHandle | None = None
        self._writer_changed, self._stopping = asyncio.Event(), asyncio.Event()
        self._has_lessons, self.stopped = asyncio.Event(), asyncio.Event()
        self._use_dictionaries()

    @property
    def settings(self) -> Settings:
        return self.hearing.transcript.settings

    @property
    def summary(self) -> Summary:
        return Summary(settings=self.settings, state=self.feed.status.state)

    async def run(self) -> None:
        """Until `stop`. If any part fails, all do: a half-dead hearing must not look alive."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.recorder.run())
                watching = self.dictionaries.watch(lambda: self.settings, self._use_dictionaries)
                jobs = [self._keep_writer(), self._keep_snapshot(), self._keep_learning()]
                endless = [*map(tasks.create_task, [self.feed.run(), watching, *jobs])]
                await self._stopping.wait()
                for task in endless:
                    task.cancel()
                await asyncio.wait(endless)
                self._settle_after(None)
                self.record(self.hearing.stop(self.clock.now()))
                self.recorder.finish()
        finally:
            self._settle_after(None)
            self.feed.dismiss_everyone()
            try:
                await self.recorder.close()
            finally:
                self.stopped.set()

    def stop(self) -> None:
        self._stopping.set()

    def record(self, events: Sequence[Event]) -> None:
        """Every event that the core returns must come here, in order."""
        self.recorder.record(events)
        if self.hearing.lessons.backlog:
            self._has_lessons.set()

    def action(self, origin: Origin, author: str = "", waited_ms: int = 0) -> Action:
        author = author or self.settings.reporter or "reporter"
        written = self.clock.now() - waited_ms
        return Action(self.name, origin, author, written, is_late=waited_ms > 0)

    def receive(
        self, action: Action, signal: Signal | None, bookmark: Bookmark | None = None
    ) -> None:
        arrived = time.monotonic()
        self.recorder.record(self.hearing.receive(action, signal, bookmark), arrived)
        if isinstance(signal, Stroke):
            self._settle_after(self.config.decoder.settle_seconds)

    def configure(self, action: Action, **changes: object) -> None:
        writer = self.settings.writer
        self.record(self.hearing.configure(action, replace(self.settings, **changes)))
        self._use_dictionaries()
        if self.settings.writer != writer:
            self._writer_changed.set()

    def report_writer(self, source: str, state: LinkState | None) -> None:
        """Viewers are told of the healthiest writer. None takes a source off the list."""
        if state:
            self.writers[source] = state
        else:
            self.writers.pop(source, None)
        best = max(self.writers.values(), key=get_args(LinkState).index, default="none")
        self.feed.report(writer=best)

    def check_clock(self) -> None:
        """A jump of the machine's clock is followed only once the court has risen."""
        if self.clock.is_off and self.hearing.transcript.state in ("recess", "closed"):
            self.clock.reset()
            self.hearing.history.turn_back(self.clock.now())
        if (is_off := self.clock.is_off) and not self.feed.status.clock_jumped:
            logger.warning("The clock has jumped. Hearing %s follows at its recess", self.name)
        self.feed.report(clock_jumped=is_off)

    def _settle_after(self, seconds: float | None) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if seconds:
            self._idle_timer = asyncio.get_running_loop().call_later(
                seconds, lambda: self.record(self.hearing.settle(self.clock.now()))
            )

    def _use_dictionaries(self) -> None:
        self.hearing.use_dictionaries(self.dictionaries.stack(self.settings))
        self.feed.report(stale_dictionary=self.dictionaries.are_stale(self.settings))

    async def _keep_writer(self) -> None:
        while True:
            async with asyncio.TaskGroup() as tasks:
                writer = self.settings.writer
                link = writer and tasks.create_task(follow_writer(writer, self))
                await self._writer_changed.wait()
                self._writer_changed.clear()
                if link:
                    link.cancel()
            self.report_writer(LOCAL_WRITER, None)

    async def _keep_learning(self) -> None:
        while await self._has_lessons.wait():
            self._has_lessons.clear()
            while self.hearing.lessons.backlog:
                await give_way("learning")
                self.hearing.lessons.learn()

    async def _keep_snapshot(self) -> None:
        if self._cached:  # Opening took the snapshot's word for these events.
            await self._keep_house(check_chain)
        while True:
            await asyncio.sleep(_SNAPSHOT_CHECK_SECONDS)
            is_due = self.feed.transcript.event_count - self._cached >= _SNAPSHOT_EVENTS
            if is_due and not self.feed.status.disk_low:
                self._cached = self.feed.transcript.event_count
                await self._keep_house(refresh_snapshot)

    async def _keep_house(self, chore: Callable[[Path], object]) -> None:
        try:
            async with self._housekeeping:
                await in_worker(partial(chore, self.path))
        except CantostenoError as error:
            logger.error("%s", error)
            if chore is check_chain and not isinstance(error, WorkerError):
                self.feed.report(damaged=True)
