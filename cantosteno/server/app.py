"""The routes: the viewer's page, its feed, and the health check."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

import msgspec
from fastapi import FastAPI, WebSocket
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from cantosteno.assets import asset
from cantosteno.server.access import Grant, Links
from cantosteno.server.feed import Feed
from cantosteno.server.sockets import ViewerSocket

_SECONDS_TO_SHOW_A_TOKEN = 5
_UNAUTHORISED, _TRY_AGAIN = 4401, 1013


class _Greeting(msgspec.Struct):
    token: str


def create_app(feeds: Mapping[str, Feed], links: Links) -> FastAPI:
    # FastAPI's own documentation pages fetch scripts from the internet.
    app = FastAPI(title="cantosteno", openapi_url=None)

    @app.get("/healthz")
    async def health() -> JSONResponse:
        saving = all(feed.status.saving for feed in feeds.values())
        return JSONResponse({"status": "ok" if saving else "not saving"}, 200 if saving else 503)

    @app.websocket("/feed")
    async def follow(websocket: WebSocket) -> None:
        await websocket.accept()
        try:
            async with asyncio.timeout(_SECONDS_TO_SHOW_A_TOKEN):
                first = await websocket.receive()
        except TimeoutError:
            await websocket.close(_TRY_AGAIN, "no token came in time")
            return
        if first["type"] == "websocket.disconnect":
            return
        grant = _grant_for(first.get("text") or "", links)
        if grant is None or grant.hearing not in feeds:
            await websocket.close(_UNAUTHORISED, "this link is not valid here")
            return
        with feeds[grant.hearing].joined(ViewerSocket.of(websocket.scope), grant.role):
            while (await websocket.receive())["type"] != "websocket.disconnect":
                pass

    # The pages hold no testimony, so they need no token.
    app.mount("/fonts", StaticFiles(directory=asset("fonts")))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("web"), html=True))
    return app


def _grant_for(message: str, links: Links) -> Grant | None:
    try:
        return links.find(msgspec.json.decode(message, type=_Greeting).token)
    except (msgspec.DecodeError, RecursionError):
        return None
