"""Recognises text from the sets for tuning or reporting, so that training omits it."""

import re
from collections.abc import Iterable
from pathlib import Path

from cantosteno.correctors.scripts import to_simplified, usual_forms
from cantosteno.text import han_only, read_lines
from cantosteno.training.common.pairs import read_pairs

_PAIRS = "chinese/sighan/sighan1[45]_test.*", "chinese/ecspell/law_test.tsv"
_LINES = "chinese/clean/ud_chinese_hk.trad.txt", "cantonese/dev/*.tsv"
_RUN = 10  # Characters. Unrelated texts often share a shorter run.
_SENTENCE_END = re.compile("[。！？!?]")


class ReservedText:
    """Script, regional forms and punctuation make no difference to a match."""

    def __init__(self, passages: Iterable[str]) -> None:
        self._whole = {*map(_key, passages)} - {""}
        self._runs = {run for key in self._whole for run in _runs(key)}

    @classmethod
    def read(cls, data: Path) -> "ReservedText":
        pairs = (pair for glob in _PAIRS for path in data.glob(glob) for pair in read_pairs(path))
        rows = (row for glob in _LINES for path in data.glob(glob) for row in read_lines(path))
        return cls([*(t for pair in pairs for t in pair), *(r.partition("\t")[0] for r in rows)])

    def overlaps(self, text: str) -> bool:
        """Say whether the text or one of its sentences is a passage, or shares a run with one."""
        sentences = [*map(_key, _SENTENCE_END.split(text))]
        whole = "".join(sentences)
        return not (
            self._whole.isdisjoint([whole, *sentences]) and self._runs.isdisjoint(_runs(whole))
        )


def _key(text: str) -> str:
    return to_simplified(usual_forms(han_only(text)))


def _runs(key: str) -> list[str]:
    return [key[start : start + _RUN] for start in range(len(key) - _RUN + 1)]
