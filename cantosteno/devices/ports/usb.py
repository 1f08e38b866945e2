"""A Stenograph writer through libusb, whose calls block and so get a thread."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import usb.core
import usb.util

from cantosteno.devices.ports.streams import Port
from cantosteno.devices.protocols.stenograph import LONGEST_PACKET, USB_VENDOR
from cantosteno.devices.states import LinkError


def usb_writers() -> dict[str, Any]:
    """By bus and address. The maker has many products, so only the vendor is matched."""
    try:
        devices = usb.core.find(find_all=True, idVendor=USB_VENDOR)
    except usb.core.NoBackendError:
        raise LinkError("no-driver") from None
    return {f"/dev/bus/usb/{d.bus:03}/{d.address:03}": d for d in devices}


def serial_number(device: Any) -> str:
    """Empty without permission to open the device."""
    try:
        return device.serial_number or ""
    except (ValueError, usb.core.USBError):
        return ""
    finally:
        usb.util.dispose_resources(device)


class UsbPort(Port):
    def __init__(self, path: str) -> None:
        if (device := usb_writers().get(path)) is None:
            raise LinkError("absent")
        self._device = device
        try:
            interface = device.get_active_configuration()[0, 0]
            usb.util.claim_interface(device, interface)
            first = {usb.util.endpoint_direction(e.bEndpointAddress): e for e in [*interface][::-1]}
            self._out, self._in = first[usb.util.ENDPOINT_OUT], first[usb.util.ENDPOINT_IN]
        except BaseException:
            usb.util.dispose_resources(device)
            raise
        self._thread = ThreadPoolExecutor(1, "usb")

    async def read(self, seconds: float | None) -> bytes:
        timeout = 0 if seconds is None else max(1, round(seconds * 1000))  # 0 waits for ever.
        reading = self._thread.submit(self._in.read, LONGEST_PACKET, timeout)
        try:
            return bytes(await asyncio.wrap_future(reading))
        except usb.core.USBTimeoutError:
            return b""

    async def write(self, data: bytes) -> None:
        await asyncio.wrap_future(self._thread.submit(self._out.write, data))

    def close(self) -> None:
        self._thread.submit(usb.util.dispose_resources, self._device)
        self._thread.shutdown(wait=False)
