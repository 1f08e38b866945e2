"""One stroke of a file, and how a line that cannot be read is refused."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

from cantosteno.clock import COURT_ZONE
from cantosteno.errors import CantostenoError
from cantosteno.steno import Stroke

Line = tuple[int, str]  # its number, from 1, and its text
_LAST_YEAR = 9000


class Note(NamedTuple):
    time: int  # milliseconds since 1970; 0 where the file gives none
    stroke: Stroke


@contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except UndatedError as error:
        raise UndatedError(f"line {number}: {error}") from None
    except (CantostenoError, ValueError, OverflowError) as error:
        raise CantostenoError(
            f"line {number}: {error}", code="bad-notes", line=number, cause=str(error)
        ) from None


class UndatedError(CantostenoError):
    code = "notes-undated"


def time_of(moment: datetime) -> int:
    """A time that names no zone is the court's."""
    if not 1970 < moment.year <= _LAST_YEAR:
        raise CantostenoError(f"the year {moment.year} is out of range")
    return round(moment.replace(tzinfo=moment.tzinfo or COURT_ZONE).timestamp() * 1000)
