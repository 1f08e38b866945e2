"""Adjusts a character's weight by the character before it, where two sources disagree.

The context scorer weighs each place alone, so neighbours could take their halves from different
words, as 慈線 does from 慈善 and 黐線. It has also never seen the case's own words, and counts
against them in both places. The case's text, in turn, may often have misspelt a name that has
since been taught.
"""

from collections.abc import Iterable
from itertools import product
from operator import add

from cantosteno.decoders.evidence import Weighing
from cantosteno.decoders.model import Calibration
from cantosteno.decoders.sources.case_text import CaseText
from cantosteno.decoders.sources.glossary import SHORT_NAME_BONUS
from cantosteno.decoders.sources.lattice import case_score
from cantosteno.lexicon.words import is_word

# Base-10 logarithms.
_TOLERATED = 0.5  # The n-grams judge a pair too, so the scorer only objects to a bad one.
_STRONGEST_OBJECTION = -3.0
_SURE = -0.04  # a context score of more than nine in ten
_WORD_FLOOR = -1.0  # the lowest context score for a character in one of the case's words

Joins = dict[str, list[float]]


def joins_between(
    before: Weighing, place: Weighing, case_text: CaseText, fit: Calibration
) -> Joins:
    """The weights of this place's characters, after those characters that change them."""
    joins = _objections(before, place, fit) if len(before.weights) > 1 else {}
    for left, right in place.words:
        excess = _excess(before, left) + _excess(place, right)
        weights = joins.setdefault(left, [*place.weights.values()])
        weights[[*place.weights].index(right)] = place.weights[right] + fit.context_weight * excess
    for pairing in place.pairings:
        for left in _spellings(before):
            changes = [pairing(left, right) for right in place.weights]
            if any(changes):
                joins[left] = list(map(add, joins.get(left, place.weights.values()), changes))
    if place.titled_bonus > SHORT_NAME_BONUS and (word := _word_ending_at(before, place)):
        weights = joins.setdefault(word[0], [*place.weights.values()])
        weights[[*place.weights].index(word[1])] += place.titled_bonus - SHORT_NAME_BONUS
    if before.bonuses or place.bonuses:
        for left, shortfalls in _shortfalls(before, place, case_text, fit).items():
            joins[left] = list(map(add, joins.get(left, place.weights.values()), shortfalls))
    return joins


def _spellings(place: Weighing) -> list[str]:
    return [*place.weights] or [place.heard.symbols[-1:]]


def _word_ending_at(before: Weighing, place: Weighing) -> str:
    """A word that the context scorer is sure of.

    It gains what a surname does for being rare, so that 因為醫生 does not become 因韋醫生.
    """
    word = _sure_of(before) + _sure_of(place)
    return word if len(word) == 2 and word[1] not in place.bonuses and is_word(word) else ""


def _sure_of(place: Weighing) -> str:
    if not place.heard.candidates:
        return place.heard.symbols[-1:]
    return next((c for c in place.weights if case_score(place, c) > _SURE), "")


def _shortfalls(before: Weighing, place: Weighing, case_text: CaseText, fit: Calibration) -> Joins:
    """What each pair needs, for the case's text to say as much for a name as for any rival."""
    lefts, rights = _spellings(before), [*place.weights]
    if not (said := case_text.follow(lefts, rights, fit)):
        return {}
    gains = dict(zip(product(lefts, rights), said, strict=True))

    def standing_for(character: str, at: Weighing) -> Iterable[str]:
        return at.weights if at.bonuses.get(character, 0) >= SHORT_NAME_BONUS else [character]

    def shortfall(left: str, right: str) -> float:
        pairs = product(standing_for(left, before), standing_for(right, place))
        return max(gains[pair] for pair in pairs) - gains[left, right]

    return {left: [shortfall(left, right) for right in rights] for left in lefts}


def _objections(before: Weighing, place: Weighing, fit: Calibration) -> Joins:
    if len(place.weights) < 2 or not place.context_joins:
        return {}
    assert before.heard.candidates
    assert place.heard.candidates
    lefts, rights = before.heard.candidates.all, place.heard.candidates.all
    likeliest, changes = place.context_joins
    joins = {}
    for left in before.weights:
        if left in lefts and lefts[left].column in likeliest:
            row, weights = likeliest.index(lefts[left].column), []
            spared = place.put_forward if left in before.put_forward else ()
            for right, weight in place.weights.items():
                if right in rights and right not in spared and rights[right].column >= 0:
                    change = changes.item(row, rights[right].column) + _TOLERATED
                    if change < 0:
                        weight += fit.context_weight * max(change, _STRONGEST_OBJECTION)
                weights.append(weight)
            joins[left] = weights
    return joins


def _excess(place: Weighing, character: str) -> float:
    """How far below the floor the scorer has put this character."""
    return max(0.0, _WORD_FLOOR - case_score(place, character))
