"""Reads and checks a hearing's file, even while a server writes to it. It writes nothing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.meanings import State
from cantosteno.record import events
from cantosteno.record.events import Event
from cantosteno.record.settings import Settings
from cantosteno.record.store.log import explaining, link, write_ahead_log_of
from cantosteno.record.store.migrations import format_of, upgrade_event

_ROWS_AT_ONCE = 2000
_decode_as_stored = msgspec.json.Decoder(Event).decode


class Summary(NamedTuple):
    theory: str = ""
    settings: Settings = Settings()
    from_file: Settings | None = None  # what the configuration file last said
    state: State = "sitting"
    time: int = 0  # of the latest change to any of these


class Verified(NamedTuple):
    event: Event  # the one with the hash
    later: int  # how many follow it


def is_hearing_file(path: Path) -> bool:
    """Any SQLite file counts: a new hearing's own mark may still be in its write-ahead log."""
    with path.open("rb") as file:
        return file.read(16) == b"SQLite format 3\0"


def read_events(path: Path, after: int = 0) -> Iterator[Event]:
    """Each is checked against the chain of hashes on the way."""
    for body, _ in _chain(path, after):
        yield _decode(body, path)


def read_some(path: Path, numbers: range) -> list[Event]:
    query = "SELECT body FROM events WHERE number >= ? AND number < ? ORDER BY number"
    return [_decode(body, path) for (body,) in _query(path, query, numbers.start, numbers.stop)]


def read_latest(path: Path, count: int) -> list[Event]:
    rows = _query(path, "SELECT body FROM events ORDER BY number DESC LIMIT ?", count)
    return [_decode(body, path) for (body,) in reversed(rows)]


def read_kinds(path: Path, kinds: tuple[str, ...]) -> Iterator[Event]:
    """Only the events with these tags. It does not check the chain."""
    beginnings = tuple(f'{{"kind":"{kind}"'.encode() for kind in kinds)
    return (_decode(body, path) for _, body, _ in _rows(path, 0) if body.startswith(beginnings))


def read_summary(path: Path) -> Summary:
    """It costs next to nothing, however long the hearing."""
    summary = Summary()
    for (body,) in _query(path, "SELECT body FROM events WHERE sets_up ORDER BY number"):
        event = _decode(body, path)
        summary = summary._replace(state=event.change.state or summary.state, time=event.time)
        if isinstance(event, events.Created):
            summary = summary._replace(theory=event.theory)
        elif isinstance(event, events.Configured):
            from_file = event.from_file or summary.from_file
            summary = summary._replace(settings=event.settings, from_file=from_file)
    return summary


def hash_of(path: Path, number: int) -> bytes:
    """It covers this event and all before it. Before the first, it is empty."""
    rows = _query(path, "SELECT hash FROM events WHERE number = ?", number)
    return bytes(rows[0][0]) if rows and number else b""


def check_chain(path: Path) -> int:
    """Returns how many events there are."""
    return sum(1 for _ in _chain(path))


def verify(path: Path, wanted: bytes) -> Verified:
    """Prove that every event up to the one with this hash is as it was, and in its place."""
    found, count = None, 0
    for count, (body, digest) in enumerate(_chain(path), 1):  # noqa: B007
        if digest == wanted:
            found = _decode(body, path)
    if not found:
        raise CantostenoError(
            f"none of the {count:,} events in {path} has this hash: its end has been cut off, "
            "it has been rewritten, or the hash is another hearing's"
        )
    return Verified(found, count - found.number)


def _chain(path: Path, after: int = 0) -> Iterator[tuple[bytes, bytes]]:
    previous = hash_of(path, after)
    for expected, (number, body, stored) in enumerate(_rows(path, after or -(2**63)), after + 1):
        previous = link(previous, body)
        if number != expected or previous != stored:
            raise CantostenoError(
                f"{path} is not as it was recorded: event {expected} "
                + _fault(expected, number, body)
            )
        yield body, previous


def _rows(path: Path, after: int) -> Iterator[tuple[int, bytes, bytes]]:
    """A few at a time, since a server cannot recover from a failed sync while anyone is reading."""
    query = "SELECT number, CAST(body AS BLOB), hash FROM events WHERE number > ? ORDER BY number"
    while True:
        rows = _query(path, f"{query} LIMIT {_ROWS_AT_ONCE}", after)
        yield from rows
        if len(rows) < _ROWS_AT_ONCE:
            return
        after = rows[-1][0]


def _fault(expected: int, number: int, body: bytes) -> str:
    if number > expected:
        return "is missing"
    try:
        is_in_place = _decode_as_stored(body).number == expected
    except (msgspec.DecodeError, UnicodeError):
        return "is damaged"
    return "has been altered" if is_in_place else "is out of order"


def _decode(body: bytes, path: Path) -> Event:
    try:
        return upgrade_event(_decode_as_stored(body))
    except msgspec.ValidationError as error:
        raise CantostenoError(
            f"{path} has an event that this cantosteno does not know ({error}): upgrade it"
        ) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise CantostenoError(f"cannot read the hearing in {path}: {error}") from None


def _query(path: Path, query: str, *values: int) -> list[Any]:
    """Even a read-only connection makes side files, unless SQLite is told that nothing changes.

    That is true while there is no write-ahead log. If a server begins one, the read is repeated.
    """
    if not path.is_file():
        raise CantostenoError(f"there is no hearing file at {path}")
    with explaining(path):
        while stamp := _stamp_at_rest(path):
            try:
                rows = _fetch(path, "immutable=1", query, values)
            except sqlite3.Error:
                if stamp == _stamp_at_rest(path):
                    raise
            else:
                if stamp == _stamp_at_rest(path):
                    return rows
        return _fetch(path, "mode=ro", query, values)


def _fetch(path: Path, mode: str, query: str, values: tuple[int, ...]) -> list[Any]:
    with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as connection:
        format_of(connection, path)
        return connection.execute(query, values).fetchall()


def _stamp_at_rest(path: Path) -> tuple[int, ...] | None:
    """None if a write-ahead log holds some of its events."""
    with suppress(FileNotFoundError):
        if write_ahead_log_of(path.resolve()).stat().st_size:
            return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
