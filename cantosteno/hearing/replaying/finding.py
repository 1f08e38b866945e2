"""Finds which strokes of some recovered notes the hearing lacks, and which it has had."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import chain
from typing import Literal, NamedTuple

from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.notes.note import Note
from cantosteno.record.read.gaps import Surroundings
from cantosteno.steno import Stroke

_FEWEST = 4  # strokes in a row that show a place to be the same
MOST_COMPARED = 16
_FEWEST_AT_THE_END = 8  # There, no other side confirms the place.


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


def count_received(notes: Sequence[Note], latest: Sequence[Stroke], layout: KeyLayout) -> int:
    """How far into the notes a hearing has got, whose last strokes these are. 0 if it is unsure."""
    written = [layout.notation_of(note.stroke) for note in reversed(notes)]
    wanted = [*map(layout.notation_of, reversed(latest))]
    from_the_end = _only_place(written, wanted, _FEWEST_AT_THE_END)
    return 0 if from_the_end is None else len(notes) - from_the_end


def runs_over(strokes: Sequence[Stroke], beside: Sequence[Stroke]) -> bool:
    """Whether the strokes go on into those `beside` them, which are in the same order.

    Speech repeats itself, so a short run counts only where the strokes end with it.
    """
    ends = ((strokes[-count:], beside[:count]) for count in range(_FEWEST, len(beside) + 1))
    starts = range(len(strokes)) if len(beside) >= MOST_COMPARED else ()
    within = ((strokes[at : at + len(beside)], beside) for at in starts)
    return any(ours == theirs for ours, theirs in chain(ends, within))


def _only_place(strokes: list[str], wanted: list[str], fewest: int = _FEWEST) -> int | None:
    """Where the longest run from the start of `wanted` is, unless two places are as good."""
    places = range(len(strokes))
    found: Sequence[int] = []
    longest = 0
    for length, stroke in enumerate(wanted[:MOST_COMPARED]):
        pool = found if length else places
        if not (kept := [at for at in pool if strokes[at + length : at + length + 1] == [stroke]]):
            break
        found, longest = kept, length + 1
    return found[0] if len(found) == 1 and longest >= fewest else None
