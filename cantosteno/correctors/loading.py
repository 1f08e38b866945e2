"""Chooses a corrector, and loads only what that one needs."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from cantosteno.correctors.edits import Corrector, Language

Method = Literal["default", "paper"]


class Models(Struct, frozen=True, forbid_unknown_fields=True):
    """Paths. An empty one means what ships, or for the base model, the hub's cache."""

    base_model: str = ""
    chinese: str = ""
    confusions: str = ""
    korean: str = ""


def load_corrector(language: Language, method: Method, models: Models) -> Corrector:
    """The Cantonese corrector is its paper's, whichever method is asked for."""
    if language == "ko":
        from cantosteno.correctors.korean.corrector import KoreanCorrector

        return KoreanCorrector(_path(models.korean), paper=method == "paper")

    if language == "yue":
        from cantosteno.correctors.cantonese import CantoneseCorrector
        from cantosteno.correctors.sound_alikes import load_confusions

        return CantoneseCorrector(
            load_confusions(Path(models.confusions)) if models.confusions else None
        )

    from cantosteno.correctors.chinese.base import find_base_model, require_extra

    require_extra(method)
    base_model = find_base_model(_path(models.base_model))
    if method == "paper":
        from cantosteno.correctors.chinese.dpl import DplCorr, FrozenBert

        return DplCorr(FrozenBert(base_model), _path(models.chinese))

    from cantosteno.correctors.chinese.default import ChineseCorrector

    return ChineseCorrector(base_model, _path(models.chinese))


def _path(given: str) -> Path | None:
    return Path(given) if given else None
