"""Takes dated backups into one folder, proves that they restore, and prunes the older ones.

Each has a manifest, which says who made it and what it holds. Pruning goes by manifests alone, so
it passes over a backup that was made by hand, renamed, added to, or made by another server.
"""

import hashlib
import shutil
import socket
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from cantosteno.clock import court_time
from cantosteno.errors import CantostenoError, blaming
from cantosteno.files import lock_beside, make_private_folder, replacing, sync_folder
from cantosteno.record.store.backups import Copied, back_up, restore
from cantosteno.record.store.reading import hash_of
from cantosteno.record.store.side_files import side_folder
from cantosteno.record.store.stored_view import ViewRequest, read_view

_MANIFEST = ".cantosteno-manifest"  # A restore leaves hidden files out.
_WORK = ".cantosteno-work"


class Retention(NamedTuple):
    """The last backup of each of so many days, weeks and months stays.

    Only periods that have a backup count, so neither a long stop nor a wrong clock removes more.
    """

    days: int
    weeks: int
    months: int


class BackupManifest(msgspec.Struct, frozen=True):
    name: str
    source: str  # the machine and its data folder
    time: int
    hearings: list[Copied]
    digests: dict[str, str]  # of each file, by its path within the backup


class Rotated(NamedTuple):
    backup: Path
    hearings: list[Copied]
    removed: list[str]
    spared: dict[str, str]  # why each of these stays beyond its time


def rotate(data: Path, folder: Path, retention: Retention, time: int) -> Rotated:
    """Nothing is pruned until the new backup has been restored, apart from damaged hearings.

    The caller must report those. Their last sound copies stay.
    """
    if not folder.is_dir():  # Making it would fill the wrong disk when the right one is absent.
        raise CantostenoError(f"{folder} is not a folder: make it, or mount its disk")
    if folder.resolve().is_relative_to(data.resolve()):
        raise CantostenoError("a backup cannot be kept in the data folder")
    with _work_folder(folder) as work:
        backup = folder / f"{court_time(time):%Y-%m-%d-%H%M%S}"
        if backup.exists():
            raise CantostenoError(f"{backup} exists, and a backup never replaces anything")
        newest = _take(data, work / backup.name, time)
        (work / backup.name).rename(backup)
        sync_folder(folder)
        with blaming(f"{backup} was made, but nothing was pruned"):
            _try_restoring(backup, work, {each.hearing for each in newest.hearings if each.fault})
        return Rotated(backup, newest.hearings, *_prune(folder, work, newest, retention))


def latest_in(folder: Path) -> BackupManifest:
    if not (manifests := _manifests_in(folder)):
        raise CantostenoError(f"{folder} holds no backup from `cantosteno backups take`")
    return manifests[0]


def check(backup: Path) -> list[Copied]:
    """Restore any backup beside itself, open each hearing, and remove the restored copy."""
    backup = backup.resolve()
    with _work_folder(backup.parent) as work, blaming(f"{backup} does NOT restore"):
        return _try_restoring(backup, work)


@contextmanager
def _work_folder(folder: Path) -> Iterator[Path]:
    """Whatever is unfinished stays in here, so the next run clears what a killed one left."""
    work = folder / _WORK
    lock = lock_beside(work, "backup")
    try:
        if work.exists():
            shutil.rmtree(work)
        make_private_folder(work)
        yield work
    finally:
        shutil.rmtree(work, ignore_errors=True)
        lock.release()


def _take(data: Path, backup: Path, time: int) -> BackupManifest:
    hearings = back_up(data, backup)
    digests = {name: _digest(backup / name) for name in _files_in(backup)}
    source = f"{socket.gethostname()}:{data.resolve()}"
    manifest = BackupManifest(backup.name, source, time, hearings, digests)
    with replacing(backup / _MANIFEST) as unfinished:
        unfinished.write_bytes(msgspec.json.encode(manifest))
    return manifest


def _try_restoring(backup: Path, work: Path, damaged: Container[str] = ()) -> list[Copied]:
    """Faults in the `damaged` hearings are known already."""
    if (backup / _MANIFEST).exists():
        if not (manifest := _manifest_of(backup)):
            raise CantostenoError(f"{_MANIFEST} is damaged")
        _refuse_faults([each for each in manifest.hearings if each.hearing not in damaged])
        if changed := [name for name in manifest.digests if not _is_intact(backup, manifest, name)]:
            raise CantostenoError(f"these files are missing or changed: {', '.join(changed)}")
    restored = work / "restored"
    copied = restore(backup, restored, with_links=True)
    _refuse_faults(hearings := [each for each in copied if each.hearing not in damaged])
    if not hearings:
        raise CantostenoError("it holds no sound hearing")
    for each in hearings:
        read_view(restored / _file_of(each), ViewRequest("editor"))
    shutil.rmtree(restored)
    return hearings


def _refuse_faults(hearings: Sequence[Copied]) -> None:
    if faults := [each.fault for each in hearings if each.fault]:
        raise CantostenoError("\n".join(faults))


def _prune(
    folder: Path, work: Path, newest: BackupManifest, retention: Retention
) -> tuple[list[str], dict[str, str]]:
    ours = [each for each in _manifests_in(folder) if each.source == newest.source]
    wanted = {newest.name, *_within(retention, ours)}
    kept = [each for each in ours if each.name in wanted]
    removed, spared = list[str](), dict[str, str]()
    for old in (each for each in ours if each.name not in wanted):
        if reason := _reason_to_spare(folder, old, newest, kept):
            spared[old.name] = reason
            kept.append(old)
        else:  # It is moved first, so that half a backup is never taken for a whole one.
            shutil.rmtree((folder / old.name).rename(work / old.name))
            removed.append(old.name)
    return removed, spared


def _within(retention: Retention, latest_first: Sequence[BackupManifest]) -> Iterator[str]:
    for count, period in zip(retention, ("%F", "%G-%V", "%Y-%m"), strict=True):
        last_of = dict[str, str]()
        for each in latest_first:
            last_of.setdefault(court_time(each.time).strftime(period), each.name)
        yield from list(last_of.values())[:count]


def _reason_to_spare(
    folder: Path, old: BackupManifest, newest: BackupManifest, kept: Sequence[BackupManifest]
) -> str:
    if _files_in(folder / old.name) - old.digests.keys():
        return "it has files that the backup did not put there"

    def holds(other: BackupManifest, hearing: Copied) -> bool:
        backup, name = folder / other.name, _file_of(hearing)
        return (
            any(
                each.hearing == hearing.hearing and each.events >= hearing.events and not each.fault
                for each in other.hearings
            )
            and (other is newest or _is_intact(backup, other, name))
            and hash_of(backup / name, hearing.events).hex() == hearing.hash
        )

    def has_same_files(other: BackupManifest, hearing: Copied) -> bool:
        file, beside = _file_of(hearing), side_folder(Path(_file_of(hearing)))
        return all(
            other.digests.get(name) == digest
            and (other is newest or _is_intact(folder / other.name, other, name))
            for name, digest in old.digests.items()
            if name == file or Path(name).is_relative_to(beside)
        )

    for hearing in old.hearings:
        if hearing.fault:
            if not any(has_same_files(other, hearing) for other in (newest, *kept)):
                return f"its copy of {hearing.hearing} is damaged, and may hold what no other does"
        elif not any(holds(other, hearing) for other in (newest, *kept)):
            return f"no other backup has all that it has of {hearing.hearing}"
    return ""


def _manifests_in(folder: Path) -> list[BackupManifest]:
    """The latest first."""
    found = ((path, _manifest_of(path)) for path in folder.iterdir() if not path.is_symlink())
    named = (manifest for path, manifest in found if manifest and manifest.name == path.name)
    return sorted(named, key=lambda each: each.time, reverse=True)


def _manifest_of(backup: Path) -> BackupManifest | None:
    try:
        return msgspec.json.decode((backup / _MANIFEST).read_bytes(), type=BackupManifest)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def _files_in(backup: Path) -> set[str]:
    paths = (path for path in backup.rglob("*") if path.is_symlink() or not path.is_dir())
    return {path.relative_to(backup).as_posix() for path in paths} - {_MANIFEST}


def _file_of(hearing: Copied) -> str:
    return f"hearings/{hearing.hearing}.sqlite"


def _is_intact(backup: Path, manifest: BackupManifest, name: str) -> bool:
    try:
        return _digest(backup / name) == manifest.digests.get(name)
    except OSError:
        return False


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
