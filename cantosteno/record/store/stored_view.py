"""Opens a role's view of a hearing's file. Exports and training read a file only through this."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.files import is_locked
from cantosteno.record.events import Certified, Event
from cantosteno.record.read.delay import EVERYTHING, Delay, Release
from cantosteno.record.read.views import View
from cantosteno.record.roles import RIGHTS, Role
from cantosteno.record.state.history import History
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import hash_of, read_events


class StoredView(NamedTuple):
    view: View
    history: History
    record_hash: str  # of the view's latest certificate, if it has one


class ViewRequest(NamedTuple):
    role: Role
    revision: int | None = None
    released: Release | None = None  # how far a running server's delay has got
    accept_unfinished: bool = False  # The file may lack its last events, and the caller knows.


def read_view(path: Path, request: ViewRequest, folded: Folded | None = None) -> StoredView:
    """It folds the log onto `folded`, if that is given, and checks each hash on the way."""
    role, revision, released, accept_unfinished = request
    folded, is_in_use = folded or Folded(), is_locked(path.resolve())
    today, layout = folded.history.transcript, folded.layout
    events = read_events(path, after=today.event_count)
    if revision is not None:
        folded.take(_through_revision(events, revision))
        layout = layout.copy()
    folded.take(events)

    if RIGHTS[role].bound_by:
        if folded.history.is_running and not (is_in_use or accept_unfinished):
            raise CantostenoError(
                f"{path} is neither in use nor cleanly closed, so it may lack the latest seals and "
                "orders. Use the server's own file while it runs, or a copy made after it had "
                "stopped. If you are sure of this one, `export` takes --unfinished"
            )
        if revision and revision < (count := len(today.certificates)):
            raise CantostenoError(f"this role may have only the latest revision, {count}")
    if role != "public":
        released = EVERYTHING
    certificates = layout.transcript.certificates
    return StoredView(
        View(layout, role, released or Delay(today, now()).released(0), today),
        folded.history,
        hash_of(path, certificates[-1].number if certificates else 0).hex(),
    )


def _through_revision(events: Iterator[Event], revision: int) -> Iterator[Event]:
    count = 0
    for event in events:
        yield event
        if isinstance(event, Certified) and (count := event.revision) == revision:
            return
    raise CantostenoError(f"there is no revision {revision}; there are {count}")
