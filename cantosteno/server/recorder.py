"""Syncs events off the event loop, and publishes them only afterwards."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from cantosteno.record.events import Event
from cantosteno.record.log import HearingLog, SaveError
from cantosteno.server.feed import Feed

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5


class Recorder:
    """While the disk fails, events wait in memory, in order, and viewers are told."""

    def __init__(self, log: HearingLog, feed: Feed) -> None:
        self._log = log
        self._feed = feed
        self._unsaved: list[Event] = []
        self._arrived = asyncio.Event()
        self._progress = asyncio.Condition()
        self._finishing = False

    def record(self, events: Sequence[Event]) -> None:
        self._unsaved += events
        self._arrived.set()

    async def synced(self) -> None:
        """Wait until everything recorded so far is on disk."""
        if self._unsaved:
            last = self._unsaved[-1].number
            async with self._progress:
                await self._progress.wait_for(
                    lambda: not self._unsaved or self._unsaved[0].number > last
                )

    def finish(self) -> None:
        """Make `run` return once everything is saved."""
        self._finishing = True
        self._arrived.set()

    async def run(self) -> None:
        with ThreadPoolExecutor(1, "record") as thread:
            while self._unsaved or not self._finishing:
                if self._unsaved:
                    await self._save_all_waiting(thread)
                else:
                    self._arrived.clear()
                    await self._arrived.wait()

    async def _save_all_waiting(self, thread: ThreadPoolExecutor) -> None:
        batch = self._unsaved.copy()
        try:
            await asyncio.get_running_loop().run_in_executor(thread, self._log.append, batch)
        except SaveError as error:
            if self._feed.status.saving:
                logger.error("Strokes are NOT being saved, and are held in memory: %s", error)
            self._feed.report(saving=False)
            await asyncio.sleep(_RETRY_SECONDS)
            return
        if not self._feed.status.saving:
            logger.warning("Saving again; the strokes that were held are on disk")
            self._feed.report(saving=True)
        del self._unsaved[: len(batch)]
        self._feed.publish(batch)
        async with self._progress:
            self._progress.notify_all()
