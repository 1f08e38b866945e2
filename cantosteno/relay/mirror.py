"""A relay's copy of the public's lines. It is only ever in memory."""

import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import takewhile

import msgspec

from cantosteno.record.pages.layout import Span
from cantosteno.record.pages.wording import wording
from cantosteno.record.read.contents import Landmark
from cantosteno.record.read.search import SearchText
from cantosteno.record.read.views import Line, Stretch, tokens_in
from cantosteno.record.tokens import ENDLESS


class _Held(msgspec.Struct, gc=False):
    """A line, in a fifth of the memory that its dictionaries take."""

    id: int
    page: int
    line: int
    has_style: bool
    encoded: bytes
    passage: SearchText

    @staticmethod
    def of(line: Line) -> "_Held":
        encoded, passage = (
            zlib.compress(msgspec.json.encode(line), 1),
            SearchText([*tokens_in([line])]),
        )
        return _Held(line["id"], line["page"], line["line"], "style" in line, encoded, passage)

    def whole(self) -> Line:
        line: Line = msgspec.json.decode(zlib.decompress(self.encoded))
        line["page"], line["line"] = self.page, self.line
        return line


class Mirror:
    """It is filled from the live end backwards, and has every line from `known_from` on."""

    def __init__(self, margin: Sequence[str]) -> None:
        self.margin, self._page_length = margin, len(margin)
        self._lines: list[_Held] = []
        self.known_from = ENDLESS

    def extend(self, stretch: Stretch) -> None:
        self.replace(stretch)
        self.known_from = min(self.known_from, stretch["start"])

    def replace(self, stretch: Stretch) -> None:
        place = self._place(stretch["start"], stretch["end"] or ENDLESS)
        self._lines[place] = map(_Held.of, stretch["lines"])

    def shift(self, shifts: Sequence[tuple[int, int]]) -> None:
        for index, (start, by) in enumerate(shifts, 1):
            end = shifts[index][0] if index < len(shifts) else ENDLESS
            for line in self._lines[self._place(start, end)] if by else ():
                pages, row = divmod(line.line - 1 + by, self._page_length)
                line.page, line.line = line.page + pages, row + 1

    def stretch(self, start: int, end: int) -> Stretch:
        lines = [line.whole() for line in self._lines[self._place(start, end)]]
        return Stretch(start=start, end=end if end < ENDLESS else None, lines=lines)

    def near(self, token_id: int, before: int, after: int) -> Span:
        """As `View.near`, but reaching no further back than what is known."""
        lines, index = self._lines, self._index_of(token_id)
        start = lines[index - before].id if index > before else 0
        end = lines[index + after].id if index + after < len(lines) else ENDLESS
        return max(start, self.known_from), end

    def first_on_page(self, page: int) -> int:
        index = bisect_left(self._lines, page, key=lambda line: line.page)
        return self._lines[index].id if index < len(self._lines) else ENDLESS

    def citation(self, token_id: int) -> tuple[int, int]:
        line = self._lines[self._index_of(token_id)]
        return line.page, line.line

    def search_texts(self) -> list[SearchText]:
        return [line.passage for line in self._lines]

    def landmarks(self) -> list[Landmark]:
        """Every paragraph that is not speech."""
        lines, found = self._lines, []
        for index, held in enumerate(lines):
            if held.has_style and _starts_paragraph(line := held.whole()):
                later = (lines[at].whole() for at in range(index + 1, len(lines)))
                rest = takewhile(_goes_on_in_style, later)
                tokens = [*tokens_in([line, *rest])]
                found.append(Landmark(tokens[0].id, line["style"], wording(tokens)))
        return found

    def _place(self, start: int, end: int) -> slice:
        return slice(*(bisect_left(self._lines, each, key=_id_of) for each in (start, end)))

    def _index_of(self, token_id: int) -> int:
        return max(0, bisect_right(self._lines, token_id, key=_id_of) - 1)


def _id_of(line: _Held) -> int:
    return line.id


def _starts_paragraph(line: Line) -> bool:
    return any("speaker" in token for token in line["tokens"][:1])


def _goes_on_in_style(line: Line) -> bool:
    """A line is sent with no style if it is empty, or starts with sealed words."""
    is_blank = all(token.get("kind") == "withheld" for token in line["tokens"][:1])
    return ("style" in line or is_blank) and not _starts_paragraph(line)
