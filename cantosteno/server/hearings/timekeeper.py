"""A hearing's own clock, which runs on steadily when the machine's is set."""

from cantosteno.clock import now, uptime

_TOLERANCE_MS = 2000


class Timekeeper:
    """Tells a hearing's time.

    A jump would start a new day in mid-sentence, or carry a late stroke across a recess.
    """

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Take up the machine's time."""
        self._boot = now() - uptime()

    def now(self) -> int:
        return self._boot + uptime()

    @property
    def is_off(self) -> bool:
        """Gradual corrections move both clocks, so only a jump parts them."""
        return abs(now() - self.now()) > _TOLERANCE_MS
