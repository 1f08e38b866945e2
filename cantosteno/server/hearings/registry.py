"""Keeps all of a server's hearings. Each is opened when it is wanted, and closed when idle."""

import asyncio
import gc
import logging
import re
import secrets
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager
from dataclasses import replace

from cantosteno.clock import court_time, now
from cantosteno.errors import CantostenoError, NoSuchHearingError, UnavailableError, log_fault
from cantosteno.hearing.settings import checked
from cantosteno.lexicon.theory import Theory
from cantosteno.record.settings import Settings
from cantosteno.record.store.reading import Summary, read_summary
from cantosteno.server import metrics
from cantosteno.server.config import AUDIO_RESERVE_BYTES, HEARING_NAME
from cantosteno.server.feed.admissions import Admissions
from cantosteno.server.hearings.dictionaries import Dictionaries
from cantosteno.server.hearings.live_hearing import LiveHearing, Shared
from cantosteno.server.hearings.open_failures import FAULT, OpenFailures
from cantosteno.server.hearings.startup import Startup, configured_startup, stored_startup
from cantosteno.server.links import Links

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 0.5
_SLOW_SECONDS = 5
_IDLE_SECONDS = 1800
_LOW_DISK_BYTES = 500 * 10**6  # A full day's hearing takes about 50 MB.
_SWITCH_SECONDS = 0.001  # for which a thread that opens a hearing can hold up another's stroke


class HearingRegistry:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self.config, self.domains = shared.config, shared.domains
        self.links, self.admissions = Links(self.config.data), Admissions()
        self.open_hearings: dict[str, LiveHearing] = {}
        self.open_failures = OpenFailures()
        self._is_stopping = False
        self._unapplied = self.config.hearing  # until its hearing has opened once
        self._summaries: dict[str, Summary] = {}  # of those that are not open
        self._opening: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._tasks: set[asyncio.Task[None]] = set()
        self._slow: set[str] = set()  # those that are taking long to read

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Open each hearing that has a writer, and stop them all at the end.

        A hearing that cannot be opened stops the server only if there is no other.
        """
        sys.setswitchinterval(_SWITCH_SECONDS)
        rounds = []
        try:
            if section := self.config.hearing:
                await self._open_at_start(section.name)
                is_alone = {section.name}.issuperset(self.config.hearing_names())
                if is_alone and section.name in self.open_failures:
                    raise UnavailableError(self.open_failures[section.name].complaint)
            for name, summary in (await self.summaries()).items():
                if not summary or summary.settings.writer:
                    await self._open_at_start(name)
            chores = self._inspect, self._try_again, self._close_an_idle_one
            rounds = [asyncio.create_task(_repeat(chore)) for chore in chores]
            yield
        finally:
            self._is_stopping = True
            for task in rounds:
                task.cancel()
            for live in self.open_hearings.values():
                live.stop()
            while self._tasks:
                await asyncio.wait(self._tasks)

    @property
    def is_saving(self) -> bool:
        """False too while a hearing that has a writer is not running."""
        summaries = (
            self._summaries.get(name, Summary()) for name in (*self.open_failures, *self._slow)
        )
        is_unheard = self._unapplied or any(summary.settings.writer for summary in summaries)
        return not is_unheard and all(each.health.saving for each in self.open_hearings.values())

    @property
    def is_disk_low(self) -> bool:
        return self.config.free_bytes() < _LOW_DISK_BYTES

    async def hearing(self, name: str) -> LiveHearing:
        if name not in self.open_hearings:
            if not self._exists(name):
                raise NoSuchHearingError("there is no such hearing")
            async with self._opening[name]:
                if name not in self.open_hearings:
                    with self.open_failures.attempt(name):
                        await self._open_named(name)
        live = self.open_hearings[name]
        live.check_running()
        live.last_used = time.monotonic()
        return live

    async def create(self, theory: Theory | str, settings: Settings) -> LiveHearing:
        if isinstance(theory, str):
            if theory not in (theories := self.config.theories()):
                raise CantostenoError(
                    f"theory: expected one of {', '.join(theories)}", code="invalid", field="theory"
                )
            theory = await asyncio.to_thread(Theory.load, theories[theory])
        name = f"{court_time(now()):%Y-%m-%d}-{secrets.token_hex(4)}"
        async with self._opening[name]:
            return await self._open(Startup(name, theory, checked(settings, theory, self.domains)))

    async def summaries(self) -> dict[str, Summary | None]:
        """None for a file that cannot be read."""
        summaries: dict[str, Summary | None] = {}
        for name in self.config.hearing_names():
            if live := self.open_hearings.get(name):
                summaries[name] = live.summary
            elif not self._opening[name].locked():
                summary = self._summaries.get(name) or await self._summarise(name)
                summaries[name] = None if name in self.open_failures else summary
        return summaries

    def enforce_links(self) -> None:
        self.admissions.enforce(self.links.with_id)

    def _exists(self, name: str) -> bool:
        if self._unapplied and name == self._unapplied.name:
            return True
        return bool(re.match(HEARING_NAME, name)) and self.config.path_of(name).is_file()

    async def _summarise(self, name: str) -> Summary | None:
        try:
            summary = await asyncio.to_thread(read_summary, self.config.path_of(name))
        except CantostenoError:
            return None
        if name not in self.open_hearings:
            self._summaries[name] = summary
        return summary

    async def _open_at_start(self, name: str) -> None:
        """A long hearing with no snapshot takes minutes to read, and the others do not wait."""
        opening = self._spawn(self._try_to_open(name))
        while not (opening.done() or name in self._slow):
            await asyncio.wait([opening], timeout=_ROUND_SECONDS)
        if opening.done():
            opening.result()

    async def _open_named(self, name: str) -> None:
        if self._unapplied and name == self._unapplied.name:
            await self._open(*await configured_startup(self.config, self._unapplied, self.domains))
            self._unapplied = None
        else:
            await self._open(await asyncio.to_thread(stored_startup, self.config.path_of(name)))

    async def _open(
        self, startup: Startup, dictionaries: Dictionaries | None = None
    ) -> LiveHearing:
        dictionaries = dictionaries or Dictionaries(self.config.data, startup.theory.source)
        await dictionaries.refresh(startup.settings.dictionaries)
        # A full collection would walk the models and the past, now and then before a stroke.
        gc.disable()
        alarm = asyncio.get_running_loop().call_later(_SLOW_SECONDS, self._note_slow, startup.name)
        try:
            live = await asyncio.to_thread(LiveHearing, self._shared, startup, dictionaries)
            gc.freeze()
        finally:
            gc.enable()
            alarm.cancel()
            self._slow.discard(startup.name)
        self.open_hearings[startup.name] = live
        self._summaries.pop(startup.name, None)
        if self._is_stopping:
            live.stop()
        self._spawn(self._run_until_it_stops(live))
        return live

    def _note_slow(self, name: str) -> None:
        logger.warning("Hearing %s is still being read, and takes no stroke until then", name)
        self._slow.add(name)

    def _spawn(self, work: Coroutine[None, None, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _run_until_it_stops(self, live: LiveHearing) -> None:
        """A fault stops this hearing alone, which is then opened again."""
        try:
            await live.run()
        except Exception as error:
            log_fault(f"Hearing {live.name}", error)
            metrics.HEARING_FAILURES.inc()
            self._summaries[live.name] = live.summary
            self.open_failures.note(live.name, FAULT)
            self.open_hearings.pop(live.name, None)

    async def _inspect(self) -> None:
        self.enforce_links()
        is_disk_low = self.is_disk_low
        has_no_room = self.config.free_bytes() < AUDIO_RESERVE_BYTES
        for live in self.open_hearings.values():
            live.report(replace(live.health, disk_low=is_disk_low, no_room_for_audio=has_no_room))
            live.check_clock()

    async def _try_again(self) -> None:
        for name in list(self.open_failures):
            await self._try_to_open(name)

    async def _try_to_open(self, name: str) -> None:
        try:
            await self.hearing(name)
        except NoSuchHearingError:
            self.open_failures.pop(name, None)
        except UnavailableError:
            return  # It is among the failures, which are tried again.

    async def _close_an_idle_one(self) -> None:
        if live := next(filter(_is_idle, self.open_hearings.values()), None):
            async with self._opening[live.name]:
                del self.open_hearings[live.name]
                live.stop()
                await live.stopped.wait()
            del live
            gc.unfreeze()  # Its cancelled tasks hold it in cycles.
            gc.collect()
            gc.freeze()


async def _repeat(chore: Callable[[], Awaitable[None]]) -> None:
    """Do a chore for ever, even after a fault, or an expired link would go on reading."""
    has_failed = False
    while True:
        await asyncio.sleep(_ROUND_SECONDS)
        try:
            await chore()
            has_failed = False
        except Exception as error:
            if not has_failed:
                log_fault("A round of the hearings", error)
            has_failed = True


def _is_idle(live: LiveHearing) -> bool:
    is_in_use = live.settings.writer or live.viewers or not live.health.saving
    return not is_in_use and time.monotonic() - live.last_used > _IDLE_SECONDS
