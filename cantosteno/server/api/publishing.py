"""Certifying a transcript, and exporting it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import Query, Request, Response
from msgspec import structs
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, SecretStr

from cantosteno.errors import ForbiddenError
from cantosteno.exports import request as exports
from cantosteno.exports.counts import Count
from cantosteno.exports.making import Counted, Export, count_hearing, export_hearing
from cantosteno.exports.signed import sign_hearing
from cantosteno.hearing.commands.directing import Certify
from cantosteno.record.events import Certified
from cantosteno.record.pages.wording import printed
from cantosteno.record.read.delay import Release
from cantosteno.record.roles import RIGHTS, Role
from cantosteno.record.settings import Margin
from cantosteno.server.api.reading import Cited, cited_at
from cantosteno.server.api.shared.callers import Anyone, Caller, Editor, Reporter
from cantosteno.server.api.shared.common import Body, Id, Name, Text, router_for
from cantosteno.server.api.shared.struct_bodies import body_like
from cantosteno.server.queues import LONGEST_QUEUE
from cantosteno.server.workers import in_worker

router = router_for("Publishing")

_MOST_LISTED = 500
_MOST_PAGES = 2000  # More could take the memory that the hearings need.
_Made = TypeVar("_Made", Export, Counted)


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


class Extent(Body):
    model_config = ConfigDict(strict=False)  # A query has only strings.

    role: Role | None = Field(None, description="A more restricted role's copy.")
    day: Id | None = None
    witness: Text = Field("", description="Words from the witness's heading.")
    pages: Text = Field("", description="12, 12-30 or 12-.")
    revision: Id | None = None


class Wanted(Extent):
    format: exports.Format = "pdf"
    margin: Margin | None = Field(None, description="Unless it is the hearing's, citations differ.")
    indexes: bool = True
    condensed: bool = Field(False, description="For `pdf`: four pages to a sheet.")
    reflow: bool = Field(False, description="For `docx`: whole paragraphs, with styles.")


class CertifiersKey(Body):
    """It is used for this one request, and is neither stored nor logged."""

    key: Base64Bytes = Field(
        max_length=exports.LARGEST_KEY, strict=False, repr=False, description="A PKCS#12 file."
    )
    password: SecretStr = Field(SecretStr(""), max_length=1000, strict=False)


class DayCount(body_like(Count, "DayCount")):  # type: ignore[misc]
    """The last has no `day`, and is the total."""


@router.get("/hearings/{hearing}/certificates")
async def list_certificates(caller: Editor) -> Certification:
    """The revisions so far, and what is still unresolved."""
    layout = caller.reader.view().layout
    transcript = layout.transcript
    certificates = [await _described(caller, each) for each in list(transcript.certificates)]
    unresolved, places = transcript.marks["unresolved"], []
    for token in map(transcript.tokens.__getitem__, unresolved[:_MOST_LISTED]):
        reasons: list[str] = [*token.flags] if token.kind == "text" else [token.kind]
        text, cited = printed(token.text, token.kind), cited_at(token.id, layout)
        places.append(Unresolved(id=token.id, text=text, reasons=reasons, **cited))
    return Certification(certificates=certificates, unresolved=len(unresolved), places=places)


@router.post("/hearings/{hearing}/certificates", status_code=201)
async def certify(caller: Reporter, signature: Signature) -> Certificate:
    """It freezes the pages. Certifying again after corrections makes a revision with errata."""
    done = await caller.execute(Certify(signature.certifier, signature.accept))
    certificates = caller.reader.view().layout.transcript.certificates
    return await _described(
        caller, next(each for each in certificates if each.number == done.event)
    )


@router.get("/hearings/{hearing}/export", response_class=Response)
async def export(caller: Anyone, request: Request, wanted: Annotated[Wanted, Query()]) -> Response:
    """The transcript as a file, for a link with the right to save."""
    return _file(await made_for(caller, request, wanted, export_hearing), wanted.format)


@router.post("/hearings/{hearing}/export", response_class=Response)
async def export_signed(
    caller: Reporter, request: Request, wanted: Annotated[Wanted, Query()], given: CertifiersKey
) -> Response:
    """A certified PDF, signed with the certifier's key. It changes nothing on the server."""
    key = exports.SigningKey(given.key, given.password.get_secret_value())
    return _file(await made_for(caller, request, wanted, partial(sign_hearing, key)), wanted.format)


@router.get("/hearings/{hearing}/counts")
async def count(
    caller: Anyone, request: Request, extent: Annotated[Extent, Query()]
) -> list[DayCount]:
    """Each day's pages, lines and characters, for a link with the right to save."""
    made = await made_for(caller, request, extent, count_hearing)
    return [DayCount(**structs.asdict(each)) for each in made.counts]


async def made_for(
    caller: Caller,
    request: Request,
    extent: Extent,
    make: Callable[[Path, exports.ExportRequest, Release | None], _Made],
) -> _Made:
    live, role = caller.hearing, extent.role or caller.link.role
    asked = exports.ExportRequest("json", role, most_pages=_MOST_PAGES)
    asked = asked._replace(**dict(extent))._replace(role=role)
    # The public cannot fill the queue that the court needs.
    async with request.app.state.exports.turn(
        LONGEST_QUEUE // (1 + (caller.link.role == "public"))
    ):
        while True:  # A seal made meanwhile must be in it.
            _check_rights(caller, role)
            # The court's own copy for the public does not wait for the feed to be on.
            released = caller.reader.released if caller.link.role == role else None
            made = await in_worker(partial(make, live.path, asked, released))
            _check_rights(caller, role)
            if await live.is_restricted_as(made.restrictions):
                return made


def _file(made: Export, format_: exports.Format) -> Response:
    return as_download(made, exports.FILE_TYPES[format_][1])


def as_download(made: Export, media_type: str) -> Response:
    """A program that knows only `filename` gets the name without its Chinese."""
    plain = made.name.encode("ascii", "ignore").decode().lstrip("-_")
    saving = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(made.name)}"
    return Response(made.content, media_type=media_type, headers={"Content-Disposition": saving})


def _check_rights(caller: Caller, role: Role) -> None:
    link = caller.registry.links.with_id(caller.link.id)
    if not link or not link.may_save:
        raise ForbiddenError("this link has no right to save", code="may-not-save")
    own, other = RIGHTS[link.role], RIGHTS[role]
    if not (set(own.bound_by) <= set(other.bound_by) and set(own.fields) >= set(other.fields)):
        raise ForbiddenError(f"this link may not have the {role}'s copy", code="not-this-copy")
    if link.role == "public" and not caller.hearing.settings.public:
        raise ForbiddenError("the public feed is off", code="feed-off")


async def _described(caller: Caller, certificate: Certified) -> Certificate:
    return Certificate(
        revision=certificate.revision,
        certifier=certificate.certifier,
        time=certificate.time,
        hash=await caller.reader.hash_of(certificate.number),
        unresolved=certificate.unresolved,
        errata=len(certificate.errata),
    )
