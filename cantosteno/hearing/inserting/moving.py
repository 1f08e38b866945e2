"""Makes room among inserted text, by giving the nearest of it other ids."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate, groupby

from cantosteno.hearing.inserting.room import Room
from cantosteno.record.events import Moved
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ID_STEP


def moves_for(transcript: Transcript, crowded: Mapping[int, int]) -> Iterator[Moved]:
    """`crowded` has how many ids are wanted after each token. It leaves out what cannot be had."""
    for stroke, ids in groupby(sorted(crowded), lambda token_id: token_id // ID_STEP):
        start, end = stroke * ID_STEP, (stroke + 1) * ID_STEP
        inserted = (token.id for token in transcript.tokens.between(start + 1, end))
        used = sorted([start, *inserted, *transcript.marks.between("retracted", start, end), end])
        wanted = Counter[int]()
        for token_id in ids:
            wanted[bisect_right(used, token_id) - 1] += crowded[token_id]
        if move := _spread(transcript, used, wanted):
            yield move


def _spread(transcript: Transcript, used: list[int], wanted: Counter[int]) -> Moved | None:
    """`wanted` goes by the index in `used`, whose first and last ids cannot move.

    It takes the shortest stretch that is sparse enough. A longer one must be sparser, up to half as
    sparse as the whole, so that few tokens move over any run of insertions.
    """
    free = len(Room(transcript, used[0], used[-1], used[1:-1]))
    sparseness, levels = max(1.0, free / (len(used) + wanted.total()) / 2), len(used).bit_length()
    for level in range(levels + 1):
        reach = 2**level - 1
        low, high = max(0, min(wanted) - reach), min(len(used) - 1, max(wanted) + 1 + reach)
        moving = used[low + 1 : high]
        room, needed = Room(transcript, used[low], used[high], moving), len(moving) + wanted.total()
        if (spare := len(room) - needed) >= needed * sparseness ** ((level + 1) / (levels + 1)):
            break
    if spare < 0:
        return None
    # Half of what is spare goes where people are inserting, since they are likely to go on.
    for_all, for_wanted = spare // (2 * (high - low)), spare // (2 * len(wanted))
    steps = (1 + for_all + (at in wanted) * (wanted[at] + for_wanted) for at in range(low, high))
    new = (room[place - 1] for place in accumulate(steps))
    return Moved(used[low], used[high], tuple(zip(moving, new, strict=False)))
