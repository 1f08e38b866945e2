"""Takes the text out of a Word, PDF, RTF or text file."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from cantosteno.errors import CantostenoError
from cantosteno.text import HAN, LARGEST_PAPERS_MB, han_only, read_lines

MOST_FILES, MOST_CHARACTERS = 200, 5_000_000
_MOST_XML_BYTES = 300 * 2**20  # A small Word file can unpack to any size.
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old Word file, or has a password: save it as .docx with no password",
    b"\xff\xd8\xff": "a picture, with no text: run it through text recognition (OCR) first",
    b"\x89PNG": "a picture, with no text: run it through text recognition (OCR) first",
    b"II*\0": "a picture, with no text: run it through text recognition (OCR) first",
}
# The end of a full line, in Chinese and then in English.
_WRAPPED = re.compile(
    rf"(?<=[^\n]{{14}}[{HAN},、A-Za-z·])\n(?=[{HAN}·])|(?<=[^\n]{{30}}[A-Za-z,])\n(?=[A-Za-z])"
)
_SPACED_OUT = re.compile(f"(?<![{HAN}])[{HAN}](?: +[{HAN}](?![{HAN}]))+")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\ufffe]")
_DOTS = re.compile(f"(?<=[{HAN}])[•‧・](?=[{HAN}])")


def read_paper(path: Path, encoding: str = "utf-8") -> str:
    """Its paragraphs, one a line, in traditional characters and with one form for each."""
    text = "\n".join(read_document(path, encoding))
    check_size(1, path.stat().st_size, len(text))
    # A PDF often has a radical, ⼤, where the page shows the character 大.
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    text = _DOTS.sub("·", _SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), text))
    if not any(map(str.isalpha, text)):
        raise CantostenoError(
            f"{path} has no text. If it is a scan, run it through text recognition (OCR) first",
            code="no-text",
        )
    return _traditional("\n".join(filter(None, (" ".join(p.split()) for p in text.splitlines()))))


def check_size(files: int, size: int, characters: int) -> None:
    """Of all of a case's papers. `size` is in bytes."""
    for amount, most, unit in (
        (files, MOST_FILES, "files"),
        (size / 2**20, LARGEST_PAPERS_MB, "MB"),
        (characters, MOST_CHARACTERS, "characters"),
    ):
        if amount > most:
            raise CantostenoError(
                f"a case's papers may have {most:,} {unit} at most", code="too-many-papers"
            )


def read_document(path: Path, encoding: str) -> Iterator[str]:
    """It goes by what the file holds, since Word saves RTF under other names."""
    check_size(1, path.stat().st_size, 0)
    with path.open("rb") as file:
        start = file.read(16).removeprefix(b"\xef\xbb\xbf").lstrip()
    for signature, what in _UNREADABLE.items():
        if start.startswith(signature):
            code = "no-text" if "picture" in what else "old-word"
            raise CantostenoError(f"{path} is {what}", code=code)
    if start.startswith(b"%PDF"):
        return _pdf_pages(path)
    if start.startswith(b"{\\rtf"):
        return _rtf_paragraphs(path)
    if start.startswith(b"PK\3\4") or path.suffix.lower() == ".docx":
        return _word_paragraphs(path)
    return read_lines(path, encoding)


def _word_paragraphs(path: Path) -> Iterator[str]:
    import docx
    from docx.oxml.ns import qn

    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_XML_BYTES:
                raise CantostenoError(f"{path} is too large once unpacked", code="too-many-papers")
        body = docx.Document(str(path)).element.body
    except (BadZipFile, KeyError, ValueError, SyntaxError):
        raise CantostenoError(f"{path} is not a Word document", code="bad-paper") from None
    # Going by the XML takes in tables and tracked insertions, and leaves out tracked deletions.
    for paragraph in body.iter(qn("w:p")):
        parts = paragraph.iter(qn("w:t"), qn("w:br"), qn("w:tab"))
        text = "".join(part.text or "" if part.tag == qn("w:t") else "\n" for part in parts)
        yield from text.splitlines()


def _pdf_pages(path: Path) -> Iterator[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            text = "\n".join(page.get_textpage().get_text_range() for page in document)
    except pypdfium2.PdfiumError as error:
        raise CantostenoError(
            f"{path} cannot be read as a PDF: {error}", code="bad-paper"
        ) from None
    text = unicodedata.normalize("NFKC", re.sub(r" *\r?\n", "\n", text))
    # A PDF has lines and no paragraphs, so a name can be cut in two.
    yield from _WRAPPED.sub(lambda end: " " * end.string[end.end()].isascii(), text).splitlines()


def _rtf_paragraphs(path: Path) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    try:
        text = rtf_to_text(path.read_text("utf-8-sig"), errors="replace")  # type: ignore[no-untyped-call]
    except (UnicodeError, LookupError, ValueError) as error:
        raise CantostenoError(f"{path} cannot be read as RTF: {error}", code="bad-paper") from None
    # RTF writes a character such as 𨋢 as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    yield from text.replace("|", "\n").splitlines()


def _traditional(text: str) -> str:
    """Converting what is traditional already would turn the surname 余 into 餘."""
    sample = han_only(text[:20_000])
    if sample.encode("big5hkscs", "replace").count(b"?") <= len(sample) / 20:
        return text
    from opencc import OpenCC

    return str(OpenCC("s2hk").convert(text))
