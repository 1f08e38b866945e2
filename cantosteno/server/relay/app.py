"""A relay's routes: the reader's page, the feed, and as much of the API as that page uses."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, WebSocket
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from cantosteno.assets import asset
from cantosteno.record.search import LONGEST_QUERY, query_pattern
from cantosteno.record.views import Stretch
from cantosteno.server.access import id_of
from cantosteno.server.api.callers import Id
from cantosteno.server.api.links import Granted
from cantosteno.server.api.reading import Hit, Hits, Landmark
from cantosteno.server.door import vouch_for
from cantosteno.server.following import greeting_from
from cantosteno.server.orders import Place
from cantosteno.server.pacing import give_way
from cantosteno.server.relay.gallery import Gallery, blank_hello
from cantosteno.server.relay.mirror import Mirror
from cantosteno.server.relay.upstream import NO_SERVER, NoServerError, Upstream
from cantosteno.server.sockets import REFUSED, TRY_AGAIN, UNAUTHORISED, ViewerSocket

_SECONDS_TO_CATCH_UP = 30

router = APIRouter()


class _Lines(Place):
    type: Literal["lines"]
    request: int | None = None


def create_app(upstream: Upstream) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.upstream = upstream
    app.include_router(router)

    @app.exception_handler(NoServerError)
    async def ask_to_wait(_: Request, __: NoServerError) -> JSONResponse:
        return JSONResponse({"detail": NO_SERVER}, 503)

    app.mount("/fonts", StaticFiles(directory=asset("fonts")))
    app.mount("/", StaticFiles(packages=[("cantosteno.server", "web")], html=True))
    return app


async def _holder(
    request: Request,
    credentials: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())],
) -> Granted:
    link_id = id_of(credentials.credentials)
    if not (held := await request.app.state.upstream.pass_for(link_id)):
        raise HTTPException(401, "this link is not valid here", {"WWW-Authenticate": "Bearer"})
    vouch_for(request.scope["state"])
    return Granted(
        id=link_id,
        hearing=held.hearing,
        role="public",
        name="",
        may_save=False,
        expires=held.expires,
    )


_Holder = Annotated[Granted, Depends(_holder)]


async def _mirror(request: Request, hearing: str, link: Granted) -> Mirror:
    """Not a dependency, since nothing may be awaited between this and its use."""
    if link.hearing != hearing:
        raise HTTPException(403, "this link is for another hearing")
    return await _whole(request.app.state.upstream.galleries.get(hearing))


async def _whole(gallery: Gallery | None) -> Mirror:
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_CATCH_UP):
            if gallery:
                return await gallery.whole()
    raise NoServerError


def _stretch_at(place: Place, mirror: Mirror) -> Stretch:
    at = mirror.first_on_page(place.page) if place.page else place.at
    return mirror.stretch(*mirror.near(at, place.before, place.after))


@router.get("/healthz")
async def health(request: Request) -> dict[str, str]:
    if not request.app.state.upstream.is_current:
        raise NoServerError
    return {"status": "ok"}


@router.get("/v1/me")
async def describe_link(link: _Holder) -> Granted:
    return link


@router.get("/v1/hearings/{hearing}/lines")
async def get_lines(
    request: Request, hearing: str, link: _Holder, place: Annotated[Place, Query()]
) -> Stretch:
    return _stretch_at(place, await _mirror(request, hearing, link))


@router.get("/v1/hearings/{hearing}/search")
async def search(
    request: Request,
    hearing: str,
    link: _Holder,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)],
    skip: Id | None = None,
    count: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Hits:
    if not q.strip():
        raise HTTPException(400, "there is nothing to search for")
    mirror = await _mirror(request, hearing, link)
    found = mirror.find(query_pattern(q))
    skip = max(0, len(found) - count) if skip is None else skip
    cited = ((match, *mirror.citation(match.first)) for match in found.matches(skip, count))
    hits = [Hit(page=page, line=line, **match._asdict()) for match, page, line in cited]
    return Hits(count=len(found), skipped=skip, hits=hits)


@router.get("/v1/hearings/{hearing}/contents")
async def get_contents(request: Request, hearing: str, link: _Holder) -> list[Landmark]:
    mirror = await _mirror(request, hearing, link)
    cited = ((mark, *mirror.citation(mark.id)) for mark in mirror.landmarks())
    return [Landmark(page=page, line=line, **mark._asdict()) for mark, page, line in cited]


@router.websocket("/feed")
async def follow(websocket: WebSocket) -> None:
    await websocket.accept()
    upstream: Upstream = websocket.app.state.upstream
    viewer = ViewerSocket.of(websocket.scope)
    try:
        greeting = await greeting_from(websocket)
        held = await upstream.pass_for(link_id := id_of(greeting.token))
        if not held or greeting.hearing not in ("", held.hearing):
            viewer.dismiss(UNAUTHORISED, "this link is not valid here")
            return
        gallery = upstream.galleries[held.hearing]
        with upstream.admitted(viewer, link_id), gallery.joined(viewer, greeting.older):
            await _attend(websocket, viewer, gallery)
    except TimeoutError:
        viewer.dismiss(TRY_AGAIN, "no token came in time")
    except ValidationError:
        viewer.dismiss(REFUSED, "that is not a message that a relay knows")
    except NoServerError:
        # The page may have been reconnecting when the others were told.
        viewer.tell(blank_hello(""))
        viewer.dismiss(TRY_AGAIN, NO_SERVER)


async def _attend(websocket: WebSocket, viewer: ViewerSocket, gallery: Gallery) -> None:
    while (message := await websocket.receive())["type"] != "websocket.disconnect":
        order = _Lines.model_validate_json(message.get("text") or "")
        stretch = _stretch_at(order, await _whole(gallery))
        viewer.tell({"type": "lines", **stretch, "request": order.request})
        await give_way("public")
