"""Makes an export. One of a hearing is folded from the log alone, checking every hash."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.exports import captions, json, numbered, rtf, txt
from cantosteno.exports.document import Document
from cantosteno.exports.request import Format, Request
from cantosteno.lexicon.theory import Theory
from cantosteno.record.delay import Delay
from cantosteno.record.events import ENDLESS, Certified
from cantosteno.record.history import History
from cantosteno.record.layout import Layout
from cantosteno.record.reading import hash_of, read_events
from cantosteno.record.transcript import Transcript
from cantosteno.record.views import RIGHTS, View


class Export(NamedTuple):
    content: bytes
    restrictions: int  # the version of those that it observes


def export_hearing(path: Path, request: Request, released: int | None = None) -> Export:
    """`released` is how far a running server's delay has got."""
    history, certified = History(), None
    for event in read_events(path):
        history.apply(event)
        if isinstance(event, Certified) and event.revision == request.revision:
            certified = history.transcript.copy()
    transcript = _as_certified(history.transcript, certified, request)
    if request.role != "public":
        released = ENDLESS
    elif released is None:
        released = Delay(history.transcript, now()).released(0)
    certificate = transcript.certificates[-1].number if transcript.certificates else 0
    record_hash = hash_of(path, certificate).hex()
    content = _draw(history, transcript, request, released, record_hash)
    return Export(content, transcript.restrictions.version)


def export_unstored(history: History, request: Request) -> bytes:
    return _draw(history, history.transcript, request, ENDLESS, None)


def _as_certified(latest: Transcript, certified: Transcript | None, request: Request) -> Transcript:
    if request.revision is None:
        return latest
    count = len(latest.certificates)
    if not certified:
        raise CantostenoError(f"there is no revision {request.revision}; there are {count}")
    if request.revision < count and RIGHTS[request.role].bound_by:
        raise CantostenoError(f"this role may have only the latest revision, {count}")
    certified.restrictions = latest.restrictions  # A later seal covers an earlier revision too.
    return certified


def _draw(
    history: History,
    transcript: Transcript,
    request: Request,
    released: int,
    record_hash: str | None,
) -> bytes:
    # An export is for handing on, so even the reporter's has nothing from off the record.
    role = "editor" if request.role == "reporter" else request.role
    view = View(Layout(transcript, request.margin), role, released)
    steno = dict(_steno(history)) if request.format == "rtf" and view.rights.history else {}
    return _drawer(request.format)(Document(view, request, record_hash, steno))


def _steno(history: History) -> Iterator[tuple[int, str]]:
    notation_of = Theory(history.theory, "the hearing's theory").layout.notation_of
    return ((footprint.stroke, notation_of(footprint.pressed)) for footprint in history.footprints)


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
