"""A disposable cache of a folded hearing, so that a long one reopens quickly.

One that is damaged, is from other code, or does not fit the log is ignored.
"""

import hashlib
import pickle
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from cantosteno import steno
from cantosteno.errors import CantostenoError
from cantosteno.files import replacing
from cantosteno.record.events import Token
from cantosteno.record.history import Footprint, History
from cantosteno.record.reading import hash_of, read_events

_DIGEST_SIZE = 32


def load_history(path: Path) -> tuple[History, int]:
    """The hearing as it stands, and how many of its events came from the snapshot unchecked."""
    history = _read_snapshot(path) or History()
    cached = history.event_count
    for event in read_events(path, after=cached):
        history.apply(event)
    return history, cached


def refresh_snapshot(path: Path) -> None:
    history, _ = load_history(path)
    tokens, footprints = _columns(history.transcript), _columns(history.footprints)
    history.transcript.tokens, history.footprints = {}, []
    body = pickle.dumps((hash_of(path, history.event_count), history, tokens, footprints))
    with replacing(_snapshot_of(path)) as unfinished, unfinished.open("wb") as file:
        digest = _digest_of_code()
        digest.update(body)
        file.write(digest.digest())
        file.write(body)


def _columns(rows: Iterable[Struct]) -> list[list[object]]:
    """With equal values made one object, which halves the time and the memory to load them."""
    columns = zip(*map(astuple, rows), strict=True)
    return [[*map(dict[object, object]().setdefault, column, column)] for column in columns]


class _Unpickler(pickle.Unpickler):
    """It makes only the record's own classes, so a file in the data folder can run nothing."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("msgspec._utils", "rebuild"):  # It calls one of those classes.
            return super().find_class(module, name)
        if module in _MODULES and name.isidentifier():
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name}")


_FOLDED = ("events", "history", "restrictions", "settings", "transcript")
_MODULES = (steno.__name__, *(f"{__package__}.{name}" for name in _FOLDED))


def _read_snapshot(path: Path) -> History | None:
    with (
        suppress(OSError, pickle.UnpicklingError, CantostenoError),
        _snapshot_of(path).open("rb") as file,
    ):
        if file.read(_DIGEST_SIZE) == hashlib.file_digest(file, _digest_of_code).digest():
            file.seek(_DIGEST_SIZE)
            last_hash, history, tokens, footprints = _Unpickler(file).load()
            if isinstance(history, History) and last_hash == hash_of(path, history.event_count):
                history.transcript.tokens = {
                    t.id: t for t in starmap(Token, zip(*tokens, strict=True))
                }
                history.footprints = [Footprint(*row) for row in zip(*footprints, strict=True)]
                return history
    return None


def _snapshot_of(path: Path) -> Path:
    return path.with_suffix(".snapshot")


def _digest_of_code() -> "hashlib._Hash":
    return hashlib.sha256(_code())


@cache
def _code() -> bytes:
    here = Path(__file__)
    sources = [here, Path(steno.__file__), *(here.with_name(f"{name}.py") for name in _FOLDED)]
    return b"".join(source.read_bytes() for source in sources)
