"""The one division of a transcript into lines and pages, which every role and export shares.

A line is known by the id at which it starts, and runs up to the next line's.
"""

import copy
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from cantosteno.record.pages.breaking import LINE_WIDTH, first_line, next_line
from cantosteno.record.settings import MARGINS, Margin
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS

# A certified line takes a small correction in its stride. A longer one gets a line with no number.
_CORRECTED_WIDTH = LINE_WIDTH * 11 // 10

Span = tuple[int, int]  # ids from the first up to but not including the second


class Reflow(NamedTuple):
    changed: list[Span]  # whole lines, in order
    shifts: list[tuple[int, int]]  # Other lines from this id on, up to the next, move by so many.


class PageLayout:
    """Call `update` after each change to the transcript."""

    def __init__(self, transcript: Transcript) -> None:
        self.transcript = transcript
        self.lines, self.numbered, self.frozen = array("q"), array("q"), array("q")
        self._frozen_through = self._revision = 0
        self._moves = len(transcript.new_ids)  # how many of them its lines have followed
        self._freeze()
        for line, is_numbered in self._flow(0):
            self.lines.append(line)
            if is_numbered:
                self.numbered.append(line)
        self.paginate(transcript.settings.margin)

    def copy(self) -> "PageLayout":
        """With its own copy of the transcript."""
        twin = copy.copy(self)
        twin.transcript = self.transcript.copy()
        twin.lines, twin.numbered, twin.frozen = self.lines[:], self.numbered[:], self.frozen[:]
        return twin

    def paginate(self, margin: Margin) -> None:
        """Until the next `update`, if it is not the hearing's own."""
        self.margin, self._days = MARGINS[margin], self.transcript.marks["day"][:]
        self._blanks = [0]  # Each day starts a page. These are the lines skipped before each.
        for day in self._days:
            place = bisect_left(self.numbered, day) + self._blanks[-1]
            self._blanks.append(self._blanks[-1] + -place % len(self.margin))

    def line_at(self, token_id: int) -> int:
        """The line that holds this id, or 0 if it is before them all."""
        index = bisect_right(self.lines, token_id)
        return self.lines[index - 1] if index else 0

    def spans(self, start: int, end: int) -> list[Span]:
        """Each line that starts from `start` up to `end`."""
        first, last = bisect_left(self.lines, start), bisect_left(self.lines, end)
        return list(pairwise([*self.lines[first : last + 1], ENDLESS]))[: max(0, last - first)]

    def count(self, start: int, end: int) -> int:
        return bisect_left(self.lines, end) - bisect_left(self.lines, start)

    def is_numbered(self, line: int) -> bool:
        return _holds(self.numbered, line)

    def citation(self, token_id: int) -> tuple[int, int]:
        """The page, and the line on it, both from 1."""
        page, line = divmod(self._place(token_id), len(self.margin))
        return page + 1, line + 1

    @property
    def end_of_numbered(self) -> int:
        """The id beyond which there is only what is off the record."""
        frozen = self.numbered and self.numbered[-1] <= self._frozen_through
        after = self._frozen_through if frozen else self.numbered[-1] if self.numbered else 0
        index = bisect_right(self.lines, after)
        return self.lines[index] if index < len(self.lines) else ENDLESS

    def cite(self, token_id: int) -> str:
        return written_citation(*self.citation(token_id), self.margin)

    def first_on_page(self, page: int) -> int:
        """The id of its first line, or ENDLESS if it is beyond the last."""
        index = bisect_left(self.numbered, (page - 1) * len(self.margin), key=self._place)
        return self.numbered[index] if index < len(self.numbered) else ENDLESS

    def update(self, touched: Iterable[int], redrawn: Iterable[int] = ()) -> Reflow:
        """`redrawn` are tokens that look different, but take the same room as before."""
        self._follow_moves()
        pending = sorted({*touched, *self._freeze()}, reverse=True)
        changed, steps = list[Span](), []
        while pending:
            count = len(self.numbered)
            start, end = self._reflow(pending)
            steps.append((end, len(self.numbered) - count))
            changed.append((start, end))
        for index in {bisect_right(self.lines, token_id) for token_id in redrawn}:
            end = self.lines[index] if index < len(self.lines) else ENDLESS
            changed.append((self.lines[index - 1] if index else 0, end))

        days, margin = self.transcript.marks["day"], self.transcript.settings.margin
        has_moved = days and any(start <= days[-1] for start, _ in changed)
        if has_moved or days != self._days or self.margin != MARGINS[margin]:
            steps += [(day, -blanks) for day, blanks in self._padding()]
            self.paginate(margin)
            steps += self._padding()
        by_id: dict[int, int] = {}
        for token_id, step in sorted(steps):
            by_id[token_id] = by_id.get(token_id, 0) + step
        moves = {token_id: step for token_id, step in by_id.items() if step and token_id < ENDLESS}
        return Reflow(_merged(changed), list(zip(moves, accumulate(moves.values()), strict=True)))

    def _follow_moves(self) -> None:
        ids = self.transcript.new_ids
        if self._moves < len(ids):
            moved, self._moves = [*islice(ids, self._moves, None)], len(ids)
            for lines in (self.lines, self.numbered, self.frozen):
                for index in [bisect_left(lines, old) for old in moved if _holds(lines, old)]:
                    lines[index] = ids[lines[index]]

    def _freeze(self) -> set[int]:
        """Take up any new certificate. Returns the lines that it may have changed."""
        certificates, start = self.transcript.certificates[self._revision :], self._frozen_through
        if not certificates:
            return set()
        frozen = array("q")
        for each in certificates:
            frozen += array("q", each.lines)
        self.frozen += frozen
        self._frozen_through = certificates[-1].through
        self._revision += len(certificates)
        lines, numbered = (
            each[bisect_right(each, start) : bisect_right(each, self._frozen_through)]
            for each in (self.lines, self.numbered)
        )
        if frozen == numbered:  # It was made from these very lines, as it nearly always is.
            return set(_left_out(lines, numbered))
        return set(frozen).symmetric_difference(lines)

    def _reflow(self, pending: list[int]) -> Span:
        """Break lines again from before the earliest of `pending`, until they fall as before."""
        touched = pending[-1]
        start = self._safe_start(touched)
        lines, end = [], ENDLESS
        for line, is_numbered in self._flow(start):
            is_stable = is_numbered or line > self._frozen_through
            if line > touched and is_stable and _holds(self.lines, line):
                end = line
                break
            lines.append((line, is_numbered))
        while pending and pending[-1] < end:
            pending.pop()

        new = [line for line, _ in lines]
        old = _splice(self.lines, start, end, new)
        _splice(self.numbered, start, end, [line for line, is_numbered in lines if is_numbered])
        unmoved = start
        for was, now in zip(old, new, strict=False):
            if was != now or now > touched:
                break
            unmoved = now
        return unmoved, end

    def _safe_start(self, token_id: int) -> int:
        """A start that no change at this id can move. A change can move the break before it."""
        if token_id <= self._frozen_through:
            index = bisect_right(self.frozen, token_id)
            return self.frozen[index - 1] if index else 0
        index = bisect_right(self.lines, token_id) - 3
        return max(self.lines[index] if index >= 0 else 0, self._frozen_through + 1)

    def _flow(self, start: int) -> Iterator[tuple[int, bool]]:
        """Each line from `start` on, and whether it has a number."""
        if start <= self._frozen_through:
            yield from self._flow_frozen(start)
        for line in self._break(max(start, self._frozen_through + 1), ENDLESS, LINE_WIDTH):
            written = (t for t in self.transcript.tokens.between(line) if t.text or t.speaker)
            yield line, not next(written).off_record

    def _flow_frozen(self, start: int) -> Iterator[tuple[int, bool]]:
        frozen = self.frozen
        for index in range(bisect_left(frozen, start) - (start == 0), len(frozen)):
            end = frozen[index + 1] if index + 1 < len(frozen) else self._frozen_through + 1
            lines = self._break(frozen[index] if index >= 0 else 0, end, _CORRECTED_WIDTH)
            if index >= 0:  # It keeps its id and its number, even with nothing left on it.
                yield frozen[index], True
                next(lines, None)
            yield from ((line, False) for line in lines)

    def _break(self, start: int, end: int, room: int) -> Iterator[int]:
        line = first_line(self.transcript.tokens.between(start, end))
        while line:
            yield line
            line = next_line(self.transcript.tokens.between(line, end), room)

    def _padding(self) -> list[tuple[int, int]]:
        """Each day, and the blank lines just before it."""
        steps = (after - before for before, after in pairwise(self._blanks))
        return list(zip(self._days, steps, strict=True))

    def _place(self, token_id: int) -> int:
        blanks = self._blanks[bisect_right(self._days, token_id)]
        return max(0, bisect_right(self.numbered, token_id) - 1) + blanks


def written_citation(page: int, line: int, margin: Sequence[str]) -> str:
    """As people write it: 12:3, or 12C where the margin has letters."""
    mark = margin[line - 1]
    return f"{page}{':' * mark.isdigit()}{mark}"


def _left_out(whole: Sequence[int], part: Sequence[int]) -> Iterator[int]:
    """The items that an ordered part lacks, at a cost that grows only with their number."""
    for missing in range(len(whole) - len(part)):
        at = bisect_left(range(len(part)), True, key=partial(_differ, whole, part, missing))
        yield whole[at + missing]


def _differ(whole: Sequence[int], part: Sequence[int], skipped: int, index: int) -> bool:
    return whole[index + skipped] < part[index]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and merged[-1][1] >= start:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _holds(ordered: Sequence[int], item: int) -> bool:
    index = bisect_left(ordered, item)
    return index < len(ordered) and ordered[index] == item


def _splice(ordered: MutableSequence[int], start: int, end: int, new: list[int]) -> Sequence[int]:
    """Replace the items from `start` up to `end`, and return the old ones."""
    place = slice(bisect_left(ordered, start), bisect_left(ordered, end))
    old, ordered[place] = ordered[place], array("q", new)
    return old
