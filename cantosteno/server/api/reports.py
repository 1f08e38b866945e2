"""A reader's report by issue. Their notes pass through memory, and are neither kept nor logged."""

from functools import partial

from fastapi import Depends, Request, Response
from pydantic import Field

from cantosteno.errors import ForbiddenError
from cantosteno.exports.report import request as reports
from cantosteno.exports.report.making import report_on_hearing
from cantosteno.server.api.publishing import Extent, as_download, made_for
from cantosteno.server.api.shared.callers import Anyone
from cantosteno.server.api.shared.common import Body, Holder, Id, Text, router_for

router = router_for("Publishing")

_MOST_ISSUES, _MOST_NOTES = 200, 5000


class ReportedIssue(Body):
    number: Id
    name: Text
    colour: str = Field("#d9d5c9", pattern="^#[0-9a-fA-F]{6}$")


class ReportedText(Body):
    by: Text = ""
    text: str


class ReportedNote(Body):
    first: Id
    last: Id
    size: Id = Field(0, description="How many tokens it had. With fewer now, the report says so.")
    issues: list[Text] = Field([], max_length=_MOST_ISSUES, description="By name.")
    texts: list[ReportedText] = []


class ReportWanted(Body):
    format: reports.ReportFormat = "docx"
    issues: list[ReportedIssue] = Field([], max_length=_MOST_ISSUES)
    notes: list[ReportedNote] = Field(min_length=1, max_length=_MOST_NOTES)


async def _may_save(link: Holder) -> None:
    """A link with no right to a report is refused before its notes are checked."""
    if not link.may_save:
        raise ForbiddenError("this link has no right to save", code="may-not-save")


@router.post(
    "/hearings/{hearing}/report", response_class=Response, dependencies=[Depends(_may_save)]
)
async def report_by_issue(caller: Anyone, request: Request, wanted: ReportWanted) -> Response:
    """Quotes each passage as this link may now see it, if it may save. Nothing is stored."""
    issues = tuple(reports.Issue(**dict(each)) for each in wanted.issues)
    asked = reports.ReportRequest(wanted.format, issues, tuple(map(_passage, wanted.notes)))
    whole = Extent(role=None, witness="", pages="")
    made = await made_for(caller, request, whole, partial(report_on_hearing, asked))
    return as_download(made, reports.MEDIA_TYPES[wanted.format])


def _passage(note: ReportedNote) -> reports.NotedPassage:
    texts = tuple(reports.NoteText(each.by, each.text) for each in note.texts)
    return reports.NotedPassage(note.first, note.last, note.size, tuple(note.issues), texts)
