"""Takes the paragraphs out of a Word, PDF, RTF or text file.

The margins are its headers, footers and notes.
"""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from cantosteno.decoders.papers.other_formats import check_format
from cantosteno.errors import CantostenoError
from cantosteno.text import HAN, read_lines

_MOST_XML_BYTES = 300 * 2**20  # A small Word file can unpack to any size.
# The end of a full line, in Chinese and then in English.
_WRAPPED = re.compile(
    rf"(?<=[^\n]{{14}}[{HAN},、A-Za-z·])\n(?=[{HAN}·])|(?<=[^\n]{{30}}[A-Za-z,])\n(?=[A-Za-z])"
)
_WORD_MARGINS = re.compile(r"word/(?:header|footer|footnotes|endnotes)\d*\.xml")
_RTF_MARGIN = re.compile(r"\{\s*(?:\\\*\s*)?\\(?:(?:header|footer)[flr]?|footnote)(?![a-z])")
_RTF_TEXT_BOX = re.compile(r"\{\s*\\shptxt(?![a-z])")
_RTF_BRACE = re.compile(r"\\.|[{}]")
_STAMP = 80  # the most letters that a scanner or a bundle adds to a page
_A_SCAN = "has no text. If it is a scan, run it through text recognition (OCR) first"


def no_text(path: Path) -> CantostenoError:
    return CantostenoError(f"{path} {_A_SCAN}", code="no-text")


def paragraphs_of(path: Path, encoding: str, with_margins: bool) -> Iterator[str]:
    """It goes by what the file holds, since Word saves RTF under other names."""
    with path.open("rb") as file:
        start = file.read(256).removeprefix(b"\xef\xbb\xbf").lstrip()
    check_format(path, start)
    if start.startswith(b"%PDF"):
        return _pdf_pages(path)
    if start.startswith(b"{\\rtf"):
        return _rtf_paragraphs(path, with_margins)
    if start.startswith(b"PK\3\4") or path.suffix.lower() == ".docx":
        return _word_paragraphs(path, with_margins)
    return read_lines(path, encoding)


def _word_paragraphs(path: Path, with_margins: bool) -> Iterator[str]:
    import docx
    from docx.oxml.parser import parse_xml

    try:
        with ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_XML_BYTES:
                raise CantostenoError(f"{path} is too large once unpacked", code="too-many-papers")
            names = sorted(filter(_WORD_MARGINS.fullmatch, archive.namelist()))
            margins = [parse_xml(archive.read(name)) for name in names if with_margins]
        body = docx.Document(str(path)).element.body
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, SyntaxError, AttributeError):
        raise CantostenoError(f"{path} is not a Word document", code="bad-paper") from None
    for part in body, *margins:
        yield from filter(None, _word_text(part).splitlines())


def _word_text(part: Any) -> str:
    """Going by the XML takes in tables, text boxes and tracked insertions, and no deletions."""
    from docx.oxml.ns import qn

    for copy in [*part.iter("{*}Fallback")]:  # A text box is saved twice.
        copy.clear()
    text, hyphen = qn("w:t"), qn("w:noBreakHyphen")
    return "".join(
        each.text or "" if each.tag == text else "-" if each.tag == hyphen else "\n"
        for each in part.iter(text, hyphen, qn("w:p"), qn("w:br"), qn("w:tab"))
    )


def _pdf_pages(path: Path) -> Iterator[str]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            pages = [page.get_textpage().get_text_range() for page in document]
            if all(map(_is_scanned, document, pages)):
                raise no_text(path)
    except pypdfium2.PdfiumError as error:
        has_password = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        cause = "it has a password" if has_password else "it is damaged"
        raise CantostenoError(
            f"{path} cannot be read as a PDF: {cause}", code="bad-paper"
        ) from None
    text = unicodedata.normalize("NFKC", re.sub(r" *\r?\n", "\n", "\n".join(pages)))
    # A PDF has lines and no paragraphs, so a name can be cut in two.
    yield from _WRAPPED.sub(lambda end: " " * end.string[end.end()].isascii(), text).splitlines()


def _is_scanned(page: Any, text: str) -> bool:
    """Whether it is blank, or a picture with no more text than a header and a page number."""
    from pypdfium2 import raw

    letters = sum(1 if c.isascii() else 3 for c in text if c.isalpha())
    if not 0 < letters <= _STAMP:
        return not letters
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() / 3)


def _rtf_paragraphs(path: Path, with_margins: bool) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    try:
        source = path.read_text("utf-8-sig").rstrip("\0 \r\n").removesuffix("}")
        # The library passes over these, so they are repeated at the end as plain paragraphs.
        for kind in [_RTF_TEXT_BOX, _RTF_MARGIN] if with_margins else [_RTF_TEXT_BOX]:
            source += "".join(rf"\par{{{group}" for group in _rtf_groups(source, kind))
        text = rtf_to_text(source + "}", errors="replace")  # type: ignore[no-untyped-call]
    except (UnicodeError, LookupError, ValueError) as error:
        raise CantostenoError(f"{path} cannot be read as RTF: {error}", code="bad-paper") from None
    # RTF writes a character such as 𨋢 as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    yield from text.replace("|", "\n").splitlines()


def _rtf_groups(source: str, opening: re.Pattern[str]) -> Iterator[str]:
    """What follows each opening, up to and with the brace that closes it."""
    end = 0
    while found := opening.search(source, end):
        depth, end = 1, len(source)
        for brace in _RTF_BRACE.finditer(source, found.end()):
            if not (depth := depth + (brace[0] == "{") - (brace[0] == "}")):
                end = brace.end()
                break
        yield source[found.end() : end]
