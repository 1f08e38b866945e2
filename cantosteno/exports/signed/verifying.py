"""Checks a signed PDF: its signature, and its text against the record. Nothing is fetched."""

import io
import logging
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib.metadata import version
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import msgspec
import pypdfium2
from asn1crypto.x509 import Certificate
from pyhanko.keys import load_certs_from_pemder_data
from pyhanko.pdf_utils.reader import PdfFileReader
from pyhanko.sign.validation import validate_pdf_signature
from pyhanko.sign.validation.settings import KeyUsageConstraints
from pyhanko.sign.validation.status import SignatureCoverageLevel
from pyhanko_certvalidator import ValidationContext

from cantosteno.clock import court_time
from cantosteno.errors import CantostenoError, blaming
from cantosteno.exports.making import read_document
from cantosteno.exports.pdf.drawing import draw_pdf
from cantosteno.exports.signed.certificates import check_certificate, signed_words
from cantosteno.exports.signed.origin import CopyOrigin
from cantosteno.record.events import Anonymised, Certified, Sealed
from cantosteno.record.store import reading
from cantosteno.record.store.stored_view import Moment


class SignedCopy(NamedTuple):
    """A PDF that has not changed since it was signed."""

    content: bytes
    signer: Certificate
    origin: CopyOrigin


class Comparison(NamedTuple):
    revision: int
    sheets: int  # how many were compared
    skipped_index: bool  # Another version of this program may divide words in another way.
    latest_revision: int
    is_restricted_since: bool


def check_signature(content: bytes, authorities: Sequence[Path] = ()) -> SignedCopy:
    """With `authorities`, the signer's certificate must be one of them or come from one."""
    for library in "pyhanko", "pyhanko_certvalidator":  # They log a traceback for each refusal.
        logging.getLogger(library).setLevel(logging.CRITICAL)
    roots = [each for path in authorities for each in _certificates(path)]
    context = ValidationContext(trust_roots=roots, allow_fetching=False)
    try:
        signatures = PdfFileReader(io.BytesIO(content)).embedded_regular_signatures
        # pyHanko's own check of a certificate's uses refuses one that lists none.
        any_use = KeyUsageConstraints(key_usage=set())
        status = signatures and validate_pdf_signature(
            signatures[0], context, context, key_usage_settings=any_use, skip_diff=True
        )
    except Exception:  # A changed byte can make the parser raise almost anything.
        raise CantostenoError("the PDF is damaged, so its signature cannot be read") from None
    if not status:
        raise CantostenoError("the PDF has no signature")
    if not (status.intact and status.valid):
        raise CantostenoError("the signature is NOT valid: the PDF has changed since it was signed")
    if status.coverage != SignatureCoverageLevel.ENTIRE_FILE:
        raise CantostenoError("something has been added to the PDF since it was signed")
    if authorities:
        check_certificate(status.signing_cert)
        if not status.trusted:
            raise CantostenoError(
                "the signer's certificate is not from an authority given with --trust, "
                "or that authority's own has expired"
            )
    return SignedCopy(content, status.signing_cert, _origin_of(content))


def compare_with_record(copy: SignedCopy, path: Path) -> Comparison:
    """It makes the copy again, as the record stood then, and compares the text of each sheet."""
    origin = copy.origin
    with blaming(f"this PDF needs a record from {court_time(origin.time):%F %H:%M} or later"):
        last, _ = reading.verify(path, bytes.fromhex(origin.latest))
    document, _ = read_document(path, origin.request, as_at=Moment(last.number, origin.time))
    if not document.certificate or document.record_hash != origin.certificate:
        raise CantostenoError("the record has no certificate for the pages in this PDF")
    drawn = draw_pdf(document, signed_words(copy.signer, origin.time))
    given, true = _texts(copy.content), _texts(drawn.content)
    index = drawn.word_index
    if skips_index := bool(index) and origin.cantosteno != version("cantosteno"):
        closing_sheets = len(true) - index.stop
        del given[index.start : len(given) - closing_sheets], true[index.start : index.stop]
    for number, (one, other) in enumerate(zip_longest(given, true), 1):
        if one != other:
            raise CantostenoError(f"sheet {number} of the PDF does NOT say what the record says")

    latest, is_restricted = document.certificate.revision, False
    for event in reading.read_events(path, after=document.certificate.number):
        latest = event.revision if isinstance(event, Certified) else latest
        is_restricted |= event.number > last.number and isinstance(event, Sealed | Anonymised)
    return Comparison(document.certificate.revision, len(true), skips_index, latest, is_restricted)


def _certificates(path: Path) -> list[Certificate]:
    with suppress(ValueError, TypeError):
        # Reading each one's name is what finds a file that only looks like a certificate.
        found = load_certs_from_pemder_data(path.read_bytes())
        if certificates := [each for each in found if each.subject.native]:
            return certificates
    raise CantostenoError(f"{path} is not a certificate in PEM or DER form")


def _origin_of(content: bytes) -> CopyOrigin:
    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            return msgspec.json.decode(pdf.get_metadata_value("Keywords"), type=CopyOrigin)
    except (msgspec.DecodeError, pypdfium2.PdfiumError):
        raise CantostenoError("the PDF is signed, but not by `export --sign`") from None


def _texts(content: bytes) -> list[str]:
    """Each sheet's."""
    with closing(pypdfium2.PdfDocument(content)) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]
