"""The landmarks in a role's view: days, witnesses, stages, exhibits, questions and doubts."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from cantosteno.lexicon.meanings import Style
from cantosteno.record.breaking import label, printed
from cantosteno.record.events import ENDLESS, Token
from cantosteno.record.layout import Span
from cantosteno.record.views import View

QUESTION = "問"


class Landmark(NamedTuple):
    id: int
    style: Style
    text: str


def landmarks(view: View) -> list[Landmark]:
    """Every paragraph that is not speech."""
    transcript, found = view.layout.transcript, []
    for start, end in pairwise([*transcript.paragraphs, ENDLESS]):
        opener = transcript.tokens[start]
        if opener.style != "speech" and not opener.off_record:
            tokens = [token for token in view.tokens(start, end) if not token.off_record]
            if (text := wording(tokens)) and tokens[0].kind != "withheld":
                found.append(Landmark(start, opener.style, text))
    return found


def wording(tokens: list[Token]) -> str:
    """With one sign for each run that is withheld."""
    kinds = [None, *(token.kind for token in tokens)]
    return "".join(
        label(token.speaker) + printed(token.text, token.kind)
        for token, before in zip(tokens, kinds, strict=False)
        if not token.kind == before == "withheld"
    ).strip()


def days(view: View) -> list[Span]:
    starts = [day for day in view.layout.transcript.days if day <= view.horizon]
    return list(pairwise([0, *starts, ENDLESS]))


def witnesses(view: View) -> Iterator[tuple[str, Span]]:
    """Each runs until the witness is excused, or the next is called."""
    marks = [mark for mark in landmarks(view) if mark.style in ("witness", "excused")]
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        if mark.style == "witness":
            end = following.id + (following.style == "excused") if following else ENDLESS
            yield mark.text, (mark.id, end)


def is_doubtful(token: Token) -> bool:
    return bool(token.text) and (bool(token.flags) or token.kind == "raw")


def is_question(token: Token) -> bool:
    return token.speaker == QUESTION


def unresolved(view: View) -> list[Token]:
    """What a certifier must know of: flags, untranslated strokes and gaps."""
    tokens = view.tokens(0, ENDLESS)
    suspects = [token for token in tokens if token.flags or token.kind != "text"]
    return [t for t in suspects if not t.off_record and (t.kind == "gap" or is_doubtful(t))]


def nearest(view: View, fits: Callable[[Token], bool], start: int, backwards: bool) -> int | None:
    """The id of the first token beyond `start` that fits, as this role sees it."""
    transcript = view.layout.transcript
    for token in filter(
        fits, transcript.backwards(start) if backwards else transcript.between(start + 1)
    ):
        if not token.off_record and any(map(fits, view.tokens(token.id, token.id + 1))):
            return token.id
    return None
