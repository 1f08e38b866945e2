"""What the advice on briefs costs the server, which strokes may have to wait behind."""

import time
from itertools import islice
from statistics import median

from support.desk import Desk

from benchmarks.shared.timing import Row, Rows, Run
from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.lexicon.theory import Theory
from cantosteno.text import read_lines
from cantosteno.training import MATERIAL

_LINES = 400
_TIMED = 100  # the last lines, by when the advice reads as much text as it ever will


def advice(_: Run) -> Rows:
    desk, times = Desk(Domains(Model(None, True)), Theory.load()), []
    for line in islice(read_lines(MATERIAL / "court-criminal.txt"), _LINES):
        desk.write(line)
        start = time.process_time()
        desk.hearing.briefs.advise()
        times.append(1000 * (time.process_time() - start))
    figure = f"{median(times[-_TIMED:]):.1f} ms of CPU; at most {max(times[-_TIMED:]):.1f}"
    yield Row("Advice on briefs", "Python", _LINES, "paragraphs", figure)
