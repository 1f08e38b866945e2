"""Draws the errata, the unresolved places and the indexes. Each citation links to its line."""

from collections.abc import Iterator

from cantosteno.exports.citations import CITATION, has_citations_first
from cantosteno.exports.indexes import IndexEntry, Section
from cantosteno.exports.pdf.canvas import ACCENT, BOTTOM, INK, LEFT, QUIET, RIGHT, TOP, Canvas
from cantosteno.record.pages.breaking import wrapped

_WORD_ROOM = 56.0
_NAME_ROOMS = {"errata": 100, "places": 60, "headings": 320}


def draw_sections(canvas: Canvas) -> int:
    """Short ones share a page. Returns how many sheets came before the word index, or 0."""
    y, before_words = BOTTOM, 0
    for section in canvas.document.sections():
        if section.kind == "words":
            before_words = canvas.pdf.page
        if section.kind == "words" or y > BOTTOM - 120:
            _start_page(canvas, "附表及索引 Lists and indexes")
            y = TOP
        canvas.bookmark(section.title, y)
        canvas.put(section.title, LEFT, y + 26, 14, ACCENT)
        y = (_columns if section.kind == "words" else _table)(canvas, section, y + 54) + 10
    return before_words


def _start_page(canvas: Canvas, title: str) -> None:
    canvas.index_sheets += 1
    canvas.add_page(f"Index {canvas.index_sheets}")
    canvas.head(f"{title}　附{canvas.index_sheets}")


def _table(canvas: Canvas, section: Section, y: float) -> float:
    split, cites_first = LEFT + _NAME_ROOMS[section.kind], has_citations_first(section)
    for name, value in section.entries:
        left, right = _fitted(name, split - LEFT - 12, 11), _fitted(value, RIGHT - split, 11)
        for index in range(max(len(left), len(right))):
            if y > BOTTOM:
                _start_page(canvas, section.title)
                y = TOP + 20
            for x, lines, cites in (LEFT, left, cites_first), (split, right, not cites_first):
                canvas.put(text := "".join(lines[index : index + 1]), x, y, 11, INK)
                _link(canvas, text * cites, x, y, 11)
            y += 17
        y += 2
    return y


def _columns(canvas: Canvas, section: Section, top: float) -> float:
    width, column, y = (RIGHT - LEFT) / 3, 0, top
    rows = ((entry.name, *row) for entry in section.entries for row in _dense_rows(entry, width))
    for name, word, citations in rows:
        if y > BOTTOM:
            column, y, word = column + 1, top, word or f"{name}（續）"
        if column == 3:
            _start_page(canvas, section.title)
            column, y = 0, (top := TOP + 20)
        x = LEFT + column * width
        canvas.put(word, x, y, 9.5, room=width - 10 if not citations else _WORD_ROOM - 4)
        canvas.put(citations, x + _WORD_ROOM, y, 7.5, QUIET)
        _link(canvas, citations, x + _WORD_ROOM, y, 7.5)
        y += 13
    return BOTTOM


def _link(canvas: Canvas, text: str, x: float, y: float, size: float) -> None:
    for found in CITATION.finditer(text):
        canvas.link(found[0], x + canvas.width(text[: found.start()], size), y, size)


def _fitted(text: str, room: float, size: float) -> list[str]:
    return wrapped(text, int(10 * room / size))


def _dense_rows(entry: IndexEntry, width: float) -> Iterator[tuple[str, str]]:
    """A long word gets a row to itself."""
    is_long = len(_fitted(entry.name, _WORD_ROOM, 9.5)) > 1
    if is_long:
        yield entry.name, ""
    for index, line in enumerate(_fitted(entry.value, width - _WORD_ROOM - 8, 7.5)):
        yield "" if index or is_long else entry.name, line
