"""Where strokes come from: writers, agents, reporters and their dictionaries."""

import asyncio
import secrets
from contextlib import suppress
from hashlib import sha256
from typing import Annotated, Literal, get_args

import msgspec
from fastapi import Request
from pydantic import BaseModel, Field

from cantosteno.devices.ports.finding import Kind, WriterFinder, attached
from cantosteno.devices.states import LinkError
from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.files import make_private_folder, replacing
from cantosteno.hearing.commands.configuring import HandOver, SetDictionary, SetWriter
from cantosteno.lexicon.dictionaries.stack import Shelf
from cantosteno.record.events import Origin
from cantosteno.server.api.shared.callers import Admin, Reporter, ServerAdmin
from cantosteno.server.api.shared.common import A_FILE, Body, Done, Text, router_for
from cantosteno.server.api.shared.struct_bodies import body_like
from cantosteno.server.feed.client_messages import Strokes
from cantosteno.server.ingest import keyboard
from cantosteno.server.ingest.agents import pair
from cantosteno.server.ingest.local_writer import hearings_with
from cantosteno.writers import WriterSettings

router = router_for("Writing")


class ListedPort(BaseModel):
    port: str
    description: str


class FoundWriter(body_like(WriterSettings, "FoundWriter")):  # type: ignore[misc]
    pass


class AgentKey(BaseModel):
    key: str


class Relief(Body):
    name: Text = Field(description="With none, strokes go under their link's name again.")


class Loaded(Done):
    entries: int
    problems: int = Field(description="`cantosteno dictionary check` lists them.")


class ProposedOutline(BaseModel):
    text: str
    outline: str


class OfferedBriefs(BaseModel):
    offer: ProposedOutline | None
    accept: str = Field(description="The stroke that accepts the offer, if the theory has one.")
    reminders: list[ProposedOutline] = Field(description="Briefs for what was lately spelt out.")
    latest_entry: ProposedOutline | None


class Saved(BaseModel):
    through: int
    added: int = Field(description="How many the hearing did not have already.")
    off_record: int = Field(description="How many of those are off the record.")


@router.get("/ports")
async def list_ports(_: ServerAdmin) -> list[ListedPort]:
    """What is plugged into the server."""
    ports = []
    for kind in get_args(Kind):
        with suppress(LinkError, OSError):  # It has no driver, so nothing of that kind is usable.
            for device in await asyncio.to_thread(attached, kind):
                ports.append(
                    ListedPort(port=device.identity or device.path, description=device.description)
                )
    return ports


@router.put("/hearings/{hearing}/writer")
async def attach_writer(_: ServerAdmin, caller: Admin, machine: FoundWriter) -> Done:
    """It is taken from any other hearing that has it, unless that one is sitting."""
    try:
        writer = msgspec.convert(dict(machine), WriterSettings)
    except msgspec.ValidationError as error:
        raise CantostenoError(str(error), code="bad-writer") from None
    others = [live for live in caller.registry.open_hearings.values() if live is not caller.hearing]
    holders = await hearings_with(WriterFinder(writer), others)
    for other in holders:
        if other.summary.state not in ("recess", "closed"):
            case = other.settings.case_number or other.name
            raise ConflictError(
                f"{case} is sitting with that writer: recess or close it first",
                code="writer-in-use",
                case=case,
            )
    for other in holders:
        origin = Origin(caller.origin.source, secrets.token_hex(8), 1)
        await other.execute(origin, caller.link.author, caller.link.role, SetWriter(None))
    return await caller.execute(SetWriter(writer))


@router.delete("/hearings/{hearing}/writer")
async def detach_writer(_: ServerAdmin, caller: Admin) -> Done:
    return await caller.execute(SetWriter(None))


@router.post("/hearings/{hearing}/agents", status_code=201)
async def pair_agent(caller: Admin) -> AgentKey:
    """A key for `cantosteno agent` on a reporter's laptop."""
    if not caller.registry.config.broker:
        raise CantostenoError(
            "agents need a [broker] in the server's configuration", code="no-broker"
        )
    return AgentKey(
        key=await asyncio.to_thread(pair, caller.registry.config.data, caller.hearing.name)
    )


@router.put("/hearings/{hearing}/reporter")
async def hand_over(caller: Reporter, relief: Relief) -> Done:
    """From now on, the writer's strokes are this reporter's, read by their dictionaries."""
    return await caller.execute(HandOver(relief.name.strip()))


@router.put("/hearings/{hearing}/dictionaries/{shelf}", openapi_extra=A_FILE)
async def put_dictionary(
    caller: Reporter,
    request: Request,
    shelf: Shelf,
    format: Literal["json", "rtf"] = "json",  # noqa: A002
    reporter: Annotated[Text, Field(description="Whose it is, unless it is the job's.")] = "",
) -> Loaded:
    """It replaces the one that was last given for the same shelf and reporter."""
    chunks = [chunk async for chunk in request.stream()]

    def store() -> SetDictionary:
        """Its name comes from its content, so that sending it again is the same command."""
        digest = sha256(f"{shelf} {reporter}".encode())
        for chunk in chunks:
            digest.update(chunk)
        name = f"dictionaries/{caller.hearing.name}/{digest.hexdigest()[:16]}.{format}"
        make_private_folder((path := caller.registry.config.data / name).parent)
        with replacing(path) as unfinished, unfinished.open("wb") as stored:
            stored.writelines(chunks)
        return SetDictionary(shelf, reporter, name)

    command = await asyncio.to_thread(store)
    file, path = command.file, caller.registry.config.data / command.path
    try:
        entries, problems = await caller.hearing.load_dictionary(file)
    except CantostenoError as error:
        if file not in caller.hearing.settings.dictionaries:
            await asyncio.to_thread(path.unlink, missing_ok=True)
        raise CantostenoError(str(error).replace(f"{path}: ", ""), code="bad-dictionary") from None
    done = await caller.execute(command)
    return Loaded(event=done.event, entries=entries, problems=problems)


@router.delete("/hearings/{hearing}/dictionaries/{shelf}")
async def remove_dictionary(caller: Reporter, shelf: Shelf, reporter: Text = "") -> Done:
    """Those that the server's configuration names stay."""
    return await caller.execute(SetDictionary(shelf, reporter))


@router.get("/hearings/{hearing}/outlines")
async def list_outlines(caller: Reporter) -> list[ProposedOutline]:
    """How the present reporter writes each English name and term of the case."""
    proposed = caller.hearing.proposed_outlines()
    return [ProposedOutline(text=text, outline=outline) for text, outline in proposed.items()]


@router.get("/hearings/{hearing}/briefs")
async def offer_briefs(caller: Reporter) -> OfferedBriefs:
    """A brief for a phrase that has been spelt out three times. Only a reporter's link may ask."""
    advice = await caller.hearing.brief_advice(caller.link.role)
    return OfferedBriefs.model_validate(advice, from_attributes=True)


@router.post("/hearings/{hearing}/strokes")
async def add_strokes(caller: Reporter, strokes: Strokes) -> Saved:
    ingested = await keyboard.write(strokes, caller.hearing, caller.link)
    return Saved(through=strokes.first + len(strokes.strokes) - 1, **ingested._asdict())
