"""The practice pages' questions. One worker process answers them, and nothing is stored."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field

from cantosteno.errors import CantostenoError, ForbiddenError, NoSuchHearingError, NotFoundError
from cantosteno.lexicon.theory import BUILT_IN_THEORIES, theory_path
from cantosteno.practice.dictation import LONGEST_DICTATION
from cantosteno.practice.repetition import ChordAttempt, ChordCard
from cantosteno.record.roles import WRITERS, check_role
from cantosteno.server import practice_work
from cantosteno.server.api.shared.common import Body, Name, Refusal, check_admitted, link_of
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.links import Link
from cantosteno.server.net.listener import vouch_for
from cantosteno.server.practice_work import HearingDictionaries
from cantosteno.server.queued_worker import QueuedWorker
from cantosteno.tomlfile import read_source

_BEARER = HTTPBearer(auto_error=False)
_LONGEST_SECONDS = 120
_LARGEST_BODY = 2**18  # A larger one would take long enough to parse to delay a stroke.
_MOST_STROKES = 2 * LONGEST_DICTATION
_MOST_CARDS = 200


class PracticeRoom:
    """`theories` gives them by name. If it `is_open`, no link is needed.

    With a `registry`, it is on a court's server, whose own theories always need a link: their
    briefs may have come from its transcripts.
    """

    def __init__(
        self,
        theories: Callable[[], Mapping[str, str | Path]],
        is_open: bool,
        registry: HearingRegistry | None = None,
    ) -> None:
        self._theories, self.is_open, self.registry = theories, is_open, registry
        self.has_writer = False  # The program itself reads a steno machine.
        self.worker = QueuedWorker("practice requests")

    def is_stranger(self, link: Link | None) -> bool:
        return self.registry is not None and link is None

    def theories(self, link: Link | None) -> Mapping[str, str | Path]:
        return {n: n for n in BUILT_IN_THEORIES} if self.is_stranger(link) else self._theories()


class _LearnerFirst(APIRoute):
    """Decides who may practise before the body is read."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_if_admitted(request: Request) -> Response:
            request.state.link = await _learners_link(request)
            if int(request.headers.get("content-length", 0)) > _LARGEST_BODY:
                raise CantostenoError("the body is larger than the limit of 256 KB", code="too-big")
            return await handle(request)

        return handle_if_admitted


async def _learners_link(request: Request) -> Link | None:
    room: PracticeRoom = request.app.state.practice
    if room.is_open and not (room.registry and await _BEARER(request)):
        return None
    link = await link_of(request)
    if link.role != "public":
        vouch_for(request.scope["state"])
        return link
    if not room.is_open:
        raise ForbiddenError("a public link is only for reading")
    return None


class _Learner:
    """One call, and the theory that it is about."""

    def __init__(self, room: PracticeRoom, source: str, hearing: LiveHearing | None) -> None:
        self._room, self._source, self.hearing = room, source, hearing

    async def ask(self, work: Callable[..., bytes | None], *arguments: object) -> Response:
        return await _answer(self._room, partial(work, self._source, *arguments))


async def _answer(room: PracticeRoom, work: Callable[[], bytes | None]) -> Response:
    if (answer := await room.worker.run(work, _LONGEST_SECONDS)) is None:
        raise NotFoundError("there is no such lesson")
    return Response(answer, media_type="application/json")


async def _learner(
    request: Request,
    theory: str = "default",
    hearing: Annotated[
        str, Query(description="For its reporter: the theory that it keeps, in place of `theory`.")
    ] = "",
) -> _Learner:
    room: PracticeRoom = request.app.state.practice
    link: Link | None = request.state.link
    if hearing:
        if not room.registry:
            raise NoSuchHearingError("this program has no hearings")
        if not link:
            raise ForbiddenError("only a hearing's own reporter may use its theory")
        check_admitted(link, hearing)
        check_role(link.role, WRITERS)
        live = await room.registry.hearing(hearing)
        return _Learner(room, live.reader(link.role).theory.source, live)
    if theory not in (known := await asyncio.to_thread(room.theories, link)):
        raise CantostenoError(
            f"theory: expected one of {', '.join(known)}", code="invalid", field="theory"
        )
    return _Learner(room, await asyncio.to_thread(read_source, theory_path(known[theory])), None)


Learner = Annotated[_Learner, Depends(_learner)]
Turn = Annotated[int, Field(ge=0, le=10**9, description="Each number gives other words.")]
Dictated = Annotated[str, Field(max_length=LONGEST_DICTATION)]

router = APIRouter(
    prefix="/practice",
    tags=["Practice"],
    route_class=_LearnerFirst,
    dependencies=[Depends(_BEARER)],
    responses={code: {"model": Refusal, "description": "Refused"} for code in ("4XX", 503)},
)


class PracticeTheories(BaseModel):
    theories: list[str] = Field(description="The usual one comes first.")
    reads_ports: bool = Field(description="The caller may use the WebSocket at `/port`.")
    has_writer: bool = Field(description="`cantosteno practice` has opened a steno machine.")


class WeakChords(Body):
    chords: list[Name] = Field(max_length=30)
    lessons: list[Name] = Field([], max_length=1000, description="Those that have been done.")
    turn: Turn = 0


class AttemptedChords(Body):
    attempts: list[dict[str, Any]] = Field(
        max_length=_MOST_CARDS, description="`steno`, `time`, and `recall`: again, hard or good."
    )
    cards: dict[str, dict[str, Any]] = Field(
        {}, max_length=_MOST_CARDS, description="By steno, as this route last gave them."
    )


class LookupQuery(Body):
    query: str = Field(max_length=200, description="Text, Jyutping or steno.")


class DictationText(Body):
    text: Dictated


class DictationStrokes(Body):
    dictation: Name = Field(description="A random name, so that no stroke is decoded twice.")
    strokes: str = Field(
        description="All so far, split by `/`, each as its physical keys with spaces between. "
        "An empty one is a pause, which settles the text."
    )

    def checked(self) -> tuple[str, str]:
        if self.strokes.count("/") >= _MOST_STROKES:
            detail = f"strokes: the limit is {_MOST_STROKES:,}"
            raise CantostenoError(detail, code="too-many", field="strokes", limit=_MOST_STROKES)
        return self.dictation, self.strokes


class FinishedDictation(DictationStrokes):
    text: Dictated


@router.get("/theories")
async def list_theories(request: Request) -> PracticeTheories:
    room: PracticeRoom = request.app.state.practice
    theories = await asyncio.to_thread(room.theories, link := request.state.link)
    return PracticeTheories(
        theories=[*theories], reads_ports=not room.is_stranger(link), has_writer=room.has_writer
    )


@router.get("/course")
async def get_course(learner: Learner) -> Response:
    """The lessons in order, every chord's meaning, and the passages for dictation."""
    return await learner.ask(practice_work.overview)


@router.get("/lessons/{name}")
async def get_lesson(learner: Learner, name: Name, turn: Turn = 0) -> Response:
    return await learner.ask(practice_work.lesson, name, turn)


@router.post("/review")
async def make_review(learner: Learner, weak: WeakChords) -> Response:
    """Exercises on these chords."""
    return await learner.ask(practice_work.review, weak.chords, weak.lessons, weak.turn)


@router.post("/cards")
async def schedule_cards(request: Request, given: AttemptedChords) -> Response:
    """When each attempted chord is next due."""
    try:
        attempts = msgspec.convert(given.attempts, list[ChordAttempt])
        cards = msgspec.convert(given.cards, dict[str, ChordCard])
    except msgspec.ValidationError as error:
        raise CantostenoError(f"cards: {error}", code="invalid", field="cards") from None
    return await _answer(request.app.state.practice, partial(practice_work.cards, attempts, cards))


@router.post("/lookup")
async def look_up(learner: Learner, wanted: LookupQuery, request: Request) -> Response:
    """With `hearing`, its job entries and its reporter's dictionaries count too."""
    dictionaries = HearingDictionaries()
    if live := learner.hearing:
        entries = live.reader(request.state.link.role).job_entries()
        data, files = request.app.state.practice.registry.config.data, []
        for file in live.settings.dictionaries_of(live.settings.reporter):
            with suppress(FileNotFoundError):
                status = await asyncio.to_thread((path := data / file.path).stat)
                files.append((file.shelf, path, status.st_ctime_ns))
        dictionaries = HearingDictionaries(tuple(entries.items()), tuple(files))
    return await learner.ask(practice_work.lookup, dictionaries, wanted.query)


@router.post("/phrases")
async def cut_into_phrases(learner: Learner, dictated: DictationText) -> Response:
    return await learner.ask(practice_work.phrases, dictated.text)


@router.post("/decode")
async def decode_dictation(learner: Learner, written: DictationStrokes) -> Response:
    """The end of what a hearing would make of these strokes."""
    return await learner.ask(practice_work.decode, *written.checked())


@router.post("/score")
async def score_dictation(learner: Learner, finished: FinishedDictation) -> Response:
    """Each place is right, the writer's slip, dropped, extra, or the decoder's error."""
    return await learner.ask(practice_work.score, *finished.checked(), finished.text)
