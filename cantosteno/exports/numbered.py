"""Numbered text, for a fixed-width font. A form feed starts each page."""

from collections.abc import Iterator
from itertools import takewhile
from unicodedata import east_asian_width

from cantosteno.exports import unresolved
from cantosteno.exports.document import Document, Row
from cantosteno.exports.front.filling import (
    HASH_LABEL,
    Block,
    FrontPage,
    closing_pages,
    opening_pages,
)
from cantosteno.record.pages.breaking import LINE_WIDTH, wrapped

_COLUMNS = LINE_WIDTH // 5
_CENTRED = "title", "heading", "centred", "party"
_RULE = "-" * (_COLUMNS + 14)


def draw(document: Document) -> bytes:
    pages = ("".join(f"{line.rstrip()}\n" for line in page) for page in _pages(document))
    return "\f".join(pages).encode()


def _pages(document: Document) -> Iterator[list[str]]:
    yield from (_front_page(page, document) for page in opening_pages(document))
    for sheet in document.sheets():
        parts = document.cover.case_number, str(sheet.head), sheet.date, sheet.title
        header = "  ".join(filter(None, parts))
        yield [header, _RULE, *map(_row, sheet.rows), _RULE, document.notice, ""]
    for section in document.sections():
        entries = (f"{name}  {value}".replace("\n", "  ") for name, value in section.entries)
        yield [section.title, _RULE, *entries, _RULE, document.notice, ""]
    yield from (_front_page(page, document) for page in closing_pages(document))


def _front_page(page: FrontPage, document: Document) -> list[str]:
    """Its centred lines and the notices come above its one rule."""
    blocks = [block for block in page.blocks if block.kind != "rule"]
    titles = list(takewhile(lambda block: block.kind in (*_CENTRED, "space"), blocks))
    lines = [*(_block(each) for each in titles if each.text), f"    {_centred(document.notice)}"]
    lines += [_RULE, *map(_block, blocks[len(titles) :])]
    if page.has_foot and document.record_hash:
        lines += [f"{HASH_LABEL}：", document.record_hash]
    return [*lines, ""]


def _block(block: Block) -> str:
    if block.kind == "text":
        return "\n".join(wrapped(block.text, LINE_WIDTH))
    if block.kind in _CENTRED:
        return f"    {_centred(str(block))}"
    return {"remark": "    ", "signature": "\n\n"}.get(block.kind, "") + str(block)


def _row(row: Row) -> str:
    text = row.label + row.text
    text = _centred(text) if row.is_centred else " " * (row.indent // 5) + text
    mark = unresolved.MARK * row.is_unresolved
    return f"{row.margin:>2}  {text}{' ' * (_COLUMNS - _columns(text))}  {row.time} {mark}"


def _centred(text: str) -> str:
    return " " * ((_COLUMNS - _columns(text)) // 2) + text


def _columns(text: str) -> int:
    return len(text) + sum(east_asian_width(character) in "WFA" for character in text)
