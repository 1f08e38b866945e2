"""Steno machines made of software, which a server opens as it would real ones."""

from pathlib import Path

from cantosteno.devices.emulator.machine import Machine
from cantosteno.devices.emulator.polled import NetworkWriter, StenturaWriter
from cantosteno.devices.emulator.pushing import HidWriter, SerialWriter
from cantosteno.writers import ProtocolName


def emulated_writer(protocol: ProtocolName = "gemini-pr", link: Path | None = None) -> Machine:
    """`link` is a path to name the port by, so that it is the same after every restart."""
    match protocol:
        case "stenograph":
            return NetworkWriter()
        case "stentura":
            return StenturaWriter(link)
        case "plover-hid":
            return HidWriter(link)
    return SerialWriter(protocol, link)
