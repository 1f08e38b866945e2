"""Puts sound on the disk and then in the record, and takes it away in the other order."""

import asyncio
import hashlib
import secrets
import shutil
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from cantosteno.audio import jobs, pieces
from cantosteno.audio.formats import Converted
from cantosteno.audio.periods import within
from cantosteno.audio.pieces import PACKET_MS
from cantosteno.errors import CantostenoError, ConflictError, UnavailableError
from cantosteno.files import make_private_folder, sync_folder
from cantosteno.hearing.commands.audio import AddPiece, AttachRecording, DeleteAudio
from cantosteno.hearing.commands.base import Command
from cantosteno.record.events import AudioAttached, AudioPieceStored, Origin
from cantosteno.record.state.audio import AudioState, Recording
from cantosteno.record.store.side_files import GentleFile, audio_folder, recording_file
from cantosteno.server.config import AUDIO_RESERVE_BYTES, Config
from cantosteno.server.hearings.live_hearing import LiveHearing
from cantosteno.server.links import Link
from cantosteno.server.queues import BoundedQueue
from cantosteno.server.workers import WorkerError, in_worker

LARGEST_STORED_BYTES = 150 * 10**6  # twelve hours of Opus
_MOST_DRIFT_MS = 150  # Past this, a piece starts a recording of its own, at its own time.
_CLOCK_TOLERANCE_MS = 5000
_BLOCK = 2**20

Reply = TypeVar("Reply")
Execute = Callable[[Command], Awaitable[Reply]]


class Piece(NamedTuple):
    take: str  # names one run of the microphone's encoder
    first: int  # how many packets of that run came before it
    time: int
    packets: list[bytes]


class Upload(NamedTuple):
    body: AsyncIterator[bytes]
    size: int
    start: int
    label: str
    is_rough: bool


class AudioStorage:
    """One for the whole server."""

    def __init__(self, config: Config) -> None:
        self._config, self._scratch = config, config.data / "hearings" / ".audio"
        self._turns = defaultdict[str, BoundedQueue](partial(BoundedQueue, "changes to audio"))
        self._conversions = BoundedQueue("recordings")
        self._promised = 0  # bytes, to the work that is under way
        self._in_use: set[Path] = set()

    async def add_piece(self, live: LiveHearing, link: Link, piece: Piece) -> int:
        """Returns its event's number once that is synced, or 0 if the hearing had all of it."""
        async with self._turn_at(live) as audio:
            _check_was_on(audio, piece, live.clock.now())
            piece, recording = _place(audio, piece)
            if not piece.packets:
                return 0
            name = recording.name if recording else f"{piece.take}-{piece.first}"
            count, length, offset = (
                (recording.pieces, recording.length, recording.size) if recording else (0, 0, 0)
            )
            content = pieces.pages_for(piece.packets, count, length)
            await asyncio.to_thread(self._append, recording_file(live.path, name), offset, content)
            digest, added = hashlib.sha256(content).hexdigest(), len(piece.packets) * PACKET_MS
            event = AudioPieceStored(name, piece.time, added, offset, len(content), digest)
            # With one epoch for a whole recording, the hearing need not remember each piece.
            origin = Origin("audio", name, count + 1)
            return await live.execute(origin, link.author, link.role, AddPiece(event))

    async def attach(self, live: LiveHearing, upload: Upload, execute: Execute[object]) -> str:
        """Returns the recording's name. The same file with the same start is attached once."""
        async with self.scratch_folder(upload.size + LARGEST_STORED_BYTES) as folder:
            source_digest = await self._receive(upload.body, source := folder / "source")
            name = hashlib.sha256(f"{source_digest} {upload.start}".encode()).hexdigest()[:16]
            if name in live.reader("admin").audio.recordings:
                return name
            stored = await self._convert(source, converted := folder / "converted")
            event = AudioAttached(
                name, upload.start, *stored, source_digest, upload.label, upload.is_rough
            )
            async with self._turn_at(live) as audio:
                if name not in audio.recordings:
                    await _install(converted, live, name, partial(execute, AttachRecording(event)))
            return name

    async def delete(
        self, live: LiveHearing, command: DeleteAudio, execute: Execute[Reply]
    ) -> Reply:
        async with self._turn_at(live):
            reply = await execute(command)
            kept = set(live.reader("admin").audio.recordings)  # A retry deletes nothing newer.
            await asyncio.to_thread(_remove, live.path, command.recording, kept)
        await self._clear_scratch()
        return reply

    @asynccontextmanager
    async def scratch_folder(self, size: int) -> AsyncIterator[Path]:
        """A folder for so many bytes, on the hearings' disk. Backups leave it out."""
        await self._clear_scratch()
        self._check_room(self._promised + size)
        self._in_use.add(folder := self._scratch / secrets.token_hex(8))
        self._promised += size
        try:
            await asyncio.to_thread(make_private_folder, folder)
            yield folder
        finally:
            self._promised -= size
            self._in_use.remove(folder)
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    async def _clear_scratch(self) -> None:
        """Of what a killed server left."""
        for folder in set(self._scratch.glob("*")) - self._in_use:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)

    @asynccontextmanager
    async def _turn_at(self, live: LiveHearing) -> AsyncIterator[AudioState]:
        async with self._turns[live.name].turn():
            live.check_running()  # Once it has stopped, its successor may be writing.
            yield live.reader("admin").audio

    def _check_room(self, size: int = 0) -> None:
        if self._config.free_bytes() - size < AUDIO_RESERVE_BYTES:
            raise UnavailableError(
                f"there is no room for audio: the last {AUDIO_RESERVE_BYTES // 10**6:,} MB "
                "of the disk are kept for strokes",
                code="no-room-for-audio",
            )

    def _append(self, path: Path, offset: int, content: bytes) -> None:
        self._check_room()
        pieces.write_at(path, offset, content)

    async def _receive(self, body: AsyncIterator[bytes], path: Path) -> str:
        digest, block = hashlib.sha256(), bytearray()

        def write(file: GentleFile, content: bytes) -> None:
            self._check_room()
            digest.update(content)
            file.write(content)

        with path.open("wb") as opened:
            file = GentleFile(opened)
            async for chunk in body:
                block += chunk
                if len(block) >= _BLOCK:
                    await asyncio.to_thread(write, file, bytes(block))
                    block.clear()
            await asyncio.to_thread(write, file, bytes(block))
        return digest.hexdigest()

    async def _convert(self, source: Path, target: Path) -> Converted:
        async with self._conversions.turn():
            try:
                return await in_worker(partial(jobs.convert_under_caps, source, target))
            except WorkerError:
                raise CantostenoError(
                    "the recording could not be decoded within the limits on memory and time",
                    code="audio-damaged",
                ) from None


def _check_was_on(audio: AudioState, piece: Piece, now: int) -> None:
    """Nobody may record while the pages say that nobody is."""
    end = piece.time + len(piece.packets) * PACKET_MS
    if end > now + _CLOCK_TOLERANCE_MS or not within(audio.switched_on, (piece.time, end)):
        raise ConflictError("recording was not on at that time", code="not-recording")


def _place(audio: AudioState, piece: Piece) -> tuple[Piece, Recording | None]:
    """What the hearing lacks of a piece, and the recording that this carries on, if any."""
    prefix, before = f"{piece.take}-", None
    own = (each for name, each in audio.recordings.items() if name.startswith(prefix))
    for first, recording in sorted((int(r.name.removeprefix(prefix)), r) for r in own):
        if 0 <= piece.first - first <= (count := recording.length // PACKET_MS):
            known, before = first + count - piece.first, recording
            time = piece.time + known * PACKET_MS
            piece = Piece(piece.take, first + count, time, piece.packets[known:])
    is_in_step = before and abs(piece.time - before.period[1]) <= _MOST_DRIFT_MS
    return piece, before if is_in_step else None


async def _install(
    file: Path, live: LiveHearing, name: str, record: Callable[[], Awaitable[object]]
) -> None:
    def move() -> None:
        make_private_folder(path.parent)
        file.chmod(0o600)
        file.replace(path)
        sync_folder(path.parent)

    path = recording_file(live.path, name)
    await asyncio.to_thread(move)
    try:
        await record()
    finally:
        if name not in live.reader("admin").audio.recordings:
            await asyncio.to_thread(path.unlink)


def _remove(hearing: Path, recording: str, kept: set[str]) -> None:
    if (folder := audio_folder(hearing)).is_dir():
        for path in [recording_file(hearing, recording)] if recording else [*folder.iterdir()]:
            if path.stem not in kept:
                path.unlink(missing_ok=True)
        sync_folder(folder)
