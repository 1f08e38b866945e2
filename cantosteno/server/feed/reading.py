"""The one interface through which a hearing is read, at the server and at a relay alike."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Protocol

from cantosteno.record.read.contents import Landmark
from cantosteno.record.read.search import Found, SearchText
from cantosteno.record.roles import Role
from cantosteno.server.feed.admissions import Admissions
from cantosteno.server.feed.client_messages import LinesWanted, WritingMessage
from cantosteno.server.feed.messages import Lines, Message, Moves
from cantosteno.server.feed.subscribers import Subscriber
from cantosteno.server.links import Link
from cantosteno.server.net.pacing import paced


class Citing(Protocol):
    @property
    def margin(self) -> Sequence[str]: ...

    def citation(self, token_id: int) -> tuple[int, int]: ...


class Reader(Protocol):
    """Reads one hearing as one role.

    An answer obeys every restriction made before it is returned, so send it before any await.
    """

    @property
    def pages(self) -> Citing: ...

    async def lines(self, wanted: LinesWanted) -> Lines: ...

    async def moves(self, end: int) -> Moves:
        """The last stretch of them before this id. Ask only while a subscriber is joined."""

    async def find(self, pattern: re.Pattern[str]) -> Found: ...

    async def landmarks(self) -> list[Landmark]: ...

    def joined(self, subscriber: Subscriber, wants_older: bool) -> AbstractContextManager[None]: ...


class Keyboard(Protocol):
    """Takes the strokes that one connection sends."""

    async def take(self, message: WritingMessage, send: Callable[[Message], None]) -> None:
        """It may also `send` later, unasked, until it is closed."""

    def close(self) -> None: ...


class Feeds(Protocol):
    """All that the shared routes and the socket handler need of a server or a relay."""

    @property
    def admissions(self) -> Admissions: ...

    async def link_with(self, link_id: str) -> Link | None: ...

    async def reader(self, link: Link, hearing: str) -> Reader: ...

    async def keyboard(self, link: Link, hearing: str) -> Keyboard:
        """It is asked for only on behalf of a role that may write."""

    def turn_away(self, subscriber: Subscriber) -> None:
        """The hearing cannot be served now, and the subscriber should try again."""


async def scan(texts: Sequence[SearchText], pattern: re.Pattern[str], role: Role) -> Found:
    """Search a little at a time, so that strokes and other readers go on."""
    found = Found(texts, pattern)
    async for _ in paced(found.scanning, f"looking as {role}"):
        pass
    return found
