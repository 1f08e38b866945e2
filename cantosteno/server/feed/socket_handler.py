"""The feed's WebSocket: who may join, and for how long."""

import asyncio
import logging

import msgspec
from fastapi import WebSocket

from cantosteno.errors import CantostenoError, explain
from cantosteno.server.feed.client_messages import Orders
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.hearings.registry import HearingRegistry, NoSuchHearingError
from cantosteno.server.links import Link, id_of
from cantosteno.server.net.viewer_socket import REFUSED, TRY_AGAIN, UNAUTHORISED, ViewerSocket

logger = logging.getLogger(__name__)

_SECONDS_TO_SHOW_A_TOKEN = 5


class Greeting(msgspec.Struct):
    token: str = ""
    hearing: str = ""
    older: bool = True


async def follow(websocket: WebSocket) -> None:
    await websocket.accept()
    court: HearingRegistry = websocket.app.state.court
    viewer = ViewerSocket.of(websocket.scope)
    try:
        greeting = await greeting_from(websocket)
        link = court.links.with_id(id_of(greeting.token))
        if not link or not link.admits_to(greeting.hearing or link.hearing):
            raise NoSuchHearingError
        with court.admitted(viewer, link):
            sitting = await court.sitting(greeting.hearing or link.hearing)
            with sitting.feed.joined(viewer, link.role, greeting.older):
                await _attend(websocket, viewer, sitting, link)
    except TimeoutError:
        viewer.dismiss(TRY_AGAIN, "no token came in time")
    except NoSuchHearingError:
        viewer.dismiss(UNAUTHORISED, "this link is not valid here")
    except (CantostenoError, OSError) as error:
        if isinstance(error, OSError):  # The court logs a hearing's own trouble, and only once.
            logger.error("A link cannot be read: %s", explain(error))
        viewer.dismiss(TRY_AGAIN, "the hearing cannot be opened")


async def _attend(
    websocket: WebSocket, viewer: ViewerSocket, sitting: LiveHearing, link: Link
) -> None:
    orders = Orders(sitting, link)
    try:
        while (message := await websocket.receive())["type"] != "websocket.disconnect":
            if not viewer.close_sent:  # A revoked link's last messages may still be waiting.
                viewer.tell(await orders.carry_out(message.get("text") or ""))
            await asyncio.sleep(0)
    except CantostenoError as error:
        viewer.dismiss(REFUSED, str(error))
    finally:
        orders.leave()


async def greeting_from(websocket: WebSocket) -> Greeting:
    async with asyncio.timeout(_SECONDS_TO_SHOW_A_TOKEN):
        return read_greeting((await websocket.receive()).get("text") or "")


def read_greeting(message: str) -> Greeting:
    try:
        return msgspec.json.decode(message, type=Greeting)
    except (msgspec.DecodeError, RecursionError):
        return Greeting()
