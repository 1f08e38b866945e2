"""The figures that `cantosteno evaluate chinese` prints."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cantosteno.correctors.chinese.windowed import Filters
from cantosteno.correctors.edits import Corrector
from cantosteno.errors import CantostenoError
from cantosteno.text import han_only
from cantosteno.training.chinese.scoring import BakeOffScores, changes, score
from cantosteno.training.common.pairs import Pair, read_rows

COLUMNS = [
    "FPR",
    *(
        f"{level} {figure}"
        for level in ("det.", "corr.")
        for figure in ("acc.", "pre.", "rec.", "F1")
    ),
    "strict F1",
]
PAPER_FILTERS = Filters(ranking=150, confusion_set=True, confidence=0.5)


def read_passages(path: Path, encoding: str) -> list[Pair]:
    """A row that is one text, or has Jyutping after it, is a right passage."""
    pairs: list[Pair] = []
    for written, *others in read_rows(path, (1, 2), encoding):
        right = others[0] if others and han_only(others[0]) else written
        if len(written) != len(right):
            raise CantostenoError(f"{path}: the two texts differ in length in row {len(pairs) + 1}")
        pairs.append((written, right))
    return pairs


def measure(corrector: Corrector, pairs: Sequence[Pair]) -> BakeOffScores:
    corrections = corrector.correct([written for written, _ in pairs])
    return score(
        (changes(written, correction.text), changes(written, right))
        for (written, right), correction in zip(pairs, corrections, strict=True)
    )


def row_of(scores: BakeOffScores) -> list[float]:
    return [scores.false_positive_rate, *scores.detection[:4], *scores.correction]


def paper_rows(
    base_model: Path, folder: Path | None, pairs: Sequence[Pair]
) -> Iterator[tuple[str, BakeOffScores]]:
    """The paper's Table 1, and a row with the thresholds that the paper chose for itself."""
    from cantosteno.correctors.chinese.dpl import DplCorr, FrozenBert

    reader = FrozenBert(base_model, remembered=None)
    full = DplCorr(reader, folder)
    full.remember()
    yield "DPL-Corr", measure(full, pairs)
    yield "without BERT in the detector", measure(DplCorr(reader, folder, "no-bert"), pairs)
    yield "without parts of speech", measure(DplCorr(reader, folder, "no-tags"), pairs)
    for label, filters in ("without filters", Filters()), ("the paper's thresholds", PAPER_FILTERS):
        full.use_filters(filters)
        yield label, measure(full, pairs)
