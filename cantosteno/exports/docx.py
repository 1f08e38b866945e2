"""A Word document. Each line is a paragraph of fixed height, so Word cannot move a citation."""

import io
import re
from collections.abc import Sequence

import docx
from docx.enum.section import WD_SECTION
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import CharacterStyle, ParagraphStyle
from docx.text.paragraph import Paragraph
from lxml.etree import SubElement, _Element

from cantosteno.exports.document import Document, Row, Sheet
from cantosteno.record.pages.breaking import HANGING_INDENT, LINE_WIDTH, PARAGRAPH_INDENT, width_of

_FONT = "Noto Sans CJK HK"
_QUIET, _ACCENT = RGBColor(99, 97, 91), RGBColor(29, 63, 102)
# Lengths are in points. There is room to spare, since the reader may have another font.
_SIZE, _TEXT_LEFT, _WIDTH, _ROWS_HEIGHT = 13, 34, 499, 660
_WIDEST = LINE_WIDTH * 21 // 20

_Run = tuple[str, str]  # text, and its character style


def draw(document: Document) -> bytes:
    writer = _Writer(document)
    writer.cover()
    for sheet in document.sheets():
        writer.sheet(sheet)
    writer.sections()
    writer.file.save(content := io.BytesIO())
    return content.getvalue()


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document, self.file = document, docx.Document()
        properties, section = self.file.core_properties, self.file.sections[0]
        properties.title, properties.language = document.title[:255], "zh-HK"
        properties.author = properties.comments = ""
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.left_margin = section.right_margin = Mm(17)
        section.top_margin, section.bottom_margin, section.footer_distance = Mm(17), Mm(20), Mm(10)
        self._define_styles()
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer.add_run(document.notice, "Margin")
        self._end = self.file.element.body[-1]

    def cover(self) -> None:
        document, cover = self._document, self._document.cover
        self._paragraph("CoverCourt", [(cover.court, "")])
        self._paragraph("CoverLine", [(cover.case_number, "")])
        self._paragraph("CoverTitle", [(cover.title, "")])
        self._paragraph("CoverLine", [("聆訊謄本 Transcript of proceedings\n", "Speaker")])
        for name, value in document.details:
            self._paragraph("CoverDetail", [(f"\t{name}\t", "Margin"), (value, "")])
        self._paragraph("CoverLine", [("\n" + document.notice.replace("　", "\n"), "Speaker")])
        if document.record_hash:
            self._paragraph(
                "CoverLine", [(f"紀錄雜湊值 Record hash\n{document.record_hash}", "Margin")]
            )

    def sheet(self, sheet: Sheet) -> None:
        name = self._document.cover.case_number or self._document.title[:24]
        self._paragraph("PageHead", [(name, "Margin"), (f"\t{sheet.date}　{sheet.title}", "")])
        for row in sheet.rows:
            paragraph = self._row(row)
            if len(sheet.rows) > self._document.lines_per_page:
                paragraph.paragraph_format.line_spacing = Pt(_ROWS_HEIGHT / len(sheet.rows))

    def sections(self) -> None:
        for index, section in enumerate(self._document.sections()):
            if section.kind == "words":
                self.file.add_section(WD_SECTION.NEW_PAGE)
                self._end = self.file.element.body[-1]
                self._end.find(qn("w:cols")).set(qn("w:num"), "3")
            title = self._paragraph("Heading1", [(section.title, "")])
            title.paragraph_format.page_break_before = not (index or section.kind == "words")
            style, looks = f"Entry{section.kind.title()}", "Citation" * (section.kind == "words")
            for name, value in section.entries:
                self._paragraph(style, [(f"{name}\t", ""), (value, looks)])

    def _row(self, row: Row) -> Paragraph:
        style = "LineCentred" if row.is_centred else f"Line{row.indent}"
        runs = [(f"\t{row.margin}\t", "Margin"), (row.label, "Speaker")]
        runs += [(row.text, "Speaker" * row.is_title), (row.time and f"\t{row.time}", "Citation")]
        paragraph = self._paragraph(style, runs)
        if (width := row.indent + width_of(row.label + row.text)) > _WIDEST:
            for run in paragraph.runs[1 : -1 if row.time else None]:
                scale = SubElement(run._r.get_or_add_rPr(), qn("w:w"))
                scale.set(qn("w:val"), str(max(1, 100 * LINE_WIDTH // width)))
        return paragraph

    def _paragraph(self, style: str, runs: Sequence[_Run]) -> Paragraph:
        """python-docx's own way searches the document and its styles for each one."""
        element = OxmlElement("w:p")
        self._end.addprevious(element)
        SubElement(SubElement(element, _P_PR), _P_STYLE).set(_VAL, style)
        for text, looks in runs:
            if text:
                _write_run(SubElement(element, _R), text, looks)
        return Paragraph(element, self.file)

    def _define_styles(self) -> None:
        normal, title = self.file.styles["Normal"], self.file.styles["Heading 1"]
        for style in normal, title:
            fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
            fonts.attrib.clear()
            fonts.attrib.update({qn(f"w:{kind}"): _FONT for kind in ("ascii", "hAnsi", "eastAsia")})
        SubElement(normal.element.rPr, qn("w:lang")).set(qn("w:eastAsia"), "zh-HK")
        for spacing in "autoSpaceDE", "autoSpaceDN":  # Word would widen a line that has English.
            SubElement(normal.element.get_or_add_pPr(), qn(f"w:{spacing}")).set(_VAL, "0")
        normal.paragraph_format.space_after = 0
        title.font.color.rgb, title.font.bold = _ACCENT, False
        title.paragraph_format.space_after = Pt(8)

        for name, size, colour in (
            ("Margin", 9, _QUIET),
            ("Citation", 7.5, _QUIET),
            ("Speaker", 0, _ACCENT),
        ):
            looks: CharacterStyle = self.file.styles.add_style(name, WD_STYLE_TYPE.CHARACTER)
            looks.font.size, looks.font.color.rgb = Pt(size) or None, colour
        left, centre, right = WD_TAB_ALIGNMENT.LEFT, WD_TAB_ALIGNMENT.CENTER, WD_TAB_ALIGNMENT.RIGHT
        pitch = _ROWS_HEIGHT / self._document.lines_per_page
        indents = (0, HANGING_INDENT, PARAGRAPH_INDENT)
        starts = {f"Line{n}": (_TEXT_LEFT + _SIZE * n / 10, left) for n in indents}
        starts["LineCentred"] = (_TEXT_LEFT + _SIZE * LINE_WIDTH / 20, centre)
        for name, start in starts.items():
            self._style(name, _SIZE, pitch, [(16, right), start, (_WIDTH, right)])
        head = self._style("PageHead", 9.5, 16, [(_WIDTH, right)]).paragraph_format
        head.page_break_before, head.space_after = True, Pt(14)
        for name, size, before in (
            ("CoverCourt", 17, 110),
            ("CoverLine", 13, 6),
            ("CoverTitle", 21, 56),
        ):
            cover = self._style(name, size, size * 1.6).paragraph_format
            cover.alignment, cover.space_before = WD_ALIGN_PARAGRAPH.CENTER, Pt(before)
        self._style("CoverDetail", 11.5, 25, [(215, right), (231, left)], hanging=231)
        self._style("EntryErrata", 11, 20, hanging=100)
        self._style("EntryHeadings", 11, 20, hanging=300)
        self._style("EntryWords", 9.5, 13, hanging=56)

    def _style(
        self,
        name: str,
        size: float,
        pitch: float,
        tabs: Sequence[tuple[float, WD_TAB_ALIGNMENT]] = (),
        hanging: float = 0,
    ) -> ParagraphStyle:
        style: ParagraphStyle = self.file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = self.file.styles["Normal"], Pt(size)
        looks = style.paragraph_format
        looks.line_spacing, looks.left_indent = Pt(pitch), Pt(hanging)
        looks.first_line_indent = Pt(-hanging)
        for position, alignment in tabs:
            looks.tab_stops.add_tab_stop(Pt(position), alignment)
        return style


_P_PR, _P_STYLE, _R, _R_PR, _R_STYLE, _T, _VAL = (
    qn(f"w:{name}") for name in ("pPr", "pStyle", "r", "rPr", "rStyle", "t", "val")
)
_BREAKS = {"\t": qn("w:tab"), "\n": qn("w:br")}


def _write_run(run: _Element, text: str, looks: str) -> None:
    if looks:
        SubElement(SubElement(run, _R_PR), _R_STYLE).set(_VAL, looks)
    for part in filter(None, re.split("([\t\n])", text)):
        if part in _BREAKS:
            SubElement(run, _BREAKS[part])
        else:
            SubElement(run, _T, {qn("xml:space"): "preserve"}).text = part
