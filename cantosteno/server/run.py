"""Starts and stops the whole server."""

import asyncio
import gc
import ipaddress
import logging
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import uvicorn
import uvloop

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon.theory import Theory
from cantosteno.server.access import Links
from cantosteno.server.app import create_app
from cantosteno.server.config import Config, ServerSection
from cantosteno.server.dictionaries import Dictionaries
from cantosteno.server.local_writer import follow_writer
from cantosteno.server.sitting import Job, Sitting
from cantosteno.server.sockets import ViewerSocket

logger = logging.getLogger(__name__)

_LONGEST_CLIENT_MESSAGE = 64 * 1024
_HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-cache"),
]


class WebServer(uvicorn.Server):
    def __init__(self, sitting: Sitting, links: Links) -> None:
        super().__init__(
            uvicorn.Config(
                create_app({sitting.hearing.transcript.hearing: sitting}, links),
                ws=ViewerSocket,
                ws_max_size=_LONGEST_CLIENT_MESSAGE,
                ws_per_message_deflate=False,
                headers=_HEADERS,
                lifespan="off",
                log_config=None,
                log_level="warning",
                access_log=False,
                server_header=False,
                timeout_graceful_shutdown=2,
            )
        )

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again, ending the process before the record is closed."""
        yield

    def stop(self) -> None:
        self.should_exit = True


def serve(config: Config, on_listening: Callable[[int, Sitting], None]) -> None:
    """Run until SIGINT or SIGTERM. `on_listening` gets the port."""
    with listen(config.server) as listener:
        with blaming("decoder.model"):
            folder = Path(config.decoder.model) if config.decoder.model else None
            model = Model(folder, config.decoder.fast)
        with blaming("hearing.theory"):
            theory = Theory.load(config.hearing.theory)
        dictionaries = Dictionaries(config.dictionaries, theory)
        jobs: list[Job] = [dictionaries.watch]
        if config.writer:
            jobs.append(partial(follow_writer, config.writer))
        if config.broker:
            from cantosteno.devices.agent.broker import Broker
            from cantosteno.server.agents import follow_agents

            jobs.append(partial(follow_agents, Broker(config.broker)))

        sitting = Sitting(config, theory, Domains(model, config.data / "domains"))
        if sitting.hearing.theory is not theory:  # Its keys may have other names.
            dictionaries.load(sitting.hearing.theory)
        sitting.hearing.use_dictionaries(dictionaries.stack)
        gc.freeze()  # A full collection would walk the models and the past, and delay a stroke.
        uvloop.run(_serve(sitting, jobs, listener, on_listening))


async def _serve(
    sitting: Sitting,
    jobs: list[Job],
    listener: socket.socket,
    on_listening: Callable[[int, Sitting], None],
) -> None:
    server = WebServer(sitting, Links(sitting.config.data))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, server.stop)
    on_listening(listener.getsockname()[1], sitting)
    async with sitting.running(jobs):
        await server.serve([listener])


def listen(section: ServerSection) -> socket.socket:
    family = socket.AF_INET6 if ":" in section.host else socket.AF_INET
    try:
        listener = socket.create_server((section.host, section.port), family=family, backlog=2048)
    except OSError as error:
        raise CantostenoError(
            f"cannot listen on {section.host} port {section.port}: {error.strerror}"
        ) from None
    if not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
        logger.warning("Serving plain HTTP beyond this machine: put a TLS proxy in front of it")
    return listener
