"""The states of a writer's link, and what to do about each."""

import errno

from cantosteno.steno import Gap, Signal, Stroke
from cantosteno.writers import LinkState

ADVICE: dict[LinkState, str] = {
    "absent": "The writer is not there. Switch it on and check its cable, or its address.",
    "busy": "Another program has the writer. Close Plover or the CAT software, or any other "
    "cantosteno that uses it.",
    "denied": "This user may not open the writer. For a serial port, join the dialout group and "
    "log in again; for USB or HID, add the udev rules from systemd/.",
    "no-driver": "There is no driver for the writer. For Stenograph USB, install libusb-1.0. "
    "A Wave or a Mira that shows as a serial port speaks stentura.",
    "ambiguous": "More than one writer fits, or another hearing has the same one. Attach it again, "
    "by a name that `cantosteno devices` lists.",
    "failed": "The link failed and is being started again. Check that the port is a writer's.",
    "silent": "The port is open but the writer does not answer. Check its protocol and baud rate.",
    "garbled": "Bytes arrive but make no strokes. `cantosteno devices PORT` suggests the protocol.",
    "catching-up": "The writer's file is being read, which can take minutes. Keep writing: no "
    "stroke is lost.",
    "open": "The port is open. No stroke has arrived yet.",
    "writing": "Strokes are arriving.",
}

_BY_ERRNO: dict[LinkState, tuple[int, ...]] = {
    "busy": (errno.EBUSY, errno.EAGAIN),
    "denied": (errno.EACCES, errno.EPERM),
    "absent": (
        *(errno.ENOENT, errno.ENODEV, errno.ENXIO, errno.EIO, errno.EPIPE, errno.ETIMEDOUT),
        *(errno.ECONNREFUSED, errno.ECONNRESET, errno.EHOSTUNREACH, errno.ENETUNREACH),
    ),
}


class LinkError(Exception):
    def __init__(self, state: LinkState) -> None:
        super().__init__(ADVICE[state])
        self.state = state


def state_shown_by(signal: Signal | None) -> LinkState | None:
    if isinstance(signal, Stroke):
        return "writing"
    return "garbled" if signal == Gap("damage") else None


def state_after(error: Exception) -> LinkState:
    if isinstance(error, LinkError):
        return error.state
    number = error.errno if isinstance(error, OSError) else None
    return next((state for state, numbers in _BY_ERRNO.items() if number in numbers), "failed")
