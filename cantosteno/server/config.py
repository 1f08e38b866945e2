"""The server's TOML configuration. docs/server.md lists the keys."""

import shutil
from pathlib import Path
from typing import Annotated, get_args

from msgspec import Meta, Struct, field, structs

from cantosteno.correctors.loading import Models
from cantosteno.lexicon.dictionaries.stack import Shelf
from cantosteno.lexicon.theory import BUILT_IN_THEORIES
from cantosteno.record.case.templates import Templates, check_templates
from cantosteno.record.roles import Role
from cantosteno.record.settings import (
    DictionaryFile,
    PublishedParticulars,
    Settings,
)
from cantosteno.server.net.settings import ServerSection, check_url
from cantosteno.tomlfile import beside, parse_toml, read_source
from cantosteno.transport.settings import BrokerSettings
from cantosteno.writers import WriterSettings

# Every link's holder learns it, so it has no room for a Chinese name.
HEARING_NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}\Z"
AUDIO_RESERVE_BYTES = 10**9  # of the disk, which audio leaves free for strokes


class HearingSection(PublishedParticulars, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=HEARING_NAME)] = "hearing"
    theory: str = "default"


class RelaysSection(Struct, forbid_unknown_fields=True):
    url: str  # at which the public's browsers reach them

    def __post_init__(self) -> None:
        check_url(self.url)


class DecoderSection(Struct, forbid_unknown_fields=True):
    model: str = ""
    style: str = ""
    fast: bool = False
    settle_seconds: Annotated[float, Meta(gt=0, le=30)] = 3.0


class DictionariesSection(Struct, forbid_unknown_fields=True):
    job: list[str] = []
    personal: list[str] = []
    english: list[str] = []


class PracticeSection(Struct, forbid_unknown_fields=True):
    open: bool = False  # to whoever can reach the server, with no link


class Config(Struct, forbid_unknown_fields=True):
    server: ServerSection = field(default_factory=ServerSection)
    hearing: HearingSection | None = None
    decoder: DecoderSection = field(default_factory=DecoderSection)
    dictionaries: DictionariesSection = field(default_factory=DictionariesSection)
    correction: Models = field(default_factory=Models)
    practice: PracticeSection = field(default_factory=PracticeSection)
    writer: WriterSettings | None = None
    broker: BrokerSettings | None = None
    relays: RelaysSection | None = None
    templates: Templates = Templates()  # the court's own, which each new hearing starts with

    def __post_init__(self) -> None:
        if self.writer or self.dictionaries != DictionariesSection():
            self.hearing = self.hearing or HearingSection()
        if not self.broker and (self.relays or (self.hearing and self.hearing.relayed)):
            raise ValueError("relays need a [broker]")

    @property
    def data(self) -> Path:
        return Path(self.server.data)

    def address_for(self, role: Role, settings: Settings) -> str:
        """Where a link to a hearing with these settings leads."""
        if self.relays and role == "public" and settings.relayed:
            return self.relays.url.rstrip("/") + "/"
        return self.server.address

    def path_of(self, hearing: str) -> Path:
        return self.data / "hearings" / f"{hearing}.sqlite"

    def free_bytes(self) -> int:
        """The room that is left for hearings."""
        hearings = self.data / "hearings"
        return shutil.disk_usage(hearings if hearings.exists() else self.data).free

    def theories(self) -> dict[str, str | Path]:
        """Those that a new hearing can use, by name."""
        own = {path.stem: path for path in (self.data / "theories").glob("*.toml")}
        return {name: name for name in BUILT_IN_THEORIES} | own

    def hearing_names(self) -> list[str]:
        return sorted(path.stem for path in (self.data / "hearings").glob("*.sqlite"))

    def hearing_settings(self) -> Settings:
        """Those of the hearing that this file gives."""
        given = structs.asdict(self.hearing or HearingSection())
        del given["name"], given["theory"]
        given["templates"] = given["templates"].over(self.templates)
        files = [
            (shelf, path) for shelf in get_args(Shelf) for path in getattr(self.dictionaries, shelf)
        ]
        return Settings(
            **given,
            dictionaries=tuple(DictionaryFile(s, str(Path(path).absolute())) for s, path in files),
            writer=self.writer,
        )


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    config = parse_toml(read_source(path), Config, path)
    check_templates(config.templates, f"{path}: templates")
    server, decoder = config.server, config.decoder
    server.data = beside(path, server.data or ".")
    server.certificate, server.key = beside(path, server.certificate), beside(path, server.key)
    decoder.style, decoder.model = beside(path, decoder.style), beside(path, decoder.model)
    if config.hearing and config.hearing.theory.lower() not in BUILT_IN_THEORIES:
        config.hearing = structs.replace(config.hearing, theory=beside(path, config.hearing.theory))
    for shelf in structs.astuple(config.dictionaries):
        shelf[:] = [beside(path, name) for name in shelf]
    config.correction = Models(*(beside(path, name) for name in structs.astuple(config.correction)))
    config.writer = config.writer and config.writer.beside(path)
    if config.broker:
        config.broker.ca_file = beside(path, config.broker.ca_file)
    return config
