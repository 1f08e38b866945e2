"""The text as it stands, folded from events. Folding never decodes."""

import copy
from bisect import bisect_left, insort
from collections.abc import Iterable, Iterator

from cantosteno.errors import CantostenoError
from cantosteno.record.events import Change, Created, Event, Opened, Sealed, Settings, Token
from cantosteno.steno import Mode


class Transcript:
    def __init__(self, events: Iterable[Event] = ()) -> None:
        self.hearing = ""
        self.settings = Settings()
        self.domain = ""  # Empty until a stroke switches away from the settings' domain.
        self.mode: Mode = ""
        self.tokens: dict[int, Token] = {}
        self.last_id = 0
        self.settled_through = 0
        self._order: list[int] = []
        # Kept apart from the tokens, so that an undo which brings a token back cannot unseal it.
        self._seals: list[range] = []
        for event in events:
            self.apply(event)

    def __iter__(self) -> Iterator[Token]:
        return map(self.tokens.__getitem__, self._order)

    def copy(self) -> "Transcript":
        twin = copy.copy(self)
        twin.tokens, twin._order, twin._seals = dict(self.tokens), [*self._order], [*self._seals]
        return twin

    def is_provisional(self, token_id: int) -> bool:
        return token_id > self.settled_through

    def is_sealed(self, token_id: int) -> bool:
        return any(token_id in seal for seal in self._seals)

    def before(self, token_id: int, count: int) -> list[Token]:
        """The last `count` tokens with lower ids, in order."""
        end = bisect_left(self._order, token_id)
        return [self.tokens[i] for i in self._order[max(0, end - count) : end]]

    def starting_at(self, token_id: int, count: int) -> list[Token]:
        start = bisect_left(self._order, token_id)
        return [self.tokens[i] for i in self._order[start : start + count]]

    def apply(self, event: Event) -> list[int]:
        """Fold in one event, and return the ids of the tokens that it touched."""
        change = event.change
        self._check(change, event.number)
        touched = [*change.retracted]
        for token_id in change.retracted:
            del self.tokens[token_id], self._order[bisect_left(self._order, token_id)]
        for token in change.added:
            insort(self._order, token.id)
            self.last_id = max(self.last_id, token.id)
        for token in (*change.added, *change.revised, *change.replaced):
            self.tokens[token.id] = token
            touched.append(token.id)
        if change.settled_through is not None:
            touched += self._ids_between(self.settled_through + 1, change.settled_through)
            self.settled_through = change.settled_through
        if change.domain is not None:
            self.domain = change.domain
        if change.mode is not None:
            self.mode = change.mode

        match event:
            case Created():
                self.hearing = event.hearing
            case Opened():
                self.settings = event.settings
            case Sealed():
                self._seals.append(range(event.first, event.last + 1))
                touched += self._ids_between(event.first, event.last)
        return touched

    def _ids_between(self, first: int, last: int) -> list[int]:
        return self._order[bisect_left(self._order, first) : bisect_left(self._order, last + 1)]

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
