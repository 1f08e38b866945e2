"""A short queue for slow work, so that a flood of requests is refused and not piled up."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from cantosteno.errors import CantostenoError

LONGEST_QUEUE = 8  # counting the request that is being worked on


class BusyError(CantostenoError):
    """The same request may succeed later."""

    code = "busy"


class BoundedQueue:
    """Lets one request through at a time. `what` names them in a refusal."""

    def __init__(self, what: str) -> None:
        self._what, self._turn, self._length = what, asyncio.Lock(), 0

    @property
    def length(self) -> int:
        return self._length

    @asynccontextmanager
    async def turn(self, limit: int = LONGEST_QUEUE) -> AsyncIterator[None]:
        if self._length >= limit:
            raise BusyError(f"{self._length} {self._what} are already waiting: try again shortly")
        self._length += 1
        try:
            async with self._turn:
                yield
        finally:
            self._length -= 1
