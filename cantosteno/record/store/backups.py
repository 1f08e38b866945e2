"""Copies a data folder while its server runs, and puts a copy back."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from cantosteno.errors import CantostenoError
from cantosteno.files import lock_beside, make_private_folder, replacing, sync_folder
from cantosteno.record.store.reading import check_chain, hash_of
from cantosteno.record.store.side_files import GentleFile, check_side_files

_MARK = "cantosteno-backup"  # a file that only a finished backup has
_NOT_AS_FILES = (".lock", ".snapshot", ".sqlite", ".sqlite-shm", ".sqlite-wal")


class Copied(NamedTuple):
    hearing: str
    events: int = 0
    hash: str = ""  # of the last
    fault: str = ""


def back_up(data: Path, backup: Path) -> list[Copied]:
    """Each hearing is as it stood at one moment. A damaged one does not stop the others."""
    if not _hearings_in(data):
        raise CantostenoError(f"{data} holds no hearing: check --config or --data")
    if backup.exists():
        raise CantostenoError(f"{backup} exists, and a backup never replaces anything")
    if backup.resolve().is_relative_to(data.resolve()):
        raise CantostenoError("a backup cannot be kept in the data folder")
    make_private_folder(backup.parent)
    with tempfile.TemporaryDirectory(".part", ".", backup.parent) as name:
        unfinished = Path(name)
        copied = _copy(data, unfinished)
        (unfinished / _MARK).touch(0o600)
        sync_folder(unfinished)
        unfinished.rename(backup)
    sync_folder(backup.parent)
    return copied


def restore(backup: Path, data: Path, with_links: bool) -> list[Copied]:
    """Old links are left out unless asked for: they would open whatever was sealed since."""
    if not (backup / _MARK).is_file():
        raise CantostenoError(f"{backup} is not a whole backup from `cantosteno backup`")
    make_private_folder(data)
    lock = lock_beside(data / "hearings", "server")
    try:
        if any(path.suffix != ".lock" for path in _files_in(data)):
            raise CantostenoError(f"{data} is not empty, and a restore never replaces anything")
        return _copy(backup, data, left_out=(_MARK,) if with_links else (_MARK, "links"))
    finally:
        lock.release()


def _hearings_in(folder: Path) -> list[Path]:
    return sorted((folder / "hearings").glob("*.sqlite"))


def _copy(source: Path, target: Path, left_out: tuple[str, ...] = ()) -> list[Copied]:
    """Hearings go first, so that every dictionary and side file that they name is copied too."""
    copied = [_copy_hearing(path, target / "hearings" / path.name) for path in _hearings_in(source)]
    for path in _files_in(source):
        name = path.relative_to(source)
        if name.parts[0] not in left_out and path.suffix not in _NOT_AS_FILES:
            _copy_file(path, target / name)
    return [_with_side_files_checked(each, source, target) for each in copied]


def _with_side_files_checked(copied: Copied, source: Path, target: Path) -> Copied:
    copy = target / "hearings" / f"{copied.hearing}.sqlite"
    if copied.fault or not (faults := check_side_files(copy).faults):
        return copied
    return copied._replace(fault="\n".join(faults).replace(str(target), str(source)))


def _files_in(folder: Path) -> Iterator[Path]:
    """Hidden ones are unfinished, or another program's."""
    for path in sorted(each for each in folder.iterdir() if not each.name.startswith(".")):
        if not path.is_dir():
            yield path
        elif path.name != "lost+found":
            yield from _files_in(path)


def _copy_file(path: Path, copy: Path) -> None:
    try:
        original = path.open("rb")
    except FileNotFoundError:  # A link has just been revoked, or some audio deleted.
        return
    make_private_folder(copy.parent)
    with original, replacing(copy) as unfinished, unfinished.open("wb") as file:
        shutil.copyfileobj(original, GentleFile(file))


def _copy_hearing(path: Path, copy: Path) -> Copied:
    make_private_folder(copy.parent)
    try:
        with (
            replacing(copy) as unfinished,
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(unfinished)) as file,
        ):
            original.backup(file)
            file.execute("PRAGMA journal_mode = DELETE")  # One file, which any disk can read.
    except sqlite3.Error as error:
        return Copied(path.stem, fault=f"{path} was NOT copied: {error}")
    try:
        events = check_chain(copy)
    except CantostenoError as error:
        return Copied(path.stem, fault=str(error).replace(str(copy), str(path)))
    return Copied(path.stem, events, hash_of(copy, events).hex())
