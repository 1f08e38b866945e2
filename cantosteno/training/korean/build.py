"""Builds a Korean model's folder: from a user's own corpus, or the whole shipped one."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cantosteno.correctors.edits import applied
from cantosteno.correctors.korean.markov import MARKOV, count_spacing
from cantosteno.correctors.korean.rules import SYLLABLE_RULES, WORD_RULES, load_rules, save_rules
from cantosteno.correctors.korean.spacing import NETWORK, NetworkSpacer, Spacing
from cantosteno.errors import CantostenoError
from cantosteno.training.cantonese.ngrams import pack_trie
from cantosteno.training.common.pairs import Pair
from cantosteno.training.korean.dictionary import read_dictionary
from cantosteno.training.korean.material import EDITED, KoreanMaterial, read_material
from cantosteno.training.korean.misspelling import as_spaced, misspelt_pairs, read_chat_typos
from cantosteno.training.korean.rules import learn_rules

if TYPE_CHECKING:
    from cantosteno.training.common.fitting import TrainingRun

_SURE_ODDS = 0.3  # Below these log odds, a gap in the training text stays as it was typed.


def build_from_corpus(rows: Sequence[list[str]], output: Path, extended: Path | None) -> list[int]:
    """Rows are triples or pairs. Returns how many syllable rules and word rules were learned."""
    pairs = [(row[1], row[2]) if len(row) == 3 else as_spaced(*row) for row in rows]
    if not any(re.search("[가-힣] ?[가-힣]", spaced) for spaced, _ in pairs):
        raise CantostenoError("the corpus has no Korean text")
    count_spacing([spaced for spaced, _ in pairs], output / MARKOV)
    return _write_rules(pairs, output, extended)


def build_korean(data: Path, output: Path, run: "TrainingRun") -> None:
    """The spacing network, and the paper's three phases."""
    import torch

    from cantosteno.training.korean import spacing
    from cantosteno.training.korean.shrinking import shrink

    torch.manual_seed(0)
    text = spacing.SpacingText(read_material(data))
    odds = spacing.opinions(spacing.train_teacher(text, run), text)
    mended = spacing.mend(text, odds)
    spacing.train_shipped(text, odds, mended, run).export(output / NETWORK)
    shrink(output / NETWORK)
    run.report("learning the spelling rules")
    build_from_material(text.respaced(mended > 0.5), data, output)


def build_speller(
    data: Path,
    dictionary_file: Path,
    output: Path,
    build_binary: Path | None,
    report: Callable[[str], None],
) -> None:
    """Add the default method's models to a folder that has the spacing network."""
    from cantosteno.training.korean import counting, ranking

    if not (output / NETWORK).is_file():
        raise CantostenoError(f"{output} has no {NETWORK}: run `train korean-default` first")
    dictionary, material = read_dictionary(dictionary_file), read_material(data)
    report("spacing the unedited text")
    spacing = Spacing(NetworkSpacer(output / NETWORK))
    for name in material.keys() - EDITED:
        lines, changes = material[name], spacing.changes(material[name], _SURE_ODDS)
        material[name] = [
            applied(line, [change.as_edit(line) for change in its])
            for line, its in zip(lines, changes, strict=True)
        ]
    report("counting")
    counted, held_out = counting.divided(material, read_chat_typos(data / "korean"))
    counting.count_words(counted, dictionary, output)
    counting.count_names(dictionary, output)
    counting.count_ngrams(counted, held_out, output)
    for arpa in sorted(output.glob("*.arpa")):
        arpa.with_suffix(".trie").unlink(missing_ok=True)
        if build_binary:
            pack_trie(build_binary, arpa, arpa.with_suffix(".trie"))
            arpa.unlink()
    report("training the ranker")
    ranking.fit_ranker(*ranking.ranking_examples(held_out, dictionary, output), output)


def build_from_material(rightly_spaced: KoreanMaterial, data: Path, output: Path) -> None:
    count_spacing([line for name in EDITED for line in rightly_spaced[name]], output / MARKOV)
    _write_rules(misspelt_pairs(rightly_spaced, data / "korean"), output, None)


def _write_rules(pairs: Sequence[Pair], output: Path, extended: Path | None) -> list[int]:
    learned = learn_rules(pairs)
    for name, rules in zip((SYLLABLE_RULES, WORD_RULES), learned, strict=True):
        older = list(load_rules(extended / name)) if extended else []
        save_rules({rule[:3]: rule for rule in older + rules}.values(), output / name)
    return [*map(len, learned)]
