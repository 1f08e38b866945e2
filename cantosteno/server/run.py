"""Starts and stops the whole server."""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path

import uvloop

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.errors import blaming
from cantosteno.files import lock_beside, make_private_folder
from cantosteno.lexicon.likeness import variants_of
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.words import is_word
from cantosteno.record.pages.breaking import wrapped
from cantosteno.record.read.anonymity import warm_up
from cantosteno.server.app import create_app
from cantosteno.server.config import Config
from cantosteno.server.hearings.live_hearing import Shared
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.ingest.agents import follow_agents
from cantosteno.server.ingest.local_writer import keep_writer
from cantosteno.server.net.web_server import WebServer, listen
from cantosteno.server.relay_publisher import publish_to_relays
from cantosteno.service import in_service
from cantosteno.transport.broker import Broker


def serve(config: Config, on_listening: Callable[[HearingRegistry], None]) -> None:
    """Run until SIGINT or SIGTERM. A port of 0 in `config` is replaced by the real one."""
    with listen(config.server) as listener:
        config.server.port, decoder = listener.getsockname()[1], config.decoder
        with blaming("decoder.model"):
            model = Model(Path(decoder.model) if decoder.model else None, decoder.fast)
        with blaming("decoder.style"):
            style = HouseStyle.load(Path(decoder.style)) if decoder.style else None
        # These build tables on first use, which would otherwise delay a stroke.
        warm_up()
        model.readings.syllables_of("字")
        is_word("字")
        variants_of("字")
        wrapped("字字", 10)
        broker = Broker(config.broker) if config.broker else None
        registry = HearingRegistry(
            Shared(
                config, Domains(model, config.data / "domains"), style, asyncio.Lock(), keep_writer
            )
        )
        server = WebServer(create_app(registry), config.server)
        make_private_folder(config.data)
        lock = lock_beside(config.data / "hearings", "server")
        try:
            uvloop.run(_serve(registry, server, broker, listener, on_listening))
        finally:
            lock.release()


async def _serve(
    registry: HearingRegistry,
    server: WebServer,
    broker: Broker | None,
    listener: socket.socket,
    on_listening: Callable[[HearingRegistry], None],
) -> None:
    async with (
        in_service(server.stop) as say_ready,
        registry.running(),
        asyncio.TaskGroup() as tasks,
    ):
        on_listening(registry)
        say_ready()
        remote = (
            (follow_agents(broker, registry), publish_to_relays(broker, registry)) if broker else ()
        )
        endless = [*map(tasks.create_task, remote)]
        await server.serve([listener])
        for task in endless:
            task.cancel()
