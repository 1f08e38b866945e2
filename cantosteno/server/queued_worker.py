"""A worker process behind a short queue, which ends when it has not been needed for a while."""

import asyncio
from collections.abc import Callable

from cantosteno.server.queues import BoundedQueue
from cantosteno.server.workers import Result, Worker

_IDLE_SECONDS = 900  # Then the worker ends, and its model's memory is free again.


class QueuedWorker:
    """`what` names its requests in a refusal."""

    def __init__(self, what: str) -> None:
        self._worker, self.queue = Worker(), BoundedQueue(what)
        self._retirement: asyncio.TimerHandle | None = None

    async def run(self, work: Callable[[], Result], seconds: float) -> Result:
        if self._retirement:
            self._retirement.cancel()
        try:
            async with self.queue.turn():
                return await self._worker.run(work, seconds)
        finally:
            if not self.queue.length:
                self._retirement = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self.stop)

    def stop(self) -> None:
        self._worker.stop()
