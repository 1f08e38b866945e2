"""The moves that a role may know of. They only ever grow, so they are sent a stretch at a time."""

from bisect import bisect_left
from collections.abc import Iterable

from cantosteno.server.feed.messages import Moves

_PAIRS_AT_ONCE = 1000


class MoveList:
    """It has every pair whose old id is `known_from` or higher. A relay's is filled backwards."""

    def __init__(self, pairs: Iterable[tuple[int, int]] = (), known_from: int = 0) -> None:
        self._pairs, self.known_from = sorted(pairs), known_from

    def extend(self, earlier: Moves) -> None:
        if earlier.start < self.known_from <= earlier.end:
            self._pairs[:0] = (pair for pair in earlier.moved if pair[0] < self.known_from)
            self.known_from = earlier.start

    def before(self, end: int) -> Moves:
        stop = bisect_left(self._pairs, (end,))
        pairs = self._pairs[max(0, stop - _PAIRS_AT_ONCE) : stop]
        return Moves(pairs[0][0] if len(pairs) < stop else self.known_from, end, pairs)

    def current_id(self, token_id: int) -> int:
        index = bisect_left(self._pairs, (token_id,))
        return dict(self._pairs[index : index + 1]).get(token_id, token_id)
