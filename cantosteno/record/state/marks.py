"""Where the tokens that are looked for stand, so that finding them unpacks no others."""

from array import array
from bisect import bisect_left
from typing import Literal, NewType

from cantosteno.record.tokens import Token

Mark = (
    Literal["paragraph", "question", "landmark", "day", "unresolved", "untimed", "chosen", "name"]
    | Literal["witness", "exhibit"]
    | Literal["retracted", "given up"]  # These are ids that no token has, and no new one may take.
)
_Spoken = NewType("_Spoken", str)
_Key = Mark | _Spoken | int

QUESTION = "問"


def spoken_by(label: str) -> _Spoken:
    """The mark of the paragraphs that have this speaker."""
    return _Spoken(f"speaker {label}")


class Marks:
    """Lists ids by mark, by speaker, and by the number of the global that wrote them."""

    def __init__(self) -> None:
        self._ids: dict[_Key, array[int]] = {}
        self._pending: dict[_Key, dict[int, bool]] = {}  # whether each id now has the mark

    def __getitem__(self, mark: _Key) -> "array[int]":
        """In order."""
        if mark in self._pending:
            self._flush(mark)
        return self._ids.get(mark) or array("q")

    def copy(self) -> "Marks":
        self.flush()
        twin = Marks()
        twin._ids = {mark: ids[:] for mark, ids in self._ids.items()}
        return twin

    def update(self, token_id: int, old: Token | None, new: Token | None) -> None:
        was, now = marks_of(old) if old else [], marks_of(new) if new else []
        if was != now:
            for mark in {*was} ^ {*now}:
                self.note(mark, token_id, mark in now)

    def note(self, mark: _Key, token_id: int, is_marked: bool) -> None:
        self._pending.setdefault(mark, {})[token_id] = is_marked

    def between(self, mark: _Key, start: int, end: int) -> "array[int]":
        ids = self[mark]
        return ids[bisect_left(ids, start) : bisect_left(ids, end)]

    def flush(self) -> None:
        """Call after each event's updates."""
        for mark in [*self._pending]:
            self._flush(mark)

    def _flush(self, mark: _Key) -> None:
        """Only the stretch that changes is rebuilt, and only once, however many ids change."""
        ids, changes = (
            self._ids.setdefault(mark, array("q")),
            sorted(self._pending.pop(mark).items()),
        )
        start = done = bisect_left(ids, changes[0][0])
        stretch = array("q")
        for token_id, is_marked in changes:
            at = bisect_left(ids, token_id, done)
            stretch += ids[done:at]
            if is_marked:
                stretch.append(token_id)
            done = at + (at < len(ids) and ids[at] == token_id)
        ids[start:done] = stretch


def marks_of(token: Token) -> list[_Key]:
    """`unresolved` is what a certifier must know of: flags, untranslated strokes and gaps."""
    marks: list[_Key] = []
    if token.speaker is not None:
        marks.append("paragraph")
        if token.speaker:
            marks.append(spoken_by(token.speaker))
        if token.style == "day":
            marks.append("day")
        if token.style != "speech" and not token.off_record:
            marks.append("landmark")
            if token.style in ("witness", "exhibit"):
                marks.append(token.style)
        if token.speaker == QUESTION and not token.off_record:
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
