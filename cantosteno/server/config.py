"""The server's TOML configuration. docs/server.md lists the keys."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from cantosteno.decoders.domain import GENERAL
from cantosteno.devices.serial_link import WriterSettings
from cantosteno.files import default_data_folder
from cantosteno.tomlfile import parse_toml, read_source


class ServerSection(Struct, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)] = "127.0.0.1"
    port: Annotated[int, Meta(ge=0, le=65535)] = 8340
    data: str = field(default_factory=lambda: str(default_data_folder()))


class HearingSection(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^\w[\w-]{0,63}\Z")] = "hearing"
    title: str = ""
    theory: str | None = None
    style: str | None = None
    domain: str = GENERAL
    names: list[str] = []
    speakers: dict[str, str] = {}


class DecoderSection(Struct, forbid_unknown_fields=True):
    model: str | None = None
    fast: bool = False
    settle_seconds: Annotated[float, Meta(gt=0, le=30)] = 3.0


class Config(Struct, forbid_unknown_fields=True):
    server: ServerSection = field(default_factory=ServerSection)
    hearing: HearingSection = field(default_factory=HearingSection)
    decoder: DecoderSection = field(default_factory=DecoderSection)
    writer: WriterSettings | None = None

    @property
    def data(self) -> Path:
        return Path(self.server.data)

    @property
    def hearing_path(self) -> Path:
        return self.data / "hearings" / f"{self.hearing.name}.sqlite"


def load_config(path: Path | None) -> Config:
    """Paths in the file are relative to the file, wherever the server is started from."""
    if path is None:
        return Config()

    def anchored(name: str | None) -> str | None:
        return name and str(path.parent / Path(name).expanduser())

    config = parse_toml(read_source(path), Config, path)
    config.server.data = anchored(config.server.data) or str(path.parent)
    config.hearing.theory = anchored(config.hearing.theory)
    config.hearing.style = anchored(config.hearing.style)
    config.decoder.model = anchored(config.decoder.model)
    if config.writer:
        config.writer.port = anchored(config.writer.port) or ""
    return config
