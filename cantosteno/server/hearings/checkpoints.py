"""Has a worker check a hearing's file and renew its snapshot, and puts each digest in the log."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from cantosteno.errors import CantostenoError, explain
from cantosteno.record.store.reading import check_chain
from cantosteno.record.store.snapshots import install_snapshot, write_snapshot
from cantosteno.server.feed.feed import Feed
from cantosteno.server.workers import WorkerError, in_worker

logger = logging.getLogger(__name__)

_SNAPSHOT_EVENTS = 5000  # They take an eighth of a second to fold.
_CHECK_SECONDS = 5


class Checkpoints:
    """`cached` is how many events came from the snapshot. `turn` is shared by every hearing."""

    def __init__(self, path: Path, feed: Feed, cached: int, turn: asyncio.Lock) -> None:
        self._path, self._feed, self._cached, self._turn = path, feed, cached, turn

    async def run(self, record: Callable[[str], Awaitable[None]]) -> None:
        """`record` puts a digest in the log, unless the hearing is only being read."""
        if self._cached:  # Opening took the snapshot's word for these events.
            await self._check()
        while True:
            await asyncio.sleep(_CHECK_SECONDS)
            count = self._feed.transcript.event_count
            if count - self._cached >= _SNAPSHOT_EVENTS and not self._feed.health.disk_low:
                self._cached = count
                try:
                    await self._renew(record)
                except (CantostenoError, OSError) as error:
                    logger.error("No snapshot was made: %s", explain(error))

    async def _check(self) -> None:
        try:
            async with self._turn:
                await in_worker(partial(check_chain, self._path))
        except CantostenoError as error:
            logger.error("%s", error)
            if not isinstance(error, WorkerError):
                self._feed.report(replace(self._feed.health, damaged=True))

    async def _renew(self, record: Callable[[str], Awaitable[None]]) -> None:
        async with self._turn:
            digest = await in_worker(partial(write_snapshot, self._path))
        transcript = self._feed.transcript
        old = transcript.checkpoint
        await record(digest)
        new = transcript.checkpoint
        numbers = (each.number for each in transcript.certificates)
        is_old_certified = old and new and any(old.number < each < new.number for each in numbers)
        await asyncio.to_thread(install_snapshot, self._path, bool(is_old_certified))
