"""Where the tokens that are looked for stand, so that finding them unpacks no others."""

from array import array
from bisect import bisect_left, insort
from typing import Literal

from cantosteno.record.events import Token

Mark = Literal[
    "paragraph", "question", "landmark", "day", "unresolved", "untimed", "chosen", "name"
]

_QUESTION = "問"


class Marks:
    """Lists ids by mark, and by the number of the global that wrote them."""

    def __init__(self) -> None:
        self._ids: dict[Mark | int, array[int]] = {}

    def __getitem__(self, mark: Mark | int) -> "array[int]":
        """In order."""
        return self._ids.get(mark) or array("q")

    def copy(self) -> "Marks":
        twin = Marks()
        twin._ids = {mark: ids[:] for mark, ids in self._ids.items()}
        return twin

    def update(self, token_id: int, old: Token | None, new: Token | None) -> None:
        was, now = marks_of(old) if old else [], marks_of(new) if new else []
        if was != now:
            for mark in set(was).difference(now):
                del self._ids[mark][bisect_left(self._ids[mark], token_id)]
            for mark in set(now).difference(was):
                insort(self._ids.setdefault(mark, array("q")), token_id)


def marks_of(token: Token) -> list[Mark | int]:
    """`unresolved` is what a certifier must know of: flags, untranslated strokes and gaps."""
    marks: list[Mark | int] = []
    if token.speaker is not None:
        marks.append("paragraph")
        if token.style == "day":
            marks.append("day")
        if token.style != "speech" and not token.off_record:
            marks.append("landmark")
        if token.speaker == _QUESTION and not token.off_record:
            marks.append("question")
    if (token.flags or token.kind != "text") and token.text and not token.off_record:
        marks.append("unresolved")
    if token.off_record and "untimed" in token.flags:
        marks.append("untimed")
    if token.overwritten:
        marks.append(token.overwritten.event)
    if token.spelt_by == "person":
        marks.append("chosen")
    if token.ends_name:
        marks.append("name")
    return marks
