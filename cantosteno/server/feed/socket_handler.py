"""Handles the feed's WebSocket, at the server and at a relay: who may join, and what they ask."""

import asyncio
import logging
from collections.abc import Callable

from fastapi import WebSocket
from msgspec.structs import replace

from cantosteno.errors import CantostenoError, NoSuchHearingError, UnavailableError, explain
from cantosteno.record.roles import WRITERS
from cantosteno.server.feed.client_messages import (
    LinesMessage,
    MovesMessage,
    PresentMessage,
    read_greeting,
    read_message,
)
from cantosteno.server.feed.messages import Message, Parcel
from cantosteno.server.feed.reading import Feeds, Keyboard, Reader
from cantosteno.server.feed.subscribers import Viewer
from cantosteno.server.links import Link, id_of
from cantosteno.server.net.pacing import give_way
from cantosteno.server.net.viewer_socket import REFUSED, TRY_AGAIN, UNAUTHORISED, ViewerSocket

logger = logging.getLogger(__name__)

_SECONDS_TO_SHOW_A_TOKEN = 5
_SILENCE_SECONDS = 5  # three missed heartbeats


async def follow(websocket: WebSocket) -> None:
    await websocket.accept()
    feeds: Feeds = websocket.app.state.feeds
    viewer = Viewer(ViewerSocket.of(websocket.scope))
    try:
        async with asyncio.timeout(_SECONDS_TO_SHOW_A_TOKEN):
            greeting = read_greeting((await websocket.receive()).get("text") or "")
        link = await feeds.link_with(id_of(greeting.token))
        if not link or not link.admits_to(hearing := greeting.hearing or link.hearing):
            raise NoSuchHearingError
        with feeds.admissions.admitted(viewer, link.id):
            reader = await feeds.reader(link, hearing)
            with reader.joined(viewer, greeting.older):
                await _attend(websocket, viewer, Conversation(feeds, reader, link, hearing))
    except TimeoutError:
        viewer.dismiss(TRY_AGAIN, "no token came in time")
    except NoSuchHearingError:
        viewer.dismiss(UNAUTHORISED, "this link is not valid here")
    except (CantostenoError, OSError) as error:
        if isinstance(error, OSError):  # A hearing's own trouble is logged elsewhere, and once.
            logger.error("A link cannot be read: %s", explain(error))
        feeds.turn_away(viewer)


class Conversation:
    """Answers one connection's messages. A writer is answered once its strokes are synced."""

    def __init__(self, feeds: Feeds, reader: Reader, link: Link, hearing: str) -> None:
        self._feeds, self._reader, self._link, self._hearing = feeds, reader, link, hearing
        self._keyboard: Keyboard | None = None
        self.patience: float | None = None  # seconds to wait for the next message

    async def answer(self, text: str, send: Callable[[Message], None]) -> None:
        message = read_message(text)
        if isinstance(message, LinesMessage):
            await give_way(self._link.role)
            send(replace(await self._reader.lines(message), request=message.request))
            return
        if isinstance(message, MovesMessage):
            await give_way(self._link.role)
            send(replace(await self._reader.moves(message.end), request=message.request))
            return
        if isinstance(message, PresentMessage):
            self.patience = _SILENCE_SECONDS
            return
        if self._link.role not in WRITERS:
            raise CantostenoError("this link may only read")
        self._keyboard = self._keyboard or await self._feeds.keyboard(self._link, self._hearing)
        await self._keyboard.take(message, send)

    def close(self) -> None:
        if self._keyboard:
            self._keyboard.close()


async def _attend(websocket: WebSocket, viewer: Viewer, conversation: Conversation) -> None:
    def send(message: Message) -> None:
        viewer.deliver(Parcel(message))

    try:
        while True:
            # A pulled cable or a shut lid closes nothing, and its writer must not stay Live.
            async with asyncio.timeout(conversation.patience):
                message = await websocket.receive()
            if message["type"] == "websocket.disconnect":
                return
            if not viewer.socket.close_sent:  # A revoked link's last messages may still be waiting.
                await conversation.answer(message.get("text") or "", send)
            await asyncio.sleep(0)
    except TimeoutError:
        viewer.dismiss(TRY_AGAIN, "the page has fallen silent")
    except UnavailableError:
        raise
    except CantostenoError as error:
        viewer.dismiss(REFUSED, str(error))
    finally:
        conversation.close()
