"""An open hearing: its core, recorder, feed and writer, joined to a clock."""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from cantosteno.decoders.domain import Domains
from cantosteno.devices.states import LinkState
from cantosteno.errors import CantostenoError, UnavailableError, explain
from cantosteno.files import make_private_folder
from cantosteno.hearing.commands.base import Command
from cantosteno.hearing.commands.directing import Certify
from cantosteno.hearing.core import Action, Batch, Hearing
from cantosteno.lexicon.style import HouseStyle
from cantosteno.record.events import Configured, Event, Origin, Stroked
from cantosteno.record.roles import Role, check_role
from cantosteno.record.settings import LOCAL_WRITER, Settings
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import Summary, check_chain, read_some
from cantosteno.record.store.snapshots import load_hearing, refresh_snapshot
from cantosteno.server.config import Config
from cantosteno.server.feed.feed import TAPE_LENGTH, Feed
from cantosteno.server.feed.live_reader import LiveReader
from cantosteno.server.hearings.dictionaries import Dictionaries
from cantosteno.server.hearings.recorder import Recorder
from cantosteno.server.hearings.startup import Startup
from cantosteno.server.hearings.timekeeper import Timekeeper
from cantosteno.server.ingest.local_writer import follow_writer
from cantosteno.server.net.pacing import give_way
from cantosteno.server.workers import WorkerError, in_worker

logger = logging.getLogger(__name__)

_SNAPSHOT_EVENTS = 5000  # They take an eighth of a second to fold.
_SNAPSHOT_CHECK_SECONDS = 5


class Shared(NamedTuple):
    """What every hearing on a server uses."""

    config: Config
    domains: Domains
    style: HouseStyle | None
    housekeeping: asyncio.Lock  # One hearing at a time has a worker check or cache its file.


class Ingested(NamedTuple):
    added: int  # strokes that the hearing did not have
    off_record: int


class LiveHearing:
    """Constructing one reads the whole hearing, so do it off the event loop."""

    def __init__(self, shared: Shared, brief: Startup, dictionaries: Dictionaries) -> None:
        self.config, self._housekeeping = shared.config, shared.housekeeping
        self.name, self.path = brief.name, shared.config.path_of(brief.name)
        self.dictionaries, self.clock = dictionaries, Timekeeper()
        is_stored = self.path.is_file() and self.path.stat().st_size
        folded, self._cached = load_hearing(self.path) if is_stored else (Folded(), 0)
        # The feed folds its own copy, which runs behind the core's by what is not yet synced.
        history, layout = folded.history, folded.layout.copy()
        self.hearing = Hearing(history, shared.domains, brief.theory, shared.style)
        tape = range(history.event_count - 2 * TAPE_LENGTH, history.event_count + 1)
        recent = read_some(self.path, tape) if is_stored else []
        self.feed = Feed(layout, self.hearing.theory.layout, recent)
        self.recorder, self._starting = Recorder(self.path, self.feed), asyncio.Lock()
        is_changed = brief.from_file or brief.settings != self.settings or not history.event_count
        if is_changed or history.is_running or brief.settings.writer:
            self._start_recording(brief)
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
        return Summary(settings=self.settings, state=self.feed.transcript.state)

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
                self._record(self.hearing.stop(self.clock.now()))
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

    def reader(self, role: Role) -> LiveReader:
        """Every reading goes through this."""
        return LiveReader(role, self.feed, self.hearing.history, self.hearing.theory, self.path)

    async def execute(self, origin: Origin, author: str, role: Role, command: Command) -> int:
        """Every change but a stroke goes through this. Once synced, it gives the event's number."""
        check_role(role, command.ROLES)
        await self._ensure_started()
        history = self.hearing.history
        # A certificate freezes the lines that are on the screens.
        while (
            isinstance(command, Certify) and self.feed.transcript.event_count < history.event_count
        ):
            await self.recorder.synced()
        self.recorder.check_running()
        action, writer = Action(origin, author, role, self.clock.now()), self.settings.writer
        self._record(events := self.hearing.execute(action, command, self.feed.layout))
        if any(isinstance(event, Configured) for event in events):
            self._use_dictionaries()
        if self.settings.writer != writer:
            self._writer_changed.set()
        await self.recorder.synced()
        return history.received.latest_event_of(origin)

    async def ingest(self, batch: Batch, is_unbroken: bool = False) -> Ingested:
        """Every source's strokes go through this, giving way to others. It returns once synced.

        `is_unbroken` says that the source has kept all that was written while the server was away.
        """
        if batch.items:
            await self._ensure_started()
        if is_unbroken and self.hearing.is_started:
            self.recorder.check_running()
            self._record(self.hearing.vouch(batch.source, self.clock.now()))
        strokes = list[Stroked]()
        for item in batch.items:
            strokes += self.ingest_now(batch._replace(items=[item]))
            await asyncio.sleep(0)
        await self.recorder.synced()
        return Ingested(len(strokes), sum(stroke.off_record for stroke in strokes))

    def ingest_now(self, batch: Batch) -> list[Stroked]:
        """As `ingest`, for the writer on this machine, which waits for no answer."""
        self.recorder.check_running()
        arrived = time.monotonic()
        self._record(events := self.hearing.ingest(batch, self.clock.now()), arrived)
        if strokes := [event for event in events if isinstance(event, Stroked)]:
            self._settle_after(self.config.decoder.settle_seconds)
        return strokes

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

    def _start_recording(self, brief: Startup) -> None:
        make_private_folder(self.path.parent)
        try:
            log = self.recorder.open()
            opening = self.hearing.start(
                brief.name, brief.settings, self.clock.now(), brief.from_file
            )
            log.append(opening)
            self.feed.publish(opening)
        except BaseException:
            self.recorder.let_go()
            raise

    async def _ensure_started(self) -> None:
        """Until its first change a hearing is only read, which works in a read-only folder too."""
        async with self._starting:
            if not self.hearing.is_started:
                try:
                    await self.recorder.open_in_its_thread()
                except (CantostenoError, OSError) as error:
                    raise UnavailableError(
                        f"the hearing cannot be changed: {explain(error)}"
                    ) from None
                self._record(self.hearing.start(self.name, self.settings, self.clock.now()))

    def _record(self, events: Sequence[Event], stroke_arrived: float | None = None) -> None:
        """Every event that the core returns must come here, in order."""
        self.recorder.record(events, stroke_arrived)
        if self.hearing.lessons.backlog:
            self._has_lessons.set()

    def _settle_after(self, seconds: float | None) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if seconds:
            self._idle_timer = asyncio.get_running_loop().call_later(
                seconds, lambda: self._record(self.hearing.settle(self.clock.now()))
            )

    def _use_dictionaries(self) -> None:
        self.hearing.use_dictionaries(self.dictionaries.stacks(self.settings))
        self.feed.report(stale_dictionary=self.dictionaries.are_stale(self.settings))

    async def _keep_writer(self) -> None:
        was_away = True  # The hearing had this writer while no server was listening.
        while True:
            async with asyncio.TaskGroup() as tasks:
                writer = self.settings.writer
                link = writer and tasks.create_task(follow_writer(writer, self, was_away))
                was_away = False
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
