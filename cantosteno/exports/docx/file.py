"""A Word file's page, styles, paragraphs, bookmarks and links. Lengths are in points."""

import io
import re
from collections.abc import Iterable, Sequence
from copy import deepcopy
from datetime import UTC, datetime
from typing import NamedTuple

import docx
from docx.enum.section import WD_HEADER_FOOTER
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.parts.hdrftr import HeaderPart
from docx.shared import Mm, Pt, RGBColor
from docx.styles.style import CharacterStyle, ParagraphStyle
from docx.text.paragraph import Paragraph
from lxml.etree import SubElement, _Element

from cantosteno.exports.document import Document

PAGE_WIDTH = 499  # within its margins
LEFT_TAB, CENTRE_TAB = WD_TAB_ALIGNMENT.LEFT, WD_TAB_ALIGNMENT.CENTER
RIGHT_TAB = WD_TAB_ALIGNMENT.RIGHT
_FONT = "Noto Sans CJK HK"
_QUIET, _ACCENT = RGBColor(99, 97, 91), RGBColor(29, 63, 102)
_CHARACTER_STYLES = (
    ("Margin", 9, _QUIET),
    ("Citation", 7.5, _QUIET),
    ("Quiet", 0, _QUIET),
    ("Speaker", 0, _ACCENT),
)
_P_PR, _P_STYLE, _R, _R_PR, _R_STYLE, _T, _VAL = (
    qn(f"w:{name}") for name in ("pPr", "pStyle", "r", "rPr", "rStyle", "t", "val")
)
_START, _END, _LINK, _ID, _NAME, _ANCHOR = (
    qn(f"w:{name}")
    for name in ("bookmarkStart", "bookmarkEnd", "hyperlink", "id", "name", "anchor")
)
_BREAKS = {"\t": qn("w:tab"), "\n": qn("w:br")}
_SPACES_KEPT = {qn("xml:space"): "preserve"}


class TextRun(NamedTuple):
    text: str
    style: str = ""
    starts: str = ""  # the citation of the line that starts with it
    cites: str = ""  # the citation of the line that it links to


class WordFile:
    def __init__(self, document: Document) -> None:
        self.document, self._file = document, docx.Document()
        self.styles, self._bookmarks = self._file.styles, dict[str, str]()
        properties, section = self._file.core_properties, self._file.sections[0]
        properties.title, properties.language = document.title[:255], "zh-HK"
        properties.author = properties.comments = properties.last_modified_by = ""
        properties.created = properties.modified = datetime.now(UTC)
        section.page_width, section.page_height = Mm(210), Mm(297)
        section.left_margin = section.right_margin = Mm(17)
        section.top_margin, section.bottom_margin, section.footer_distance = Mm(17), Mm(20), Mm(10)
        section.header_distance = Mm(9)
        self._define_styles()
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer.add_run(f"{document.short_name}　{document.notice}", "Margin")
        self._end = self._file.element.body[-1]
        self._heads = dict[str, str]()  # the id of each one's part, by its text

    def content(self) -> bytes:
        self._file.save(content := io.BytesIO())
        return content.getvalue()

    def start_section(self, columns: int = 1, head: str = "") -> None:
        """On a new page. python-docx's own way adds a paragraph, which could spill onto another."""
        self._end.getprevious().get_or_add_pPr()._insert_sectPr(deepcopy(self._end))
        self._end.find(qn("w:cols")).set(qn("w:num"), str(columns))
        if head or self._heads:  # A section that names no head has the one before it.
            if self._end.get_headerReference(WD_HEADER_FOOTER.PRIMARY) is not None:
                self._end.remove_headerReference(WD_HEADER_FOOTER.PRIMARY)
            self._end.add_headerReference(WD_HEADER_FOOTER.PRIMARY, self._head_part(head))

    def paragraph(self, style: str, runs: Iterable[TextRun]) -> Paragraph:
        """python-docx's own way searches the document and its styles for each one."""
        element = OxmlElement("w:p")
        self._end.addprevious(element)
        SubElement(SubElement(element, _P_PR), _P_STYLE).set(_VAL, style)
        for run in runs:
            if run.starts:
                self._bookmark(element, run.starts)
            if run.text:
                target = self._bookmarks.get(run.cites)
                parent = SubElement(element, _LINK, {_ANCHOR: target}) if target else element
                _write_run(SubElement(parent, _R), run)
        return Paragraph(element, self._file)

    def add_style(
        self,
        name: str,
        size: float,
        pitch: float,
        tabs: Sequence[tuple[float, WD_TAB_ALIGNMENT]] = (),
        hanging: float = 0,
    ) -> ParagraphStyle:
        style: ParagraphStyle = self.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.base_style = self.styles["Normal"]
        set_looks(style, size, pitch, tabs, hanging)
        return style

    def _head_part(self, text: str) -> str:
        """python-docx's own way walks every part to name each new one."""
        if text not in self._heads:
            header, owner = OxmlElement("w:hdr"), self._file.part
            paragraph = SubElement(header, qn("w:p"))
            SubElement(SubElement(paragraph, _P_PR), _P_STYLE).set(_VAL, "Header")
            _write_run(SubElement(paragraph, _R), TextRun(text, "Speaker"))
            name = PackURI(f"/word/header{len(self._heads) + 1}.xml")
            part = HeaderPart(name, CONTENT_TYPE.WML_HEADER, header, owner.package)
            self._heads[text] = owner.relate_to(part, RELATIONSHIP_TYPE.HEADER)
        return self._heads[text]

    def _bookmark(self, paragraph: _Element, citation: str) -> None:
        number = {_ID: str(len(self._bookmarks))}
        self._bookmarks[citation] = name = f"line_{citation.replace(':', '_')}"
        SubElement(paragraph, _START, {**number, _NAME: name})
        SubElement(paragraph, _END, number)

    def _define_styles(self) -> None:
        normal, headings = self.styles["Normal"], [self.styles[f"Heading {n}"] for n in (1, 2, 3)]
        for style in normal, *headings:
            fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
            fonts.attrib.clear()
            fonts.attrib.update({qn(f"w:{kind}"): _FONT for kind in ("ascii", "hAnsi", "eastAsia")})
        SubElement(normal.element.rPr, qn("w:lang")).set(qn("w:eastAsia"), "zh-HK")
        for spacing in "autoSpaceDE", "autoSpaceDN":  # Word would widen a line that has English.
            SubElement(normal.element.get_or_add_pPr(), qn(f"w:{spacing}")).set(_VAL, "0")
        normal.paragraph_format.space_after = 0
        self.styles["Header"].font.size = Pt(9.5)
        for style in headings:
            style.font.color.rgb, style.font.bold = _ACCENT, False
            style.paragraph_format.space_after = Pt(8)
        for name, size, colour in _CHARACTER_STYLES:
            looks: CharacterStyle = self.styles.add_style(name, WD_STYLE_TYPE.CHARACTER)
            looks.font.size, looks.font.color.rgb = Pt(size) or None, colour


def set_looks(
    style: ParagraphStyle,
    size: float,
    pitch: float,
    tabs: Sequence[tuple[float, WD_TAB_ALIGNMENT]] = (),
    hanging: float = 0,
) -> None:
    style.font.size, looks = Pt(size), style.paragraph_format
    looks.line_spacing, looks.left_indent = Pt(pitch), Pt(hanging)
    looks.first_line_indent = Pt(-hanging)
    for position, alignment in tabs:
        looks.tab_stops.add_tab_stop(Pt(position), alignment)


def _write_run(element: _Element, run: TextRun) -> None:
    if run.style:
        SubElement(SubElement(element, _R_PR), _R_STYLE).set(_VAL, run.style)
    for part in filter(None, re.split("([\t\n])", run.text)):
        if part in _BREAKS:
            SubElement(element, _BREAKS[part])
        else:
            SubElement(element, _T, _SPACES_KEPT).text = part
