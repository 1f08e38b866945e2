"""Serves the practice pages alone, on this machine, with no data folder and no hearing."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path

import msgspec
import uvloop
from fastapi import FastAPI
from fastapi.responses import RedirectResponse, StreamingResponse

from cantosteno.devices.link import WriterLink
from cantosteno.devices.receiver import Receiver
from cantosteno.server.api import practice
from cantosteno.server.api.shared.common import add_refusals
from cantosteno.server.ingest.port_socket import add_port_socket
from cantosteno.server.net.settings import ServerSection
from cantosteno.server.net.web_server import WebServer, listen
from cantosteno.server.reading_app import add_pages
from cantosteno.service import in_service
from cantosteno.steno import Bookmark, Signal, Stroke
from cantosteno.writers import LinkState, WriterSettings

_MOST_UNREAD = 1000  # A page that has stopped reading misses the rest.


class _WriterEvents(Receiver):
    """Passes a writer's strokes and state to every open page, as server-sent events."""

    def __init__(self) -> None:
        self._pages = set[asyncio.Queue[dict[str, object]]]()
        self._state: LinkState = "absent"

    def on_signal(self, signal: Signal | None, bookmark: Bookmark | None, leeway: int = 0) -> None:
        if isinstance(signal, Stroke):
            self._send({"keys": sorted(signal.keys)})

    def on_state(self, state: LinkState) -> None:
        self._state = state
        self._send({"state": state})

    def close(self) -> None:
        self._send({})

    async def follow(self) -> AsyncIterator[bytes]:
        self._pages.add(page := asyncio.Queue[dict[str, object]](_MOST_UNREAD))
        page.put_nowait({"state": self._state})
        try:
            while event := await page.get():
                yield b"data: %s\n\n" % msgspec.json.encode(event)
        finally:
            self._pages.discard(page)

    def _send(self, event: dict[str, object]) -> None:
        for page in self._pages:
            if not page.full():
                page.put_nowait(event)


def serve_practice(
    port: int,
    theories: Mapping[str, str | Path],
    writer: WriterSettings | None,
    on_listening: Callable[[str], None],
) -> None:
    """Run until SIGINT or SIGTERM. `on_listening` gets the page's address."""
    section, events = ServerSection(port=port), _WriterEvents()
    room = practice.PracticeRoom(lambda: theories, is_open=True)
    room.has_writer = writer is not None
    server = WebServer(_create_app(room, events), section)

    def stop() -> None:
        events.close()
        server.stop()

    async def run() -> None:
        async with in_service(stop), asyncio.TaskGroup() as tasks:
            link = tasks.create_task(WriterLink(writer, events).run()) if writer else None
            on_listening(f"{section.address}practice.html")
            await server.serve([listener])
            room.worker.stop()
            if link:
                link.cancel()

    with listen(section) as listener:
        section.port = listener.getsockname()[1]
        uvloop.run(run())


def _create_app(room: practice.PracticeRoom, events: _WriterEvents) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.practice = room
    add_refusals(app)
    app.include_router(practice.router, prefix="/v1")

    @app.get("/")
    async def go_to_the_page() -> RedirectResponse:
        return RedirectResponse("practice.html")

    @app.get("/v1/practice/writer")
    async def follow_writer() -> StreamingResponse:
        return StreamingResponse(events.follow(), media_type="text/event-stream")

    add_port_socket(app, admits=lambda _: True)
    add_pages(app)
    return app
