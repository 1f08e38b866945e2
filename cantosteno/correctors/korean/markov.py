"""The paper's spacing model (Byun and others, section 2.2). It takes no notice of typed spaces.

With t the tag before a syllable s, a line's probability is the product over its syllables of
P(t | the last t, the last s) and P(s | t, the last s).
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cantosteno.correctors.korean.gaps import letters_of, spaces_of
from cantosteno.correctors.korean.hangul import SYMBOLS, symbols_of
from cantosteno.correctors.weights import Float32s

MARKOV = "markov.npz"
_SMOOTHING = 5.0  # counts that a context borrows from the distribution without it


def count_spacing(lines: Sequence[str], path: Path) -> None:
    symbols = symbols_of("".join(map(letters_of, lines)))
    # A line starts as if after a space.
    after = np.frombuffer(b"".join(spaces_of(line)[:-1] + b"\1" for line in lines), np.uint8)
    tags = np.concatenate([[1], after[:-1]])
    moves = np.bincount((symbols[:-1] * 2 + tags[:-1]) * 2 + tags[1:], minlength=SYMBOLS * 4)
    pairs, counts = np.unique(
        (symbols[:-1] * 2 + tags[1:]) * SYMBOLS + symbols[1:], return_counts=True
    )
    np.savez_compressed(path, moves=moves, steps=np.diff(pairs, prepend=0), counts=counts)


class MarkovSpacer:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            moves, self._pairs, self._counts = file["moves"], file["steps"].cumsum(), file["counts"]
        self._moves = np.log(_smoothed(moves.reshape(-1, 2, 2), moves.reshape(-1, 2, 2).sum(0) + 1))
        contexts, symbols = np.divmod(self._pairs, SYMBOLS)
        self._contexts = np.bincount(contexts, self._counts, 2 * SYMBOLS)
        alone = np.bincount(contexts % 2 * SYMBOLS + symbols, self._counts, 2 * SYMBOLS) + 0.01
        self._alone = alone.reshape(2, -1) / alone.reshape(2, -1).sum(1, keepdims=True)

    def steps(self, symbols: NDArray[np.int64]) -> NDArray[np.float64]:
        """Log probabilities by gap, line, the last tag and this one."""
        contexts = symbols[:-1, :, None] * 2 + np.arange(2)
        pairs = contexts * SYMBOLS + symbols[1:, :, None]
        found = np.minimum(np.searchsorted(self._pairs, pairs), len(self._pairs) - 1)
        counts = self._counts[found] * (self._pairs[found] == pairs)
        borrowed = _SMOOTHING * self._alone.T[symbols[1:]]
        emitted = np.log((counts + borrowed) / (self._contexts[contexts] + _SMOOTHING))
        steps: NDArray[np.float64] = self._moves[symbols[:-1]] + emitted[:, :, None]
        return steps

    def odds(self, symbols: NDArray[np.int64], typed: Float32s) -> Float32s:
        """How far the best line with each space leads the best without it: Viterbi both ways."""
        steps = self.steps(symbols)
        ahead, behind = np.zeros((2, len(symbols), symbols.shape[1], 2))
        ahead[0, :, 0] = -np.inf
        for gap, step in enumerate(steps):
            ahead[gap + 1] = (ahead[gap, :, :, None] + step).max(1)
        for gap in reversed(range(len(steps))):
            behind[gap] = (steps[gap] + behind[gap + 1, :, None]).max(2)
        best = (ahead + behind)[1:]
        odds = np.zeros_like(typed)
        odds[:-1] = best[..., 1] - best[..., 0]
        return odds


def _smoothed(counts: NDArray[np.int64], wider: NDArray[np.int64]) -> NDArray[np.float64]:
    padded: NDArray[np.float64] = counts + _SMOOTHING * wider / wider.sum(-1, keepdims=True)
    padded /= padded.sum(-1, keepdims=True)
    return padded
