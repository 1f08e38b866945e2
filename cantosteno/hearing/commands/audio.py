"""Recording, attaching, lining up and deleting sound. A file is stored before its command."""

from msgspec import Struct

from cantosteno.errors import CantostenoError, ConflictError, ForbiddenError, NotFoundError
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.draft import Draft
from cantosteno.record import events
from cantosteno.record.events import Event
from cantosteno.record.roles import ADMINS, EDITORS, RIGHTS, WRITERS
from cantosteno.record.state.audio import Alignment, Recording

_LEAST_WIDENING_MS = 1000
_MOST_DRIFT = 0.05
_MOST_ALIGNMENTS = 30


class SwitchRecording(Command, frozen=True):
    ROLES = WRITERS

    is_on: bool

    def carry_out(self, draft: Draft, context: Context) -> Event:
        return events.AudioSwitched(self.is_on)


class AddPiece(Command, frozen=True):
    """A few seconds from the reporter's microphone have been added to a recording's file."""

    ROLES = WRITERS

    piece: events.AudioPieceStored

    def carry_out(self, draft: Draft, context: Context) -> Event:
        so_far = draft.transcript.audio.recordings.get(self.piece.recording)
        if self.piece.offset != (so_far.size if so_far else 0):
            raise ConflictError("the recording has changed meanwhile", code="audio-changed")
        return self.piece


class AttachRecording(Command, frozen=True):
    ROLES = EDITORS

    file: events.AudioAttached

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if self.file.recording in draft.transcript.audio.recordings:
            raise ConflictError("that file has just been attached", code="audio-changed")
        return self.file


class Anchor(Struct, frozen=True):
    """A word of the transcript is spoken at this position in a recording."""

    token: int
    position: int


class AlignRecording(Command, frozen=True):
    """One anchor moves an attached recording, and two correct its drift as well.

    What any earlier alignment put off the record stays silent, or moving the recording would
    uncover it. Only the reporter's own alignment ends that, and with no anchor it does only that.
    """

    ROLES = EDITORS

    recording: str
    anchors: tuple[Anchor, ...]

    def carry_out(self, draft: Draft, context: Context) -> Event:
        recording, is_confirmed = _attached(draft, self.recording), RIGHTS[context.role].off_record
        if not (is_confirmed or self.anchors):
            raise ForbiddenError("only the reporter may confirm an alignment: point at a word")
        if not is_confirmed and len(recording.earlier) >= _MOST_ALIGNMENTS:
            raise CantostenoError(
                f"it has been lined up {_MOST_ALIGNMENTS} times: the reporter must do it next",
                code="too-many-alignments",
            )
        points = sorted(_point(anchor, recording, draft, context) for anchor in self.anchors)
        start, rate = _line_through(points) if points else recording.alignment
        return events.AudioAligned(self.recording, start, rate, is_confirmed)


class SetLag(Command, frozen=True):
    """Only the reporter's change can narrow the silence around what is off the record."""

    ROLES = EDITORS

    lag: int

    def carry_out(self, draft: Draft, context: Context) -> Event:
        may_narrow = RIGHTS[context.role].off_record
        least = _LEAST_WIDENING_MS if may_narrow else draft.transcript.audio.widening
        return events.AudioLagSet(self.lag, max(self.lag, least))


class FreeGap(Command, frozen=True):
    """Lets the others hear a gap's sound. It says nothing of whether words are missing."""

    ROLES = ("reporter",)

    gap: int

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if self.gap not in draft.transcript.audio.gaps:
            raise ConflictError("there is no gap there", code="no-gap")
        return events.AudioFreed(self.gap)


class DeleteAudio(Command, frozen=True):
    """One attached recording, or with none named, all of the hearing's sound."""

    ROLES = ADMINS

    reason: str
    recording: str = ""

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if self.recording:
            _attached(draft, self.recording)
        elif draft.transcript.audio.is_on and draft.transcript.state != "closed":
            raise ConflictError(
                "turn recording off, or close the hearing, before deleting its audio",
                code="still-recording",
            )
        return events.AudioDeleted(self.reason, self.recording)


def _attached(draft: Draft, name: str) -> Recording:
    recording = draft.transcript.audio.recordings.get(name)
    if not (recording and recording.is_attached):
        raise NotFoundError("no attached recording has that name", code="no-such-recording")
    return recording


def _point(anchor: Anchor, recording: Recording, draft: Draft, context: Context) -> tuple[int, int]:
    """The position, and the time at which the word was spoken."""
    token = draft.transcript.tokens.get(draft.transcript.current_id(anchor.token))
    if not (token and token.time) or token.off_record > RIGHTS[context.role].off_record:
        raise CantostenoError("point at a word that has a time", code="untimed-word")
    if anchor.position > recording.length:
        raise CantostenoError("that position is past the recording's end", code="past-the-end")
    return anchor.position, token.time - draft.transcript.audio.lag


def _line_through(points: list[tuple[int, int]]) -> Alignment:
    (position, time), (last_position, last_time) = points[0], points[-1]
    rate = (last_time - time) / max(1, last_position - position) if points[1:] else 1.0
    if abs(rate - 1) > _MOST_DRIFT:
        raise CantostenoError(
            f"those two words would need the recording's speed changed by over {_MOST_DRIFT:.0%}: "
            "check both, and choose them far apart",
            code="too-much-drift",
        )
    return Alignment(round(time - position * rate), rate)
