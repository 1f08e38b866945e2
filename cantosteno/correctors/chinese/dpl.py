"""DPL-Corr (Xie and others): a detector marks suspects, and untrained BERT fills each one in."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import torch

from cantosteno.correctors.chinese.detector import DETECTORS, WINDOW, Detector, character_tags
from cantosteno.correctors.chinese.pretrained import load_bert
from cantosteno.correctors.chinese.tokens import windows
from cantosteno.correctors.chinese.windowed import DETECTORS_FILE, Suspect, WindowedCorrector
from cantosteno.correctors.weights import load_weights


class FrozenBert:
    """Untrained BERT. The paper's ablations can share one that remembers what it has read."""

    def __init__(self, base_model: Path, remembered: int | None = 0) -> None:
        self.base_model, self.model = base_model, load_bert(base_model)
        self.read = lru_cache(remembered)(self._read)

    def _read(self, *ids: int) -> torch.Tensor:
        states: torch.Tensor = self.model.bert(torch.tensor([ids])).last_hidden_state
        return states[:, 1:-1]


class DplCorr(WindowedCorrector):
    def __init__(
        self, reader: FrozenBert, folder: Path | None = None, detector: str = "full"
    ) -> None:
        super().__init__(reader.base_model, folder, detector)
        self._reader = reader
        sizes = len(self.vocabulary.han) + 1, reader.model.config.hidden_size
        self._detector = Detector(DETECTORS[detector], *sizes).eval()
        self._detector.load_state_dict(
            {
                name.removeprefix(f"{detector}/"): torch.tensor(array)
                for name, array in load_weights(self.folder / DETECTORS_FILE).items()
                if name.startswith(f"{detector}/")
            }
        )

    def cut(self, line: str) -> Iterable[slice]:
        return windows(line, WINDOW)

    @torch.inference_mode()
    def suspects(self, window: str) -> list[Suspect]:
        ids = self.vocabulary.encode(window)
        columns = [self.vocabulary.columns.get(character, -1) + 1 for character in window]
        contextual = None if self._detector.characters else self._reader.read(*ids)
        scores = self._detector(
            torch.tensor([columns]), contextual, torch.tensor([character_tags(window)])
        )
        labels = self._detector.labels(scores[0])
        places = [place for place, label in enumerate(labels) if label and columns[place]]
        if not places:
            return []
        for place in places:
            ids[place + 1] = self.vocabulary.mask
        filled = self._reader.model.cls(self._reader.read(*ids)[0, places])
        return [*map(Suspect, places, filled[:, self.vocabulary.han_ids].numpy())]
