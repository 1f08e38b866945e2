"""A report as CSV, with a row for each passage under each issue."""

import csv
import io
import re
import unicodedata

from cantosteno.clock import court_time
from cantosteno.exports.report.contents import IssueReport

_HEADINGS = (
    "爭議點 Issue",
    "頁碼及行號 Citation",
    "第幾天 Day",
    "日期 Date",
    "證人 Witness",
    "講者 Speaker",
    "引文 Quotation",
    "筆記 Notes",
    "備註 Remark",
    "謄本狀況 Status",
)
_MONTHS = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
# What a spreadsheet would run as a formula, or turn into a number, a date, a time or a truth value.
_NOT_KEPT = re.compile(
    rf"[-=+@#].*|true|false|(?=.*\d)(?:[\W\det年月日時分秒上下午]|[ap]m|hk|us|{_MONTHS})++",
    re.DOTALL | re.IGNORECASE,
)


def draw(report: IssueReport) -> bytes:
    writer = csv.writer(content := io.StringIO(), quoting=csv.QUOTE_ALL)
    writer.writerow(_HEADINGS)
    status = report.notice.replace("\n", "　")
    for section in report.by_issue:
        for quoted, notes, _ in section.entries:
            texts = quoted.witness, quoted.speaker, quoted.text, "\n".join(notes), quoted.remark
            writer.writerow(
                [
                    as_text(section.title),
                    quoted.citation and f"[{quoted.citation}]",  # 12:3 would be taken for a time.
                    quoted.day or "",
                    f"{court_time(quoted.time):%F}" if quoted.time else "",
                    *map(as_text, texts),
                    status,
                ]
            )
    return content.getvalue().encode("utf-8-sig")  # Without the mark, Excel misreads Chinese.


def as_text(cell: str) -> str:
    """With an apostrophe before it, if a spreadsheet would not leave it as it is."""
    is_at_risk = _NOT_KEPT.fullmatch(unicodedata.normalize("NFKC", cell).strip())
    return f"'{cell}" if is_at_risk or cell.startswith(("\t", "\n")) else cell
