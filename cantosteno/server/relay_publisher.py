"""The server's end. It joins a hearing's feed as one more public viewer, and passes on what comes.

So a relay can be sent nothing that `View` has not let through.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import cast

import aiomqtt
import msgspec
from websockets.frames import Frame
from websockets.protocol import Protocol, Side

from cantosteno.errors import CantostenoError, explain, log_fault
from cantosteno.server.feed.feed import Feed
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.net.viewer_socket import ViewerSocket
from cantosteno.transport.broker import Broker
from cantosteno.transport.relay_channel import (
    Bulletin,
    Heartbeat,
    News,
    Pass,
    ServersChannel,
    key_file,
)

logger = logging.getLogger(__name__)

_ROUND_SECONDS = 0.25
_RETRY_SECONDS = 1
_REOPEN_SECONDS = 60
_CATCH_UP_PAUSE_SECONDS = 0.005  # It leaves the server to its strokes, and lets relays keep up.
_MOST_CHALLENGES = 2000


async def publish_to_relays(broker: Broker, court: HearingRegistry) -> None:
    """Whenever the relays have a key. No fault here may stop the recording."""
    while True:
        try:
            if key := _own_key(court.config.data):
                await _publish(broker, court, key)
        except (CantostenoError, OSError) as error:
            logger.error("Relays are not being served: %s", explain(error))
        except Exception as error:
            log_fault("Serving the relays", error)
        await asyncio.sleep(_RETRY_SECONDS)


async def _publish(broker: Broker, court: HearingRegistry, key: str) -> None:
    channel = ServersChannel(key)
    await broker.run(channel.up, lambda client: _Stream(court, channel, key).run(client))


def _own_key(data: Path) -> str:
    with suppress(FileNotFoundError):
        return key_file(data).read_text(errors="replace")
    return ""


class Tap:
    """Stands where a viewer's socket would."""

    def __init__(self, hearing: str, post: Callable[[News], None], is_recap: bool) -> None:
        self._hearing, self._post, self._is_recap = hearing, post, is_recap
        self._frames = Protocol(Side.CLIENT, max_size=None)
        self._seat = ExitStack()
        self.writable = asyncio.Event()  # The feed waits for it before each older stretch.
        self.is_dismissed = False

    def join(self, feed: Feed) -> None:
        self._seat.enter_context(feed.joined(cast(ViewerSocket, self), "public", True))

    def leave(self) -> None:
        self._seat.close()

    def write(self, framed: bytes) -> None:
        self._frames.receive_data(framed)
        frames = cast(list[Frame], self._frames.events_received())
        self._post(News(self._hearing, [msgspec.Raw(each.data) for each in frames], self._is_recap))
        self._is_recap = False
        self.writable.clear()

    def dismiss(self, code: int, reason: str) -> None:
        self.is_dismissed = True


class _Stream:
    """One connection's. Nothing outlives it, so a relay is always caught up from the present."""

    def __init__(self, court: HearingRegistry, channel: ServersChannel, key: str) -> None:
        self._court, self._channel, self._key = court, channel, key
        self._name, self._number = secrets.token_hex(8), 0
        self._outbox: asyncio.Queue[Bulletin] = asyncio.Queue()
        self._challenges: set[str] = set()
        self._relayed: set[str] = set()
        self._greetings: dict[str, asyncio.Task[None]] = {}
        self._taps: dict[str, Tap] = {}
        self._greeted_at: dict[str, int] = {}
        self._lacking: set[str] = set()

    async def run(self, client: aiomqtt.Client) -> None:
        """Until the key is deleted or changed."""
        try:
            async with asyncio.TaskGroup() as tasks:
                endless = [*map(tasks.create_task, (self._listen(client), self._send(client)))]
                while _own_key(self._court.config.data) == self._key:
                    await self._do_round(tasks)
                    await asyncio.sleep(_ROUND_SECONDS)
                for task in (*endless, *self._greetings.values()):
                    task.cancel()
        finally:
            for tap in self._taps.values():
                tap.leave()

    async def _listen(self, client: aiomqtt.Client) -> None:
        async for message in client.messages:
            request = self._channel.read_request(message.payload)
            if request and len(self._challenges) < _MOST_CHALLENGES:
                self._challenges.add(request.challenge)
                name, number = request.position
                # A greeting that is already on its way will do. So replaying this costs nothing.
                for hearing in self._taps.keys() & request.lacking:
                    if name == self._name and number >= self._greeted_at[hearing]:
                        self._lacking.add(hearing)
            await asyncio.sleep(0)  # A flood on the broker must not starve the viewers.

    async def _send(self, client: aiomqtt.Client) -> None:
        while True:
            bulletin = await self._outbox.get()
            await client.publish(self._channel.down, self._channel.sign_bulletin(bulletin))
            if self._outbox.empty():
                await asyncio.sleep(_CATCH_UP_PAUSE_SECONDS)
                for tap in self._taps.values():
                    tap.writable.set()

    def _post(self, body: Heartbeat | News) -> None:
        self._number += 1
        self._outbox.put_nowait(Bulletin((self._name, self._number), body))

    async def _do_round(self, tasks: asyncio.TaskGroup) -> None:
        # Taken first, so that the links that answer a challenge were read after it was sent.
        challenges, self._challenges = self._challenges, set()
        if not (challenges or self._taps):
            return
        passes = await self._passes()
        self._post(Heartbeat([*challenges], passes))
        wanted = {each.hearing for each in passes.values()}
        for hearing, tap in [*self._taps.items()]:
            if hearing not in wanted or tap.is_dismissed:
                self._taps.pop(hearing).leave()
                self._post(News(hearing, []))
        for hearing in wanted - (self._taps.keys() - self._lacking):
            if hearing not in self._greetings or self._greetings[hearing].done():
                self._greetings[hearing] = tasks.create_task(self._greet(hearing))

    async def _passes(self) -> dict[str, Pass]:
        for hearing, summary in (await self._court.summaries()).items():
            if summary:  # One that is being opened, or cannot be read, stays as it was.
                (self._relayed.add if summary.settings.relayed else self._relayed.discard)(hearing)
        links = await asyncio.to_thread(self._court.links.in_force) if self._relayed else []
        return {
            link.id: Pass(link.hearing, link.expires)
            for link in links
            if link.role == "public" and link.hearing in self._relayed
        }

    async def _greet(self, hearing: str) -> None:
        """Apart from the rounds, since opening a long hearing must not hold up the heartbeat."""
        try:
            sitting = await asyncio.shield(self._court.sitting(hearing))
        except (CantostenoError, OSError) as error:
            logger.error("Hearing %s cannot be relayed: %s", hearing, explain(error))
            await asyncio.sleep(_REOPEN_SECONDS)
            return
        if not sitting.settings.relayed:
            return
        earlier = self._taps.get(hearing)
        is_recap = earlier is not None and not earlier.is_dismissed
        self._taps[hearing] = tap = Tap(hearing, self._post, is_recap)
        tap.join(sitting.feed)
        if earlier:  # Only now, so that the feed's patches are numbered on without a break.
            earlier.leave()
        self._greeted_at[hearing] = self._number
        self._lacking.discard(hearing)
