"""The name of a copy's file. It is made of what that copy's role may see."""

import re

from cantosteno.exports.document import Document
from cantosteno.exports.request import FILE_TYPES
from cantosteno.record.pages.wording import WITHHELD

_LONGEST_CASE = 36  # characters, so that a name of any script is within 255 bytes


def file_name(document: Document, is_signed: bool = False) -> str:
    """Such as DCCC-123-2027_day-2_rev-1_counsel.pdf."""
    request, cover, days = document.request, document.cover, document.days
    hearing = document.view.mask(document.view.layout.transcript.hearing)
    names = cover.case_number, cover.title, hearing, "transcript"
    case = next(filter(None, (_safe(name) for name in names if name != WITHHELD)))
    parts = [
        case,
        f"days-{days[0]}-{days[-1]}" if days[1:] else f"day-{days[0]}" if days else "",
        f"pages-{_safe(document.fields['pages'])}" if request.witness or request.pages else "",
        f"rev-{document.certificate.revision}" if document.certificate else "draft",
        request.role,
        "condensed" * request.condensed,
        "reflowing" * request.reflow,
        "signed" * is_signed,
    ]
    return f"{'_'.join(filter(None, parts))}.{FILE_TYPES[request.format][0]}"


def _safe(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-")[:_LONGEST_CASE].rstrip("-")
