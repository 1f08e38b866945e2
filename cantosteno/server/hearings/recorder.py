"""Syncs events off the event loop, and publishes them only afterwards."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from cantosteno.errors import UnavailableError
from cantosteno.record.events import Event, Stroked
from cantosteno.record.store.log import HearingLog, SaveError
from cantosteno.server import metrics
from cantosteno.server.feed.feed import Feed
from cantosteno.server.net.pacing import right_of_way

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5
_STUCK_SECONDS = 1  # A dying disk can hang for minutes before it reports an error.


class Recorder:
    """While the disk fails, events wait in memory, in order, and viewers are told."""

    def __init__(self, path: Path, feed: Feed) -> None:
        self._path, self._feed = path, feed
        self._log: HearingLog | None = None  # It is opened only once there is something to record.
        self._thread = ThreadPoolExecutor(1, "record")
        self.unsaved: list[Event] = []
        self._recorded = self._published = 0  # events' numbers
        self._stroke_arrivals: deque[tuple[int, float]] = deque()
        self._arrived, self._progress = asyncio.Event(), asyncio.Event()
        self._is_finishing = self._is_closed = self._was_stuck = False

    def open(self) -> HearingLog:
        """Take the file for writing. It waits for the disk, so call it off the event loop."""
        self._log = self._log or HearingLog(self._path)
        return self._log

    async def open_in_its_thread(self) -> None:
        self.check_running()
        await asyncio.wrap_future(self._thread.submit(self.open))
        self.check_running()

    def let_go(self) -> None:
        if self._log:
            self._log.close()

    def check_running(self) -> None:
        if self._is_finishing:
            raise UnavailableError("the hearing has stopped: try again shortly")

    def record(self, events: Sequence[Event], stroke_arrived: float | None = None) -> None:
        self.check_running()
        if events:
            self.unsaved += events
            self._recorded = events[-1].number
            self._arrived.set()
            if not self._feed.health.saving:
                self._feed.withdraw_for(events)
            if stroke_arrived and isinstance(events[-1], Stroked):
                self._stroke_arrivals.append((self._recorded, stroke_arrived))

    async def synced(self) -> None:
        """Wait until everything recorded so far is on disk and in the feed."""
        self.check_running()
        wanted = self._recorded
        while self._published < wanted:
            if self._is_closed:
                raise UnavailableError("the hearing stopped before it could answer: try again")
            await self._progress.wait()

    def finish(self) -> None:
        """Take nothing more, and make `run` return once everything is saved."""
        self._is_finishing = True
        self._arrived.set()

    async def run(self) -> None:
        while self.unsaved or not self._is_finishing:
            if self.unsaved:
                with right_of_way():
                    self._publish(await self._save_all_waiting())
            else:
                self._arrived.clear()
                await self._arrived.wait()

    async def close(self) -> None:
        """Whatever ended `run`, and however long the disk takes, what is held is saved first."""
        self._is_finishing = self._is_closed = True
        self._progress.set()
        try:
            while self.unsaved:
                await self._save_all_waiting()
        finally:
            await asyncio.wrap_future(self._thread.submit(self.let_go))
            self._thread.shutdown()

    async def _save_all_waiting(self) -> list[Event]:
        loop = asyncio.get_running_loop()
        while True:
            batch, self._was_stuck = self.unsaved.copy(), False
            alarm = loop.call_later(_STUCK_SECONDS, self._report_stuck)
            try:
                with metrics.SAVE_SECONDS.time():
                    await loop.run_in_executor(self._thread, self.open().append, batch)
            except SaveError as error:
                metrics.SAVE_FAILURES.inc()
                self._report_not_saving(str(error))
            else:
                del self.unsaved[: len(batch)]
                return batch
            finally:
                alarm.cancel()
            await asyncio.sleep(_RETRY_SECONDS)

    def _publish(self, batch: list[Event]) -> None:
        self._feed.publish(batch)
        # What gathered behind a stuck batch is still held, and a seal may be among it.
        if not self._feed.health.saving and not (self._was_stuck and self.unsaved):
            logger.warning("Saving again; the strokes that were held are on disk")
            self._feed.report(replace(self._feed.health, saving=True))
        self._published = batch[-1].number
        while self._stroke_arrivals and self._stroke_arrivals[0][0] <= self._published:
            metrics.STROKE_SECONDS.observe(time.monotonic() - self._stroke_arrivals.popleft()[1])
        self._progress.set()  # That wakes those who are waiting now.
        self._progress.clear()

    def _report_stuck(self) -> None:
        self._was_stuck = True
        self._report_not_saving(f"the disk that holds {self._path} does not answer")

    def _report_not_saving(self, cause: str) -> None:
        if self._feed.health.saving:
            logger.error("Strokes are NOT being saved, and are held in memory: %s", cause)
            self._feed.report(replace(self._feed.health, saving=False))
            self._feed.withdraw_for(self.unsaved)
