"""All of a server's hearings. One is opened when it is wanted, and put away when it is not."""

import asyncio
import gc
import logging
import re
import secrets
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

from msgspec import structs

from cantosteno.clock import court_time, now
from cantosteno.errors import CantostenoError, blaming, explain, log_fault
from cantosteno.hearing.settings import checked
from cantosteno.lexicon.theory import BUILT_IN_THEORIES, Theory
from cantosteno.record.reading import Summary, read_summary
from cantosteno.record.settings import Settings
from cantosteno.server.access import Link, Links
from cantosteno.server.config import HEARING_NAME, HearingSection
from cantosteno.server.dictionaries import Dictionaries
from cantosteno.server.sitting import Brief, Shared, Sitting
from cantosteno.server.sockets import UNAUTHORISED, ViewerSocket

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 0.5
_IDLE_SECONDS = 1800
_REOPEN_SECONDS = 1


class NoSuchHearingError(CantostenoError):
    pass


class Court:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self.config, self.domains = shared.config, shared.domains
        self.links = Links(self.config.data)
        self.sittings: dict[str, Sitting] = {}
        self._summaries: dict[str, Summary] = {}  # of those that are not open
        self._doors: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._admitted: dict[str, set[ViewerSocket]] = {}  # by link
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_rising = False

    @asynccontextmanager
    async def in_session(self) -> AsyncIterator[None]:
        """A hearing with a writer is always open. Only the configured one can stop the start."""
        rounds = asyncio.create_task(self._do_rounds())
        try:
            if self.config.hearing:
                await self._open_configured(self.config.hearing)
            for name, summary in (await self.summaries()).items():
                if summary and summary.settings.writer:
                    await self._try_to_open(name)
            yield
        finally:
            self._is_rising = True
            rounds.cancel()
            for sitting in self.sittings.values():
                sitting.stop()
            await asyncio.gather(*self._tasks)

    async def sitting(self, name: str) -> Sitting:
        if name not in self.sittings:
            path = self.config.path_of(name)
            if not (re.match(HEARING_NAME, name) and path.is_file()):
                raise NoSuchHearingError("there is no such hearing")
            async with self._doors[name]:
                if name not in self.sittings:
                    summary = await asyncio.to_thread(read_summary, path)
                    theory = await asyncio.to_thread(Theory, summary.theory, path)
                    await self._open(Brief(name, theory, summary.settings))
        self.sittings[name].last_used = time.monotonic()
        return self.sittings[name]

    async def create(self, theory_name: str, settings: Settings) -> Sitting:
        if theory_name not in (theories := self.theories()):
            raise CantostenoError(f"theory: expected one of {', '.join(theories)}")
        theory = await asyncio.to_thread(Theory.load, theories[theory_name])
        name = f"{court_time(now()):%Y-%m-%d}-{secrets.token_hex(4)}"
        return await self._open(Brief(name, theory, checked(settings, theory, self.domains)))

    def theories(self) -> dict[str, str | Path]:
        own = {path.stem: path for path in (self.config.data / "theories").glob("*.toml")}
        return {name: name for name in BUILT_IN_THEORIES} | own

    async def summaries(self) -> dict[str, Summary | None]:
        """None for a file that cannot be read."""
        summaries: dict[str, Summary | None] = {}
        for name in self.config.hearing_names():
            if sitting := self.sittings.get(name):
                summaries[name] = Summary(
                    settings=sitting.settings, state=sitting.feed.status.state
                )
            elif not self._doors[name].locked():
                summaries[name] = self._summaries.get(name) or await self._summarise(name)
        return summaries

    @contextmanager
    def admitted(self, viewer: ViewerSocket, link: Link) -> Iterator[None]:
        """For as long as the link holds."""
        self._admitted.setdefault(link.id, set()).add(viewer)
        try:
            yield
        finally:
            self._admitted[link.id].remove(viewer)
            if not self._admitted[link.id]:
                del self._admitted[link.id]

    def enforce_links(self) -> None:
        for link_id, viewers in self._admitted.items():
            if not self.links.with_id(link_id):
                for viewer in viewers:
                    viewer.dismiss(UNAUTHORISED, "this link has expired or been revoked")

    async def _summarise(self, name: str) -> Summary | None:
        try:
            summary = await asyncio.to_thread(read_summary, self.config.path_of(name))
        except CantostenoError:
            return None
        if name not in self.sittings:
            self._summaries[name] = summary
        return summary

    async def _open_configured(self, section: HearingSection) -> None:
        """A setting that has changed in the file outranks the browser's. Any other does not."""
        path = self.config.path_of(section.name)
        summary = read_summary(path) if path.is_file() and path.stat().st_size else Summary()
        with blaming("hearing.theory"):
            theory = Theory.load(section.theory)
        if summary.theory not in ("", theory.source):
            theory = Theory(summary.theory, "the hearing's recorded theory")
            logger.warning("The hearing keeps the theory that it began with, %s", theory.title)
        given = checked(self.config.hearing_settings(), theory, self.domains, "hearing.")
        before = structs.asdict(summary.from_file or Settings())
        changes = {key: new for key, new in structs.asdict(given).items() if new != before[key]}
        dictionaries = Dictionaries(self.config.data, theory.source)
        for file in given.dictionaries:
            await dictionaries.load(file)
        settings = structs.replace(summary.settings, **changes)
        await self._open(
            Brief(section.name, theory, settings, given if changes else None), dictionaries
        )

    async def _try_to_open(self, name: str) -> None:
        try:
            await self.sitting(name)
        except (CantostenoError, OSError) as error:
            logger.error("Hearing %s cannot be opened: %s", name, explain(error))

    async def _open(self, brief: Brief, dictionaries: Dictionaries | None = None) -> Sitting:
        dictionaries = dictionaries or Dictionaries(self.config.data, brief.theory.source)
        await dictionaries.refresh(brief.settings.dictionaries)
        # A full collection would walk the models and the past, now and then before a stroke.
        gc.disable()
        try:
            sitting = await asyncio.to_thread(Sitting, self._shared, brief, dictionaries)
            gc.freeze()
        finally:
            gc.enable()
        self.sittings[brief.name] = sitting
        self._summaries.pop(brief.name, None)
        if self._is_rising:
            sitting.stop()
        task = asyncio.create_task(self._hold(sitting))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return sitting

    async def _hold(self, sitting: Sitting) -> None:
        """One hearing's failure is no other's."""
        try:
            await sitting.run()
        except Exception as error:
            log_fault(f"Hearing {sitting.name}", error)
            self.sittings.pop(sitting.name, None)
            await asyncio.sleep(_REOPEN_SECONDS)
            if not self._is_rising:
                await self._try_to_open(sitting.name)

    async def _do_rounds(self) -> None:
        while True:
            await asyncio.sleep(_ROUND_SECONDS)
            self.enforce_links()
            if await self._put_one_away():
                gc.unfreeze()  # Its cancelled tasks hold it in cycles.
                gc.collect()
                gc.freeze()

    async def _put_one_away(self) -> bool:
        sitting = next(filter(_is_idle, self.sittings.values()), None)
        if sitting:
            async with self._doors[sitting.name]:
                del self.sittings[sitting.name]
                sitting.stop()
                await sitting.stopped.wait()
        return sitting is not None


def _is_idle(sitting: Sitting) -> bool:
    is_in_use = (
        sitting.settings.writer or sitting.feed.viewer_count or not sitting.feed.status.saving
    )
    return not is_in_use and time.monotonic() - sitting.last_used > _IDLE_SECONDS
