"""Fits a front page onto A4, for the PDF and for Word alike. Lengths are in points.

Type is made smaller until the page fits. What still does not fit goes on to another sheet, and the
foot, with the word Certified and the hash, keeps its room on every one.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from cantosteno.exports.document import Document
from cantosteno.exports.front.filling import HASH_LABEL, Block, BlockKind, FrontPage
from cantosteno.record.pages.breaking import width_of, wrapped

WIDTH, HEIGHT = 450.0, 690.0
LABEL_END, VALUE_START = 165.0, 181.0  # of a row
PARTY_START, PARTY_END = 60.0, 390.0
_ROLE_ROOM = 110.0
_SCALES = (1, 0.92, 0.84, 0.76, 0.7)
_MOST_ABOVE = 60.0
# Each kind's size, the height of each of its lines, and the space above it.
_LOOKS: dict[BlockKind, tuple[float, float, float]] = {
    "title": (19, 29, 10),
    "heading": (15.5, 25, 4),
    "centred": (12.5, 21, 2),
    "text": (12, 22, 0),
    "party": (13, 20, 2),
    "row": (11.5, 17, 7),
    "remark": (9.5, 14.5, 0),
    "signature": (11.5, 17, 62),
    "rule": (1, 18, 16),
    "space": (1, 14, 0),
}
# Between two names: after a stop, at a space beside a Chinese character, or beside a joining word.
_BETWEEN_NAMES = re.compile(
    r"(?<=[、，；,;])(?=[^ ])|(?<=[,;] )|(?<=[^ -~] )|(?<= )(?=[^ -~])|(?=[及與（])"
    r"|(?<![上起申檢控投])(?=訴(?!訟))|(?<= )(?=(?i:and|v\.?|&) )"
)


class Fitted(NamedTuple):
    block: Block
    lines: list[tuple[str, str]]  # each one's label and text
    size: float
    pitch: float
    above: float

    @property
    def height(self) -> float:
        return self.above + self.pitch * len(self.lines)


def fitted_sheets(page: FrontPage, document: Document) -> list[list[Fitted]]:
    """None is higher than HEIGHT."""
    foot = _foot(document) if page.has_foot else []
    room = HEIGHT - _height(foot)
    for scale in _SCALES:
        blocks = [_fitted(block, scale) for block in page.blocks]
        if _height(blocks) <= room:
            return [_spaced(blocks, foot, min(_MOST_ABOVE, (room - _height(blocks)) / 2))]
    blocks = [_fitted(block, _SCALES[2]) for block in page.blocks]
    return [_spaced(sheet, foot, 0) for sheet in _in_sheets(blocks, room)]


def _height(blocks: Iterable[Fitted]) -> float:
    return sum(each.height for each in blocks)


def _foot(document: Document) -> list[Fitted]:
    notices = [("", notice) for notice in document.notice.split("　")]
    foot = [Fitted(Block("heading"), notices, 12, 18, 14)]
    if document.record_hash:
        lines = [("", HASH_LABEL), ("", document.record_hash)]
        foot.append(Fitted(Block("centred"), lines, 9.5, 14, 8))
    return foot


def _spaced(blocks: list[Fitted], foot: list[Fitted], above: float) -> list[Fitted]:
    def space(height: float) -> list[Fitted]:
        return [Fitted(Block("space"), [("", "")], 1, height, 0)] * (height >= 1)

    below = HEIGHT - above - _height(blocks) - _height(foot)
    return [*space(above), *blocks, *space(below * bool(foot)), *foot]


def _in_sheets(blocks: list[Fitted], room: float) -> list[list[Fitted]]:
    """A row stays with its remarks."""
    groups = list[list[Fitted]]()
    for each in (part for block in blocks for part in _in_parts(block, room / 4)):
        if each.block.kind != "remark" or not groups or _height(groups[-1]) > room / 2:
            groups.append([])
        groups[-1].append(each)
    sheets: list[list[Fitted]] = [[]]
    for group in groups:
        if _height(sheets[-1]) + _height(group) > room:
            sheets.append([])
        sheets[-1] += group
    return sheets


def _in_parts(fitted: Fitted, most: float) -> Iterator[Fitted]:
    count = max(1, int(most / fitted.pitch))
    for start in range(0, len(fitted.lines), count):
        yield fitted._replace(
            lines=fitted.lines[start : start + count], above=0 if start else fitted.above
        )


def _fitted(block: Block, scale: float) -> Fitted:
    size, pitch, above = (each * scale for each in _LOOKS[block.kind])
    match block.kind:
        case "party":
            role = min(_ROLE_ROOM, size * (width_of(block.label) / 10 + 2))
            rooms = _ROLE_ROOM, PARTY_END - PARTY_START - role
        case "row" | "remark" | "signature":
            rooms = LABEL_END, WIDTH - VALUE_START
        case _:
            rooms = WIDTH, WIDTH
    label_room, room = (int(10 * each / size) for each in rooms)
    texts = (wrapped if block.kind == "text" else by_names)(block.text, room)
    lines = list(zip_longest(by_names(block.label, label_room), texts, fillvalue=""))
    return Fitted(block, lines or [("", "")], size, pitch, above)


def by_names(text: str, room: int) -> list[str]:
    """Lines that end only between names, unless one name is longer than a line."""
    lines = list[str]()
    for name in filter(None, _BETWEEN_NAMES.split(text)):
        if lines and width_of((lines[-1] + name).rstrip()) <= room:
            lines[-1] += name
        elif width_of(name.rstrip()) <= room:
            lines.append(name)
        else:
            lines += wrapped(name, room)
            lines[-1] += " " * name.endswith(" ")
    return [line.strip() for line in lines]
