"""The default model in plain fp32 transformers: what the eight-bit graphs are measured against."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear

from cantosteno.correctors.chinese.graph import MergedWeights
from cantosteno.correctors.chinese.pretrained import load_bert
from cantosteno.correctors.weights import Float32s, Weights


class PlainBert:
    def __init__(self, weights: MergedWeights, han_ids: list[int]) -> None:
        self._weights, self._han_ids = weights, han_ids
        self._model = load_bert(weights.base_model)
        decoder = self._model.cls.predictions.decoder
        decoder.weight = torch.nn.Parameter(decoder.weight.clone())  # It is tied to the input's.
        for name, parameter in self._model.named_parameters():
            if "decoder" not in name:
                parameter.data = torch.tensor(weights[name])

    @torch.inference_mode()
    def read(self, ids: list[int], least: Float32s) -> tuple[list[int], Float32s, Float32s]:
        bert, head = self._model.bert, self._model.cls.predictions
        lower_layers = int(self._weights["lower_layers"])
        hidden = bert.embeddings(torch.tensor([ids]))
        for layer in bert.encoder.layer[:lower_layers]:
            hidden = layer(hidden)
        going = self._apply("probe", hidden)[0, :, 0] > torch.tensor(least)
        for layer in bert.encoder.layer[lower_layers:]:
            hidden = torch.where(going[:, None], layer(hidden), hidden)
        final = head.transform(hidden[0])
        scores, trust = head.decoder(final)[going], self._apply("trust", final[going])
        return going.nonzero()[:, 0].tolist(), scores[:, self._han_ids].numpy(), trust.numpy()

    def smoothing(self, windows: Iterable[list[int]]) -> Weights:
        """For each linear map, the root of how far each input's peak stands above the usual."""
        peaks = defaultdict(list)

        def note(name: str, _: object, inputs: tuple[Tensor]) -> None:
            peaks[name].append(inputs[0][0].abs().amax(0).numpy())

        for name, module in self._model.bert.encoder.named_modules(prefix="bert.encoder"):
            if isinstance(module, torch.nn.Linear):
                module.register_forward_pre_hook(partial(note, name))
        for ids in windows:
            self.read(ids, np.zeros(len(ids), np.float32))
        means = {name: np.mean(seen, 0) for name, seen in peaks.items()}
        return {
            f"{name}:smoothing": np.sqrt(np.maximum(mean / np.median(mean), 1)).astype(np.float16)
            for name, mean in means.items()
        }

    def _apply(self, name: str, source: Tensor) -> Tensor:
        return linear(
            source, *(torch.tensor(self._weights[f"{name}.{p}"]) for p in ("weight", "bias"))
        )
