"""A file of strokes, as `transcribe` and `add` take it."""

import secrets
import sys
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated

from typer import Option

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import KeyLayout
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


def epoch_of(notes: Notes, file: Path | None) -> str:
    """It names the file as it stands, so an `add` that was cut short can be run again.

    Another file is another backlog, even if its strokes are the same, unless their times are.
    """
    if file and notes.times:
        return notes.digest()
    if file and file.is_file():
        identity = str(file.resolve()), file.stat().st_mtime_ns, notes.keys
        return sha256(ascii(identity).encode()).hexdigest()[:16]
    return secrets.token_hex(8)


def check_is_new(notes: Notes, epoch: str, record: Path, layout: KeyLayout) -> None:
    """Refuses notes that hold the hearing's last strokes, unless it had them from this file."""
    from cantosteno.hearing.replaying.finding import count_received
    from cantosteno.record.events import Stroked
    from cantosteno.record.read.gaps import LATEST_EVENTS, latest_strokes
    from cantosteno.record.store.reading import read_latest

    if notes.form == "notation" or not record.is_file():
        return  # A writer's backlog is notation, and holds only what was never delivered.
    strokes = [each for each in read_latest(record, LATEST_EVENTS) if isinstance(each, Stroked)]
    if any(each.origin and each.origin.epoch == epoch for each in strokes):
        return
    if count := count_received(notes.strokes, latest_strokes(strokes, True), layout):
        rest = f"--from {count + 1} adds the rest, and " * (count < len(notes.strokes))
        raise CantostenoError(
            f"nothing was added, since the hearing already ends with this file's strokes up to "
            f"number {count} of {len(notes.strokes)}. {rest}--again adds them all"
        )


def mention_what_it_lacks(notes: Notes, assumed: date | None) -> None:
    if notes.form == "rtf":
        print(
            "Only the RTF's strokes are read, so its edits, typed text, gaps and anonymity orders "
            "are not carried over.",
            file=sys.stderr,
        )
    if notes.is_undated and assumed:
        print(
            f"The file's times have no date, so they are taken as {assumed}. --date gives another.",
            file=sys.stderr,
        )
