"""What the benchmarks share: the table's rows, and ways to measure."""

import gc
import itertools
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from support.live import CANTOSTENO, Court

from benchmarks.shared.gallery import Gallery
from cantosteno.steno import Stroke

COURT_DAY = 60_000  # strokes
PAUSE_SECONDS = 0.02  # Each stroke finds the server asleep, as a real one does.


class Run(NamedTuple):
    folder: Path  # empty, and the part's own
    speech: tuple[Path, ...]
    libime: Path | None
    plover: Path | None
    data: Path | None
    trial: Path | None = None  # keeps the long trial between runs

    def subfolder(self, name: object) -> Path:
        (folder := self.folder / str(name)).mkdir()
        return folder


class Row(NamedTuple):
    """Rows that differ only in `size` and `figure` share a line of the table."""

    what: str
    through: str
    size: int
    unit: str
    figure: str


Rows = Iterator[Row]


def table_lines(rows: Iterable[Row]) -> Iterator[str]:
    lines: dict[tuple[str, str, str], list[Row]] = {}
    for row in rows:
        lines.setdefault((row.what, row.through, row.unit), []).append(row)
    for (what, through, unit), sized in lines.items():
        sizes = " / ".join(f"{row.size:,}" for row in sized)
        yield f"| {what} | {through} | {sizes} {unit} | {' / '.join(r.figure for r in sized)} |"


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def p99(seconds: list[float]) -> float:
    return float(np.percentile(seconds, 99))


def spread(seconds: list[float]) -> str:
    return f"{duration(float(np.median(seconds)))}, p99 {duration(p99(seconds))}"


def seconds_for(action: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def command_time(*arguments: str | Path, given: bytes = b"") -> str:
    """Of `cantosteno`, start-up included."""
    return program_time([*CANTOSTENO, *arguments], given)


def program_time(command: list[str | Path], given: bytes) -> str:
    options = {"input": given, "capture_output": True, "check": True}
    return duration(seconds_for(subprocess.run, command, **options))


def cpu_seconds(pid: int) -> float:
    """Of all its threads, in the kernel too."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def megabytes(pid: int, kind: str = "VmRSS") -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split(f"{kind}:")[1].split()[0]) / 1024


@contextmanager
def without_own_pauses() -> Iterator[None]:
    """This process's garbage collections are not the server's."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def delays(
    write: Callable[[Stroke], object],
    wait: Callable[[], object],
    strokes: Iterable[Stroke],
    pause: float = PAUSE_SECONDS,
) -> list[float]:
    """The seconds from starting to write each stroke until `wait` has seen it."""
    times = []
    with without_own_pauses():
        for stroke in strokes:
            time.sleep(pause)
            start = time.perf_counter()
            write(stroke)
            wait()
            times.append(time.perf_counter() - start)
    return times


def while_writing(action: Callable[[], object], court: Court, strokes: Iterable[Stroke]) -> str:
    """How long it takes, and the longest that a stroke takes meanwhile."""
    with Gallery() as gallery, ThreadPoolExecutor(1) as thread:
        gallery.join(court, "reporter")
        gallery.settle()
        work = thread.submit(seconds_for, action)
        meanwhile = itertools.takewhile(lambda _: not work.done(), strokes)
        times = delays(court.writer.write, gallery.wait, meanwhile, pause=0.005)
    return (
        f"{duration(work.result())} (a stroke {duration(max(times)) if times else 'had no time'})"
    )
