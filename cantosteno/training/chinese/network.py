"""The default corrector in torch: bert-base-chinese with small trained additions.

Halfway up, a probe picks the characters that may be wrong. Only those go on changing in the
upper layers, so that `correctors/chinese/graph.py` can leave out most of the upper layers' work.
"""

from pathlib import Path

import peft
import torch
from torch import Tensor, nn

from cantosteno.correctors.chinese.confusions import Confusions
from cantosteno.correctors.chinese.pretrained import load_bert
from cantosteno.correctors.chinese.tokens import BertVocabulary
from cantosteno.correctors.weights import Weights
from cantosteno.training.common.fitting import as_arrays

_RANK = 48
_FAMILY_WIDTH = 48
_SUSPICION = -5.0  # the probe's log odds, above which a character goes on


class CorrectorNetwork(nn.Module):
    han_ids: Tensor
    families: Tensor
    strengths: Tensor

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

        self.family = nn.Embedding(int(by_token.max()) + 1, _FAMILY_WIDTH, padding_idx=0)
        nn.init.normal_(self.family.weight[1:], std=0.1)
        self.widen = nn.Linear(_FAMILY_WIDTH, width, bias=False)
        self.probe = nn.Linear(width, 1)
        self.trust = nn.Linear(width, 3)  # in what was written, its confusion set, and their odds
        for layer in self.widen, self.probe, self.trust:
            nn.init.zeros_(layer.weight)
        nn.init.constant_(self.probe.bias, -3)
        self.trust.bias.data = torch.tensor([6.0, 1.0, 5.0])

    def forward(
        self, ids: Tensor, columns: Tensor, kept: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The probe's log odds, which characters went on, and their scores by column.

        `columns` is -1 where a token is not Han. `kept` go on whatever the probe says.
        """
        bert, head = self.base.bert, self.base.cls.predictions
        hints = self.widen(self.family(self.families[ids]).sum(-2))
        hidden = bert.embeddings(inputs_embeds=bert.embeddings.word_embeddings(ids) + 0.1 * hints)
        for layer in bert.encoder.layer[: self.lower_layers]:
            hidden = layer(hidden)
        suspicion = self.probe(hidden)[..., 0].float()
        going = (suspicion > _SUSPICION) & (columns >= 0)
        if kept is not None:
            going |= kept
        for layer in bert.encoder.layer[self.lower_layers :]:
            hidden = torch.where(going[..., None], layer(hidden), hidden)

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
        words = "bert.embeddings.word_embeddings.weight"
        tensors = {
            f"{words}:up": self.family(self.families).sum(-2).T,
            f"{words}:down": 0.1 * self.widen.weight.T,
            "probe.weight": self.probe.weight,
            "probe.bias": self.probe.bias - _SUSPICION,
            "trust.weight": self.trust.weight,
            "trust.bias": self.trust.bias,
            "lower_layers": torch.tensor(self.lower_layers),
        }
        for name, module in self.base.named_modules():
            if isinstance(module, peft.tuners.lora.Linear):
                tensors[f"{name}.weight:up"] = module.lora_B["default"].weight.T
                tensors[f"{name}.weight:down"] = module.lora_A["default"].weight
        return as_arrays(tensors)
