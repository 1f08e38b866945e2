"""The WebSocket that turns a browser's port into strokes, with no hearing. It stores nothing."""

import asyncio
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Annotated

import msgspec
from fastapi import FastAPI, WebSocket, WebSocketDisconnect
from pydantic import Field, TypeAdapter, ValidationError

from cantosteno.devices.receiver import Receiver
from cantosteno.devices.timed_bytes import ReadingPlace, read_chunks
from cantosteno.server.feed.client_messages import read_greeting
from cantosteno.server.feed.messages import Message
from cantosteno.server.feed.port_messages import (
    ChunksMessage,
    HeardMessage,
    PortMessage,
    StrokeRead,
)
from cantosteno.server.ingest.page_port import PagePort, Send
from cantosteno.server.net.listener import vouch_for
from cantosteno.server.net.viewer_socket import REFUSED, TRY_AGAIN, UNAUTHORISED
from cantosteno.steno import Bookmark, Signal, Stroke

_SECONDS_TO_SHOW_A_TOKEN = 5
_MOST_UNSENT = 1000  # messages

_PageMessage = PortMessage | HeardMessage | ChunksMessage
_ANY: TypeAdapter[_PageMessage] = TypeAdapter(Annotated[_PageMessage, Field(discriminator="type")])


def add_port_socket(app: FastAPI, admits: Callable[[str], bool]) -> None:
    """`admits` says whether a token may use it."""

    @app.websocket("/port")
    async def attend(websocket: WebSocket) -> None:
        await websocket.accept()
        with suppress(WebSocketDisconnect):
            try:
                async with asyncio.timeout(_SECONDS_TO_SHOW_A_TOKEN):
                    greeting = read_greeting(await _next_text(websocket))
                if not admits(greeting.token):
                    return await websocket.close(UNAUTHORISED, "this link is not valid here")
                vouch_for(websocket.scope.get("state", {}))
                await _converse(websocket)
            except TimeoutError:
                await websocket.close(TRY_AGAIN, "no token came in time")
            except ValidationError:
                await websocket.close(REFUSED, "that is not a message that the server knows")


class _StrokeSender(Receiver):
    def __init__(self, send: Send) -> None:
        self._send = send

    def on_signal(self, signal: Signal | None, bookmark: Bookmark | None, leeway: int = 0) -> None:
        self.pass_on(signal, None)

    def pass_on(self, signal: Signal | None, time: int | None) -> None:
        if isinstance(signal, Stroke):
            self._send(StrokeRead(sorted(signal.keys), str(signal), time))


async def _converse(websocket: WebSocket) -> None:
    unsent = asyncio.Queue[Message](_MOST_UNSENT)

    def send(message: Message) -> None:
        with suppress(asyncio.QueueFull):  # The page has stopped reading.
            unsent.put_nowait(message)

    strokes, place = _StrokeSender(send), ReadingPlace()
    sending = asyncio.create_task(_keep_sending(websocket, unsent))
    try:
        with closing(PagePort(send)) as port:
            while True:
                message = _ANY.validate_json(await _next_text(websocket))
                if isinstance(message, HeardMessage):
                    port.take_in(message)
                elif isinstance(message, ChunksMessage):
                    chunks = [chunk.decoded() for chunk in message.chunks]
                    signals, place = read_chunks(message.protocol, chunks, place)
                    for each in signals:
                        strokes.pass_on(each.signal, each.time)
                elif port.update(message):
                    port.poll(strokes)
                await asyncio.sleep(0)
    finally:
        sending.cancel()


async def _keep_sending(websocket: WebSocket, unsent: asyncio.Queue[Message]) -> None:
    with suppress(WebSocketDisconnect):
        while True:
            await websocket.send_text(msgspec.json.encode(await unsent.get()).decode())


async def _next_text(websocket: WebSocket) -> str:
    if (message := await websocket.receive())["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or ""
