"""Writing files so that they are private, whole, and still there after a power cut."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from cantosteno.errors import CantostenoError

if TYPE_CHECKING:
    from filelock import BaseFileLock


def default_data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "cantosteno"


def make_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(0o700, exist_ok=True)
        sync_folder(folder.parent)


def create_private_file(path: Path) -> None:
    """If it is not there. SQLite gives its side files the main file's permissions."""
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        sync_folder(path.parent)


def lock_beside(path: Path, holder: str) -> "BaseFileLock":
    import filelock  # It is slow to import, and most commands lock nothing.

    lock = filelock.FileLock(f"{path}.lock", thread_local=False)
    try:
        lock.acquire(timeout=0.2)  # `is_locked` holds it for an instant.
    except filelock.Timeout:
        raise CantostenoError(f"another {holder} is writing to {path}") from None
    return lock


def is_locked(path: Path) -> bool:
    """Whether another process holds `lock_beside` it. Asking creates no file."""
    try:
        with Path(f"{path}.lock").open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes `path`'s place only if all goes well."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=f"{path.suffix}.part")
    try:
        yield Path(name)
        os.fsync(descriptor)
        Path(name).replace(path)
        sync_folder(path.parent)
    finally:
        os.close(descriptor)
        Path(name).unlink(missing_ok=True)


def remove_unfinished_like(path: Path) -> None:
    """What killed processes left beside it, of its kind. None may be being written now."""
    for unfinished in path.parent.glob(f".*{path.suffix}.part"):
        unfinished.unlink(missing_ok=True)
