"""The noisy-channel speller: it searches where a line is surprising, and ranks what it finds."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from cantosteno.correctors.edits import MOST_ALTERNATIVES, SuggestedEdit
from cantosteno.correctors.korean.draft import Draft, respells
from cantosteno.correctors.korean.hangul import FIRST_SYLLABLE, symbols_of
from cantosteno.correctors.korean.language import CONTEXT, SPACE, framed, looks_careful
from cantosteno.correctors.korean.lexicon import Lexicon
from cantosteno.correctors.korean.names import NameRecogniser
from cantosteno.correctors.korean.spelling.endings import wrong_endings
from cantosteno.correctors.korean.spelling.familiar import familiar_mistakes
from cantosteno.correctors.korean.spelling.ranker import (
    HANGUL_WORD,
    Candidate,
    Ranker,
    candidates,
    name_lead,
    word_around,
)
from cantosteno.correctors.korean.spelling.search import LEAST_LEAD, RespellingSearch, ScoredLine
from cantosteno.lexicon.ngrams import NgramScorer

# What a right reading is expected to cost: for a word's first syllable, a later one, and the rest.
_USUAL_SURPRISE = 1.7, 1.1, 0.6
_NOISE = 4.0  # Where the mean surprise is higher, the text is no Korean and the search is futile.
# What is typed five times running is meant, and would be searched at every letter.
_REPEATED, _FEW_PLACES = re.compile(r"(.{1,12}?)\1{4,}"), 12
_CHEAPEST_SLIP = 2.0
# The lead that a path needs in a known word, by how often edited text has that word.
_FLOORS = 0.5, 1.3, 1.8, 2.3
# The confidence that an edit needs, and that a drastic one needs.
_LEAST_CHANCES, _LEAST_IF_CAREFUL = (0.4, 0.8), (0.6, 0.9)
_LEAST_ALTERNATIVE = 0.02
_NAME_MARGIN, _FAMILIAR_COST, _ENDING_COST = 1.0, -1.0, 1.0


class Proposer:
    def __init__(self, model: NgramScorer, lexicon: Lexicon, names: NameRecogniser) -> None:
        self._model, self._lexicon, self._names = model, lexicon, names
        self._search = RespellingSearch(model)

    def proposals(self, drafts: Sequence[Draft]) -> Iterator[list[Candidate]]:
        framings = [framed(draft.text) for draft in drafts]
        scores = [*map(self._model.score_each, framings)]
        hopes = _hopes(framings, scores)
        for draft, symbols, its_scores, its_hopes in zip(
            drafts, framings, scores, hopes, strict=True
        ):
            floors = dict(self._floors(symbols, its_hopes))
            for repeated in _REPEATED.finditer(symbols) if len(floors) > _FEW_PLACES else ():
                for place in range(*repeated.span()):
                    floors.pop(place, None)
            doubtful = {place + 1 for place in draft.added_spaces()} if floors else set()
            line = ScoredLine(symbols, its_scores, its_hopes, floors, doubtful)
            paths = [*self._search.paths(line)]
            yield (
                [*candidates(draft.text, line, paths, self._lexicon, self._names)] if paths else []
            )

    def _floors(self, symbols: str, hopes: list[float]) -> Iterator[tuple[int, float]]:
        """The places worth searching from: in a word, and at the space after it."""
        for word in HANGUL_WORD.finditer(symbols):
            start, end = word.span()
            most = max(hopes[start : end + 1]) - _CHEAPEST_SLIP
            if most > LEAST_LEAD and most > (floor := self._floor(word[0])):
                for place in range(start, end + 1):
                    if hopes[place] - _CHEAPEST_SLIP > floor:
                        yield place, floor

    def _floor(self, word: str) -> float:
        if edited := self._lexicon.edited(word):
            return _FLOORS[edited]
        return _FLOORS[0] if self._lexicon.facts(word).is_known else LEAST_LEAD


def _hopes(framings: list[str], scores: list[list[float]]) -> Iterator[list[float]]:
    """From each place, the most by which the next few symbols are more surprising than is usual."""
    margin = [0.0] * (CONTEXT + 1)
    is_hangul = symbols_of("".join(its + SPACE * len(margin) for its in framings)) >= FIRST_SYLLABLE
    first, later, other = _USUAL_SURPRISE
    usual = np.where(is_hangul, np.where(np.roll(is_hangul, 1), later, first), other)
    surprise = -np.fromiter(chain.from_iterable(its + margin for its in scores), float)
    excess = surprise - usual
    total, hopes = np.zeros((2, len(excess)))
    for ahead in range(CONTEXT + 1):
        total += np.roll(excess, -ahead)
        hopes = np.maximum(hopes, total)
    around = range(-len(margin), len(margin) + 1)
    hopes[sum(np.roll(surprise, step) for step in around) > _NOISE * len(around)] = 0
    starts = accumulate((len(its) + len(margin) for its in scores), initial=0)
    for start, its in zip(starts, scores, strict=False):
        yield hopes[start : start + len(its) + 1].tolist()


class Speller:
    def __init__(
        self, model: NgramScorer, lexicon: Lexicon, names: NameRecogniser, ranker: Ranker
    ) -> None:
        self._lexicon, self._names, self._ranker = lexicon, names, ranker
        self._proposer = Proposer(model, lexicon, names)

    def familiar(self, drafts: Sequence[Draft]) -> Iterator[list[SuggestedEdit]]:
        for draft in drafts:
            yield self._outside_names(draft, familiar_mistakes(draft.text), _FAMILIAR_COST)

    def endings(self, drafts: Sequence[Draft]) -> Iterator[list[SuggestedEdit]]:
        for draft in drafts:
            yield self._outside_names(draft, wrong_endings(draft.text, self._lexicon), _ENDING_COST)

    def _outside_names(
        self, draft: Draft, edits: Iterable[SuggestedEdit], cost: float
    ) -> list[SuggestedEdit]:
        found = [
            Candidate(edit, name_lead(draft.text, edit, self._names) + cost, [])
            for edit in sorted(edits, key=lambda edit: edit.start)
        ]
        return [c.edit for c in _clear_of_earlier(draft, found) if c.name_lead < -_NAME_MARGIN]

    def searched(self, drafts: Sequence[Draft]) -> Iterator[list[SuggestedEdit]]:
        for draft, found in zip(drafts, self._proposer.proposals(drafts), strict=True):
            yield self._chosen(draft.text, _clear_of_earlier(draft, found)) if found else []

    def _chosen(self, line: str, found: list[Candidate]) -> list[SuggestedEdit]:
        """The likeliest first. One that comes near a likelier one can only be its alternative."""
        chances = self._ranker.chances([candidate.features for candidate in found]).tolist()
        least = _LEAST_IF_CAREFUL if looks_careful(line) else _LEAST_CHANCES
        chosen: list[SuggestedEdit] = []
        owners: dict[int, SuggestedEdit] = {}
        for chance, candidate in sorted(
            zip(chances, found, strict=True), key=lambda pair: -pair[0]
        ):
            edit = replace(candidate.edit, confidence=round(chance, 4))
            if owner := next(filter(None, map(owners.get, range(edit.start, edit.end + 1))), None):
                is_rival = (edit.start, edit.end) == (owner.start, owner.end)
                if is_rival and chance > _LEAST_ALTERNATIVE:
                    owner.alternatives = [*owner.alternatives, edit.replacement][:MOST_ALTERNATIVES]
            elif chance > least[candidate.is_drastic]:
                owners |= dict.fromkeys(range(edit.start - 1, edit.end + 2), edit)
                word = _word_at(line, edit)
                if candidate.name_lead < -_NAME_MARGIN and not self._lexicon.is_polite_verb(word):
                    chosen.append(edit)
        return sorted(chosen, key=lambda edit: edit.start)


def _clear_of_earlier(draft: Draft, found: list[Candidate]) -> list[Candidate]:
    """A letter is changed once at most, and a word that a user's own rule wrote stands."""
    if not (found and draft.is_respelt):
        return found
    written = {
        place
        for start, edit in draft.placed_edits()
        if respells(edit)
        for place in range(start, start + len(edit.replacement))
    }
    return [
        c
        for c in found
        if written.isdisjoint(range(c.edit.start, c.edit.end))
        and _word_at(draft.text, c.edit) not in draft.own_words
    ]


def _word_at(line: str, edit: SuggestedEdit) -> str:
    return line[slice(*word_around(line, edit.start, edit.end))]
