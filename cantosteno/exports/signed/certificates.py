"""A key's certificate: whose it is, and whether it is fit to sign with."""

from asn1crypto.x509 import Certificate

from cantosteno.clock import court_time, now, written_date
from cantosteno.errors import CantostenoError
from cantosteno.exports.document import printable

_SIGNING_USES = {"digital_signature", "non_repudiation"}  # It needs only one, if it lists any.
_FEWEST_BITS = {"rsa": 2048, "ec": 256}


def check_certificate(certificate: Certificate) -> None:
    """Signing and `verify --trust` share it, so that neither refuses what the other accepts."""
    key, uses = certificate.public_key, certificate.key_usage_value
    if key.algorithm not in _FEWEST_BITS or key.bit_size < _FEWEST_BITS[key.algorithm]:
        raise CantostenoError(
            "the key must be RSA of 2,048 bits or more (not RSA-PSS), or ECDSA of 256 or more",
            code="key-unsuitable",
        )
    if uses and not _SIGNING_USES & uses.native:
        raise CantostenoError("the key's certificate is not for signing", code="key-cannot-sign")
    first, last = certificate.not_valid_before, certificate.not_valid_after
    if not first <= court_time(now()) <= last:
        raise CantostenoError(
            f"the key's certificate has expired or is not valid yet: it is for {first:%F} "
            f"to {last:%F}",
            code="key-expired",
        )


def holder_of(certificate: Certificate) -> str:
    """The name in a key's certificate."""
    name = certificate.subject.native.get("common_name") or certificate.subject.human_friendly
    return printable(name if isinstance(name, str) else " ".join(name)).replace("\n", " ")


def signed_words(certificate: Certificate, time: int) -> list[str]:
    """For the place to sign."""
    moment = f"{written_date(time)} {court_time(time):%H:%M} 香港時間 HKT"
    return ["已數碼簽署 Digitally signed by", holder_of(certificate), moment]
