"""Fits the weights that join the network's evidence to that of whole words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence

from cantosteno.correctors.chinese.default import ChineseCorrector
from cantosteno.correctors.chinese.evidence import Evidence
from cantosteno.correctors.scripts import foreign_to, only_respells, script_of
from cantosteno.training.common.pairs import Pair

NETWORK_ALONE = {"network_odds": 1.0}
_PULL = 2.0  # towards nothing, for weights that have little to go on


class Choice(NamedTuple):
    candidates: list[Evidence]
    right: int  # counted from 1, or 0 if none of them is right
    overlooked: float  # the chance that one is right although the place is not marked


def choices_in(
    corrector: ChineseCorrector, pairs: Iterable[Pair], overlooked: float
) -> Iterator[Choice]:
    """Nothing may have been trained on the pairs. `overlooked` of their errors are unmarked."""
    han = corrector.vocabulary.han
    for written, right in pairs:
        foreign = foreign_to(script_of(written))
        for window in corrector.cut(written):
            for place, found in corrector.evidence(written[window]).items():
                at = window.start + place
                offered = {
                    han[c]: e
                    for c, e in found.items()
                    if han[c] not in foreign and not only_respells(written, at, han[c])
                }
                if offered:
                    number = [*offered].index(right[at]) + 1 if right[at] in offered else 0
                    yield Choice(
                        [*offered.values()], number, overlooked * (written[at] == right[at])
                    )


def fit_weights(choices: Sequence[Choice]) -> dict[str, float]:
    """Fit a logistic model of each choice, in which leaving the text scores nothing.

    The network's weight stays at 1. Unmarked errors would lower it, and lose its sure corrections.
    """
    if not choices:
        return NETWORK_ALONE
    rows = [torch.tensor(choice.candidates).double() for choice in choices]
    odds = pad_sequence([row[:, 0] for row in rows], batch_first=True, padding_value=-torch.inf)
    from_words = pad_sequence([row[:, 1:] for row in rows], batch_first=True)
    # By candidate, the log chance that the place is marked as it is, if that one is right.
    marking = torch.tensor([[choice.overlooked] for choice in choices]).double().log()
    marking = marking.repeat(1, odds.shape[1] + 1)
    marking[range(len(choices)), [choice.right for choice in choices]] = 0
    weights = torch.zeros_like(from_words[0, 0], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        scores = torch.nn.functional.pad(odds + from_words @ weights, (1, 0))
        total = (scores.logsumexp(1) - (scores + marking).logsumexp(1)).sum()
        total += _PULL * weights.square().sum()
        torch.autograd.backward(total)
        return total

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    fitted = zip(Evidence._fields[1:], weights.tolist(), strict=True)
    return NETWORK_ALONE | {name: round(weight, 3) for name, weight in fitted}
