"""What every route shares, at the server and at a relay: body types, the link, and refusals."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.requests import ClientDisconnect

from cantosteno.errors import (
    CantostenoError,
    ConflictError,
    ForbiddenError,
    InvalidLinkError,
    NotFoundError,
    UnavailableError,
    log_fault,
)
from cantosteno.record.store.log import SaveError
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.feed.reading import Feeds
from cantosteno.server.links import Link, id_of
from cantosteno.server.net.listener import vouch_for
from cantosteno.server.queues import BusyError
from cantosteno.text import ONE_LINE

_BEARER = HTTPBearer(auto_error=False)
_STATUSES = {
    InvalidLinkError: 401,
    ForbiddenError: 403,
    NotFoundError: 404,
    ConflictError: 409,
    BusyError: 429,
    SaveError: 503,
    UnavailableError: 503,
}
# The code for each of pydantic's kinds of error in a field.
_FIELD_CODES = {
    "missing": "required",
    "string_too_short": "required",
    "string_too_long": "too-long",
    "string_pattern_mismatch": "one-line",
    "too_long": "too-many",
    "greater_than": "too-low",
    "greater_than_equal": "too-low",
    "less_than_equal": "too-high",
}

A_FILE = {"requestBody": {"content": {"application/octet-stream": {}}, "required": True}}

Id = Annotated[int, Field(ge=0, le=ENDLESS)]
Text = Annotated[str, Field(max_length=200, pattern=ONE_LINE)]
Name = Annotated[str, Field(min_length=1, max_length=60, pattern=ONE_LINE)]
Label = Annotated[str, Field(max_length=20, pattern=ONE_LINE)]


class Body(BaseModel):
    """A request's body. Its types are strict, or a delay of `false` would be taken for no delay."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @field_validator("*", mode="before")
    @classmethod
    def _whole_numbers(cls, value: object) -> object:
        """To JSON Schema, 5.0 is an integer."""
        return [*map(_whole, value)] if isinstance(value, list) else _whole(value)


def _whole(value: object) -> object:
    return int(value) if isinstance(value, float) and value.is_integer() else value


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in English. Its wording may change.")
    code: str = Field("", description="A name for the cause, which does not change.")
    facts: dict[str, str | float] = Field({}, description="What it concerns: a `field`, a `limit`.")


class Done(BaseModel):
    event: int = Field(description="The number of the event that records it.")


class _LinkFirst(APIRoute):
    """Checks the link first, or FastAPI would read and parse a stranger's whole body."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_if_known(request: Request) -> Response:
            await link_of(request)
            vouch_for(request.scope["state"])
            return await handle(request)

        return handle_if_known


def router_for(tag: str) -> APIRouter:
    refused = {"model": Refusal, "description": "Refused"}
    unavailable = {"model": Refusal, "description": "The hearing or the disk is out of service"}
    return APIRouter(
        tags=[tag], route_class=_LinkFirst, responses={"4XX": refused, 503: unavailable}
    )


async def _holder(
    request: Request, credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> Link:
    feeds: Feeds = request.app.state.feeds
    if link := credentials and await feeds.link_with(id_of(credentials.credentials)):
        return link
    raise InvalidLinkError("this link is not valid, or has expired or been revoked")


async def link_of(request: Request) -> Link:
    return await _holder(request, await _BEARER(request))


Holder = Annotated[Link, Depends(_holder)]


def check_admitted(link: Link, hearing: str) -> None:
    if not link.admits_to(hearing):
        raise ForbiddenError("this link is for another hearing", code="other-hearing")


def add_refusals(app: FastAPI) -> None:
    """Give each error a status, a `detail` that names its cause, and a `code`."""

    @app.exception_handler(CantostenoError)
    async def refuse(_: Request, error: CantostenoError) -> JSONResponse:
        fitting = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
        return _refusal(error, next(fitting, 400))

    @app.exception_handler(OSError)
    async def blame_the_machine(_: Request, error: OSError) -> JSONResponse:
        log_fault("Answering a request", error)
        return _refusal(UnavailableError(f"the server cannot do that now: {error.strerror}"), 503)

    @app.exception_handler(ClientDisconnect)
    async def let_go(_: Request, error: ClientDisconnect) -> Response:
        """A page that closes during an upload is no fault of the server's, so it is not logged."""
        return Response(status_code=400)

    @app.exception_handler(RequestValidationError)
    async def name_the_field(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        field = ascii(".".join(map(str, first["loc"][1:] or first["loc"])))[1:-1]
        code, limits = _FIELD_CODES.get(first["type"], "invalid"), first.get("ctx", {})
        limit = limits.get("max_length", limits.get("le"))
        facts = {} if limit is None else {"limit": limit}
        detail = f"{field}: {first['msg']}"
        return _refusal(CantostenoError(detail, code=code, field=field, **facts), 422)


def _refusal(error: CantostenoError, status: int) -> JSONResponse:
    challenge = {"WWW-Authenticate": "Bearer"} if isinstance(error, InvalidLinkError) else None
    body = {"detail": str(error), "code": error.code, "facts": error.facts}
    return JSONResponse(body, status, challenge)
