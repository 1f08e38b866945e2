"""Keeps readers, however many and however greedy, from holding up a stroke."""

import asyncio
import gc
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TypeVar

_LONGEST_WAIT_SECONDS = 0.005  # On a busy server, something is always being saved.
_TURN_SECONDS = 0.002
_SPARE_SECONDS = 0.001
_TURNS_UNFROZEN = 10  # The garbage collector walks what so many have built in a millisecond.

Item = TypeVar("Item")


class _Pace:
    def __init__(self) -> None:
        self.lanes: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.saves, self.calm = 0, asyncio.Event()


@lru_cache(1)
def _pace_of(loop: asyncio.AbstractEventLoop) -> _Pace:
    return _Pace()


async def give_way(lane: str) -> None:
    """Call before each short piece of work for a reader.

    A lane lets one through at a time, so a crowd slows only those in its own lane.
    """
    pace = _pace_of(asyncio.get_running_loop())
    async with pace.lanes[lane]:
        await asyncio.sleep(0)
        if pace.saves:  # The thread that syncs needs the interpreter's lock as well.
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                    await pace.calm.wait()


async def paced(items: Iterable[Item], lane: str) -> AsyncIterator[Item]:
    """For work that grows with the hearing. The text may change between two items."""
    turn_ends = time.monotonic() + _TURN_SECONDS
    for item in items:
        if time.monotonic() > turn_ends:
            await give_way(lane)
            turn_ends = time.monotonic() + _TURN_SECONDS
        yield item


async def in_spare_time(steps: Iterable[object]) -> None:
    """For work that no reader waits for.

    A stroke passes through the event loop several times. This rests between its short turns, so
    that the stroke waits for one of them, and not for one at each pass.
    """
    turn_ends, turns = 0.0, 0
    for _ in steps:
        if time.monotonic() > turn_ends:
            if not (turns := turns + 1) % _TURNS_UNFROZEN:
                _freeze(is_first=turns == _TURNS_UNFROZEN)
            await asyncio.sleep(_SPARE_SECONDS)
            await give_way("spare time")
            turn_ends = time.monotonic() + _SPARE_SECONDS


def _freeze(is_first: bool) -> None:
    """Hide what long work has built from the garbage collector, which would walk it at a stroke.

    The collector's threshold does not bound that walk, since it is of objects made less objects
    freed, and unpacking one block of text frees another.
    """
    if not is_first:  # Little is young now, so the garbage among it is quickly found.
        gc.collect(0)
    gc.freeze()


@contextmanager
def right_of_way() -> Iterator[None]:
    """For saving events and sending them."""
    pace = _pace_of(asyncio.get_running_loop())
    pace.saves += 1
    pace.calm.clear()
    try:
        yield
    finally:
        pace.saves -= 1
        if not pace.saves:
            pace.calm.set()
