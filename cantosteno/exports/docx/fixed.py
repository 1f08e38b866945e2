"""The fixed Word copy. Each line is a paragraph of fixed height, so Word cannot move a citation."""

from docx.oxml.ns import qn
from docx.shared import Pt
from docx.text.paragraph import Paragraph
from lxml.etree import SubElement

from cantosteno.exports import unresolved
from cantosteno.exports.document import Document, Row
from cantosteno.exports.docx.file import (
    CENTRE_TAB,
    LEFT_TAB,
    PAGE_WIDTH,
    RIGHT_TAB,
    TextRun,
    WordFile,
)
from cantosteno.exports.docx.surrounding import with_surroundings
from cantosteno.record.pages.breaking import HANGING_INDENT, LINE_WIDTH, PARAGRAPH_INDENT, width_of

# There is room to spare, since the reader may have another font.
_SIZE, _TEXT_LEFT, _ROWS_HEIGHT = 13, 34, 650
_WIDEST = LINE_WIDTH * 21 // 20
_HEAD_WIDTH = 360  # in tenths of a character, which leaves room for the date and the page


def draw(document: Document) -> bytes:
    return with_surroundings(document, _write_sheets)


def _write_sheets(file: WordFile) -> None:
    document = file.document
    _define_styles(file)
    for sheet in document.sheets():
        file.paragraph("PageCase", [TextRun(document.short_name, "Margin")])
        running, title = str(sheet.head), f"\t{sheet.date}　{sheet.title}"
        head = file.paragraph("PageHead", [TextRun(running, "Speaker"), TextRun(title)])
        if width_of(running) > _HEAD_WIDTH:
            _squeeze(head, slice(1), _HEAD_WIDTH / width_of(running))
        for row in sheet.rows:
            paragraph = _write_row(file, row)
            if len(sheet.rows) > document.lines_per_page:
                paragraph.paragraph_format.line_spacing = Pt(_ROWS_HEIGHT / len(sheet.rows))


def _write_row(file: WordFile, row: Row) -> Paragraph:
    runs = [
        TextRun(f"\t{row.margin}\t", "Margin", starts=row.citation),
        TextRun(row.label, "Speaker"),
        TextRun(row.text, "Speaker" * row.is_title),
    ]
    edge = [TextRun(f"\t{unresolved.MARK} ", "Quiet")] * row.is_unresolved
    edge += [TextRun("\t" * (not edge) + row.time, "Citation")] * bool(row.time)
    runs += edge
    paragraph = file.paragraph("LineCentred" if row.is_centred else f"Line{row.indent}", runs)
    if (width := row.indent + width_of(row.label + row.text)) > _WIDEST:
        _squeeze(paragraph, slice(1, -len(edge) or None), LINE_WIDTH / width)
    return paragraph


def _squeeze(paragraph: Paragraph, runs: slice, scale: float) -> None:
    for run in paragraph.runs[runs]:
        percentage = str(max(1, int(100 * scale)))
        SubElement(run._r.get_or_add_rPr(), qn("w:w")).set(qn("w:val"), percentage)


def _define_styles(file: WordFile) -> None:
    pitch, edge = _ROWS_HEIGHT / file.document.lines_per_page, (PAGE_WIDTH, RIGHT_TAB)
    indents = (0, HANGING_INDENT, PARAGRAPH_INDENT)
    starts = {f"Line{n}": (_TEXT_LEFT + _SIZE * n / 10, LEFT_TAB) for n in indents}
    starts["LineCentred"] = (_TEXT_LEFT + _SIZE * LINE_WIDTH / 20, CENTRE_TAB)
    for name, start in starts.items():
        file.add_style(name, _SIZE, pitch, [(16, RIGHT_TAB), start, edge])
    file.add_style("PageCase", 9.5, 14).paragraph_format.page_break_before = True
    file.add_style("PageHead", 9.5, 16, [edge]).paragraph_format.space_after = Pt(12)
