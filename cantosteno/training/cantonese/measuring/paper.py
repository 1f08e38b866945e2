"""Makes the four tables of Tsou and others (2006), with their model and ours on our data."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from cantosteno.decoders.domain import Domain, load_domain
from cantosteno.decoders.estimation.arpa import write_arpa
from cantosteno.decoders.estimation.table import END, START, Floats, NgramTable
from cantosteno.decoders.lines import LineDecoder
from cantosteno.decoders.model import Calibration, Model
from cantosteno.lexicon.ngrams import NgramScorer
from cantosteno.lexicon.symbols import to_sentences
from cantosteno.lexicon.theory import Theory
from cantosteno.text import read_lines
from cantosteno.training.cantonese.domains import build_domain
from cantosteno.training.cantonese.evaluation import (
    read_evaluation_set,
    run,
    with_special_codes,
)
from cantosteno.training.cantonese.measuring.peers import PEERS, peer_accuracy

_SIZES = (200_000, 350_000, 500_000, 630_000, 730_000, 850_000)
_ORDERS = {"bigram": 2, "trigram": 3}
_GENERAL_FILES = ("hkcancor.tsv", "commonvoice_yue.txt", "tatoeba_yue.txt", "ctcpc.txt.xz")
_SETS = ("dev/conversation.tsv", "dev/legco.tsv", "private/court_later_days.tsv")
_DOMAIN_TEXTS = {
    "legco": "private/hansard.txt.xz",
    "court_later_days": "private/court_earlier_days.txt",
}


class PaperTable(NamedTuple):
    title: str
    columns: list[str]
    rows: dict[str, list[float]]


def paper_tables(
    data: Path, model: Model, theory: Theory, peers: Path | None
) -> Iterator[PaperTable]:
    folder = data / "cantonese"
    sets = {Path(name).stem: read_evaluation_set(folder / name) for name in _SETS}
    rows = [
        row.partition("\t")[0]
        for name in _GENERAL_FILES
        for row in read_lines(folder / "train" / name)
    ]
    general = list(to_sentences(map(model.style.respell, rows)))
    random.Random(0).shuffle(general)
    specific = {name: list(read_lines(folder / path)) for name, path in _DOMAIN_TEXTS.items()}

    @cache
    def baseline(order: int, size: int = _SIZES[-1], domain: str = "") -> Model:
        # A domain's text is made up to the paper's size with general text where it falls short.
        own = list(to_sentences(map(model.style.respell, specific.get(domain, ()))))
        return _papers_model(model, _first(own + general, size), order)

    @cache
    def our_domain(name: str) -> Domain:
        with tempfile.TemporaryDirectory() as scratch:
            build_domain(specific[name], model, Path(scratch, "domain.arpa"), lambda _: None)
            return load_domain(Path(scratch, "domain.arpa"), model)

    def score(scoring: Model, name: str, codes: bool, domain: Domain | None = None) -> float:
        lines = with_special_codes(sets[name], theory) if codes else sets[name]
        decoder = LineDecoder(
            scoring, theory, domain=domain, special_codes=codes, lazy_sounds=scoring is model
        )
        return run(decoder, lines).accuracy

    def compare(
        title: str, names: Sequence[str], conditions: dict[str, tuple[bool, bool]]
    ) -> PaperTable:
        """Measure under each condition, which says whether the domain and the codes apply."""
        table = PaperTable(title, list(names), {})
        for label, (in_domain, codes) in conditions.items():
            for kind, order in _ORDERS.items():
                table.rows[f"paper's {kind}, {label}"] = [
                    score(baseline(order, domain=name if in_domain else ""), name, codes)
                    for name in names
                ]
            table.rows[f"cantosteno, {label}"] = [
                score(model, name, codes, our_domain(name) if in_domain else None) for name in names
            ]
        return table

    yield PaperTable(
        "1. Training characters (paper's trigram)",
        list(sets),
        {f"{size:,}": [score(baseline(3, size), name, False) for name in sets] for size in _SIZES},
    )
    yield compare("2. Domain", list(specific), {"general": (False, False), "domain": (True, False)})
    yield compare(
        "3. Special codes", list(sets), {"no codes": (False, False), "codes": (False, True)}
    )
    yield compare(
        "4. Both", list(specific), {"neither": (False, False), "domain and codes": (True, True)}
    )
    if peers:
        rows_by_peer = {
            peer: [peer_accuracy(peers / peer, lines) for lines in sets.values()] for peer in PEERS
        }
        yield PaperTable("Input methods, no codes", list(sets), rows_by_peer)


def _first(sentences: Sequence[str], characters: int) -> Sequence[str]:
    return sentences[: int(np.searchsorted(np.cumsum([*map(len, sentences)]), characters))]


def _papers_model(ours: Model, sentences: Sequence[str], order: int) -> Model:
    """Give our lexicon and search the paper's language model and no context scorer."""
    table = NgramTable([[s for i, s in enumerate(sentences) if i % 20], sentences[::20]], order)
    model = copy(ours)
    model.calibration = Calibration(context_cutoff=-1e9, character_weight=0, pair_weight=0)
    with tempfile.TemporaryDirectory() as scratch:
        kept = [(table.counts(0, level) > 0) | (level == 0) for level in range(order)]
        write_arpa(Path(scratch, "paper.arpa"), table, list(_weighted_frequencies(table)), kept)
        model.ngrams = NgramScorer(Path(scratch, "paper.arpa"))
    return model


def _weighted_frequencies(table: NgramTable) -> Iterator[Floats]:
    """Mix the relative frequencies of each order, with weights fitted on the second text."""
    below = np.array([1 / len(table.vocabulary)])
    for level, order in enumerate(table.orders):
        counts = table.counts(0, level) * (order.word != START)
        totals = np.bincount(order.context, counts, table.context_count(level))[order.context]
        lower = below[order.suffix]
        own = np.where(totals > 0, counts / np.maximum(totals, 1), lower)
        held_out = table.counts(1, level) * (order.word > END)
        blends = (weight * own + (1 - weight) * lower for weight in np.arange(0.05, 1, 0.05))
        below = max(blends, key=lambda blend: float(held_out @ np.log(blend)))
        yield below
