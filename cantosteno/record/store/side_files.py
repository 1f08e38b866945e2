"""The files that a hearing keeps beside its log, whose hashes are in its events.

They are in one folder, NAME.files. Each is synced before the event that names it is recorded, and
removed only after the event that deletes it.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from typing import IO, NamedTuple

from cantosteno.record import events
from cantosteno.record.events import Event
from cantosteno.record.store.reading import read_kinds

_KINDS = "audio-piece", "audio-attached", "audio-deleted"
_AUDIO = "audio"
_BLOCK = 2**20
_MOST_UNSYNCED = 4 * 2**20  # bytes. With more, a stroke's sync would wait behind them.


class FilePart(NamedTuple):
    """Bytes that an event vouches for."""

    name: str  # below the hearing's folder
    offset: int
    size: int
    digest: str


class SideFileReport(NamedTuple):
    files: int
    parts: int
    deletions: list[Event]
    faults: list[str]


class GentleFile:
    """For writing a large file to the disk that strokes need. It syncs as it grows."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._unsynced = file, 0

    def write(self, content: bytes) -> int:
        self._unsynced += self._file.write(content)
        if self._unsynced > _MOST_UNSYNCED:
            self.flush()
        return len(content)

    def flush(self) -> None:
        self._file.flush()
        os.fdatasync(self._file)
        self._unsynced = 0

    def close(self) -> None:
        """Whoever opened the file closes it."""


def side_folder(hearing: Path) -> Path:
    return hearing.with_suffix(".files")


def audio_folder(hearing: Path) -> Path:
    return side_folder(hearing) / _AUDIO


def recording_file(hearing: Path, recording: str) -> Path:
    return side_folder(hearing) / _audio_name(recording)


def check_side_files(hearing: Path) -> SideFileReport:
    """Compare each with the hashes in the log. Check the log's own chain first."""
    folder, parts, deletions = side_folder(hearing), defaultdict[str, int](int), list[Event]()
    faults, deleted_by = dict[str, str](), dict[str, int]()
    with ExitStack() as closing:
        file: IO[bytes] | None = None
        for event in read_kinds(hearing, _KINDS):
            if (prefix := _deleted_by(event)) is not None:
                deletions.append(event)
                for name in [name for name in parts if name.startswith(prefix)]:
                    del parts[name]
                    faults.pop(name, None)
                    deleted_by[name] = event.number
            for part in _parts_of(event):
                path = folder / part.name
                parts[part.name] += 1
                deleted_by.pop(part.name, None)
                try:
                    if not file or file.closed or file.name != str(path):
                        closing.close()
                        file = closing.enter_context(path.open("rb"))
                    fault = _fault_in(file, part)
                except OSError as error:
                    fault = f"cannot be read ({error.strerror})"
                if fault:
                    faults.setdefault(part.name, f"{path} {fault}: see event {event.number}")
    left = (
        f"{folder / name} is still there, though event {number} deleted it: delete it again"
        for name, number in deleted_by.items()
        if (folder / name).exists()
    )
    return SideFileReport(len(parts), sum(parts.values()), deletions, [*faults.values(), *left])


def _audio_name(recording: str) -> str:
    return f"{_AUDIO}/{recording}.opus"


def _parts_of(event: Event) -> Iterable[FilePart]:
    match event:
        case events.AudioPieceStored():
            yield FilePart(_audio_name(event.recording), event.offset, event.size, event.digest)
        case events.AudioAttached():
            yield FilePart(_audio_name(event.recording), 0, event.size, event.digest)


def _deleted_by(event: Event) -> str | None:
    """How the names of the files that it deletes begin."""
    if isinstance(event, events.AudioDeleted):
        return _audio_name(event.recording) if event.recording else f"{_AUDIO}/"
    return None


def _fault_in(file: IO[bytes], part: FilePart) -> str:
    digest, left = sha256(), part.size
    file.seek(part.offset)
    while left and (block := file.read(min(left, _BLOCK))):
        digest.update(block)
        left -= len(block)
    if left:
        return "has been cut short"
    return "" if digest.hexdigest() == part.digest else "has been altered"
