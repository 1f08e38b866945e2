"""Slow work, in another process and at a lower priority, so that it cannot delay a stroke."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


async def in_worker(work: Callable[[], Result]) -> Result:
    """`work` and its result are pickled. Unpickling holds the event loop, so return few objects."""

    def wait_for_it() -> Result:
        # Forking would copy the hearing's lock and the writer's port into the worker.
        context = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, context, _step_back) as worker:
            return worker.submit(work).result()

    return await asyncio.to_thread(wait_for_it)


def _step_back() -> None:
    os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to act on.
