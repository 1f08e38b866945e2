"""The server's TOML configuration. docs/server.md lists the keys."""

import ipaddress
import socket
from pathlib import Path
from typing import Annotated, get_args
from urllib.parse import urlsplit

from msgspec import Meta, Struct, field, structs

from cantosteno.agent.config import BrokerSettings
from cantosteno.correctors.loading import Models
from cantosteno.decoders.domain import GENERAL
from cantosteno.devices.link import WriterSettings
from cantosteno.files import default_data_folder
from cantosteno.lexicon.dictionaries.stack import Shelf
from cantosteno.lexicon.theory import BUILT_IN_THEORIES
from cantosteno.record.roles import Role
from cantosteno.record.settings import (
    LONGEST_DELAY_SECONDS,
    DictionaryFile,
    Margin,
    Settings,
    Writer,
)
from cantosteno.tomlfile import beside, parse_toml, read_source

# Every link's holder learns it, so it has no room for a Chinese name.
HEARING_NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}\Z"


def _check_url(url: str) -> None:
    address = urlsplit(url)
    if not (address.scheme == "https" and address.hostname):
        raise ValueError("url must start with https://")


class ServerSection(Struct, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8340
    data: str = field(default_factory=lambda: str(default_data_folder()))
    url: str = ""
    certificate: str = ""
    key: str = ""
    proxy: str = ""

    def __post_init__(self) -> None:
        if self.url:
            _check_url(self.url)
        if self.key and not self.certificate:
            raise ValueError("key needs a certificate")
        if self.proxy:
            ipaddress.ip_network(self.proxy)
            if not self.url:
                raise ValueError("proxy needs url, the address at which browsers reach it")

    @property
    def address(self) -> str:
        """Of the pages, as browsers reach them."""
        if self.url:
            return self.url.rstrip("/") + "/"
        host = socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host
        scheme = "https" if self.certificate else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{self.port}/"


class HearingSection(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=HEARING_NAME)] = "hearing"
    theory: str = "default"
    title: str = ""
    case_number: str = ""
    court: str = ""
    judge: str = ""
    domain: str = GENERAL
    names: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    speakers: dict[str, Annotated[str, Meta(min_length=1, max_length=20)]] = {}
    margin: Margin = "numbers"
    public: bool = False
    public_delay: Annotated[float, Meta(ge=0, le=LONGEST_DELAY_SECONDS)] = 0
    relayed: bool = False


class RelaysSection(Struct, forbid_unknown_fields=True):
    url: str  # at which the public's browsers reach them

    def __post_init__(self) -> None:
        _check_url(self.url)


class DecoderSection(Struct, forbid_unknown_fields=True):
    model: str = ""
    style: str = ""
    fast: bool = False
    settle_seconds: Annotated[float, Meta(gt=0, le=30)] = 3.0


class DictionariesSection(Struct, forbid_unknown_fields=True):
    job: list[str] = []
    personal: list[str] = []
    english: list[str] = []


class Config(Struct, forbid_unknown_fields=True):
    server: ServerSection = field(default_factory=ServerSection)
    hearing: HearingSection | None = None
    decoder: DecoderSection = field(default_factory=DecoderSection)
    dictionaries: DictionariesSection = field(default_factory=DictionariesSection)
    correction: Models = field(default_factory=Models)
    writer: WriterSettings | None = None
    broker: BrokerSettings | None = None
    relays: RelaysSection | None = None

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

    def hearing_names(self) -> list[str]:
        return sorted(path.stem for path in (self.data / "hearings").glob("*.sqlite"))

    def hearing_settings(self) -> Settings:
        """Those of the hearing that this file gives."""
        given = structs.asdict(self.hearing or HearingSection())
        del given["name"], given["theory"]
        files = [
            (shelf, path) for shelf in get_args(Shelf) for path in getattr(self.dictionaries, shelf)
        ]
        return Settings(
            **given,
            dictionaries=tuple(DictionaryFile(s, str(Path(path).absolute())) for s, path in files),
            writer=Writer(**structs.asdict(self.writer)) if self.writer else None,
        )


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    config = parse_toml(read_source(path), Config, path)
    server, decoder = config.server, config.decoder
    server.data = beside(path, server.data or ".")
    server.certificate, server.key = beside(path, server.certificate), beside(path, server.key)
    decoder.style, decoder.model = beside(path, decoder.style), beside(path, decoder.model)
    if config.hearing and config.hearing.theory.lower() not in BUILT_IN_THEORIES:
        config.hearing.theory = beside(path, config.hearing.theory)
    for shelf in structs.astuple(config.dictionaries):
        shelf[:] = [beside(path, name) for name in shelf]
    config.correction = Models(*(beside(path, name) for name in structs.astuple(config.correction)))
    if config.writer and config.writer.is_path:
        config.writer.port = str(Path(beside(path, config.writer.port)).absolute())
    if config.broker:
        config.broker.ca_file = beside(path, config.broker.ca_file)
    return config
