"""The server's TOML configuration. docs/server.md lists the keys."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field, structs

from cantosteno.decoders.domain import GENERAL
from cantosteno.devices.agent.settings import BrokerSettings
from cantosteno.devices.link import WriterSettings
from cantosteno.files import default_data_folder
from cantosteno.lexicon.theory import BUILT_IN_THEORIES
from cantosteno.tomlfile import beside, parse_toml, read_source


class ServerSection(Struct, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8340
    data: str = field(default_factory=lambda: str(default_data_folder()))


class HearingSection(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^\w[\w-]{0,63}\Z")] = "hearing"
    title: str = ""
    theory: str = "default"
    style: str = ""
    domain: str = GENERAL
    names: list[str] = []
    speakers: dict[str, str] = {}


class DecoderSection(Struct, forbid_unknown_fields=True):
    model: str = ""
    fast: bool = False
    settle_seconds: Annotated[float, Meta(gt=0, le=30)] = 3.0


class DictionariesSection(Struct, forbid_unknown_fields=True):
    job: list[str] = []
    personal: list[str] = []
    english: list[str] = []


class Config(Struct, forbid_unknown_fields=True):
    server: ServerSection = field(default_factory=ServerSection)
    hearing: HearingSection = field(default_factory=HearingSection)
    decoder: DecoderSection = field(default_factory=DecoderSection)
    dictionaries: DictionariesSection = field(default_factory=DictionariesSection)
    writer: WriterSettings | None = None
    broker: BrokerSettings | None = None

    @property
    def data(self) -> Path:
        return Path(self.server.data)

    @property
    def hearing_path(self) -> Path:
        return self.data / "hearings" / f"{self.hearing.name}.sqlite"


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    config = parse_toml(read_source(path), Config, path)
    config.server.data = beside(path, config.server.data or ".")
    if config.hearing.theory.lower() not in BUILT_IN_THEORIES:
        config.hearing.theory = beside(path, config.hearing.theory)
    config.hearing.style = beside(path, config.hearing.style)
    config.decoder.model = beside(path, config.decoder.model)
    for shelf in structs.astuple(config.dictionaries):
        shelf[:] = [beside(path, name) for name in shelf]
    if config.writer and config.writer.is_path:
        config.writer.port = beside(path, config.writer.port)
    if config.broker:
        config.broker.ca_file = beside(path, config.broker.ca_file)
    return config
