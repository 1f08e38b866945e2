"""Times every feature through each interface, and prints one Markdown table."""

import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import (
    audio,
    briefs,
    browser_writer,
    correcting,
    crowds,
    decoding,
    endurance,
    floods,
    hearing,
    limits,
    papers,
    practice,
    relaying,
    trial,
    writers,
)
from benchmarks.lexicon import dictionaries, english
from benchmarks.shared.timing import Run, table_lines

# A part takes a `Run`, and yields a `Row` for each thing that it times, at each size.
PARTS = {
    "commands": decoding.commands,
    "dictionaries": dictionaries.dictionaries,
    "loading": dictionaries.loading,
    "english": english.english,
    "papers": papers.papers,
    "briefs": briefs.advice,
    "strokes": writers.every_way_in,
    "browser": browser_writer.plugged_into_a_browser,
    "replugs": writers.replugging,
    "hearing": hearing.stored_hearings,
    "filing": hearing.filed_day,
    "viewers": crowds.viewers,
    "hearings": crowds.hearings,
    "relay": relaying.relayed_viewers,
    "floods": floods.floods,
    "day": endurance.day,
    "kills": endurance.kills,
    "limits": limits.limits,
    "trial": trial.trial,
    "attaching": audio.attaching,
    "recording": audio.recording,
    "practice": practice.practice,
    "correction": correcting.correction,
    "chinese": correcting.chinese_peer,
    "korean": correcting.korean_peer,
}


def main(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(PARTS)}.")] = None,
    speech: Annotated[
        list[Path] | None, typer.Option(help="An evaluation set, in place of generated speech.")
    ] = None,
    libime: Annotated[Path | None, typer.Option(help="Reads a clause of syllables a line.")] = None,
    plover: Annotated[Path | None, typer.Option(help="A Python that has Plover.")] = None,
    data: Annotated[Path | None, typer.Option(help="The sets for `chinese` and `korean`.")] = None,
    keep: Annotated[Path | None, typer.Option(help="A folder to keep `trial`'s record in.")] = None,
) -> None:
    """With no part named, all are run."""
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"there is no part {min(unknown)}")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    print("| What | Through | Input | Measured |\n|---|---|---|---|")
    for name in parts or PARTS:
        start = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            rows = PARTS[name](Run(Path(folder), tuple(speech or ()), libime, plover, data, keep))
            print(*table_lines(rows), sep="\n", flush=True)
        print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    app()
