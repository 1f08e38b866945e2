"""Folds a log into its text, its lines and its search index."""

from collections.abc import Iterable
from itertools import islice

from cantosteno.record.events import Event
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.search import UNLIKE_ROLES, SearchIndex
from cantosteno.record.read.views import View
from cantosteno.record.state.history import History

_BATCH = 5000  # events. Their lines are broken before their tokens are packed away.


class Folded:
    def __init__(self) -> None:
        self.history = History()
        self.layout = PageLayout(self.history.transcript)
        self.search = SearchIndex()

    def take(self, events: Iterable[Event]) -> None:
        rest = iter(events)
        while applied := [*map(self.history.apply, islice(rest, _BATCH))]:
            reflow = self.layout.update(token_id for touched in applied for token_id in touched)
            self.search.forget(reflow.changed)

    def complete_search(self) -> None:
        """Read whatever the index lacks, so that the first search after a start need not."""
        views = [View(self.layout, role) for role in UNLIKE_ROLES]
        kept = [self.search.kept(view) for view in views]
        for block in range(max(map(len, kept))):  # Each block is unpacked once for all the roles.
            for view, blocks in zip(views, kept, strict=True):
                if blocks[block : block + 1] == [None]:
                    self.search.read(view, block)
