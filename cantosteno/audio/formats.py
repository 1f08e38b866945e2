"""The limits and forms of sound, which the server and its workers share."""

from typing import Literal, NamedTuple

LARGEST_FILE_MB, LONGEST_FILE_HOURS = 4096, 12
BITS_A_SECOND = 24_000  # Six hours take 67 MB.

ClipFormat = Literal["opus", "wav"]
MEDIA_TYPES: dict[ClipFormat, str] = {"opus": "audio/ogg", "wav": "audio/wav"}


class Cut(NamedTuple):
    """Part of a recording, by the hearing's time."""

    start: int
    end: int
    file: str
    file_start: int  # the time of the file's first sample
    rate: float


class Converted(NamedTuple):
    length: int  # in milliseconds
    size: int
    digest: str
