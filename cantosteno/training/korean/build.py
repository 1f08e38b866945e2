"""Builds a Korean model's folder: from a user's own corpus, or the whole shipped one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cantosteno.correctors.korean.markov import MARKOV, count_spacing
from cantosteno.correctors.korean.rules import SYLLABLE_RULES, WORD_RULES, load_rules, save_rules
from cantosteno.correctors.korean.spacing import NETWORK
from cantosteno.errors import CantostenoError
from cantosteno.training.common.pairs import Pair
from cantosteno.training.korean.material import EDITED, KoreanMaterial, read_material
from cantosteno.training.korean.misspelling import as_spaced, misspelt_pairs
from cantosteno.training.korean.rules import learn_rules

if TYPE_CHECKING:
    from cantosteno.training.common.fitting import TrainingRun


def build_from_corpus(rows: Sequence[list[str]], output: Path, extended: Path | None) -> list[int]:
    """Rows are triples or pairs. Returns how many syllable rules and word rules were learned."""
    pairs = [(row[1], row[2]) if len(row) == 3 else as_spaced(*row) for row in rows]
    if not any(re.search("[가-힣] ?[가-힣]", spaced) for spaced, _ in pairs):
        raise CantostenoError("the corpus has no Korean text")
    count_spacing([spaced for spaced, _ in pairs], output / MARKOV)
    return _write_rules(pairs, output, extended)


def build_korean(data: Path, output: Path, run: "TrainingRun") -> None:
    import torch

    from cantosteno.training.korean import spacing

    torch.manual_seed(0)
    text = spacing.SpacingText(read_material(data))
    odds = spacing.opinions(spacing.train_teacher(text, run), text)
    mended = spacing.mend(text, odds)
    spacing.train_shipped(text, odds, mended, run).export(output / NETWORK)
    run.report("learning the spelling rules")
    build_from_material(text.respaced(mended > 0.5), data, output)


def build_from_material(rightly_spaced: KoreanMaterial, data: Path, output: Path) -> None:
    count_spacing([line for name in EDITED for line in rightly_spaced[name]], output / MARKOV)
    _write_rules(misspelt_pairs(rightly_spaced, data / "korean"), output, None)


def _write_rules(pairs: Sequence[Pair], output: Path, extended: Path | None) -> list[int]:
    learned = learn_rules(pairs)
    for name, rules in zip((SYLLABLE_RULES, WORD_RULES), learned, strict=True):
        older = list(load_rules(extended / name)) if extended else []
        save_rules({rule[:3]: rule for rule in older + rules}.values(), output / name)
    return [*map(len, learned)]
