"""Keeps a serial port to ourselves. Two programs that read one port each get some of its strokes.

A file lock binds only programs that ask for it, and Plover does not. The kernel's exclusive mode
refuses later programs, but neither one that is there already nor root. Those are looked for.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import termios
import threading
from collections.abc import Iterator
from pathlib import Path

_TIOCGEXCL = 0x80045440
_IN_OPEN = 0x20
_PSEUDO_TERMINAL_MAJORS = range(136, 144)
_BLUETOOTH_MAJOR = 216
_CONTROL_FLAGS = 2  # their place among a terminal's attributes


def set_exclusive(descriptor: int, is_exclusive: bool) -> None:
    fcntl.ioctl(descriptor, termios.TIOCEXCL if is_exclusive else termios.TIOCNXCL)


def is_open_elsewhere(path: str) -> bool:
    """Call it before opening the port."""
    # A pseudo-terminal's far end keeps it open, and closing a Bluetooth port drops its connection.
    if os.major(Path(path).stat().st_rdev) in (*_PSEUDO_TERMINAL_MAJORS, _BLUETOOTH_MAJOR):
        return has_other_reader(path)
    return stays_exclusive(path)


def stays_exclusive(path: str) -> bool:
    """Exclusive mode ends when the last program closes the port, whichever user's that is."""
    try:
        with _opened(path) as descriptor:
            if _is_exclusive(descriptor):
                return True
            attributes = termios.tcgetattr(descriptor)
            attributes[_CONTROL_FLAGS] &= ~termios.HUPCL  # Dropping DTR would reset some writers.
            termios.tcsetattr(descriptor, termios.TCSANOW, attributes)
            set_exclusive(descriptor, True)
        with _opened(path) as descriptor:
            has_stayed = _is_exclusive(descriptor)
            set_exclusive(descriptor, False)
            return has_stayed
    except OSError as error:
        if error.errno == errno.EBUSY:
            return True
        raise


def has_other_reader(path: str, ours: int | None = None) -> bool:
    """Among the processes that we may see. `ours` is our own descriptor for the port."""
    device = os.path.realpath(path)
    for process in Path("/proc").glob("[0-9]*"):
        files = dict(_open_files(process))
        if process.name == str(os.getpid()):
            files.pop(str(ours), None)
        is_far_end = any(name.endswith("/ptmx") for name in files.values())
        for number in (number for number, name in files.items() if name == device):
            with contextlib.suppress(OSError):  # It has been closed meanwhile.
                if (process / "fd" / number).samefile(device) and _reads(
                    process, number, is_far_end
                ):
                    return True
    return False


class OpeningWatch:
    """Its `descriptor` becomes readable when any program opens the path."""

    def __init__(self, path: str) -> None:
        libc = ctypes.CDLL(None, use_errno=True)
        self.descriptor: int = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if libc.inotify_add_watch(self.descriptor, os.fsencode(path), _IN_OPEN) < 0:
            self.close()
            raise OSError(ctypes.get_errno(), "the port cannot be watched")

    def clear(self) -> None:
        os.read(self.descriptor, 4096)

    def close(self) -> None:
        """The kernel takes some milliseconds over it, for which no stroke should wait."""
        if self.descriptor >= 0:
            threading.Thread(target=os.close, args=[self.descriptor]).start()


@contextlib.contextmanager
def _opened(path: str) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _is_exclusive(descriptor: int) -> bool:
    return any(fcntl.ioctl(descriptor, _TIOCGEXCL, bytes(4)))


def _open_files(process: Path) -> Iterator[tuple[str, str]]:
    with contextlib.suppress(OSError), os.scandir(process / "fd") as entries:
        for entry in entries:
            with contextlib.suppress(OSError):
                yield entry.name, str(Path(entry).readlink())


def _reads(process: Path, number: str, is_far_end: bool) -> bool:
    """A program that makes a virtual port, such as socat, keeps it open without reading it.

    It opens that descriptor as a blocking one, which libraries for serial ports do not.
    """
    flags = int((process / "fdinfo" / number).read_text().split("flags:")[1].split()[0], 8)
    return flags & os.O_ACCMODE != os.O_WRONLY and (not is_far_end or bool(flags & os.O_NONBLOCK))
