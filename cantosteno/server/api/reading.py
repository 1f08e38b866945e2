"""Reading, searching and finding one's way, each in the caller's own view."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, Protocol

from fastapi import Query
from pydantic import BaseModel, Field

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.meanings import Style
from cantosteno.record.events import ENDLESS
from cantosteno.record.pages.layout import written_citation
from cantosteno.record.read import contents, provenance
from cantosteno.record.read.search import LONGEST_QUERY, Found, Match, query_pattern
from cantosteno.record.read.views import Stretch
from cantosteno.server.api.callers import Editor, Id, Reader, router_for
from cantosteno.server.feed.client_messages import LinesWanted

router = router_for("Reading")


class Citing(Protocol):
    @property
    def margin(self) -> Sequence[str]: ...

    def citation(self, token_id: int) -> tuple[int, int]: ...


class Cited(BaseModel):
    page: int
    line: int
    citation: str = Field(description="As it is printed: 12:3, or 12C with a margin of letters.")


def cited_at(token_id: int, pages: Citing) -> dict[str, Any]:
    """The fields of `Cited`."""
    page, line = pages.citation(token_id)
    return {"page": page, "line": line, "citation": written_citation(page, line, pages.margin)}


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


class CitedLandmark(Cited):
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

    def hits(self, found: Found, pages: Citing) -> Hits:
        skip = max(0, len(found) - self.count) if self.skip is None else self.skip
        hits = [hit_for(match, pages) for match in found.matches(skip, self.count)]
        return Hits(count=len(found), skipped=skip, hits=hits)


def hit_for(match: Match, pages: Citing) -> Hit:
    return Hit(**cited_at(match.first, pages), **match._asdict())


def cited(landmarks: Iterable[contents.Landmark], pages: Citing) -> list[CitedLandmark]:
    return [CitedLandmark(**cited_at(mark.id, pages), **mark._asdict()) for mark in landmarks]


@router.get("/hearings/{hearing}/lines")
async def get_lines(visit: Reader, place: Annotated[LinesWanted, Query()]) -> Stretch:
    view = visit.reader.view()
    return view.stretch(*place.span(view))


@router.get("/hearings/{hearing}/search")
async def search(visit: Reader, sought: Annotated[Sought, Query()]) -> Hits:
    """Variant, simplified, full-width and capital forms of a character are all alike."""
    return sought.hits(await visit.reader.find(sought.pattern()), visit.reader.view().layout)


@router.get("/hearings/{hearing}/contents")
async def get_contents(visit: Reader) -> list[CitedLandmark]:
    """Days, witnesses, stages of examination, exhibits and notes."""
    return cited(await visit.reader.landmarks(), visit.reader.view().layout)


@router.get("/hearings/{hearing}/nearest/{kind}")
async def find_nearest(
    visit: Reader, kind: Literal["doubt", "question"], to: Id = ENDLESS, backwards: bool = False
) -> Nearest:
    """The next flag or untranslated stroke, or the next question, beyond a token."""
    return Nearest(id=await visit.reader.nearest(kind, to, backwards))


@router.get("/hearings/{hearing}/history")
async def get_history(visit: Editor, first: Id, last: Id) -> Provenance:
    """The strokes and edits behind the tokens from `first` to `last`."""
    strokes, edits = await visit.reader.provenance(first, last)
    return Provenance(strokes=strokes, edits=edits)
