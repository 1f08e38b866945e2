"""The landmarks in a role's view: days, witnesses, stages, exhibits, questions and doubts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import filterfalse, islice, pairwise
from typing import Literal, NamedTuple

from cantosteno.lexicon.meanings import Style
from cantosteno.record.pages.layout import Span
from cantosteno.record.pages.wording import wording
from cantosteno.record.read.views import View
from cantosteno.record.state.marks import Mark, marks_of
from cantosteno.record.tokens import ENDLESS

_MOST_PARAGRAPHS = 500  # Labels have no index, and reading a whole trial would hold up strokes.


class Landmark(NamedTuple):
    id: int
    style: Style
    text: str


def landmark_at(view: View, start: int) -> Landmark | None:
    """The paragraph that starts there, unless it is speech or may not be seen."""
    transcript = view.layout.transcript
    tokens = [t for t in view.tokens(start, transcript.end_of_paragraph(start)) if not t.off_record]
    opener = transcript.tokens.get(start)
    if opener and "landmark" in marks_of(opener) and (text := wording(tokens)):
        return None if tokens[0].kind == "withheld" else Landmark(start, opener.style, text)
    return None


def days(view: View) -> list[Span]:
    starts = [day for day in view.layout.transcript.marks["day"] if day <= view.horizon]
    return list(pairwise([0, *starts, ENDLESS]))


def witnesses(view: View) -> Iterator[tuple[str, Span]]:
    """Each runs until the witness is excused or the next is called, even if that line is sealed."""
    transcript = view.layout.transcript
    openers = map(transcript.tokens.__getitem__, transcript.marks["landmark"])
    bounds = [token for token in openers if token.style in ("witness", "excused")]
    for opener, following in zip(bounds, [*bounds[1:], None], strict=False):
        if opener.style == "witness" and (mark := landmark_at(view, opener.id)):
            end = following.id + (following.style == "excused") if following else ENDLESS
            yield mark.text, (mark.id, end)


def nearest(
    view: View, kind: Literal["doubt", "question"], start: int, backwards: bool
) -> int | None:
    """The id of the first one beyond `start`, as this role sees it."""
    mark: Mark = "unresolved" if kind == "doubt" else "question"
    for token_id in _beyond(view, mark, start, backwards):
        seen = view.tokens(token_id, token_id + 1)
        if any(token.kind != "gap" and mark in marks_of(token) for token in seen):
            return token_id
    return None


def nearest_labelled(view: View, labels: set[str], start: int, backwards: bool) -> int | None:
    """The first paragraph beyond `start` that has one of these labels, if it is not too far."""
    for token_id in islice(_beyond(view, "paragraph", start, backwards), _MOST_PARAGRAPHS):
        seen = view.tokens(token_id, token_id + 1)
        if any(token.speaker in labels and not token.off_record for token in seen):
            return token_id
    return None


def _beyond(view: View, mark: Mark, start: int, backwards: bool) -> Iterator[int]:
    ids = view.layout.transcript.marks[mark]
    end = bisect_right(ids, view.horizon)
    if backwards:
        places = range(bisect_left(ids, start, hi=end) - 1, -1, -1)
    else:
        places = range(bisect_right(ids, start), end)
    return filterfalse(view.withholds, map(ids.__getitem__, places))
