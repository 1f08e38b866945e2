"""Puts the routes together: the pages, the feed, the API and its documentation."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.routing import APIRoute
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.routing import Route

from cantosteno.assets import asset
from cantosteno.errors import (
    CantostenoError,
    ConflictError,
    ForbiddenError,
    UnavailableError,
    log_fault,
)
from cantosteno.record.store.log import SaveError
from cantosteno.server.api import (
    correcting,
    editing,
    hearings,
    links,
    monitoring,
    publishing,
    reading,
    restricting,
    writing,
)
from cantosteno.server.corrections import BusyError, Corrections
from cantosteno.server.feed.socket_handler import follow
from cantosteno.server.hearings.registry import HearingRegistry, NoSuchHearingError
from cantosteno.server.metrics import watch_queue

_WEB = Path(__file__).with_name("web")
_API = hearings, links, reading, writing, editing, correcting, restricting, publishing
_STATUSES = {
    ForbiddenError: 403,
    NoSuchHearingError: 404,
    ConflictError: 409,
    BusyError: 429,
    SaveError: 503,
    UnavailableError: 503,
}
_DESCRIPTION = """Give a link's token, the part after `#`, as a bearer token. A refusal's `detail`
names its cause. A change to a hearing is answered once it is on disk. Repeating it with the same
`Idempotency-Key` does nothing more, and another request with that key gets 409. Live text comes
from the WebSocket at `/feed`."""


def create_app(court: HearingRegistry) -> FastAPI:
    # Its own page has a script inline, which the content security policy forbids.
    app: FastAPI = FastAPIOffline(
        docs_url=None,
        redoc_url=None,
        static_url="/swagger",
        title="cantosteno",
        version=version("cantosteno"),
        description=_DESCRIPTION,
    )
    app.state.court, app.state.exports = court, publishing.ExportQueue()
    app.state.corrections = Corrections(court.config.correction)
    for module in _API:
        app.include_router(module.router, prefix="/v1")
    app.include_router(monitoring.router)
    app.add_api_websocket_route("/feed", follow)
    watch_queue("events", lambda: sum(len(s.recorder.unsaved) for s in court.sittings.values()))
    watch_queue("exports", lambda: app.state.exports.length)
    watch_queue("corrections", lambda: len(app.state.corrections))

    # FastAPI's own route would hold up strokes while it first works this out. This gets a thread.
    app.router.routes.insert(0, Route("/openapi.json", lambda _: JSONResponse(app.openapi())))

    @app.get("/docs", include_in_schema=False)
    async def documentation() -> FileResponse:
        return FileResponse(_WEB / "docs.html")

    @app.exception_handler(CantostenoError)
    async def refuse(_: Request, error: CantostenoError) -> JSONResponse:
        fitting = (status for kind, status in _STATUSES.items() if isinstance(error, kind))
        return JSONResponse({"detail": str(error)}, next(fitting, 400))

    @app.exception_handler(OSError)
    async def blame_the_machine(_: Request, error: OSError) -> JSONResponse:
        log_fault("Answering a request", error)
        return JSONResponse({"detail": f"the server cannot do that now: {error.strerror}"}, 503)

    @app.exception_handler(404)
    @app.exception_handler(405)
    async def name_the_methods(request: Request, error: HTTPException) -> Response:
        """The pages' mount takes whatever no route does, and knows only its own methods."""
        methods = _methods_at(request.url.path)
        if methods and request.method not in methods:
            error = HTTPException(405, headers={"Allow": ", ".join(sorted(methods))})
        return await http_exception_handler(request, error)

    @app.exception_handler(RequestValidationError)
    async def name_the_field(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        field = ascii(".".join(map(str, first["loc"][1:] or first["loc"])))[1:-1]
        return JSONResponse({"detail": f"{field}: {first['msg']}"}, 422)

    # The pages hold no testimony, so they need no token.
    app.mount("/fonts", StaticFiles(directory=asset("fonts")))
    app.mount("/", StaticFiles(directory=_WEB, html=True))
    for route in app.routes:  # FastAPI builds each when it is first tried, holding up strokes.
        route.matches({"type": "http", "method": "GET", "path": "/v1/", "headers": []})
    return app


def _methods_at(path: str) -> set[str]:
    routes = (r for module in _API for r in module.router.routes if isinstance(r, APIRoute))
    fitting = (r for r in routes if path[:3] == "/v1" and r.path_regex.match(path[3:]))
    return {method for route in fitting for method in route.methods or ()}
