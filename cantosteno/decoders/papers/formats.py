"""Takes the paragraphs out of a Word, PDF, RTF or text file.

The margins are its headers, footers and notes.
"""

import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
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
_WORD_BODY = re.compile(r"word/document\d*\.xml")
_WORD_MARGINS = re.compile(r"word/(?:header|footer|footnotes|endnotes)\d*\.xml")
_RTF_MARGIN = re.compile(r"\{\s*(?:\\\*\s*)?\\(?:(?:header|footer)[flr]?|footnote)(?![a-z])")
_RTF_TEXT_BOX = re.compile(r"\{\s*\\shptxt(?![a-z])")
_RTF_BRACE = re.compile(r"\\.|[{}]")
_RTF_DATA = re.compile(r"[0-9a-fA-F\r\n]{256,}")  # a picture or an embedded file
# In Big5, the second byte of a character may be written as ASCII, or be on the next line.
_RTF_SECOND_BYTE = re.compile(r"(\\'[89a-fA-F][0-9a-fA-F])[\r\n]*(?:\\([\\{}])|([@-\[\]-z|~]))?")
_STAMP = 80  # the most letters that a scanner or a bundle adds to a page
_A_SCAN = "has no text. If it is a scan, run it through text recognition (OCR) first"


def no_text(path: Path) -> CantostenoError:
    return CantostenoError(f"{path} {_A_SCAN}", code="no-text")


def paragraphs_of(
    path: Path, encoding: str, with_margins: bool, note_scan: Callable[[int], None]
) -> Iterator[str]:
    """It goes by what the file holds, since Word saves RTF under other names.

    `note_scan` is given the number of each page of a PDF that is only a picture.
    """
    with path.open("rb") as file:
        start = file.read(256).removeprefix(b"\xef\xbb\xbf").lstrip()
    check_format(path, start)
    if start.startswith(b"%PDF"):
        return _pdf_paragraphs(path, note_scan)
    if start.startswith(b"{\\rtf"):
        return _rtf_paragraphs(path, with_margins)
    if start.startswith(b"PK\3\4") or path.suffix.lower() == ".docx":
        return _word_paragraphs(path, with_margins)
    return read_lines(path, encoding)


def _word_paragraphs(path: Path, with_margins: bool) -> Iterator[str]:
    """Going by the XML also reads a template, a file with macros, and Strict Open XML."""
    from docx.oxml.parser import parse_xml

    try:
        with ZipFile(path) as archive:
            main, *_ = filter(_WORD_BODY.fullmatch, names := sorted(archive.namelist()))
            wanted = [main, *filter(_WORD_MARGINS.fullmatch, names if with_margins else ())]
            if sum(archive.getinfo(name).file_size for name in wanted) > _MOST_XML_BYTES:
                raise CantostenoError(f"{path} is too large once unpacked", code="too-many-papers")
            document, *margins = (parse_xml(archive.read(name)) for name in wanted)
        (body,) = document.iterfind("{*}body")
    except (BadZipFile, zlib.error, EOFError, ValueError, SyntaxError, RuntimeError):
        raise CantostenoError(f"{path} is not a Word document", code="bad-paper") from None
    for part in body, *margins:
        yield from filter(None, _word_text(part).splitlines())


def _word_text(part: Any) -> str:
    """It takes in tables, text boxes and tracked insertions, and no deletions."""
    for copy in [*part.iter("{*}Fallback")]:  # A text box is saved twice.
        copy.clear()
    return "".join(
        each.text or "" if each.tag.endswith("}t") else "-" if "Hyphen" in each.tag else "\n"
        for each in part.iter("{*}t", "{*}noBreakHyphen", "{*}p", "{*}br", "{*}cr", "{*}tab")
    )


def _pdf_paragraphs(path: Path, note_scan: Callable[[int], None]) -> Iterator[str]:
    """A PDF has lines and no paragraphs, so a name can be cut in two, even across pages."""
    unfinished = None
    for page in _pdf_pages(path, note_scan):
        text = unicodedata.normalize("NFKC", re.sub(r" *\r?\n", "\n", page))
        text = f"{unfinished}\n{text}" if unfinished else text
        text = _WRAPPED.sub(lambda end: " " * end.string[end.end()].isascii(), text)
        *paragraphs, unfinished = text.splitlines() or [""]
        yield from paragraphs
    if unfinished is None:
        raise no_text(path)
    yield unfinished


def _pdf_pages(path: Path, note_scan: Callable[[int], None]) -> Iterator[str]:
    """The text of those that are neither blank nor scanned."""
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path) as document:
            for number, page in enumerate(document, 1):
                with closing(page):
                    text = page.get_textpage().get_text_range()
                    if _is_scanned(page, text):
                        note_scan(number)
                    elif any(map(str.isalpha, text)):
                        yield text
    except pypdfium2.PdfiumError as error:
        has_password = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        cause = "it has a password" if has_password else "it is damaged"
        raise CantostenoError(
            f"{path} cannot be read as a PDF: {cause}", code="bad-paper"
        ) from None


def _is_scanned(page: Any, text: str) -> bool:
    """Whether it is a picture or a drawing, with no more text than a header and a page number."""
    from pypdfium2 import raw

    letters = sum(1 if c.isascii() else 3 for c in text if c.isalpha())
    if not letters:
        return any(each.type != raw.FPDF_PAGEOBJ_TEXT for each in page.get_objects())
    if letters > _STAMP:
        return False
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() / 3)


def _rtf_paragraphs(path: Path, with_margins: bool) -> Iterator[str]:
    from striprtf.striprtf import rtf_to_text

    try:
        source = path.read_text("utf-8-sig").rstrip("\0 \r\n").removesuffix("}")
        # The library takes a second to pass over each few megabytes of a picture.
        source = _RTF_SECOND_BYTE.sub(_escaped, _RTF_DATA.sub(" ", source))
        # The library passes over these, so they are repeated at the end as plain paragraphs.
        for kind in [_RTF_TEXT_BOX, _RTF_MARGIN] if with_margins else [_RTF_TEXT_BOX]:
            source += "".join(rf"\par{{{group}" for group in _rtf_groups(source, kind))
        text = rtf_to_text(source + "}", errors="replace")  # type: ignore[no-untyped-call]
    except (UnicodeError, LookupError, ValueError) as error:
        raise CantostenoError(f"{path} cannot be read as RTF: {error}", code="bad-paper") from None
    # RTF writes a character such as 𨋢 as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    yield from text.replace("|", "\n").splitlines()


def _escaped(found: re.Match[str]) -> str:
    """The library decodes two bytes together only if both are escapes, with nothing between."""
    second = found[2] or found[3]
    return f"{found[1]}\\'{ord(second):02x}" if second else found[1]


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
