import random

import kenlm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantosteno.decoders.estimation.arpa import prune, write_arpa
from cantosteno.decoders.estimation.kneser_ney import kneser_ney
from cantosteno.decoders.estimation.mixture import HeldOutText, mix
from cantosteno.decoders.estimation.table import NgramTable
from cantosteno.lexicon.ngrams import NgramScorer

ALPHABET = "甲乙丙丁戊"
sentences = st.lists(st.text(ALPHABET, min_size=1, max_size=12), min_size=1, max_size=40)


def estimated(text, order, path, limit=10**6):
    table = NgramTable([text], order)
    probabilities = list(kneser_ney(table, 0))
    counts = [table.counts(0, level).astype(float) for level in range(order)]
    write_arpa(path, table, probabilities, prune(table, probabilities, counts, limit))
    return table


def rows_of(arpa):
    rows = (line.split("\t") for line in arpa.read_text("utf-8").splitlines() if "\t" in line)
    return {ngram: [float(score), *map(float, backoff)] for score, ngram, *backoff in rows}


def test_the_estimator_agrees_with_lmplz(request, tmp_path):
    data = request.path.parents[1] / "data"  # random letters, and what `lmplz -o 3` made of them
    estimated((data / "lmplz-input.txt").read_text().replace(" ", "").split(), 3, tmp_path / "ours")
    ours, theirs = rows_of(tmp_path / "ours"), rows_of(data / "lmplz-output.arpa")
    assert ours.keys() == theirs.keys()
    del theirs["<s>"][0], ours["<s>"][0]  # It is never predicted, so any score will do.
    for ngram, scores in theirs.items():
        assert ours[ngram] == pytest.approx(scores, abs=1e-4), ngram


@given(text=sentences, context=st.text(ALPHABET, max_size=4), limit=st.integers(1, 200))
def test_a_pruned_model_still_sums_to_one(tmp_path_factory, text, context, limit):
    path = tmp_path_factory.getbasetemp() / "sums.arpa"
    table = estimated([*text, ALPHABET], 4, path, limit)
    scorer = NgramScorer(path)
    state, model = scorer.advance(scorer.start(), context), kenlm.Model(str(path))
    words = [word for word in table.vocabulary if word != "<s>"]
    total = sum(10 ** model.BaseScore(state, word, kenlm.State()) for word in words)
    assert total == pytest.approx(1, abs=1e-3)


def test_mixing_favours_the_source_that_is_like_the_held_out_text():
    dice = random.Random(0)

    def text(weights):
        return ["".join(dice.choices(ALPHABET, weights, k=10)) for _ in range(200)]

    like, unlike = [9, 5, 1, 1, 1], [1, 1, 1, 5, 9]
    table = NgramTable([text(unlike), text(like), text(like)], 2)
    shares = mix(table, 2, [HeldOutText(2)]).shares
    assert shares[1] > 0.8
    assert np.sum(shares) == pytest.approx(1)
