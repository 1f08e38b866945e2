"""The relay's end. It holds text and links only while it can prove that they are current."""

import asyncio
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import aiomqtt

from cantosteno.relay.relay_feed import RelayFeed
from cantosteno.server.net.viewer_socket import TRY_AGAIN, UNAUTHORISED, ViewerSocket
from cantosteno.transport.relay_channel import (
    Bulletin,
    Heartbeat,
    Pass,
    Position,
    RelayChannel,
    RelayRequest,
)

logger = logging.getLogger(__name__)

NO_SERVER = "the relay has lost its server"
_ASKING_SECONDS = 0.5
_NOWHERE: Position = ("", 0)


class NoServerError(Exception):
    pass


class Upstream:
    """A heartbeat vouches for the text until `patience` seconds after its challenge was sent."""

    def __init__(self, channel: RelayChannel, patience: float) -> None:
        self._channel, self._patience = channel, patience
        self._position = _NOWHERE
        self._challenges: dict[str, float] = {}  # when each that is unanswered was sent
        self._vouched_at = 0.0
        self._lease: asyncio.TimerHandle | None = None
        self._changed = asyncio.Event()
        self._passes: dict[str, Pass] = {}
        self._admitted: dict[ViewerSocket, str] = {}  # each one's link
        self.galleries: dict[str, RelayFeed] = {}

    @property
    def is_current(self) -> bool:
        return self._lease is not None

    async def pass_for(self, link_id: str) -> Pass | None:
        """A link may be newer than the last heartbeat, so a refusal waits for the next."""
        asked = asyncio.get_running_loop().time()
        while self.is_current and link_id not in self._passes and self._vouched_at < asked:
            await self._changed.wait()
        if not self.is_current:
            raise NoServerError
        return self._passes.get(link_id)

    @contextmanager
    def admitted(self, viewer: ViewerSocket, link_id: str) -> Iterator[None]:
        """For as long as the link holds, and the server is heard."""
        self._admitted[viewer] = link_id
        try:
            yield
        finally:
            del self._admitted[viewer]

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
        lacking = [hearing for hearing, gallery in self.galleries.items() if gallery.is_lacking]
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
        elif gallery := self.galleries.get(body.hearing):
            gallery.take(body)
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
        for viewer, link_id in self._admitted.items():
            if link_id not in passes:
                viewer.dismiss(UNAUTHORISED, "this link is no longer valid here")
        hearings = {each.hearing for each in passes.values()}
        for hearing in self.galleries.keys() - hearings:
            self.galleries.pop(hearing).withdraw()
        self.galleries |= {new: RelayFeed(new) for new in hearings - self.galleries.keys()}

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
        for viewer in self._admitted:
            viewer.dismiss(TRY_AGAIN, NO_SERVER)
        self._lease, self._position, self._passes, self.galleries = None, _NOWHERE, {}, {}
        self._announce()

    def _withdraw(self) -> None:
        for gallery in self.galleries.values():
            gallery.withdraw()

    def _announce(self) -> None:
        self._changed.set()
        self._changed.clear()
