"""Keeps the text of a hearing's papers, and has a worker study them."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path

from cantosteno.decoders.model import Model
from cantosteno.decoders.papers.reading import read_paper
from cantosteno.decoders.papers.study import PapersInUse, Study, study
from cantosteno.errors import CantostenoError
from cantosteno.files import make_private_folder, replacing
from cantosteno.record.settings import CasePapers, PaperFile
from cantosteno.server.net.pacing import paced
from cantosteno.server.workers import in_worker

logger = logging.getLogger(__name__)

_READING_SECONDS = 120


class PaperKeeper:
    """Only the text is kept. A backup takes it with the rest of the data folder."""

    def __init__(
        self, folder: Path, papers: Callable[[], CasePapers], model: Model, in_use: PapersInUse
    ) -> None:
        self._folder, self._papers = folder, papers
        self._model_folder, self._in_use = model.folder, in_use
        self._study = Study()
        self._studied: tuple[PaperFile, ...] | None = ()
        self._in_force: CasePapers | None = CasePapers()  # None while it is changing
        self._studying, self._changing = asyncio.Lock(), asyncio.Lock()

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """At its end, the text of any paper that the hearing does not have is deleted."""
        async with self._changing:
            try:
                yield
            finally:
                await asyncio.to_thread(self._keep_only, self._papers().files)

    async def store(self, name: str, body: AsyncIterable[bytes], encoding: str) -> PaperFile:
        await asyncio.to_thread(make_private_folder, self._folder)
        with tempfile.NamedTemporaryFile(dir=self._folder, prefix=".") as given:
            async for chunk in body:
                await asyncio.to_thread(given.write, chunk)
            await asyncio.to_thread(given.flush)
            try:
                work = partial(_keep_text, Path(given.name), encoding)
                digest, characters = await in_worker(work, _READING_SECONDS)
            except CantostenoError as error:
                error.args = (str(error).replace(given.name, name),)
                raise
            if any(file.digest == digest for file in self._papers().files):
                async with self._studying:  # It may have been missing from the last study.
                    self._studied, self._in_force = None, None
            return PaperFile(name, digest, given.tell(), characters)

    def is_missing(self, file: PaperFile) -> bool:
        return not self._path_of(file).is_file()

    async def study(self) -> Study:
        """Returns once the hearing's decoder knows its papers as they now stand."""
        async with self._studying:
            while (papers := self._papers()) != self._in_force:
                self._in_force = None
                if papers.files != self._studied:
                    paths = [*map(self._path_of, papers.files)]
                    work = partial(_study, paths, self._model_folder)
                    self._study = await in_worker(work) if paths else Study()
                    self._studied = papers.files
                async for _ in paced(self._in_use.use(self._study, papers.left_out), "learning"):
                    pass
                self._in_force = papers
            return self._study

    async def watch(self, wanted: asyncio.Event) -> None:
        while await wanted.wait():
            wanted.clear()
            try:
                await self.study()
            except CantostenoError as error:
                logger.error("The hearing goes on without its papers: %s", error)

    def _keep_only(self, files: tuple[PaperFile, ...]) -> None:
        for path in {*self._folder.glob("*")} - {*map(self._path_of, files)}:
            path.unlink()

    def _path_of(self, file: PaperFile) -> Path:
        return self._folder / f"{file.digest}.txt"


def _keep_text(given: Path, encoding: str) -> tuple[str, int]:
    text = read_paper(given, encoding)
    digest = sha256(text.encode()).hexdigest()[:16]
    with replacing(given.with_name(f"{digest}.txt")) as unfinished:
        unfinished.write_text(text, "utf-8")
    return digest, len(text)


def _study(paths: list[Path], model: Path) -> Study:
    """A paper may be removed meanwhile, and then the rest are studied again."""
    texts = (path.read_text("utf-8") for path in paths if path.is_file())
    return study(texts, Model(model, fast=True))
