"""Signing a certified PDF, and checking one against the record."""

import io
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa
from msgspec.structs import replace
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from support.filing.trial import PARTICULARS, PASSWORD, new_key
from support.program import run
from support.strokes import RECESS, WITNESS

from cantosteno.cli import records
from cantosteno.clock import now
from cantosteno.errors import CantostenoError
from cantosteno.exports import document
from cantosteno.exports.request import ExportRequest, SigningKey
from cantosteno.exports.signed import certificates, sign_hearing, signing
from cantosteno.exports.signed.verifying import check_signature, compare_with_record
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.restricting import Anonymise

# By default, openssl lists no uses in a certificate that it issues.
KEY, CERTIFICATE = new_key(private=rsa.generate_private_key(65537, 2048), has_uses=False)
COUNSELS = ExportRequest("pdf", "counsel", indexes=False)


def certified(new_desk):
    return new_desk(**PARTICULARS).write(f"{WITNESS}\n答：我喺屋企。{RECESS}").certify().stop()


@pytest.fixture
def desk(new_desk):
    return certified(new_desk)


@pytest.fixture(scope="module")
def folder(new_desk, tmp_path_factory):
    """With a record, and the PDF that the command signed."""
    folder = tmp_path_factory.mktemp("signed")
    (key := folder / "key.p12").write_bytes(KEY.content)
    record = certified(new_desk).save(folder / "case.sqlite")
    named = run("export", record, "--sign", key, "-o", f"{folder}/new/", stdin=f"{PASSWORD}\r\n")
    assert named == f"{folder}/new/DEMO-123-2027_day-1_rev-1_counsel_signed.pdf\n"
    (folder / named.strip()).rename(folder / "signed.pdf")
    return folder


def with_one_byte_changed(content):
    at = content.index(b"stream\n") + 20
    return content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :]


def test_poppler_accepts_the_signature_until_one_byte_is_changed(folder, program):
    changed = folder / "changed.pdf"
    changed.write_bytes(with_one_byte_changed((folder / "signed.pdf").read_bytes()))
    good, bad = (
        subprocess.run([program("pdfsig"), "-nocert", pdf], capture_output=True, text=True).stdout
        for pdf in (folder / "signed.pdf", changed)
    )
    for said in "Signature is Valid", "Total document signed", "ETSI.CAdES.detached":
        assert said in good
    assert "Digest Mismatch" in bad


def test_an_authority_is_trusted_until_the_certificate_expires(folder, monkeypatch):
    (authority := folder / "authority.pem").write_bytes(CERTIFICATE)
    content = (folder / "signed.pdf").read_bytes()
    assert check_signature(content, [authority]).origin.role == "counsel"
    monkeypatch.setattr(certificates, "now", lambda: now() + 31 * 86_400_000)
    with pytest.raises(CantostenoError, match="certificate has expired"):
        check_signature(content, [authority])


def test_a_changed_extended_unsigned_or_strangers_pdf_is_refused(folder):
    content = (folder / "signed.pdf").read_bytes()
    writer = IncrementalPdfFileWriter(io.BytesIO(content))
    writer.update_root()
    writer.write(extended := io.BytesIO())
    (other := folder / "other.pem").write_bytes(new_key()[1])
    for given, trusted, complaint in (
        (with_one_byte_changed(content), [], "NOT valid"),
        (extended.getvalue(), [], "has been added"),
        (content[: content.index(b"%%EOF") + 6], [], "no signature"),
        (content[:999], [], "damaged"),
        (content, [other], "not from an authority"),
        (content, [folder / "key.p12"], "not a certificate"),
    ):
        with pytest.raises(CantostenoError, match=complaint):
            check_signature(given, trusted)


def test_a_good_signature_on_other_words_is_found_out(desk, tmp_path, monkeypatch):
    record, text_of = desk.save(tmp_path / "case.sqlite"), document.text_of
    with monkeypatch.context() as forging:
        forging.setattr(document, "text_of", lambda line: text_of(line).replace("。", "？"))
        forged = sign_hearing(KEY, record, COUNSELS).content
    with pytest.raises(CantostenoError, match="sheet 3 of the PDF does NOT"):
        compare_with_record(check_signature(forged), record)


def test_a_copy_still_verifies_after_the_record_and_the_program_have_moved_on(
    desk, tmp_path, monkeypatch
):
    monkeypatch.setattr(signing, "version", lambda _: "0.3.9")
    desk.do(Anonymise("禤煒晞", "Y")).stop()
    request = COUNSELS._replace(condensed=True, witness="PW1", indexes=True)
    copy = check_signature(sign_hearing(KEY, desk.save(tmp_path / "a.sqlite"), request).content)
    desk.edit(desk.tokens("屋企"), "公司").do(ChangeParticulars({"parties": ()})).certify()
    found = compare_with_record(copy, desk.do(Anonymise("陳美玲", "X")).save(tmp_path / "b.sqlite"))
    assert (found.revision, found.latest_revision) == (1, 2)
    assert (found.is_restricted_since, found.skipped_index) == (True, True)

    desk.events[3] = replace(desk.events[3], author="someone else")
    with pytest.raises(CantostenoError, match=r"needs a record from .* or later: .*rewritten"):
        compare_with_record(copy, desk.save(tmp_path / "forged.sqlite"))


def test_a_password_without_a_key_does_not_give_an_unsigned_copy(folder):
    with pytest.raises(CantostenoError, match="--sign"):
        records.export(folder / "case.sqlite", password_file=folder / "password")


@pytest.mark.parametrize(
    ("key", "options", "code"),
    [
        (SigningKey(KEY.content, "wrong"), {}, "bad-key"),
        (SigningKey(CERTIFICATE), {}, "bad-key"),
        (new_key(days=-1)[0], {}, "key-expired"),
        (new_key(private=ec.generate_private_key(ec.SECP224R1()))[0], {}, "key-unsuitable"),
        (new_key(private=ed25519.Ed25519PrivateKey.generate())[0], {}, "key-unsuitable"),
        (new_key("CHAN Mei Ling")[0], {}, "signer-anonymised"),
        (KEY, {"margin": "letters"}, "not-certified"),
        (KEY, {"format": "docx"}, "not-this-format"),
    ],
)
def test_what_cannot_be_signed_is_refused(desk, tmp_path, key, options, code):
    record = desk.do(Anonymise("陳美玲", "X")).stop().save(tmp_path / "case.sqlite")
    with pytest.raises(CantostenoError) as refusal:
        sign_hearing(key, record, COUNSELS._replace(**options))
    assert refusal.value.code == code
    assert PASSWORD not in f"{refusal.value} {key}"
