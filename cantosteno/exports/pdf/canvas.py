"""Puts text, rules, bookmarks and links on a PDF's pages."""

import logging
from typing import cast

from fpdf import FPDF
from fpdf.fonts import TTFFont

from cantosteno.assets import asset
from cantosteno.exports.document import Document

Colour = tuple[int, int, int]

INK, QUIET, ACCENT = (27, 27, 26), (99, 97, 91), (29, 63, 102)
_RULE = (200, 196, 186)
LEFT, RIGHT, TOP, BOTTOM = 52.0, 548.0, 76.0, 782.0
MIDDLE = 595.28 / 2


class Canvas:
    def __init__(self, document: Document) -> None:
        logging.getLogger("fontTools").setLevel(logging.ERROR)  # It remarks on each dropped table.
        self.document = document
        self.pdf = pdf = FPDF(unit="pt", format="A4")
        pdf.set_title(document.title)
        pdf.set_lang("zh-HK")
        pdf.set_creator("cantosteno")
        pdf.set_auto_page_break(False)
        pdf.add_font("sans", fname=asset("fonts/cantosteno-sans.woff2"))
        pdf.set_font("sans")
        font = cast(TTFFont, pdf.current_font)
        font.ttfont.recalcBBoxes = False  # The glyphs do not change, and measuring them is slow.
        self._widths = {chr(code): font.cw[code] for code in font.cmap}
        self._colour: Colour | None = None
        self._lines: dict[str, int] = {}  # the link to each, by its citation
        self.index_sheets = 0  # They are numbered apart from the transcript's pages.

    def add_page(self, label: str) -> None:
        """A reader's program shows the label in place of the count of sheets."""
        self.pdf.add_page(label_prefix=label)

    def head(self, title: str, running: str = "") -> None:
        """With the rules above and below the page's body, and the notices."""
        self.name_the_case(LEFT, 42 if running else 56)
        room = RIGHT - LEFT - self.width(title, 9.5) - 14
        self.put(running, LEFT, 56, 9.5, ACCENT, room=room)
        self.put(title, RIGHT, 56, 9.5, align=1)
        for y in (TOP - 10, BOTTOM + 6):
            self.rule(LEFT, y, RIGHT, y)
        self.give_notice(BOTTOM + 24)

    def name_the_case(self, x: float, y: float) -> None:
        self.put(self.document.short_name, x, y, 9.5, QUIET, room=320)

    def give_notice(self, y: float) -> None:
        self.put(self.document.notice, MIDDLE, y, 8.5, QUIET, align=0.5)

    def bookmark(self, text: str, y: float = 0, level: int = 0) -> None:
        self.pdf.set_y(y)
        self.pdf.start_section(text, level)

    def note_line(self, citation: str, y: float) -> None:
        self._lines[citation] = self.pdf.add_link(y=y, page=self.pdf.page)

    def link(self, citation: str, x: float, y: float, size: float) -> None:
        """Over a citation that has been put there, if this copy has its line."""
        if target := self._lines.get(citation):
            self.pdf.link(x, y - size, self.width(citation, size), size * 1.25, target)

    def rule(self, *ends: float, colour: Colour = _RULE) -> None:
        self.pdf.set_draw_color(*colour)
        self.pdf.line(*ends)

    def width(self, text: str, size: float) -> float:
        return sum(map(self._widths.__getitem__, self._drawable(text))) * size / 1000

    def put(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = INK,
        align: float = 0,
        room: float = RIGHT - LEFT,
    ) -> float:
        """Text wider than its room is squeezed. Returns the width that it took."""
        if not text:
            return 0
        natural = self.width(text := self._drawable(text), size)
        width, pdf = min(natural, room), self.pdf
        if colour != self._colour:
            self._colour = colour
            pdf.set_text_color(*colour)
            pdf.set_fill_color(*colour)
        pdf.set_font_size(size)
        pdf.set_stretching(100 * width / natural if natural > room else 100)
        pdf.text(x - align * width, y, text)
        return width

    def _drawable(self, text: str) -> str:
        """A character that the font lacks would print as a blank."""
        if self._widths.keys() >= set(text):
            return text
        return "".join(c if c in self._widths else f"[U+{ord(c):04X}]" for c in text)
