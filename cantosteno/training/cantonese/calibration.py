"""Fits the decoder's fusion weights and the flagger on held-out training text."""

from collections.abc import Sequence
from itertools import product
from math import dist
from statistics import fmean

import numpy as np
from msgspec.structs import replace

from cantosteno.decoders.estimation.table import Floats
from cantosteno.decoders.flagger import EVIDENCE_KEYS
from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.model import Calibration, Model
from cantosteno.lexicon.theory import Theory
from cantosteno.training.cantonese.evaluation import (
    EvaluationLine,
    Outcome,
    run,
    with_special_codes,
)
from cantosteno.training.cantonese.flag_quality import BUDGET

_GRID = (0.2, 0.3, 0.45, 0.6, 0.8, 1.0, 1.3), (0.3, 0.6, 0.9)  # context and prior weights
_MISSTROKE_SHARE = 0.002  # of the characters of text that has no misstrokes


def calibrate(
    model: Model, theory: Theory, held_out: Sequence[EvaluationLine], cutoff: float
) -> Calibration:
    fused = _fuse(model, theory, held_out, cutoff)
    model.calibration = replace(fused, misstroke_gain=0.0)
    plain = _assessed(model, theory, held_out)
    outcomes = plain + _assessed(model, theory, with_special_codes(held_out, theory))
    weights = _logistic_regression(
        np.array([outcome.assessment.evidence for outcome in outcomes]),
        np.array([float(outcome.is_wrong) for outcome in outcomes]),
    )
    gains = [outcome.assessment.repair_gain for outcome in plain]
    model.calibration = replace(
        fused,
        doubt_weights=dict(zip(EVIDENCE_KEYS, weights.round(4).tolist(), strict=True)),
        misstroke_gain=round(float(np.quantile(gains, 1 - _MISSTROKE_SHARE)), 2),
    )

    # Characters flagged for another reason use up part of the budget.
    seen = [outcome.assessment for outcome in _assessed(model, theory, held_out)]
    confidences = [0.0 if assessment.flags else assessment.confidence for assessment in seen]
    return replace(
        model.calibration,
        least_confidence=round(float(np.quantile(confidences, BUDGET)), 3),
    )


def _fuse(
    model: Model, theory: Theory, held_out: Sequence[EvaluationLine], cutoff: float
) -> Calibration:
    """Choose the weights at the middle of accuracy's plateau, since its highest point is noise."""
    accuracies = {}
    for (row, context), (column, prior) in product(*map(enumerate, _GRID)):
        model.calibration = Calibration(context, prior, cutoff)
        decoder = LineDecoder(model, theory, special_codes=False)
        accuracies[row, column] = run(decoder, held_out).accuracy

    def with_neighbours(place: tuple[int, int]) -> float:
        return fmean(accuracy for at, accuracy in accuracies.items() if dist(at, place) <= 1)

    row, column = max(accuracies, key=with_neighbours)
    return Calibration(_GRID[0][row], _GRID[1][column], cutoff)


def _assessed(model: Model, theory: Theory, lines: Sequence[EvaluationLine]) -> list[Outcome]:
    outcomes = run(LineDecoder(model, theory, assess=True), lines).outcomes
    return [outcome for outcome in outcomes if outcome.assessment.evidence]


def _logistic_regression(features: Floats, labels: Floats) -> Floats:
    """Fit the weights by Newton's method, with a little ridge."""
    weights = np.zeros(features.shape[1])
    for _ in range(20):
        predicted = 1 / (1 + np.exp(-features @ weights))
        gradient = features.T @ (predicted - labels) + weights
        curvature = (features.T * predicted * (1 - predicted)) @ features + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return weights
