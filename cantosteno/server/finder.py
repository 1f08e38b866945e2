"""Looks through a hearing of any length, a little at a time, so that strokes go on."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from itertools import product
from typing import TypeVar

from cantosteno.errors import CantostenoError
from cantosteno.hearing.globals import fits, pattern_of
from cantosteno.record.contents import Landmark, landmark_at
from cantosteno.record.events import ENDLESS, Rule
from cantosteno.record.layout import Span
from cantosteno.record.search import Found, Match, Passage, Search, blocks_of
from cantosteno.record.views import Role, View
from cantosteno.server.pacing import paced

Item = TypeVar("Item")

_MOST_PLACES = 2000
_LIVE_LINES = 3  # They hold the longest that a global can find.
_UNLIKE_ROLES: tuple[Role, ...] = ("bench", "counsel", "public", "reporter")


class Finder:
    """An answer obeys every restriction made before it is returned, so send it before any await.

    `visibility` changes whenever text already written becomes more or less visible.
    """

    def __init__(self, view: Callable[[Role], View], visibility: Callable[[], object]) -> None:
        self._view, self._visibility = view, visibility
        self._search, self._is_stale = Search(), asyncio.Event()
        # A search holds a copy of the whole text, so each role has one at a time.
        self._turns = defaultdict[Role, asyncio.Lock](asyncio.Lock)

    def note(self, changed: Sequence[Span], is_recast: bool) -> None:
        self._search.forget(changed)
        if is_recast or len(changed) > 1:
            self._is_stale.set()

    async def keep_ready(self) -> None:
        while True:
            self._is_stale.clear()
            wanted = product(blocks_of(self._view("bench")), _UNLIKE_ROLES)
            async for block, role in paced(wanted, "indexing"):
                for turn in list(self._turns.values()):
                    async with turn:  # Whoever is waiting for an answer goes first.
                        pass
                self._search.read(self._view(role), block)
            await self._is_stale.wait()

    async def find(self, role: Role, pattern: re.Pattern[str]) -> Found:
        async with self._turns[role]:
            while True:
                visibility = self._visibility()
                blocks = self.viewed(role, blocks_of(self._view(role)))
                passages = [self._search.read(view, block) async for view, block in blocks]
                found = Found(passages, pattern)
                async for _ in paced(found.scanning, f"looking as {role}"):
                    pass
                if visibility == self._visibility():
                    return found

    async def places(self, role: Role, rule: Rule) -> list[Match]:
        """Those that a global would change. The live end is read last, so that none is missed."""
        transcript, places = self._view(role).layout.transcript, list[Match]()
        pattern, settled = pattern_of(rule), transcript.settled_through

        def consider(match: Match) -> None:
            if fits(rule, list(transcript.tokens.between(match.first, match.last + 1))):
                places.append(match)
            if len(places) > _MOST_PLACES:
                raise CantostenoError(
                    f"a global can change {_MOST_PLACES:,} places at most: find more words"
                )

        async for match in paced((await self.find(role, pattern)).matches(), f"looking as {role}"):
            if match.last <= settled:
                consider(match)
        view = self._view(role)
        live_end = Passage(view.tokens(view.near(settled, _LIVE_LINES, 0)[0], ENDLESS))
        for match in Found([live_end], pattern).matches():
            if match.last > settled and not (places and match.first <= places[-1].last):
                consider(match)
        return places

    async def landmarks(self, role: Role) -> list[Landmark]:
        while True:
            visibility, marks = self._visibility(), self._view(role).layout.transcript.marks
            starts = self.viewed(role, marks["landmark"][:])
            found = [landmark_at(view, start) async for view, start in starts]
            if visibility == self._visibility():
                return [*filter(None, found)]

    async def viewed(self, role: Role, items: Iterable[Item]) -> AsyncIterator[tuple[View, Item]]:
        """Each item, with the role's view as it then stands."""
        view, seen = self._view(role), 0
        async for item in paced(items, f"looking as {role}"):
            if seen != view.layout.transcript.event_count:
                view, seen = self._view(role), view.layout.transcript.event_count
            yield view, item
