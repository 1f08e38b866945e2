"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman, 1998)."""

from collections.abc import Iterator

import numpy as np

from cantosteno.decoders.estimation.table import START, Floats, Ints, NgramTable

# For a text too small to have n-grams seen once, twice, three and four times.
_USUAL_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


def kneser_ney(table: NgramTable, text: int) -> Iterator[Floats]:
    """P(word | context) by one text's model for every n-gram in the table, order by order."""
    below = np.array([1 / (len(table.vocabulary) - 1)])  # <s> is never predicted.
    for level in range(len(table.orders)):
        yield (below := _interpolated(table, text, level, below))


def _interpolated(table: NgramTable, text: int, level: int, below: Floats) -> Floats:
    """Apart from the generator, which would hold these large arrays for every text at once."""
    order, counts = table.orders[level], _adjusted_counts(table, text, level)
    taken = _discounts(counts)[np.minimum(counts, 3)]
    totals = np.bincount(order.context, counts, table.context_count(level))
    spare = np.bincount(order.context, taken, table.context_count(level))
    unseen = totals == 0  # Such a context leaves everything to the order below.
    totals[unseen] = spare[unseen] = 1
    inherited = spare[order.context] * below[order.suffix]
    probabilities: Floats = (counts - taken + inherited) / totals[order.context]
    return probabilities


def _adjusted_counts(table: NgramTable, text: int, level: int) -> Ints:
    """Below the top order, count the distinct words that precede an n-gram."""
    counts = table.counts(text, level)
    if level + 1 < len(table.orders):
        seen_above = table.counts(text, level + 1) > 0
        preceding = np.bincount(table.orders[level + 1].suffix[seen_above], minlength=len(counts))
        # Nothing precedes an n-gram that starts a sentence, so it keeps its own count.
        counts = np.where(preceding > 0, preceding, counts)
    if level == 0:
        counts[START] = 0
    return counts


def _discounts(counts: Ints) -> Floats:
    """What to take from an n-gram seen no times, once, twice, and three or more times."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not seen.all():
        return _USUAL_DISCOUNTS
    times = np.arange(1, 4)
    discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:3]
    return np.concatenate([[0.0], discounts]) if (discounts > 0).all() else _USUAL_DISCOUNTS
