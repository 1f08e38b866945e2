"""Makes a report from the same view of the hearing as an export would have."""

from pathlib import Path

from cantosteno.exports.making import Export, read_document
from cantosteno.exports.naming import file_name
from cantosteno.exports.report import spreadsheet
from cantosteno.exports.report.contents import IssueReport
from cantosteno.exports.report.request import ReportRequest
from cantosteno.exports.request import ExportRequest
from cantosteno.record.read.delay import Release


def report_on_hearing(
    wanted: ReportRequest, path: Path, request: ExportRequest, released: Release | None = None
) -> Export:
    """`request` says whose view is quoted, and `released` how far the public's delay has got."""
    # Only the quoted lines are read, so the limit on an export's pages does not apply.
    whole, _ = read_document(path, request._replace(most_pages=None), released)
    report = IssueReport(whole, wanted)
    if wanted.format == "docx":
        from cantosteno.exports.report import word  # It takes a while to load.

        content = word.draw(report)
    else:
        content = spreadsheet.draw(report)
    name = f"{Path(file_name(report)).stem}_issues.{wanted.format}"
    return Export(content, report.restrictions, name)
