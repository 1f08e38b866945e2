"""A report as a Word file, with a heading for each issue."""

from docx.oxml.ns import qn
from docx.shared import Pt
from lxml.etree import SubElement

from cantosteno.clock import court_time, now, written_date
from cantosteno.exports.docx.file import TextRun, WordFile
from cantosteno.exports.report.contents import IssueReport, ReportEntry, ReportSection

_INDENT = 20  # points


def draw(report: IssueReport) -> bytes:
    file, made = WordFile(report), now()
    _define_styles(file)
    file.paragraph("Heading1", [TextRun("爭議點報告 Report by issue")])
    for text in filter(None, (report.cover.case_number, report.cover.title)):
        file.paragraph("Particular", [TextRun(text)])
    as_at = f"引文截至 Quoted as at：{written_date(made)} {court_time(made):%H:%M}"
    file.paragraph("Particular", [TextRun(as_at, "Quiet")])
    for section in report.by_issue:
        _write_heading(file, section)
        for entry in section.entries:
            _write_entry(file, entry, [title for title in entry.issues if title != section.title])
    return file.content()


def _define_styles(file: WordFile) -> None:
    file.add_style("Particular", 11, 18)
    source = file.add_style("Source", 10, 16).paragraph_format
    source.space_before, source.keep_with_next = Pt(10), True
    for name, size in ("Quotation", 12), ("Note", 10.5):
        file.add_style(name, size, size * 1.6).paragraph_format.left_indent = Pt(_INDENT)


def _write_heading(file: WordFile, section: ReportSection) -> None:
    runs = [TextRun("　"), TextRun(f" {section.title}")]
    heading = file.paragraph("Heading2", runs)
    heading.paragraph_format.space_before = Pt(20)
    shading = {qn("w:val"): "clear", qn("w:fill"): section.colour.removeprefix("#")}
    SubElement(heading.runs[0].element.get_or_add_rPr(), qn("w:shd"), shading)


def _write_entry(file: WordFile, entry: ReportEntry, other_issues: list[str]) -> None:
    quoted = entry.quotation
    day = f"第{quoted.day}天" if quoted.day else ""
    setting = day, written_date(quoted.time) if quoted.time else "", quoted.witness
    source = "".join(f"　{part}" for part in setting if part)
    file.paragraph("Source", [TextRun(quoted.citation or "—", "Speaker"), TextRun(source, "Quiet")])
    speaker = f"（{quoted.speaker}）" * bool(quoted.speaker)
    for index, text in enumerate(quoted.text.splitlines()):
        file.paragraph("Quotation", [TextRun(speaker * (not index), "Quiet"), TextRun(text)])
    if quoted.remark:
        file.paragraph("Note", [TextRun(f"[{quoted.remark}]", "Quiet")])
    for text in entry.notes:
        file.paragraph("Note", [TextRun("筆記 Note　", "Quiet"), TextRun(text, "Speaker")])
    if other_issues:
        file.paragraph("Note", [TextRun(f"另見 Also under　{'；'.join(other_issues)}", "Quiet")])
