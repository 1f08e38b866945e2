"""Finds text in a role's view."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from cantosteno.lexicon.likeness import one_of, variants_of
from cantosteno.record.pages.layout import Span
from cantosteno.record.pages.wording import written
from cantosteno.record.read.views import View
from cantosteno.record.roles import Role
from cantosteno.record.state.restrictions import Seal
from cantosteno.record.tokens import ENDLESS, ID_STEP, Token

LONGEST_QUERY = 100
_BLOCK = 1024 * ID_STEP
# Editors and admins read as the bench does.
UNLIKE_ROLES: tuple[Role, ...] = ("bench", "counsel", "public", "reporter")
_PART = 256 * ID_STEP  # It is read in 3 ms, even under 200 anonymity orders.
_NAME_REACH = 64 * ID_STEP
_CONTEXT = 14  # characters
_WINDOW = 50_000  # characters, which are scanned in a millisecond
_LONGEST_MATCH = 5000


class Match(NamedTuple):
    first: int
    last: int
    before: str
    text: str
    after: str


class SearchText:
    """Tokens as one string, in which paragraphs are lines."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        pieces = [t.text if t.speaker is None and t.kind == "text" else _piece(t) for t in tokens]
        self.text = "".join(pieces)
        # Most characters' ids are one step on from the last, so only the others' are kept.
        self._offsets, self._ids = array("I"), array("q")
        offset, expected = 0, None
        for token, piece in zip(tokens, pieces, strict=True):
            for _ in piece:
                if token.id != expected:
                    self._offsets.append(offset)
                    self._ids.append(token.id)
                offset, expected = offset + 1, token.id + ID_STEP

    def with_part(self, start: int, end: int, part: "SearchText") -> "SearchText":
        """A copy in which the part stands for the tokens from `start` up to `end`."""
        joined, (head, tail) = SearchText([]), map(self._offset_of, (start, end))
        joined._extend(self, 0, head)
        joined._extend(part, 0, len(part.text))
        joined._extend(self, tail, len(self.text))
        return joined

    def _extend(self, other: "SearchText", start: int, end: int) -> None:
        if start == end:
            return
        size, first = len(self.text), other.id_at(start)
        if not size or first != self.id_at(size):
            self._offsets.append(size)
            self._ids.append(first)
        runs = slice(bisect_right(other._offsets, start), bisect_left(other._offsets, end))
        self._offsets.extend(offset - start + size for offset in other._offsets[runs])
        self._ids += other._ids[runs]
        self.text += other.text[start:end]

    def _offset_of(self, token_id: int) -> int:
        """That of the first character whose id is at least this."""
        return bisect_left(range(len(self.text)), token_id, key=self.id_at)

    def reads_as(self, other: "SearchText") -> bool:
        return (self.text, self._offsets, self._ids) == (other.text, other._offsets, other._ids)

    def id_at(self, offset: int) -> int:
        index = bisect_right(self._offsets, offset) - 1
        return self._ids[index] + (offset - self._offsets[index]) * ID_STEP


class _RoleText:
    """One role's text in blocks, and the restrictions that it was read under."""

    def __init__(self) -> None:
        self.blocks: list[SearchText | None] = []
        # By block, its text as it was, and the only ids within it that may read otherwise now.
        self.outdated: dict[int, tuple[SearchText, Span]] = {}
        self.version: object = None
        self.seals = frozenset[Seal]()
        self.orders: object = None

    def forget(self, start: int, end: int) -> None:
        """A change can make or unmake a name beside it."""
        start, end = max(0, start - _NAME_REACH), end + _NAME_REACH
        for block in range(block_at(start), min(block_at(end) + 1, len(self.blocks))):
            first, last = max(start, block * _BLOCK), min(end + 1, (block + 1) * _BLOCK)
            if text := self.blocks[block]:
                self.blocks[block], self.outdated[block] = None, (text, (first, last))
            elif block in self.outdated:
                text, (low, high) = self.outdated[block]
                self.outdated[block] = text, (min(first, low), max(last, high))

    def follow(self, view: View) -> None:
        # A seal that begins or ends at the live end leaves the view's version alone.
        version = view.version, view.restrictions.running, len(view.restrictions.seals)
        if version != self.version:
            seals = frozenset(view.binding_seals(0, ENDLESS))
            if view.binding_orders != self.orders:
                self.blocks, self.outdated = [], {}
            for seal in seals ^ self.seals:
                self.forget(seal.first, seal.last)
            self.version, self.seals, self.orders = version, seals, view.binding_orders


class SearchIndex:
    """Keeps each role's text in blocks. Tell it of every change of text, or it will be stale.

    It notices a new restriction by itself.
    """

    def __init__(self) -> None:
        self._texts = {role: _RoleText() for role in UNLIKE_ROLES}

    def forget(self, changed: Iterable[Span]) -> None:
        kept = [text for text in self._texts.values() if text.blocks]
        for start, end in changed if kept else ():
            for text in kept:
                text.forget(start, end)

    def kept(self, view: View) -> list[SearchText | None]:
        """Each block that the role can see, or None where `read` has yet to be asked for it."""
        count, whole = len(blocks_of(view)), block_at(view.horizon)
        blocks = self._text_for(view).blocks[: min(count, whole)]
        return blocks + [None] * (count - len(blocks))

    def read(self, view: View, block: int) -> SearchText:
        start, end = block * _BLOCK, (block + 1) * _BLOCK
        if end > view.horizon:
            return SearchText(view.tokens(start, end))
        kept = self._text_for(view)
        blocks = kept.blocks
        blocks += [None] * (block + 1 - len(blocks))
        if not (text := blocks[block]):
            text, (start, end) = kept.outdated.pop(block, (None, (start, end)))
            part = SearchText(view.tokens(start, end))
            text = text.with_part(start, end, part) if text else part
            others = (
                other for each in self._texts.values() for other in each.blocks[block : block + 1]
            )
            blocks[block] = text = next((t for t in others if t and t.reads_as(text)), text)
        return text

    def read_part(self, view: View, block: int) -> bool:
        """Do a little of what `read` would have to, and say whether much is still left."""
        start, end = block * _BLOCK, (block + 1) * _BLOCK
        kept = self._text_for(view)
        kept.blocks += [None] * (block + 1 - len(kept.blocks))
        text, (first, last) = kept.outdated.get(block) or (SearchText([]), (start, end))
        if end > view.horizon or kept.blocks[block] or last - first <= _PART:
            return False
        part = SearchText(view.tokens(first, first + _PART))
        kept.outdated[block] = text.with_part(first, first + _PART, part), (first + _PART, last)
        return True

    def _text_for(self, view: View) -> _RoleText:
        text = self._texts.get(view.role) or self._texts["bench"]
        text.follow(view)
        return text


class Found:
    """Every match in some consecutive passages. Details cost more, so they are given on demand.

    To spread the work, iterate over `scanning` first.
    """

    def __init__(self, passages: Sequence[SearchText], pattern: re.Pattern[str]) -> None:
        self._passages = passages
        texts = [passage.text for passage in passages]
        self._text, self._starts = "".join(texts), [0, *accumulate(map(len, texts))]
        self._edges = array("q")  # each match's start and end
        self.scanning = _scan(self._text, pattern, self._edges)

    def __len__(self) -> int:
        deque(self.scanning, 0)
        return len(self._edges) // 2

    def matches(self, skip: int = 0, count: int | None = None) -> Iterator[Match]:
        text = self._text
        for index in range(len(self))[skip:][:count]:
            start, end = self._edges[2 * index : 2 * index + 2]
            yield match_in(text, start, end, self._id_at(start), self._id_at(end - 1))

    def _id_at(self, offset: int) -> int:
        index = bisect_right(self._starts, offset) - 1
        return self._passages[index].id_at(offset - self._starts[index])


def match_in(text: str, start: int, end: int, first: int, last: int) -> Match:
    """With a little of its paragraph on either side."""
    before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
    return Match(
        first, last, before, text[start:end], text[end : end + _CONTEXT].partition("\n")[0]
    )


def _scan(text: str, pattern: re.Pattern[str], edges: "array[int]") -> Iterator[None]:
    for start in range(0, len(text), _WINDOW):
        end = start + _WINDOW
        for match in pattern.finditer(text, max([start, *edges[-1:]]), end + _LONGEST_MATCH):
            if match.start() >= end:
                break
            edges.extend(match.span())
        yield


def query_pattern(query: str) -> re.Pattern[str]:
    """Variants of a character are alike, and so is any number of spaces, or none."""
    return re.compile(" *".join(one_of(variants_of(c)) for c in "".join(query.split())))


def block_at(token_id: int) -> int:
    return token_id // _BLOCK


def blocks_of(view: View) -> range:
    """Those that make up the role's text."""
    return range(min(view.horizon, view.layout.transcript.written_through) // _BLOCK + 1)


def _piece(token: Token) -> str:
    return "\n" if token.kind == "withheld" else written(token)
