"""What each role may see. Every path that sends text anywhere goes through `View`."""

from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NotRequired, cast

from msgspec.structs import replace
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12.

from cantosteno.lexicon.meanings import State, Style
from cantosteno.record.case.front_matter import FrontMatter
from cantosteno.record.events import NO_HOLD, Certified, Hold
from cantosteno.record.pages.layout import PageLayout, Span
from cantosteno.record.pages.wording import WITHHELD
from cantosteno.record.read.anonymity import Mask, Names
from cantosteno.record.read.delay import EVERYTHING, Release, lifted_after, naming_at, overlapping
from cantosteno.record.roles import RIGHTS, Role
from cantosteno.record.settings import Cover
from cantosteno.record.state.restrictions import Seal
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS, Kind, Token
from cantosteno.text import Flag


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
    near_miss: NotRequired[bool]  # It is nearly an anonymised name, and waits for an editor.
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


WHOLE: Sequence[Span] = ((0, ENDLESS),)
_LINES_AT_ONCE = 200
_USUAL = Token(id=0, time=0, text="")
_FIELDS = {role: [(f, getattr(_USUAL, f)) for f in RIGHTS[role].fields] for role in RIGHTS}


def tokens_in(lines: Iterable[Line]) -> Iterator[Token]:
    """What was sent, as tokens again, with only what their wording needs."""
    for shown in (token for line in lines for token in line["tokens"]):
        yield Token(shown["id"], 0, shown["text"], shown.get("kind", "text"), shown.get("speaker"))


class View:
    """A transcript as one role may see it at the moment of asking, so never keep one.

    For an earlier revision's `layout`, `today` is the transcript as it now stands.
    """

    def __init__(
        self,
        layout: PageLayout,
        role: Role,
        released: Release = EVERYTHING,
        today: Transcript | None = None,
    ) -> None:
        self.layout, self.role, self.rights = layout, role, RIGHTS[role]
        self._transcript = transcript = layout.transcript
        self._today, self.released = today or transcript, released
        self.restrictions = restrictions = self._today.restrictions
        # A restriction that has been lifted binds the public until its delay has passed.
        lately = [each.restriction for each in lifted_after(self._today, released.event)]
        self._lately_sealed = [each for each in lately if isinstance(each, Seal)]

        # A role that no order can bind is shown where each one applies.
        bound_by = self.rights.bound_by
        orders, names, self._lifted_seals = naming_at(self._today, released.event)
        self._orders = [each for each in orders if each.hidden_from in bound_by or not bound_by]
        others = (each.name for each in orders if bound_by and each.hidden_from not in bound_by)
        self.listed = (*names, *others) if self._orders else ()
        self._names = Names(self._orders, self.listed) if self._orders else None
        # It changes whenever text that is already written may look different to this role.
        self.version = (
            restrictions.version,
            tuple(seal.event for seal in self._lately_sealed),
            len(orders),
            released.through > 0,
            self.listed,
        )

        self.horizon = released.through  # Nothing beyond this id is shown.
        holds = [restrictions.hold, *(each for each in lately if isinstance(each, Hold))]
        if bound_by and (held := min(hold.first for hold in holds)) < ENDLESS:
            self.horizon = min(self.horizon, held - 1)
        if self._names and bound_by:
            self.horizon = min(self.horizon, self._names.resolved_through(transcript, self._unread))
        elif not self.rights.provisional:
            self.horizon = min(self.horizon, transcript.settled_through)

    def shows_all_of(self, earlier: "View") -> bool:
        """Whether nothing that an earlier view showed may have been restricted since."""
        return self.version == earlier.version and self.released.through >= earlier.released.through

    @property
    def is_past(self) -> bool:
        """Whether it is of an earlier revision."""
        return self._today is not self._transcript

    @property
    def event_count(self) -> int:
        """Of the hearing as it stands today."""
        return self._today.event_count

    @property
    def is_cover_redacted(self) -> bool:
        return self.cover() != self._transcript.settings.cover

    def is_label_redacted(self, shown: Shown) -> bool:
        """A name in a speaker's label is replaced with no mark on the token."""
        if not (label := shown.get("speaker")):
            return False
        return any(token.speaker != label for token in self._transcript.starting_at(shown["id"], 1))

    @property
    def state(self) -> State:
        """The public learns of a change when it gets the text that was written by then."""
        states = self._transcript.states
        return states[bisect_right(states, self.released.event, key=lambda s: s.event) - 1].state

    @property
    def is_waiting(self) -> bool:
        """Whether a hold stops the text. The public is told once its delay gets there."""
        hold, transcript = self.restrictions.hold, self._transcript
        if hold == NO_HOLD or self.released.through < hold.first - 1:
            return False
        return self.state == "sitting" or transcript.has_testimony_from(hold.first)

    def mask(self, text: str) -> str:
        """Text from outside the transcript, such as a title."""
        return self._names.mask(text) if self._names and self.rights.bound_by else text

    def cover(self) -> Cover:
        """An earlier revision's wording may have been changed because it gave too much away."""
        if not self.released.through:
            return Cover("", "", "", "")
        pairs = zip(self._transcript.settings.cover, self._today.settings.cover, strict=True)
        is_bound = bool(self.rights.bound_by)
        return Cover(*(WITHHELD if is_bound and a != b else self.mask(a) for a, b in pairs))

    def front_matter(self, days: Sequence[int]) -> tuple[FrontMatter, bool]:
        """Of these days, restricted as the cover is, and whether that has changed any of it."""
        shown = whole = self._transcript.settings.front_matter.on_days(days)
        if not self.released.through:
            shown = FrontMatter()
        elif self.rights.bound_by:
            today = self._today.settings.front_matter
            shown = whole.as_far_as_kept(today, WITHHELD).masked(self.mask)
        return shown, shown != whole

    def is_cut_short(self, spans: Sequence[Span] = WHOLE) -> bool:
        """Whether some of the testimony in these lines has yet to reach this role."""
        waiting = (s for s in self._lately_sealed for a, b in spans if a <= s.last and s.first < b)
        start, end = spans[-1]
        return any(waiting) or self._transcript.has_testimony_from(
            max(start, self.horizon + 1), min(end, self.layout.end_of_numbered)
        )

    def certificate(self, spans: Sequence[Span] = WHOLE) -> Certified | None:
        """The latest, if it vouches for the cover and for all of these lines as they stand."""
        transcript, numbered = self._transcript, self.layout.numbered
        count = bisect_left(numbered, spans[-1][1])
        if not count or numbered[count - 1] > transcript.certified_through:
            return None
        corrected = (i for i in transcript.corrected for start, end in spans if start <= i < end)
        is_changed = transcript.is_cover_changed or any(corrected) or self.is_cut_short(spans)
        return None if is_changed else transcript.certificates[-1]

    def has_lost_words(self, start: int, end: int) -> bool:
        """Whether any of this passage was once on the record, and has been taken off it."""
        return any(start <= token_id < end for token_id in self._today.taken_off)

    def has_lost_words_since(self, start: int, end: int) -> bool:
        """The same, counting only what was still on the record in this revision."""
        lost = self._today.taken_off - self._transcript.taken_off
        return any(start <= token_id < end for token_id in lost)

    def tokens(self, start: int, end: int) -> list[Token]:
        """With their text restricted, but not their fields: for working on, and not for sending."""
        return self._restricted(start, end)[0]

    def moved(self) -> list[tuple[int, int]]:
        """Each id that a token has given up, and its present one, if the role may have seen it."""
        return [
            (old, new)
            for old, new in self._transcript.new_ids.items()
            if min(old, new) <= self.horizon and not self._was_always_hidden(new)
        ]

    def _was_always_hidden(self, token_id: int) -> bool:
        """A reader may have a note on any other token, which must not be left on its neighbours."""
        transcript = self._transcript
        if not self.rights.off_record and token_id not in transcript.taken_off:
            token = transcript.tokens.get(token_id)
            if token and token.off_record:
                return True
        seals = self.binding_seals(token_id, token_id)
        return any(seal.event <= transcript.event_that_wrote(token_id) for seal in seals)

    def withholds(self, token_id: int) -> bool:
        return bool(self.binding_seals(token_id, token_id))

    def is_near_miss(self, token_id: int) -> bool:
        """Whether this token is still withheld from someone as nearly an anonymised name."""
        token = self._transcript.tokens.get(token_id)
        masks = self._masks(self._transcript, [token] if token else [])
        return token_id in masks and masks[token_id].is_near_miss

    @property
    def binding_orders(self) -> object:
        """Where this and the binding seals are equal, `tokens` gives the same of the same text."""
        return (
            ([each.number for each in self._orders], self.listed) if self.rights.bound_by else None
        )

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
        today = self._today
        if self.is_past:
            tokens = [token for token in tokens if token.id not in today.taken_off]
        has_masks = self._names and (rights.bound_by or lines)
        masks = self._masks(transcript, whole) if has_masks else {}
        if has_masks and self.is_past:
            masks |= self._masks(today, list(today.tokens.between(whole[0].id, whole[-1].id + 1)))
        marks = {
            token_id: {"anonymised": True, **({"near_miss": True} if mask.is_near_miss else {})}
            for token_id, mask in masks.items()
        }
        if rights.bound_by:
            tokens = [
                self._censored(t, masks) if t.id in masks or t.speaker or t.kind == "raw" else t
                for t in tokens
            ]
            if self.is_past:  # What was corrected may have given too much away.
                tokens = [_withheld(t) if t.id in today.corrected else t for t in tokens]
        for seal in self._seals_over(whole[0].id, whole[-1].id):
            first = bisect_left(tokens, seal.first, key=lambda token: token.id)
            for index in range(first, bisect_right(tokens, seal.last, key=lambda token: token.id)):
                token = tokens[index]
                if seal.hidden_from in rights.bound_by:
                    tokens[index] = _withheld(token)
                    marks.pop(token.id, None)
                else:
                    marks.setdefault(token.id, {})["sealed"] = True
        return tokens, marks

    def _masks(self, transcript: Transcript, tokens: list[Token]) -> dict[int, Mask]:
        readings = self._unread_by_anyone, self._unread
        return self._names.masks(transcript, tokens, *readings) if self._names else {}

    def _unread(self, first: int, last: int) -> list[Seal]:
        """The seals whose words must have no effect on what this role sees."""
        return self._binding(self.restrictions.seals_over(first, last))

    def _unread_by_anyone(self, first: int, last: int) -> list[Seal]:
        """A role that no seal binds is shown what each one causes to be hidden beside it."""
        if not self.rights.bound_by:
            return self.restrictions.seals_over(first, last)
        return [*self._unread(first, last), *overlapping(self._lifted_seals, first, last)]

    def _seals_over(self, first: int, last: int) -> list[Seal]:
        lately = overlapping(self._lately_sealed, first, last)
        return [*self.restrictions.seals_over(first, last), *lately]

    def binding_seals(self, first: int, last: int) -> list[Seal]:
        return self._binding(self._seals_over(first, last)) if self.rights.bound_by else []

    def _binding(self, seals: list[Seal]) -> list[Seal]:
        return [seal for seal in seals if seal.hidden_from in self.rights.bound_by]

    def _censored(self, token: Token, masks: dict[int, Mask]) -> Token:
        text = "" if token.kind == "raw" else masks.get(token.id, token).text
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


def _withheld(token: Token) -> Token:
    return Token(token.id, 0, "", "withheld", None if token.speaker is None else "")
