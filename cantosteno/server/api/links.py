"""Giving and withdrawing access."""

import asyncio

import segno
from msgspec import structs
from pydantic import Field

from cantosteno.errors import CantostenoError, NotFoundError
from cantosteno.hearing.commands.configuring import SetRelaying
from cantosteno.record.roles import Role
from cantosteno.server.api.reading import Granted
from cantosteno.server.api.shared.callers import Admin, Caller
from cantosteno.server.api.shared.common import Body, Done, Text, router_for
from cantosteno.server.links import MOST_HOURS, USUAL_HOURS, id_of, link_url

router = router_for("Links")


class NewLink(Body):
    role: Role
    name: Text = Field("", description="Who it is for. Their edits are recorded under it.")
    hours: float = Field(USUAL_HOURS, gt=0, le=MOST_HOURS)
    may_save: bool | None = Field(None, description="If null, all but the public may.")


class MadeLink(Granted):
    url: str = Field(description="It cannot be shown again.")
    qr_code: str = Field(description="An SVG picture, as a data URL.")


class Relaying(Body):
    on: bool


@router.get("/hearings/{hearing}/links")
async def list_links(caller: Admin) -> list[Granted]:
    links = await asyncio.to_thread(caller.registry.links.in_force)
    return [Granted.of(link) for link in links if link.hearing == caller.hearing.name]


@router.post("/hearings/{hearing}/links", status_code=201)
async def make_link(caller: Admin, new: NewLink) -> MadeLink:
    links, hearing = caller.registry.links, caller.hearing.name
    address = caller.registry.config.address_for(new.role, caller.hearing.settings)

    def make() -> MadeLink:
        token = links.create(hearing, new.role, new.name, new.hours, new.may_save)
        url = link_url(address, hearing, token)
        qr_code = segno.make(url, error="m").svg_data_uri(scale=5, light="white")
        if not (link := links.with_id(id_of(token))):
            raise CantostenoError("hours: it would expire at once", code="expires-at-once")
        return MadeLink(**structs.asdict(link), url=url, qr_code=qr_code)

    return await asyncio.to_thread(make)


@router.delete("/hearings/{hearing}/links/{link_id}")
async def revoke_link(caller: Admin, link_id: str) -> Granted:
    """Its open screens are cleared and cut off before this is answered."""
    link = caller.registry.links.with_id(link_id)
    if not link or link.hearing != caller.hearing.name:
        raise NotFoundError("this hearing has no such link", code="no-such-link")
    await asyncio.to_thread(caller.registry.links.revoke, link)
    caller.registry.enforce_links()
    return Granted.of(link)


@router.put("/hearings/{hearing}/relayed")
async def set_relaying(caller: Admin, relaying: Relaying) -> Done:
    """Whether the public feed, and the hashes of the public's links, also go to the relays."""
    if relaying.on:
        check_can_relay(caller)
    return await caller.execute(SetRelaying(relaying.on))


def check_can_relay(caller: Caller) -> None:
    if not caller.registry.config.broker:
        raise CantostenoError(
            "relays need a [broker] in the server's configuration", code="no-broker"
        )
