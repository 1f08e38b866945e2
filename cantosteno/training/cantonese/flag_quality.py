"""Measures how well the flagger points at errors."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cantosteno.decoders.flags.flagger import BUDGET, Assessment
from cantosteno.text import fold_variants
from cantosteno.training.cantonese.evaluation import Outcome

_CONFIDENCE_BANDS = 10


class FlagQuality(NamedTuple):
    flagged: float  # share of characters, as shipped
    caught: float  # share of errors, as shipped
    caught_in_budget: float
    caught_by_bigrams_in_budget: float
    in_first_five: float  # share of errors whose right character is among five alternatives
    calibration_error: float  # mean gap between confidence and accuracy, over ten bands


def flag_quality(outcomes: Sequence[Outcome]) -> FlagQuality:
    errors = [outcome for outcome in outcomes if outcome.is_wrong]

    def share_of_errors(some: Sequence[Outcome]) -> float:
        return sum(outcome.is_wrong for outcome in some) / max(1, len(errors))

    def caught_in_budget(sureness: Callable[[Assessment], float]) -> float:
        ranked = sorted(outcomes, key=lambda outcome: sureness(outcome.assessment))
        return share_of_errors(ranked[: int(BUDGET * len(outcomes))])

    flagged = [outcome for outcome in outcomes if outcome.assessment.flags]
    gaps = [0.0] * _CONFIDENCE_BANDS
    for outcome in outcomes:
        confidence = outcome.assessment.confidence
        gaps[min(int(confidence * _CONFIDENCE_BANDS), _CONFIDENCE_BANDS - 1)] += confidence - (
            not outcome.is_wrong
        )
    return FlagQuality(
        len(flagged) / len(outcomes),
        share_of_errors(flagged),
        caught_in_budget(lambda seen: seen.confidence - bool(seen.flags)),
        caught_in_budget(lambda seen: seen.juncture),
        share_of_errors([error for error in errors if is_offered(error)]),
        sum(map(abs, gaps)) / len(outcomes),
    )


def is_offered(outcome: Outcome) -> bool:
    """Say whether the right character is among the five that follow the chosen one."""
    return fold_variants(outcome.token.answer) in map(
        fold_variants, outcome.assessment.alternatives[1:6]
    )
