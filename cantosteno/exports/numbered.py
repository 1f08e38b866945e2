"""Numbered text, for a fixed-width font. A form feed starts each page."""

from collections.abc import Iterator
from unicodedata import east_asian_width

from cantosteno.exports.document import Document, Row
from cantosteno.record.pages.breaking import LINE_WIDTH

_COLUMNS = LINE_WIDTH // 5
_RULE = "-" * (_COLUMNS + 14)


def draw(document: Document) -> bytes:
    pages = ("".join(f"{line.rstrip()}\n" for line in page) for page in _pages(document))
    return "\f".join(pages).encode()


def _pages(document: Document) -> Iterator[list[str]]:
    cover = document.cover
    titles = (cover.court, cover.case_number, cover.title, "聆訊謄本 Transcript")
    yield [
        *(f"    {_centred(title)}" for title in (*filter(None, titles), document.notice)),
        _RULE,
        *(f"{name}：{value}" for name, value in document.details),
        *([f"紀錄雜湊值 Record hash：\n{document.record_hash}"] if document.record_hash else []),
        "",
    ]
    for sheet in document.sheets():
        header = "  ".join(filter(None, (cover.case_number, sheet.date, sheet.title)))
        yield [header, _RULE, *map(_row, sheet.rows), _RULE, document.notice, ""]
    for section in document.sections():
        entries = (f"{name}  {value}".replace("\n", "  ") for name, value in section.entries)
        yield [section.title, _RULE, *entries, _RULE, document.notice, ""]


def _row(row: Row) -> str:
    text = row.label + row.text
    text = _centred(text) if row.is_centred else " " * (row.indent // 5) + text
    return f"{row.margin:>2}  {text}{' ' * (_COLUMNS - _columns(text))}  {row.time}"


def _centred(text: str) -> str:
    return " " * ((_COLUMNS - _columns(text)) // 2) + text


def _columns(text: str) -> int:
    return len(text) + sum(east_asian_width(character) in "WFA" for character in text)
