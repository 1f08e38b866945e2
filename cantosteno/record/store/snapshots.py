"""A cache of a folded hearing, so that a long one reopens and exports quickly.

A snapshot that is damaged, is in another form, or does not fit the log is ignored. One whose digest
is in the log, in a `checkpointed` event, can stand for the events that were folded into it.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from cantosteno.errors import CantostenoError
from cantosteno.files import remove_unfinished_like, replacing, sync_folder
from cantosteno.record.store.folding import Folded
from cantosteno.record.store.reading import hash_of, read_events
from cantosteno.record.store.snapshot_form import form, stored_classes

LATEST, CERTIFIED, _NEW = ".snapshot", ".certified.snapshot", ".new.snapshot"
_DIGEST_SIZE = 32
_MOST_UNSYNCED = 4 * 2**20  # bytes
_PLAIN_DATA = {
    ("array", "array"),
    ("array", "_array_reconstructor"),
    ("collections", "OrderedDict"),
    ("msgspec._utils", "rebuild"),  # It calls one of the record's classes. msgspec is pinned.
}


class Snapshot(NamedTuple):
    folded: Folded
    digest: str

    @property
    def is_vouched_for(self) -> bool:
        """Whether the log has its digest. Ask once the events after it have been folded in."""
        checkpoint = self.folded.history.transcript.checkpoint
        return checkpoint is not None and checkpoint.digest == self.digest


def load_hearing(path: Path) -> tuple[Folded, int]:
    """The hearing as it stands, and how many of its events came from the snapshot unchecked."""
    snapshot = read_snapshot(path)
    folded = snapshot.folded if snapshot else Folded()
    cached = folded.history.event_count
    folded.take(read_events(path, after=cached))
    return folded, cached


def read_snapshot(path: Path, kind: str = LATEST) -> Snapshot | None:
    with (
        suppress(OSError, pickle.UnpicklingError, CantostenoError),
        path.with_suffix(kind).open("rb") as file,
    ):
        if (digest := file.read(_DIGEST_SIZE)) == hashlib.file_digest(file, _new_digest).digest():
            file.seek(_DIGEST_SIZE)
            last_hash, folded = _Unpickler(file).load()
            if isinstance(folded, Folded) and last_hash == hash_of(
                path, folded.history.event_count
            ):
                return Snapshot(folded, digest.hex())
    return None


def write_snapshot(path: Path) -> str:
    """Make the next one, for `install_snapshot`, and return its digest. One at a time in a folder.

    It builds only on a snapshot that the log vouches for, so that the log can vouch for this one.
    """
    remove_unfinished_like(path.with_suffix(_NEW))
    folded = _folded_from_checkpoint(path) or Folded()
    folded.take(read_events(path, after=folded.history.event_count))
    folded.complete_search()
    with replacing(path.with_suffix(_NEW)) as unfinished, unfinished.open("wb") as file:
        file.seek(_DIGEST_SIZE)
        writer = _Writer(file)
        pickle.dump((hash_of(path, folded.history.event_count), folded), writer)
        file.seek(0)
        file.write(writer.digest.digest())
    return writer.digest.hexdigest()


def install_snapshot(path: Path, is_old_certified: bool = False) -> None:
    """The old one is kept if it is the last that a certificate's hash vouches for."""
    if is_old_certified:
        with suppress(FileNotFoundError):
            path.with_suffix(LATEST).replace(path.with_suffix(CERTIFIED))
    path.with_suffix(_NEW).replace(path.with_suffix(LATEST))
    sync_folder(path.parent)


def _folded_from_checkpoint(path: Path) -> Folded | None:
    if snapshot := read_snapshot(path):
        snapshot.folded.take(read_events(path, after=snapshot.folded.history.event_count))
    return snapshot.folded if snapshot and snapshot.is_vouched_for else None


class _Writer:
    """Hashes what it writes, and syncs as it goes, or a stroke's sync would wait behind it all."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._synced, self.digest = file, 0, _new_digest()

    def write(self, content: bytes) -> None:
        self.digest.update(content)
        self._file.write(content)
        if self._file.tell() > self._synced + _MOST_UNSYNCED:
            self._synced = self._file.tell()
            os.fdatasync(self._file)


class _Unpickler(pickle.Unpickler):
    """Makes only the record's own classes, so a file in the data folder can run nothing."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) in _PLAIN_DATA or f"{module}.{name}" in stored_classes():
            return super().find_class(module, name)
        raise pickle.UnpicklingError(f"{module}.{name}")


def _new_digest() -> "hashlib._Hash":
    return hashlib.sha256(form())
