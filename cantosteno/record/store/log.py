"""One hearing's events in one SQLite file: append-only, chained by hashes, synced on commit."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from cantosteno.errors import CantostenoError, explain
from cantosteno.files import lock_beside, replacing
from cantosteno.record.events import Configured, Created, Event, Opened
from cantosteno.record.store.migrations import (
    APPLICATION_ID,
    FORMAT_VERSION,
    format_of,
    upgrade_file,
)

_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    BEGIN;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE events (
        number INTEGER PRIMARY KEY,
        source TEXT, epoch TEXT, sequence INTEGER,
        body TEXT NOT NULL,
        hash BLOB NOT NULL,
        sets_up INTEGER NOT NULL,
        UNIQUE (source, epoch, sequence)
    );
    CREATE INDEX summary ON events (number) WHERE sets_up;
    CREATE TRIGGER no_update BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the record is append-only'); END;
    CREATE TRIGGER no_delete BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the record is append-only'); END;
    COMMIT;
    PRAGMA journal_mode = WAL;
"""
_INSERT = "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)"


class SaveError(CantostenoError):
    """The events may or may not be on disk. Appending them again is safe."""

    code = "not-saved"


class HearingLog:
    """The one writer of a hearing's file. Use it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path, self._ahead = path, write_ahead_log_of(path)
        self._connection: sqlite3.Connection | None = None
        self._files: tuple[int, ...] = ()  # those that the connection has open
        self._head = (0, b"")  # the number and hash of the last event that it stored
        self._lock = lock_beside(path, "server")
        try:
            with explaining(path):
                if not (path.exists() and path.stat().st_size):
                    self._create()
                self._connect()
        except BaseException:
            self.close()
            raise

    def append(self, events: Sequence[Event]) -> None:
        """Store all of these events or none, and return only once they are synced."""
        try:
            self._insert(connection := self._connection or self._reconnect(), events)
            if any(isinstance(event, Opened) for event in events):
                # A copy of the main file alone may lack a seal, so it must show it was in use.
                connection.execute("PRAGMA wal_checkpoint(FULL)")
            if self._files != self._files_in_place():  # SQLite would go on writing to nowhere.
                raise sqlite3.OperationalError("the file has been replaced")
        except (sqlite3.Error, OSError, CantostenoError) as error:
            self._disconnect()  # After a failed sync, nothing that it believes can be trusted.
            raise SaveError(f"cannot save to {self.path}: {explain(error)}") from error

    def close(self) -> None:
        self._disconnect()
        self._lock.release()

    def _insert(self, connection: sqlite3.Connection, events: Sequence[Event]) -> None:
        first, last = events[0].number, events[-1].number
        # Each call to SQLite means another wait for the interpreter's lock, so one is best.
        stored = dict([self._head])
        if first != self._head[0] + 1 or first == 1:
            query = "SELECT number, hash FROM events WHERE number BETWEEN ? AND ?"
            stored = {0: b""} | dict(connection.execute(query, (first - 1, last)))
        if first - 1 not in stored:
            raise sqlite3.DatabaseError("events that were saved earlier are missing")
        rows, previous = [], stored[first - 1]
        for event in events:
            body = msgspec.json.encode(event)
            previous = link(previous, body)
            if event.number not in stored:
                origin = msgspec.structs.astuple(event.origin) if event.origin else (None,) * 3
                rows.append((event.number, *origin, body.decode(), previous, _sets_up(event)))
            elif stored[event.number] != previous:  # Equal, its commit only seemed to fail.
                raise sqlite3.IntegrityError(f"the file already has another event {event.number}")
        if len(rows) == 1:
            connection.execute(_INSERT, rows[0])
        elif rows:
            connection.execute("BEGIN IMMEDIATE")
            connection.executemany(_INSERT, rows)
            connection.execute("COMMIT")
        self._head = (last, previous) if rows else self._head

    def _create(self) -> None:
        """Whole or not at all, so that no crash leaves a file that cannot be opened."""
        if self._ahead.exists() and self._ahead.stat().st_size:
            raise CantostenoError(
                f"{self.path} is gone, but {self._ahead.name} holds its last events: "
                "put the one back, or move the other away"
            )
        with replacing(self.path) as new, closing(sqlite3.connect(new)) as connection:
            connection.executescript(_SCHEMA)

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        self._connection = connection = sqlite3.connect(
            address, uri=True, isolation_level=None, check_same_thread=False
        )
        format_of(connection, self.path)  # A file that is not ours is left exactly as it is.
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")  # NORMAL can lose commits.
        upgrade_file(connection, self.path)
        connection.execute("SELECT 1 FROM events LIMIT 1").fetchall()  # It opens both files.
        self._files, self._head = self._files_in_place(), (0, b"")
        return connection

    def _reconnect(self) -> sqlite3.Connection:
        connection = self._connect()
        # A commit whose sync failed can be readable and still not on disk. This writes it again.
        if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading the file")
        return connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(sqlite3.Error):
                connection.close()

    def _files_in_place(self) -> tuple[int, ...]:
        return self.path.stat().st_ino, self._ahead.stat().st_ino


def write_ahead_log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def link(previous: bytes, body: bytes) -> bytes:
    return sha256(previous + body).digest()


def _sets_up(event: Event) -> bool:
    return isinstance(event, Created | Configured) or event.change.state is not None


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeError) as error:
        raise CantostenoError(f"cannot read the hearing in {path}: {error}") from None
