"""The agent's TOML configuration, and the broker's section, which the server's shares."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from cantosteno.devices.link import WriterSettings
from cantosteno.files import default_data_folder
from cantosteno.tomlfile import beside, parse_toml, read_source


class BrokerSettings(Struct, forbid_unknown_fields=True):
    host: Annotated[str, Meta(min_length=1)]
    port: Annotated[int, Meta(ge=1, le=65535)] | None = None
    tls: bool = True
    ca_file: str = ""  # Empty trusts the system's certificate authorities.
    username: str | None = None
    password: str | None = None


class AgentSection(Struct, forbid_unknown_fields=True):
    key: str
    data: str = field(default_factory=lambda: str(default_data_folder()))


class AgentConfig(Struct, forbid_unknown_fields=True):
    agent: AgentSection
    broker: BrokerSettings
    writer: WriterSettings


def load_agent_config(path: Path) -> AgentConfig:
    config = parse_toml(read_source(path), AgentConfig, path)
    config.agent.data = beside(path, config.agent.data or ".")
    config.broker.ca_file = beside(path, config.broker.ca_file)
    if config.writer.is_path:
        config.writer.port = beside(path, config.writer.port)
    return config
