"""Times decoding, the live server and domain training.

.venv/bin/python benchmarks/decoding.py SET.tsv... [--libime DRIVER] [--domain-text FILE]
"""

import gc
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from timing import REPEATS, Rows, delays, peak_memory, print_table, spread, writable_strokes  # isort: skip

from support.desk import Desk
from support.live import CANTOSTENO, Court

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke
from cantosteno.text import han_only, read_lines
from cantosteno.training.evaluation import Line, read_evaluation_set
from cantosteno.training.peers import clauses_of

COURT_DAY = 60_000  # strokes
STROKES_THROUGH_THE_SERVER = 2000


def seconds_taken(command: list[str | Path], given: str = "") -> float:
    start = time.perf_counter()
    subprocess.run(command, input=given.encode(), capture_output=True, check=True)
    return time.perf_counter() - start


def decoding(lines: list[Line], libime: Path | None) -> Rows:
    syllables = sum(bool(token.answer) for line in lines for token in line)
    ours = "".join(" ".join(token.given for token in line) + "\n" for line in lines)
    programs: dict[str, tuple[list[str | Path], str]] = {
        " ".join(["decode", *options]): ([*CANTOSTENO, "decode", *options], ours)
        for options in ([], ["--fast"], ["--json"], ["--domain", "traffic"])
    }
    if libime:
        programs["libime"] = [libime], "".join(f"{c}\n" for x in lines for c in clauses_of(x))
    # Taking turns gives each program the same share of whatever else the machine is doing.
    rounds = [
        [
            (seconds_taken(command, given), seconds_taken(command, given.partition("\n")[0]))
            for command, given in programs.values()
        ]
        for _ in range(REPEATS)
    ]
    for name, (whole, one_line) in zip(programs, np.median(rounds, axis=0), strict=True):
        yield (
            f"`{name}`, {syllables:,} syllables",
            f"{syllables / whole:,.0f} a second with start-up, "
            f"{syllables / (whole - one_line):,.0f} without; one line {one_line:.2f} s",
        )


def live_decoding(strokes: list[Stroke]) -> Rows:
    desk, times = Desk(Domains(Model()), Theory.load(), domain="traffic"), []
    gc.freeze()  # As the server does.
    for index in range(COURT_DAY):
        action, start = desk.action(), time.perf_counter()
        desk.hearing.receive(action, strokes[index % len(strokes)])
        times.append(time.perf_counter() - start)
    yield f"Decoding and flagging a stroke, {COURT_DAY:,} in one hearing", spread(times)
    yield "The first 5,000 of them", spread(times[:5000])
    yield "The last 5,000", spread(times[-5000:])


def serving(strokes: list[Stroke], folder: Path) -> Rows:
    with Court(folder, extra='[hearing]\ndomain = "traffic"') as court:
        starts = []
        for _ in range(REPEATS):
            if court.process:
                court.stop()
            start = time.perf_counter()
            viewer = court.start().viewer().until(lambda _: True)
            starts.append(time.perf_counter() - start)
        yield (
            "`serve`, from its start to a viewer's first page",
            f"{statistics.median(starts):.2f} s",
        )

        times = delays(court.writer, viewer, strokes[:STROKES_THROUGH_THE_SERVER])
        yield "A Gemini PR stroke's last byte to a viewer's socket, synced", spread(times)
        yield peak_memory(court)


def domain_training(source: Path, folder: Path) -> Rows:
    lines, characters = [], 0
    for line in read_lines(source):
        lines.append(line)
        if (characters := characters + len(han_only(line))) >= 1_000_000:
            break
    (folder / "past.txt").write_text("\n".join(lines), "utf-8")
    command = [*CANTOSTENO, "train", "domain", "timed", folder / "past.txt", "--data", folder]
    yield f"`train domain`, {characters:,} characters", f"{seconds_taken(command):.1f} s"


def main(
    sets: Annotated[list[Path], typer.Argument(help="Rows of text, TAB, Jyutping.")],
    libime: Annotated[Path | None, typer.Option(help="Reads a clause of syllables a line.")] = None,
    domain_text: Annotated[Path | None, typer.Option(help="A million characters or more.")] = None,
) -> None:
    lines = [line for path in sets for line in read_evaluation_set(path)]
    strokes = list(writable_strokes(sets))
    with tempfile.TemporaryDirectory() as folder:
        parts = [decoding(lines, libime), live_decoding(strokes), serving(strokes, Path(folder))]
        if domain_text:
            parts.append(domain_training(domain_text, Path(folder)))
        print_table(parts)


if __name__ == "__main__":
    typer.run(main)
