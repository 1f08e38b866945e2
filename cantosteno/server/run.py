"""Starts and stops the whole server."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
import uvloop
from starlette.types import ASGIApp

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.errors import CantostenoError, blaming
from cantosteno.files import lock_beside, make_private_folder
from cantosteno.lexicon.likeness import variants_of
from cantosteno.lexicon.style import HouseStyle
from cantosteno.record.pages.breaking import wrapped
from cantosteno.record.read.anonymity import warm_up
from cantosteno.server.app import create_app
from cantosteno.server.config import Config, ServerSection
from cantosteno.server.hearings.live_hearing import Shared
from cantosteno.server.hearings.registry import HearingRegistry
from cantosteno.server.ingest.agents import follow_agents
from cantosteno.server.net.listener import Listener
from cantosteno.server.net.request_checks import RequestChecks, security_headers
from cantosteno.server.net.viewer_socket import ViewerSocket
from cantosteno.server.relay_publisher import publish_to_relays
from cantosteno.service import in_service
from cantosteno.transport.broker import Broker

_LONGEST_CLIENT_MESSAGE = 64 * 1024


class WebServer(Listener):
    def __init__(self, app: ASGIApp, section: ServerSection) -> None:
        config = uvicorn.Config(
            RequestChecks(app, section),
            ws=ViewerSocket,
            ws_max_size=_LONGEST_CLIENT_MESSAGE,
            ws_per_message_deflate=False,
            headers=security_headers(section),
            ssl_certfile=section.certificate or None,
            ssl_keyfile=section.key or None,
            proxy_headers=False,
            lifespan="off",
            log_config=None,
            log_level="warning",
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        try:
            config.load()
        except (ssl.SSLError, OSError) as error:
            raise CantostenoError(f"server.certificate and server.key: {error}") from None
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again, ending the process before the record is closed."""
        yield

    def stop(self) -> None:
        self.should_exit = True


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
        variants_of("字")
        wrapped("字字", 10)
        broker = Broker(config.broker) if config.broker else None
        court = HearingRegistry(
            Shared(config, Domains(model, config.data / "domains"), style, asyncio.Lock())
        )
        server = WebServer(create_app(court), config.server)
        make_private_folder(config.data)
        lock = lock_beside(config.data / "hearings", "server")
        try:
            uvloop.run(_serve(court, server, broker, listener, on_listening))
        finally:
            lock.release()


async def _serve(
    court: HearingRegistry,
    server: WebServer,
    broker: Broker | None,
    listener: socket.socket,
    on_listening: Callable[[HearingRegistry], None],
) -> None:
    async with (
        in_service(server.stop) as say_ready,
        court.in_session(),
        asyncio.TaskGroup() as tasks,
    ):
        on_listening(court)
        say_ready()
        remote = (follow_agents(broker, court), publish_to_relays(broker, court)) if broker else ()
        endless = [*map(tasks.create_task, remote)]
        await server.serve([listener])
        for task in endless:
            task.cancel()


def listen(section: ServerSection) -> socket.socket:
    family = socket.AF_INET6 if ":" in section.host else socket.AF_INET
    try:
        address = socket.getaddrinfo(section.host, section.port, family, socket.SOCK_STREAM)[0][4]
        if not (
            ipaddress.ip_address(address[0]).is_loopback or section.certificate or section.proxy
        ):
            raise CantostenoError(
                "server.host: plain HTTP beyond this machine would expose testimony and links. "
                "Set server.certificate and server.key, or server.proxy"
            )
        return socket.create_server(address[:2], family=family, backlog=2048)
    except OSError as error:
        raise CantostenoError(
            f"cannot listen on {section.host} port {section.port}: {error.strerror}"
        ) from None
