"""What every emulated writer does."""

import time
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from cantosteno.errors import CantostenoError
from cantosteno.steno import Stroke

POLL_SECONDS = 0.005


class Machine:
    """It starts plugged in. `port` is what a configuration calls it."""

    port: str
    plugged_in = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.plugged_in:
            self.unplug()

    def play(self, strokes: Iterable[Stroke], per_minute: float) -> None:
        """Write at a steady pace, pausing whenever nobody is reading."""
        interval, due = 60 / per_minute, 0.0
        for stroke in strokes:
            time.sleep(max(0, due - time.monotonic()))
            self.wait_for_reader()
            self.write(stroke)
            now = time.monotonic()
            due = due + interval if now < due + interval else now + interval

    def write(self, stroke: Stroke) -> None:
        raise NotImplementedError

    def wait_for_reader(self) -> None:
        raise NotImplementedError

    def wait_until_read(self) -> None:
        raise NotImplementedError

    def plug_in(self) -> None:
        raise NotImplementedError

    def unplug(self) -> None:
        raise NotImplementedError


def point_link(link: Path | None, device: str | None) -> None:
    """With no device, the link is removed."""
    if link is None:
        return
    if link.exists() and not link.is_symlink():
        raise CantostenoError(f"{link} exists and is not a symbolic link, so it is left alone")
    link.unlink(missing_ok=True)
    if device:
        link.symlink_to(device)
