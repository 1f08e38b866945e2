"""What `transcribe` and `add` share: a file of strokes, and the date of its times."""

import sys
from datetime import date, datetime
from pathlib import Path
from typing import Annotated

from typer import Option

from cantosteno.lexicon.notes.reading import LARGEST_NOTES_MB, Notes, NotesFile
from cantosteno.text import opened

NotesDate = Annotated[
    datetime | None,
    Option("--date", formats=["%Y-%m-%d"], help="For an RTF file whose times have no date."),
]


def notes_file(path: Path | None, encoding: str, day: date | None) -> NotesFile:
    with opened(path) as source:
        data = source.read(LARGEST_NOTES_MB * 2**20 + 1)
    return NotesFile(data, path or "standard input", encoding, day)


def mention_the_date(notes: Notes, assumed: date | None) -> None:
    if notes.is_undated and assumed:
        print(
            f"The file's times have no date, so they are taken as {assumed}. --date gives another.",
            file=sys.stderr,
        )
