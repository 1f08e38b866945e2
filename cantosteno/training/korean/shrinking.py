"""Makes the exported spacing network a third of the size, with no further training.

Each four numbers of an n-gram table become one byte, which picks a row of a small codebook
(product quantisation). Other weights are stored at half precision. ONNX Runtime unpacks both once,
when it opens the file.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_GROUP, _CODES = 4, 256
_LEAST_ROWS = 100_000  # Only the tables of pairs and triples have so many.
_LEAST_WEIGHTS = 10_000
_SAMPLE, _ROUNDS = 100_000, 20


def shrink(network: Path) -> None:
    model = onnx.load(network)
    graph, stored, unpacking = model.graph, [], []
    for tensor in graph.initializer:
        name, values = tensor.name, numpy_helper.to_array(tensor)
        parts: dict[str, NDArray[Any]] = {name: values}
        if values.ndim == 2 and len(values) > _LEAST_ROWS and values.size % _GROUP == 0:
            book, codes = _quantised(values.reshape(-1, _GROUP))
            shape = np.array(values.shape)
            parts = {f"{name}.book": book, f"{name}.codes": codes, f"{name}.shape": shape}
            unpacking += [
                helper.make_node("Cast", [f"{name}.codes"], [f"{name}.rows"], to=TensorProto.INT32),
                helper.make_node("Gather", [f"{name}.book", f"{name}.rows"], [f"{name}.groups"]),
                helper.make_node("Reshape", [f"{name}.groups", f"{name}.shape"], [name]),
            ]
        elif values.dtype == np.float32 and values.size > _LEAST_WEIGHTS:
            parts = {f"{name}.half": values.astype(np.float16)}
            unpacking.append(helper.make_node("Cast", [*parts], [name], to=TensorProto.FLOAT))
        stored += [numpy_helper.from_array(part, key) for key, part in parts.items()]
    nodes = [*unpacking, *graph.node]
    model.graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, stored))
    onnx.save(model, network)


def _quantised(groups: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.uint8]]:
    """A codebook found by k-means, and the row of it that is nearest to each group."""
    sample = np.random.default_rng(0).choice(groups, _SAMPLE).astype(np.float32)
    book = sample[:_CODES].copy()
    for _ in range(_ROUNDS):
        codes = _nearest(sample, book)
        for code in np.unique(codes):
            book[code] = sample[codes == code].mean(0)
    book = book.round()
    pieces = np.array_split(groups, len(groups) // _SAMPLE + 1)
    return book.astype(groups.dtype), np.concatenate([_nearest(piece, book) for piece in pieces])


def _nearest(groups: NDArray[Any], book: NDArray[np.float32]) -> NDArray[np.uint8]:
    codes: NDArray[np.int64] = (groups @ book.T - (book**2).sum(1) / 2).argmax(1)
    return codes.astype(np.uint8)
