"""What a signed PDF says of how it was made, so that it can be made again and compared."""

from typing import Annotated, Any

import msgspec
from asn1crypto.x509 import Certificate

from cantosteno.clock import court_time, written_date
from cantosteno.exports.document import printable
from cantosteno.exports.request import ExportRequest
from cantosteno.record.roles import Role

SIGNING_USES = {"digital_signature", "non_repudiation"}  # A certificate needs only one of them.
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


def holder_of(certificate: Certificate) -> str:
    """The name in a key's certificate."""
    name = certificate.subject.native.get("common_name") or certificate.subject.human_friendly
    return printable(name if isinstance(name, str) else " ".join(name)).replace("\n", " ")


def signed_words(certificate: Certificate, time: int) -> list[str]:
    """For the place to sign."""
    moment = f"{written_date(time)} {court_time(time):%H:%M} 香港時間 HKT"
    return ["已數碼簽署 Digitally signed by", holder_of(certificate), moment]
