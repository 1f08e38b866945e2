"""Folds a log into its text and its lines."""

from collections.abc import Iterable
from itertools import islice

from cantosteno.record.events import Event
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.state.history import History

_BATCH = 5000  # events. Their lines are broken before their tokens are packed away.


class Folded:
    def __init__(self) -> None:
        self.history = History()
        self.layout = PageLayout(self.history.transcript)

    def take(self, events: Iterable[Event]) -> None:
        rest = iter(events)
        while applied := [*map(self.history.apply, islice(rest, _BATCH))]:
            self.layout.update(token_id for touched in applied for token_id in touched)
