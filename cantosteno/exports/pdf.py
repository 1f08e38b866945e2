"""PDF on A4, with the pages' own font embedded. Lengths are in points."""

import logging
from collections.abc import Iterator
from typing import cast

from fpdf import FPDF
from fpdf.fonts import TTFFont

from cantosteno.assets import asset
from cantosteno.exports.document import Document, Row, Sheet
from cantosteno.exports.indexes import IndexEntry, Section
from cantosteno.record.pages.breaking import LINE_WIDTH, wrapped

_INK, _QUIET, _RULE, _ACCENT = (27, 27, 26), (99, 97, 91), (200, 196, 186), (29, 63, 102)
_SIZE = 13.5
_LEFT, _RIGHT, _TOP, _BOTTOM = 52.0, 548.0, 76.0, 782.0
_TEXT_LEFT = 90.0
_TEXT_RIGHT = _TEXT_LEFT + _SIZE * LINE_WIDTH / 10
_MIDDLE = 595.28 / 2
_WORD_ROOM = 56.0

Colour = tuple[int, int, int]


def draw(document: Document) -> bytes:
    logging.getLogger("fontTools").setLevel(logging.ERROR)  # It remarks on each table it drops.
    printer = _Printer(document)
    printer.cover()
    for sheet in document.sheets():
        printer.sheet(sheet)
    printer.sections()
    return bytes(printer.pdf.output())


class _Printer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.pdf = pdf = FPDF(unit="pt", format="A4")
        pdf.set_title(document.title)
        pdf.set_lang("zh-HK")
        pdf.set_creator("cantosteno")
        pdf.set_auto_page_break(False)
        pdf.add_font("sans", fname=asset("fonts/cantosteno-sans.woff2"))
        pdf.set_font("sans")
        font = cast(TTFFont, pdf.current_font)
        self._widths = {chr(code): font.cw[code] for code in font.cmap}
        self._colour: Colour | None = None

    def cover(self) -> None:
        document, cover = self._document, self._document.cover
        self.pdf.add_page()
        y = self._block(cover.court, 150, 17)
        y = self._block(cover.case_number, y + 4, 13, _QUIET)
        self._rule(_MIDDLE - 150, y + 26, _MIDDLE + 150, y + 26)
        y = self._block(cover.title, y + 80, 21)
        y = self._block("聆訊謄本", y + 10, 15, _ACCENT)
        y = self._block("Transcript of proceedings", y - 6, 10, _ACCENT)
        self._rule(_MIDDLE - 150, y + 14, _MIDDLE + 150, y + 14)
        y += 64
        for name, value in document.details:
            self._put(name, _MIDDLE - 34, y, 10, _QUIET, align=1)
            self._put(value, _MIDDLE - 18, y, 11.5, room=_RIGHT - _MIDDLE)
            y += 25
        y = max(y + 30, 660)
        for notice in document.notice.split("　"):
            y = self._block(notice, y, 12.5, _ACCENT)
        if document.record_hash:
            y = self._block("紀錄雜湊值 Record hash", y + 14, 9, _QUIET)
            self._block(document.record_hash, y, 9.5)

    def sheet(self, sheet: Sheet) -> None:
        self._start_page(f"{sheet.date}　{sheet.title}".strip())
        for x in (_TEXT_LEFT - 12, _TEXT_RIGHT + 10):
            self._rule(x, _TOP - 10, x, _BOTTOM + 6)
        pitch = (_BOTTOM - _TOP) / max(len(sheet.rows), self._document.lines_per_page)
        places = [_TOP + pitch * (index + 0.66) for index in range(len(sheet.rows))]
        # The margins come after the text, so that a selection or a search reads straight on.
        for row, y in zip(sheet.rows, places, strict=True):
            self._row(row, y)
        for row, y in zip(sheet.rows, places, strict=True):
            self._put(row.margin, _TEXT_LEFT - 20, y - 1, 9, _QUIET, align=1)
            self._put(row.time, _RIGHT, y - 1, 7.5, _QUIET, align=1)

    def sections(self) -> None:
        """Short ones share a page."""
        y = _BOTTOM
        for section in self._document.sections():
            if section.kind == "words" or y > _BOTTOM - 120:
                self._start_page("索引 Indexes")
                y = _TOP
            self._put(section.title, _LEFT, y + 26, 14, _ACCENT)
            y = (self._columns if section.kind == "words" else self._table)(section, y + 54) + 10

    def _row(self, row: Row, y: float) -> None:
        if row.is_centred:
            colour = _ACCENT if row.is_title else _INK
            middle, room = (_TEXT_LEFT + _TEXT_RIGHT) / 2, _TEXT_RIGHT - _TEXT_LEFT
            self._put(row.text, middle, y, _SIZE, colour, align=0.5, room=room)
            return
        x = _TEXT_LEFT + _SIZE * row.indent / 10
        x += self._put(row.label, x, y, _SIZE, _ACCENT, room=240)
        self._put(row.text, x, y, _SIZE, room=_TEXT_RIGHT + 6 - x)

    def _table(self, section: Section, y: float) -> float:
        split = _LEFT + (100 if section.kind == "errata" else 300)
        for name, value in section.entries:
            left, right = _fitted(name, split - _LEFT - 12, 11), _fitted(value, _RIGHT - split, 11)
            for index in range(max(len(left), len(right))):
                if y > _BOTTOM:
                    self._start_page(section.title)
                    y = _TOP + 20
                self._put("".join(left[index : index + 1]), _LEFT, y, 11)
                self._put("".join(right[index : index + 1]), split, y, 11)
                y += 17
            y += 4
        return y

    def _columns(self, section: Section, top: float) -> float:
        width, column, y = (_RIGHT - _LEFT) / 3, 0, top
        for word, citations in (
            row for entry in section.entries for row in _dense_rows(entry, width)
        ):
            if y > _BOTTOM:
                column, y = column + 1, top
            if column == 3:
                self._start_page(section.title)
                column, y = 0, (top := _TOP + 20)
            x = _LEFT + column * width
            self._put(word, x, y, 9.5, room=width - 10 if not citations else _WORD_ROOM - 4)
            self._put(citations, x + _WORD_ROOM, y, 7.5, _QUIET)
            y += 13
        return _BOTTOM

    def _start_page(self, title: str) -> None:
        document = self._document
        self.pdf.add_page()
        self._put(document.cover.case_number or document.title, _LEFT, 54, 9.5, _QUIET, room=320)
        self._put(title, _RIGHT, 54, 9.5, align=1)
        for y in (_TOP - 10, _BOTTOM + 6):
            self._rule(_LEFT, y, _RIGHT, y)
        self._put(document.notice, _MIDDLE, _BOTTOM + 24, 8.5, _QUIET, align=0.5)

    def _block(self, text: str, y: float, size: float, colour: Colour = _INK) -> float:
        for line in _fitted(text, 440, size):
            self._put(line, _MIDDLE, y, size, colour, align=0.5)
            y += size * 1.6
        return y

    def _rule(self, *ends: float) -> None:
        self.pdf.set_draw_color(*_RULE)
        self.pdf.line(*ends)

    def _put(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = _INK,
        align: float = 0,
        room: float = _RIGHT - _LEFT,
    ) -> float:
        """Text wider than its room is squeezed. Returns the width that it took."""
        if not text:
            return 0
        if not self._widths.keys() >= set(text):  # It would print as a blank.
            text = "".join(c if c in self._widths else f"[U+{ord(c):04X}]" for c in text)
        natural = sum(map(self._widths.__getitem__, text)) * size / 1000
        width, pdf = min(natural, room), self.pdf
        if colour != self._colour:
            self._colour = colour
            pdf.set_text_color(*colour)
            pdf.set_fill_color(*colour)
        pdf.set_font_size(size)
        pdf.set_stretching(100 * width / natural if natural > room else 100)
        pdf.text(x - align * width, y, text)
        return width


def _fitted(text: str, room: float, size: float) -> list[str]:
    return wrapped(text, int(10 * room / size))


def _dense_rows(entry: IndexEntry, width: float) -> Iterator[tuple[str, str]]:
    """A long word gets a row to itself."""
    is_long = len(_fitted(entry.name, _WORD_ROOM, 9.5)) > 1
    if is_long:
        yield entry.name, ""
    for index, line in enumerate(_fitted(entry.value, width - _WORD_ROOM - 8, 7.5)):
        yield "" if index or is_long else entry.name, line
