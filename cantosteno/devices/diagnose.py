"""Shows what a port sends, and suggests the protocol from a known stroke."""

import termios
from collections.abc import Callable

from cantosteno.devices.detection import TEST_STROKE, detect_protocol
from cantosteno.devices.link import WriterLink
from cantosteno.devices.ports.finding import PortFinder, attached
from cantosteno.devices.ports.streams import Port, open_serial
from cantosteno.devices.protocols.stenograph import USB_VENDOR
from cantosteno.devices.receiver import Receiver
from cantosteno.devices.states import ADVICE, LinkError, state_after
from cantosteno.errors import CantostenoError
from cantosteno.steno import Bookmark, Gap, Signal, Stroke
from cantosteno.writers import ProtocolName, WriterSettings

Show = Callable[[str], None]


class _Monitor(Receiver):
    def __init__(self, show: Show) -> None:
        self._show = show

    def on_bytes(self, data: bytes) -> None:
        if data:
            self._show(f"bytes   {data.hex(' ')}")

    def on_signal(self, signal: Signal | None, bookmark: Bookmark | None, leeway: int = 0) -> None:
        if isinstance(signal, Stroke):
            self._show(f"stroke  {signal}  ({' '.join(sorted(signal.keys))})")
        elif isinstance(signal, Gap):
            self._show(f"gap     {signal.cause}")

    def on_backlog(self, strokes: list[Stroke]) -> None:
        self._show(f"The writer holds {len(strokes)} strokes from before.")


async def watch(port: str, protocol: ProtocolName | None, baud: int | None, show: Show) -> None:
    """Show the writer's bytes and strokes until cancelled."""
    try:
        protocol = protocol or _known_protocol(port)
        if protocol is None:
            protocol, baud = await _suggest_protocol(port, baud, show)
            show(f'\n[writer]\nport = "{port}"\nprotocol = "{protocol}"\nbaud = {baud}\n')
        settings = WriterSettings(port, protocol, baud)
    except (OSError, LinkError, termios.error) as error:
        raise CantostenoError(f"{port}: {ADVICE[state_after(error)]}") from None
    except ValueError as error:
        raise CantostenoError(str(error)) from None
    await WriterLink(settings, _Monitor(show)).run()


def _known_protocol(port: str) -> ProtocolName | None:
    """Only a serial port leaves any doubt."""
    if port.startswith(("tcp:", "/dev/bus/usb/")) or port.lower().startswith(f"usb:{USB_VENDOR:x}"):
        return "stenograph"
    is_hid = any(port.lower() in (d.path, d.identity.lower()) for d in attached("hid"))
    return "plover-hid" if is_hid else None


async def _suggest_protocol(port: str, baud: int | None, show: Show) -> tuple[ProtocolName, int]:
    """The protocol and baud rate of the serial writer that sends the test stroke."""
    path = PortFinder("serial", port).find()

    async def open_at(rate: int) -> Port:
        opened = await open_serial(path, rate)
        show(f"Write {TEST_STROKE} on the machine. Listening at {rate} baud.")
        return opened

    def on_miss(data: bytes) -> None:
        _Monitor(show).on_bytes(data)
        show(f"That is not {TEST_STROKE} in any protocol at this rate.")

    return await detect_protocol(open_at, on_miss, baud)
