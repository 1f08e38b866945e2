"""All of a server's hearings. One is opened when it is wanted, and put away when it is not."""

import asyncio
import gc
import logging
import re
import secrets
import shutil
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from cantosteno.clock import court_time, now
from cantosteno.errors import CantostenoError, UnavailableError, log_fault
from cantosteno.hearing.settings import checked
from cantosteno.lexicon.theory import BUILT_IN_THEORIES, Theory
from cantosteno.record.settings import Settings
from cantosteno.record.store.reading import Summary, read_summary
from cantosteno.server import metrics
from cantosteno.server.config import HEARING_NAME
from cantosteno.server.hearings.dictionaries import Dictionaries
from cantosteno.server.hearings.live_hearing import LiveHearing, Shared
from cantosteno.server.hearings.open_failures import FAULT, OpenFailures
from cantosteno.server.hearings.startup import Startup, configured_startup, stored_startup
from cantosteno.server.links import Link, Links
from cantosteno.server.net.listener import room_for_connections
from cantosteno.server.net.viewer_socket import TRY_AGAIN, UNAUTHORISED, ViewerSocket

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 0.5
_SLOW_SECONDS = 5
_IDLE_SECONDS = 1800
_LOW_DISK_BYTES = 500 * 10**6  # A full day's hearing takes about 50 MB.
_SWITCH_SECONDS = 0.001  # for which a thread that opens a hearing can hold up another's stroke


class NoSuchHearingError(CantostenoError):
    pass


class HearingRegistry:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self.config, self.domains = shared.config, shared.domains
        self.links = Links(self.config.data)
        self.sittings: dict[str, LiveHearing] = {}
        self.setbacks = OpenFailures()
        self._is_rising = False
        self._unapplied = self.config.hearing  # until its hearing has opened once
        self._summaries: dict[str, Summary] = {}  # of those that are not open
        self._doors: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._admitted: dict[str, set[ViewerSocket]] = {}  # by link
        self._tasks: set[asyncio.Task[None]] = set()
        self._slow: set[str] = set()  # those that are taking long to read

    @asynccontextmanager
    async def in_session(self) -> AsyncIterator[None]:
        """A hearing with a writer is always open. A bad one is fatal only if it is alone."""
        sys.setswitchinterval(_SWITCH_SECONDS)
        rounds = []
        try:
            if section := self.config.hearing:
                await self._open_at_start(section.name)
                is_alone = {section.name}.issuperset(self.config.hearing_names())
                if is_alone and section.name in self.setbacks:
                    raise UnavailableError(self.setbacks[section.name].complaint)
            for name, summary in (await self.summaries()).items():
                if not summary or summary.settings.writer:
                    await self._open_at_start(name)
            chores = self._inspect, self._try_again, self._put_one_away
            rounds = [asyncio.create_task(_repeat(chore)) for chore in chores]
            yield
        finally:
            self._is_rising = True
            for task in rounds:
                task.cancel()
            for sitting in self.sittings.values():
                sitting.stop()
            while self._tasks:
                await asyncio.wait(self._tasks)

    @property
    def is_saving(self) -> bool:
        """False too while a hearing that has a writer is not running."""
        summaries = (self._summaries.get(name, Summary()) for name in (*self.setbacks, *self._slow))
        is_unheard = self._unapplied or any(summary.settings.writer for summary in summaries)
        return not is_unheard and all(each.feed.status.saving for each in self.sittings.values())

    @property
    def free_bytes(self) -> int:
        hearings = self.config.data / "hearings"
        return shutil.disk_usage(hearings if hearings.exists() else self.config.data).free

    @property
    def is_disk_low(self) -> bool:
        return self.free_bytes < _LOW_DISK_BYTES

    async def sitting(self, name: str) -> LiveHearing:
        if name not in self.sittings:
            if not self._exists(name):
                raise NoSuchHearingError("there is no such hearing")
            async with self._doors[name]:
                if name not in self.sittings:
                    with self.setbacks.attempt(name):
                        await self._open_named(name)
        sitting = self.sittings[name]
        sitting.recorder.check_running()
        sitting.last_used = time.monotonic()
        return sitting

    async def create(self, theory_name: str, settings: Settings) -> LiveHearing:
        if theory_name not in (theories := self.theories()):
            raise CantostenoError(f"theory: expected one of {', '.join(theories)}")
        theory = await asyncio.to_thread(Theory.load, theories[theory_name])
        name = f"{court_time(now()):%Y-%m-%d}-{secrets.token_hex(4)}"
        async with self._doors[name]:
            return await self._open(Startup(name, theory, checked(settings, theory, self.domains)))

    def theories(self) -> dict[str, str | Path]:
        own = {path.stem: path for path in (self.config.data / "theories").glob("*.toml")}
        return {name: name for name in BUILT_IN_THEORIES} | own

    async def summaries(self) -> dict[str, Summary | None]:
        """None for a file that cannot be read."""
        summaries: dict[str, Summary | None] = {}
        for name in self.config.hearing_names():
            if sitting := self.sittings.get(name):
                summaries[name] = sitting.summary
            elif not self._doors[name].locked():
                summary = self._summaries.get(name) or await self._summarise(name)
                summaries[name] = None if name in self.setbacks else summary
        return summaries

    @contextmanager
    def admitted(self, viewer: ViewerSocket, link: Link) -> Iterator[None]:
        """For as long as the link holds. One that is passed around cannot shut out the others."""
        viewers, limit = self._admitted.setdefault(link.id, set()), room_for_connections() // 2
        if len(viewers) >= limit:
            metrics.CUT_OFF.labels("crowded").inc()
            viewer.dismiss(TRY_AGAIN, f"this link has reached its limit of {limit:,} viewers")
        viewers.add(viewer)
        try:
            yield
        finally:
            viewers.remove(viewer)
            if not viewers:
                del self._admitted[link.id]

    def enforce_links(self) -> None:
        for link_id, viewers in self._admitted.items():
            if not self.links.with_id(link_id):
                for viewer in viewers:
                    viewer.dismiss(UNAUTHORISED, "this link has expired or been revoked")

    def _exists(self, name: str) -> bool:
        if self._unapplied and name == self._unapplied.name:
            return True
        return bool(re.match(HEARING_NAME, name)) and self.config.path_of(name).is_file()

    async def _summarise(self, name: str) -> Summary | None:
        try:
            summary = await asyncio.to_thread(read_summary, self.config.path_of(name))
        except CantostenoError:
            return None
        if name not in self.sittings:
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

    async def _open(self, brief: Startup, dictionaries: Dictionaries | None = None) -> LiveHearing:
        dictionaries = dictionaries or Dictionaries(self.config.data, brief.theory.source)
        await dictionaries.refresh(brief.settings.dictionaries)
        # A full collection would walk the models and the past, now and then before a stroke.
        gc.disable()
        alarm = asyncio.get_running_loop().call_later(_SLOW_SECONDS, self._note_slow, brief.name)
        try:
            sitting = await asyncio.to_thread(LiveHearing, self._shared, brief, dictionaries)
            gc.freeze()
        finally:
            gc.enable()
            alarm.cancel()
            self._slow.discard(brief.name)
        self.sittings[brief.name] = sitting
        self._summaries.pop(brief.name, None)
        if self._is_rising:
            sitting.stop()
        self._spawn(self._hold(sitting))
        return sitting

    def _note_slow(self, name: str) -> None:
        logger.warning("Hearing %s is still being read, and takes no stroke until then", name)
        self._slow.add(name)

    def _spawn(self, work: Coroutine[None, None, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _hold(self, sitting: LiveHearing) -> None:
        """One hearing's failure is no other's."""
        try:
            await sitting.run()
        except Exception as error:
            log_fault(f"Hearing {sitting.name}", error)
            metrics.HEARING_FAILURES.inc()
            self._summaries[sitting.name] = sitting.summary
            self.setbacks.note(sitting.name, FAULT)
            self.sittings.pop(sitting.name, None)

    async def _inspect(self) -> None:
        self.enforce_links()
        is_disk_low = self.is_disk_low
        for sitting in self.sittings.values():
            sitting.feed.report(disk_low=is_disk_low)
            sitting.check_clock()

    async def _try_again(self) -> None:
        for name in list(self.setbacks):
            await self._try_to_open(name)

    async def _try_to_open(self, name: str) -> None:
        try:
            await self.sitting(name)
        except NoSuchHearingError:
            self.setbacks.pop(name, None)
        except UnavailableError:
            return  # It is among the setbacks, which are tried again.

    async def _put_one_away(self) -> None:
        if sitting := next(filter(_is_idle, self.sittings.values()), None):
            async with self._doors[sitting.name]:
                del self.sittings[sitting.name]
                sitting.stop()
                await sitting.stopped.wait()
            del sitting
            gc.unfreeze()  # Its cancelled tasks hold it in cycles.
            gc.collect()
            gc.freeze()


async def _repeat(chore: Callable[[], Awaitable[None]]) -> None:
    """If the rounds ended, an expired link would go on reading."""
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


def _is_idle(sitting: LiveHearing) -> bool:
    is_in_use = (
        sitting.settings.writer or sitting.feed.viewer_count or not sitting.feed.status.saving
    )
    return not is_in_use and time.monotonic() - sitting.last_used > _IDLE_SECONDS
