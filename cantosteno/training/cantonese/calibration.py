"""Fits the fusion weights and the flagger on held-out training text, with papers and without."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from cantosteno.decoders.estimation.table import Floats
from cantosteno.decoders.flags.flagger import BUDGET, EVIDENCE_KEYS
from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.model import Calibration, Model
from cantosteno.decoders.papers.study import Study
from cantosteno.lexicon.theory import Theory
from cantosteno.training.cantonese.evaluation import (
    EvaluationLine,
    Outcome,
    run,
    with_special_codes,
)

# The values that are tried for each weight, in the order in which the weights are fitted.
# The cases are written much as the training text is, so they would trust the context scorer and
# their own words more than real speech bears out. That sets the highest values.
_OF_THE_CASE = {"character_weight": (0.6, 0.8, 1.0), "pair_weight": (0.3, 0.6, 0.9)}
_OF_THE_CONTEXT = {"context_weight": (0.2, 0.45, 0.7), "prior_weight": (0.3, 0.6, 0.9)}
_MISSTROKE_SHARE = 0.002  # of the characters of text that has no misstrokes


class Trial(NamedTuple):
    """Speech that no model has read, with its papers if it has any."""

    lines: Sequence[EvaluationLine]
    papers: Study | None = None


def calibrate(
    model: Model, theory: Theory, trials: Sequence[Trial], cutoff: float
) -> tuple[Calibration, Calibration]:
    """Without papers, and with them."""

    def outcomes(fit: Calibration, tried: Sequence[Trial], assess: bool = False) -> list[Outcome]:
        model.calibration = model.calibration_with_papers = fit
        decoders = (LineDecoder(model, theory, papers=t.papers, assess=assess) for t in tried)
        return [o for d, t in zip(decoders, tried, strict=True) for o in run(d, t.lines).outcomes]

    def errors_in(tried: Sequence[Trial]) -> Callable[[Calibration], int]:
        return lambda fit: sum(outcome.is_wrong for outcome in outcomes(fit, tried))

    coded = [t._replace(lines=with_special_codes(t.lines, theory)) for t in trials]
    unprepared, prepared = [Trial(t.lines) for t in coded], [t for t in coded if t.papers]
    # Only a whole case has words of its own. The other texts are scraps of many.
    cases = [Trial(trial.lines) for trial in prepared]
    plain = _fuse(Calibration(0.6, 0.5, cutoff), _OF_THE_CASE, errors_in(cases))
    plain = _fuse(plain, _OF_THE_CONTEXT, errors_in(unprepared))
    with_papers = _fuse(plain, _OF_THE_CASE | _OF_THE_CONTEXT, errors_in(prepared))

    # The cases alone have too few errors for a flagger of their own.
    seen = outcomes(replace(plain, misstroke_gain=0.0), unprepared, assess=True)
    seen += outcomes(replace(with_papers, misstroke_gain=0.0), prepared, assess=True)
    seen += outcomes(replace(plain, misstroke_gain=0.0), [Trial(t.lines) for t in trials], True)
    seen = [outcome for outcome in seen if outcome.assessment.evidence]
    evidence = np.array([outcome.assessment.evidence for outcome in seen])
    weights = _logistic_regression(evidence, np.array([float(o.is_wrong) for o in seen]))
    gains = [outcome.assessment.repair_gain for outcome in seen]
    confidences = 1 / (1 + np.exp(evidence @ weights))

    def with_flagger(fit: Calibration) -> Calibration:
        return replace(
            fit,
            doubt_weights=dict(zip(EVIDENCE_KEYS, weights.round(4).tolist(), strict=True)),
            least_confidence=round(float(np.quantile(confidences, BUDGET)), 3),
            misstroke_gain=round(float(np.quantile(gains, 1 - _MISSTROKE_SHARE)), 2),
        )

    return with_flagger(plain), with_flagger(with_papers)


def _fuse(
    fit: Calibration, tried: Mapping[str, Sequence[float]], errors: Callable[[Calibration], int]
) -> Calibration:
    """Each weight goes to the bottom of a parabola, since the lowest count of errors is noise."""
    for name, values in tried.items():
        counts = [errors(replace(fit, **{name: value})) for value in values]
        finer = np.linspace(values[0], values[-1], 31)
        best = finer[np.polyval(np.polyfit(values, counts, 2), finer).argmin()]
        fit = replace(fit, **{name: round(float(best), 2)})
    return fit


def _logistic_regression(features: Floats, labels: Floats) -> Floats:
    """Fit the weights by Newton's method, with a little ridge."""
    weights = np.zeros(features.shape[1])
    for _ in range(20):
        predicted = 1 / (1 + np.exp(-features @ weights))
        gradient = features.T @ (predicted - labels) + weights
        curvature = (features.T * predicted * (1 - predicted)) @ features + np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return weights
