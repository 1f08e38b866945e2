"""Reads a court's past transcripts: text files, Word documents, or hearings of ours."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.record.contents import days
from cantosteno.record.delay import Delay
from cantosteno.record.layout import Layout
from cantosteno.record.reading import is_hearing_file, read_events
from cantosteno.record.transcript import Transcript
from cantosteno.record.views import View
from cantosteno.text import read_lines


def read_transcript(path: Path, encoding: str) -> Iterator[str]:
    if path.suffix.lower() == ".docx":
        return _paragraphs(path)
    if is_hearing_file(path):
        return _public_passages(path)
    return read_lines(path, encoding)


def _paragraphs(path: Path) -> Iterator[str]:
    import docx
    from docx.oxml.ns import qn

    with path.open("rb") as file:
        try:
            body = docx.Document(file).element.body
        except (BadZipFile, KeyError, ValueError, SyntaxError):
            raise CantostenoError(f"{path} is not a Word document") from None
    # Going by the XML takes in tables and tracked insertions, and leaves out tracked deletions.
    for paragraph in body.iter(qn("w:p")):
        yield "".join(run.text or "" for run in paragraph.iter(qn("w:t")))


def _public_passages(path: Path) -> Iterator[str]:
    """A domain is shared between hearings, so it may learn only what the public may read."""
    transcript, pieces = Transcript(read_events(path)), []
    view = View(Layout(transcript), "public", Delay(transcript, now()).released(0))
    for token in (token for day in days(view) for token in view.tokens(*day)):
        if token.speaker is not None or token.kind != "text":
            pieces.append("\n")
        if token.kind == "text":
            pieces.append(token.text)
    yield from "".join(pieces).splitlines()
