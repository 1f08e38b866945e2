"""The one exception whose message is written for the person running the program."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager


class CantostenoError(Exception):
    """Something that the user can put right. The message names the cause.

    A page words it in its own language, from the `code` and the `facts`. A code never changes, and
    web/shared/refusals.js has the words for each. A fact tells no more than the message does.
    """

    code = "refused"

    def __init__(self, message: object = "", *, code: str = "", **facts: str | float) -> None:
        super().__init__(message)
        self.code, self.facts = code or self.code, facts


class ConflictError(CantostenoError):
    """The request was made on what someone else has since changed."""

    code = "conflict"


class ForbiddenError(CantostenoError):
    """Whoever asked has no right to it."""

    code = "forbidden"


class InvalidLinkError(CantostenoError):
    code = "invalid-link"


class NotFoundError(CantostenoError):
    code = "not-found"


class NoSuchHearingError(NotFoundError):
    code = "no-such-hearing"


class UnavailableError(CantostenoError):
    """Something is missing or out of service. It is safe to make the same request again."""

    code = "unavailable"


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put the key, file or line that was being used in front of whatever goes wrong."""
    try:
        yield
    except CantostenoError as error:
        raise CantostenoError(f"{place}: {error}", code=error.code, **error.facts) from None
    except OSError as error:
        raise CantostenoError(f"{place}: {explain(error)}") from None


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def log_fault(task: str, error: BaseException) -> None:
    """An exception's message can quote testimony, so only its kind and place are logged."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frame = traceback.extract_tb(error.__traceback__)[-1]
    logging.getLogger(__name__).error(
        "%s failed: %s at %s:%s", task, type(error).__name__, frame.filename, frame.lineno
    )
