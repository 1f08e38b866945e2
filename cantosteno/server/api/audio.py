"""Recording, attaching, lining up, hearing, exporting and deleting a hearing's sound."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Annotated, Any

from fastapi import Depends, Path, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field

from cantosteno.audio.audible import Audible
from cantosteno.audio.formats import MEDIA_TYPES, ClipFormat
from cantosteno.audio.periods import united
from cantosteno.audio.pieces import packets_in
from cantosteno.errors import ConflictError, ForbiddenError, InvalidLinkError, NotFoundError
from cantosteno.hearing.commands.audio import (
    AlignRecording,
    Anchor,
    DeleteAudio,
    FreeGap,
    SetLag,
    SwitchRecording,
)
from cantosteno.record.state.audio import Period, Recording
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.api.shared.callers import Admin, Caller, Editor, Officer, Reporter
from cantosteno.server.api.shared.common import Body, Done, Id, router_for
from cantosteno.server.audio.exporting import export_as_zip
from cantosteno.server.audio.listening import HANDED_ON_AS, ClipCutter, audible_at, written_until
from cantosteno.server.audio.storage import LARGEST_STORED_BYTES, AudioStorage, Piece, Upload
from cantosteno.server.links import Link
from cantosteno.server.net.pacing import paced
from cantosteno.server.workers import in_worker
from cantosteno.text import ONE_LINE

router = router_for("Audio")

_LATEST_TIME = 2**43  # in the year 2248
_LONGEST_LAG_MS = 15_000
_SEAM_MS = 200  # Two live recordings that are this close sound as one.
_BYTES: dict[str, Any] = {"requestBody": {"content": {"application/octet-stream": {}}}}

Time = Annotated[int, Query(ge=0, le=_LATEST_TIME, description="Milliseconds since 1970.")]
RecordingName = Annotated[str, Path(pattern="^[0-9a-f]{16}$")]
Reason = Annotated[str, Query(min_length=1, max_length=200, pattern=ONE_LINE)]


class AttachedFile(BaseModel):
    recording: str
    label: str
    start: int
    length: int = Field(description="In milliseconds.")
    rate: float = Field(description="The hearing's milliseconds in one of the recording's.")
    rough: bool = Field(description="Whether its start is rough, and it has yet to be lined up.")
    unconfirmed: bool = Field(
        description="Whether it has been lined up by others, and the reporter has yet to confirm."
    )


class SilentGap(BaseModel):
    gap: int = Field(description="The id of its mark, which may since have been removed.")
    start: int
    end: int


class AudioSummary(BaseModel):
    on: bool
    lag: int = Field(description="How many milliseconds the reporter writes behind the speaker.")
    time: int = Field(description="The hearing's time now.")
    audible: list[Period] = Field(description="When there is sound that this role may hear.")
    holes: list[Period] = Field(description="When there should be sound, and is none.")
    attached: list[AttachedFile]
    silent_gaps: list[SilentGap] = Field(description="Only the reporter can hear these.")


class HearingTime(BaseModel):
    time: int


class RecordingSwitch(Body):
    on: bool


class Lag(Body):
    lag: int = Field(ge=0, le=_LONGEST_LAG_MS, description="In milliseconds.")


class FreedGap(Body):
    gap: Id


class SpokenWord(Body):
    token: Id
    position: Id = Field(description="In milliseconds from the start of the recording.")


class SpokenWords(Body):
    words: list[SpokenWord] = Field(max_length=2, description="A second one corrects drift.")


class ClipWanted(Body):
    model_config = ConfigDict(strict=False)  # A query has only strings.

    start: int = Field(alias="from", ge=0, le=_LATEST_TIME)
    to: int = Field(ge=0, le=_LATEST_TIME)
    format: ClipFormat = "opus"
    recording: str = Field("", max_length=64, description="Only this one, where several overlap.")
    on_record: bool = Field(False, description="Any role then hears only what the bench may.")


async def _storage(request: Request) -> AudioStorage:
    storage: AudioStorage = request.app.state.audio
    return storage


async def _cutter(request: Request) -> ClipCutter:
    cutter: ClipCutter = request.app.state.clips
    return cutter


Storage = Annotated[AudioStorage, Depends(_storage)]
Cutter = Annotated[ClipCutter, Depends(_cutter)]


@router.get("/hearings/{hearing}/recordings")
async def summarise_audio(
    caller: Officer, cutter: Cutter, since: Time = 0, recording: str = ""
) -> AudioSummary:
    """`since` leaves out earlier sound and holes, and `recording` the sound of all others."""
    audible, now = _audible(caller), caller.hearing.clock.now()
    audio, bounds, periods = audible.audio, (since, ENDLESS), list[Period]()
    async for each in paced(audible.recordings(bounds), "listing audio"):
        if recording in ("", each.name):
            periods += audible.periods_of(each, bounds)
    if audio.recordings or audio.is_on:
        cutter.get_ready()
    return AudioSummary(
        on=audio.is_on,
        lag=audio.lag,
        time=now,
        audible=united(periods, _SEAM_MS),
        holes=audible.holes(now, since),
        attached=[_described(each) for each in audio.recordings.values() if each.is_attached],
        silent_gaps=[
            SilentGap(gap=gap, start=max(start, audio.span[0]), end=min(end, now))
            for gap, (start, end) in audible.silent_gaps.items()
            if audible.recordings((start, end))
        ],
    )


@router.post("/hearings/{hearing}/recordings", status_code=201, openapi_extra=_BYTES)
async def attach_recording(
    caller: Editor,
    storage: Storage,
    request: Request,
    start: Time,
    label: Annotated[str, Query(max_length=255, pattern=ONE_LINE)] = "",
    rough: Annotated[
        bool, Query(description="Whether `start` was only read from a clock.")
    ] = False,
) -> AttachedFile:
    """The body is a WAV, MP3, M4A, WMA, Ogg or FLAC file, whose sound begins at `start`."""
    size = int(request.headers.get("content-length", 0))
    upload = Upload(request.stream(), size, start, label, rough)
    name = await storage.attach(caller.hearing, upload, caller.execute)
    return _described(caller.reader.audio.recordings[name])


@router.delete("/hearings/{hearing}/recordings")
async def delete_audio(caller: Admin, storage: Storage, reason: Reason) -> Done:
    """All of the hearing's sound goes for good. Its hashes and the reason stay in the record."""
    return await storage.delete(caller.hearing, DeleteAudio(reason), caller.execute)


@router.delete("/hearings/{hearing}/recordings/{recording}")
async def delete_recording(
    caller: Admin, storage: Storage, recording: RecordingName, reason: Reason
) -> Done:
    return await storage.delete(caller.hearing, DeleteAudio(reason, recording), caller.execute)


@router.put("/hearings/{hearing}/recordings/{recording}/alignment")
async def line_up(caller: Editor, recording: RecordingName, spoken: SpokenWords) -> Done:
    """With no words, the reporter confirms the alignment that it has."""
    anchors = tuple(Anchor(word.token, word.position) for word in spoken.words)
    return await caller.execute(AlignRecording(recording, anchors))


@router.post("/hearings/{hearing}/audio/freed-gaps")
async def free_gap(caller: Reporter, given: FreedGap) -> Done:
    """The reporter, and not an admin, lets the others hear a gap's sound."""
    return await caller.execute(FreeGap(given.gap))


@router.put("/hearings/{hearing}/audio/lag")
async def set_lag(caller: Editor, given: Lag) -> Done:
    return await caller.execute(SetLag(given.lag))


@router.put("/hearings/{hearing}/audio/microphone")
async def switch_recording(caller: Reporter, switch: RecordingSwitch) -> Done:
    """While it is on, every page says so."""
    return await caller.execute(SwitchRecording(switch.on))


@router.get("/hearings/{hearing}/audio/time")
async def tell_time(caller: Reporter) -> HearingTime:
    """The clock by which pieces are timed."""
    return HearingTime(time=caller.hearing.clock.now())


@router.post("/hearings/{hearing}/audio/pieces", openapi_extra=_BYTES)
async def add_piece(
    caller: Reporter,
    storage: Storage,
    request: Request,
    take: Annotated[str, Query(pattern="^[0-9a-f]{16}$", description="Names one encoder's run.")],
    first: Annotated[int, Query(ge=0, le=2**32, description="Its first packet's place in that.")],
    time: Time,
) -> Done:
    """The body is up to 250 Opus packets of 20 ms, each after one byte that gives its length."""
    piece = Piece(take, first, time, packets_in(await request.body()))
    return Done(event=await storage.add_piece(caller.hearing, caller.link, piece))


@router.get("/hearings/{hearing}/audio", response_class=Response)
async def get_clip(
    caller: Officer, cutter: Cutter, wanted: Annotated[ClipWanted, Query()]
) -> Response:
    """It is as long as was asked, and silent wherever this role may not hear."""
    audible = partial(_audible, caller, wanted.on_record)
    if wanted.recording and wanted.recording not in audible().audio.recordings:
        raise NotFoundError("no recording has that name", code="no-such-recording")
    period, path = (wanted.start, wanted.to), caller.hearing.path
    clip = await cutter.clip(path, audible, period, wanted.format, wanted.recording)
    return Response(clip, media_type=MEDIA_TYPES[wanted.format])


async def _exported(
    caller: Officer, storage: Storage, request: Request, day: Annotated[int, Query(ge=1)] = 1
) -> AsyncIterator[FileResponse]:
    """As a dependency, it keeps the file until the reply has been sent."""
    live = caller.hearing
    _check_may_save(caller)
    async with storage.scratch_folder(4 * LARGEST_STORED_BYTES) as folder:
        archive = folder / f"{live.name}-day-{day}.zip"
        async with request.app.state.audio_exports.turn():
            until = written_until(live)
            made = await in_worker(partial(export_as_zip, live.path, archive, day, until))
        _check_may_save(caller)
        is_current = await live.is_restricted_as(made.restrictions)
        if not (is_current and audible_at(live, HANDED_ON_AS).allows(made.cuts)):
            raise ConflictError("the hearing changed meanwhile: try again", code="audio-changed")
        yield FileResponse(archive, media_type="application/zip", filename=archive.name)


@router.get("/hearings/{hearing}/audio/export", response_class=Response)
async def export_day(archive: Annotated[FileResponse, Depends(_exported)]) -> Response:
    """A ZIP file of one day's sound, with SRT and WebVTT subtitles that are timed to it."""
    return archive


def _audible(caller: Caller, is_on_record: bool = False) -> Audible:
    role = _link_now(caller).role
    return audible_at(caller.hearing, HANDED_ON_AS if is_on_record else role)


def _link_now(caller: Caller) -> Link:
    """Work on sound can outlast a link."""
    if link := caller.registry.links.with_id(caller.link.id):
        return link
    raise InvalidLinkError("this link has expired or been revoked")


def _check_may_save(caller: Caller) -> None:
    if not _link_now(caller).may_save:
        raise ForbiddenError("this link has no right to save", code="may-not-save")


def _described(recording: Recording) -> AttachedFile:
    return AttachedFile(
        recording=recording.name,
        label=recording.label,
        start=recording.alignment.start,
        length=recording.length,
        rate=recording.alignment.rate,
        rough=recording.is_rough,
        unconfirmed=bool(recording.earlier) or not (recording.is_rough or recording.is_vouched_for),
    )
