"""The agent's TOML configuration."""

from pathlib import Path

from msgspec import Struct, field

from cantosteno.files import default_data_folder
from cantosteno.tomlfile import beside, parse_toml, read_source
from cantosteno.transport.settings import BrokerSettings
from cantosteno.writers import WriterSettings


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
    config.writer = config.writer.beside(path)
    return config
