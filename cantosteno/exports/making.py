"""Makes an export. One of a hearing checks every hash in its log."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.exports import captions, json, numbered, rtf, txt
from cantosteno.exports.document import Document
from cantosteno.exports.request import Format, Request
from cantosteno.lexicon.theory import Theory
from cantosteno.record.delay import Delay
from cantosteno.record.events import ENDLESS, Certified, Event
from cantosteno.record.folding import Folded
from cantosteno.record.history import History
from cantosteno.record.layout import Layout
from cantosteno.record.reading import check_chain, hash_of, read_events
from cantosteno.record.snapshots import read_snapshot
from cantosteno.record.views import RIGHTS, View


class Export(NamedTuple):
    content: bytes
    restrictions: int  # the version of those that it observes


def export_hearing(path: Path, request: Request, released: int | None = None) -> Export:
    """`released` is how far a running server's delay has got."""
    if request.revision is None and (folded := read_snapshot(path)):
        draft = _of_record(path, folded, request, released)
        if not draft.certificate:
            check_chain(path)
            return Export(_drawer(request.format)(draft), draft.restrictions)
        del folded, draft  # Nothing but the log may stand behind the hash on a cover.
    document = _of_record(path, Folded(), request, released)
    return Export(_drawer(request.format)(document), document.restrictions)


def export_unstored(history: History, request: Request) -> bytes:
    document = _document(history, Layout(history.transcript), request, ENDLESS, None)
    return _drawer(request.format)(document)


def _of_record(path: Path, folded: Folded, request: Request, released: int | None) -> Document:
    latest, layout = folded.history.transcript, folded.layout
    events = read_events(path, after=latest.event_count)
    if request.revision is not None:
        folded.take(_through_revision(events, request.revision))
        layout = layout.copy()
    folded.take(events)
    count = len(latest.certificates)
    if request.revision and request.revision < count and RIGHTS[request.role].bound_by:
        raise CantostenoError(f"this role may have only the latest revision, {count}")
    layout.transcript.restrictions = latest.restrictions  # They cover an earlier revision too.
    if request.role != "public":
        released = ENDLESS
    elif released is None:
        released = Delay(latest, now()).released(0)
    certificates = layout.transcript.certificates
    record_hash = hash_of(path, certificates[-1].number if certificates else 0).hex()
    return _document(folded.history, layout, request, released, record_hash)


def _through_revision(events: Iterator[Event], revision: int) -> Iterator[Event]:
    count = 0
    for event in events:
        yield event
        if isinstance(event, Certified) and (count := event.revision) == revision:
            return
    raise CantostenoError(f"there is no revision {revision}; there are {count}")


def _document(
    history: History, layout: Layout, request: Request, released: int, record_hash: str | None
) -> Document:
    # An export is for handing on, so even the reporter's has nothing from off the record.
    view = View(layout, "editor" if request.role == "reporter" else request.role, released)
    layout.paginate(request.margin or layout.transcript.settings.margin)
    keys = cache(lambda: Theory(history.theory, "the hearing's theory").layout)

    def steno(number: int) -> str:
        footprint = history.footprints.get(number)
        return keys().notation_of(footprint.pressed) if footprint else ""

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
