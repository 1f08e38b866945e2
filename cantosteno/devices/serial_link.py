"""A writer on a serial port, reopened for as long as it takes."""

import asyncio
import contextlib
import logging
import os
import select
import termios
from collections.abc import Callable
from typing import Annotated, Literal

import msgspec
import serial

from cantosteno.devices.parser import Parser, Signal
from cantosteno.devices.protocols import PARSERS, ProtocolName
from cantosteno.steno import Gap

logger = logging.getLogger(__name__)

LinkState = Literal["absent", "open", "writing"]
_RETRY_SECONDS = 0.5


class WriterSettings(msgspec.Struct, forbid_unknown_fields=True):
    port: Annotated[str, msgspec.Meta(min_length=1)]
    protocol: ProtocolName = "gemini-pr"
    baud: Annotated[int, msgspec.Meta(ge=50, le=4_000_000)] | None = None
    quiet_ms: Annotated[int, msgspec.Meta(ge=1, le=5000)] = 100  # ends a TX Bolt stroke


class SerialLink:
    def __init__(
        self,
        settings: WriterSettings,
        on_signal: Callable[[Signal], None],
        on_state: Callable[[LinkState], None],
    ) -> None:
        self._settings = settings
        self._on_signal = on_signal
        self._on_state = on_state

    async def run(self) -> None:
        """Read until cancelled."""
        complaint = ""
        while True:
            parser = PARSERS[self._settings.protocol]()
            try:
                port = serial.Serial(
                    self._settings.port, self._settings.baud or parser.baud, exclusive=True
                )
            except (OSError, ValueError, termios.error) as error:
                if str(error) != complaint:
                    complaint = str(error)
                    logger.warning("Waiting for the writer: %s", complaint)
            else:
                complaint = ""
                with port:
                    await self._follow(port.fileno(), parser)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _follow(self, descriptor: int, parser: Parser) -> None:
        logger.info("Opened the writer's port, %s", self._settings.port)
        self._on_state("open")
        try:
            await self._read_until_hang_up(descriptor, parser)
        except Exception as error:  # Whatever went wrong, the reporter needs the link back.
            logger.error("Reading the writer failed: %s", type(error).__name__)
        finally:
            self._deliver(parser.close())
        logger.warning("Lost the writer")
        self._on_signal(Gap("outage"))
        self._on_state("absent")

    async def _read_until_hang_up(self, descriptor: int, parser: Parser) -> None:
        # pyserial's own reads use select(), which fails once descriptors pass 1024.
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(descriptor, readable.set)
        try:
            while True:
                patience = self._settings.quiet_ms / 1000 if parser.waiting else None
                timed_out = not await _wait(readable, patience)
                # Read even after a time-out: a busy server may have missed bytes that came
                # in time, and must not split their stroke.
                data = _read(descriptor)
                if data is None:
                    return
                self._deliver(parser.quiet() if timed_out and not data else parser.feed(data))
        finally:
            loop.remove_reader(descriptor)
            self._deliver(parser.feed(_read(descriptor) or b""))

    def _deliver(self, signals: list[Signal]) -> None:
        for signal in signals:
            self._on_signal(signal)
            if not isinstance(signal, Gap):
                self._on_state("writing")


async def _wait(event: asyncio.Event, seconds: float | None) -> bool:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    happened = event.is_set()
    event.clear()
    return happened


def _read(descriptor: int) -> bytes | None:
    """The bytes that are waiting, or None once the device has gone."""
    try:
        data = os.read(descriptor, 4096)
    except BlockingIOError:
        return b""
    except OSError:
        return None
    # pyserial sets VMIN to 0, so an empty read means either silence or a hang-up.
    watcher = select.poll()
    watcher.register(descriptor, select.POLLHUP)
    return data if data or not watcher.poll(0) else None
