"""Works out a hearing's status, as one role may know it."""

from dataclasses import dataclass

from msgspec.structs import replace

from cantosteno.record.events import NO_HOLD
from cantosteno.record.read.views import View
from cantosteno.record.settings import Settings
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.feed.messages import HeldGap, HoldStatus, Status, WriterState


@dataclass(frozen=True)
class Health:
    """What the server knows of a hearing, and its record does not."""

    writer: WriterState = "none"
    failing_writer: WriterState | None = None  # Another writer may be working meanwhile.
    saving: bool = True
    backlog: int = 0  # strokes that were on the writer, and wait for the reporter
    stale_dictionary: bool = False
    damaged: bool = False  # An earlier part of the file has failed its check.
    disk_low: bool = False
    no_room_for_audio: bool = False
    clock_jumped: bool = False  # The hearing's clock and the machine's have parted.


def status_for(view: View, health: Health) -> Status:
    transcript, rights = view.layout.transcript, view.rights
    # Text that is still delayed must not give away that a certified hearing has resumed.
    end = min(ENDLESS, max(view.released.through, transcript.certified_through) + 1)
    settings, certificate = transcript.settings, view.certificate([(0, end)])
    status = Status(
        health.writer,
        health.saving,
        view.state,
        certificate.revision if certificate else None,
        settings.public,
        settings.public_delay,
        view.is_waiting,
    )
    if transcript.audio.is_on:
        status = replace(status, recording="no-room" if health.no_room_for_audio else "on")
    if transcript.audio.changed_by and not rights.bound_by:
        status = replace(status, audio_changed=transcript.audio.changed_by)
    if not rights.bound_by:
        status = replace(status, hold=_hold_in(view))
    if rights.history:
        status = replace(
            status,
            sealing=view.restrictions.sealing,
            mode=transcript.mode,
            reporter=settings.reporter,
            failing_writer=health.failing_writer,
            backlog=health.backlog,
            stale_dictionary=health.stale_dictionary,
            outlines=_stamp_of_outlines(settings),
            damaged=health.damaged,
            disk_low=health.disk_low,
            clock_jumped=health.clock_jumped,
        )
    if rights.off_record:
        status = replace(status, untimed=next(iter(transcript.marks["untimed"]), None))
    return status


def _stamp_of_outlines(settings: Settings) -> int:
    if not settings.outlines:
        return 0
    return 1 + hash((*settings.outlines.items(), *settings.dictionaries)) % 2**31


def _hold_in(view: View) -> HoldStatus | None:
    if (hold := view.restrictions.hold) == NO_HOLD:
        return None
    last = hold.last if hold.last < ENDLESS else None
    first = view.layout.transcript.first_id_from(hold.first)
    citation, seen = view.layout.cite(first), view.restrictions.held_by
    tokens = filter(None, map(view.layout.transcript.tokens.get, hold.gaps))
    gaps = (
        HeldGap(t.id, t.text, t.time, view.layout.cite(t.id)) for t in tokens if t.kind == "gap"
    )
    return HoldStatus(hold.cause, first, last, citation, seen, tuple(gaps))
