"""The routes: the viewer's page, its feed, and the health check."""

import asyncio
from collections.abc import Mapping
from pathlib import Path

import msgspec
from fastapi import FastAPI, WebSocket
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError
from cantosteno.record.views import Role
from cantosteno.server.access import Grant, Links
from cantosteno.server.orders import Orders
from cantosteno.server.sitting import Sitting
from cantosteno.server.sockets import ViewerSocket, frame

_SECONDS_TO_SHOW_A_TOKEN = 5
_UNAUTHORISED, _REFUSED, _TRY_AGAIN = 4401, 1008, 1013


class _Greeting(msgspec.Struct):
    token: str


def create_app(sittings: Mapping[str, Sitting], links: Links) -> FastAPI:
    # FastAPI's own documentation pages fetch scripts from the internet.
    app = FastAPI(title="cantosteno", openapi_url=None)

    @app.get("/healthz")
    async def health() -> JSONResponse:
        saving = all(sitting.feed.status.saving for sitting in sittings.values())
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
        if grant is None or grant.hearing not in sittings:
            await websocket.close(_UNAUTHORISED, "this link is not valid here")
            return
        await _attend(websocket, sittings[grant.hearing], grant.role)

    # The pages hold no testimony, so they need no token.
    app.mount("/fonts", StaticFiles(directory=asset("fonts")))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("web"), html=True))
    return app


async def _attend(websocket: WebSocket, sitting: Sitting, role: Role) -> None:
    viewer, orders = ViewerSocket.of(websocket.scope), Orders(sitting, role)
    with sitting.feed.joined(viewer, role):
        try:
            while (message := await websocket.receive())["type"] != "websocket.disconnect":
                viewer.write(frame(await orders.carry_out(message.get("text") or "")))
        except CantostenoError as error:
            await websocket.close(_REFUSED, str(error))
        finally:
            orders.leave()


def _grant_for(message: str, links: Links) -> Grant | None:
    try:
        return links.find(msgspec.json.decode(message, type=_Greeting).token)
    except (msgspec.DecodeError, RecursionError):
        return None
