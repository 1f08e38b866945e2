"""Slow work, in another process and at a lower priority, so that it cannot delay a stroke."""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from cantosteno.errors import CantostenoError, UnavailableError, explain, log_fault
from cantosteno.garbage import collect_seldom

Result = TypeVar("Result")


class WorkerError(UnavailableError):
    """The process itself failed, which says nothing about what it was given."""


class Worker:
    """One job at a time. The process starts when it is wanted, and keeps what jobs have loaded."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = ThreadPoolExecutor(1, "worker")  # A long job must not hold a shared one.

    async def run(self, work: Callable[[], Result], seconds: float | None = None) -> Result:
        """`work` and its result are pickled. Unpickling holds up strokes, so return few objects."""
        in_thread = asyncio.get_running_loop().run_in_executor
        try:
            async with asyncio.timeout(seconds):
                process = await in_thread(self._thread, self._running)
                complaint, result = await in_thread(self._thread, _exchange, process, work)
        except BaseException as error:
            self.stop()
            if isinstance(error, OSError | EOFError | pickle.UnpicklingError):
                raise WorkerError(f"the worker process failed: {_cause(error)}") from None
            raise
        if complaint:
            raise complaint
        return cast(Result, result)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
        self._thread.submit(self._reap)

    def _running(self) -> "subprocess.Popen[bytes]":
        if not self._process or self._process.poll() is not None:
            self._reap()
            command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe)
        return self._process

    def _reap(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()


async def in_worker(work: Callable[[], Result], seconds: float | None = None) -> Result:
    """In a process of its own."""
    worker = Worker()
    try:
        return await worker.run(work, seconds)
    finally:
        worker.stop()


def _exchange(process: "subprocess.Popen[bytes]", work: Callable[[], object]) -> Any:
    jobs, outcomes = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
    jobs.write(pickle.dumps(work))
    jobs.flush()
    return pickle.load(outcomes)


def _cause(error: BaseException) -> str:
    if isinstance(error, TimeoutError):
        return "it took too long"
    is_of_starting = isinstance(error, OSError) and not isinstance(error, BrokenPipeError)
    return str(error) if is_of_starting else "it was killed, or the server's log says where"


def _work() -> None:
    collect_seldom()
    os.nice(19)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to act on.
    outcomes = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not be taken for a result.
    jobs = os.fdopen(0, "rb")
    while jobs.peek():
        outcome: tuple[CantostenoError | None, object]
        try:
            outcome = None, pickle.load(jobs)()
        except (CantostenoError, OSError) as error:
            kind = UnavailableError if isinstance(error, UnavailableError) else CantostenoError
            outcome = kind(explain(error)), None
            if isinstance(error, CantostenoError):  # A page words the refusal from these.
                outcome = kind(str(error), code=error.code, **error.facts), None
        except Exception as error:
            log_fault("A worker", error)
            sys.exit(1)
        pickle.dump(outcome, outcomes)
        outcomes.flush()


if __name__ == "__main__":
    _work()
