"""Works out a long command a place at a time, so that strokes can go on between the places."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress

from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.record.events import ENDLESS

# Each place's work, by its first id. It gives a checked draft, and whether the place could change.
Steps = Mapping[int, Callable[[], tuple[Draft, bool]]]


class Preparation:
    """Iterate over it to do the work early. It changes nothing, and `execute` does what is left."""

    def __init__(
        self, steps: Callable[[], Steps], plan: Callable[[], Generator[None, None, object]]
    ) -> None:
        self._plan, self._planned = plan, list[object]()
        self._steps, self._ready = steps, dict[int, tuple[Draft, bool]]()
        self._valid_below = ENDLESS

    def __iter__(self) -> Iterator[int]:
        """Yields the first id of each place. Any refusal is left for `execute` to give."""
        with suppress(CantostenoError):
            yield from (0 for _ in self._make_plan())
            for first, step in self._steps().items():
                self._ready[first] = step()
                yield first

    def note_change(self, token_id: int) -> None:
        """What was worked out from this id on must be worked out again."""
        self._valid_below = min(self._valid_below, token_id)

    def plan(self) -> object:
        deque(self._make_plan(), maxlen=0)
        return self._planned[0]

    def _make_plan(self) -> Iterator[None]:
        if not self._planned:
            self._planned.append((yield from self._plan()))

    def results(self) -> Iterator[tuple[int, Draft, bool]]:
        for first, step in self._steps().items():
            ready = self._ready.get(first)
            is_valid = ready and max(first, ready[0].last_changed) < self._valid_below
            yield first, *(ready if ready and is_valid else step())
