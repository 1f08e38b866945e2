"""Builds a domain from transcripts. It needs neither a compiler nor torch."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cantosteno.decoders.domain import Domain, DomainHeader, load_domain
from cantosteno.decoders.estimation.arpa import prune, write_arpa
from cantosteno.decoders.estimation.kneser_ney import kneser_ney
from cantosteno.decoders.estimation.table import END, UNKNOWN, NgramTable
from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.model import Model
from cantosteno.errors import CantostenoError
from cantosteno.files import replacing
from cantosteno.lexicon.symbols import to_sentences
from cantosteno.lexicon.theory import Theory
from cantosteno.text import han_only, without_speaker
from cantosteno.training.cantonese.evaluation import line_of, run
from cantosteno.training.cantonese.respelling import respell_by_context

STAGES = 5
_ORDER = 5
_MOST_NGRAMS = 700_000  # A server loads this many from ARPA in about a second.
_FEWEST_CHARACTERS = 500
_MOST_HELD_OUT = 12_000
_UNSEEN_CHARACTERS = 20_000  # among which the unknown word's probability is shared
_LARGEST_SHARE = 0.6  # The end of the same files is more like them than the next hearing will be.
_RELUCTANCE = 1.5  # A court spells more carefully than a forum does.
_TYPICAL = 2.0  # how many times commoner than usual a character must be to be always searched


class DomainGain(NamedTuple):
    characters: int
    held_out: int
    before: float
    after: float


def build_domain(
    lines: Sequence[str], model: Model, path: Path, on_stage: Callable[[str], None]
) -> DomainGain:
    """Write the domain, having tried it on the end of the text with that end left out."""
    on_stage("Bringing the text to the house style")
    spoken = dict.fromkeys(model.style.respell(without_speaker(line)) for line in lines)
    sentences = list(
        to_sentences(respell_by_context(spoken, model.style, model.ngrams, _RELUCTANCE))
    )
    ends = np.cumsum([len(han_only(sentence)) for sentence in sentences])
    total = int(ends[-1]) if sentences else 0
    cut = int(np.searchsorted(ends, total - min(total // 10, _MOST_HELD_OUT)))
    if total < _FEWEST_CHARACTERS or cut == 0:
        raise CantostenoError(
            f"a domain needs at least {_FEWEST_CHARACTERS} Chinese characters in several "
            f"sentences, and these files have {total}"
        )

    on_stage("Counting, less the held-out text")
    with tempfile.TemporaryDirectory() as folder:
        share = fit_share(sentences[:cut], sentences[cut:], model)
        on_stage("Writing a trial domain")
        write_domain(sentences[:cut], share, model, Path(folder, "trial.arpa"))
        trial = load_domain(Path(folder, "trial.arpa"), model)

    on_stage("Decoding the held-out text")
    theory, held_out = Theory.load(), [line_of(sentence) for sentence in sentences[cut:]]

    def accuracy(domain: Domain | None) -> float:
        return run(
            LineDecoder(model, theory, domain=domain, special_codes=False), held_out
        ).accuracy

    before, after = accuracy(None), accuracy(trial)
    on_stage("Counting everything")
    with replacing(path) as unfinished:
        write_domain(sentences, share, model, unfinished)
    return DomainGain(total, total - int(ends[cut - 1]), before, after)


def fit_share(sentences: Sequence[str], held_out: Sequence[str], model: Model) -> float:
    """Find the domain's share of the mixture that best predicts the held-out text."""
    table = NgramTable([sentences, held_out], _ORDER)
    words = table.orders[0].ending_at[table.spans[1]]
    own = np.zeros(len(words))
    for order, probabilities in zip(table.orders, kneser_ney(table, 0), strict=True):
        found = order.ending_at[table.spans[1]]
        own = np.where(found >= 0, probabilities[found], own)
    own[table.counts(0, 0)[words] == 0] /= _UNSEEN_CHARACTERS
    own = own[words > END]

    scores, scorer = [], model.ngrams
    for sentence in held_out:
        state = scorer.start()
        for symbol in sentence:
            scores += scorer.score([state], [symbol])
            state = scorer.advance(state, symbol)
    general = 10 ** np.array(scores)
    shares = np.linspace(0.05, _LARGEST_SHARE, 12)
    return round(float(max(shares, key=lambda s: np.log(s * own + (1 - s) * general).sum())), 2)


def write_domain(sentences: Sequence[str], share: float, model: Model, path: Path) -> None:
    table = NgramTable([sentences], _ORDER)
    probabilities = list(kneser_ney(table, 0))
    probabilities[0][UNKNOWN] /= _UNSEEN_CHARACTERS
    counts = [table.counts(0, level).astype(float) for level in range(_ORDER)]
    kept = prune(table, probabilities, counts, _MOST_NGRAMS)
    header = DomainHeader(share=share, characters=_typical_characters(sentences, model))
    write_arpa(path, table, probabilities, kept, str(header))


def _typical_characters(sentences: Sequence[str], model: Model) -> str:
    usual: Counter[str] = Counter()
    for syllable in model.readings.syllables:
        usual.update({r.character: r.frequency for r in model.readings.of(syllable)})
    counts = Counter(han_only("".join(sentences)))
    per_million = 1e6 / counts.total()
    return "".join(sorted(c for c, n in counts.items() if n * per_million > _TYPICAL * usual[c]))
