"""Proposes briefs for the phrases that save most strokes. The theory file decides."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence, Set
from typing import NamedTuple

from cantosteno.lexicon.briefs.phrases import (
    LONGEST_PHRASE,
    always_goes_on,
    whole_spans,
    word_edges,
)
from cantosteno.lexicon.briefs.rule import briefs_by_rule
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.words import is_word
from cantosteno.steno import Stroke
from cantosteno.text import HAN, fold_variants

_RUN = re.compile(f"[{HAN}]{{2,}}")
_ROUND = 50  # briefs chosen before the savings are counted again
_FEWEST_PLACES = 3
_TEXTS_FOR_EACH_USE = 15  # A phrase must be in one of so many texts, or it is one case's own.
_SEAM_PENALTY = 0.6  # A person remembers a word more easily than the join between two.
_OWN_SPELLING = 0.9  # Of all that sounds like a phrase, at least this share must be spelt as it is.


class _Clause(NamedTuple):
    source: int  # which text it is from
    text: str
    spans: list[tuple[int, int]]  # of the phrases in it that might have a brief


_Places = list[tuple[_Clause, int, int]]


def propose_briefs(
    texts: Sequence[str], words: Container[str], theory: Theory, count: int
) -> Iterator[tuple[Stroke, str, list[str]]]:
    """Additions to the theory, the most useful first. Each text counts equally."""
    clauses, sizes = [*_clauses_of(texts)], [*map(len, texts)]
    sounds = _fit_for_briefs(clauses, len(texts))
    for _, text, spans in clauses:
        spans[:] = [(start, end) for start, end in spans if text[start:end] in sounds]
    taken, briefed, tried = set(theory.entries), set(theory.briefs), set[str]()
    while count:
        worth = {
            phrase: value * (1 if phrase in words or is_word(phrase) else _SEAM_PENALTY)
            for phrase, value in _worth(clauses, sizes, briefed).items()
        }
        chosen: list[str] = []
        for phrase in sorted(worth.keys() - tried, key=lambda phrase: (-worth[phrase], phrase)):
            if len(chosen) == min(_ROUND, count):
                break
            if any(_overlap(phrase, other) for other in chosen):
                continue
            tried.add(phrase)
            for chord in briefs_by_rule(sounds[phrase], theory):
                if chord not in taken and not theory.is_near_a_control(chord):
                    taken.add(chord)
                    chosen.append(phrase)
                    yield chord, phrase, sounds[phrase]
                    break
        if not chosen:
            return
        count -= len(chosen)
        briefed.update(chosen)


def _clauses_of(texts: Sequence[str]) -> Iterator[_Clause]:
    for source, text in enumerate(texts):
        for run in _RUN.findall(text):
            spans = whole_spans(run, word_edges(run))
            yield _Clause(source, run, [(start, end) for start, end in spans if end - start > 1])


def _fit_for_briefs(clauses: Sequence[_Clause], text_count: int) -> dict[str, list[str]]:
    """The sounds of each phrase that recurs, is whole, and is seldom spelt another way."""
    places = defaultdict[str, _Places](list)
    for clause in clauses:
        for start, end in clause.spans:
            places[clause.text[start:end]].append((clause, start, end))
    sounds = {p: pronounce(p) for p, found in places.items() if len(found) >= _FEWEST_PLACES}
    likenesses = {p: (" ".join(its), fold_variants(p)) for p, its in sounds.items() if all(its)}
    alike = Counter[str]()
    for phrase, keys in likenesses.items():
        alike.update(dict.fromkeys(keys, len(places[phrase])))
    return {
        phrase: sounds[phrase]
        for phrase, keys in likenesses.items()
        if len(places[phrase]) >= _OWN_SPELLING * max(alike[key] for key in keys)
        and len({c.source for c, _, _ in places[phrase]}) * _TEXTS_FOR_EACH_USE >= text_count
        and (is_word(phrase) or not _is_fragment(places[phrase]))
    }


def _is_fragment(places: _Places) -> bool:
    before = [clause.text[start - 1 : start] for clause, start, _ in places]
    after = [clause.text[end : end + 1] for clause, _, end in places]
    return always_goes_on(before) or always_goes_on(after)


def _worth(clauses: Sequence[_Clause], sizes: Sequence[int], briefed: Set[str]) -> dict[str, float]:
    """By the strokes that each phrase would save beside those that are `briefed` already."""
    saved, starts = Counter[tuple[str, int]](), {phrase[:2] for phrase in briefed}
    for source, text, spans in clauses:
        before, after = _fewest_strokes(text, briefed, starts) if spans else ([], [])
        for start, end in spans:
            if (saving := after[0] - before[start] - 1 - after[end]) > 0:
                saved[text[start:end], source] += saving
    worth = defaultdict[str, float](float)
    for (phrase, source), strokes in saved.items():
        # The root favours a phrase that every text uses to one text's favourite.
        worth[phrase] += (strokes / sizes[source]) ** 0.8
    return worth


def _fewest_strokes(text: str, briefed: Set[str], starts: Set[str]) -> tuple[list[int], list[int]]:
    """For each place in the text, the fewest strokes for all before it, and for all after it."""
    size, steps = len(text), []
    for start in range(size):
        steps.append((start, start + 1))
        if text[start : start + 2] in starts:
            ends = range(start + 2, min(size, start + LONGEST_PHRASE) + 1)
            steps += [(start, end) for end in ends if text[start:end] in briefed]
    before, after = [0] + [size] * size, [size] * size + [0]
    for start, end in steps:
        before[end] = min(before[end], before[start] + 1)
    for start, end in reversed(steps):
        after[start] = min(after[start], after[end] + 1)
    return before, after


def _overlap(first: str, second: str) -> bool:
    return first in second or second in first or first[0] == second[-1] or first[-1] == second[0]
