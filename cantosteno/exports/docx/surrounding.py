"""Writes what both kinds of Word file have around the transcript: front pages and indexes."""

from collections.abc import Callable, Iterator, Sequence

from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt
from lxml.etree import SubElement

from cantosteno.exports.citations import CITATION, has_citations_first
from cantosteno.exports.document import Document
from cantosteno.exports.docx.file import LEFT_TAB, PAGE_WIDTH, RIGHT_TAB, TextRun, WordFile
from cantosteno.exports.front import fitting
from cantosteno.exports.front.filling import FrontPage, closing_pages, opening_pages
from cantosteno.exports.front.fitting import Fitted

_INSET = (PAGE_WIDTH - fitting.WIDTH) / 2
_STYLES = {
    **dict.fromkeys(("row", "remark", "signature"), "FrontRow"),
    "party": "FrontParty",
    "text": "FrontText",
    "rule": "FrontRule",
}


def with_surroundings(document: Document, write_transcript: Callable[[WordFile], None]) -> bytes:
    file = WordFile(document)
    _define_styles(file)
    _front_pages(file, opening_pages(document))
    write_transcript(file)
    _sections(file)
    if closing := closing_pages(document):
        file.start_section()
        _front_pages(file, closing)
    return file.content()


def _front_pages(file: WordFile, pages: Sequence[FrontPage]) -> None:
    sheets = (sheet for page in pages for sheet in fitting.fitted_sheets(page, file.document))
    for number, sheet in enumerate(sheets):
        for index, fitted in enumerate(sheet):
            paragraph = file.paragraph(_STYLES.get(fitted.block.kind, "FrontLine"), _runs(fitted))
            looks = paragraph.paragraph_format
            looks.line_spacing, looks.space_before = Pt(fitted.pitch), Pt(fitted.above)
            looks.page_break_before = bool(number and not index)
            if fitted.block.kind == "rule":  # It is the paragraph's lower border.
                looks.line_spacing, looks.space_after = Pt(2), Pt(fitted.pitch - 3)
            for run in paragraph.runs:
                run.font.size = Pt(int(2 * fitted.size) / 2)  # Word has only half points.


def _runs(fitted: Fitted) -> Iterator[TextRun]:
    kind = fitted.block.kind
    for index, (label, text) in enumerate(fitted.lines):
        yield TextRun("\n" * bool(index))
        if kind == "party":
            yield from (TextRun(f"\t{text}\t"), TextRun(label, "Quiet"))
        elif _STYLES.get(kind) == "FrontRow":
            yield from (
                TextRun(f"\t{label}\t", "Quiet"),
                TextRun(text, "Quiet" * (kind == "remark")),
            )
        else:
            yield TextRun(text, "Speaker" * (kind == "heading"))


def _sections(file: WordFile) -> None:
    for index, section in enumerate(file.document.sections()):
        if (is_dense := section.kind == "words") or not index:
            file.start_section(columns=3 if is_dense else 1)
        file.paragraph("Heading1", [TextRun(section.title)])
        cites_first = has_citations_first(section)
        for name, value in section.entries:
            runs = [
                *_linked(f"{name}\t", cites_first, ""),
                *_linked(value, not cites_first, "Citation" * is_dense),
            ]
            file.paragraph(f"Entry{section.kind.title()}", runs)


def _linked(text: str, has_citations: bool, style: str) -> Iterator[TextRun]:
    pieces = CITATION.split(text) if has_citations else [text]
    return (TextRun(piece, style, cites=piece * (n % 2)) for n, piece in enumerate(pieces))


def _define_styles(file: WordFile) -> None:
    file.add_style("FrontLine", 12, 20).paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    file.add_style("FrontText", 12, 20).paragraph_format.left_indent = Pt(_INSET)
    label, value = _INSET + fitting.LABEL_END, _INSET + fitting.VALUE_START
    file.add_style("FrontRow", 11.5, 17, [(label, RIGHT_TAB), (value, LEFT_TAB)])
    name, role = _INSET + fitting.PARTY_START, _INSET + fitting.PARTY_END
    file.add_style("FrontParty", 13, 20, [(name, LEFT_TAB), (role, RIGHT_TAB)])
    rule = file.add_style("FrontRule", 1, 2)
    rule.paragraph_format.left_indent = rule.paragraph_format.right_indent = Pt(name)
    rule.element.pPr.insert(0, borders := OxmlElement("w:pBdr"))
    line = {"val": "single", "sz": "4", "space": "0", "color": "C8C4BA"}
    SubElement(borders, qn("w:bottom"), {qn(f"w:{key}"): text for key, text in line.items()})

    file.add_style("EntryErrata", 11, 20, hanging=100)
    file.add_style("EntryPlaces", 11, 20, hanging=60)
    file.add_style("EntryHeadings", 11, 20, hanging=320)
    file.add_style("EntryWords", 9.5, 13, hanging=56).paragraph_format.keep_together = True
