"""Who is calling, what they may do, and the shapes that many routes share."""

import secrets
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Depends, Header, HTTPException, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, field_validator

from cantosteno.hearing.commands.base import Command
from cantosteno.record import roles
from cantosteno.record.events import ENDLESS, Origin
from cantosteno.server.feed.live_reader import LiveReader
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.links import EVERY_HEARING, Link, id_of
from cantosteno.server.net.listener import vouch_for
from cantosteno.text import ONE_LINE

Id = Annotated[int, Field(ge=0, le=ENDLESS)]
Text = Annotated[str, Field(max_length=200, pattern=ONE_LINE)]
Name = Annotated[str, Field(min_length=1, max_length=60, pattern=ONE_LINE)]
Label = Annotated[str, Field(max_length=20, pattern=ONE_LINE)]


class Body(BaseModel):
    """Strict, or a delay of `false` would be taken for no delay."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @field_validator("*", mode="before")
    @classmethod
    def _whole_numbers(cls, value: object) -> object:
        """To JSON Schema, 5.0 is an integer."""
        return [*map(_whole, value)] if isinstance(value, list) else _whole(value)


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Refusal(BaseModel):
    detail: str


class Done(BaseModel):
    event: int = Field(description="The number of the event that records it.")


class _LinkFirst(APIRoute):
    """FastAPI would read and parse a stranger's whole body before asking who they are."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_if_known(request: Request) -> Response:
            await _holder(await _court(request), await _BEARER(request))
            vouch_for(request.scope["state"])
            return await handle(request)

        return handle_if_known


def router_for(tag: str) -> APIRouter:
    refused = {"model": Refusal, "description": "Refused"}
    unavailable = {"model": Refusal, "description": "The hearing or the disk is out of service"}
    return APIRouter(
        tags=[tag], route_class=_LinkFirst, responses={"4XX": refused, 503: unavailable}
    )


@dataclass(frozen=True)
class Visit:
    """One call, at one hearing."""

    link: Link
    sitting: LiveHearing
    court: HearingRegistry
    origin: Origin

    @property
    def reader(self) -> LiveReader:
        return self.sitting.reader(self.link.role)

    async def execute(self, command: Command) -> Done:
        link = self.link
        return Done(event=await self.sitting.execute(self.origin, link.author, link.role, command))


async def _court(request: Request) -> HearingRegistry:
    court: HearingRegistry = request.app.state.court
    return court


TheCourt = Annotated[HearingRegistry, Depends(_court)]
_BEARER = HTTPBearer(auto_error=False)
_Credentials = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]


async def _holder(court: TheCourt, credentials: _Credentials) -> Link:
    if link := credentials and court.links.with_id(id_of(credentials.credentials)):
        return link
    challenge = {"WWW-Authenticate": "Bearer"}
    raise HTTPException(401, "this link is not valid, or has expired or been revoked", challenge)


Holder = Annotated[Link, Depends(_holder)]


async def _server_admin(link: Holder) -> Link:
    if link.hearing != EVERY_HEARING:
        raise HTTPException(403, "only the whole server's admin may do this")
    return link


async def _participant(link: Holder) -> Link:
    if link.role == "public":
        raise HTTPException(403, "a public link is only for reading")
    return link


def _for(allowed: roles.Roles) -> Callable[..., Awaitable[Visit]]:
    """A role that may not use the route is refused before its hearing is opened."""

    async def visit(
        hearing: str,
        link: Holder,
        court: TheCourt,
        idempotency_key: Annotated[str, Header(max_length=64)] = "",
    ) -> Visit:
        if not link.admits_to(hearing):
            raise HTTPException(403, "this link is for another hearing")
        roles.check_role(link.role, allowed)
        origin = Origin(f"link {link.id}", idempotency_key or secrets.token_hex(8), 1)
        return Visit(link, await court.sitting(hearing), court, origin)

    return visit


ServerAdmin = Annotated[Link, Depends(_server_admin)]
Participant = Annotated[Link, Depends(_participant)]
Admin = Annotated[Visit, Depends(_for(roles.ADMINS))]
Reporter = Annotated[Visit, Depends(_for(roles.WRITERS))]
Editor = Annotated[Visit, Depends(_for(roles.EDITORS))]
Officer = Annotated[Visit, Depends(_for(roles.OFFICERS))]
Authority = Annotated[Visit, Depends(_for(roles.AUTHORITIES))]
Reader = Annotated[Visit, Depends(_for(get_args(roles.Role)))]
