"""The server's end of a browser's port, for the jobs in which the server talks to the writer."""

import asyncio
from collections.abc import Callable

from cantosteno.devices.detection import detect_protocol
from cantosteno.devices.link import WriterLink
from cantosteno.devices.ports.remote import RemotePort
from cantosteno.devices.ports.streams import Port
from cantosteno.devices.protocols.catalogue import DIALECTS, STREAMS
from cantosteno.devices.receiver import Receiver
from cantosteno.server.feed.messages import Message
from cantosteno.server.feed.port_messages import (
    Detected,
    HeardMessage,
    ListenAt,
    PortMessage,
    ToWriter,
)
from cantosteno.steno import Bookmark
from cantosteno.writers import WriterSettings

Send = Callable[[Message], None]

_SETTINGS = WriterSettings("browser", "stentura")  # the only polled writer that a browser can reach


class PagePort:
    def __init__(self, send: Send) -> None:
        self._send, self._port = send, RemotePort(lambda data: send(ToWriter(data.hex())))
        self._job: tuple[str, str | None] = ("none", None)
        self._task: asyncio.Task[None] | None = None

    def update(self, message: PortMessage) -> bool:
        """Returns whether the page now wants polling to begin. Call `poll` if so."""
        is_detecting = message.job == "detect"  # The page then opens the port when it is told to.
        self._port.set_state("open" if is_detecting else message.state)
        if (job := (message.job, message.writer)) == self._job:
            return False
        self.close()
        self._job = job
        if is_detecting:
            self._task = asyncio.create_task(self._detect())
        return message.job == "poll"

    def poll(
        self, receiver: Receiver, bookmark: Bookmark | None = None, overdue: bool = False
    ) -> None:
        link = WriterLink(_SETTINGS, receiver, bookmark, overdue, open_port=self._port.open)
        self._task = asyncio.create_task(link.run())

    def take_in(self, message: HeardMessage) -> None:
        self._port.take_in(bytes.fromhex(message.bytes))

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        self._port.close()

    async def _detect(self) -> None:
        misses = list[bytes]()

        async def open_at(baud: int) -> Port:
            self._send(ListenAt(baud, len(misses)))
            return self._port

        protocol, baud = await detect_protocol(open_at, misses.append)
        needs_quiet = protocol in STREAMS and STREAMS[protocol].ends_in_silence
        quiet_ms = _SETTINGS.quiet_ms if needs_quiet else None
        self._send(Detected(protocol, baud, protocol in DIALECTS, quiet_ms))
