"""Lists what is plugged in, and finds a writer again whatever its port is now called."""

import errno
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from serial.tools import list_ports

from cantosteno.devices.protocols.plover_hid import USAGE, USAGE_PAGE
from cantosteno.devices.states import LinkError
from cantosteno.writers import WriterSettings, tcp_address

Kind = Literal["serial", "hid", "usb"]
_KINDS: dict[str, Kind] = {"plover-hid": "hid", "stenograph": "usb"}


class Attached(NamedTuple):
    path: str
    identity: str  # usb:VENDOR:PRODUCT:SERIAL, or empty for a port that is not on USB
    description: str
    socket: str = ""  # where it is plugged in
    interface: str = ""  # One device can have several ports.


def attached(kind: Kind) -> list[Attached]:
    return sorted({"serial": _serial_ports, "hid": _hid_writers, "usb": _usb_writers}[kind]())


class PortFinder:
    """`port` is a path, an identity, or empty for the only writer of its kind."""

    def __init__(self, kind: Kind, port: str) -> None:
        self._kind, self._port = kind, port
        self._identity = port.lower() if port.lower().startswith("usb:") else ""
        self._last: Attached | None = None

    def find(self) -> str:
        """The path to open now."""
        if self._port and not self._identity:
            return self._by_path()
        fitting = self._fitting(attached(self._kind))
        if len(fitting) != 1:
            raise LinkError("ambiguous" if fitting else "absent")
        self._last = fitting[0]
        return self._last.path

    def _fitting(self, devices: list[Attached]) -> list[Attached]:
        fitting = [a for a in devices if self._fits(a)]
        if len(fitting) > 1 and self._last:
            fitting = [a for a in fitting if a.socket == self._last.socket] or fitting
        return fitting

    def _by_path(self) -> str:
        """From now on the device counts, and not the name: another may be given it."""
        if not Path(self._port).exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        real = str(Path(self._port).resolve())
        for device in attached(self._kind):
            if device.path == real:
                self._identity, self._last = device.identity.lower(), device
        return self._port

    def _fits(self, device: Attached) -> bool:
        # An identity may leave out the serial number.
        named = f"{device.identity.lower()}:".startswith(f"{self._identity or 'usb'}:")
        return named and (not self._last or device.interface == self._last.interface)


class WriterFinder(PortFinder):
    """Finds the writer that some settings name, and knows it under any other name."""

    def __init__(self, settings: WriterSettings) -> None:
        super().__init__(_KINDS.get(settings.protocol, "serial"), settings.port)
        self.settings = settings

    def same_machine_among(self, others: "list[WriterFinder]") -> "list[WriterFinder]":
        """It may block, to list the ports or to look up an address."""
        listed, is_on_network = cache(attached), self.settings.is_on_network
        names = self._names(listed)
        alike = (other for other in others if other.settings.is_on_network == is_on_network)
        return [other for other in alike if names & other._names(listed)]

    def _names(self, listed: Callable[[Kind], list[Attached]]) -> set[object]:
        """Two finders have one of these in common if they would open the same machine."""
        if self.settings.is_on_network:
            return _network_names(*tcp_address(self._port))
        is_path = self._port and not self._port.lower().startswith("usb:")
        names = _path_names(self._port) if is_path else set[object]([(self._kind, self._identity)])
        if self._identity or not is_path:
            with suppress(LinkError, OSError):  # It has no driver, so it cannot be opened.
                if len(fitting := self._fitting(listed(self._kind))) == 1:
                    names |= _path_names(fitting[0].path)
        return names


def _path_names(path: str) -> set[object]:
    names: set[object] = {os.path.realpath(path)}
    with suppress(OSError):
        if Path(path).is_char_device():
            names.add(Path(path).stat().st_rdev)
    return names


def _network_names(host: str, port: int) -> set[object]:
    names: set[object] = {(host, port)}
    with suppress(OSError, UnicodeError):
        names.update((found[4][0], port) for found in socket.getaddrinfo(host, port))
    return names


def _identity(vendor: int | None, product: int | None, serial: str | None) -> str:
    return "" if vendor is None else f"usb:{vendor:04x}:{product:04x}:{serial or ''}".rstrip(":")


def _serial_ports() -> Iterator[Attached]:
    for port in list_ports.comports():
        plugged_into, _, interface = (port.location or "").partition(":")
        identity = _identity(port.vid, port.pid, port.serial_number)
        yield Attached(port.device, identity, port.description, plugged_into, interface)


def _hid_writers() -> Iterator[Attached]:
    import hidraw  # hidapi's Linux back end, which alone knows usage pages and Bluetooth

    for found in hidraw.enumerate():
        if (found["usage_page"], found["usage"]) == (USAGE_PAGE, USAGE):
            identity = _identity(found["vendor_id"], found["product_id"], found["serial_number"])
            yield Attached(os.fsdecode(found["path"]), identity, found["product_string"] or "")


def _usb_writers() -> Iterator[Attached]:
    from cantosteno.devices.ports.usb import serial_number, usb_writers

    for path, device in usb_writers().items():
        identity = _identity(device.idVendor, device.idProduct, serial_number(device))
        yield Attached(path, identity, "Stenograph writer", str(device.port_numbers))
