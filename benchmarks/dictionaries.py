"""Loading dictionaries, beside Plover, and live strokes meanwhile."""

import itertools
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from support.bench import numbered
from support.live import Court

from benchmarks.inputs import sentences, speech
from benchmarks.timing import Row, Rows, Run, command_time, duration, while_writing
from cantosteno.lexicon.dictionaries.dictionary import save_dictionary

# Each program times the one call, in a new process, after its imports.
OURS = """
from pathlib import Path
from cantosteno.lexicon.dictionaries.loading import shelve
from cantosteno.lexicon.theory import Theory
theory = Theory.load()
load = lambda path: shelve(Path(path), "english", theory)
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
load(sys.argv[1])
print(time.perf_counter() - start)
"""


def dictionaries(run: Run) -> Rows:
    loaders = {"": (sys.executable, OURS)}
    if run.plover:
        loaders[" in Plover"] = run.plover, PLOVER
    with Court(run.folder).start() as court:
        for size, suffix in itertools.product((100, 15_000, 150_000), ("json", "rtf")):
            row, path = partial(Row, size=size, unit="entries"), run.folder / f"words.{suffix}"
            _write_dictionary(path, size)
            for where, (python, loader) in loaders.items():
                command = [python, "-c", loader + TIMED, path]
                seconds = float(subprocess.check_output(command, stderr=subprocess.DEVNULL))
                what = f"Loading a dictionary{where}, {suffix.upper()}"
                yield row(what, "Python", figure=duration(seconds))
            if suffix == "json":
                figure = command_time("dictionary", "convert", path, run.folder / f"{size}.rtf")
                yield row("`dictionary convert`, to RTF", "command", figure=figure)
                upload = partial(court.api("reporter"), "PUT", "dictionaries/english")
                figure = while_writing(partial(upload, path.read_bytes()), court, speech(run))
                yield row("Uploading a dictionary", "HTTP", figure=figure)


def _write_dictionary(path: Path, size: int) -> None:
    dice, entries = random.Random(0), {}
    strokes = [str(numbered(number)) for number in range(5000)]
    clauses = (clause for sentence in sentences() for clause in sentence[:-1].split("，"))
    while len(entries) < size:
        entries["/".join(dice.choices(strokes, k=dice.randint(1, 3)))] = next(clauses)[:4]
    save_dictionary(entries, path)
