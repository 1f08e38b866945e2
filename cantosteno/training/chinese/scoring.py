"""The SIGHAN 2015 bake-off's metrics, which judge whole passages."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

Changes = Mapping[int, str]  # the character that belongs at each faulty place


class LevelScores(NamedTuple):
    accuracy: float
    precision: float
    recall: float
    f1: float
    strict_f1: float  # It also counts, against precision, a faulty passage changed wrongly.


class BakeOffScores(NamedTuple):
    false_positive_rate: float
    detection: LevelScores
    correction: LevelScores


def changes(before: str, after: str) -> Changes:
    return {i: new for i, (old, new) in enumerate(zip(before, after, strict=True)) if old != new}


def score(results: Iterable[tuple[Changes, Changes]]) -> BakeOffScores:
    """Each result is what was changed, and what should have been."""
    passages = list(results)
    faulty = [(made, truth) for made, truth in passages if truth]
    clean = len(passages) - len(faulty)
    alarms = sum(bool(made) for made, truth in passages if not truth)
    changed = sum(bool(made) for made, _ in passages)

    def level(hits: int) -> LevelScores:
        return LevelScores(
            _share(hits + clean - alarms, len(passages)),
            _share(hits, hits + alarms),
            _share(hits, len(faulty)),
            _share(2 * hits, hits + alarms + len(faulty)),
            _share(2 * hits, changed + len(faulty)),
        )

    return BakeOffScores(
        _share(alarms, clean),
        level(sum(made.keys() == truth.keys() for made, truth in faulty)),
        level(sum(made == truth for made, truth in faulty)),
    )


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0
