"""A relay's application: the server's own reading routes and socket handler, and its health."""

from fastapi import FastAPI

from cantosteno.relay.relay_feed import NoServerError
from cantosteno.relay.upstream import Upstream
from cantosteno.server.reading_app import add_reading


def create_app(upstream: Upstream) -> FastAPI:
    app = FastAPI(openapi_url=None)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        if not upstream.is_current:
            raise NoServerError
        return {"status": "ok"}

    add_reading(app, upstream)
    return app
