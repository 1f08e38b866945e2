from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cantosteno.decoders.evidence import FusedScorer
from cantosteno.decoders.search import Beam, BeamSearch, Slot

UNLIMITED = Beam(size=10_000, depth=10_000)
CANDIDATES = [*"法發官觀證正人仁，", "法官", "證人", ""]

slots = st.dictionaries(st.sampled_from(CANDIDATES), st.floats(-3, 0), min_size=1, max_size=3).map(
    lambda weights: Slot([*weights], [*weights.values()])
)
lattices = st.lists(slots, min_size=1, max_size=5)


def searched(scorer, lattice, beam=UNLIMITED):
    search = BeamSearch(scorer, scorer.start(), beam)
    for slot in lattice:
        search.push(slot)
    return search


def every_path(scorer, lattice):
    def score(path):
        chosen = list(zip(lattice, path, strict=True))
        text = "".join(slot.symbols[index] for slot, index in chosen)
        return scorer.score([scorer.start()], [text])[0] + sum(s.weights[i] for s, i in chosen)

    return {path: score(path) for path in product(*(range(len(s.symbols)) for s in lattice))}


@given(lattices)
def test_the_best_path_is_the_best_of_all_paths(model, lattice):
    scores = every_path(model.ngrams, lattice)
    best = tuple(searched(model.ngrams, lattice).best())
    assert scores[best] == pytest.approx(max(scores.values()), abs=1e-4)


@given(lattices)
def test_a_margin_is_how_far_a_candidates_best_path_trails(model, lattice):
    scores = every_path(model.ngrams, lattice)
    for place, margins in enumerate(searched(model.ngrams, lattice).margins()):
        assert len(margins) == len(lattice[place].symbols)
        for candidate, margin in margins.items():
            through = max(score for path, score in scores.items() if path[place] == candidate)
            assert margin == pytest.approx(max(scores.values()) - through, abs=1e-4)


@given(lattices, lattices, lattices)
def test_taking_slots_back_is_as_if_they_never_came(model, kept, undone, later):
    search = searched(model.ngrams, kept + undone, Beam())
    search.truncate(len(kept))
    for slot in later:
        search.push(slot)
    assert search.best() == searched(model.ngrams, kept + later, Beam()).best()


@given(lattices, st.integers(0, 5))
def test_settling_keeps_the_best_path_and_releases_its_columns(model, lattice, count):
    search, count = searched(model.ngrams, lattice), min(count, len(lattice))
    best = search.best()
    search.settle(count)
    assert search.best() == best[count:]
    assert len(search) == len(lattice) - count


@given(st.lists(st.floats(-3, 0), min_size=6, max_size=6))
def test_a_slot_has_other_weights_after_the_symbols_that_it_joins(model, weights):
    scorer = FusedScorer(model.ngrams, [], model.calibration)
    first, usual, after_one = Slot("法發", weights[:2]), weights[2:4], weights[4:]
    scores = {
        path: score
        for at, second in enumerate([after_one, usual])
        for path, score in every_path(scorer, [first, Slot("官觀", second)]).items()
        if path[0] == at
    }
    best = searched(scorer, [first, Slot("官觀", usual, joins={"法": after_one})]).best()
    assert scores[tuple(best)] == pytest.approx(max(scores.values()), abs=1e-4)


def test_paths_that_reach_one_state_merge(model):
    lattice = [Slot(["法", "發"], [0, 0]), Slot(["。"], [0]), Slot(["證", "正"], [0, 0])]
    search = searched(model.ngrams, lattice, Beam(size=2, depth=100))
    # Unmerged, the two spellings before the full stop would fill the beam and push one out.
    assert [len(margins) for margins in search.margins()] == [2, 1, 2]
