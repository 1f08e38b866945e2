"""What a reader sends for a report. It names passages by their ids, and holds no testimony."""

from dataclasses import dataclass
from typing import Literal

from cantosteno.exports.request import FILE_TYPES

ReportFormat = Literal["docx", "csv"]

MEDIA_TYPES: dict[ReportFormat, str] = {
    "docx": FILE_TYPES["docx"][1],
    "csv": "text/csv; charset=utf-8",
}


# None of these has a repr, so that a private note cannot find its way into a message.
@dataclass(frozen=True, repr=False)
class Issue:
    number: int
    name: str
    colour: str  # #rrggbb


@dataclass(frozen=True, repr=False)
class NoteText:
    by: str
    text: str


@dataclass(frozen=True, repr=False)
class NotedPassage:
    first: int
    last: int
    size: int = 0  # how many tokens it had when it was marked
    issues: tuple[str, ...] = ()
    texts: tuple[NoteText, ...] = ()


@dataclass(frozen=True, repr=False)
class ReportRequest:
    format: ReportFormat
    issues: tuple[Issue, ...]
    notes: tuple[NotedPassage, ...]
