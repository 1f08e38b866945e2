"""Pruning an interpolated model, and writing it in the back-off form that KenLM reads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cantosteno.decoders.estimation.table import START, Floats, Mask, NgramTable


def prune(
    table: NgramTable, probabilities: Sequence[Floats], frequencies: Sequence[Floats], limit: int
) -> list[Mask]:
    """Keep about `limit` n-grams: those whose loss would cost most (Seymore and Rosenfeld)."""
    seen = [frequency > 0 for frequency in frequencies]
    losses = []
    for level in range(1, len(table.orders)):
        order = table.orders[level]
        backoff = _backoffs(table, probabilities, seen[level], level)
        without = backoff[order.context] * probabilities[level - 1][order.suffix]
        expected = frequencies[level - 1][order.context] * probabilities[level]
        losses.append(expected * np.abs(np.log(probabilities[level] / without)) * seen[level])

    everything = np.concatenate(losses)
    cutoff = np.partition(everything, -limit)[-limit] if limit < len(everything) else 0.0
    kept = [np.ones(table.orders[0].size, bool), *(loss > cutoff for loss in losses)]
    for level in range(len(kept) - 1, 0, -1):  # KenLM reaches an n-gram through its parts.
        kept[level - 1][table.orders[level].context[kept[level]]] = True
        kept[level - 1][table.orders[level].suffix[kept[level]]] = True
    return kept


def write_arpa(
    path: Path,
    table: NgramTable,
    probabilities: Sequence[Floats],
    kept: Sequence[Mask],
    comment: str = "",
) -> None:
    with path.open("w", encoding="utf-8") as arpa:
        arpa.write(f"{comment}\\data\\\n")
        arpa.writelines(f"ngram {n}={mask.sum()}\n" for n, mask in enumerate(kept, 1))
        names = {0: ""}
        for level, order in enumerate(table.orders):
            rows = np.flatnonzero(kept[level])
            parts = zip(order.context[rows].tolist(), order.word[rows].tolist(), strict=True)
            spelt = [
                f"{names[context]} {table.vocabulary[word]}".lstrip() for context, word in parts
            ]
            scores = np.log10(np.minimum(probabilities[level][rows], 1))
            if level == 0:
                scores[START] = -99
            endings = ["\n"] * len(rows)
            if level + 1 < len(kept):
                backoffs = np.log10(
                    _backoffs(table, probabilities, kept[level + 1], level + 1)[rows]
                )
                endings = [f"\t{backoff:.5f}\n" for backoff in backoffs.tolist()]
                names = dict(zip(rows.tolist(), spelt, strict=True))
            arpa.write(f"\n\\{level + 1}-grams:\n")
            arpa.writelines(map("{:.5f}\t{}{}".format, scores.tolist(), spelt, endings))
        arpa.write("\n\\end\\\n")


def _backoffs(table: NgramTable, probabilities: Sequence[Floats], kept: Mask, level: int) -> Floats:
    """For each context, the factor that makes its distribution sum to one."""
    order, size = table.orders[level], table.context_count(level)
    contexts = order.context[kept]
    here = np.bincount(contexts, probabilities[level][kept], size)
    below = np.bincount(contexts, probabilities[level - 1][order.suffix[kept]], size)
    backoffs: Floats = np.maximum(1 - here, 1e-12) / np.maximum(1 - below, 1e-12)
    return backoffs
