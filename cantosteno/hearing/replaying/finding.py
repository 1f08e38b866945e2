"""Finds which strokes of some recovered notes were lost in a gap."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.notes.note import Note
from cantosteno.record.read.gaps import Surroundings

_FEWEST = 4  # strokes in a row that show a place to be the same
_MOST = 16


class Missing(NamedTuple):
    """As a slice of the notes. It is `found_by` the weaker of the signs for its two ends."""

    start: int
    end: int
    found_by: Literal["strokes", "times", ""]


def missing_from(notes: Sequence[Note], gap: Surroundings, layout: KeyLayout) -> Missing:
    """The strokes on either side are the surer sign, since the notes' clock may be wrong."""
    written = [layout.notation_of(note.stroke) for note in notes]
    before, after = ([*map(layout.notation_of, side)] for side in (gap.before, gap.after))
    from_the_end = _only_place(written[::-1], before[::-1])
    start = None if from_the_end is None else len(notes) - from_the_end
    length = _only_place(written[start:], after)
    end = None if length is None else (start or 0) + length
    if start is not None and (end is not None or not after):
        return Missing(start, len(notes) if end is None else end, "strokes")

    times = [note.time for note in notes]
    first, last = bisect_right(times, gap.period.earliest), bisect_left(times, gap.period.latest)
    is_timed = any(times) and first < last
    if start is None:
        start = first if is_timed else 0
    if end is None:
        end = last if is_timed else len(notes)
    return Missing(start, max(start, end), "times" if is_timed else "")


def _only_place(strokes: list[str], wanted: list[str]) -> int | None:
    """Where the longest run from the start of `wanted` is, unless two places are as good."""
    places = range(len(strokes))
    found: Sequence[int] = []
    longest = 0
    for length, stroke in enumerate(wanted[:_MOST]):
        pool = found if length else places
        if not (kept := [at for at in pool if strokes[at + length : at + length + 1] == [stroke]]):
            break
        found, longest = kept, length + 1
    return found[0] if len(found) == 1 and longest >= _FEWEST else None
