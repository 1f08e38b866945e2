"""Sends hearings to the relays, by joining each one's feed as one more public viewer.

So a relay can be sent nothing that `View` has not let through.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import aiomqtt
import msgspec

from cantosteno.errors import CantostenoError, explain, log_fault
from cantosteno.server.feed.messages import Parcel
from cantosteno.server.feed.reading import Reader
from cantosteno.server.hearings.registry import HearingRegistry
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


async def publish_to_relays(broker: Broker, registry: HearingRegistry) -> None:
    """Whenever the relays have a key. No fault here may stop the recording."""
    while True:
        try:
            if key := _own_key(registry.config.data):
                await _publish(broker, registry, key)
        except (CantostenoError, OSError) as error:
            logger.error("Relays are not being served: %s", explain(error))
        except Exception as error:
            log_fault("Serving the relays", error)
        await asyncio.sleep(_RETRY_SECONDS)


async def _publish(broker: Broker, registry: HearingRegistry, key: str) -> None:
    channel = ServersChannel(key)
    await broker.run(channel.up, lambda client: _Stream(registry, channel, key).run(client))


def _own_key(data: Path) -> str:
    with suppress(FileNotFoundError):
        return key_file(data).read_text(errors="replace")
    return ""


class RelaySubscriber:
    """Follows one hearing's public feed, and posts each parcel to the relays."""

    def __init__(self, hearing: str, post: Callable[[News], None], is_recap: bool) -> None:
        self._hearing, self._post, self._is_recap = hearing, post, is_recap
        self._subscription = ExitStack()
        self.writable = asyncio.Event()  # The feed waits for it before each older stretch.
        self.is_dismissed = False

    def join(self, reader: Reader) -> None:
        self._subscription.enter_context(reader.joined(self, wants_older=True))

    def leave(self) -> None:
        self._subscription.close()

    def deliver(self, parcel: Parcel) -> None:
        self._post(News(self._hearing, [*map(msgspec.Raw, parcel.payloads)], self._is_recap))
        self._is_recap = False
        self.writable.clear()

    def dismiss(self, code: int, reason: str) -> None:
        self.is_dismissed = True


class _Stream:
    """One connection's. Nothing outlives it, so a relay is always caught up from the present."""

    def __init__(self, registry: HearingRegistry, channel: ServersChannel, key: str) -> None:
        self._registry, self._channel, self._key = registry, channel, key
        self._name, self._number = secrets.token_hex(8), 0
        self._outbox: asyncio.Queue[Bulletin] = asyncio.Queue()
        self._challenges: set[str] = set()
        self._relayed: set[str] = set()
        self._greetings: dict[str, asyncio.Task[None]] = {}
        self._subscribers: dict[str, RelaySubscriber] = {}
        self._greeted_at: dict[str, int] = {}
        self._lacking: set[str] = set()

    async def run(self, client: aiomqtt.Client) -> None:
        """Until the key is deleted or changed."""
        try:
            async with asyncio.TaskGroup() as tasks:
                endless = [*map(tasks.create_task, (self._listen(client), self._send(client)))]
                while _own_key(self._registry.config.data) == self._key:
                    await self._do_round(tasks)
                    await asyncio.sleep(_ROUND_SECONDS)
                for task in (*endless, *self._greetings.values()):
                    task.cancel()
        finally:
            for subscriber in self._subscribers.values():
                subscriber.leave()

    async def _listen(self, client: aiomqtt.Client) -> None:
        async for message in client.messages:
            request = self._channel.read_request(message.payload)
            if request and len(self._challenges) < _MOST_CHALLENGES:
                self._challenges.add(request.challenge)
                name, number = request.position
                # A greeting that is already on its way will do. So replaying this costs nothing.
                for hearing in self._subscribers.keys() & request.lacking:
                    if name == self._name and number >= self._greeted_at[hearing]:
                        self._lacking.add(hearing)
            await asyncio.sleep(0)  # A flood on the broker must not starve the viewers.

    async def _send(self, client: aiomqtt.Client) -> None:
        while True:
            bulletin = await self._outbox.get()
            await client.publish(self._channel.down, self._channel.sign_bulletin(bulletin))
            if self._outbox.empty():
                await asyncio.sleep(_CATCH_UP_PAUSE_SECONDS)
                for subscriber in self._subscribers.values():
                    subscriber.writable.set()

    def _post(self, body: Heartbeat | News) -> None:
        self._number += 1
        self._outbox.put_nowait(Bulletin((self._name, self._number), body))

    async def _do_round(self, tasks: asyncio.TaskGroup) -> None:
        # Taken first, so that the links that answer a challenge were read after it was sent.
        challenges, self._challenges = self._challenges, set()
        if not (challenges or self._subscribers):
            return
        passes = await self._passes()
        self._post(Heartbeat([*challenges], passes))
        wanted = {each.hearing for each in passes.values()}
        for hearing, subscriber in [*self._subscribers.items()]:
            if hearing not in wanted or subscriber.is_dismissed:
                self._subscribers.pop(hearing).leave()
                self._post(News(hearing, []))
        for hearing in wanted - (self._subscribers.keys() - self._lacking):
            if hearing not in self._greetings or self._greetings[hearing].done():
                self._greetings[hearing] = tasks.create_task(self._greet(hearing))

    async def _passes(self) -> dict[str, Pass]:
        for hearing, summary in (await self._registry.summaries()).items():
            if summary:  # One that is being opened, or cannot be read, stays as it was.
                (self._relayed.add if summary.settings.relayed else self._relayed.discard)(hearing)
        links = await asyncio.to_thread(self._registry.links.in_force) if self._relayed else []
        return {
            link.id: Pass(link.hearing, link.expires)
            for link in links
            if link.role == "public" and link.hearing in self._relayed
        }

    async def _greet(self, hearing: str) -> None:
        """Apart from the rounds, since opening a long hearing must not hold up the heartbeat."""
        try:
            live = await asyncio.shield(self._registry.hearing(hearing))
        except (CantostenoError, OSError) as error:
            logger.error("Hearing %s cannot be relayed: %s", hearing, explain(error))
            await asyncio.sleep(_REOPEN_SECONDS)
            return
        if not live.settings.relayed:
            return
        earlier = self._subscribers.get(hearing)
        is_recap = earlier is not None and not earlier.is_dismissed
        self._subscribers[hearing] = subscriber = RelaySubscriber(hearing, self._post, is_recap)
        subscriber.join(live.reader("public"))
        if earlier:  # Only now, so that the feed's patches are numbered on without a break.
            earlier.leave()
        self._greeted_at[hearing] = self._number
        self._lacking.discard(hearing)
