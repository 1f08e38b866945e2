"""Running as a service: stopping on a signal, and telling systemd, if it started us, how we are."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress


@asynccontextmanager
async def in_service(stop: Callable[[], object]) -> AsyncIterator[Callable[[], None]]:
    """Yields the function that says "ready". The watchdog is fed only while the loop turns."""

    def on_signal() -> None:
        _notify("STOPPING=1")
        stop()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, on_signal)
    feeding = asyncio.create_task(_feed_watchdog())
    try:
        yield lambda: _notify("READY=1")
    finally:
        feeding.cancel()


async def _feed_watchdog() -> None:
    allowed_seconds = int(os.environ.get("WATCHDOG_USEC", 0)) / 1e6
    while allowed_seconds:
        await asyncio.sleep(allowed_seconds / 4)
        _notify("WATCHDOG=1")


def _notify(state: str) -> None:
    """As sd_notify(3) does. A fault here must not stop the recording."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            abstract = "\0" + address[1:]
            sender.sendto(
                state.encode(), socket.MSG_DONTWAIT, abstract if address[0] == "@" else address
            )
