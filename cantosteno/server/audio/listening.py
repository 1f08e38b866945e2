"""Has workers cut clips, and checks each against the record again before it is sent."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cantosteno.audio import jobs
from cantosteno.audio.audible import Audible
from cantosteno.audio.formats import ClipFormat
from cantosteno.errors import CantostenoError, NotFoundError
from cantosteno.record.roles import Role
from cantosteno.record.state.audio import Period
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.queues import BoundedQueue
from cantosteno.server.workers import Worker, in_worker

# Sound that is exported or played aloud has only what the most restricted listener may hear.
HANDED_ON_AS: Role = "bench"
LONGEST_CLIP_MINUTES = 60
_SHORT_CLIP_MS = 60_000
_MOST_WAITING = 64


def written_until(live: LiveHearing) -> int:
    """While a writer is out of touch, its stroke for going off the record may be waiting there."""
    return 0 if live.health.failing_writer else live.clock.now()


def audible_at(live: LiveHearing, role: Role) -> Audible:
    reader = live.reader(role)
    return Audible(reader.view(), reader.timeline, written_until(live))


class ClipCutter:
    """Short clips have a worker that stays ready, so that none waits for a long one."""

    def __init__(self) -> None:
        self._worker, self._short = Worker(), BoundedQueue("clips")
        self._long = BoundedQueue("long clips")
        self._warming: asyncio.Task[None] | None = None

    def get_ready(self) -> None:
        """A worker takes longer to start than a listener may wait."""
        self._warming = self._warming or asyncio.create_task(self._warm_up())

    async def clip(
        self,
        hearing: Path,
        audible: Callable[[], Audible],
        period: Period,
        format_: ClipFormat,
        only: str = "",
    ) -> bytes:
        _check(audible(), period)
        is_short = period[1] - period[0] <= _SHORT_CLIP_MS
        run = self._worker.run if is_short else in_worker
        async with self._short.turn(_MOST_WAITING) if is_short else self._long.turn():
            while True:  # A late stroke may take some of it off the record meanwhile.
                cuts = audible().cuts(hearing, period, only)
                content = await run(partial(jobs.make_clip, cuts, period, format_))
                if audible().allows(cuts):
                    return content

    async def _warm_up(self) -> None:
        async with self._short.turn(_MOST_WAITING):
            await self._worker.run(jobs.warm_up)


def _check(audible: Audible, period: Period) -> None:
    if not 0 < period[1] - period[0] <= LONGEST_CLIP_MINUTES * 60_000:
        raise CantostenoError(
            f"`to` must come after `from`, by at most {LONGEST_CLIP_MINUTES} minutes",
            code="bad-clip",
            minutes=LONGEST_CLIP_MINUTES,
        )
    if not audible.recordings(period):
        raise NotFoundError("nothing was recorded at that time", code="no-audio")
