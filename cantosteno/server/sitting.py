"""A hearing in session: its writer, core, recorder and feed, joined to a clock."""

import asyncio
import itertools
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.glossary import Glossary
from cantosteno.devices.parser import Signal
from cantosteno.devices.serial_link import SerialLink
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
from cantosteno.steno import Gap


def now() -> int:
    return time.time_ns() // 1_000_000


def _checked_settings(section: HearingSection, theory: Theory, domains: Domains) -> Settings:
    """Checked before the record is opened, so that a mistake leaves no trace in it."""
    with blaming("hearing.domain"):
        domains[section.domain]
    with blaming("hearing.names"):
        Glossary(domains.model).teach_names(section.names)
    if unknown := sorted(section.speakers.keys() - theory.speakers):
        raise CantostenoError(f"hearing.speakers: the theory has no speaker {unknown[0]}")
    title = section.title or section.name
    return Settings(title, section.domain, section.speakers, tuple(section.names))


class Sitting:
    def __init__(self, config: Config, domains: Domains) -> None:
        self._config = config
        section = config.hearing
        with blaming("hearing.theory"):
            theory = Theory.load(Path(section.theory) if section.theory else None)
        with blaming("hearing.style"):
            style = HouseStyle.load(Path(section.style)) if section.style else None
        settings = _checked_settings(section, theory, domains)
        make_private_folder(config.hearing_path.parent)
        self._log = HearingLog(config.hearing_path)
        try:
            history = History(self._log.events())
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
        self._recorder = Recorder(self._log, self.feed)
        self._epoch, self._sequence = secrets.token_hex(8), itertools.count(1)
        self._idle_timer: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """If any part fails, the body is cancelled: a half-dead server must not look alive."""
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._recorder.run())
                endless = [tasks.create_task(self.feed.beat())]
                if writer := self._config.writer:
                    self.feed.report(writer="absent")
                    link = SerialLink(
                        writer, self._receive, lambda state: self.feed.report(writer=state)
                    )
                    endless.append(tasks.create_task(link.run()))
                yield
                for task in endless:
                    task.cancel()
                await asyncio.wait(endless)
                self.record(self.hearing.close(now()))
                self._recorder.finish()
        finally:
            self._log.close()

    def record(self, events: Sequence[Event]) -> None:
        """Every event that the core returns must come here, in order."""
        self._recorder.record(events)

    def _receive(self, signal: Signal) -> None:
        if isinstance(signal, Gap):
            self.record(self.hearing.gap(signal.cause, now()))
            return
        origin = Origin("serial", self._epoch, next(self._sequence))
        action = Action(self.hearing.transcript.hearing, origin, "reporter", now())
        self.record(self.hearing.stroke(action, signal))
        if self._idle_timer:
            self._idle_timer.cancel()
        self._idle_timer = asyncio.get_running_loop().call_later(
            self._config.decoder.settle_seconds, lambda: self.record(self.hearing.settle(now()))
        )
