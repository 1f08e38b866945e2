"""What may be asked of an export."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from cantosteno.record.roles import Role
from cantosteno.record.settings import Margin

Format = Literal["numbered", "txt", "docx", "pdf", "rtf", "srt", "vtt", "json"]

LARGEST_KEY = 64 * 1024  # bytes

# Each format's suffix and media type.
FILE_TYPES: dict[Format, tuple[str, str]] = {
    "numbered": ("txt", "text/plain; charset=utf-8"),
    "txt": ("txt", "text/plain; charset=utf-8"),
    "docx": ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    "pdf": ("pdf", "application/pdf"),
    "rtf": ("rtf", "application/rtf"),
    "srt": ("srt", "application/x-subrip"),
    "vtt": ("vtt", "text/vtt; charset=utf-8"),
    "json": ("json", "application/json"),
}


class ExportRequest(NamedTuple):
    """`day`, `witness` and `pages` each narrow it."""

    format: Format
    role: Role
    day: int | None = None
    witness: str = ""
    pages: str = ""  # 12, 12-30 or 12-
    revision: int | None = None
    margin: Margin | None = None  # in place of the hearing's own, which changes every citation
    indexes: bool = True
    unfinished: bool = False  # The file may lack its last events, and the caller knows.
    most_pages: int | None = None
    condensed: bool = False  # a PDF with four pages to a sheet
    reflow: bool = False  # a Word file whose paragraphs reflow
    subtitles_from: int | None = None  # the time that they count from, if not the first line's


@dataclass(frozen=True, repr=False)  # Neither part may find its way into a message.
class SigningKey:
    content: bytes  # of a PKCS#12 file
    password: str = ""

    @property
    def passphrase(self) -> bytes | None:
        return self.password.encode() or None
