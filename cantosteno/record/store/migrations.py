"""Brings a hearing's file, and the events read from it, up to today's format.

A stored event is never rewritten, since certificates vouch for its bytes. A server that is about
to add to an older file upgrades only its schema. An older event is upgraded as it is read.
"""

import sqlite3
from pathlib import Path

from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.name_forms import Form, forms_of
from cantosteno.record.events import Anonymised, Edited, EditKind, Event
from cantosteno.record.tokens import Overwritten, Token, with_insertions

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


def upgrade_event(event: Event) -> Event:
    """An event as today's code would have recorded it. An old one is known by what it lacks."""
    if isinstance(event, Edited) and not event.how:
        return _upgrade_edit(event)
    if isinstance(event, Anonymised) and not event.forms:
        return replace(event, forms=_forms_of(event.name))
    return event


def _forms_of(name: str) -> tuple[Form, ...]:
    """Format 1 hid the name as it was typed, title and all, and took any two letters for one."""
    try:
        forms = forms_of(name)
    except CantostenoError:
        return (Form(name, "name"),)
    has_title = any(form.kind == "title" and form.text == name for form in forms)
    # A given name is replaced whole, where a titled one would keep its title.
    return (Form(name, "given"), *forms) if has_title else forms


def _upgrade_edit(edit: Edited) -> Edited:
    if edit.undoes:
        return replace(edit, how="undo", stops=edit.undoes)
    if not edit.rule:
        return replace(edit, how=_kind_of(edit))
    was = {token.id: token for token in edit.was}
    # Format 1 did not store a global's places, so each run of changed tokens is taken for one.
    runs = list[list[int]]()
    for token_id in sorted(token.id for token in (*edit.change.added, *edit.change.replaced)):
        if not runs or token_id > with_insertions(runs[-1][-1]) + 1:
            runs.append([])
        runs[-1].append(token_id)
    places = {token_id: (run[0], run[-1]) for run in runs for token_id in run}

    def named(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
        return tuple(
            replace(t, overwritten=Overwritten(edit.number, *places[t.id], was.get(t.id)))
            for t in tokens
        )

    change = edit.change
    change = replace(change, added=named(change.added), replaced=named(change.replaced))
    return replace(edit, how="global", change=change)


def _kind_of(edit: Edited) -> EditKind:
    for old, new in zip(edit.was, edit.change.replaced, strict=True):
        if old.speaker != new.speaker:
            return (
                "joined" if new.speaker is None else "split" if old.speaker is None else "speaker"
            )
        if old.off_record != new.off_record:
            return "on-the-record"
        if old.text != new.text:
            return "typed"
        if new.not_a_name:
            return "not-a-name"
    return "typed" if edit.change.added else "confirmed"
