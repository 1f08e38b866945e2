"""Follows the server's stream, and holds text and links only while they are proved current."""

import asyncio
import logging
import secrets

import aiomqtt

from cantosteno.errors import ForbiddenError
from cantosteno.relay.relay_feed import NO_SERVER, NoServerError, RelayFeed, blank_hello
from cantosteno.server.feed.admissions import Admissions
from cantosteno.server.feed.messages import Parcel
from cantosteno.server.feed.reading import Keyboard
from cantosteno.server.feed.subscribers import Subscriber
from cantosteno.server.links import Link
from cantosteno.server.net.viewer_socket import TRY_AGAIN
from cantosteno.transport.relay_channel import (
    Bulletin,
    Heartbeat,
    Pass,
    Position,
    RelayChannel,
    RelayRequest,
)

logger = logging.getLogger(__name__)

_ASKING_SECONDS = 0.5
_NOWHERE: Position = ("", 0)


class Upstream:
    """A relay's `Feeds`.

    A heartbeat vouches for the text until `patience` seconds after its challenge was sent.
    """

    def __init__(self, channel: RelayChannel, patience: float) -> None:
        self._channel, self._patience = channel, patience
        self._position = _NOWHERE
        self._challenges: dict[str, float] = {}  # when each that is unanswered was sent
        self._vouched_at = 0.0
        self._lease: asyncio.TimerHandle | None = None
        self._changed = asyncio.Event()
        self._passes: dict[str, Pass] = {}
        self.admissions = Admissions()
        self.feeds: dict[str, RelayFeed] = {}

    @property
    def is_current(self) -> bool:
        return self._lease is not None

    async def link_with(self, link_id: str) -> Link | None:
        """A link may be newer than the last heartbeat, so a refusal waits for the next."""
        asked = asyncio.get_running_loop().time()
        while self.is_current and link_id not in self._passes and self._vouched_at < asked:
            await self._changed.wait()
        if not self.is_current:
            raise NoServerError
        held = self._passes.get(link_id)
        return Link(link_id, held.hearing, "public", "", False, held.expires) if held else None

    async def reader(self, link: Link, hearing: str) -> RelayFeed:
        if hearing not in self.feeds:
            raise NoServerError
        return self.feeds[hearing]

    async def keyboard(self, link: Link, hearing: str) -> Keyboard:
        raise ForbiddenError("a relay takes no strokes")

    def turn_away(self, subscriber: Subscriber) -> None:
        """The page may have been reconnecting when the others were told to forget the text."""
        subscriber.deliver(Parcel(blank_hello("")))
        subscriber.dismiss(TRY_AGAIN, NO_SERVER)

    async def converse(self, client: aiomqtt.Client) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_asking(client))
            async for message in client.messages:
                if bulletin := self._channel.read_bulletin(message.payload):
                    self.take(bulletin)
                await asyncio.sleep(0)  # A flood on the broker must not starve the viewers.

    def request(self) -> RelayRequest:
        now, challenge = asyncio.get_running_loop().time(), secrets.token_hex(8)
        self._forget_challenges(now - self._patience)
        self._challenges[challenge] = now
        lacking = [hearing for hearing, feed in self.feeds.items() if feed.is_lacking]
        return RelayRequest(challenge, self._position, lacking)

    def take(self, bulletin: Bulletin) -> None:
        (stream, number), (our_stream, our_number) = bulletin.position, self._position
        body = bulletin.body
        asked = self._when_asked(body) if isinstance(body, Heartbeat) else None
        if not (number > our_number if stream == our_stream else asked):
            return  # It is a repeat, or nothing shows that it is of the present.
        if bulletin.position != (our_stream, our_number + 1):
            self._withdraw()  # What was missed may have been a seal.
        self._position = bulletin.position
        if isinstance(body, Heartbeat):
            self._honour(body.passes)
        elif feed := self.feeds.get(body.hearing):
            feed.take(body)
        if asked:
            self._renew(asked)

    async def _keep_asking(self, client: aiomqtt.Client) -> None:
        while True:
            await client.publish(self._channel.up, self._channel.encrypt_request(self.request()))
            await asyncio.sleep(_ASKING_SECONDS)

    def _when_asked(self, heartbeat: Heartbeat) -> float | None:
        earliest = asyncio.get_running_loop().time() - self._patience
        times = (self._challenges.get(challenge, earliest) for challenge in heartbeat.challenges)
        return max((time for time in times if time > earliest), default=None)

    def _forget_challenges(self, through: float) -> None:
        self._challenges = {c: time for c, time in self._challenges.items() if time > through}

    def _honour(self, passes: dict[str, Pass]) -> None:
        self._passes = passes
        self.admissions.enforce(passes.__contains__)
        hearings = {each.hearing for each in passes.values()}
        for hearing in self.feeds.keys() - hearings:
            self.feeds.pop(hearing).withdraw()
        self.feeds |= {new: RelayFeed(new) for new in hearings - self.feeds.keys()}

    def _renew(self, asked: float) -> None:
        if self._lease:
            self._lease.cancel()
        else:
            logger.info("The server answers")
        self._lease = asyncio.get_running_loop().call_at(asked + self._patience, self._lapse)
        self._vouched_at = asked
        self._forget_challenges(asked)
        self._announce()

    def _lapse(self) -> None:
        logger.warning("The server has not answered for %g s: no text is served", self._patience)
        self._withdraw()
        for viewer in self.admissions:
            viewer.dismiss(TRY_AGAIN, NO_SERVER)
        self._lease, self._position, self._passes, self.feeds = None, _NOWHERE, {}, {}
        self._announce()

    def _withdraw(self) -> None:
        for feed in self.feeds.values():
            feed.withdraw()

    def _announce(self) -> None:
        self._changed.set()
        self._changed.clear()
