"""A connection to the MQTT broker, made again for as long as it takes."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Awaitable, Callable

import aiomqtt

from cantosteno.devices.agent.settings import BrokerSettings
from cantosteno.errors import blaming

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5
_KEEPALIVE_SECONDS = 5
_MOST_WAITING = 1000  # messages; any more are dropped, and the real ones are sent again


class Broker:
    def __init__(self, settings: BrokerSettings) -> None:
        self._settings = settings
        with blaming("broker.ca_file"):
            cafile = settings.ca_file or None
            self._tls = ssl.create_default_context(cafile=cafile) if settings.tls else None

    async def run(self, topic: str, converse: Callable[[aiomqtt.Client], Awaitable[None]]) -> None:
        """Call `converse` on each new connection, until it returns."""
        complaint = ""
        while True:
            try:
                async with self._client() as client:
                    await client.subscribe(topic)
                    complaint = ""
                    logger.info("Connected to the broker")
                    await converse(client)
                    break
            except* aiomqtt.MqttError as errors:
                if str(errors.exceptions[0]) != complaint:
                    complaint = str(errors.exceptions[0])
                    logger.warning("Waiting for the broker: %s", complaint)
            await asyncio.sleep(_RETRY_SECONDS)

    def _client(self) -> aiomqtt.Client:
        settings = self._settings
        return aiomqtt.Client(
            settings.host,
            settings.port or (8883 if settings.tls else 1883),
            username=settings.username,
            password=settings.password,
            tls_context=self._tls,
            timeout=_KEEPALIVE_SECONDS,
            keepalive=_KEEPALIVE_SECONDS,
            max_queued_incoming_messages=_MOST_WAITING,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )
