"""What each role may see. Every path that sends text anywhere goes through `View`."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple, NotRequired, cast

from msgspec.structs import replace
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

from cantosteno.lexicon.meanings import HiddenFrom, Style
from cantosteno.record.anonymity import Names
from cantosteno.record.events import ENDLESS, Kind, Token
from cantosteno.record.layout import Layout, Span
from cantosteno.text import Flag

Role = Literal["admin", "reporter", "editor", "bench", "counsel", "public"]


class Shown(TypedDict):
    """A token as it is sent. A field is left out where it has its usual value."""

    id: int
    text: str
    kind: NotRequired[Kind]
    speaker: NotRequired[str]
    flags: NotRequired[tuple[Flag, ...]]
    provisional: NotRequired[bool]
    sealed: NotRequired[bool]
    anonymised: NotRequired[bool]
    time: NotRequired[int]
    strokes: NotRequired[tuple[int, ...]]
    sounds: NotRequired[tuple[str, ...]]
    spelt_by: NotRequired[str]
    alternatives: NotRequired[str]
    confidence: NotRequired[float]


class Line(TypedDict):
    id: int
    tokens: list[Shown]
    page: NotRequired[int]
    line: NotRequired[int]
    time: NotRequired[int]
    style: NotRequired[Style]
    added: NotRequired[bool]  # by a correction, after the certified line whose number it shares
    off_record: NotRequired[bool]


class Stretch(TypedDict):
    """Every line whose id is from `start` up to `end`, or to the live end if that is null."""

    start: int
    end: int | None
    lines: list[Line]


class Heading(TypedDict):
    title: str
    case_number: str
    court: str
    judge: str


_READING = ("kind", "speaker", "flags")
_WORKING = (*_READING, "time", "strokes", "sounds", "spelt_by", "alternatives", "confidence")


class Rights(NamedTuple):
    fields: tuple[str, ...]  # of a token, besides its id and text. No other leaves the server.
    bound_by: tuple[HiddenFrom, ...] = ()  # A role that any restriction binds never gets steno.
    provisional: bool = True
    history: bool = False
    off_record: bool = False


RIGHTS: dict[Role, Rights] = {
    "admin": Rights(_WORKING, history=True),
    "reporter": Rights(_WORKING, history=True, off_record=True),
    "editor": Rights(_WORKING, history=True),
    "bench": Rights(_READING),
    "counsel": Rights(_READING, bound_by=("counsel",)),
    "public": Rights(_READING, bound_by=("counsel", "public"), provisional=False),
}
_LINES_AT_ONCE = 200
_USUAL = Token(id=0, time=0, text="")
_FIELDS = {role: [(f, getattr(_USUAL, f)) for f in RIGHTS[role].fields] for role in RIGHTS}


class View:
    """A transcript as one role may see it at the moment of asking, so never keep one.

    `released` is the highest id that a delay lets through.
    """

    def __init__(self, layout: Layout, role: Role, released: int = ENDLESS) -> None:
        self.layout, self.role, self.rights = layout, role, RIGHTS[role]
        self._transcript = transcript = layout.transcript
        bound_by, orders = self.rights.bound_by, transcript.restrictions.orders.values()
        # A role that no order can bind is shown where each one applies.
        noticed = [order for order in orders if order.hidden_from in bound_by or not bound_by]
        self._names = Names(noticed) if noticed else None
        self._is_open = released > 0
        self.horizon = released  # Nothing beyond this id is shown.
        if self._names and bound_by:
            self.horizon = min(released, self._names.resolved_through(transcript))
        elif not self.rights.provisional:
            self.horizon = min(released, transcript.settled_through)

    def mask(self, text: str) -> str:
        """Text from outside the transcript, such as a title."""
        return self._names.mask(text) if self._names and self.rights.bound_by else text

    def heading(self) -> Heading:
        settings = self._transcript.settings
        texts = (settings.title, settings.case_number, settings.court, settings.judge)
        title, case_number, court, judge = (self.mask(t) if self._is_open else "" for t in texts)
        return Heading(title=title, case_number=case_number, court=court, judge=judge)

    def tokens(self, start: int, end: int) -> list[Token]:
        """With their text restricted, but not their fields: for working on, and not for sending."""
        return self._restricted(start, end)[0]

    def withholds(self, token_id: int) -> bool:
        return self._transcript.restrictions.hidden_from(token_id) in self.rights.bound_by

    def restrictions_on(self, start: int, end: int) -> object:
        """Where this is equal, `tokens` gives the same of the same text, up to the horizon."""
        restrictions, bound_by = self._transcript.restrictions, self.rights.bound_by
        seals = [s for s in restrictions.seals_over(start, end) if s.hidden_from in bound_by]
        orders = [n for n, order in restrictions.orders.items() if order.hidden_from in bound_by]
        return bool(bound_by), self.rights.off_record, seals, orders

    def lines(self, start: int = 0, end: int = ENDLESS) -> list[Line]:
        """Those that start from `start` up to `end`."""
        if not (spans := self.layout.spans(start, min(end, self.horizon + 1))):
            return []
        tokens, marks = self._restricted(spans[0][0], spans[-1][1], {line for line, _ in spans})
        ids = [token.id for token in tokens]
        lines = (
            self._line(line, tokens[bisect_left(ids, line) : bisect_left(ids, stop)], marks)
            for line, stop in spans
        )
        return [line for line in lines if line]

    def all_lines(self, start: int = 0, end: int = ENDLESS) -> Iterator[Line]:
        """As `lines`, but unpacking only a few pages at a time."""
        lines = self.layout.lines
        edges = lines[bisect_left(lines, start) : bisect_left(lines, end) : _LINES_AT_ONCE]
        return (line for span in pairwise([*edges, end]) for line in self.lines(*span))

    def stretch(self, start: int, end: int) -> Stretch:
        stop = end if end <= self.horizon and end < ENDLESS else None
        return Stretch(start=start, end=stop, lines=self.lines(start, end))

    def near(self, token_id: int, before: int, after: int) -> Span:
        """So many lines before the one that holds this id, and so many from that one on."""
        lines = self.layout.lines if self.rights.off_record else self.layout.numbered
        index = max(0, bisect_right(lines, min(token_id, self.horizon)) - 1)
        start = lines[index - before] if index > before else 0
        return start, lines[index + after] if index + after < len(lines) else ENDLESS

    def _restricted(
        self, start: int, end: int, lines: Container[int] | None = None
    ) -> tuple[list[Token], dict[int, dict[str, bool]]]:
        """The tokens that may be seen, and what is to be said of some of them, by id.

        Given the ids of `lines`, it leaves out an empty paragraph, which has none.
        """
        transcript, rights = self._transcript, self.rights
        whole = list(transcript.tokens.between(start, min(end, self.horizon + 1)))
        if not whole:
            return [], {}
        tokens = [
            token
            for token in whole
            if token.text
            or token.speaker
            or (token.speaker == "" and (not lines or token.id in lines))
            if rights.off_record or not token.off_record
        ]
        names = self._names if rights.bound_by or lines else None
        masks = names.masks(transcript, whole) if names else {}
        marks = {token_id: {"anonymised": True} for token_id in masks}
        if rights.bound_by:
            tokens = [
                self._censored(t, masks) if t.id in masks or t.speaker or t.kind == "raw" else t
                for t in tokens
            ]
        for seal in transcript.restrictions.seals_over(whole[0].id, whole[-1].id):
            first = bisect_left(tokens, seal.first, key=lambda token: token.id)
            for index in range(first, bisect_right(tokens, seal.last, key=lambda token: token.id)):
                token = tokens[index]
                if seal.hidden_from in rights.bound_by:
                    speaker = None if token.speaker is None else ""
                    tokens[index] = Token(token.id, 0, "", "withheld", speaker)
                else:
                    marks.setdefault(token.id, {})["sealed"] = True
        return tokens, marks

    def _censored(self, token: Token, masks: dict[int, str]) -> Token:
        text = "" if token.kind == "raw" else masks.get(token.id, token.text)
        speaker = token.speaker and self.mask(token.speaker)
        flags = () if token.id in masks else token.flags
        return replace(token, text=text, speaker=speaker, flags=flags)

    def _line(
        self, line_id: int, tokens: list[Token], marks: dict[int, dict[str, bool]]
    ) -> Line | None:
        is_numbered = self.layout.is_numbered(line_id)
        written = [token for token in tokens if token.text or token.speaker or token.kind != "text"]
        if not (is_numbered or written):
            return None
        line = Line(id=line_id, tokens=[])
        for token, previous in zip(tokens, [_USUAL, *tokens], strict=False):
            if token.kind == "withheld":  # One stands for the run, so its length does not show.
                if previous.kind != "withheld":
                    line["tokens"].append(self._show(token, {}))
            elif token.text or token.speaker is not None or token.kind != "text":
                line["tokens"].append(self._show(token, marks.get(token.id, {})))

        if is_numbered or not written[0].off_record:
            line["page"], line["line"] = self.layout.citation(line_id)
        if not is_numbered:
            line["off_record" if written[0].off_record else "added"] = True
        if written and written[0].kind != "withheld":
            if written[0].time:
                line["time"] = written[0].time
            opener = self._transcript.opener_of(written[0].id) or _USUAL
            if opener.style != "speech" and opener.off_record == written[0].off_record:
                line["style"] = opener.style
        return line

    def _show(self, token: Token, marks: dict[str, bool]) -> Shown:
        shown: dict[str, object] = {"id": token.id, "text": token.text, **marks}
        for field, usual in _FIELDS[self.role]:
            if (value := getattr(token, field)) != usual:
                shown[field] = value
        if token.id > self._transcript.settled_through and token.kind != "withheld":
            shown["provisional"] = True
        return cast(Shown, shown)
