"""The routes for reading and searching, which the server and relays share."""

import re
from typing import Annotated, Any, NotRequired

from fastapi import Depends, Query, Request
from msgspec import UNSET, structs
from pydantic import BaseModel, Field

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.likeness import variant_groups
from cantosteno.lexicon.meanings import Style
from cantosteno.record.pages.layout import written_citation
from cantosteno.record.read.search import LONGEST_QUERY, Found, Match, query_pattern
from cantosteno.record.read.views import Stretch
from cantosteno.record.roles import Role
from cantosteno.server.api.shared.common import Holder, Id, check_admitted, router_for
from cantosteno.server.feed.client_messages import LinesWanted
from cantosteno.server.feed.reading import Citing, Feeds, Reader
from cantosteno.server.links import Link

router = router_for("Reading")


class Granted(BaseModel):
    id: str
    hearing: str = Field(description="Empty for the whole server's admin.")
    role: Role
    name: str
    may_save: bool
    expires: int = Field(description="In milliseconds since 1970.")

    @classmethod
    def of(cls, link: Link) -> "Granted":
        return cls(**structs.asdict(link))


class SeenStretch(Stretch):
    seen: NotRequired[int]  # for those who edit, who quote it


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


class Sought(BaseModel):
    q: str = Field(max_length=LONGEST_QUERY)
    skip: Id | None = Field(None, description="If null, the last matches are given.")
    count: int = Field(50, ge=1, le=200)

    def pattern(self) -> re.Pattern[str]:
        if not self.q.strip():
            raise CantostenoError("there is nothing to search for", code="empty-search")
        return query_pattern(self.q)

    def hits(self, found: Found, pages: Citing) -> Hits:
        skip = max(0, len(found) - self.count) if self.skip is None else self.skip
        hits = [hit_for(match, pages) for match in found.matches(skip, self.count)]
        return Hits(count=len(found), skipped=skip, hits=hits)


def hit_for(match: Match, pages: Citing) -> Hit:
    return Hit(**cited_at(match.first, pages), **match._asdict())


async def _reader(request: Request, hearing: str, link: Holder) -> Reader:
    check_admitted(link, hearing)
    feeds: Feeds = request.app.state.feeds
    return await feeds.reader(link, hearing)


_Reader = Annotated[Reader, Depends(_reader)]


@router.get("/me")
async def describe_link(link: Holder) -> Granted:
    return Granted.of(link)


@router.get("/variants")
def list_variants(_: Holder) -> list[str]:
    """The characters that a search takes as alike, so that a page can look for words itself."""
    return variant_groups()


@router.get("/hearings/{hearing}/lines")
async def get_lines(reader: _Reader, place: Annotated[LinesWanted, Query()]) -> SeenStretch:
    lines = await reader.lines(place)
    stretch = SeenStretch(start=lines.start, end=lines.end, lines=lines.lines)
    if lines.seen is not UNSET:
        stretch["seen"] = lines.seen
    return stretch


@router.get("/hearings/{hearing}/search")
async def search(reader: _Reader, sought: Annotated[Sought, Query()]) -> Hits:
    """Variant, simplified, full-width and capital forms of a character are all alike."""
    return sought.hits(await reader.find(sought.pattern()), reader.pages)


@router.get("/hearings/{hearing}/contents")
async def get_contents(reader: _Reader) -> list[CitedLandmark]:
    """Days, witnesses, stages of examination, exhibits and notes."""
    landmarks = await reader.landmarks()
    return [
        CitedLandmark(**cited_at(each.id, reader.pages), **each._asdict()) for each in landmarks
    ]
