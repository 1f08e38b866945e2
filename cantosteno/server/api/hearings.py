"""Listing hearings, setting one up, and directing its course."""

from typing import Annotated, Any

import msgspec
from msgspec import structs
from pydantic import BaseModel, Field

from cantosteno.decoders.domain import GENERAL
from cantosteno.hearing.commands.configuring import ChangeParticulars, SetPublicFeed
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.settings import speakers_of
from cantosteno.lexicon.meanings import State
from cantosteno.record.settings import LONGEST_DELAY_SECONDS, Margin, Settings
from cantosteno.record.store.reading import Summary
from cantosteno.server.api.callers import (
    Authority,
    Body,
    Done,
    Holder,
    Label,
    Name,
    Officer,
    Reporter,
    ServerAdmin,
    Text,
    TheCourt,
    router_for,
)
from cantosteno.server.hearings.registry import HearingRegistry

router = router_for("Hearings")

_SPARE_SPEAKERS = 3

_Names = Annotated[tuple[Name, ...], Field(max_length=1000, strict=False)]


class Particulars(Body):
    title: Text = ""
    case_number: Text = ""
    court: Text = ""
    judge: Text = ""
    domain: Name = GENERAL
    speakers: dict[Name, Annotated[Label, Field(min_length=1)]] = Field(
        {},
        description="Labels by stroke, over the theory's own.",
        json_schema_extra={"additionalProperties": False},
    )
    names: _Names = ()
    terms: _Names = ()
    margin: Margin = "numbers"


class NewHearing(Particulars):
    theory: Name = "default"


class Listed(BaseModel):
    hearing: str
    title: str
    case_number: str
    court: str
    state: State | None = Field(description="Null if its file cannot be read.")
    writer: str
    saving: bool
    viewers: int


class Details(BaseModel):
    settings: dict[str, Any]
    status: dict[str, Any]
    margin: tuple[str, ...] = Field(description="Each line's number or letter.")
    theory: str
    usual_speakers: dict[str, str] = Field(description="The theory's, with a few numbered ones.")
    domains: list[str]


class Choices(BaseModel):
    domains: list[str]
    theories: list[str]


class Direction(Body):
    state: State
    new_day: bool = Field(False, description="Sitting again on a later date starts one anyway.")


class PublicFeed(Body):
    """What is left out stays as it is."""

    on: bool | None = None
    delay: float | None = Field(None, ge=0, le=LONGEST_DELAY_SECONDS, description="In seconds.")


@router.get("/hearings")
async def list_hearings(link: Holder, court: TheCourt) -> list[Listed]:
    """Those that an admin's link is for."""
    summaries = await court.summaries() if link.role == "admin" else {}
    return [_listed(court, name, s) for name, s in summaries.items() if link.admits_to(name)]


@router.get("/choices")
async def list_choices(_: ServerAdmin, court: TheCourt) -> Choices:
    """What a new hearing can use."""
    return Choices(domains=court.domains.names(), theories=list(court.theories()))


@router.post("/hearings", status_code=201)
async def open_hearing(_: ServerAdmin, court: TheCourt, new: NewHearing) -> Listed:
    sitting = await court.create(new.theory, Settings(**new.model_dump(exclude={"theory"})))
    return _listed(court, sitting.name, Summary(settings=sitting.settings))


@router.get("/hearings/{hearing}")
async def get_details(visit: Officer) -> Details:
    reader, theory = visit.reader, visit.reader.theory
    layout = reader.view().layout
    settings = layout.transcript.settings
    shown = len(theory.file.speakers) + len(settings.speakers) + _SPARE_SPEAKERS
    return Details(
        settings=msgspec.to_builtins(structs.asdict(settings)),
        status=reader.status(),
        margin=layout.margin,
        theory=theory.title,
        usual_speakers=dict(list(speakers_of(theory).items())[:shown]),
        domains=visit.court.domains.names(),
    )


@router.patch("/hearings/{hearing}")
async def change_particulars(visit: Reporter, particulars: Particulars) -> Done:
    """Only the fields that are given change. They apply from the next stroke."""
    return await visit.execute(ChangeParticulars(particulars.model_dump(exclude_unset=True)))


@router.put("/hearings/{hearing}/state")
async def direct(visit: Reporter, direction: Direction) -> Done:
    """Unless the hearing is sitting, what is written is kept for the reporter alone."""
    return await visit.execute(Direct(direction.state, direction.new_day))


@router.put("/hearings/{hearing}/public")
async def set_public_feed(visit: Authority, feed: PublicFeed) -> Done:
    return await visit.execute(SetPublicFeed(feed.on, feed.delay))


def _listed(court: HearingRegistry, name: str, summary: Summary | None) -> Listed:
    settings, sitting = (summary or Summary()).settings, court.sittings.get(name)
    return Listed(
        hearing=name,
        title=settings.title,
        case_number=settings.case_number,
        court=settings.court,
        state=summary.state if summary else None,
        writer=sitting.feed.status.writer if sitting else "none",
        saving=sitting.feed.status.saving if sitting else name not in court.setbacks,
        viewers=sitting.feed.viewer_count if sitting else 0,
    )
