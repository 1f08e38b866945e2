"""BERT with our additions merged in, as two eight-bit ONNX graphs.

It computes what `training/chinese/network.py` does, but in the upper layers only for suspects.
"""

import json
from itertools import count
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors import SafetensorError, safe_open

from cantosteno.correctors.weights import Float32s, Weights, round_rows
from cantosteno.decoders.inference import open_network
from cantosteno.errors import UnavailableError

_FUSED = {"DynamicQuantizeMatMul", "MultiHeadAttention"}
_OLD_NAMES = {"LayerNorm.gamma": "LayerNorm.weight", "LayerNorm.beta": "LayerNorm.bias"}
_LARGEST = 63  # With all eight bits, processors without VNNI saturate.


class MergedWeights:
    def __init__(self, base_model: Path, additions: Weights) -> None:
        self.base_model = base_model
        self.config = json.loads((base_model / "config.json").read_bytes())
        self._additions = additions
        try:
            self._file = cast(Any, safe_open)(base_model / "model.safetensors", "numpy")
        except SafetensorError as error:
            raise UnavailableError(f"the model in {base_model} is damaged: {error}") from None
        self._keys = {key: key for key in self._file.keys()}  # noqa: SIM118
        for old, new in _OLD_NAMES.items():
            self._keys |= {key.replace(old, new): key for key in self._keys if old in key}

    def __getitem__(self, name: str) -> Float32s:
        if name in self._additions:
            return self._additions[name]
        merged, up = self.base(name), self._additions.get(f"{name}:up")
        if up is not None:
            merged += up.T @ self._additions[f"{name}:down"]
        return merged

    def base(self, name: str) -> Float32s:
        tensor: Float32s = self._file.get_tensor(self._keys[name])
        return tensor


class QuantisedBert:
    """It reads one window at a time, so that rounding never depends on other text."""

    def __init__(self, weights: MergedWeights, han_ids: list[int]) -> None:
        lower_layers = int(weights["lower_layers"])
        lower = _Graph(weights)
        words, places, types = (
            weights[f"bert.embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        embedded = lower.op("Gather", words, "ids"), lower.op("Gather", places + types[0], "places")
        hidden = lower.normalised("bert.embeddings", lower.op("Add", *embedded))
        for layer in range(lower_layers):
            hidden = lower.layer(layer, hidden, hidden)
        whole = TensorProto.INT64
        self._lower = lower.session(
            {"ids": whole, "places": whole}, hidden, lower.exact("probe", hidden)
        )

        upper = _Graph(weights)
        suspects = upper.op("Gather", "hidden", "suspects", axis=1)
        context = "hidden"
        for layer in range(lower_layers, weights.config["num_hidden_layers"]):
            suspects = upper.layer(layer, suspects, context)
            context = upper.op("ScatterND", "hidden", "rows", suspects)
        head = "cls.predictions.transform"
        final = upper.normalised(head, upper.op("Gelu", upper.exact(f"{head}.dense", suspects)))
        decoder = weights.base("bert.embeddings.word_embeddings.weight")[han_ids]
        scores = upper.affine(final, decoder, weights["cls.predictions.bias"][han_ids])
        self._upper = upper.session(
            {"hidden": TensorProto.FLOAT, "suspects": whole, "rows": whole},
            scores,
            upper.exact("trust", final),
        )

    def read(self, ids: list[int], least: Float32s) -> tuple[list[int], Float32s, Float32s]:
        hidden, suspicion = self._lower.run(None, {"ids": [ids], "places": [[*range(len(ids))]]})
        suspects = np.flatnonzero(suspicion[0, :, 0] > least)
        if not len(suspects):
            return [], suspicion[0, :0], suspicion[0, :0]
        rows = np.stack([np.zeros_like(suspects), suspects], -1)[None]
        scores, trust = self._upper.run(
            None, {"hidden": hidden, "suspects": suspects, "rows": rows}
        )
        return suspects.tolist(), scores[0], trust[0]


class _Graph:
    """Each method adds nodes, and returns the name of their result."""

    def __init__(self, weights: MergedWeights) -> None:
        self._weights = weights
        self._model = helper.make_model(
            helper.make_graph([], "bert", [], []),
            opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
            ir_version=9,
        )
        self._names = map(str, count())

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [i if isinstance(i, str) else self._constant(i) for i in inputs]
        domain, output = "com.microsoft" if kind in _FUSED else "", next(self._names)
        self._model.graph.node.append(
            helper.make_node(kind, names, [output], domain=domain, **attributes)
        )
        return output

    def layer(self, number: int, hidden: str, context: str) -> str:
        name = f"bert.encoder.layer.{number}"
        attended = self.op(
            "MultiHeadAttention",
            self.rounded(f"{name}.attention.self.query", hidden),
            self.rounded(f"{name}.attention.self.key", context),
            self.rounded(f"{name}.attention.self.value", context),
            num_heads=self._weights.config["num_attention_heads"],
        )
        attended = self.rounded(f"{name}.attention.output.dense", attended)
        hidden = self.normalised(f"{name}.attention.output", self.op("Add", attended, hidden))
        wide = self.op("Gelu", self.rounded(f"{name}.intermediate.dense", hidden))
        narrow = self.rounded(f"{name}.output.dense", wide)
        return self.normalised(f"{name}.output", self.op("Add", narrow, hidden))

    def rounded(self, name: str, source: str) -> str:
        """A few of BERT's inputs are huge. Moving part of that into the matrix saves the rest."""
        smoothing = self._weights[f"{name}:smoothing"].astype(np.float32)
        matrix, scales = round_rows(self._weights[f"{name}.weight"] * smoothing, _LARGEST)
        source, bias = self.op("Mul", source, 1 / smoothing), self._weights[f"{name}.bias"]
        return self.op("DynamicQuantizeMatMul", source, matrix.T, scales, "", bias)

    def exact(self, name: str, source: str) -> str:
        return self.affine(source, self._weights[f"{name}.weight"], self._weights[f"{name}.bias"])

    def affine(self, source: str, matrix: Float32s, bias: Float32s) -> str:
        return self.op("Add", self.op("MatMul", source, matrix.T), bias)

    def normalised(self, name: str, source: str) -> str:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self._weights.config["layer_norm_eps"]
        return self.op("LayerNormalization", source, scale, shift, epsilon=epsilon)

    def session(self, inputs: dict[str, int], *outputs: str) -> Any:
        graph = self._model.graph
        graph.input.extend(
            helper.make_tensor_value_info(n, kind, None) for n, kind in inputs.items()
        )
        graph.output.extend(
            helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in outputs
        )
        return open_network(self._model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> str:
        name = next(self._names)
        self._model.graph.initializer.append(numpy_helper.from_array(array, name))
        return name
