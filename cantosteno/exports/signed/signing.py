"""Signs a certified PDF (PAdES B-B). The key is only ever in memory, and nothing is fetched."""

import io
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
from asn1crypto.x509 import Certificate
from cryptography.hazmat.primitives.serialization import Encoding, pkcs12
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import PdfSignatureMetadata, PdfSigner, SimpleSigner
from pyhanko.sign.fields import SigFieldSpec, SigSeedSubFilter
from pyhanko.stamp import NoOpStampStyle

from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.exports.document import Document
from cantosteno.exports.making import Export, check_form, read_document
from cantosteno.exports.naming import file_name
from cantosteno.exports.pdf.drawing import DrawnPdf, draw_pdf
from cantosteno.exports.request import ExportRequest, SigningKey
from cantosteno.exports.signed.certificates import check_certificate, signed_words
from cantosteno.exports.signed.origin import CopyOrigin, choices_of
from cantosteno.record.read.delay import Release
from cantosteno.record.store.reading import hash_of

_FIELD = "Certifier"


class _Writer(IncrementalPdfFileWriter):
    def find_page_for_modification(self, page_ix: int) -> tuple[Any, Any]:
        """pyHanko's own way parses every page before it, with each link. fpdf2's list is flat."""
        page = self.root["/Pages"]["/Kids"].raw_get(page_ix)
        return page, page.get_object().raw_get("/Resources")


def signed_export(
    key: SigningKey, path: Path, request: ExportRequest, released: Release | None
) -> Export:
    check_form(request)
    if request.format != "pdf":
        raise CantostenoError("only a PDF can be signed", code="not-this-format")
    signer, time = _signer(key), now()
    document, events = read_document(path, request, released)
    _check_may_sign(document, signer.signing_cert)
    origin = CopyOrigin(
        version("cantosteno"),
        document.record_hash,
        hash_of(path, events).hex(),
        time,
        request.role,
        **choices_of(request),
    )
    words = signed_words(signer.signing_cert, time)
    drawn = draw_pdf(document, words, msgspec.json.encode(origin).decode())
    return Export(_signed(drawn, signer), document.restrictions, file_name(document, True))


def _signer(key: SigningKey) -> SimpleSigner:
    try:
        private, certificate, _ = pkcs12.load_key_and_certificates(key.content, key.passphrase)
    except ValueError:
        raise CantostenoError(
            "the password is wrong, or the key is not a PKCS#12 file (.p12 or .pfx)", code="bad-key"
        ) from None
    if not (private and certificate):
        raise CantostenoError(
            "the file must hold a key and its certificate", code="key-cannot-sign"
        )
    check_certificate(Certificate.load(certificate.public_bytes(Encoding.DER)))
    signer: SimpleSigner = SimpleSigner.load_pkcs12_data(key.content, [], key.passphrase)
    return signer


def _check_may_sign(document: Document, certificate: Certificate) -> None:
    if not document.certificate:
        raise CantostenoError(
            "this copy is a draft: certify the hearing, or choose a certified day or revision",
            code="not-certified",
        )
    if document.is_of_format_1:
        raise CantostenoError(
            "this revision is from before 0.4, and has no certificate page: certify again",
            code="not-certified",
        )
    # A key's certificate goes into the file as it is, so no name in it can be hidden.
    subject = certificate.subject.human_friendly
    if document.view.mask(subject) != subject:
        raise CantostenoError(
            "an anonymity order hides the name in this key from those who get this copy",
            code="signer-anonymised",
        )


def _signed(drawn: DrawnPdf, signer: SimpleSigner) -> bytes:
    """The page already says who signed, in its own font, so the signature draws nothing."""
    assert drawn.signing_place
    page, box = drawn.signing_place
    details = PdfSignatureMetadata(_FIELD, subfilter=SigSeedSubFilter.PADES)
    place = SigFieldSpec(_FIELD, on_page=page, box=box)
    signing = PdfSigner(details, signer, stamp_style=NoOpStampStyle(), new_field_spec=place)
    signing.sign_pdf(_Writer(io.BytesIO(drawn.content)), output=(signed := io.BytesIO()))
    return signed.getvalue()
