"""Loading dictionaries, beside Plover, and live strokes meanwhile."""

import random
import subprocess
import sys
from functools import partial
from pathlib import Path

from support.bench import numbered
from support.live import Court

from benchmarks.shared.inputs import sentences, speech
from benchmarks.shared.timing import Row, Rows, Run, command_time, duration, while_writing
from cantosteno.lexicon.dictionaries.dictionary import load_dictionary, save_dictionary
from cantosteno.lexicon.layout import STANDARD_LAYOUT

PEER = Path(__file__).with_name("plover_peer.py")
# Like the peer, it times the one call, in a new process, after its imports.
OURS = """
import sys, time
from pathlib import Path
from cantosteno.lexicon.dictionaries.loading import shelve
from cantosteno.lexicon.theory import Theory
theory = Theory.load()
start = time.perf_counter()
shelve(Path(sys.argv[1]), "english", theory)
print(time.perf_counter() - start)
"""
_TRIES = 5


def dictionaries(run: Run) -> Rows:
    with Court(run.folder).start() as court:
        for size in 100, 15_000, 150_000:
            row, path = partial(Row, size=size, unit="entries"), run.folder / "words.json"
            _write_dictionary(path, size)
            figure = command_time("dictionary", "convert", path, run.folder / f"{size}.rtf")
            yield row("`dictionary convert`, to RTF", "command", figure=figure)
            upload = partial(court.api("reporter"), "PUT", "dictionaries/english")
            figure = while_writing(partial(upload, path.read_bytes()), court, speech(run))
            yield row("Uploading a dictionary", "HTTP", figure=figure)


def loading(run: Run) -> Rows:
    """A Chinese dictionary, and with Plover its own English one too. The best of a few tries."""
    for suffix in "json", "rtf":
        paths = {"Chinese": run.folder / f"chinese.{suffix}"}
        _write_dictionary(paths["Chinese"], 150_000)
        commands: list[list[str | Path]] = [[sys.executable, "-c", OURS]]
        if run.plover:
            paths["English"] = plovers_dictionary(run, suffix)
            commands.append([run.plover, PEER, "load"])
        for language, path in paths.items():
            tries = [[float(_output([*c, path])) for c in commands] for _ in range(_TRIES)]
            ours, *theirs = map(min, zip(*tries, strict=True))
            beside = "".join(f" (Plover {duration(each)}, so {ours / each:.0%})" for each in theirs)
            size = len(load_dictionary(path, STANDARD_LAYOUT).entries)
            what = f"Loading a dictionary, {language}, {suffix.upper()}"
            yield Row(what, "Python", size, "entries", duration(ours) + beside)


def plovers_dictionary(run: Run, suffix: str) -> Path:
    assert run.plover
    _output([run.plover, PEER, "export", path := run.folder / f"plover.{suffix}"])
    return path


def _output(command: list[str | Path]) -> bytes:
    return subprocess.check_output(command, stderr=subprocess.DEVNULL)


def _write_dictionary(path: Path, size: int) -> None:
    dice, entries = random.Random(0), {}
    strokes = [str(numbered(number)) for number in range(5000)]
    clauses = (clause for sentence in sentences() for clause in sentence[:-1].split("，"))
    while len(entries) < size:
        entries["/".join(dice.choices(strokes, k=dice.randint(1, 3)))] = next(clauses)[:4]
    save_dictionary(entries, path)
