"""Who is calling one of the server's own routes, and what they may do there."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Annotated, get_args

from fastapi import Depends, Header, Request

from cantosteno.errors import ForbiddenError
from cantosteno.hearing.commands.base import Command
from cantosteno.record import roles
from cantosteno.record.events import Origin
from cantosteno.server.api.shared.common import Done, Holder, check_admitted
from cantosteno.server.feed.live_reader import LiveReader
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.links import EVERY_HEARING, Link


@dataclass(frozen=True)
class Caller:
    """One call, at one hearing."""

    link: Link
    hearing: LiveHearing
    registry: HearingRegistry
    origin: Origin

    @property
    def reader(self) -> LiveReader:
        return self.hearing.reader(self.link.role)

    async def execute(self, command: Command) -> Done:
        link = self.link
        return Done(event=await self.hearing.execute(self.origin, link.author, link.role, command))


async def _registry(request: Request) -> HearingRegistry:
    registry: HearingRegistry = request.app.state.registry
    return registry


Registry = Annotated[HearingRegistry, Depends(_registry)]


async def _server_admin(link: Holder) -> Link:
    if link.hearing != EVERY_HEARING:
        raise ForbiddenError("only the whole server's admin may do this")
    return link


async def _participant(link: Holder) -> Link:
    if link.role == "public":
        raise ForbiddenError("a public link is only for reading")
    return link


def _for(allowed: roles.Roles) -> Callable[..., Awaitable[Caller]]:
    """A role that may not use the route is refused before its hearing is opened."""

    async def caller(
        hearing: str,
        link: Holder,
        registry: Registry,
        idempotency_key: Annotated[str, Header(max_length=64)] = "",
    ) -> Caller:
        check_admitted(link, hearing)
        roles.check_role(link.role, allowed)
        origin = Origin(f"link {link.id}", idempotency_key or secrets.token_hex(8), 1)
        return Caller(link, await registry.hearing(hearing), registry, origin)

    return caller


ServerAdmin = Annotated[Link, Depends(_server_admin)]
Participant = Annotated[Link, Depends(_participant)]
Admin = Annotated[Caller, Depends(_for(roles.ADMINS))]
Reporter = Annotated[Caller, Depends(_for(roles.WRITERS))]
Editor = Annotated[Caller, Depends(_for(roles.EDITORS))]
Officer = Annotated[Caller, Depends(_for(roles.OFFICERS))]
Authority = Annotated[Caller, Depends(_for(roles.AUTHORITIES))]
Anyone = Annotated[Caller, Depends(_for(get_args(roles.Role)))]
