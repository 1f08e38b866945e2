"""A file of named arrays, with each matrix row rounded to eight bits."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Float32s = NDArray[np.float32]
Weights = dict[str, NDArray[Any]]

_SCALE = ":scale"


def round_rows(matrix: Float32s, largest: int = 127) -> tuple[NDArray[np.int8], Float32s]:
    """Whole numbers, and what each row's stand for."""
    scales = np.maximum(np.abs(matrix).max(1) / largest, 1e-12, dtype=np.float32)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def save_weights(weights: Mapping[str, NDArray[Any]], path: Path) -> None:
    stored: dict[str, Any] = dict(weights)
    for name, array in weights.items():
        if array.ndim == 2 and array.dtype == np.float32:
            stored[name], stored[name + _SCALE] = round_rows(array)
    np.savez_compressed(path, **stored)


def load_weights(path: Path) -> Weights:
    with np.load(path) as file:
        weights = dict(file)
    for name in [name.removesuffix(_SCALE) for name in weights if name.endswith(_SCALE)]:
        weights[name] = weights[name] * weights.pop(name + _SCALE)[:, None]
    return weights
