"""Serves an application over HTTP, with TLS where it is set up. The server and relays share it."""

import ipaddress
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from cantosteno.errors import CantostenoError
from cantosteno.server.net.listener import Listener
from cantosteno.server.net.request_checks import RequestChecks, security_headers
from cantosteno.server.net.settings import ServerSection
from cantosteno.server.net.viewer_socket import ViewerSocket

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
        if config.ssl:
            # A client that reads on a second thread, as `websockets.sync` does, can lose its
            # request if it is written while a TLS 1.3 session ticket is being read.
            config.ssl.num_tickets = 0
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again, ending the process before the record is closed."""
        yield

    def stop(self) -> None:
        self.should_exit = True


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
