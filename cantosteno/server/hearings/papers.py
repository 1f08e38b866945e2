"""Keeps the text of a hearing's papers, and has a worker study them."""

import asyncio
import logging
import os
import secrets
from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from cantosteno.decoders.model import Model
from cantosteno.decoders.papers.reading import check_size, read_paper
from cantosteno.decoders.papers.study import PapersInUse, Study, study
from cantosteno.errors import CantostenoError, explain
from cantosteno.files import make_private_folder, replacing
from cantosteno.record.settings import CasePapers, PaperFile
from cantosteno.record.store.side_files import GentleFile
from cantosteno.server.net.pacing import in_spare_time
from cantosteno.server.workers import in_worker

logger = logging.getLogger(__name__)

_READING_SECONDS = 120
_SCANS = ".scans"  # Beside a paper's text, this file lists the pages that had none.


class Kept(NamedTuple):
    """What the data folder has of a paper."""

    is_missing: bool
    scanned_pages: str


class PaperKeeper:
    """Only the text is kept. A backup takes it with the rest of the data folder."""

    def __init__(
        self, folder: Path, papers: Callable[[], CasePapers], model: Model, in_use: PapersInUse
    ) -> None:
        self._folder, self._papers = folder, papers
        self._model_folder, self._in_use = model.folder, in_use
        self.latest_study, self._studied = Study(), list[Path]()
        self._given = 0  # Giving a paper that was missing changes nothing else.
        self._in_force: tuple[CasePapers, int] | None = CasePapers(), 0  # None while it changes
        self._files_in_force: tuple[PaperFile, ...] = ()
        self._arriving = set[Path]()
        self._studying, self._changing = asyncio.Lock(), asyncio.Lock()

    @property
    def is_behind(self) -> bool:
        """Whether the hearing has yet to learn of a paper that has been added or removed."""
        return self._papers().files != self._files_in_force

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """At its end, the text of any paper that the hearing does not have is deleted."""
        async with self._changing:
            try:
                yield
            finally:
                await asyncio.to_thread(self._keep_only, self._papers().files)

    def check_room(self, size: int) -> None:
        """Before a file is received. One of the same size may be that paper again."""
        others = [f for f in self._papers().files if f.size != size and self._path_of(f).is_file()]
        check_size(len(others) + 1, sum(file.size for file in others) + size, 0)

    @asynccontextmanager
    async def adding(
        self, name: str, body: AsyncIterable[bytes], encoding: str
    ) -> AsyncIterator[PaperFile]:
        """As `changing`, once the whole file has come, so a stalled upload holds up nobody."""
        self._arriving.add(given := self._folder / f".{secrets.token_hex(8)}")
        try:
            size = await _receive(body, given)
            async with self.changing():
                try:
                    work = partial(_keep_text, given, encoding)
                    digest, characters = await in_worker(work, _READING_SECONDS)
                except CantostenoError as error:
                    error.args = (str(error).replace(str(given), name),)
                    raise
                self._given += 1
                yield PaperFile(name, digest, size, characters)
        finally:
            self._arriving.remove(given)
            await asyncio.to_thread(given.unlink, missing_ok=True)

    def kept(self, file: PaperFile) -> Kept:
        """It reads the disk, so call it off the event loop."""
        path, pages = self._path_of(file), ""
        with suppress(FileNotFoundError):
            pages = path.with_suffix(_SCANS).read_text("utf-8")
        return Kept(not path.is_file(), pages)

    async def study(self) -> None:
        """Returns once the hearing's decoder knows its papers as they now stand."""
        async with self._studying:
            while (wanted := (papers := self._papers(), self._given)) != self._in_force:
                self._in_force = None
                present = filter(Path.is_file, map(self._path_of, papers.files))
                if (paths := await asyncio.to_thread(list, present)) != self._studied:
                    work = partial(_study, paths, self._model_folder)
                    self.latest_study = await in_worker(work) if paths else Study()
                    self._studied = paths
                await in_spare_time(self._in_use.use(self.latest_study, papers.left_out))
                self._in_force, self._files_in_force = wanted, papers.files

    async def watch(self, wanted: asyncio.Event) -> None:
        await wanted.wait()
        with suppress(OSError):  # The folder may be read-only.
            async with self.changing():
                pass  # A crash may have left a file that was arriving, or a removed paper's text.
        while await wanted.wait():
            wanted.clear()
            try:
                await self.study()
            except (CantostenoError, OSError) as error:
                logger.error("The hearing goes on without its papers: %s", explain(error))

    def _keep_only(self, files: tuple[PaperFile, ...]) -> None:
        digests = {file.digest for file in files}
        for path in [*self._folder.glob("*")]:
            if path.stem not in digests and path not in self._arriving:
                path.unlink(missing_ok=True)

    def _path_of(self, file: PaperFile) -> Path:
        return self._folder / f"{file.digest}.txt"


async def _receive(body: AsyncIterable[bytes], path: Path) -> int:
    """Returns its size."""
    await asyncio.to_thread(make_private_folder, path.parent)
    with await asyncio.to_thread(open, path, "xb", opener=partial(os.open, mode=0o600)) as file:
        gently = GentleFile(file)
        async for chunk in body:
            await asyncio.to_thread(gently.write, chunk)
        return file.tell()


def _keep_text(given: Path, encoding: str) -> tuple[str, int]:
    scans = list[str]()
    text = read_paper(given, encoding, scans.append)
    path = given.with_name(sha256(text.encode()).hexdigest()[:16])
    path.with_suffix(_SCANS).unlink(missing_ok=True)
    for suffix, content in *((_SCANS, pages) for pages in scans), (".txt", text):
        with replacing(path.with_suffix(suffix)) as unfinished:
            unfinished.write_text(content, "utf-8")
    return path.name, len(text)


def _study(paths: list[Path], model: Path) -> Study:
    """A paper may be removed meanwhile, and then the rest are studied again."""
    texts = list[str]()
    for path in paths:
        with suppress(FileNotFoundError):
            texts.append(path.read_text("utf-8", "replace"))
    return study(texts, Model(model, fast=True))
