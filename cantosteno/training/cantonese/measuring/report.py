"""Works out the figures that `cantosteno evaluate cantonese` prints for one evaluation set."""

from collections.abc import Sequence

from cantosteno.decoders.domain import Domain
from cantosteno.decoders.flags.flagger import BUDGET
from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.model import Model
from cantosteno.decoders.papers.study import Study
from cantosteno.lexicon.theory import Theory
from cantosteno.training.cantonese import evaluation
from cantosteno.training.cantonese.evaluation import EvaluationLine, EvaluationResult
from cantosteno.training.cantonese.flag_quality import flag_quality, is_offered

_LAZY_RATE = 0.2
_MISSTROKE_RATE = 0.02


class EvaluationReport:
    def __init__(
        self,
        lines: Sequence[EvaluationLine],
        model: Model,
        theory: Theory,
        domain: Domain,
        papers: Study | None = None,
    ) -> None:
        self._lines = lines
        self._model = model
        self._theory = theory
        self._domain = domain
        self._papers = papers

    def clean(self) -> dict[str, float]:
        plain = self._run(self._lines)
        coded = self._run(evaluation.with_special_codes(self._lines, self._theory), codes=True)
        rows = {
            "accuracy, no special codes": plain.accuracy,
            "accuracy, special codes": coded.accuracy,
        }
        for label, result in ("no codes", plain), ("codes", coded):
            quality = flag_quality(result.outcomes)
            rows |= {
                f"{label}: characters flagged": quality.flagged,
                f"{label}: errors flagged": quality.caught,
                f"{label}: errors caught by flagging {BUDGET:.0%}": quality.caught_in_budget,
                f"{label}: the same by the bigram measure": quality.caught_by_bigrams_in_budget,
                f"{label}: errors put right by one of five alternatives": quality.in_first_five,
                f"{label}: calibration error of the confidence": quality.calibration_error,
            }
        return rows

    def noisy(self) -> dict[str, float]:
        readings = self._model.readings
        lazy = evaluation.with_lazy_sounds(self._lines, readings, _LAZY_RATE)
        slipped = self._run(
            evaluation.with_misstrokes(self._lines, self._theory, readings, _MISSTROKE_RATE)
        )
        clean = [token for line in self._lines for token in line if token.answer]
        slips = [
            o
            for o, token in zip(slipped.outcomes, clean, strict=True)
            if o.token != token and o.is_wrong
        ]
        false_alarms = ["misstroke" in o.assessment.flags for o in self._run(self._lines).outcomes]
        return {
            "clean input, lazy alternatives off": self._run(
                self._lines, lazy_sounds=False
            ).accuracy,
            "lazy input, lazy alternatives off": self._run(lazy, lazy_sounds=False).accuracy,
            "lazy input": self._run(lazy).accuracy,
            f"{_MISSTROKE_RATE:.0%} misstrokes": slipped.accuracy,
            "misstrokes flagged": _share([bool(slip.assessment.flags) for slip in slips]),
            "misstrokes with the repair offered": _share([is_offered(slip) for slip in slips]),
            "clean characters flagged as misstrokes": _share(false_alarms),
        }

    def _run(
        self, lines: Sequence[EvaluationLine], codes: bool = False, lazy_sounds: bool = True
    ) -> EvaluationResult:
        decoder = LineDecoder(
            self._model,
            self._theory,
            domain=self._domain,
            special_codes=codes,
            lazy_sounds=lazy_sounds,
            papers=self._papers,
            assess=True,
        )
        return evaluation.run(decoder, lines)


def _share(truths: Sequence[bool]) -> float:
    return sum(truths) / max(1, len(truths))
