"""How a hearing is doing, apart from its text."""

from typing import Literal

import msgspec

from cantosteno.devices.states import LinkState
from cantosteno.record.events import ENDLESS, NO_HOLD
from cantosteno.record.read.views import View


class Health(msgspec.Struct, frozen=True):
    """What the server knows of a hearing, and its record does not."""

    writer: LinkState | Literal["none"] = "none"
    saving: bool = True
    backlog: int = 0  # strokes that were on the writer, and wait for the reporter
    stale_dictionary: bool = False
    damaged: bool = False  # An earlier part of the file has failed its check.
    disk_low: bool = False
    clock_jumped: bool = False  # The hearing's clock and the machine's have parted.


def status_for(view: View, health: Health) -> dict[str, object]:
    transcript, rights = view.layout.transcript, view.rights
    settings, certificate, hold = transcript.settings, view.certificate(), view.restrictions.hold
    status: dict[str, object] = {
        "type": "status",
        "writer": health.writer,
        "saving": health.saving,
        "state": view.state,
        "revision": certificate and certificate.revision,
        "public": settings.public,
        "public_delay": settings.public_delay,
        "waiting": view.is_waiting,
    }
    if not rights.bound_by:
        status["hold"] = (
            None
            if hold == NO_HOLD
            else {
                "cause": hold.cause,
                "first": hold.first,
                "last": hold.last if hold.last < ENDLESS else None,
                "citation": view.layout.cite(hold.first),
                "seen": view.restrictions.held_by,
            }
        )
    if rights.history:
        status |= msgspec.structs.asdict(health)
        status |= {
            "sealing": view.restrictions.sealing,
            "mode": transcript.mode,
            "reporter": settings.reporter,
        }
    if rights.off_record:
        status["untimed"] = next(iter(transcript.marks["untimed"]), None)
    return status
