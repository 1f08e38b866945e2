"""What a link reports to whoever runs it."""

import logging
import secrets
from datetime import datetime
from pathlib import Path

from cantosteno.files import make_private_folder, replacing
from cantosteno.steno import Bookmark, Signal, Stroke
from cantosteno.writers import LinkState

logger = logging.getLogger(__name__)


class Receiver:
    log_prefix = ""  # says whose writer it is, where there are several

    async def before_opening(self) -> None:
        """Raise LinkError if the writer must not be opened now."""

    def on_signal(self, signal: Signal | None, bookmark: Bookmark | None, leeway: int = 0) -> None:
        """Store the first two together. With no signal, only a polled writer's place has changed.

        It was written at some time in the last `leeway` milliseconds, while the link was down.
        """

    def on_state(self, state: LinkState) -> None:
        pass

    def on_backlog(self, strokes: list[Stroke]) -> None:
        """These were on the writer already, and may be another hearing's."""

    def on_bytes(self, data: bytes) -> None:
        pass


def keep_backlog(strokes: list[Stroke], data: Path) -> None:
    """Write the strokes as `transcribe` reads them."""
    notation = "".join(f"{stroke}\n" for stroke in strokes).encode()
    path = data / "backlog" / f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(2)}.txt"
    make_private_folder(path.parent)
    with replacing(path) as unfinished:
        unfinished.write_bytes(notation)
    logger.warning(
        "The writer held %d strokes that may be another hearing's. They wait in %s",
        len(strokes),
        path,
    )
