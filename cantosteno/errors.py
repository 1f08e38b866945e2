"""The one exception whose message is written for the person running the program."""

from collections.abc import Iterator
from contextlib import contextmanager


class CantostenoError(Exception):
    """Something that the user can put right. The message names the cause."""


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Put the key, file or line that was being used in front of whatever goes wrong."""
    try:
        yield
    except (CantostenoError, OSError) as error:
        raise CantostenoError(f"{place}: {explain(error)}") from None


def explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
