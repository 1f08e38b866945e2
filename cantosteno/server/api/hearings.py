"""Listing hearings, setting one up, and directing its course."""

from typing import Any

import msgspec
from msgspec import structs
from pydantic import BaseModel, Field

from cantosteno.hearing.commands.configuring import ChangeParticulars, SetPublicFeed
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.settings import speakers_of
from cantosteno.lexicon.meanings import State
from cantosteno.record.case.templates import BUILT_IN_TEMPLATES
from cantosteno.record.settings import LONGEST_DELAY_SECONDS, Particulars, Settings
from cantosteno.record.store.reading import Summary
from cantosteno.server.api.links import check_can_relay
from cantosteno.server.api.shared.callers import Authority, Officer, Registry, Reporter, ServerAdmin
from cantosteno.server.api.shared.common import Body, Done, Holder, Label, Name, router_for
from cantosteno.server.api.shared.struct_bodies import body_like, typed_as
from cantosteno.server.hearings.copying import open_like
from cantosteno.server.hearings.registry import HearingRegistry

router = router_for("Hearings")

_SPARE_SPEAKERS = 3

_Case = body_like(Particulars, "Particulars")


class CaseDetails(_Case):  # type: ignore[misc, valid-type]
    """`speakers` gives labels by stroke, over the theory's own."""


class ChangedDetails(CaseDetails):
    relabel: dict[Name, Label] = Field(
        {},
        description="Labels by stroke. Unlike `speakers`, it leaves the others as they are. An "
        "empty label restores the theory's own.",
        json_schema_extra={"additionalProperties": False},
    )


class NewHearing(CaseDetails):
    theory: Name = "default"
    like: Name | None = Field(
        None,
        description="A hearing whose set-up it starts from: the particulars that are not given "
        "here, the theory, the dictionaries, the job entries and the anonymity orders. "
        "Another `theory` is refused.",
    )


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
    usual_templates: dict[str, str] = Field(description="The built-in ones.")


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
    relayed: bool | None = Field(None, description="Only an admin may give it.")


@router.get("/hearings")
async def list_hearings(link: Holder, registry: Registry) -> list[Listed]:
    """Those that an admin's link is for."""
    summaries = await registry.summaries() if link.role == "admin" else {}
    return [_listed(registry, name, s) for name, s in summaries.items() if link.admits_to(name)]


@router.get("/choices")
async def list_choices(_: ServerAdmin, registry: Registry) -> Choices:
    """What a new hearing can use."""
    return Choices(domains=registry.domains.names(), theories=list(registry.config.theories()))


@router.post("/hearings", status_code=201)
async def open_hearing(link: ServerAdmin, registry: Registry, new: NewHearing) -> Listed:
    given = new.model_dump(exclude={"theory", "like"}, exclude_unset=bool(new.like))
    given = typed_as(Particulars, given)
    if new.like:
        theory = new.theory if "theory" in new.model_fields_set else None
        live = await open_like(registry, new.like, theory, given, link.author)
    else:
        given["templates"] = given["templates"].over(registry.config.templates)
        live = await registry.create(new.theory, Settings(**given))
    return _listed(registry, live.name, Summary(settings=live.settings))


@router.get("/hearings/{hearing}")
async def get_details(caller: Officer) -> Details:
    reader, theory = caller.reader, caller.reader.theory
    layout = reader.view().layout
    settings = layout.transcript.settings
    shown = len(theory.file.speakers) + len(settings.speakers) + _SPARE_SPEAKERS
    return Details(
        settings=msgspec.to_builtins(
            {k: v for k, v in structs.asdict(settings).items() if k != "papers"}
        ),
        status=msgspec.to_builtins(reader.status()),
        margin=layout.margin,
        theory=theory.title,
        usual_speakers=dict(list(speakers_of(theory).items())[:shown]),
        domains=caller.registry.domains.names(),
        usual_templates=structs.asdict(BUILT_IN_TEMPLATES),
    )


@router.patch("/hearings/{hearing}")
async def change_particulars(caller: Reporter, particulars: ChangedDetails) -> Done:
    """Only the fields that are given change. They apply from the next stroke."""
    changes = particulars.model_dump(exclude_unset=True, exclude={"relabel"})
    return await caller.execute(
        ChangeParticulars(typed_as(Particulars, changes), particulars.relabel)
    )


@router.put("/hearings/{hearing}/state")
async def direct(caller: Reporter, direction: Direction) -> Done:
    """Unless the hearing is sitting, what is written is kept for the reporter alone."""
    return await caller.execute(Direct(direction.state, direction.new_day))


@router.put("/hearings/{hearing}/public")
async def set_public_feed(caller: Authority, feed: PublicFeed) -> Done:
    if feed.relayed:
        check_can_relay(caller)
    return await caller.execute(SetPublicFeed(feed.on, feed.delay, feed.relayed))


def _listed(registry: HearingRegistry, name: str, summary: Summary | None) -> Listed:
    settings, live = (summary or Summary()).settings, registry.open_hearings.get(name)
    return Listed(
        hearing=name,
        title=settings.title,
        case_number=settings.case_number,
        court=settings.court,
        state=summary.state if summary else None,
        writer=live.health.writer if live else "none",
        saving=live.health.saving if live else name not in registry.open_failures,
        viewers=live.viewers.total() if live else 0,
    )
