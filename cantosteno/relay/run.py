"""A relay's configuration, and starting and stopping it."""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import uvloop
from msgspec import Meta, Struct, field

from cantosteno.errors import blaming
from cantosteno.relay.app import create_app
from cantosteno.relay.upstream import Upstream
from cantosteno.server.net.settings import ServerSection
from cantosteno.server.net.web_server import WebServer, listen
from cantosteno.service import in_service
from cantosteno.tomlfile import beside, parse_toml, read_source
from cantosteno.transport.broker import Broker
from cantosteno.transport.relay_channel import RelayChannel
from cantosteno.transport.settings import BrokerSettings


class RelaySection(Struct, forbid_unknown_fields=True):
    key: str
    patience_seconds: Annotated[float, Meta(ge=2, le=10)] = 10


class RelayConfig(Struct, forbid_unknown_fields=True):
    relay: RelaySection
    broker: BrokerSettings
    server: ServerSection = field(default_factory=ServerSection)


def load_relay_config(path: Path) -> RelayConfig:
    config = parse_toml(read_source(path), RelayConfig, path)
    server = config.server
    server.certificate, server.key = beside(path, server.certificate), beside(path, server.key)
    config.broker.ca_file = beside(path, config.broker.ca_file)
    return config


def run_relay(config: RelayConfig, on_listening: Callable[[int], None]) -> None:
    """Run until SIGINT or SIGTERM. `on_listening` gets the port."""
    with blaming("relay.key"):
        channel = RelayChannel(config.relay.key)
    broker, upstream = Broker(config.broker), Upstream(channel, config.relay.patience_seconds)
    server = WebServer(create_app(upstream), config.server)

    async def serve(listener: socket.socket) -> None:
        async with in_service(server.stop) as say_ready, asyncio.TaskGroup() as tasks:
            following = tasks.create_task(broker.run(channel.down, upstream.converse))
            on_listening(listener.getsockname()[1])
            say_ready()
            await server.serve([listener])
            following.cancel()

    with listen(config.server) as listener:
        uvloop.run(serve(listener))
