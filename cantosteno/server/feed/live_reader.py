"""Reads a live hearing as one role. It can change nothing."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Literal, TypeVar

from cantosteno.decoders.model import Model
from cantosteno.hearing.learning import offers
from cantosteno.hearing.settings import speakers_of
from cantosteno.hearing.tail import Privacy
from cantosteno.lexicon.name_forms import Form
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Edited, Rule
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read import contents, provenance
from cantosteno.record.read.contents import Landmark
from cantosteno.record.read.delay import Release
from cantosteno.record.read.gaps import (
    LATEST_EVENTS,
    Surroundings,
    events_around,
    latest_strokes,
    surroundings_of,
)
from cantosteno.record.read.name_places import NamePlace
from cantosteno.record.read.search import Found, Match
from cantosteno.record.read.views import View
from cantosteno.record.roles import EDITORS, OFFICERS, RIGHTS, WRITERS, Role, check_role
from cantosteno.record.state.audio import AudioState
from cantosteno.record.state.history import History, Standing
from cantosteno.record.state.marks import QUESTION
from cantosteno.record.state.timeline import Timeline
from cantosteno.record.store.reading import hash_of, read_latest, read_some
from cantosteno.record.tokens import ENDLESS, ID_STEP, Token
from cantosteno.server.feed.audience import lines_message
from cantosteno.server.feed.client_messages import LinesWanted
from cantosteno.server.feed.feed import Feed
from cantosteno.server.feed.messages import Lines, Moves, Status
from cantosteno.server.feed.status import status_for
from cantosteno.server.feed.subscribers import Subscriber
from cantosteno.steno import Stroke

Item = TypeVar("Item")


class LiveReader:
    """The server's `Reader`, with the further questions that only the court's own roles may ask."""

    def __init__(
        self, role: Role, feed: Feed, history: History, theory: Theory, path: Path
    ) -> None:
        self.role, self.theory = role, theory
        self._feed, self._history, self._path = feed, history, path

    @property
    def created(self) -> int:
        """When the hearing was opened."""
        return self._history.created

    @property
    def timeline(self) -> Timeline:
        """With what is not yet synced, so that going off the record silences sound at once."""
        return self._history.timeline

    @property
    def audio(self) -> AudioState:
        """With what is not yet synced, so that no piece is stored over another."""
        return self._for_editors().transcript.audio

    def view(self) -> View:
        return self._feed.view(self.role)

    def current_id(self, token_id: int) -> int:
        return self._feed.transcript.current_id(token_id)

    def status(self) -> Status:
        return status_for(self.view(), self._feed.health)

    @property
    def pages(self) -> PageLayout:
        return self._feed.layout

    async def lines(self, wanted: LinesWanted) -> Lines:
        view = self.view()
        at = view.layout.first_on_page(wanted.page) if wanted.page else self.current_id(wanted.at)
        return lines_message(view, view.near(at, wanted.before, wanted.after))

    async def moves(self, end: int) -> Moves:
        return await self._feed.audience_of(self.role).moves_before(end)

    def joined(self, subscriber: Subscriber, wants_older: bool) -> AbstractContextManager[None]:
        return self._feed.joined(subscriber, self.role, wants_older)

    @property
    def released(self) -> Release:
        return self._feed.released_to(self.role)

    async def find(self, pattern: re.Pattern[str]) -> Found:
        return await self._feed.finder.find(self.role, pattern)

    async def landmarks(self) -> list[Landmark]:
        return await self._feed.finder.landmarks(self.role)

    async def places(self, rule: Rule) -> tuple[list[Match], list[Match]]:
        """Those that a global would change, and those that cross an edge."""
        return await self._feed.finder.places(self.role, rule)

    async def name_places(self, forms: tuple[Form, ...]) -> list[NamePlace]:
        check_role(self.role, OFFICERS)
        return await self._feed.finder.name_places(self.role, [forms])

    async def nearest(
        self, kind: Literal["doubt", "question"], to: int, backwards: bool
    ) -> int | None:
        """To an editor, a near miss of an anonymised name is a doubt too."""
        view, to = self.view(), self.current_id(to)
        if kind == "question" and (labels := self._question_labels()):
            return contents.nearest_labelled(view, labels | {QUESTION}, to, backwards)
        found = contents.nearest(view, kind, to, backwards)
        orders = [order.forms for order in view.restrictions.orders.values()]
        if kind == "doubt" and orders and self.role in EDITORS:
            start, end = (found or 0, to) if backwards else (to, found or ENDLESS)
            places = await self._feed.finder.name_places(self.role, orders, start, end)
            misses = [p.match.first for p in places if not p.form and start < p.match.first < end]
            return (max if backwards else min)(misses, default=found)
        return found

    def _question_labels(self) -> set[str]:
        """What this hearing calls the question, where that is not what the theory calls it."""
        usual, own = speakers_of(self.theory), self._feed.transcript.settings.speakers
        return {label for stroke, label in own.items() if usual.get(stroke) == QUESTION}

    def in_turns(self, items: Iterable[Item]) -> AsyncIterator[tuple[View, Item]]:
        """Each item with the view as it then stands, giving way to strokes."""
        return self._feed.finder.viewed(self.role, items)

    async def provenance(
        self, first: int, last: int
    ) -> tuple[list[provenance.TapeLine], list[provenance.EditLine]]:
        ends = first, last
        numbers = provenance.events_behind(self.view(), self._history, *map(self.current_id, ends))
        events, view = await asyncio.to_thread(read_some, self._path, numbers), self.view()
        first, last = map(self.current_id, ends)
        events = provenance.with_recovered(view, self._history, events, first, last)
        tape = provenance.tape(view, events, self.theory.layout, first, last)
        return tape, provenance.edits(view, self._history, first, last, events)

    async def surroundings(self, gap_id: int) -> Surroundings:
        """What was written on either side of a gap, by which to find it in recovered notes."""
        check_role(self.role, WRITERS)
        numbers = events_around(self.view(), gap_id)
        events = await asyncio.to_thread(read_some, self._path, numbers)
        return surroundings_of(self.view(), self._for_editors(), gap_id, events)

    async def latest_strokes(self) -> list[Stroke]:
        """By which to find how far into some notes the hearing has got."""
        check_role(self.role, WRITERS)
        events = await asyncio.to_thread(read_latest, self._path, LATEST_EVENTS)
        return latest_strokes(events, self.view().rights.off_record)

    async def hash_of(self, event: int) -> str:
        return (await asyncio.to_thread(hash_of, self._path, event)).hex()

    def edit(self, event: int) -> Edited:
        return self._for_editors().edits[event]

    def corrected_word(self, event: int, model: Model) -> Sequence[Token]:
        edit = self._for_editors().edits.get(event)
        if not (edit and edit.was):
            return ()
        start, end = edit.was[0].id - 4 * ID_STEP, edit.was[-1].id + 4 * ID_STEP
        return offers.corrected_word(edit, [*self.view().tokens(max(0, start), end)], model)

    def standing_globals(self) -> list[Standing]:
        """One whose first places are off the record holds words from there."""
        history, privacy = self._for_editors(), Privacy("counsel", RIGHTS[self.role].off_record)
        standing = history.rules.values()
        return [each for each in standing if privacy.may_use_global(history.transcript, each)]

    def job_entries(self, privacy: Privacy | None = None) -> dict[str, str]:
        """Those that the role may see, or only those that text of some privacy may use."""
        history, may_see = self._for_editors(), RIGHTS[self.role].off_record

        def is_hidden(token: Token) -> bool:
            is_usable = not privacy or privacy.may_use(Privacy.within(history.transcript, token))
            return token.off_record > may_see or not is_usable

        hidden = history.entries_from(is_hidden)
        return {outline: text for outline, text in history.entries.items() if outline not in hidden}

    def _for_editors(self) -> History:
        check_role(self.role, EDITORS)
        return self._history
