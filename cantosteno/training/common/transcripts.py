"""Reads a court's past transcripts: text files, Word documents, or hearings of ours."""

from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

from cantosteno.errors import CantostenoError
from cantosteno.record.pages.wording import spoken
from cantosteno.record.read.contents import days
from cantosteno.record.store.reading import is_hearing_file
from cantosteno.record.store.stored_view import ViewRequest, read_view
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
    view = read_view(path, ViewRequest("public")).view
    if not view.layout.transcript.settings.public:
        raise CantostenoError(
            f"{path}: its public feed is off, and a domain may learn only what the public can read"
        )
    yield from "".join(
        spoken(token) for day in days(view) for token in view.tokens(*day)
    ).splitlines()
