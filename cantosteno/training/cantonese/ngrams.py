"""Builds the general n-gram model: a model of each source, mixed, pruned and packed."""

import subprocess
from pathlib import Path

from cantosteno.decoders.estimation.arpa import prune, write_arpa
from cantosteno.decoders.estimation.mixture import HeldOutText, mix
from cantosteno.decoders.estimation.table import NgramTable
from cantosteno.errors import CantostenoError
from cantosteno.training.cantonese.corpus import Corpus

_ORDER = 5
_MOST_NGRAMS = 4_600_000


def estimate_ngrams(corpus: Corpus, arpa: Path) -> dict[str, float]:
    """Write the model, and return each source's share of it."""
    texts = [*corpus.sources.values(), *corpus.held_out.values()]
    table = NgramTable([[sentence.symbols for sentence in text] for text in texts], _ORDER)
    # Real court speech is like no source, so each held-out text is also predicted without its own.
    trials = [
        HeldOutText(text, barred)
        for text, name in enumerate(corpus.held_out, len(corpus.sources))
        for barred in (None, list(corpus.sources).index(name))
    ]
    # Conversation is the only held-out text that people really said, so it counts once more.
    trials.append(HeldOutText(len(corpus.sources) + list(corpus.held_out).index("conversation")))
    mixture = mix(table, len(corpus.sources), trials)
    kept = prune(table, mixture.probabilities, mixture.frequencies, _MOST_NGRAMS)
    write_arpa(arpa, table, mixture.probabilities, kept)
    return dict(zip(corpus.sources, mixture.shares.tolist(), strict=True))


def pack_trie(build_binary: Path, arpa: Path, trie: Path) -> None:
    """Quantise to eight bits and compress the pointers, with KenLM's own tool."""
    options = ["-q", "8", "-b", "8", "-a", "64", "-S", "1G", "trie"]
    result = subprocess.run([build_binary, *options, arpa, trie], capture_output=True, text=True)
    if result.returncode:
        raise CantostenoError(f"{build_binary} failed: {result.stderr.strip()[-500:]}")
