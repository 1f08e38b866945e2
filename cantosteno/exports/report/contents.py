"""What a report says, whatever its format."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from cantosteno.errors import CantostenoError
from cantosteno.exports.document import Document, printable
from cantosteno.exports.report.quoting import Quotation, lines_of, quote
from cantosteno.exports.report.request import Issue, NotedPassage, ReportRequest
from cantosteno.record.pages.wording import label

MOST_QUOTED_LINES = 50_000
_PRIVATE = "私人筆記，並非謄本 Private notes, not a transcript"
_NO_ISSUE = Issue(0, "未分類 No issue", "#d9d5c9")


class ReportEntry(NamedTuple):
    quotation: Quotation
    notes: list[str]  # each with its writer's name, if that is known
    issues: list[str]  # all that it is under


class ReportSection(NamedTuple):
    title: str
    colour: str
    entries: list[ReportEntry]  # in the order of the transcript


class IssueReport(Document):
    """As a `Document` it is the lines that are quoted, so its notice says what is true of them."""

    def __init__(self, whole: Document, wanted: ReportRequest) -> None:
        view = whole.view
        current = view.layout.transcript.current_id
        notes = [replace(n, first=current(n.first), last=current(n.last)) for n in wanted.notes]
        spans = [lines_of(view, note) for note in notes]
        lines = (view.layout.count(start, min(end, view.horizon + 1)) for start, end in spans)
        copies = (max(1, len(note.issues)) for note in notes)
        quoted = sum(n * max(0, count) for n, count in zip(copies, lines, strict=True))
        if quoted > MOST_QUOTED_LINES:
            raise CantostenoError(
                f"a report quotes {MOST_QUOTED_LINES:,} lines at most: choose one issue",
                code="report-too-long",
                most=MOST_QUOTED_LINES,
            )
        super().__init__(view, whole.request, "", whole.steno, sorted({*spans}, key=lambda s: s[1]))
        self.by_issue = _sections(wanted.issues, notes, self)

    @cached_property
    def notice(self) -> str:
        return f"{_PRIVATE}\n引自 Quoted from：{super().notice}"


def _sections(
    issues: Sequence[Issue], notes: Sequence[NotedPassage], document: Document
) -> list[ReportSection]:
    sections = {
        issue.name: ReportSection(f"({issue.number}) {_typed(issue.name)}", issue.colour, [])
        for issue in issues
    }
    others = ReportSection(_NO_ISSUE.name, _NO_ISSUE.colour, [])
    for note in sorted(notes, key=lambda each: (each.first, each.last)):
        under = [section for name, section in sections.items() if name in note.issues]
        texts = [_typed(label(each.by) + each.text) for each in note.texts if each.text]
        entry = ReportEntry(quote(document.view, note), texts, [each.title for each in under])
        for section in under or [others]:
            section.entries.append(entry)
    return [section for section in (*sections.values(), others) if section.entries]


def _typed(text: str) -> str:
    """A person's tabs and line breaks stay, but Word refuses any other control character."""
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.splitlines())
