"""What a signed PDF says of how it was made, so that it can be made again and compared."""

from typing import Annotated, Any

import msgspec

from cantosteno.exports.request import ExportRequest
from cantosteno.record.roles import Role

_Hash = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{64}\Z")]
_LAST_TIME = 2**46  # The calendar ends not long after.


class CopyOrigin(msgspec.Struct, frozen=True, omit_defaults=True):
    """It is kept in the PDF's keywords, which the signature covers."""

    cantosteno: str  # the version
    certificate: _Hash
    latest: _Hash  # of the last event then. Its number would show how much was off the record.
    time: Annotated[int, msgspec.Meta(ge=0, le=_LAST_TIME)]
    role: Role
    day: int | None = None
    witness: str = ""
    pages: str = ""
    revision: int | None = None
    indexes: bool = True
    condensed: bool = False

    @property
    def request(self) -> ExportRequest:
        return ExportRequest("pdf", self.role, unfinished=True, **choices_of(self))


def choices_of(source: CopyOrigin | ExportRequest) -> dict[str, Any]:
    names = "day", "witness", "pages", "revision", "indexes", "condensed"
    return {name: getattr(source, name) for name in names}
