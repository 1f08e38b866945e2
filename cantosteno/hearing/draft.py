"""The changes that one event will make, gathered before the transcript is touched."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.errors import ConflictError
from cantosteno.record.events import Change, EdgesMoved, Event
from cantosteno.record.state.timeline import Circumstances
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import Token, with_insertions


class Part(NamedTuple):
    """A part of a change within which words may move. Only a global's change has several."""

    first: int = 0
    is_automatic: bool = False  # A standing global wrote it, and no person chose the place.


_WHOLE = Part()


class Draft:
    """Reads as the transcript would after the changes so far. Dropping it undoes them."""

    def __init__(self, transcript: Transcript, when: Circumstances | None = None) -> None:
        """`when` is for a stroke, which may have been written before the present state began."""
        self.transcript = transcript
        self.when = when or Circumstances(transcript.state, ())
        self._tokens: dict[int, Token | None] = {}
        self._parts: dict[int, Part] = {}  # of all but the model's revisions, by token id
        self._new: list[int] = []  # the ids that the transcript does not have, in order
        self._checked: set[int] = set()  # the ids that came from drafts already checked
        self.next_id = transcript.written_through + 1
        self.settled_through = transcript.settled_through
        self.domain: str | None = None
        self.mode = transcript.mode
        self.state = self.when.state
        self.sealing = transcript.restrictions.sealing
        self.sealed_from = 0
        self.hold = transcript.restrictions.hold
        self.uncovered: set[tuple[int, int]] = set()
        self.names_read: set[int] = set()  # the first id of each hidden name that its check read
        self.crowded: dict[int, int] = {}  # how many ids it wanted after each token, and lacked
        self.edges_in_the_way: list[EdgesMoved] = []  # They must move before it can be done.
        self.preceding: list[Event] = []  # They are recorded with a command's event, before it.

    @property
    def is_off_record(self) -> bool:
        """Of what is written next."""
        return self.state != "sitting" or self.when.is_untimed

    def get(self, token_id: int) -> Token | None:
        if token_id in self._tokens:
            return self._tokens[token_id]
        return self.transcript.tokens.get(token_id)

    def newest(self, count: int) -> list[Token]:
        stored = self.transcript.before(self.next_id, count + len(self._tokens))
        merged = {token.id: token for token in stored} | self._tokens
        return [token for _, token in sorted(merged.items()) if token][-count:]

    def between(self, first: int, last: int) -> list[Token]:
        stored = {token.id for token in self.transcript.tokens.between(first, last + 1)}
        return [*filter(None, map(self.get, sorted(stored.union(self._added(first, last)))))]

    def around(self, first: int, last: int, count: int) -> list[Token]:
        """A range of tokens, with about so many on either side of it."""
        before, after = (
            self.transcript.before(first, count),
            self.transcript.starting_at(last + 1, count),
        )
        end = after[-1].id if len(after) == count else self.next_id
        return self.between(before[0].id if before else 0, end)

    def after(self, token_id: int) -> Token | None:
        """The next token, if it was inserted after the same stroke's."""
        stored = self.transcript.starting_at(token_id + 1, 1)
        last = min([with_insertions(token_id), *(token.id for token in stored)])
        return next(iter(self.between(token_id + 1, last)), None)

    def put(self, token: Token, part: Part = _WHOLE) -> None:
        """Add a token, or replace one on a person's word."""
        if token.id not in self._tokens and token.id not in self.transcript.tokens:
            insort(self._new, token.id)
        self._tokens[token.id], self._parts[token.id] = token, part
        self._checked.discard(token.id)
        self.next_id = max(self.next_id, with_insertions(token.id) + 1)

    def revise(self, token: Token) -> None:
        self._tokens[token.id] = token

    def retract(self, token_id: int) -> None:
        self._tokens[token_id], self._parts[token_id] = None, _WHOLE

    def take_in(self, other: "Draft", event: int) -> None:
        """Add another draft's tokens, which have passed their check. `event` will record them."""
        if not self._parts.keys().isdisjoint(other._parts):
            raise ConflictError("two of the places overlap", code="places-overlap")
        for token_id, token in other._tokens.items():
            if token and token.overwritten and not token.overwritten.event:
                token = replace(token, overwritten=replace(token.overwritten, event=event))
            self._tokens[token_id] = token
        self._parts |= other._parts
        # Two changes can together uncover a name that each alone leaves hidden.
        if self.names_read.isdisjoint(other.names_read):
            self._checked.update(other._parts)
        self.names_read |= other.names_read
        self.uncovered |= other.uncovered
        self.crowded |= other.crowded
        for token_id in other._new:
            insort(self._new, token_id)

    @property
    def last_changed(self) -> int:
        """The highest id that a person has touched, or 0."""
        return max(self._parts, default=0)

    def changed(self) -> Iterator[tuple[Part, Token | None, Token | None]]:
        """Each token before and after, unless the model revised it or it is checked already."""
        for token_id, part in self._parts.items():
            if token_id not in self._checked:
                yield part, self.transcript.tokens.get(token_id), self._tokens[token_id]

    def change(self) -> Change:
        transcript, new = self.transcript, set(self._new)
        tokens = [token for _, token in sorted(self._tokens.items()) if token]
        moved = self.settled_through != transcript.settled_through
        seals = self.sealed_from or self.sealing != transcript.restrictions.sealing
        state = None if self.state == self.when.state else self.state
        return Change(
            added=tuple(t for t in tokens if t.id in new),
            revised=tuple(t for t in tokens if t.id not in self._parts),
            replaced=tuple(t for t in tokens if t.id in self._parts and t.id not in new),
            retracted=tuple(i for i, token in self._tokens.items() if not token and i not in new),
            settled_through=self.settled_through if moved else None,
            domain=self.domain,
            mode=None if self.mode == transcript.mode else self.mode,
            state=None if self.when.is_past else state,
            past_state=state if self.when.is_past else None,
            sealing=self.sealing if seals else None,
            sealed_from=self.sealed_from,
            hold=None if self.hold == transcript.restrictions.hold else self.hold,
            uncovered=tuple(sorted(self.uncovered)),
        )

    def _added(self, first: int, last: int) -> list[int]:
        return self._new[bisect_left(self._new, first) : bisect_right(self._new, last)]
