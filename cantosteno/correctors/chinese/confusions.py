"""Which characters get written in which others' place, by sound, by shape or by habit."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cantosteno.correctors.weights import Float32s

CONFUSIONS = "confusions.npz"
STEPS_PER_NAT = 4
RAREST_SLIP = 16.0  # nats


class Confusions(NamedTuple):
    """A row for each of the vocabulary's Han characters, as the one that was meant."""

    written: NDArray[np.uint16]  # columns
    costs: NDArray[np.uint8]  # -ln P(written | meant), in steps

    @classmethod
    def load(cls, path: Path) -> "Confusions":
        with np.load(path) as file:
            return cls(**file)

    def save(self, path: Path) -> None:
        np.savez_compressed(path, written=self.written, costs=self.costs)

    def strengths(self) -> Float32s:
        """From 0, for a slip that hardly ever happens, to nearly 1."""
        return np.clip(1 - self.costs / (STEPS_PER_NAT * RAREST_SLIP), 0.01, 1).astype(np.float32)

    def meant_by(self, column: int) -> tuple[NDArray[np.intp], Float32s]:
        """The columns that this one may be a slip for, and the strength of each."""
        rows, places = np.divmod(np.flatnonzero(self.written == column), self.written.shape[1])
        return rows, self._replace(costs=self.costs[rows, places]).strengths()
