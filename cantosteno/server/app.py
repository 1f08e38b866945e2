"""Puts the routes together: the pages, the feed, the API and its documentation."""

from importlib.metadata import version
from itertools import product

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.responses import FileResponse, JSONResponse
from fastapi.routing import APIRoute
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Route

from cantosteno.server.api import (
    audio,
    correcting,
    editing,
    hearings,
    history,
    links,
    monitoring,
    notes,
    papers,
    paragraphs,
    practice,
    publishing,
    reading,
    reports,
    restricting,
    writing,
)
from cantosteno.server.api.shared.feeds import ServerFeeds
from cantosteno.server.audio.listening import ClipCutter
from cantosteno.server.audio.storage import AudioStorage
from cantosteno.server.corrections import Corrections
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.ingest.port_socket import add_port_socket
from cantosteno.server.metrics import watch_queue
from cantosteno.server.queues import BoundedQueue
from cantosteno.server.reading_app import WEB, add_reading

_OWN = (
    hearings,
    links,
    history,
    writing,
    papers,
    editing,
    paragraphs,
    correcting,
    practice,
    restricting,
    publishing,
    reports,
    audio,
    notes,
)
_DESCRIPTION = """Give a link's token, the part after `#`, as a bearer token. A refusal's `detail`
names its cause, and its `code` does so in a word that will not change.
A change to a hearing is answered once it is on disk. Repeating it with the same
`Idempotency-Key` does nothing more, and another request with that key gets 409. Live text comes
from the WebSocket at `/feed`."""


def create_app(registry: HearingRegistry) -> FastAPI:
    # Its own page has a script inline, which the content security policy forbids.
    app: FastAPI = FastAPIOffline(
        docs_url=None,
        redoc_url=None,
        static_url="/swagger",
        title="cantosteno",
        version=version("cantosteno"),
        description=_DESCRIPTION,
    )
    app.state.registry, app.state.exports = registry, BoundedQueue("exports")
    app.state.corrections = Corrections(registry.config.correction)
    app.state.audio, app.state.clips = AudioStorage(registry.config), ClipCutter()
    app.state.audio_exports = BoundedQueue("exports of audio")
    config = registry.config
    app.state.practice = practice.PracticeRoom(config.theories, config.practice.open, registry)
    app.state.notes = BoundedQueue("files of notes")
    for module in _OWN:
        app.include_router(module.router, prefix="/v1")
    app.include_router(monitoring.router)
    add_port_socket(app, registry.links.admits_participant)
    watch_queue(
        "events", lambda: sum(each.unsaved_count for each in registry.open_hearings.values())
    )
    watch_queue("exports", lambda: app.state.exports.length)
    watch_queue("corrections", lambda: len(app.state.corrections))

    # FastAPI's own route would hold up strokes while it first works this out. This gets a thread.
    app.router.routes.insert(0, Route("/openapi.json", lambda _: JSONResponse(app.openapi())))

    @app.get("/docs", include_in_schema=False)
    async def documentation() -> FileResponse:
        return FileResponse(WEB / "docs.html")

    @app.exception_handler(404)
    @app.exception_handler(405)
    async def name_the_methods(request: Request, error: HTTPException) -> Response:
        """The pages' mount takes whatever no route does, and knows only its own methods."""
        methods = _methods_at(request.url.path)
        if methods and request.method not in methods:
            error = HTTPException(405, headers={"Allow": ", ".join(sorted(methods))})
        return await http_exception_handler(request, error)

    add_reading(app, ServerFeeds(registry))
    # FastAPI builds a route when a path like its own is first tried, holding up strokes.
    for own, route in product(_api_routes(), app.routes):
        route.matches({"type": "http", "method": "GET", "path": f"/v1{own.path}", "headers": []})
    return app


def _api_routes() -> list[APIRoute]:
    return [
        r for module in (*_OWN, reading) for r in module.router.routes if isinstance(r, APIRoute)
    ]


def _methods_at(path: str) -> set[str]:
    fitting = (r for r in _api_routes() if path[:3] == "/v1" and r.path_regex.match(path[3:]))
    return {method for route in fitting for method in route.methods or ()}
