"""Remembers why a hearing could not be opened, so that trying again cannot slow the others."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from cantosteno.errors import CantostenoError, UnavailableError, explain, log_fault
from cantosteno.server.hearings.startup import ConfigurationError

logger = logging.getLogger(__name__)

FAULT = "a fault has stopped the hearing; the server's log says where"
_SHORTEST_REST_SECONDS = 1
_RESTS_PER_ATTEMPT = 10  # Damage near the end of a long hearing takes seconds to find.


class _Failure(NamedTuple):
    complaint: str
    rests_until: float


class OpenFailures(dict[str, _Failure]):
    """The last failure of each hearing that is not running, by its name."""

    def note(self, name: str, complaint: str, seconds_spent: float = 0) -> None:
        if name not in self or self[name].complaint != complaint:
            logger.error("Hearing %s is not running: %s", name, complaint)
        rest = _SHORTEST_REST_SECONDS + _RESTS_PER_ATTEMPT * seconds_spent
        self[name] = _Failure(complaint, time.monotonic() + rest)

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        began = time.monotonic()
        if name in self and began < self[name].rests_until:
            raise UnavailableError(self[name].complaint)
        try:
            yield
        except Exception as error:
            if isinstance(error, ConfigurationError) and name not in self:
                raise  # A bad configuration must stop the server from starting.
            is_foreseen = isinstance(error, CantostenoError | OSError)
            if not is_foreseen:
                log_fault(f"Opening hearing {name}", error)
            self.note(name, explain(error) if is_foreseen else FAULT, time.monotonic() - began)
            raise UnavailableError(self[name].complaint) from None
        if self.pop(name, None):
            logger.warning("Hearing %s is running again", name)
