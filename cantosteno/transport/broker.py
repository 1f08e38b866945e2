"""A connection to the MQTT broker, made again for as long as it takes."""

import asyncio
import logging
import socket
import ssl
from collections.abc import Awaitable, Callable
from typing import TypeVar

import aiomqtt

from cantosteno.errors import blaming
from cantosteno.transport.settings import BrokerSettings

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5
_KEEPALIVE_SECONDS = 5
_MOST_WAITING = 1000  # messages; any more are dropped, and the real ones are sent again

Reply = TypeVar("Reply")
Conversation = Callable[[aiomqtt.Client], Awaitable[None]]


class _Client(aiomqtt.Client):
    async def _wait_for(self, fut: Awaitable[Reply], timeout: float | None) -> Reply:  # noqa: ASYNC109
        """Python 3.11's `wait_for`, which aiomqtt uses, drops a cancellation that meets a reply."""
        try:
            async with asyncio.timeout(timeout or self.timeout):
                return await fut
        except TimeoutError:
            raise aiomqtt.MqttError("it does not answer") from None


class Broker:
    def __init__(self, settings: BrokerSettings) -> None:
        self._settings = settings
        with blaming("broker.ca_file"):
            cafile = settings.ca_file or None
            self._tls = ssl.create_default_context(cafile=cafile) if settings.tls else None
        self._complaint = ""

    async def run(self, topic: str, converse: Conversation) -> None:
        """Call `converse` on each new connection, until it returns."""
        while True:
            try:
                # In a task of its own, so that its task groups' cancellations are not counted here.
                return await asyncio.create_task(self._connect(topic, converse))
            except* aiomqtt.MqttError as errors:
                if str(errors.exceptions[0]) != self._complaint:
                    self._complaint = str(errors.exceptions[0])
                    logger.warning("Waiting for the broker: %s", self._complaint)
            if (task := asyncio.current_task()) and task.cancelling():
                raise asyncio.CancelledError  # The connection's failure took its place.
            await asyncio.sleep(_RETRY_SECONDS)

    async def _connect(self, topic: str, converse: Conversation) -> None:
        async with self._client() as client:
            await client.subscribe(topic)
            self._complaint = ""
            logger.info("Connected to the broker")
            await converse(client)

    def _client(self) -> aiomqtt.Client:
        settings = self._settings
        return _Client(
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
