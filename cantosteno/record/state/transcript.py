"""The text, folded from a hearing's events. Folding never decodes."""

import copy
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.meanings import State
from cantosteno.record import events
from cantosteno.record.events import Change, Event
from cantosteno.record.settings import LONGEST_DELAY_SECONDS, Settings
from cantosteno.record.state.audio import AudioState
from cantosteno.record.state.marks import Marks
from cantosteno.record.state.packing import Packed
from cantosteno.record.state.restrictions import Restrictions
from cantosteno.record.tokens import ENDLESS, ID_STEP, NewIds, Token, with_insertions
from cantosteno.steno import Mode

Value = TypeVar("Value")

_BLOCK = 32  # tokens, which unpack in 40 µs
_OPEN_BLOCKS = 4096  # two days' text, or the places of the largest global
_REVISIONS_KEPT = 4096  # An editor's selection is never that much older than the text.


class StateChange(NamedTuple):
    event: int
    state: State
    written_through: int  # the highest id of what came before it


class Arrival(NamedTuple):
    """How far the transcript had got at some time, which the public's delay goes by."""

    time: int
    written_through: int
    event: int


class Transcript:
    """Everything, unrestricted. Only a `View` of it may be sent anywhere."""

    def __init__(self, past: Iterable[Event] = ()) -> None:
        self.hearing = ""
        self.event_count = 0
        self.settings = Settings()
        self.listed_by: dict[str, int] = {}  # the event that listed each of its names and terms
        self.domain = ""  # Empty until a stroke switches away from the settings' domain.
        self.mode: Mode = ""
        self.states = [StateChange(0, "sitting", 0)]
        self.arrivals = [Arrival(-ENDLESS, with_insertions(0), 0)]  # for the longest delay at least
        self.restrictions = Restrictions()
        self.audio = AudioState()
        self.tokens = Packed(Token, "id", _BLOCK, _OPEN_BLOCKS)
        self.marks = Marks()
        self.new_ids = NewIds()  # in the order in which the old ones were given up
        self.written_through = with_insertions(0)  # Every id so far is at most this.
        self.settled_through = 0
        self.edits: dict[int, tuple[int, ...]] = {}  # event numbers by token id
        # By token id, the last event to change it that neither its strokes nor its edits show.
        self._changed_by: dict[int, int] = {}
        self._revised_by: dict[int, int] = {}  # the same, for the model's latest changes of mind
        self.taken_off: set[int] = set()  # the ids of what was once on the record, and is not now
        self.checkpoint: events.Checkpointed | None = None  # the latest
        self.certified_settings = Settings()
        self.certificates: list[events.Certified] = []
        self.corrected: dict[int, Token | None] = {}  # as they were when last certified
        for event in past:
            self.apply(event)

    def __iter__(self) -> Iterator[Token]:
        return iter(self.tokens)

    def copy(self) -> "Transcript":
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list | set | Marks | Packed | Restrictions | AudioState):
                setattr(twin, name, value.copy())
        return twin

    @property
    def state(self) -> State:
        return self.states[-1].state

    @property
    def is_cover_changed(self) -> bool:
        """Whether it differs from the one that was last certified."""
        return any(self.cover_changes())

    def cover_changes(self) -> Iterator[tuple[str, str]]:
        """What the certified front pages said, and now say. Later days do not count."""
        was, now = self.certified_settings, self.settings
        if self.certificates and was is not now:
            yield from ((a, b) for a, b in zip(was.cover, now.cover, strict=True) if a != b)
            if was.front_matter != now.front_matter:
                days = range(1, self.day_of(self.certified_through) + 1)
                yield from was.front_matter.on_days(days).changes_to(now.front_matter.on_days(days))

    def day_of(self, token_id: int) -> int:
        """From 1."""
        return bisect_right(self.marks["day"], token_id) + 1

    @property
    def certified_through(self) -> int:
        return self.certificates[-1].through if self.certificates else 0

    def current_id(self, token_id: int) -> int:
        """Whoever names a token may have seen it before it moved."""
        return self.new_ids[token_id]

    def is_provisional(self, token_id: int) -> bool:
        return token_id > self.settled_through

    def last_changed(self, token: Token) -> int:
        """The number of the latest stroke or edit that made it what it is."""
        unshown = self._changed_by.get(token.id, 0), self._revised_by.get(token.id, 0)
        return max(*unshown, *token.strokes, *self.edits.get(token.id, ()))

    def event_that_wrote(self, inserted_id: int) -> int:
        """The number of the edit that inserted it, or of the stroke at which a global did."""
        numbers = self._changed_by.get(inserted_id), *self.edits.get(inserted_id, ())
        return min(filter(None, numbers), default=ENDLESS)

    def event_of_gap(self, gap: Token) -> int:
        """The number of the event that put it there."""
        return self._changed_by.get(gap.id, 0)

    def before(self, token_id: int, count: int) -> list[Token]:
        """The last `count` tokens with lower ids, in order."""
        return list(islice(self.tokens.backwards(token_id), count))[::-1]

    def starting_at(self, token_id: int, count: int) -> list[Token]:
        return list(islice(self.tokens.between(token_id), count))

    def first_id_from(self, start: int) -> int:
        """A seal or the hold may start at a free id, which belongs to the line before it."""
        return next((token.id for token in self.tokens.between(start)), start)

    def around(self, first: int, last: int) -> tuple[int, int]:
        """The range widened over what has been deleted or undone on either side of it."""
        before = next(filter(is_written, self.tokens.backwards(first)), None)
        after = next(filter(is_written, self.tokens.between(last + 1)), None)
        start = self.starting_at(before.id + 1, 1) if before else []
        # What is inserted after the character before it belongs with that character.
        lowest = (
            min([first, with_insertions(before.id) + 1, *(t.id for t in start)]) if before else 1
        )
        return lowest, after.id - 1 if after else self.written_through

    def has_testimony_from(self, start: int, end: int = ENDLESS) -> bool:
        """Whether anything on the record is written there."""
        tokens = self.tokens.between(start, end) if start < end else ()
        return any((token.text or token.speaker) and not token.off_record for token in tokens)

    def opener_of(self, token_id: int) -> Token | None:
        """The token that starts its paragraph."""
        index = bisect_right(paragraphs := self.marks["paragraph"], token_id)
        return self.tokens[paragraphs[index - 1]] if index else None

    def end_of_paragraph(self, token_id: int) -> int:
        """The id at which the next one starts."""
        index = bisect_right(paragraphs := self.marks["paragraph"], token_id)
        return paragraphs[index] if index < len(paragraphs) else ENDLESS

    def apply(self, event: Event) -> list[int]:
        """Fold in one event, and return the ids of the tokens whose look it may have changed."""
        change = event.change
        self._check(change, event.number)
        self.event_count = event.number
        self.restrictions.apply(event, self.written_through)
        self.audio.apply(event, self.tokens)
        if change.state:
            self.states.append(StateChange(event.number, change.state, self.written_through))
        self._note_revisions(event)
        touched: list[int] = []
        for token_id in change.retracted:
            self._put(token_id, None, touched)
        for token in (*change.added, *change.revised, *change.replaced):
            self._put(token.id, token, touched)
        self.marks.flush()
        if change.settled_through is not None:
            settled = self.tokens.between(self.settled_through + 1, change.settled_through + 1)
            touched += [token.id for token in settled]
            self.settled_through = change.settled_through
        self.domain = self.domain if change.domain is None else change.domain
        self.mode = self.mode if change.mode is None else change.mode
        self._note_arrival(event.arrived or event.time)

        for token in (*change.added, *change.replaced):
            if isinstance(event, events.Edited):
                self.edits[token.id] = (*self.edits.get(token.id, ()), event.number)
            elif event.number not in token.strokes:
                self._changed_by[token.id] = event.number
        match event:
            case events.Moved():
                moved = NewIds(event.ids)
                earlier = {old: moved[new] for old, new in self.new_ids.items()}
                touched += self.follow(NewIds(earlier | moved))
            case events.Created():
                self.hearing = event.hearing
            case events.Configured():
                self.settings = event.settings
                listed = *event.settings.names, *event.settings.terms
                self.listed_by = {name: self.listed_by.get(name, event.number) for name in listed}
            case events.Checkpointed():
                self.checkpoint = event
            case events.Certified():
                self.certificates.append(event)
                self.corrected, self.certified_settings = {}, self.settings
        return touched

    def follow(self, ids: NewIds) -> list[int]:
        """Take up the moves that it has not had, and return the ids that they touch."""
        moved, marks = NewIds(islice(ids.items(), len(self.new_ids), None)), self.marks
        tokens = [self.tokens.pop(old) for old in moved if old in self.tokens]
        retracted = [old for old in moved if marks.between("retracted", old, old + 1)]
        self.new_ids = ids
        self.tokens.follow(ids)
        for token in tokens:
            self.tokens.put(new := token.following(ids))
            marks.update(token.id, token, None)
            marks.update(new.id, None, new)
        for old in retracted:
            marks.note("retracted", old, False)
            marks.note("retracted", moved[old], True)
        for old in moved:
            marks.note("given up", old, True)
        marks.flush()

        _change_keys(self.edits, moved)
        _change_keys(self.corrected, moved)
        _change_keys(self.audio.put_on_record, moved)
        _change_keys(self.audio.left_off_record, moved)
        _change_keys(self._changed_by, moved)
        self.corrected = {i: token and token.following(ids) for i, token in self.corrected.items()}
        self.taken_off = {*map(self.current_id, self.taken_off)}
        self.certificates = [each.following(ids) for each in self.certificates]
        return [*moved, *moved.values()]

    def _note_revisions(self, event: Event) -> None:
        for token in event.change.revised:
            if token.text != self.tokens[token.id].text:
                self._revised_by[token.id] = event.number
        if len(self._revised_by) > 2 * _REVISIONS_KEPT:
            self._revised_by = dict(sorted(self._revised_by.items())[-_REVISIONS_KEPT:])

    def _note_arrival(self, time: int) -> None:
        """It keeps one for each second, and forgets those that no delay can reach back to."""
        arrivals = self.arrivals
        time = max(time, arrivals[-1].time)
        if time // 1000 == arrivals[-1].time // 1000:
            arrivals.pop()
        arrivals.append(Arrival(time, self.written_through, self.event_count))
        if len(arrivals) > 2 * LONGEST_DELAY_SECONDS + 2:
            del arrivals[1:LONGEST_DELAY_SECONDS]

    def _put(self, token_id: int, token: Token | None, touched: list[int]) -> None:
        old = self.tokens.put(token) if token else self.tokens.pop(token_id)
        self.marks.update(token_id, old, token)
        touched.append(token_id)
        if token_id % ID_STEP and not (old and token):  # An undo may put it back.
            self.marks.note("retracted", token_id, not token)
        if self.certificates and token_id <= self.certified_through:
            certified = self.corrected.setdefault(token_id, old)
            if _wording(certified) == _wording(token):
                del self.corrected[token_id]
        if token and not token.off_record:
            self.taken_off.discard(token_id)
        elif token and old and not old.off_record:
            self.taken_off.add(token_id)
        if not old:
            self.written_through = max(self.written_through, with_insertions(token_id))
        if (old and old.speaker is not None) or (token and token.speaker is not None):
            # The rest of the paragraph takes its style from this token.
            rest = self.tokens.between(token_id, self.end_of_paragraph(token_id))
            touched += [each.id for each in rest]

    def _check(self, change: Change, number: int) -> None:
        """The record's own guard: no fault upstream can make the model rewrite testimony."""
        known = self.tokens
        for token in change.revised:
            old = known.get(token.id)
            is_open = self.is_provisional(token.id) or _unjudged(token) == (old and _unjudged(old))
            if not old or old.spelt_by != "model" or not is_open:
                raise CantostenoError(f"event {number} revises text that the model may not change")
        if (
            any(token.id in known for token in change.added)
            or any(token.id not in known for token in change.replaced)
            or any(token_id not in known for token_id in change.retracted)
            or (change.settled_through or self.settled_through) < self.settled_through
        ):
            raise CantostenoError(f"event {number} does not fit the transcript before it")


def is_written(token: Token) -> bool:
    """False of what has been deleted, which keeps its place with no text."""
    return bool(token.text) or token.speaker is not None


def _change_keys(by_id: dict[int, Value], moved: NewIds) -> None:
    by_id.update({new: by_id.pop(old) for old, new in moved.items() if old in by_id})


def _unjudged(token: Token) -> Token:
    """Without the model's opinion of it, which may change after it has settled."""
    return replace(token, flags=(), confidence=1.0, alternatives="")


def _wording(token: Token | None) -> tuple[object, ...]:
    """What a certified page shows of it."""
    shown = token if token and not token.off_record else Token(0, 0, "")
    return shown.text, shown.kind, shown.speaker, shown.style
