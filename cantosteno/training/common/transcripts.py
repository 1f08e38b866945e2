"""Reads a court's past transcripts: documents, or hearings of ours."""

from collections.abc import Iterator
from pathlib import Path

from cantosteno.decoders.papers.reading import read_document
from cantosteno.errors import CantostenoError
from cantosteno.record.pages.wording import spoken
from cantosteno.record.read.contents import days
from cantosteno.record.store.reading import is_hearing_file
from cantosteno.record.store.stored_view import ViewRequest, read_view


def read_transcript(path: Path, encoding: str) -> Iterator[str]:
    return _public_passages(path) if is_hearing_file(path) else read_document(path, encoding)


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
