"""Opens a role's view of a hearing's file. Exports and training read a file only through this."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.files import is_locked
from cantosteno.record.events import Certified, Event
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.delay import EVERYTHING, Delay, Release
from cantosteno.record.read.views import View
from cantosteno.record.roles import RIGHTS, Role
from cantosteno.record.state.history import History
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import check_chain, hash_of, read_events
from cantosteno.record.store.snapshots import CERTIFIED, read_snapshot


class StoredView(NamedTuple):
    view: View
    history: History
    record_hash: str  # of the view's latest certificate, if it has one
    is_proved: bool  # All of the text comes from what that hash vouches for.


class Moment(NamedTuple):
    """When a copy was made."""

    events: int  # how many the hearing had
    time: int


class ViewRequest(NamedTuple):
    role: Role
    revision: int | None = None
    released: Release | None = None  # how far a running server's delay has got
    accept_unfinished: bool = False  # The file may lack its last events, and the caller knows.
    as_at: Moment | None = None  # Only for checking a copy, since it ignores later restrictions.


def read_view(path: Path, request: ViewRequest) -> StoredView:
    """It checks every hash in the log, except for the events that a checkpoint stands for."""
    role, revision, released, accept_unfinished, as_at = request
    is_in_use, snapshot = is_locked(path.resolve()), None if as_at else read_snapshot(path)
    folded = snapshot.folded if snapshot else Folded()
    today, layout = folded.history.transcript, folded.layout
    events = islice(read_events(path, after=today.event_count), as_at.events if as_at else None)
    is_behind = revision is not None and 0 < revision <= len(today.certificates)
    if revision is not None and not is_behind:
        folded.take(_through_revision(events, revision, len(today.certificates)))
        layout = layout.copy()
    folded.take(events)
    if snapshot and not snapshot.is_vouched_for:
        check_chain(path)

    if RIGHTS[role].bound_by:
        if folded.history.is_running and not (is_in_use or accept_unfinished):
            raise CantostenoError(
                f"{path} is neither in use nor cleanly closed, so it may lack the latest seals and "
                "orders. Use the server's own file while it runs, or a copy made after it had "
                "stopped. If you are sure of this one, `export` takes --unfinished"
            )
        if revision and revision < (count := len(today.certificates)):
            raise CantostenoError(
                f"this role may have only the latest revision, {count}",
                code="latest-revision-only",
                latest=count,
            )
    time = as_at.time if as_at else now()
    released = (released or Delay(today, time).released(0)) if role == "public" else EVERYTHING
    certified = max((each.number for each in layout.transcript.certificates), default=0)
    checkpoint = today.checkpoint
    is_proved = not snapshot or bool(
        snapshot.is_vouched_for and checkpoint and checkpoint.number < certified
    )
    view = _view_of(layout, role, released, today)
    stored = StoredView(view, folded.history, hash_of(path, certified).hex(), is_proved)
    return prove(path, stored, revision) if is_behind else stored


def prove(path: Path, stored: StoredView, revision: int | None = None) -> StoredView:
    """The same view of a revision, or of the latest, from only what its certificate vouches for.

    That is the snapshot whose digest came last before the certificate, or else the whole log.
    """
    today = stored.history.transcript
    revision = revision or len(today.certificates)
    snapshot = read_snapshot(path, CERTIFIED)
    if snapshot and len(snapshot.folded.history.transcript.certificates) < revision:
        _fold_through(path, snapshot.folded, revision)
    else:
        snapshot = None
    folded = snapshot.folded if snapshot and snapshot.is_vouched_for else Folded()
    _fold_through(path, folded, revision)
    view = _view_of(folded.layout, stored.view.role, stored.view.released, today)
    return StoredView(view, folded.history, hash_of(path, folded.history.event_count).hex(), True)


def _view_of(layout: PageLayout, role: Role, released: Release, today: Transcript) -> View:
    """Today's restrictions know an earlier revision's words by today's ids."""
    if len(layout.transcript.new_ids) < len(today.new_ids):
        layout.update(layout.transcript.follow(today.new_ids))
    return View(layout, role, released, today)


def _fold_through(path: Path, folded: Folded, revision: int) -> None:
    if (count := len(folded.history.transcript.certificates)) < revision:
        events = read_events(path, after=folded.history.event_count)
        folded.take(_through_revision(events, revision, count))


def _through_revision(events: Iterator[Event], revision: int, count: int) -> Iterator[Event]:
    """`count` is how many revisions came before these events."""
    for event in events:
        yield event
        if isinstance(event, Certified) and (count := event.revision) == revision:
            return
    raise CantostenoError(
        f"there is no revision {revision}; there are {count}", code="no-such-revision", count=count
    )
