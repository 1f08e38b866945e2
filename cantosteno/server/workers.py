"""Slow work, in another process and at a lower priority, so that it cannot delay a stroke."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from typing import TypeVar, cast

from cantosteno.errors import CantostenoError, explain, log_fault

Result = TypeVar("Result")


class WorkerError(CantostenoError):
    """The process itself failed, which says nothing about what it was given."""


async def in_worker(work: Callable[[], Result]) -> Result:
    """`work` and its result are pickled. Unpickling holds the event loop, so return few objects."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    try:
        worker = await asyncio.to_thread(lambda: subprocess.Popen(command, stdin=pipe, stdout=pipe))
    except OSError as error:
        raise WorkerError(f"no worker process could be started: {error.strerror}") from None
    try:
        output, _ = await asyncio.to_thread(worker.communicate, pickle.dumps(work))
    finally:
        worker.kill()
    if worker.returncode:
        raise WorkerError("the worker process failed; the server's log says where")
    complaint, result = pickle.loads(output)
    if complaint:
        raise CantostenoError(complaint)
    return cast(Result, result)


def _work() -> None:
    os.nice(10)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to act on.
    try:
        outcome = "", pickle.load(sys.stdin.buffer)()
    except (CantostenoError, OSError) as error:
        outcome = explain(error), None
    except Exception as error:
        log_fault("A worker", error)
        sys.exit(1)
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _work()
