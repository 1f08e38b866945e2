"""Times loading dictionaries beside Plover, and live strokes while one is reloaded.

.venv/bin/python benchmarks/dictionaries.py FILE... [--plover PYTHON]
"""

import itertools
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from timing import REPEATS, Rows, delays, print_table, spread  # isort: skip

from support.desk import strokes_for
from support.live import Court

# Each program times the one call, in a new process, after its imports.
OURS = """
from pathlib import Path
from cantosteno.lexicon.dictionaries.shelving import shelve
from cantosteno.lexicon.theory import Theory
theory = Theory.load()
load = lambda path: shelve(Path(path), "english", theory).entries
"""
PLOVER = """
from plover.registry import registry
registry.update()
from plover import system
system.setup("English Stenotype")
from plover.dictionary.base import load_dictionary as load
"""
TIMED = """
import sys, time
start = time.perf_counter()
entries = len(load(sys.argv[1]))
print(time.perf_counter() - start, entries)
"""
SPEECH = strokes_for("問：你當時見到啲乜嘢？\n答：我見到佢行過馬路，跟住就上咗車。")
RELOADS = 5


def loading(file: Path, plover: Path | None) -> Rows:
    programs = {"ours": [sys.executable, "-c", OURS + TIMED, file]}
    if plover:
        programs["Plover"] = [plover, "-c", PLOVER + TIMED, file]
    rounds = [
        [subprocess.check_output(c, stderr=subprocess.DEVNULL).split() for c in programs.values()]
        for _ in range(REPEATS)
    ]
    results = (
        f"{name} {statistics.median(float(run[0]) for run in runs):.2f} s "
        f"for {int(runs[0][1]):,} entries"
        for name, *runs in zip(programs, *rounds, strict=True)
    )
    yield f"Loading {file.name}", "; ".join(results)


def reloading(file: Path) -> Rows:
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copy(file, scratch))
        with Court(copy.parent, extra=f'[dictionaries]\nenglish = ["{copy.name}"]') as court:
            viewer, speech = court.start().viewer().until(lambda _: True), itertools.cycle(SPEECH)
            quiet, busy = delays(court.writer, viewer, itertools.islice(speech, 400)), []
            for loads in range(2, RELOADS + 2):
                copy.touch()
                while court.log.count(" entries") < loads:
                    busy += delays(court.writer, viewer, itertools.islice(speech, 5))
    yield f"A stroke to a viewer, with {file.name} in force", spread(quiet)
    yield f"The same, while it is reloaded {RELOADS} times", spread(busy)


def main(
    files: list[Path],
    plover: Annotated[Path | None, typer.Option(help="A Python that has Plover.")] = None,
) -> None:
    print_table([*(loading(file, plover) for file in files), reloading(files[0])])


if __name__ == "__main__":
    typer.run(main)
