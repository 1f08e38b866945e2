"""Makes an export. One of a hearing checks every hash in its log."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cantosteno.exports import captions, json, numbered, rtf, txt
from cantosteno.exports.document import Document
from cantosteno.exports.request import ExportRequest, Format
from cantosteno.lexicon.theory import Theory
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View
from cantosteno.record.roles import Role
from cantosteno.record.state.history import History
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import check_chain
from cantosteno.record.store.snapshots import read_snapshot
from cantosteno.record.store.stored_view import ViewRequest, read_view


class Export(NamedTuple):
    content: bytes
    restrictions: int  # the version of those that it observes


def export_hearing(path: Path, request: ExportRequest, released: Release | None = None) -> Export:
    """`released` is how far a running server's delay has got."""
    if request.revision is None and (folded := read_snapshot(path)):
        draft = _of_record(path, folded, request, released)
        if not draft.certificate:
            check_chain(path)
            return Export(_drawer(request.format)(draft), draft.restrictions)
        del folded, draft  # Nothing but the log may stand behind the hash on a cover.
    document = _of_record(path, Folded(), request, released)
    return Export(_drawer(request.format)(document), document.restrictions)


def export_unstored(history: History, request: ExportRequest) -> bytes:
    view = View(PageLayout(history.transcript), _handed_on(request.role))
    return _drawer(request.format)(_document(view, history, request, None))


def _handed_on(role: Role) -> Role:
    """An export is for handing on, so even the reporter's has nothing from off the record."""
    return "editor" if role == "reporter" else role


def _of_record(
    path: Path, folded: Folded, request: ExportRequest, released: Release | None
) -> Document:
    wanted = ViewRequest(_handed_on(request.role), request.revision, released, request.unfinished)
    view, history, record_hash = read_view(path, wanted, folded)
    return _document(view, history, request, record_hash)


def _document(
    view: View, history: History, request: ExportRequest, record_hash: str | None
) -> Document:
    layout = view.layout
    layout.paginate(request.margin or layout.transcript.settings.margin)
    keys = cache(lambda: Theory(history.theory, "the hearing's theory").layout)

    def steno(number: int) -> str:
        record = history.undo_records.get(number)
        return keys().notation_of(record.pressed) if record else ""

    return Document(view, request, record_hash, steno)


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
