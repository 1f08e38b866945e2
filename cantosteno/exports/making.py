"""Makes an export. A certified one comes from nothing but what its hash vouches for."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cantosteno.exports import captions, json, numbered, rtf, txt
from cantosteno.exports.document import Document
from cantosteno.exports.request import ExportRequest, Format
from cantosteno.lexicon.theory import Theory
from cantosteno.record.pages.layout import PageLayout, Span
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View
from cantosteno.record.roles import Role
from cantosteno.record.state.history import History
from cantosteno.record.store.stored_view import ViewRequest, prove, read_view


class Export(NamedTuple):
    content: bytes
    restrictions: int  # the version of those that it observes


def export_hearing(path: Path, request: ExportRequest, released: Release | None = None) -> Export:
    """`released` is how far a running server's delay has got."""
    wanted = ViewRequest(_handed_on(request.role), request.revision, released, request.unfinished)
    stored = read_view(path, wanted)
    document = _document(stored.view, stored.history, request, stored.record_hash)
    if document.certificate and not stored.is_proved:
        # The lines stay as chosen, since a heading elsewhere may have been corrected since.
        stored, spans = prove(path, stored, request.revision), document.spans
        document = _document(stored.view, stored.history, request, stored.record_hash, spans)
    return Export(_drawer(request.format)(document), document.restrictions)


def export_unstored(history: History, request: ExportRequest) -> bytes:
    view = View(PageLayout(history.transcript), _handed_on(request.role))
    return _drawer(request.format)(_document(view, history, request, None))


def _handed_on(role: Role) -> Role:
    """An export is for handing on, so even the reporter's has nothing from off the record."""
    return "editor" if role == "reporter" else role


def _document(
    view: View,
    history: History,
    request: ExportRequest,
    record_hash: str | None,
    spans: Sequence[Span] = (),
) -> Document:
    layout = view.layout
    layout.paginate(request.margin or layout.transcript.settings.margin)
    keys = cache(lambda: Theory(history.theory, "the hearing's theory").layout)

    def steno(number: int) -> str:
        record = history.undo_records.get(number)
        return keys().notation_of(record.pressed) if record else ""

    return Document(view, request, record_hash, steno, spans)


def _drawer(format_: Format) -> Callable[[Document], bytes]:
    if format_ == "pdf":  # These two take a while to load.
        from cantosteno.exports import pdf

        return pdf.draw
    if format_ == "docx":
        from cantosteno.exports import docx

        return docx.draw
    drawers: Mapping[Format, Callable[[Document], bytes]] = {
        "numbered": numbered.draw,
        "txt": txt.draw,
        "rtf": rtf.draw,
        "srt": captions.draw_srt,
        "vtt": captions.draw_vtt,
        "json": json.draw,
    }
    return drawers[format_]
