"""Makes an export. A certified one comes from nothing but what its hash vouches for."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from cantosteno.errors import CantostenoError
from cantosteno.exports import captions, json, numbered, rtf, txt
from cantosteno.exports.counts import Count, counts_of
from cantosteno.exports.document import Document
from cantosteno.exports.naming import file_name
from cantosteno.exports.request import ExportRequest, Format
from cantosteno.exports.steno_notes import StenoNotes
from cantosteno.record.pages.layout import PageLayout, Span
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View
from cantosteno.record.roles import Role
from cantosteno.record.state.history import History
from cantosteno.record.store.stored_view import Moment, ViewRequest, prove, read_view


class Export(NamedTuple):
    content: bytes
    restrictions: int  # the version of those that it observes
    name: str  # for its file


class Counted(NamedTuple):
    counts: list[Count]
    restrictions: int


def export_hearing(path: Path, request: ExportRequest, released: Release | None = None) -> Export:
    """`released` is how far a running server's delay has got."""
    draw = _drawer(request)
    document, _ = read_document(path, request, released)
    return Export(draw(document), document.restrictions, file_name(document))


def count_hearing(path: Path, request: ExportRequest, released: Release | None = None) -> Counted:
    document, _ = read_document(path, request, released)
    return Counted(counts_of(document), document.restrictions)


def export_unstored(history: History, request: ExportRequest) -> bytes:
    view = View(PageLayout(history.transcript), _handed_on(request.role))
    return _drawer(request)(_document(view, history, request, None))


def read_document(
    path: Path,
    request: ExportRequest,
    released: Release | None = None,
    as_at: Moment | None = None,
) -> tuple[Document, int]:
    """With how many events the hearing had."""
    role = _handed_on(request.role)
    wanted = ViewRequest(role, request.revision, released, request.unfinished, as_at)
    stored = read_view(path, wanted)
    document = _document(stored.view, stored.history, request, stored.record_hash)
    events = stored.view.event_count
    if certificate := document.certificate:
        # Confirming a flagged word changes no text, but the copy must still list it as certified.
        edit = next(stored.history.edits.backwards(), None)
        is_edited = not stored.view.is_past and edit and edit.number > certificate.number
        if is_edited or not stored.is_proved:
            # The lines stay as chosen, since a heading elsewhere may have been corrected since.
            stored, spans = prove(path, stored, request.revision), document.spans
            document = _document(stored.view, stored.history, request, stored.record_hash, spans)
    return document, events


def check_form(request: ExportRequest) -> None:
    for option, format_ in ("condensed", "pdf"), ("reflow", "docx"):
        if getattr(request, option) and request.format != format_:
            raise CantostenoError(
                f"{option} is only for the format {format_}", code="not-this-format"
            )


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
    steno = partial(StenoNotes, history, view.restrictions)
    return Document(view, request, record_hash, steno, spans)


def _drawer(request: ExportRequest) -> Callable[[Document], bytes]:
    check_form(request)
    if request.format == "pdf":  # These two take a while to load.
        from cantosteno.exports.pdf import drawing

        return drawing.draw
    if request.format == "docx":
        from cantosteno.exports.docx import fixed, reflowing

        return reflowing.draw if request.reflow else fixed.draw
    drawers: Mapping[Format, Callable[[Document], bytes]] = {
        "numbered": numbered.draw,
        "txt": txt.draw,
        "rtf": rtf.draw,
        "srt": captions.draw_srt,
        "vtt": captions.draw_vtt,
        "json": json.draw,
    }
    return drawers[request.format]
