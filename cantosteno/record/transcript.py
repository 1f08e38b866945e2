"""The text, folded from a hearing's events. Folding never decodes."""

import copy
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.meanings import State
from cantosteno.record import events
from cantosteno.record.events import ENDLESS, Change, Event, Token, with_insertions
from cantosteno.record.restrictions import Restrictions
from cantosteno.record.settings import Settings
from cantosteno.steno import Mode


class Transcript:
    """Everything, unrestricted. Only a `View` of it may be sent anywhere."""

    def __init__(self, past: Iterable[Event] = ()) -> None:
        self.hearing = ""
        self.event_count = 0
        self.settings = Settings()
        self.domain = ""  # Empty until a stroke switches away from the settings' domain.
        self.mode: Mode = ""
        self.state: State = "sitting"
        self.restrictions = Restrictions()
        self.tokens: dict[int, Token] = {}
        self.written_through = with_insertions(0)  # Every id so far is at most this.
        self.settled_through = 0
        self.paragraphs: list[int] = []  # the ids that start one, in order
        self.days: list[int] = []  # those that start a day after the first
        self.edits: dict[int, tuple[int, ...]] = {}  # event numbers by token id
        self.certificates: list[events.Certified] = []
        self.corrected: dict[int, Token | None] = {}  # as they were when last certified
        self._order: list[int] = []
        for event in past:
            self.apply(event)

    def __iter__(self) -> Iterator[Token]:
        return map(self.tokens.__getitem__, self._order)

    def copy(self) -> "Transcript":
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list | Restrictions):
                setattr(twin, name, value.copy())
        return twin

    @property
    def certified_through(self) -> int:
        return self.certificates[-1].through if self.certificates else 0

    @property
    def certified_lines(self) -> list[int]:
        return [line for certificate in self.certificates for line in certificate.lines]

    def is_provisional(self, token_id: int) -> bool:
        return token_id > self.settled_through

    def last_chosen(self, token: Token) -> int:
        """The number of the latest stroke or edit that made it what it is."""
        return max(token.strokes + self.edits.get(token.id, ()), default=0)

    def before(self, token_id: int, count: int) -> list[Token]:
        """The last `count` tokens with lower ids, in order."""
        end = bisect_left(self._order, token_id)
        return [self.tokens[i] for i in self._order[max(0, end - count) : end]]

    def starting_at(self, token_id: int, count: int) -> list[Token]:
        start = bisect_left(self._order, token_id)
        return [self.tokens[i] for i in self._order[start : start + count]]

    def between(self, start: int, end: int = ENDLESS) -> Iterator[Token]:
        """From `start` up to but not including `end`. It costs only as much as is read."""
        places = range(bisect_left(self._order, start), bisect_left(self._order, end))
        return map(self.tokens.__getitem__, map(self._order.__getitem__, places))

    def backwards(self, end: int = ENDLESS) -> Iterator[Token]:
        """Those with lower ids than `end`, the nearest first."""
        places = reversed(range(bisect_left(self._order, end)))
        return map(self.tokens.__getitem__, map(self._order.__getitem__, places))

    def around(self, first: int, last: int) -> tuple[int, int]:
        """The range widened over the ids on either side, of text that was undone or may be put."""
        before, after = self.before(first, 1), self.starting_at(last + 1, 1)
        return before[0].id + 1 if before else 1, after[0].id - 1 if after else self.written_through

    def opener_of(self, token_id: int) -> Token | None:
        """The token that starts its paragraph."""
        index = bisect_right(self.paragraphs, token_id)
        return self.tokens[self.paragraphs[index - 1]] if index else None

    def apply(self, event: Event) -> list[int]:
        """Fold in one event, and return the ids of the tokens whose look it may have changed."""
        change = event.change
        self._check(change, event.number)
        self.event_count = event.number
        self.restrictions.apply(event, self.written_through)
        touched: list[int] = []
        for token_id in change.retracted:
            self._put(token_id, None, touched)
        for token in (*change.added, *change.revised, *change.replaced):
            self._put(token.id, token, touched)
        if change.settled_through is not None:
            settled = self.between(self.settled_through + 1, change.settled_through + 1)
            touched += [token.id for token in settled]
            self.settled_through = change.settled_through
        self.domain = self.domain if change.domain is None else change.domain
        self.mode = self.mode if change.mode is None else change.mode
        self.state = change.state or self.state

        match event:
            case events.Stroked():
                pass
            case events.Edited():
                for token in (*change.added, *change.replaced):
                    self.edits[token.id] = (*self.edits.get(token.id, ()), event.number)
            case events.Created():
                self.hearing = event.hearing
            case events.Configured():
                self.settings = event.settings
            case events.Certified():
                self.certificates.append(event)
                self.corrected = {}
        return touched

    def _put(self, token_id: int, token: Token | None, touched: list[int]) -> None:
        old = self.tokens.get(token_id)
        touched.append(token_id)
        if self.certificates and token_id <= self.certified_through:
            certified = self.corrected.setdefault(token_id, old)
            if _wording(certified) == _wording(token):
                del self.corrected[token_id]
        if token is None:
            del self.tokens[token_id]
            _remove(self._order, token_id)
        else:
            self.tokens[token_id] = token
            if old is None:
                insort(self._order, token_id)
                self.written_through = max(self.written_through, with_insertions(token_id))

        was, now = old and old.speaker is not None, token and token.speaker is not None
        if old and was:
            _remove(self.paragraphs, token_id)
            _remove(self.days, token_id)
        if token and now:
            insort(self.paragraphs, token_id)
            if token.style == "day":
                insort(self.days, token_id)
        if was or now:  # The rest of the paragraph takes its style from this token.
            following = bisect_right(self.paragraphs, token_id)
            end = self.paragraphs[following] if following < len(self.paragraphs) else ENDLESS
            touched += [each.id for each in self.between(token_id, end)]

    def _check(self, change: Change, number: int) -> None:
        """The record's own guard: no fault upstream can make the model rewrite testimony."""
        known = self.tokens
        for token in change.revised:
            old = known.get(token.id)
            if not old or old.spelt_by != "model" or not self.is_provisional(token.id):
                raise CantostenoError(f"event {number} revises text that the model may not change")
        if (
            any(token.id in known for token in change.added)
            or any(token.id not in known for token in change.replaced)
            or any(token_id not in known for token_id in change.retracted)
            or (change.settled_through or self.settled_through) < self.settled_through
        ):
            raise CantostenoError(f"event {number} does not fit the transcript before it")


def _wording(token: Token | None) -> tuple[object, ...]:
    """What a certified page shows of it."""
    shown = token if token and not token.off_record else Token(0, 0, "")
    return shown.text, shown.kind, shown.speaker, shown.style


def _remove(ordered: list[int], item: int) -> None:
    del ordered[bisect_left(ordered, item) : bisect_right(ordered, item)]
