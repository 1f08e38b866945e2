"""The agent's own copy of everything that the writer sent, synced before any of it is sent on."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import msgspec

from cantosteno.errors import CantostenoError
from cantosteno.files import create_private_file, lock_beside, make_private_folder
from cantosteno.transport.agent_channel import Place, SpoolEntry

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    CREATE TABLE IF NOT EXISTS entries_1 (
        number INTEGER PRIMARY KEY, epoch TEXT, sequence INTEGER, body BLOB NOT NULL,
        UNIQUE (epoch, sequence)
    );
"""
_decode = msgspec.json.Decoder(SpoolEntry).decode


class Spool:
    """Entries are numbered from 1, across every run of the agent."""

    def __init__(self, path: Path) -> None:
        self.path = path
        make_private_folder(path.parent)
        self._lock = lock_beside(path, "agent")
        create_private_file(path)
        try:
            self._file = sqlite3.connect(path)
            self._file.executescript(_SCHEMA)
            self.size = self._count()
        except sqlite3.Error as error:
            raise CantostenoError(f"cannot read the spool in {path}: {error}") from None

    def append(self, entries: Sequence[SpoolEntry]) -> None:
        """Raises sqlite3.Error if they may not be saved. Appending them again is safe."""
        rows = [(*entry.place, msgspec.json.encode(entry)) for entry in entries]
        with self._file:
            self._file.executemany("INSERT OR IGNORE INTO entries_1 VALUES (NULL, ?, ?, ?)", rows)
        self.size = self._count()

    def after(self, number: int, count: int) -> list[SpoolEntry]:
        query = "SELECT body FROM entries_1 WHERE number > ? ORDER BY number LIMIT ?"
        return [_decode(body) for (body,) in self._file.execute(query, [number, count])]

    def number_of(self, place: Place | None) -> int:
        """0 for one that this spool never held."""
        query = "SELECT number FROM entries_1 WHERE epoch = ? AND sequence = ?"
        return next((number for (number,) in self._file.execute(query, place or ("", 0))), 0)

    def close(self) -> None:
        self._file.close()
        self._lock.release()

    def _count(self) -> int:
        return self._file.execute("SELECT max(number) FROM entries_1").fetchone()[0] or 0
