"""Reading, searching and finding one's way, each in the caller's own view."""

import asyncio
from typing import Annotated, Literal

from fastapi import Query
from pydantic import BaseModel, Field

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.meanings import Style
from cantosteno.record import contents, provenance
from cantosteno.record.events import ENDLESS
from cantosteno.record.reading import read_some
from cantosteno.record.search import LONGEST_QUERY, Match, query_pattern
from cantosteno.record.views import Stretch, View
from cantosteno.server.api.callers import Editor, Id, Reader, router_for
from cantosteno.server.orders import Place

router = router_for("Reading")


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


def hit_for(view: View, match: Match) -> Hit:
    page, line = view.layout.citation(match.first)
    return Hit(page=page, line=line, **match._asdict())


@router.get("/hearings/{hearing}/lines")
async def get_lines(visit: Reader, place: Annotated[Place, Query()]) -> Stretch:
    view = visit.view()
    return view.stretch(*place.span(view))


@router.get("/hearings/{hearing}/search")
async def search(
    visit: Reader,
    q: Annotated[str, Query(max_length=LONGEST_QUERY)],
    skip: Annotated[Id | None, Field(description="If null, the last matches are given.")] = None,
    count: Annotated[int, Query(ge=1, le=200)] = 50,
) -> Hits:
    """Variant, simplified, full-width and capital forms of a character are all alike."""
    if not q.strip():
        raise CantostenoError("there is nothing to search for")
    found = await visit.sitting.feed.find(visit.link.role, query_pattern(q))
    view, skip = visit.view(), max(0, len(found) - count) if skip is None else skip
    hits = [hit_for(view, match) for match in found.matches(skip, count)]
    return Hits(count=len(found), skipped=skip, hits=hits)


@router.get("/hearings/{hearing}/contents")
async def get_contents(visit: Reader) -> list[Landmark]:
    """Days, witnesses, stages of examination, exhibits and notes."""
    view = visit.view()
    cited = ((mark, *view.layout.citation(mark.id)) for mark in contents.landmarks(view))
    return [Landmark(page=page, line=line, **mark._asdict()) for mark, page, line in cited]


@router.get("/hearings/{hearing}/nearest/{kind}")
async def find_nearest(
    visit: Reader, kind: Literal["doubt", "question"], to: Id = ENDLESS, backwards: bool = False
) -> Nearest:
    """The next flag or untranslated stroke, or the next question, beyond a token."""
    fits = contents.is_doubtful if kind == "doubt" else contents.is_question
    return Nearest(id=contents.nearest(visit.view(), fits, to, backwards))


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
