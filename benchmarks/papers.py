"""Giving a hearing its papers, and live strokes meanwhile."""

import itertools
from concurrent.futures import ThreadPoolExecutor

from support.live import Court

from benchmarks.shared.gallery import Gallery
from benchmarks.shared.inputs import sentences, speech
from benchmarks.shared.timing import (
    Row,
    Rows,
    Run,
    command_time,
    delays,
    duration,
    seconds_for,
    spread,
)


def papers(run: Run) -> Rows:
    for size in 3000, 300_000:
        text = "".join(itertools.islice(itertools.chain.from_iterable(_paragraphs()), size))
        (path := run.folder / "papers.txt").write_text(text, "utf-8")
        yield Row("`prepare`", "command", size, "characters", command_time("prepare", path))
        with (
            Court(run.subfolder(size)) as court,
            Gallery() as gallery,
            ThreadPoolExecutor() as aside,
        ):
            gallery.join(court.start(), "reporter")
            gallery.settle()
            delays(court.writer.write, gallery.wait, itertools.islice(speech(run), 50), pause=0.005)
            work = aside.submit(seconds_for, _give, court, text)
            meanwhile = itertools.takewhile(lambda _, work=work: not work.done(), speech(run))
            times = delays(court.writer.write, gallery.wait, meanwhile, pause=0.005)
        figure = f"{duration(work.result())} (strokes {spread(times)})"
        yield Row("Papers, until the hearing knows them", "HTTP", size, "characters", figure)


def _paragraphs():
    return (f"{sentence}\n" for sentence in sentences(seed=1))


def _give(court: Court, text: str) -> None:
    court.api("reporter")("POST", "papers", text.encode())
    court.api("reporter")("GET", "papers")
