"""DPL-Corr's detector (Xie and others, section 4.1): BERT and parts of speech into a BiLSTM-CRF."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from cantosteno.correctors.chinese.tokens import WindowSize
from cantosteno.correctors.scripts import to_simplified

WINDOW = WindowSize(15, 30)

# The paper's 36 parts of speech: Jieba's 35 commonest, and one for the rest.
_PARTS = """n v x r d m p c a uj vn nr ns f t l ul i q nz b s j u y ad nt eng z zg ng uv ud uz
df""".split()
_PLACES = "BIES"
_TAGS = (len(_PARTS) + 1) * len(_PLACES)
_TAG_WIDTH, _PLAIN_WIDTH, _HIDDEN = 72, 48, 128


class Ablation(NamedTuple):
    contextual: bool
    tagged: bool


DETECTORS = {
    "full": Ablation(contextual=True, tagged=True),
    "no-bert": Ablation(contextual=False, tagged=True),
    "no-tags": Ablation(contextual=True, tagged=False),
}


def character_tags(window: str) -> list[int]:
    """Each character's word's part of speech, with its place in the word."""
    import rjieba

    tags = []
    for word, part in rjieba.tag(to_simplified(window)):  # Its dictionary is simplified.
        number = _PARTS.index(part) if part in _PARTS else len(_PARTS)
        places = "S" if len(word) == 1 else f"B{'I' * (len(word) - 2)}E"
        tags += [number * len(_PLACES) + _PLACES.index(place) for place in places]
    return tags


class Detector(nn.Module):
    """Tensors are by window and character. Label 1 is the paper's E, and 0 its O."""

    def __init__(self, ablation: Ablation, characters: int, bert_width: int) -> None:
        super().__init__()
        self.characters = None if ablation.contextual else nn.Embedding(characters, _PLAIN_WIDTH)
        self.tags = nn.Embedding(_TAGS, _TAG_WIDTH) if ablation.tagged else None
        width = (bert_width if ablation.contextual else _PLAIN_WIDTH) + _TAG_WIDTH * ablation.tagged
        self.dropout = nn.Dropout(0.2)
        self.lstm = nn.LSTM(width, _HIDDEN, bidirectional=True, batch_first=True)
        self.emit = nn.Linear(2 * _HIDDEN, 2)
        self.transitions = nn.Parameter(torch.zeros(2, 2))

    def forward(self, columns: Tensor, contextual: Tensor | None, tags: Tensor) -> Tensor:
        """Each label's score. A column is counted from 1, and is 0 for anything but Han."""
        parts = [contextual] if contextual is not None else []
        if self.characters:
            parts = [self.characters(columns)]
        if self.tags:
            parts.append(self.tags(tags))
        scores: Tensor = self.emit(self.lstm(self.dropout(torch.cat(parts, -1)))[0])
        return scores.float()

    def loss(self, scores: Tensor, labels: Tensor) -> Tensor:
        """The labels' negative log likelihood, summed over windows."""
        labelled = scores.gather(-1, labels[..., None]).sum()
        labelled += self.transitions[labels[:, :-1], labels[:, 1:]].sum()
        paths = scores[:, 0]
        for score in scores.unbind(1)[1:]:
            paths = (paths[..., None] + self.transitions).logsumexp(1) + score
        return paths.logsumexp(-1).sum() - labelled

    def labels(self, scores: Tensor) -> list[int]:
        """The likeliest labelling of one window."""
        paths, steps = scores[0], []
        for score in scores[1:]:
            paths, before = (paths[:, None] + self.transitions).max(0)
            paths = paths + score
            steps.append(before.tolist())
        labels = [int(paths.argmax())]
        for step in reversed(steps):
            labels.append(step[labels[-1]])
        return labels[::-1]
