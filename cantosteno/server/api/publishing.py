"""Certifying a transcript, and exporting it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Annotated

from fastapi import HTTPException, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from cantosteno.exports import request as exports
from cantosteno.exports.making import export_hearing
from cantosteno.hearing.commands.directing import Certify
from cantosteno.record.events import Certified
from cantosteno.record.pages.breaking import printed
from cantosteno.record.roles import RIGHTS, Role
from cantosteno.record.settings import Margin
from cantosteno.server.api.callers import (
    Body,
    Editor,
    Id,
    Name,
    Reader,
    Reporter,
    Text,
    Visit,
    router_for,
)
from cantosteno.server.api.reading import Cited, cited_at
from cantosteno.server.workers import in_worker

router = router_for("Publishing")

_MOST_LISTED = 500
_MOST_WAITING = 8
_MOST_PAGES = 2000  # More could take the memory that the hearings need.


class Unresolved(Cited):
    id: int
    text: str
    reasons: list[str]


class Certificate(BaseModel):
    revision: int
    certifier: str
    time: int
    hash: str
    unresolved: int
    errata: int


class Certification(BaseModel):
    certificates: list[Certificate]
    unresolved: int
    places: list[Unresolved] = Field(description=f"The first {_MOST_LISTED}.")


class Signature(Body):
    certifier: Name
    accept: Id = Field(0, description="How many unresolved places may remain.")


class Wanted(Body):
    model_config = ConfigDict(strict=False)  # A query has only strings.

    format: exports.Format = "pdf"
    role: Role | None = Field(None, description="A more restricted role's copy.")
    day: Id | None = None
    witness: Text = Field("", description="Words from the witness's heading.")
    pages: Text = Field("", description="12, 12-30 or 12-.")
    revision: Id | None = None
    margin: Margin | None = Field(None, description="Unless it is the hearing's, citations differ.")
    indexes: bool = True


class ExportQueue:
    """One export is made at a time. The public's cannot fill the queue for the court's."""

    def __init__(self) -> None:
        self._turn, self.length = asyncio.Lock(), 0

    @asynccontextmanager
    async def turn(self, role: Role) -> AsyncIterator[None]:
        if self.length >= (_MOST_WAITING // 2 if role == "public" else _MOST_WAITING):
            raise HTTPException(429, "too many exports are waiting: try again shortly")
        self.length += 1
        try:
            async with self._turn:
                yield
        finally:
            self.length -= 1


@router.get("/hearings/{hearing}/certificates")
async def list_certificates(visit: Editor) -> Certification:
    """The revisions so far, and what is still unresolved."""
    layout = visit.reader.view().layout
    transcript = layout.transcript
    certificates = [await _described(visit, each) for each in list(transcript.certificates)]
    unresolved, places = transcript.marks["unresolved"], []
    for token in map(transcript.tokens.__getitem__, unresolved[:_MOST_LISTED]):
        reasons: list[str] = [*token.flags] if token.kind == "text" else [token.kind]
        text, cited = printed(token.text, token.kind), cited_at(token.id, layout)
        places.append(Unresolved(id=token.id, text=text, reasons=reasons, **cited))
    return Certification(certificates=certificates, unresolved=len(unresolved), places=places)


@router.post("/hearings/{hearing}/certificates", status_code=201)
async def certify(visit: Reporter, signature: Signature) -> Certificate:
    """It freezes the pages. Certifying again after corrections makes a revision with errata."""
    done = await visit.execute(Certify(signature.certifier, signature.accept))
    certificates = visit.reader.view().layout.transcript.certificates
    return await _described(visit, next(each for each in certificates if each.number == done.event))


@router.get("/hearings/{hearing}/export", response_class=Response)
async def export(visit: Reader, request: Request, wanted: Annotated[Wanted, Query()]) -> Response:
    """The transcript as a file, for a link with the right to save."""
    sitting, role = visit.sitting, wanted.role or visit.link.role
    asked = exports.ExportRequest(**dict(wanted))._replace(role=role, most_pages=_MOST_PAGES)
    async with request.app.state.exports.turn(visit.link.role):
        while True:  # A seal made meanwhile must be in it.
            _check_rights(visit, role)
            # The court's own copy for the public does not wait for the feed to be on.
            released = visit.reader.released if visit.link.role == role else None
            made = await in_worker(partial(export_hearing, sitting.path, asked, released))
            _check_rights(visit, role)
            sitting.recorder.check_running()  # A stopped sitting hears of no new seal.
            if made.restrictions == sitting.hearing.transcript.restrictions.version:
                break
            await sitting.recorder.synced()
    suffix, media_type = exports.FILE_TYPES[wanted.format]
    saving = {"Content-Disposition": f'attachment; filename="{sitting.name}-{role}.{suffix}"'}
    return Response(made.content, media_type=media_type, headers=saving)


def _check_rights(visit: Visit, role: Role) -> None:
    link = visit.court.links.with_id(visit.link.id)
    if not link or not link.may_save:
        raise HTTPException(403, "this link has no right to save")
    own, other = RIGHTS[link.role], RIGHTS[role]
    if not (set(own.bound_by) <= set(other.bound_by) and set(own.fields) >= set(other.fields)):
        raise HTTPException(403, f"this link may not have the {role}'s copy")
    if link.role == "public" and not visit.sitting.settings.public:
        raise HTTPException(403, "the public feed is off")


async def _described(visit: Visit, certificate: Certified) -> Certificate:
    return Certificate(
        revision=certificate.revision,
        certifier=certificate.certifier,
        time=certificate.time,
        hash=await visit.reader.hash_of(certificate.number),
        unresolved=certificate.unresolved,
        errata=len(certificate.errata),
    )
