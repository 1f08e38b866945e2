"""A relay's routes: the reader's page, the feed, and as much of the API as that page uses."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, WebSocket
from fastapi.responses import JSONResponse
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError
from cantosteno.record.read.views import Stretch
from cantosteno.relay.mirror import Mirror
from cantosteno.relay.relay_feed import RelayFeed, blank_hello
from cantosteno.relay.upstream import NO_SERVER, NoServerError, Upstream
from cantosteno.server.api.links import Granted
from cantosteno.server.api.reading import CitedLandmark, Hits, Sought, cited
from cantosteno.server.feed.client_messages import LinesOrder, LinesWanted
from cantosteno.server.feed.socket_handler import greeting_from
from cantosteno.server.links import id_of
from cantosteno.server.net.listener import vouch_for
from cantosteno.server.net.pacing import give_way
from cantosteno.server.net.viewer_socket import REFUSED, TRY_AGAIN, UNAUTHORISED, ViewerSocket

_SECONDS_TO_CATCH_UP = 30

router = APIRouter()


def create_app(upstream: Upstream) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.upstream = upstream
    app.include_router(router)

    @app.exception_handler(NoServerError)
    async def ask_to_wait(_: Request, __: NoServerError) -> JSONResponse:
        return JSONResponse({"detail": NO_SERVER}, 503)

    @app.exception_handler(CantostenoError)
    async def refuse(_: Request, error: CantostenoError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 400)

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


async def _mirror(request: Request, hearing: str, link: Granted, first: int = 0) -> Mirror:
    """Not a dependency, since nothing may be awaited between this and its use."""
    if link.hearing != hearing:
        raise HTTPException(403, "this link is for another hearing")
    return await _reaching(request.app.state.upstream.galleries.get(hearing), first)


async def _reaching(gallery: RelayFeed | None, first: int) -> Mirror:
    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_TO_CATCH_UP):
            if gallery:
                return await gallery.reaching(first)
    raise NoServerError


def _needed_from(place: LinesWanted) -> int:
    return 0 if place.page else place.at


def _stretch_at(place: LinesWanted, mirror: Mirror) -> Stretch:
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
    request: Request, hearing: str, link: _Holder, place: Annotated[LinesWanted, Query()]
) -> Stretch:
    return _stretch_at(place, await _mirror(request, hearing, link, _needed_from(place)))


@router.get("/v1/hearings/{hearing}/search")
async def search(
    request: Request, hearing: str, link: _Holder, sought: Annotated[Sought, Query()]
) -> Hits:
    mirror = await _mirror(request, hearing, link)
    return sought.hits(mirror.find(sought.pattern()), mirror)


@router.get("/v1/hearings/{hearing}/contents")
async def get_contents(request: Request, hearing: str, link: _Holder) -> list[CitedLandmark]:
    mirror = await _mirror(request, hearing, link)
    return cited(mirror.landmarks(), mirror)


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


async def _attend(websocket: WebSocket, viewer: ViewerSocket, gallery: RelayFeed) -> None:
    while (message := await websocket.receive())["type"] != "websocket.disconnect":
        order = LinesOrder.model_validate_json(message.get("text") or "")
        stretch = _stretch_at(order, await _reaching(gallery, _needed_from(order)))
        viewer.tell({"type": "lines", **stretch, "request": order.request})
        await give_way("public")
