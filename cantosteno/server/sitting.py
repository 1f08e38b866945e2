"""A hearing in session: its core, recorder and feed, joined to a clock."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import get_args

from cantosteno.clock import now
from cantosteno.decoders.domain import Domains
from cantosteno.decoders.glossary import Glossary
from cantosteno.devices.parser import Signal
from cantosteno.devices.states import LinkState
from cantosteno.errors import CantostenoError, blaming
from cantosteno.files import make_private_folder
from cantosteno.hearing.core import Action, Hearing
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Event, Origin, Settings
from cantosteno.record.history import History
from cantosteno.record.log import HearingLog
from cantosteno.server.config import Config, HearingSection
from cantosteno.server.feed import Feed
from cantosteno.server.recorder import Recorder
from cantosteno.steno import LONGEST_RECESS_MS, Bookmark, Stroke

Job = Callable[["Sitting"], Coroutine[None, None, None]]


class Sitting:
    def __init__(self, config: Config, theory: Theory, domains: Domains) -> None:
        self.config = config
        section = config.hearing
        with blaming("hearing.style"):
            style = HouseStyle.load(Path(section.style)) if section.style else None
        settings = _checked_settings(section, theory, domains)
        make_private_folder(config.hearing_path.parent)
        self._log = HearingLog(config.hearing_path)
        try:
            history = History(self._log.events())
            self.after_long_recess = (
                not history.is_running and now() - history.time > LONGEST_RECESS_MS
            )
            self.hearing = Hearing(
                history,
                domains,
                name=section.name,
                theory=theory,
                settings=settings,
                time=now(),
                style=style,
            )
            self._log.append(self.hearing.opening)
        except BaseException:
            self._log.close()
            raise
        # The feed folds its own copy, which runs behind the core's by whatever is not yet synced.
        self.feed = Feed(history.transcript.copy())
        self.recorder = Recorder(self._log, self.feed)
        self.writers: dict[str, LinkState] = {}
        self._idle_timer: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def running(self, jobs: Sequence[Job]) -> AsyncIterator[None]:
        """If any part fails, the body is cancelled: a half-dead server must not look alive."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self.recorder.run())
                endless = [tasks.create_task(job(self)) for job in jobs]
                endless.append(tasks.create_task(self.feed.beat()))
                yield
                for task in endless:
                    task.cancel()
                await asyncio.wait(endless)
                self.record(self.hearing.stop(now()))
                self.recorder.finish()
        finally:
            self._log.close()

    def record(self, events: Sequence[Event]) -> None:
        """Every event that the core returns must come here, in order."""
        self.recorder.record(events)

    def action(self, origin: Origin, author: str = "reporter", time: int | None = None) -> Action:
        return Action(self.hearing.transcript.hearing, origin, author, time or now())

    def receive(
        self, action: Action, signal: Signal | None, bookmark: Bookmark | None = None
    ) -> None:
        self.record(self.hearing.receive(action, signal, bookmark))
        if isinstance(signal, Stroke):
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = asyncio.get_running_loop().call_later(
                self.config.decoder.settle_seconds, lambda: self.record(self.hearing.settle(now()))
            )

    def report_writer(self, source: str, state: LinkState | None) -> None:
        """Viewers are told of the healthiest writer. None takes a source off the list."""
        if state:
            self.writers[source] = state
        else:
            self.writers.pop(source, None)
        best = max(self.writers.values(), key=get_args(LinkState).index, default="none")
        self.feed.report(writer=best)


def _checked_settings(section: HearingSection, theory: Theory, domains: Domains) -> Settings:
    """Checked before the record is opened, so that a mistake leaves no trace in it."""
    with blaming("hearing.domain"):
        domains[section.domain]
    with blaming("hearing.names"):
        Glossary(domains.model).teach_names(section.names)
    if unknown := sorted(section.speakers.keys() - theory.file.speakers.values()):
        raise CantostenoError(f"hearing.speakers: the theory has no speaker {unknown[0]}")
    title = section.title or section.name
    return Settings(title, section.domain, section.speakers, tuple(section.names))
