"""What each role may see. Every path that sends text anywhere goes through `View`."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from cantosteno.record.events import Token
from cantosteno.record.transcript import Transcript

Role = Literal["admin", "reporter", "editor", "bench", "counsel", "public"]
Shown = dict[str, object]

_READING = ("id", "time", "text", "kind", "speaker", "flags")
_WORKING = (*_READING, "strokes", "sounds", "spelt_by", "alternatives", "confidence")


class _Rights(NamedTuple):
    fields: tuple[str, ...]  # A field that is not listed here never leaves the server.
    sealed: bool
    provisional: bool


_RIGHTS: dict[Role, _Rights] = {
    "admin": _Rights(_WORKING, sealed=True, provisional=True),
    "reporter": _Rights(_WORKING, sealed=True, provisional=True),
    "editor": _Rights(_WORKING, sealed=True, provisional=True),
    "bench": _Rights(_READING, sealed=True, provisional=True),
    "counsel": _Rights(_READING, sealed=False, provisional=True),
    "public": _Rights(_READING, sealed=False, provisional=False),
}
_USUAL = Token(id=-1, time=0, text="")


class View:
    """A transcript as one role may see it at the moment of asking."""

    def __init__(self, transcript: Transcript, role: Role) -> None:
        self._transcript = transcript
        self._rights = _RIGHTS[role]

    def everything(self) -> list[Shown]:
        return self.show(self._transcript)

    def show(self, tokens: Iterable[Token]) -> list[Shown]:
        return [self._show(token) for token in tokens if self._may_know_of(token.id)]

    def changes(self, touched: Iterable[int]) -> tuple[list[Shown], list[int]]:
        """The touched tokens as they now stand, and the ids of those that have gone."""
        ids, tokens = sorted(filter(self._may_know_of, set(touched))), self._transcript.tokens
        return self.show(tokens[i] for i in ids if i in tokens), [i for i in ids if i not in tokens]

    def _may_know_of(self, token_id: int) -> bool:
        return self._rights.provisional or not self._transcript.is_provisional(token_id)

    def _show(self, token: Token) -> Shown:
        sealed = self._transcript.is_sealed(token.id)
        if sealed and not self._rights.sealed:
            # Its place is kept, so that every role's paragraphs are the same.
            paragraph = {} if token.speaker is None else {"speaker": ""}
            return {"id": token.id, "text": "", "kind": "withheld", **paragraph}
        shown = {
            field: value
            for field in self._rights.fields
            if (value := getattr(token, field)) != getattr(_USUAL, field) or field == "text"
        }
        if sealed:
            shown["sealed"] = True
        if self._transcript.is_provisional(token.id):
            shown["provisional"] = True
        return shown
