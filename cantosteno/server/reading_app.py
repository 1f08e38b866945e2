"""Adds to an application all that a reader needs. A relay serves this and nothing more."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from cantosteno.assets import asset
from cantosteno.server.api import reading
from cantosteno.server.api.shared.common import add_refusals
from cantosteno.server.feed.reading import Feeds
from cantosteno.server.feed.socket_handler import follow

WEB = Path(__file__).parents[1] / "web"


def add_reading(app: FastAPI, feeds: Feeds) -> None:
    """Call it last, since the pages take every path that no route does."""
    app.state.feeds = feeds
    add_refusals(app)
    app.include_router(reading.router, prefix="/v1")
    app.add_api_websocket_route("/feed", follow)
    add_pages(app)


def add_pages(app: FastAPI) -> None:
    """They hold no testimony, so they need no token."""
    app.mount("/fonts", StaticFiles(directory=asset("fonts")))
    app.mount("/", StaticFiles(directory=WEB, html=True))
