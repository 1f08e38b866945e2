"""Looks through a hearing of any length, a little at a time, so that strokes go on."""

import asyncio
import re
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from itertools import product
from typing import TypeVar

from cantosteno.errors import CantostenoError
from cantosteno.hearing.checks import crosses_an_edge
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.globals import MOST_PLACES, fits, pattern_of
from cantosteno.lexicon.name_forms import Form
from cantosteno.record.events import Rule
from cantosteno.record.pages.layout import Span
from cantosteno.record.read.contents import Landmark, landmark_at
from cantosteno.record.read.name_places import NamePlace, NamePlaces
from cantosteno.record.read.search import (
    UNLIKE_ROLES,
    Found,
    Match,
    SearchIndex,
    SearchText,
    block_at,
    blocks_of,
)
from cantosteno.record.read.views import View
from cantosteno.record.roles import Role
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.feed.reading import scan
from cantosteno.server.net.pacing import give_way, paced

Item = TypeVar("Item")

_LIVE_LINES = 3  # They hold the longest that a global can find.


class Finder:
    """An answer obeys every restriction made before it is returned, so send it before any await."""

    def __init__(self, view: Callable[[Role], View], search: SearchIndex) -> None:
        self._view = view
        self._search, self._is_stale = search, asyncio.Event()
        self._name_places = NamePlaces()
        # A search holds a copy of the whole text, so each role has one at a time.
        self._turns = defaultdict[Role, asyncio.Lock](asyncio.Lock)

    def note(self, changed: Sequence[Span], is_recast: bool) -> None:
        self._search.forget(changed)
        if is_recast or len(changed) > 1:
            self._is_stale.set()

    async def keep_ready(self) -> None:
        while True:
            self._is_stale.clear()
            kept = {role: self._search.kept(self._view(role)) for role in UNLIKE_ROLES}
            lacking = [(at, role) for role, texts in kept.items() for at in _lacking_in(texts)]
            async for block, role in paced(sorted(lacking), "indexing"):
                for turn in list(self._turns.values()):
                    async with turn:  # Whoever is waiting for an answer goes first.
                        pass
                while self._search.read_part(self._view(role), block):
                    await give_way("indexing")
                self._search.read(self._view(role), block)
            await self._is_stale.wait()

    async def find(self, role: Role, pattern: re.Pattern[str]) -> Found:
        async with self._turns[role]:
            while True:
                earlier = self._view(role)
                found = await scan(await self._texts(role), pattern, role)
                if self._view(role).shows_all_of(earlier):
                    return found

    async def _texts(self, role: Role, blocks: slice = slice(None)) -> list[SearchText]:
        view = self._view(role)
        kept, numbers = self._search.kept(view)[blocks], blocks_of(view)[blocks]
        async for later, at in self.viewed(role, _lacking_in(kept)):
            kept[at] = self._search.read(later, numbers[at])
        return [text for text in kept if text]

    async def places(self, role: Role, rule: Rule) -> tuple[list[Match], list[Match]]:
        """Those that a global would change, and those that it may not, as they cross an edge.

        The live end is read last, so that none is missed.
        """
        transcript, places = self._view(role).layout.transcript, list[Match]()
        pattern, settled = pattern_of(rule), transcript.settled_through
        draft, crossing = Draft(transcript), list[Match]()

        def consider(match: Match) -> None:
            tokens = list(transcript.tokens.between(match.first, match.last + 1))
            if fits(rule, draft, tokens):
                places.append(match)
            elif crosses_an_edge(draft, tokens):
                crossing.append(match)
            if len(places) > MOST_PLACES:
                raise CantostenoError(
                    f"a global can change {MOST_PLACES:,} places at most: find more words",
                    code="too-many-places",
                    most=MOST_PLACES,
                )

        async for match in paced((await self.find(role, pattern)).matches(), f"looking as {role}"):
            if match.last <= settled:
                consider(match)
        view = self._view(role)
        live_end = SearchText(view.tokens(view.near(settled, _LIVE_LINES, 0)[0], ENDLESS))
        for match in Found([live_end], pattern).matches():
            if match.last > settled and not (places and match.first <= places[-1].last):
                consider(match)
        return places, crossing

    async def name_places(
        self, role: Role, orders: Sequence[tuple[Form, ...]], start: int = 0, end: int = ENDLESS
    ) -> list[NamePlace]:
        """Where these forms are, and the near misses that still wait, in and near this range."""
        view = self._view(role)
        blocks = slice(max(0, block_at(start) - 1), block_at(min(end, view.horizon)) + 2)
        passages = await self._texts(role, blocks)
        listed, found = view.layout.transcript.settings.names, list[NamePlace]()
        async for forms, index in paced(
            product(orders, range(len(passages))), f"looking as {role}"
        ):
            found += self._name_places.within(passages, index, forms, listed)
        in_force = {order.forms for order in view.restrictions.orders.values()}.issuperset(orders)
        return [
            place
            async for view, place in self.viewed(role, sorted(found, key=lambda each: each.match))
            if place.counts_in(view.layout.transcript)
            if place.form or not in_force or view.is_near_miss(place.match.first)
        ]

    async def landmarks(self, role: Role) -> list[Landmark]:
        while True:
            earlier = self._view(role)
            starts = self.viewed(role, earlier.layout.transcript.marks["landmark"][:])
            found = [landmark_at(view, start) async for view, start in starts]
            if self._view(role).shows_all_of(earlier):
                return [*filter(None, found)]

    async def viewed(self, role: Role, items: Iterable[Item]) -> AsyncIterator[tuple[View, Item]]:
        """Each item, with the role's view as it then stands."""
        view, seen = self._view(role), 0
        async for item in paced(items, f"looking as {role}"):
            if seen != view.layout.transcript.event_count:
                view, seen = self._view(role), view.layout.transcript.event_count
            yield view, item


def _lacking_in(texts: Sequence[SearchText | None]) -> list[int]:
    return [index for index, text in enumerate(texts) if not text]
