"""A hearing that is open in the server: its core, its recorder and its feed, joined to a clock.

It has three ways in. `execute` changes it, `ingest` gives it strokes, and `reader` reads it.
"""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from typing import NamedTuple, get_args

from cantosteno.decoders.domain import Domains
from cantosteno.errors import CantostenoError, UnavailableError, explain
from cantosteno.files import make_private_folder
from cantosteno.hearing.briefs.advice import BriefAdvice
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.commands.directing import Certify
from cantosteno.hearing.core import Action, Batch, Hearing, Preview
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.holds import gaps_gone
from cantosteno.lexicon.meanings import State
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.words import plain_segmenter
from cantosteno.record.events import Configured, Event, Origin, Stroked
from cantosteno.record.roles import Role, check_role
from cantosteno.record.settings import DictionaryFile, Settings
from cantosteno.record.state.history import SourcePosition
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import Summary, read_some
from cantosteno.record.store.side_files import side_folder
from cantosteno.record.store.snapshots import load_hearing
from cantosteno.server.config import Config
from cantosteno.server.feed.feed import TAPE_LENGTH, Feed
from cantosteno.server.feed.live_reader import LiveReader
from cantosteno.server.feed.status import Health
from cantosteno.server.hearings.checkpoints import Checkpoints
from cantosteno.server.hearings.dictionaries import Dictionaries
from cantosteno.server.hearings.papers import PaperKeeper
from cantosteno.server.hearings.recorder import Recorder
from cantosteno.server.hearings.startup import Startup
from cantosteno.server.hearings.timekeeper import Timekeeper
from cantosteno.server.net.pacing import give_way, in_spare_time, paced
from cantosteno.writers import LinkState

logger = logging.getLogger(__name__)


class Shared(NamedTuple):
    """What every hearing on a server uses."""

    config: Config
    domains: Domains
    style: HouseStyle | None
    housekeeping: asyncio.Lock  # One hearing at a time has a worker check or cache its file.
    keep_writer: Callable[["LiveHearing"], Coroutine[None, None, None]]  # reads its own writer


class Ingested(NamedTuple):
    added: int  # strokes that the hearing did not have
    off_record: int


class LiveHearing:
    """Constructing one reads the whole hearing, so do it off the event loop."""

    def __init__(self, shared: Shared, startup: Startup, dictionaries: Dictionaries) -> None:
        self._shared, self._dictionaries, self.clock = shared, dictionaries, Timekeeper()
        self.name, self.path = startup.name, shared.config.path_of(startup.name)
        is_stored = self.path.is_file() and self.path.stat().st_size
        folded, cached = load_hearing(self.path) if is_stored else (Folded(), 0)
        # The feed folds its own copy, which runs behind the core's by what is not yet synced.
        history, layout = folded.history, folded.layout.copy()
        self._core = Hearing(history, shared.domains, startup.theory, shared.style)
        tape = range(history.event_count - 2 * TAPE_LENGTH, history.event_count + 1)
        recent = read_some(self.path, tape) if is_stored else []
        self._feed = Feed(layout, self._core.theory, recent, folded.search)
        self._recorder, self._starting = Recorder(self.path, self._feed), asyncio.Lock()
        self._checkpoints = Checkpoints(self.path, self._feed, cached, shared.housekeeping)
        self.after_recess: dict[str, Callable[[], None]] = {}  # for each browser lost during it
        is_changed = startup.from_file or startup.settings != self.settings
        if is_changed or startup.settings.writer or history.is_running or not history.event_count:
            self._start_recording(startup)
        self.writers: dict[str, LinkState] = {}  # by source
        self.browsers = Counter[str]()  # how many connections each reporter's browser has
        self.last_used = time.monotonic()
        self._idle_timer: asyncio.TimerHandle | None = None
        self.writer_changed, self.stopped = asyncio.Event(), asyncio.Event()
        self._has_lessons, self._stopping = asyncio.Event(), asyncio.Event()
        folder, model = side_folder(self.path) / "papers", shared.domains.model
        self.papers = PaperKeeper(
            folder, lambda: self.settings.papers, model, self._core.lessons.papers
        )
        self._wants_papers, self._owes_a_look = asyncio.Event(), asyncio.Event()
        self._use_dictionaries()

    @property
    def settings(self) -> Settings:
        return self._core.transcript.settings

    @property
    def summary(self) -> Summary:
        return Summary(settings=self.settings, state=self._feed.transcript.state)

    @property
    def health(self) -> Health:
        return self._feed.health

    @property
    def viewers(self) -> Counter[Role]:
        return self._feed.viewers

    @property
    def last_source(self) -> str:
        """Where the latest stroke came from."""
        return self._core.history.last_source

    def last_epoch_of(self, source: str) -> str:
        """That of its latest stroke."""
        return self._core.history.last_struck.get(source, ("", 0))[0]

    @property
    def state(self) -> State:
        return self._core.transcript.state

    @property
    def is_started(self) -> bool:
        return self._core.is_started

    @property
    def unsaved_count(self) -> int:
        return len(self._recorder.unsaved)

    async def run(self) -> None:
        """Run until `stop`. If any part fails, all do: a half-dead hearing must not look alive."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._recorder.run())
                jobs = (
                    self._feed.run(),
                    self._dictionaries.watch(lambda: self.settings, self._use_dictionaries),
                    self._shared.keep_writer(self),
                    self._checkpoints.run(self._record_checkpoint),
                    self._keep_learning(),
                    self._look_again_once_shown(),
                    self.papers.watch(self._wants_papers),
                )
                endless = [*map(tasks.create_task, jobs)]
                self._follow_with_lessons(is_set_up_anew=True)
                await self._stopping.wait()
                for task in endless:
                    task.cancel()
                await asyncio.wait(endless)
                self._settle_after(None)
                self._record(self._core.stop(self.clock.now()))
                self._recorder.finish()
        finally:
            self._settle_after(None)
            self._feed.dismiss_everyone()
            try:
                await self._recorder.close()
            finally:
                self.stopped.set()

    def stop(self) -> None:
        self._stopping.set()

    def check_running(self) -> None:
        self._recorder.check_running()

    def reader(self, role: Role) -> LiveReader:
        return LiveReader(role, self._feed, self._core.history, self._core.theory, self.path)

    async def execute(self, origin: Origin, author: str, role: Role, command: Command) -> int:
        """Carry out a command, and return its event's number once that is synced."""
        check_role(role, command.ROLES)
        await self._ensure_started()
        history, shown = self._core.history, self._feed.transcript
        preparation = self._core.prepare(role, command)
        async for token_id in paced(preparation, "editing"):
            shown.tokens.get(token_id)  # The feed then has it unpacked when the change arrives.
        # A certificate freezes the lines that are on the screens.
        while isinstance(command, Certify) and shown.event_count < history.event_count:
            await self._recorder.synced()
        self.check_running()
        action, writer = Action(origin, author, role, self.clock.now()), self.settings.writer
        self._record(events := self._core.execute(action, command, self._feed.layout, preparation))
        if any(isinstance(event, Configured) for event in events):
            self._use_dictionaries()
        if self.settings.writer != writer:
            self.writer_changed.set()
        await self._recorder.synced()
        return history.received.latest_event_of(origin)

    async def preview(
        self, role: Role, command: Command, describe: Callable[[Draft, Context], Preview]
    ) -> Preview:
        """What `execute` would do, once all that it quotes is synced."""
        preparation = self._core.prepare(role, command)
        async for _ in paced(preparation, "editing"):
            pass
        preview = self._core.preview(role, command, describe, self.clock.now(), preparation)
        await self._recorder.synced()
        return preview

    async def ingest(self, batch: Batch, is_unbroken: bool = False) -> Ingested:
        """Take a source's strokes, giving way to others, and return once they are synced.

        `is_unbroken` says that the source has kept all that the server has not yet heard.
        """
        if batch.items:
            await self._ensure_started()
        if is_unbroken and self._core.is_started:
            self.check_running()
            self._record(self._core.vouch(batch.source, self.clock.now()))
        strokes = list[Stroked]()
        for item in batch.items:
            strokes += self.ingest_now(batch._replace(items=[item]))
            await asyncio.sleep(0)
        await self._recorder.synced()
        return Ingested(len(strokes), sum(stroke.off_record for stroke in strokes))

    async def vouch(self, source: str, has_more: bool) -> None:
        """This source has kept all that the server missed. `has_more` is true until all is in.

        Counsel must wait till then, since a seal may yet come that covers what is in already.
        """
        core, history = self._core, self._core.history
        is_its_gap = history.open_gap and history.open_gap.source == source
        ends_a_wait = not has_more and gaps_gone(core.transcript)
        if ends_a_wait or (is_its_gap and (history.after_gap or not has_more)):
            await self._ensure_started()
            self.check_running()
            self._record(core.vouch(source, self.clock.now(), keeps_hold=has_more))
            if not has_more:
                self._record(core.end_backlog(self.clock.now()))
            await self._recorder.synced()

    async def prepare_for_writer(self) -> None:
        """A source that the hearing's settings do not name calls this before `ingest_now`."""
        await self._ensure_started()

    def ingest_now(self, batch: Batch) -> list[Stroked]:
        """As `ingest`, for the writer on this machine, which waits for no answer."""
        self.check_running()
        arrived = time.monotonic()
        self._record(events := self._core.ingest(batch, self.clock.now()), arrived)
        if strokes := [event for event in events if isinstance(event, Stroked)]:
            self._settle_after(self._shared.config.decoder.settle_seconds)
        if self._core.owes_a_look:
            self._owes_a_look.set()
        return strokes

    def position_of(self, source: str) -> SourcePosition:
        return self._core.history.position_of(source)

    def has_received(self, origin: Origin) -> bool:
        return origin in self._core.history.received

    async def is_restricted_as(self, version: int) -> bool:
        """Whether no restriction has changed since. If one has, it returns once that is on disk."""
        self.check_running()  # A hearing that has stopped hears of no new seal.
        is_same = version == self._core.transcript.restrictions.version
        if not is_same:
            await self._recorder.synced()
        return is_same

    async def load_dictionary(self, file: DictionaryFile) -> tuple[int, int]:
        """Make it ready for use. Returns how many entries it has, and how many have problems."""
        return await self._dictionaries.load(file)

    def proposed_outlines(self) -> dict[str, str]:
        return self._core.proposed_outlines()

    async def brief_advice(self, role: Role) -> BriefAdvice:
        """Only for the reporter, since the accepting stroke takes the offer that was last shown."""
        check_role(role, ("reporter",))
        await asyncio.to_thread(plain_segmenter)
        async for _ in paced(self._core.briefs.prepare(), "briefs"):
            pass
        await give_way("briefs")
        advice = self._core.briefs.advise()
        await self._recorder.synced()
        return advice

    def report(self, health: Health) -> None:
        self._feed.report(health)

    def report_writer(self, source: str, state: LinkState | None) -> None:
        """Tell viewers of the healthiest writer, and of any that fails. None drops a source."""
        if state:
            self.writers[source] = state
        else:
            self.writers.pop(source, None)
        states = sorted(self.writers.values(), key=get_args(LinkState).index)
        failing = next((each for each in states if each not in ("open", "writing")), None)
        best = states[-1] if states else None
        self.report(replace(self.health, writer=best or "none", failing_writer=failing))

    def check_clock(self) -> None:
        """Follow a jump of the machine's clock, but only in a recess or once closed."""
        if self.clock.is_off and self._core.transcript.state in ("recess", "closed"):
            self.clock.reset()
            self._core.history.turn_back(self.clock.now())
        if (is_off := self.clock.is_off) and not self.health.clock_jumped:
            logger.warning("The clock has jumped. Hearing %s follows at its recess", self.name)
        self.report(replace(self.health, clock_jumped=is_off))

    def _start_recording(self, startup: Startup) -> None:
        make_private_folder(self.path.parent)
        try:
            log, now = self._recorder.open(), self.clock.now()
            opening = self._core.start(startup.name, startup.settings, now, startup.from_file)
            log.append(opening)
            self._feed.publish(opening)
        except BaseException:
            self._recorder.let_go()
            raise

    async def _ensure_started(self) -> None:
        """Until its first change a hearing is only read, which works in a read-only folder too."""
        async with self._starting:
            if not self._core.is_started:
                try:
                    await self._recorder.open_in_its_thread()
                except (CantostenoError, OSError) as error:
                    raise UnavailableError(
                        f"the hearing cannot be changed: {explain(error)}"
                    ) from None
                self._record(self._core.start(self.name, self.settings, self.clock.now()))

    async def _record_checkpoint(self, digest: str) -> None:
        if self._core.is_started:
            self._record(self._core.checkpoint(digest, self.clock.now()))
            await self._recorder.synced()

    def _record(self, events: Sequence[Event], stroke_arrived: float | None = None) -> None:
        """Every event that the core returns must come here, in order."""
        self._recorder.record(events, stroke_arrived)
        self._follow_with_lessons(any(isinstance(e, Configured) or e.change.state for e in events))
        while self.after_recess and self.state != "recess":
            asyncio.get_running_loop().call_soon(self.after_recess.popitem()[1])

    def _follow_with_lessons(self, is_set_up_anew: bool) -> None:
        """A closed hearing that is only being read has no need of them."""
        if self._core.transcript.state != "closed":
            if self._core.lessons.is_behind:
                self._has_lessons.set()
            if is_set_up_anew:
                self._wants_papers.set()

    def _settle_after(self, seconds: float | None) -> None:
        if self._idle_timer:
            self._idle_timer.cancel()
        if seconds:
            self._idle_timer = asyncio.get_running_loop().call_later(
                seconds, lambda: self._record(self._core.settle(self.clock.now()))
            )

    def _use_dictionaries(self) -> None:
        self._core.use_dictionaries(self._dictionaries.stacks(self.settings))
        is_stale = self._dictionaries.are_stale(self.settings)
        self.report(replace(self.health, stale_dictionary=is_stale))

    async def _keep_learning(self) -> None:
        while await self._has_lessons.wait():
            self._has_lessons.clear()
            await in_spare_time(self._core.lessons.catching_up())

    async def _look_again_once_shown(self) -> None:
        while await self._owes_a_look.wait():
            self._owes_a_look.clear()
            await self._recorder.synced()
            await give_way("second look")
            self._record(self._core.look_again(self.clock.now()))
