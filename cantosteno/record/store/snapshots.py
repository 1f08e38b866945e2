"""A disposable cache of a folded hearing, so that a long one reopens quickly.

One that is damaged, is from other code, or does not fit the log is ignored.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from cantosteno import steno, text
from cantosteno.errors import CantostenoError
from cantosteno.files import remove_unfinished_like, replacing
from cantosteno.lexicon import name_forms
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import hash_of, read_events

_DIGEST_SIZE = 32
_MOST_UNSYNCED = 4 * 2**20  # bytes
_PLAIN_DATA = {
    ("array", "array"),
    ("array", "_array_reconstructor"),
    ("collections", "OrderedDict"),
    ("msgspec._utils", "rebuild"),  # It calls one of the record's classes.
}


def load_hearing(path: Path) -> tuple[Folded, int]:
    """The hearing as it stands, and how many of its events came from the snapshot unchecked."""
    folded = read_snapshot(path) or Folded()
    cached = folded.history.event_count
    folded.take(read_events(path, after=cached))
    return folded, cached


def refresh_snapshot(path: Path) -> None:
    """One at a time in a folder."""
    remove_unfinished_like(_snapshot_of(path))
    folded, _ = load_hearing(path)
    with replacing(_snapshot_of(path)) as unfinished, unfinished.open("wb") as file:
        file.seek(_DIGEST_SIZE)
        writer = _Writer(file)
        pickle.dump((hash_of(path, folded.history.event_count), folded), writer)
        file.seek(0)
        file.write(writer.digest.digest())


class _Writer:
    """It syncs as it goes, since a stroke's sync could otherwise wait behind the whole file."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._synced, self.digest = file, 0, _digest_of_code()

    def write(self, content: bytes) -> None:
        self.digest.update(content)
        self._file.write(content)
        if self._file.tell() > self._synced + _MOST_UNSYNCED:
            self._synced = self._file.tell()
            os.fdatasync(self._file)


class _Unpickler(pickle.Unpickler):
    """It makes only the record's own classes, so a file in the data folder can run nothing."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN_DATA:
            return super().find_class(module, name)
        if module.startswith(_OWN_MODULES) and name.isidentifier():
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name}")


_OWN_MODULES = ("cantosteno.record.", steno.__name__, name_forms.__name__)


def read_snapshot(path: Path) -> Folded | None:
    with (
        suppress(OSError, pickle.UnpicklingError, CantostenoError),
        _snapshot_of(path).open("rb") as file,
    ):
        if file.read(_DIGEST_SIZE) == hashlib.file_digest(file, _digest_of_code).digest():
            file.seek(_DIGEST_SIZE)
            last_hash, folded = _Unpickler(file).load()
            if isinstance(folded, Folded):
                return folded if last_hash == hash_of(path, folded.history.event_count) else None
    return None


def _snapshot_of(path: Path) -> Path:
    return path.with_suffix(".snapshot")


def _digest_of_code() -> "hashlib._Hash":
    return hashlib.sha256(_code())


@cache
def _code() -> bytes:
    """All that decides what is folded, and where lines break."""
    own = sorted(Path(__file__).parent.parent.rglob("*.py"))
    sources = [*own, Path(steno.__file__), Path(text.__file__)]
    return b"".join(source.read_bytes() for source in sources) + version("uniseg").encode()
