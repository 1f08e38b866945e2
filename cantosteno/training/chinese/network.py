"""The default corrector in torch: bert-base-chinese with small trained additions.

Halfway up, a probe picks the characters that may be wrong. Only those go on changing in the
upper layers, so that `correctors/chinese/graph.py` can leave out most of the upper layers' work.
"""

from pathlib import Path
from typing import Any

import peft
import torch
from torch import Tensor, nn

from cantosteno.correctors.chinese.confusions import Confusions
from cantosteno.correctors.chinese.pretrained import load_bert
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.weights import Weights
from cantosteno.training.common.fitting import HAS_BFLOAT16, as_arrays

_RANK = 48
_FAMILY_WIDTH = 48
_WORDS = "bert.embeddings.word_embeddings.weight"
_HINT = 0.1  # the scale of the families' embeddings
_SUSPICION = -5.0  # the probe's log odds, above which a character goes on


class CorrectorNetwork(nn.Module):
    han_ids: Tensor
    families: Tensor
    strengths: Tensor
    inherited: Tensor

    def __init__(self, base_model: Path, confusions: Confusions, families: Tensor) -> None:
        """`families` numbers the sounds and shapes of each Han character."""
        super().__init__()
        self.base = load_bert(base_model)
        linear_maps = r".*\.(query|key|value|dense)"
        config = peft.LoraConfig(r=_RANK, lora_alpha=_RANK, target_modules=linear_maps)
        peft.inject_adapter_in_model(config, self.base)
        self.lower_layers = self.base.config.num_hidden_layers // 2
        width, han_ids = self.base.config.hidden_size, BertVocabulary(base_model).han_ids

        by_token = torch.zeros(self.base.config.vocab_size, families.shape[1], dtype=torch.long)
        by_token[han_ids] = families + 1
        strengths = torch.zeros(len(han_ids), len(han_ids)).scatter(
            1, torch.tensor(confusions.written).long(), torch.tensor(confusions.strengths())
        )
        self.register_buffer("han_ids", torch.tensor(han_ids))
        self.register_buffer("families", by_token)
        self.register_buffer("strengths", strengths.T.contiguous())
        self.register_buffer("inherited", torch.zeros(len(by_token), _FAMILY_WIDTH))

        self.family = nn.Embedding(int(by_token.max()) + 1, _FAMILY_WIDTH, padding_idx=0)
        nn.init.normal_(self.family.weight[1:], std=0.1)
        self.widen = nn.Linear(_FAMILY_WIDTH, width, bias=False)
        self.probe = nn.Linear(width, 1)
        self.trust = nn.Linear(width, 3)  # in what was written, its confusion set, and their odds
        for layer in self.widen, self.probe, self.trust:
            nn.init.zeros_(layer.weight)
        nn.init.constant_(self.probe.bias, -3)
        self.trust.bias.data = torch.tensor([6.0, 1.0, 5.0])

    @torch.no_grad()
    def continue_from(self, additions: Weights) -> None:
        """Take up what `additions` gave. To save time, the lowest layers then stay as they are."""
        for name, tensor in self._stored_as_they_are().items():
            tensor.copy_(torch.tensor(additions[name]))
        self.probe.bias.copy_(torch.tensor(additions["probe.bias"]) + _SUSPICION)
        self.inherited.copy_(torch.tensor(additions[f"{_WORDS}:up"]).T)
        self.widen.weight.copy_(torch.tensor(additions[f"{_WORDS}:down"]).T / _HINT)
        self.family.weight.zero_()
        settled = self.base.bert.encoder.layer[: 2 * self.lower_layers // 3]
        for part in self.family, self.widen, settled:
            part.requires_grad_(False)
        for module in settled.modules():
            if isinstance(module, peft.tuners.lora.Linear):
                module.merge()
        for module in self.base.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0  # Nothing is read often enough to be learned by rote.
            elif isinstance(module, peft.tuners.lora.Linear) and HAS_BFLOAT16:
                module.base_layer.bfloat16()  # Otherwise every step would convert it again.
                module.cast_input_dtype_enabled = False

    def forward(
        self, ids: Tensor, columns: Tensor, kept: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The probe's log odds, which characters went on, and their scores by column.

        `columns` is -1 where a token is not Han. `kept` go on whatever the probe says.
        """
        bert, head = self.base.bert, self.base.cls.predictions
        hints = self.widen(self.inherited[ids] + self.family(self.families[ids]).sum(-2))
        hidden = bert.embeddings(inputs_embeds=bert.embeddings.word_embeddings(ids) + _HINT * hints)
        for layer in bert.encoder.layer[: self.lower_layers]:
            hidden = layer(hidden)
        suspicion = self.probe(hidden)[..., 0].float()
        going = (suspicion > _SUSPICION) & (columns >= 0)
        if kept is not None:
            going |= kept
        for layer in bert.encoder.layer[self.lower_layers :]:
            hidden = _upper_layer(layer, hidden, going)

        final, written = head.transform(hidden[going]), columns[going]
        scores = nn.functional.linear(
            final, head.decoder.weight[self.han_ids], head.decoder.bias[self.han_ids]
        ).float()
        trust = self.trust(final).float() * (written >= 0)[:, None]
        strengths = self.strengths[written]
        scores = scores + trust[:, 1:2] * (strengths > 0) + trust[:, 2:] * strengths
        return suspicion, going, scores.scatter_add(1, written.clamp(min=0)[:, None], trust[:, :1])

    def additions(self) -> Weights:
        """Our own weights. One of the base model's matrices gains `up` transposed, times `down`."""
        tensors = {
            f"{_WORDS}:up": (self.inherited + self.family(self.families).sum(-2)).T,
            f"{_WORDS}:down": _HINT * self.widen.weight.T,
            "probe.bias": self.probe.bias - _SUSPICION,
            "lower_layers": torch.tensor(self.lower_layers),
        }
        return as_arrays(tensors | self._stored_as_they_are())

    def _stored_as_they_are(self) -> dict[str, Tensor]:
        tensors: dict[str, Tensor] = {
            "probe.weight": self.probe.weight,
            "trust.weight": self.trust.weight,
            "trust.bias": self.trust.bias,
        }
        for name, module in self.base.named_modules():
            if isinstance(module, peft.tuners.lora.Linear):
                tensors[f"{name}.weight:up"] = module.lora_B["default"].weight.T
                tensors[f"{name}.weight:down"] = module.lora_A["default"].weight
        return tensors


def _upper_layer(layer: Any, hidden: Tensor, going: Tensor) -> Tensor:
    """Do a layer's work only for the characters that go on. The rest are only attended to."""
    attention, suspects = layer.attention.self, hidden[going]
    keys, values = attention.key(hidden), attention.value(hidden)
    queries = torch.zeros_like(keys).index_put((going,), attention.query(suspects))
    by_head = (
        part.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
        for part in (queries, keys, values)
    )
    attended = nn.functional.scaled_dot_product_attention(*by_head).transpose(1, 2)
    suspects = layer.attention.output(attended[going].flatten(1), suspects)
    return hidden.index_put((going,), layer.output(layer.intermediate(suspects), suspects))
