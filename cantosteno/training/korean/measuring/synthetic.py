"""Measures a corrector on made-up slips and made-up names."""

import random
from collections.abc import Iterator, Sequence

from cantosteno.correctors.edits import Corrector
from cantosteno.training.korean.measuring.generated_names import KINDS, named_sentences
from cantosteno.training.korean.measuring.report import accuracy
from cantosteno.training.korean.measuring.typist import SLIPS, mistyped

SLIP_COLUMNS, NAME_COLUMNS = ["words", "sentences"], ["changed"]


def slip_rows(
    corrector: Corrector, right: Sequence[str], seed: int = 0
) -> Iterator[tuple[str, Sequence[float]]]:
    """Accuracy with one slip of each kind in a line, and then with one, two and three of any."""
    dice = random.Random(seed)
    plans = {kind: [[kind] for _ in right] for kind in SLIPS}
    plans |= {f"any {n}": [dice.choices([*SLIPS], k=n) for _ in right] for n in (1, 2, 3)}
    for label, plan in plans.items():
        pairs = [
            (mistyped(line, kinds, dice), line) for line, kinds in zip(right, plan, strict=True)
        ]
        if pairs := [(typed, line) for typed, line in pairs if typed != line]:
            yield label, accuracy([c.text for c in corrector.correct([p[0] for p in pairs])], pairs)


def name_rows(
    corrector: Corrector, count: int, seed: int = 0
) -> Iterator[tuple[str, Sequence[float]]]:
    """The share of names that are respelt, cut, or joined to the word before or after."""
    dice, changed, total = random.Random(seed), 0, 0
    for kind, (share, _) in KINDS.items():
        names, lines = zip(*named_sentences(kind, max(1, round(share * count)), dice), strict=True)
        here = 0
        for name, line, correction in zip(names, lines, corrector.correct(lines), strict=True):
            start = line.index(name)
            end = start + len(name)
            here += any(
                (edit.start < end and start < edit.end)
                or (edit.original.isspace() and (edit.start == end or edit.end == start))
                for edit in correction.edits
            )
        changed, total = changed + here, total + len(lines)
        yield kind, [here / len(lines)]
    yield "all names", [changed / total]
