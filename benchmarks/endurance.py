"""An eight-hour hearing played fast, and a server killed at random."""

import itertools
import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from support.kills import Ordeal
from support.live import Court

from benchmarks.shared.gallery import Gallery
from benchmarks.shared.inputs import speech
from benchmarks.shared.timing import (
    COURT_DAY,
    Row,
    Rows,
    Run,
    delays,
    duration,
    megabytes,
    p99,
    spread,
)
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import read_events
from cantosteno.steno import Stroke

HOURS, KILLS = 8, 200
HOUR = COURT_DAY // HOURS
_BURST, _TURN = 30, 50  # strokes; the tape would skip some of a longer burst
_SERVERS = 2  # They are killed side by side, which halves the wait and slows each one's start.


def day(run: Run) -> Rows:
    """The last hour takes turns with a new server's first, so that both meet the same noise."""
    row = partial(Row, through="WebSocket", size=COURT_DAY, unit="strokes")
    with (
        Court(run.subfolder("old")).start() as old,
        Court(run.subfolder("new")).start() as new,
        Gallery() as late,
        Gallery() as early,
    ):
        late.join(old, "reporter")
        late.settle()
        strokes, memory = speech(run), []
        for _ in range(HOURS - 1):
            for _ in range(HOUR // _BURST):
                for stroke in itertools.islice(strokes, _BURST):
                    old.writer.write(stroke)
                late.wait(_BURST)
            memory.append(megabytes(old.process.pid))

        early.join(new, "reporter")
        first, last = [], []
        for gallery in early, late:
            gallery.settle()
        for _ in range(HOUR // _TURN):
            some = list(itertools.islice(strokes, _TURN))
            first += delays(new.writer.write, early.wait, some, pause=0)
            last += delays(old.writer.write, late.wait, some, pause=0)
        memory.append(megabytes(old.process.pid))
        yield row("A stroke to a viewer in the first of eight hours", figure=spread(first))
        yield row(
            "The same strokes in the last",
            figure=f"{spread(last)}: {np.median(last) / np.median(first) - 1:+.0%}, "
            f"p99 {p99(last) / p99(first) - 1:+.0%}",
        )
        old.stop()
    hourly = ", ".join(f"{each:.0f}" for each in memory)
    yield row("Memory after each hour", figure=f"{hourly} MB")
    own = _transcript_megabytes(old.record) * (HOURS - 1) / HOURS
    yield row(
        "Its growth after the first hour",
        figure=f"{memory[-1] - memory[0]:.0f} MB, where those hours' transcript takes {own:.0f} MB",
    )


def _transcript_megabytes(record: Path) -> float:
    tracemalloc.start()
    try:
        (folded := Folded()).take(read_events(record))
        assert folded.history.event_count > COURT_DAY
        return tracemalloc.get_traced_memory()[0] / 2**20
    finally:
        tracemalloc.stop()


def kills(run: Run) -> Rows:
    strokes = list(itertools.islice(speech(run), 5000))
    with ThreadPoolExecutor() as threads:
        ordeals = list(threads.map(partial(_ordeal, run, strokes), range(_SERVERS)))
    recoveries = [seconds for ordeal in ordeals for seconds in ordeal.recoveries]
    yield Row(
        "SIGKILL at random, under a reporter and an editor",
        "HTTP",
        len(recoveries),
        "kills",
        f"all {sum(len(each.strokes) for each in ordeals):,} strokes and "
        f"{sum(len(each.edits) for each in ordeals):,} edits kept; a stroke saved again in "
        f"{duration(float(np.median(recoveries)))}, at worst {duration(max(recoveries))}",
    )


def _ordeal(run: Run, strokes: list[Stroke], seed: int) -> Ordeal:
    with Court(run.subfolder(seed), protocol=None) as court:
        ordeal = Ordeal(court, strokes, random.Random(seed))
        for _ in range(KILLS // _SERVERS):
            ordeal.kill()
        ordeal.check()
    return ordeal
