"""Notes from elsewhere: reading their files, filling a gap, and translating a passage again."""

import datetime
from functools import partial
from typing import Annotated, Literal

import msgspec
from fastapi import Request, Response
from pydantic import BaseModel, Field

from cantosteno.clock import court_time
from cantosteno.hearing.commands.editing import LONGEST_SELECTION, Selection
from cantosteno.hearing.commands.recovering import FillGap
from cantosteno.hearing.commands.retranslating import Retranslate
from cantosteno.hearing.replaying.finding import Missing, count_received, missing_from
from cantosteno.lexicon.meanings import Sealing
from cantosteno.lexicon.notes.reading import Form, NotesFile
from cantosteno.lexicon.theory import Theory
from cantosteno.record.read.gaps import Surroundings
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.api.editing import Passage, Replaced, Seen, replaced
from cantosteno.server.api.shared.callers import Reporter
from cantosteno.server.api.shared.common import A_FILE, Body, Done, Id, router_for
from cantosteno.server.workers import in_worker
from cantosteno.steno import Stroke

router = router_for("Notes")

_Time = Annotated[int, Field(ge=1, le=10**14)]


class ReadNotes(BaseModel):
    form: Form
    strokes: list[list[str]] = Field(description="The keys of each, as `strokes` takes them.")
    steno: list[str]
    times: list[int] | None
    undated: bool = Field(description="The file's times have no date, so `date` gave them one.")
    epoch: str = Field(description="With this epoch, `strokes` adds each of them only once.")
    start: int = Field(description="From 0, the first that the gap or the end lacks.")
    end: int = Field(description="The one after the last.")
    found_by: Literal["strokes", "times", ""]


class GapNotes(Body):
    gap: Id = Field(description="The id of the gap's token.")
    strokes: list[list[str]]
    times: list[_Time] | None = None
    complete: bool = Field(True, description="Nothing else is missing, so the gap's mark goes.")

    def command(self, seen: int = ENDLESS, digest: str = "") -> FillGap:
        times = None if self.times is None else tuple(self.times)
        return FillGap(
            self.gap, tuple(map(tuple, self.strokes)), times, self.complete, seen, digest
        )


class PreviewedGapNotes(GapNotes):
    seen: Seen
    digest: str = Field(max_length=64, description="The preview's. If it differs now, 409.")


class RecoveredText(BaseModel):
    text: str
    off_record: bool
    hidden_from: Sealing


class GapPreview(BaseModel):
    before: str
    passages: list[RecoveredText]
    after: str
    is_timed: bool = Field(description="The strokes' own times fit the gap.")
    will_wait: bool = Field(description="The notes make counsel and the public wait.")
    repeats: bool = Field(description="They repeat the strokes on one side of the gap.")
    digest: str
    seen: int


class Span(Body):
    first: Id
    last: Id


class RetranslatedPlace(BaseModel):
    first: int
    before: str
    was: str
    now: str
    is_edited: bool = Field(description="A person has worked on it, so it cannot be ticked.")


class RetranslationPreview(BaseModel):
    places: list[RetranslatedPlace]
    seen: int


class TickedPlace(Body):
    first: Id
    now: str


class TickedPassage(Passage):
    places: list[TickedPlace] = Field(max_length=2 * LONGEST_SELECTION)


@router.post("/hearings/{hearing}/notes/reading", openapi_extra=A_FILE, response_model=ReadNotes)
async def read_notes(
    caller: Reporter, request: Request, gap: Id = 0, date: datetime.date | None = None
) -> Response:
    """The strokes in a file, and which of them a gap or the end lacks. It changes nothing."""
    around = await caller.reader.surroundings(gap) if gap else None
    latest = [] if gap else await caller.reader.latest_strokes()
    day = date or (court_time(around.time).date() if around else None)
    file = NotesFile(await request.body(), day=day)
    async with request.app.state.notes.turn():
        read = await in_worker(partial(_read, file, caller.reader.theory.source, around, latest))
    return Response(read, media_type="application/json")


def _read(file: NotesFile, theory: str, gap: Surroundings | None, latest: list[Stroke]) -> bytes:
    """It runs in a worker, and returns JSON so that the server has nothing to unpickle."""
    layout = Theory(theory, "the hearing's theory").layout
    notes = file.read_for_a_hearing(layout)
    received = count_received(notes.strokes, latest, layout)
    rest = Missing(received, len(notes.strokes), "strokes" if received else "")
    read = {
        "form": notes.form,
        "strokes": notes.keys,
        "steno": [layout.notation_of(note.stroke) for note in notes.strokes],
        "times": notes.times,
        "undated": notes.is_undated,
        "epoch": notes.digest(),
        **(missing_from(notes.strokes, gap, layout) if gap else rest)._asdict(),
    }
    return msgspec.json.encode(read)


@router.post("/hearings/{hearing}/gap-fillings/preview")
async def preview_gap_filling(caller: Reporter, notes: GapNotes) -> GapPreview:
    command = notes.command()
    filling = await caller.hearing.preview(caller.link.role, command, command.describe)
    passages = [RecoveredText(**each._asdict()) for each in filling.passages]
    return GapPreview.model_validate(filling._asdict() | {"passages": passages})


@router.post("/hearings/{hearing}/gap-fillings")
async def fill_gap(caller: Reporter, notes: PreviewedGapNotes) -> Done:
    """It stores each stroke, and their text as one edit. Undoing it lifts no seal."""
    return await caller.execute(notes.command(notes.seen, notes.digest))


@router.post("/hearings/{hearing}/retranslations/preview")
async def preview_retranslation(caller: Reporter, span: Span) -> RetranslationPreview:
    """Each place where the dictionaries now write the passage's strokes otherwise."""
    command = Retranslate(Selection(span.first, span.last))
    places, seen = await caller.hearing.preview(caller.link.role, command, command.describe)
    return RetranslationPreview(
        places=[RetranslatedPlace(**each._asdict()) for each in places], seen=seen
    )


@router.post("/hearings/{hearing}/retranslations")
async def retranslate(caller: Reporter, wanted: TickedPassage) -> Replaced:
    """It changes all of the places or none, as one edit."""
    ticked = tuple((place.first, place.now) for place in wanted.places)
    return replaced(caller, await caller.execute(Retranslate(wanted.selection, ticked)))
