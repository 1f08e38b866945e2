"""Correcting text, and suggestions for a hearing's editor. Neither changes any record."""

from itertools import accumulate
from typing import Annotated

import msgspec
from fastapi import Request, Response
from pydantic import BaseModel, Field

from cantosteno.correctors.edits import (
    LONGEST_REQUEST,
    LONGEST_TERM,
    Correction,
    Language,
    SuggestedEdit,
)
from cantosteno.correctors.loading import Method
from cantosteno.errors import CantostenoError, ForbiddenError
from cantosteno.hearing.tail import Privacy
from cantosteno.record.pages.wording import spoken
from cantosteno.record.read.search import Match
from cantosteno.record.roles import RIGHTS
from cantosteno.server.api.reading import Hit, hit_for
from cantosteno.server.api.shared.callers import Editor, Participant, Registry
from cantosteno.server.api.shared.common import Body, Id, router_for
from cantosteno.server.corrections import Corrections
from cantosteno.server.feed.live_reader import LiveReader

router = router_for("Correcting")

_MOST_TERMS = 2000
_MOST_LINES = 200
_QUOTED = 8  # characters on each side of a suggestion


class Wording(Body):
    text: str = Field(max_length=LONGEST_REQUEST)
    terms: list[Annotated[str, Field(max_length=LONGEST_TERM)]] = Field(
        [], max_length=_MOST_TERMS, description="Names and terms to leave alone."
    )
    hearing: str | None = Field(None, description="Its names and terms are left alone too.")
    method: Method = "default"
    phases: bool = Field(False, description="For Korean: also give the text after each phase.")


class Extent(Body):
    first: Id
    last: Id
    language: Language = "yue"


class Suggestion(Hit):
    replacement: str = Field(description="To type over the token `first`.")
    alternatives: list[str]
    confidence: float
    alters_number: bool = Field(description="It would make or change a number, so check it.")


class Suggestions(BaseModel):
    suggestions: list[Suggestion]
    seen: int


@router.post("/correct/{language}", response_model=Correction)
async def correct(
    language: Language, wording: Wording, link: Participant, registry: Registry, request: Request
) -> Response:
    """Standard Chinese (zh), Cantonese (yue) or Korean (ko). A full queue gives 429."""
    terms = wording.terms
    if wording.hearing is not None:
        # What is left alone would show which names a hearing has, and some are anonymised.
        if not (link.admits_to(wording.hearing) and RIGHTS[link.role].history):
            raise ForbiddenError("only a hearing's own editors may use its names")
        reader = (await registry.hearing(wording.hearing)).reader(link.role)
        terms = [*terms, *_terms_of(reader, Privacy())]
    corrections: Corrections = request.app.state.corrections
    reply = await corrections.correct(language, wording.method, wording.text, terms, wording.phases)
    return Response(reply, media_type="application/json")


@router.post("/hearings/{hearing}/suggestions")
async def suggest(caller: Editor, extent: Extent, request: Request) -> Suggestions:
    """For settled characters that no person, dictionary or special code has spelt."""
    if extent.language == "ko":
        raise CantostenoError(
            "language: a hearing's text is yue or zh", code="invalid", field="language"
        )
    view = caller.reader.view()
    transcript = view.layout.transcript
    first, last = map(transcript.current_id, (extent.first, extent.last))
    if view.near(first, 0, _MOST_LINES)[1] <= last:
        raise CantostenoError(
            f"suggestions are for {_MOST_LINES} lines at most",
            code="too-many-lines",
            most=_MOST_LINES,
        )
    tokens = view.tokens(first, min(last, transcript.settled_through) + 1)
    pieces, seen = [*map(spoken, tokens)], transcript.event_count
    text = "".join(pieces)[:LONGEST_REQUEST]
    privacies = {token.id: Privacy.within(transcript, token) for token in tokens}
    by_end = dict(zip(reversed([*accumulate(map(len, pieces))]), reversed(tokens), strict=True))
    corrections: Corrections = request.app.state.corrections

    # Text of each privacy is corrected apart, with all that is more private blanked out.
    edits, unapplied = list[SuggestedEdit](), list[SuggestedEdit]()
    for privacy in set(privacies.values()):
        usable = "".join(
            piece if privacy.may_use(privacies[token.id]) else "\n" * len(piece)
            for token, piece in zip(tokens, pieces, strict=True)
        )[:LONGEST_REQUEST]
        terms = _terms_of(caller.reader, privacy)
        reply = await corrections.correct(extent.language, "default", usable, terms)
        correction = msgspec.json.decode(reply, type=Correction)
        ends = {end for end, token in by_end.items() if privacies[token.id] == privacy}
        edits += (edit for edit in correction.edits + correction.unapplied if edit.end in ends)
        unapplied += (edit for edit in correction.unapplied if edit.end in ends)

    suggestions = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        token = by_end[edit.end]
        if token.text == edit.original and token.spelt_by == "model":
            before = text[max(0, edit.start - _QUOTED) : edit.start].rpartition("\n")[2]
            after = text[edit.end : edit.end + _QUOTED].partition("\n")[0]
            match = Match(token.id, token.id, before, token.text, after)
            hit = hit_for(match, view.layout)
            suggestions.append(
                Suggestion(
                    **dict(hit),
                    replacement=edit.replacement,
                    alternatives=edit.alternatives,
                    confidence=edit.confidence,
                    alters_number=edit in unapplied,
                )
            )
    return Suggestions(suggestions=suggestions, seen=seen)


def _terms_of(reader: LiveReader, privacy: Privacy) -> list[str]:
    """Those that may sway text of this privacy."""
    transcript = reader.view().layout.transcript
    usable = (
        each for each in reader.standing_globals() if privacy.may_use_global(transcript, each)
    )
    return [
        *transcript.settings.names,
        *transcript.settings.terms,
        *reader.job_entries(privacy).values(),
        *(each.rule.replacement for each in usable),
    ]
