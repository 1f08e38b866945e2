"""A supervised link to a writer, opened again for as long as it takes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import closing

from cantosteno.devices.listening import PortListener
from cantosteno.devices.polling import Poller
from cantosteno.devices.ports import streams as ports
from cantosteno.devices.ports.finding import WriterFinder
from cantosteno.devices.protocols.catalogue import DIALECTS, PARSERS
from cantosteno.devices.receiver import Receiver
from cantosteno.devices.states import ADVICE, state_after, state_shown_by
from cantosteno.steno import Bookmark, Signal, Stroke
from cantosteno.writers import LinkState, WriterSettings

logger = logging.getLogger(__name__)

_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 0.03, 0.5


class WriterLink(Receiver):
    """Passes on what the writer sends, and works out its state from that.

    With `was_away`, the writer may have been in use before this link began. `open_port` is for a
    port that is not on this machine.
    """

    def __init__(
        self,
        settings: WriterSettings,
        receiver: Receiver,
        bookmark: Bookmark | None = None,
        overdue: bool = False,
        was_away: bool = False,
        open_port: Callable[[], Awaitable[ports.Port]] | None = None,
    ) -> None:
        self._settings, self._receiver = settings, receiver
        self.finder = WriterFinder(settings)
        dialect = DIALECTS.get(settings.protocol)
        self._poller = dialect and Poller(dialect, self, bookmark, overdue)
        self._state: LinkState | None = None
        self._was_away = was_away
        self._listener = None if dialect else PortListener(settings.protocol)
        self._open_port = open_port or self._open

    async def run(self) -> None:
        """Read until cancelled."""
        delay = _FIRST_RETRY_SECONDS
        while True:
            try:
                with closing(await self._open_port()) as port:
                    await (self._poller.follow(port) if self._poller else self._listen(port))
            except Exception as error:  # Whatever went wrong, the reporter needs the link back.
                if self._state == "writing":
                    delay = _FIRST_RETRY_SECONDS
                state = state_after(error)
                if state == "failed" and self._state != "failed":
                    logger.error("The writer's link failed: %s", type(error).__name__)
                self._report(state)
                self._was_away = True
            await asyncio.sleep(delay)
            delay = min(2 * delay, _LAST_RETRY_SECONDS)

    def on_signal(
        self, signal: Signal | None, bookmark: Bookmark | None = None, leeway: int = 0
    ) -> None:
        self._receiver.on_signal(signal, bookmark, leeway)
        if state := state_shown_by(signal):
            self._report(state)

    def on_state(self, state: LinkState) -> None:
        if (self._state, state) != ("writing", "open"):
            self._report(state)

    def on_backlog(self, strokes: list[Stroke]) -> None:
        self._receiver.on_backlog(strokes)

    def on_bytes(self, data: bytes) -> None:
        self._receiver.on_bytes(data)

    def _report(self, state: LinkState) -> None:
        if state != self._state:
            self._state = state
            level = logging.INFO if state in ("open", "writing") else logging.WARNING
            logger.log(level, "%s%s", self._receiver.log_prefix, ADVICE[state])
            self._receiver.on_state(state)

    async def _open(self) -> ports.Port:
        settings = self._settings
        path = "" if settings.is_on_network else await asyncio.to_thread(self.finder.find)
        await self._receiver.before_opening()
        if settings.is_on_network:
            return await ports.open_tcp(settings.port)
        if settings.protocol == "stenograph":
            from cantosteno.devices.ports.usb import UsbPort

            return await asyncio.to_thread(UsbPort, path)
        if settings.protocol == "plover-hid":
            return ports.open_hidraw(path)
        protocol = DIALECTS.get(settings.protocol) or PARSERS[settings.protocol]
        return await ports.open_serial(path, settings.baud or protocol.baud)

    async def _listen(self, port: ports.Port) -> None:
        listener = self._listener
        assert listener
        self._pass_on(listener.opened(self._was_away))
        self._report("open")
        try:
            try:
                while True:
                    patience = self._settings.quiet_ms / 1000 if listener.parser.waiting else None
                    self._parse(listener, await port.read(patience))
            finally:
                while data := port.unread():
                    self._parse(listener, data)
        except asyncio.CancelledError:
            self._pass_on(listener.parser.close())
            raise
        except Exception:
            self._pass_on(listener.lost())
            raise

    def _parse(self, listener: PortListener, data: bytes) -> None:
        self.on_bytes(data)
        self._pass_on(listener.heard(data))

    def _pass_on(self, signals: list[Signal]) -> None:
        for signal in signals:
            self.on_signal(signal)
