"""The changes that one event will make, gathered before the transcript is touched."""

from cantosteno.lexicon.meanings import State
from cantosteno.record.events import ID_STEP, Change, Token, with_insertions
from cantosteno.record.transcript import Transcript


class Draft:
    """Reads as the transcript would after the changes so far. Dropping it undoes them."""

    def __init__(self, transcript: Transcript, state: State | None = None) -> None:
        """`state` is for a stroke that was written before the transcript's state began."""
        self._transcript = transcript
        self._tokens: dict[int, Token | None] = {}
        self._by_person: set[int] = set()
        self.next_id = transcript.written_through + 1
        self.settled_through = transcript.settled_through
        self.domain: str | None = None
        self.mode = transcript.mode
        self.state = self._first_state = state or transcript.state
        self.sealing = transcript.restrictions.sealing
        self.sealed_from = 0

    def newest(self, count: int) -> list[Token]:
        stored = self._transcript.before(self.next_id, count + len(self._tokens))
        merged = {token.id: token for token in stored} | self._tokens
        return [token for _, token in sorted(merged.items()) if token][-count:]

    def room_after(self, token_id: int) -> int:
        """How many ids are free for text inserted after this token."""
        stored = (token.id for token in self._transcript.starting_at(token_id + 1, 1))
        later = [*stored, *(i for i in self._tokens if token_id < i < token_id + ID_STEP)]
        return min([with_insertions(token_id) + 1, *later]) - token_id - 1

    def put(self, token: Token) -> None:
        """Add a token, or replace one on a person's word."""
        self._tokens[token.id] = token
        self._by_person.add(token.id)
        self.next_id = max(self.next_id, with_insertions(token.id) + 1)

    def revise(self, token: Token) -> None:
        self._tokens[token.id] = token

    def retract(self, token_id: int) -> None:
        self._tokens[token_id] = None

    def change(self) -> Change:
        stored = self._transcript.tokens
        tokens = [token for _, token in sorted(self._tokens.items()) if token]
        moved = self.settled_through != self._transcript.settled_through
        seals = self.sealed_from or self.sealing != self._transcript.restrictions.sealing
        return Change(
            added=tuple(t for t in tokens if t.id not in stored),
            revised=tuple(t for t in tokens if t.id in stored and t.id not in self._by_person),
            replaced=tuple(t for t in tokens if t.id in stored and t.id in self._by_person),
            retracted=tuple(i for i, token in self._tokens.items() if token is None),
            settled_through=self.settled_through if moved else None,
            domain=self.domain,
            mode=None if self.mode == self._transcript.mode else self.mode,
            state=None if self.state == self._first_state else self.state,
            sealing=self.sealing if seals else None,
            sealed_from=self.sealed_from,
        )
