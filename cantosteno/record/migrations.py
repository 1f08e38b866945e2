"""Brings a hearing's file, and the events read from it, up to today's format.

A stored event is never rewritten, since certificates vouch for its bytes. A server that is about
to add to an older file upgrades only its schema, and an older event is upgraded each time it is read.
"""

import sqlite3
from pathlib import Path

from cantosteno.errors import CantostenoError

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"CSTN")

# The SQL that takes each format to the next. Format 2 has the same tables, and only new events.
_STEPS = {1: ""}


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """Refuses a file that is not a hearing, or that a later release has written."""
    application, version = (
        int(connection.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("application_id", "user_version")
    )
    if application != APPLICATION_ID or version < 1:
        raise CantostenoError(f"{path} is not a hearing file")
    if version > FORMAT_VERSION:
        raise CantostenoError(
            f"{path} has format {version}, and this cantosteno reads {FORMAT_VERSION}: upgrade it"
        )
    return version


def upgrade_file(connection: sqlite3.Connection, path: Path) -> None:
    """Each step happens whole or not at all. An earlier release then refuses the file."""
    for version in range(format_of(connection, path), FORMAT_VERSION):
        connection.executescript(
            f"BEGIN IMMEDIATE; {_STEPS[version]} PRAGMA user_version = {version + 1}; COMMIT;"
        )
