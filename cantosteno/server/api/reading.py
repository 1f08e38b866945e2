"""Reading, searching and finding one's way, each in the caller's own view."""

import asyncio
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.meanings import Style
from cantosteno.record import contents, provenance
from cantosteno.record.events import ENDLESS
from cantosteno.record.reading import read_some
from cantosteno.record.search import LONGEST_QUERY, Found, Match, query_pattern
from cantosteno.record.views import Stretch
from cantosteno.server.api.callers import Editor, Id, Reader, router_for
from cantosteno.server.orders import Place

router = router_for("Reading")

Citation = Callable[[int], tuple[int, int]]  # a token's page and line


class Cited(BaseModel):
    page: int
    line: int


class Hit(Cited):
    first: int
    last: int
    before: str
    text: str
    after: str


class Hits(BaseModel):
    count: int
    skipped: int
    hits: list[Hit]


class Landmark(Cited):
    id: int
    style: Style
    text: str


class Nearest(BaseModel):
    id: int | None


class Provenance(BaseModel):
    strokes: list[provenance.TapeLine]
    edits: list[provenance.EditLine]


class Sought(BaseModel):
    q: str = Field(max_length=LONGEST_QUERY)
    skip: Id | None = Field(None, description="If null, the last matches are given.")
    count: int = Field(50, ge=1, le=200)

    def pattern(self) -> re.Pattern[str]:
        if not self.q.strip():
            raise CantostenoError("there is nothing to search for")
        return query_pattern(self.q)

    def hits(self, found: Found, citation: Citation) -> Hits:
        skip = max(0, len(found) - self.count) if self.skip is None else self.skip
        hits = [hit_for(match, citation) for match in found.matches(skip, self.count)]
        return Hits(count=len(found), skipped=skip, hits=hits)


def hit_for(match: Match, citation: Citation) -> Hit:
    page, line = citation(match.first)
    return Hit(page=page, line=line, **match._asdict())


def cited(landmarks: Iterable[contents.Landmark], citation: Citation) -> list[Landmark]:
    places = ((mark, *citation(mark.id)) for mark in landmarks)
    return [Landmark(page=page, line=line, **mark._asdict()) for mark, page, line in places]


@router.get("/hearings/{hearing}/lines")
async def get_lines(visit: Reader, place: Annotated[Place, Query()]) -> Stretch:
    view = visit.view()
    return view.stretch(*place.span(view))


@router.get("/hearings/{hearing}/search")
async def search(visit: Reader, sought: Annotated[Sought, Query()]) -> Hits:
    """Variant, simplified, full-width and capital forms of a character are all alike."""
    feed = visit.sitting.feed
    found = await feed.finder.find(visit.link.role, sought.pattern())
    return sought.hits(found, feed.layout.citation)


@router.get("/hearings/{hearing}/contents")
async def get_contents(visit: Reader) -> list[Landmark]:
    """Days, witnesses, stages of examination, exhibits and notes."""
    feed = visit.sitting.feed
    return cited(await feed.finder.landmarks(visit.link.role), feed.layout.citation)


@router.get("/hearings/{hearing}/nearest/{kind}")
async def find_nearest(
    visit: Reader, kind: Literal["doubt", "question"], to: Id = ENDLESS, backwards: bool = False
) -> Nearest:
    """The next flag or untranslated stroke, or the next question, beyond a token."""
    return Nearest(id=contents.nearest(visit.view(), kind, to, backwards))


@router.get("/hearings/{hearing}/history")
async def get_history(visit: Editor, first: Id, last: Id) -> Provenance:
    """The strokes and edits behind the tokens from `first` to `last`."""
    sitting = visit.sitting
    numbers = provenance.events_behind(visit.view(), first, last)
    events, view = await asyncio.to_thread(read_some, sitting.path, numbers), visit.view()
    return Provenance(
        strokes=provenance.tape(view, events, sitting.hearing.theory.layout, first, last),
        edits=provenance.edits(view, sitting.hearing.history, first, last),
    )
