"""Several texts' models mixed into one, with weights fitted on held-out text.

A source's weight depends on how often it saw the context, so Wikipedia speaks up after a
technical term and conversation after a particle.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cantosteno.decoders.estimation.kneser_ney import kneser_ney
from cantosteno.decoders.estimation.table import END, Floats, Ints, Mask, NgramTable

_FAMILIARITY_STEPS = np.array([1, 2, 4, 10, 40, 200, 2000])
_ROUNDS = 60


class HeldOutText(NamedTuple):
    """A held-out text to predict. Barring its own source makes it stand in for a new genre."""

    text: int
    barred_source: int | None = None


class Mixture(NamedTuple):
    probabilities: list[Floats]  # P(word | context) for each order
    frequencies: list[Floats]  # how much each n-gram matters
    shares: Floats  # each source's mean weight over the held-out text


def mix(table: NgramTable, source_count: int, trials: Sequence[HeldOutText]) -> Mixture:
    """Mix the table's first `source_count` texts."""
    sources = range(source_count)
    models = [kneser_ney(table, source) for source in sources]
    probabilities, shares = [], np.ones(source_count)
    for level, order in enumerate(table.orders):
        familiarity = [_familiarity(table, source, level) for source in sources]
        opinions = [next(model) for model in models]
        sample, allowed = _decided_at(table, sources, trials, level)
        weights, shares = _fit(
            np.array([opinion[sample] for opinion in opinions]),
            np.array([steps[order.context[sample]] for steps in familiarity], np.int64),
            allowed,
        )
        mixed, total = np.zeros(order.size), np.zeros(table.context_count(level))
        for weight, steps in zip(weights, familiarity, strict=True):
            total += weight[steps]
            mixed += weight[steps[order.context]] * opinions.pop(0)
        probabilities.append(mixed / total[order.context])
    del models

    # The square root keeps a small source's singletons from crowding out a large one's phrases.
    sizes = np.array([table.spans[source].stop - table.spans[source].start for source in sources])
    worth = np.sqrt(shares / sizes)
    frequencies = [np.zeros(order.size) for order in table.orders]
    for level, source in product(range(len(table.orders)), sources):
        frequencies[level] += worth[source] * table.counts(source, level)
    return Mixture(probabilities, frequencies, shares)


def _familiarity(table: NgramTable, source: int, level: int) -> NDArray[np.uint8]:
    if level == 0:
        return np.zeros(1, np.uint8)
    steps = np.searchsorted(_FAMILIARITY_STEPS, table.counts(source, level - 1), side="right")
    return steps.astype(np.uint8)


def _decided_at(
    table: NgramTable, sources: range, trials: Sequence[HeldOutText], level: int
) -> tuple[Ints, Mask]:
    """The held-out n-grams that no longer n-gram would have predicted, and each one's sources."""
    has_above = level + 1 < len(table.orders)
    known = [np.append(table.counts(s, level + 1) > 0, False) for s in sources] if has_above else []
    samples, masks = [], []
    for text, barred in trials:
        span, allowed = table.spans[text], np.array([source != barred for source in sources])
        here = table.orders[level].ending_at[span]
        wanted = (here >= 0) & (table.orders[0].ending_at[span] > END)
        for source, seen in enumerate(known):
            wanted &= ~(allowed[source] & seen[table.orders[level + 1].ending_at[span]])
        samples.append(here[wanted].astype(np.int64))
        masks.append(allowed[:, None].repeat(wanted.sum(), axis=1))
    return np.concatenate(samples), np.concatenate(masks, axis=1)


def _fit(opinions: Floats, familiarity: Ints, allowed: Mask) -> tuple[Floats, Floats]:
    """Weights by source and familiarity, fitted by iterative scaling, and their means."""
    steps = len(_FAMILIARITY_STEPS) + 1
    weights = np.ones((len(opinions), steps))
    cells = (familiarity + steps * np.arange(len(opinions))[:, None]).ravel()
    for _ in range(_ROUNDS):
        prior = np.take_along_axis(weights, familiarity, axis=1) * allowed
        prior /= prior.sum(axis=0)
        posterior = prior * opinions
        posterior /= posterior.sum(axis=0)
        earned = np.bincount(cells, posterior.ravel(), weights.size).reshape(weights.shape)
        given = np.bincount(cells, prior.ravel(), weights.size).reshape(weights.shape)
        # The pull towards 1 keeps a cell with few examples from going to an extreme.
        weights *= (earned + 1) / (given + weights)
    return weights, (prior.sum(axis=1) + 1) / (prior.sum() + len(opinions))
