"""Keeps a hearing's dictionaries in step with their files, which it only ever reads."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import get_args

from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.loading import load_for_a_server, summary
from cantosteno.lexicon.dictionaries.stack import Shelf, Stack
from cantosteno.record.settings import DictionaryFile, Settings
from cantosteno.server.workers import in_worker

logger = logging.getLogger(__name__)

_CHECK_SECONDS = 0.5


class Dictionaries:
    """Every reporter's are kept loaded, so that a relief takes over between two strokes."""

    def __init__(self, data: Path, theory_source: str) -> None:
        self._data, self._theory_source = data, theory_source
        self._loaded: dict[DictionaryFile, Dictionary] = {}
        self._stamps: dict[DictionaryFile, object] = {}
        self._failing: set[DictionaryFile] = set()

    async def load(self, file: DictionaryFile) -> tuple[int, int]:
        """Returns how many entries it has, and how many cannot be used or clash."""
        path = self._data / file.path
        self._stamps[file] = _stamp(path)
        self._failing.add(file)
        with blaming(f"dictionaries.{file.shelf}"):
            work = partial(load_for_a_server, path, file.shelf, self._theory_source)
            dictionary, problems = await in_worker(work)
            if not dictionary.is_whole and file in self._loaded:
                raise CantostenoError(f"{path} is cut short")
        self._failing.discard(file)
        self._loaded[file] = dictionary
        logger.info(summary(path, file.shelf, len(dictionary.entries), problems))
        return len(dictionary.entries), problems

    async def refresh(self, files: Iterable[DictionaryFile]) -> bool:
        """Load those that have changed, and say whether any had."""
        stale = [f for f in files if self._stamps.get(f, "") != _stamp(self._data / f.path)]
        for file in stale:
            try:
                await self.load(file)
            except CantostenoError as error:
                logger.error("The last good dictionary stays in force: %s", error)
        return bool(stale)

    async def watch(self, settings: Callable[[], Settings], on_change: Callable[[], None]) -> None:
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            if await self.refresh(settings().dictionaries):
                on_change()

    def stacks(self, settings: Settings) -> Callable[[str], Stack]:
        """Gives each reporter's. It lets go of those that the settings no longer name."""
        self._loaded = {f: d for f, d in self._loaded.items() if f in settings.dictionaries}
        self._stamps = {f: s for f, s in self._stamps.items() if f in settings.dictionaries}
        loaded = dict(self._loaded)

        def stack_of(reporter: str) -> Stack:
            files = [file for file in settings.dictionaries_of(reporter) if file in loaded]
            return Stack(*([loaded[f] for f in files if f.shelf == s] for s in get_args(Shelf)))

        return stack_of

    def are_stale(self, settings: Settings) -> bool:
        return not self._failing.isdisjoint(settings.dictionaries_of(settings.reporter))


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
