"""Keeps a hearing's dictionaries in step with their files, which it only ever reads."""

import asyncio
import logging
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from typing import get_args

from cantosteno.errors import CantostenoError, blaming, explain
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.shelving import shelve_for_a_server, summary
from cantosteno.lexicon.dictionaries.stack import Shelf, Stack
from cantosteno.lexicon.theory import Theory
from cantosteno.server.config import DictionariesSection
from cantosteno.server.sitting import Sitting
from cantosteno.server.workers import in_worker

logger = logging.getLogger(__name__)

_CHECK_SECONDS = 0.5

_Place = tuple[Shelf, Path]


class Dictionaries:
    """The first load is before any stroke is read, and a file that fails it stops the server."""

    def __init__(self, section: DictionariesSection, theory: Theory) -> None:
        self._loaded: dict[_Place, Dictionary] = {}
        self._stamps: dict[_Place, object] = {}
        self._failing: set[_Place] = set()
        self._section = section
        self.load(theory)

    def load(self, theory: Theory) -> None:
        for shelf in get_args(Shelf):
            for path in map(Path, getattr(self._section, shelf)):
                self._stamps[shelf, path] = _stamp(path)
                with blaming(f"dictionaries.{shelf}"):
                    self._put((shelf, path), *shelve_for_a_server(path, shelf, theory.source))

    @property
    def stack(self) -> Stack:
        loaded = self._loaded.items()
        return Stack(*([d for (s, _), d in loaded if s == shelf] for shelf in get_args(Shelf)))

    async def watch(self, sitting: Sitting) -> None:
        while self._stamps:
            await asyncio.sleep(_CHECK_SECONDS)
            for place, stamp in self._stamps.items():
                if (latest := _stamp(place[1])) != stamp:
                    self._stamps[place] = latest
                    await self._reload(place, sitting.hearing.theory)
                    sitting.hearing.use_dictionaries(self.stack)
                    sitting.feed.report(stale_dictionary=bool(self._failing))

    async def _reload(self, place: _Place, theory: Theory) -> None:
        shelf, path = place
        try:
            dictionary, problems = await in_worker(
                partial(shelve_for_a_server, path, shelf, theory.source)
            )
            if not dictionary.is_whole:
                raise CantostenoError(f"{path} is cut short")
        except (CantostenoError, OSError, BrokenExecutor) as error:
            self._failing.add(place)
            logger.error("The last good dictionary stays in force: %s", explain(error))
        else:
            self._failing.discard(place)
            self._put(place, dictionary, problems)

    def _put(self, place: _Place, dictionary: Dictionary, problems: int) -> None:
        self._loaded[place] = dictionary
        logger.info(summary(place[1], place[0], len(dictionary.entries), problems))


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
