"""What the benchmarks share. Importing it makes the tests' `support` package importable."""

import gc
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.desk import strokes_for

from cantosteno.errors import CantostenoError
from cantosteno.steno import Stroke
from cantosteno.text import read_lines

Rows = Iterator[tuple[str, str]]

REPEATS = 3
PAUSE_SECONDS = 0.02  # Each stroke finds the server asleep, as a real one does.


def spread(seconds: list[float]) -> str:
    median, p99, worst = np.percentile(seconds, [50, 99, 100]) * 1000
    return f"median {median:.1f} ms, p99 {p99:.1f} ms, worst {worst:.0f} ms"


def delays(machine, viewer, strokes) -> list[float]:
    """The seconds from each stroke's last byte to a reporter's socket, where its tape line
    follows its patch.
    """
    machine.wait_for_reader()
    while not any(message["type"] == "tape" for message in viewer.messages):
        viewer.receive()
    times = []
    gc.disable()  # This process's own pauses are not the server's.
    for stroke in strokes:
        time.sleep(PAUSE_SECONDS)
        start = time.perf_counter()
        machine.write(stroke)
        while viewer.receive()["type"] != "tape":
            pass
        times.append(time.perf_counter() - start)
    gc.enable()
    return times


def writable_strokes(sets: list[Path]) -> Iterator[Stroke]:
    for row in (row for path in sets for row in read_lines(path)):
        try:
            yield from strokes_for(row.partition("\t")[0])
        except CantostenoError:  # The line has a sign with no stroke.
            continue


def peak_memory(court) -> tuple[str, str]:
    status = Path(f"/proc/{court.process.pid}/status").read_text()
    return "The server's peak memory", f"{int(status.split('VmHWM:')[1].split()[0]) // 1024} MB"


def print_table(parts: Iterable[Rows]) -> None:
    print("| What | Measured |\n|---|---|")
    for part in parts:
        for row in part:
            print("| {} | {} |".format(*row), flush=True)
