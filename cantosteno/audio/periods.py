"""Sets of times, each a list of periods that are in order and do not touch."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter

from cantosteno.record.state.audio import Period


def united(periods: Iterable[Period], bridging: int = 0) -> list[Period]:
    """They may come in any order. Those that are at most `bridging` apart become one."""
    merged: list[Period] = []
    for start, end in sorted(periods):
        if merged and start <= merged[-1][1] + bridging:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def within(periods: Sequence[Period], bounds: Period) -> list[Period]:
    (low, high), found = bounds, list[Period]()
    index = bisect_right(periods, low, key=itemgetter(1))
    while low < high and index < len(periods) and periods[index][0] < high:
        found.append((max(low, periods[index][0]), min(high, periods[index][1])))
        index += 1
    return found


def without(periods: Iterable[Period], removed: Sequence[Period]) -> list[Period]:
    left: list[Period] = []
    for start, end in periods:
        edges = [start, *(edge for hole in within(removed, (start, end)) for edge in hole), end]
        left += [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if a < b]
    return left
