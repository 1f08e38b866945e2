"""Draws the transcript's own pages, one to a sheet or four."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cantosteno.exports import unresolved
from cantosteno.exports.document import Row, Sheet
from cantosteno.exports.headings import OutlineEntry, outline
from cantosteno.exports.pdf.canvas import ACCENT, BOTTOM, INK, QUIET, RIGHT, TOP, Canvas
from cantosteno.record.pages.breaking import LINE_WIDTH

_QUARTER_WIDTH, _QUARTER_HEIGHT = 272.0, 379.0
_SHEET_LEFT, _SHEET_TOP = 25.6, 46.0


class _Frame(NamedTuple):
    """Where a page's rows go."""

    left: float  # of the text
    top: float
    bottom: float
    size: float
    number_size: float
    time_right: float = 0  # With none, the times are left out.

    @property
    def right(self) -> float:
        return self.left + self.size * LINE_WIDTH / 10


_WHOLE_SHEET = _Frame(90, TOP, BOTTOM, 13.5, 9, RIGHT)


def draw_sheets(canvas: Canvas) -> None:
    document = canvas.document
    bookmarks = outline(document.view, document.lines)
    for sheet in document.sheets():
        canvas.add_page(str(sheet.page))
        canvas.head(f"{sheet.date}　{sheet.title}".strip(), str(sheet.head))
        for x in (_WHOLE_SHEET.left - 12, _WHOLE_SHEET.right + 10):
            canvas.rule(x, TOP - 10, x, BOTTOM + 6)
        _rows(canvas, sheet.rows, _WHOLE_SHEET, bookmarks)


def draw_condensed_sheets(canvas: Canvas) -> None:
    """The pages run down the left of a sheet, and then down its right."""
    document = canvas.document
    bookmarks, sheets = outline(document.view, document.lines), list(document.sheets())
    for start in range(0, len(sheets), 4):
        four = sheets[start : start + 4]
        canvas.add_page("-".join(dict.fromkeys(str(each.page) for each in (four[0], four[-1]))))
        canvas.name_the_case(_SHEET_LEFT, _SHEET_TOP - 8)
        for index, sheet in enumerate(four):
            column, row = divmod(index, 2)
            left, top = _SHEET_LEFT + column * _QUARTER_WIDTH, _SHEET_TOP + row * _QUARTER_HEIGHT
            _rows(canvas, sheet.rows, _quarter(canvas, sheet, left, top), bookmarks)
        canvas.give_notice(_SHEET_TOP + 2 * _QUARTER_HEIGHT + 14)


def _quarter(canvas: Canvas, sheet: Sheet, left: float, top: float) -> _Frame:
    """Draws its box and its head, which has the time of its first line."""
    right, bottom = left + _QUARTER_WIDTH, top + _QUARTER_HEIGHT
    for y in (top, top + 25, bottom):
        canvas.rule(left, y, right, y)
    for x in (left, right):
        canvas.rule(x, top, x, bottom)
    time = next((row.time for row in sheet.rows if row.time), "")
    canvas.put(f"{sheet.date}　{time}".strip(), left + 5, top + 10.5, 7, QUIET)
    canvas.put(str(sheet.head), left + 5, top + 20.5, 7, ACCENT, room=_QUARTER_WIDTH - 10)
    canvas.put(sheet.title, right - 5, top + 11, 8.5, align=1)
    return _Frame(left + 24, top + 27, bottom - 2, 8, 6)


def _rows(
    canvas: Canvas, rows: Sequence[Row], frame: _Frame, bookmarks: Mapping[int, list[OutlineEntry]]
) -> None:
    pitch = (frame.bottom - frame.top) / max(len(rows), canvas.document.lines_per_page)
    places = [frame.top + pitch * (index + 0.66) for index in range(len(rows))]
    # The margins come after the text, so that a selection or a search reads straight on.
    for row, y in zip(rows, places, strict=True):
        _row(canvas, row, frame, y)
        if row.citation:
            canvas.note_line(row.citation, y - pitch * 0.8)
        for level, text in bookmarks.get(row.line, ()):
            canvas.bookmark(text, y - pitch * 0.8, level)
    small = frame.number_size
    numbers = frame.left - (20 if frame.time_right else 5)
    for row, y in zip(rows, places, strict=True):
        canvas.put(row.margin, numbers, y - small / 9, small, QUIET, align=1)
        if row.is_unresolved:
            canvas.put(unresolved.MARK, numbers - small * 1.4, y - small / 9, small * 1.2, INK, 1)
        if frame.time_right:
            canvas.put(row.time, frame.time_right, y - 1, 7.5, QUIET, align=1)


def _row(canvas: Canvas, row: Row, frame: _Frame, y: float) -> None:
    size = frame.size
    if row.is_centred:
        middle, room = (frame.left + frame.right) / 2, frame.right - frame.left
        canvas.put(row.text, middle, y, size, ACCENT if row.is_title else INK, 0.5, room)
        return
    x = frame.left + size * row.indent / 10
    x += canvas.put(row.label, x, y, size, ACCENT, room=18 * size)
    canvas.put(row.text, x, y, size, room=frame.right + 0.44 * size - x)
