"""One hearing's events in one SQLite file: append-only, chained by hashes, synced on commit."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from cantosteno.errors import CantostenoError
from cantosteno.files import create_private_file, lock_beside
from cantosteno.record.events import Configured, Created, Event

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"CSTN")
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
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
"""


class SaveError(CantostenoError):
    """The events may or may not be on disk. Appending them again is safe."""


class HearingLog:
    """The one writer of a hearing's file. Use it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = lock_beside(path, "server")
        try:
            create_private_file(path)
            with explaining(path):
                self._connection: sqlite3.Connection | None = self._connect()
        except BaseException:
            self._lock.release()
            raise

    def append(self, events: Sequence[Event]) -> None:
        """Store all of these events or none, and return only once they are synced."""
        try:
            connection = self._connection or self._reconnect()
            self._insert(connection, events)
        except sqlite3.Error as error:
            # After a failed sync, nothing that this connection believes can be trusted.
            with suppress(sqlite3.Error):
                self._disconnect()
            raise SaveError(f"cannot save to {self.path}: {error}") from error

    def close(self) -> None:
        self._disconnect()
        self._lock.release()

    def _insert(self, connection: sqlite3.Connection, events: Sequence[Event]) -> None:
        find = "SELECT hash FROM events WHERE number = ?"
        connection.execute("BEGIN IMMEDIATE")
        before = connection.execute(find, [events[0].number - 1]).fetchone()
        if before is None and events[0].number != 1:
            raise sqlite3.DatabaseError("events that were saved earlier are missing")
        previous = before[0] if before else b""
        for event in events:
            body = msgspec.json.encode(event)
            previous = link(previous, body)
            stored = connection.execute(find, [event.number]).fetchone()
            if stored is None:
                origin = msgspec.structs.astuple(event.origin) if event.origin else (None,) * 3
                row = (event.number, *origin, body.decode(), previous, _sets_up(event))
                connection.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            elif stored[0] != previous:  # Equal, it is from a commit that only seemed to fail.
                raise sqlite3.IntegrityError(f"the file already has another event {event.number}")
        connection.execute("COMMIT")

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        connection = sqlite3.connect(
            address, uri=True, isolation_level=None, check_same_thread=False
        )
        try:
            is_new = not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
            if not is_new:
                check_format(connection, self.path)
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute("PRAGMA synchronous = FULL")  # NORMAL can lose commits.
            if is_new:
                connection.executescript(_SCHEMA)
        except BaseException:
            connection.close()
            raise
        return connection

    def _reconnect(self) -> sqlite3.Connection:
        self._connection = self._connect()
        # A commit whose sync failed can be readable and still not on disk. This writes it again.
        if self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise sqlite3.OperationalError("another program is reading the file")
        return self._connection

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()


def link(previous: bytes, body: bytes) -> bytes:
    return sha256(previous + body).digest()


def _sets_up(event: Event) -> bool:
    return isinstance(event, Created | Configured) or event.change.state is not None


def check_format(connection: sqlite3.Connection, path: Path) -> None:
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise CantostenoError(f"{path} is not a hearing file")
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version != FORMAT_VERSION:
        raise CantostenoError(
            f"{path} has format {version}, and this cantosteno reads {FORMAT_VERSION}: upgrade it"
        )


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise CantostenoError(f"cannot read the hearing in {path}: {error}") from None
