"""Finds text in a role's view."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from cantosteno.lexicon.likeness import one_of, variants_of
from cantosteno.record.breaking import label, printed
from cantosteno.record.events import ID_STEP, Token
from cantosteno.record.layout import Span
from cantosteno.record.views import Role, View

LONGEST_QUERY = 100
_BLOCK = 1024 * ID_STEP
_CONTEXT = 14  # characters


class Match(NamedTuple):
    first: int
    last: int
    before: str
    text: str
    after: str


class Passage:
    """Tokens as one string, in which paragraphs are lines."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        pieces = [t.text if t.speaker is None and t.kind == "text" else _piece(t) for t in tokens]
        self.text = "".join(pieces)
        self._ids = array("q", [token.id for token in tokens])
        self._ends = array("q", accumulate(map(len, pieces)))

    def id_at(self, offset: int) -> int:
        return self._ids[bisect_right(self._ends, offset)]


class _Kept(NamedTuple):
    passage: Passage
    restrictions: object  # those that it was read under
    version: int  # of all restrictions, when they were last compared


class Search:
    """Keeps each role's text in blocks. Tell it of every change of text, or it will be stale.

    It notices a new restriction by itself.
    """

    def __init__(self) -> None:
        self._blocks: dict[int, dict[Role, _Kept]] = {}

    def forget(self, changed: Iterable[Span]) -> None:
        beyond = max(self._blocks, default=0) + 1
        for start, end in changed:
            for block in range(start // _BLOCK, min(end // _BLOCK + 1, beyond)):
                self._blocks.pop(block, None)

    def unread(self, view: View) -> list[int]:
        """The blocks that a search would have to read first, which `read` does one at a time."""
        return [block for block in _blocks_of(view) if not self._kept(view, block)]

    def read(self, view: View, block: int) -> Passage:
        start, end = block * _BLOCK, (block + 1) * _BLOCK
        if end > view.horizon:
            return Passage(view.tokens(start, end))
        return self._kept(view, block) or self._keep(view, block, Passage(view.tokens(start, end)))

    def find(self, view: View, pattern: re.Pattern[str]) -> "Found":
        return Found([self.read(view, block) for block in _blocks_of(view)], pattern)

    def _kept(self, view: View, block: int) -> Passage | None:
        """Any role's will do, if it was read under the restrictions that now bind this one."""
        kept = self._blocks.get(block, {})
        own = kept.get(view.role)
        if own and own.version == view.layout.transcript.restrictions.version:
            return own.passage
        binding = view.restrictions_on(block * _BLOCK, (block + 1) * _BLOCK)
        alike = next((each for each in kept.values() if each.restrictions == binding), None)
        return alike and self._keep(view, block, alike.passage)

    def _keep(self, view: View, block: int, passage: Passage) -> Passage:
        binding = view.restrictions_on(block * _BLOCK, (block + 1) * _BLOCK)
        version = view.layout.transcript.restrictions.version
        self._blocks.setdefault(block, {})[view.role] = _Kept(passage, binding, version)
        return passage


class Found:
    """Every match in some consecutive passages. Details cost more, so they are given on demand."""

    def __init__(self, passages: Sequence[Passage], pattern: re.Pattern[str]) -> None:
        self._passages = passages
        self._starts = [0, *accumulate(len(passage.text) for passage in passages)]
        self._text = "".join(passage.text for passage in passages)
        self._spans = [match.span() for match in pattern.finditer(self._text)]

    def __len__(self) -> int:
        return len(self._spans)

    def matches(self, skip: int = 0, count: int | None = None) -> Iterator[Match]:
        text = self._text
        for start, end in self._spans[skip:][:count]:
            before = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
            after = text[end : end + _CONTEXT].partition("\n")[0]
            yield Match(self._id_at(start), self._id_at(end - 1), before, text[start:end], after)

    def _id_at(self, offset: int) -> int:
        index = bisect_right(self._starts, offset) - 1
        return self._passages[index].id_at(offset - self._starts[index])


def query_pattern(query: str) -> re.Pattern[str]:
    """Variants of a character are alike, and so is any number of spaces, or none."""
    return re.compile(" *".join(one_of(variants_of(c)) for c in "".join(query.split())))


def _blocks_of(view: View) -> range:
    return range(min(view.horizon, view.layout.transcript.written_through) // _BLOCK + 1)


def _piece(token: Token) -> str:
    if token.kind == "withheld":
        return "\n"
    opening = "" if token.speaker is None else f"\n{label(token.speaker)}"
    return opening + printed(token.text, token.kind)
