"""Serves one hearing at a relay, from the messages that the server sends for the public."""

import asyncio
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from cantosteno.errors import UnavailableError
from cantosteno.record.read.contents import Landmark
from cantosteno.record.read.search import Found
from cantosteno.record.tokens import ENDLESS, ID_STEP
from cantosteno.relay.mirror import Mirror
from cantosteno.server.feed.client_messages import LinesWanted
from cantosteno.server.feed.messages import Hello, Lines, Moves, Parcel, Patch, Status
from cantosteno.server.feed.moves import MoveList
from cantosteno.server.feed.reading import scan
from cantosteno.server.feed.subscribers import LIVE_LINES, OLDER_LINES, Subscriber, Subscribers
from cantosteno.transport.relay_channel import News

NO_SERVER = "the relay has lost its server"
_STATUS_LASTS_SECONDS = 3  # Two of the feed's heartbeats.
_SECONDS_TO_CATCH_UP = 30

_decode = msgspec.json.Decoder(Hello | Status | Lines | Moves | Patch).decode


class NoServerError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(NO_SERVER)


def blank_hello(hearing: str) -> Hello:
    """It makes a viewer forget all that it holds, and tells it nothing."""
    return Hello(hearing, "public")


class RelayFeed:
    """A relay's `Reader`."""

    def __init__(self, hearing: str) -> None:
        self._hearing = hearing
        self._subscribers = Subscribers(
            "catching up at a relay", self._lines_before, self._moves_before
        )
        self._hello = blank_hello(hearing)
        self._moves = MoveList()
        self._status: Status | None = None
        self._status_time = 0.0
        self._mirror: Mirror | None = None
        self._extended = asyncio.Event()
        self._searching = asyncio.Lock()  # A search holds a copy of the whole text.

    @property
    def is_lacking(self) -> bool:
        return self._mirror is None

    @property
    def pages(self) -> Mirror:
        if not self._mirror:
            raise NoServerError
        return self._mirror

    async def lines(self, wanted: LinesWanted) -> Lines:
        # A token that moves stays after the same stroke.
        stroke = wanted.at if wanted.at == ENDLESS else wanted.at - wanted.at % ID_STEP
        mirror = await self._soon_reaching(0 if wanted.page else stroke)
        at = mirror.first_on_page(wanted.page) if wanted.page else self._moves.current_id(wanted.at)
        return Lines(**mirror.stretch(*mirror.near(at, wanted.before, wanted.after)))

    async def moves(self, end: int) -> Moves:
        await self._soon_reaching(end - 1)
        return self._moves.before(end)

    async def find(self, pattern: re.Pattern[str]) -> Found:
        async with self._searching:
            while True:  # A seal that arrives meanwhile brings a new mirror.
                mirror = await self._soon_reaching(0)
                found = await scan(mirror.search_texts(), pattern, "public")
                if mirror is self._mirror:
                    return found

    async def landmarks(self) -> list[Landmark]:
        return (await self._soon_reaching(0)).landmarks()

    @contextmanager
    def joined(self, subscriber: Subscriber, wants_older: bool) -> Iterator[None]:
        subscriber.deliver(Parcel(self._hello))
        if self._mirror:
            # An old status would tell the page that it is live while the server is silent.
            if self._status and time.monotonic() - self._status_time < _STATUS_LASTS_SECONDS:
                subscriber.deliver(Parcel(self._status))
            subscriber.deliver(Parcel(Lines(**self._mirror.stretch(self._live_start(), ENDLESS))))
        self._subscribers.add(subscriber, self._live_start(), wants_older)
        try:
            yield
        finally:
            self._subscribers.remove(subscriber)

    async def reaching(self, token_id: int) -> Mirror:
        """Wait until it has every line and move from there on. Use it before any other await."""
        at = min(token_id, ENDLESS - 1)
        while not (self._mirror and max(self._mirror.known_from, self._moves.known_from) <= at):
            await self._extended.wait()
        return self._mirror

    def take(self, news: News) -> None:
        if not news.messages:
            self.withdraw()
        is_greeting = False
        for message in map(_decode, news.messages):
            if isinstance(message, Hello) and not (news.is_recap and self._mirror):
                self._hello, self._mirror, is_greeting = message, Mirror(message.margin), True
                self._moves = MoveList(message.moved or (), message.moved_from or 0)
            if self._mirror:
                self._apply(message, self._mirror)
                # Older lines go only to those who want them.
                if is_greeting or isinstance(message, Status | Patch):
                    self._subscribers.send(Parcel(message))
        if is_greeting:
            self._subscribers.catch_up_afresh(self._live_start())

    def withdraw(self) -> None:
        """Forget the text, here and on every screen, since it may have been sealed."""
        if self._mirror:
            self._hello, self._mirror = blank_hello(self._hearing), None
            self._subscribers.send(Parcel(self._hello))

    def _apply(self, message: Hello | Status | Lines | Moves | Patch, mirror: Mirror) -> None:
        match message:
            case Status():
                self._status, self._status_time = message, time.monotonic()
            case Lines():
                mirror.extend(message.stretch)
                self._wake()
            case Moves():
                self._moves.extend(message)
                self._wake()
            case Patch():
                self._hello = replace(self._hello, patches=message.number)
                mirror.shift(message.shifts or ())
                for stretch in message.stretches:
                    mirror.replace(stretch)

    def _wake(self) -> None:
        self._extended.set()  # That wakes those who are waiting now.
        self._extended.clear()

    async def _soon_reaching(self, token_id: int) -> Mirror:
        try:
            async with asyncio.timeout(_SECONDS_TO_CATCH_UP):
                return await self.reaching(token_id)
        except TimeoutError:
            raise NoServerError from None

    def _live_start(self) -> int:
        return self._mirror.near(ENDLESS, LIVE_LINES, 0)[0] if self._mirror else 0

    async def _moves_before(self, end: int) -> Moves:
        await self.reaching(end - 1)
        return self._moves.before(end)

    async def _lines_before(self, end: int) -> Lines:
        mirror = await self.reaching(end - 1)
        return Lines(**mirror.stretch(mirror.near(end - 1, OLDER_LINES, 0)[0], end))
