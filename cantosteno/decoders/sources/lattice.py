"""Lists the candidates for each sound, and weighs them by that sound and by the context scorer.

The sound's part is P(syllable | character), lazy sounds and the writer's special codes.
"""

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from math import log10

from cantosteno.decoders.evidence import Candidate, Candidates, Source, Weighing
from cantosteno.decoders.model import Calibration, Model
from cantosteno.decoders.shortlist import shortlist
from cantosteno.lexicon.jyutping import meant_by_lazy, possibly_meant, toneless
from cantosteno.lexicon.meanings import Unit

# Base-10 log probabilities.
LAZY_SOUND = -2.2
_FORGOTTEN_CODE = -2.2
_CONTEXT_FLOOR = -5.0  # The context scorer never saw a court's own words, so its veto is limited.
_CASE_FLOOR = -3.0  # It is limited further where the case knows the character with these sounds.

_RARE_READING = 0.05  # P(syllable | character)
_UNLISTED = Candidate("", 0.0, _CONTEXT_FLOOR, -1)


def context_score(candidate: Candidate, row: Sequence[float]) -> float:
    return row[candidate.column] if candidate.column >= 0 else candidate.prior


def case_score(place: Weighing, character: str) -> float:
    """The context score that counts for a character which the case has put forward."""
    if not (candidates := place.heard.candidates):
        return 0.0
    score = context_score(candidates.all.get(character, _UNLISTED), place.context_scores)
    return max(score, _CASE_FLOOR)


@lru_cache(8)
def _listings(*set_up: Hashable) -> dict[Hashable, Candidates]:
    """By sounds and the codes that bear on them. Hearings that are set up alike share them."""
    return {}


class Lattice(Source):
    """It weighs last, so that it knows which characters the case has put forward."""

    def __init__(
        self,
        model: Model,
        codes: Iterable[Unit],
        domain_characters: frozenset[str],
        lazy_sounds: bool,
    ) -> None:
        self._model = model
        self._unused_codes = set(codes)
        self._used_codes: set[Unit] = set()
        self._domain_characters = domain_characters
        self._lazy_sounds = lazy_sounds
        self._cache: dict[tuple[str, ...], Candidates] = {}
        self._cutoff = model.calibration.context_cutoff
        self._shared = _listings(
            model, model.context_scorer, self._cutoff, domain_characters, lazy_sounds
        )

    def notice(self, unit: Unit) -> None:
        """Once a writer has used a code, the plain syllable is evidence against its character.

        Give it only what a stroke has spelt, and not what the model or an editor chose.
        """
        unit = unit._replace(text=self._model.style.respell_characters(unit.text))
        if unit in self._unused_codes:
            self._unused_codes.remove(unit)
            self._used_codes.add(unit)
            self._cache = {k: v for k, v in self._cache.items() if unit.sounds[0] not in k}

    def candidates(self, sounds: tuple[str, ...]) -> Candidates:
        if sounds not in self._cache:
            meant = possibly_meant(sounds)
            codes = frozenset(unit for unit in self._used_codes if unit.sounds[0] in meant)
            if (sounds, codes) not in self._shared:
                self._shared[sounds, codes] = self._list_candidates(sounds)
            self._cache[sounds] = self._shared[sounds, codes]
        return self._cache[sounds]

    def weigh(self, places: Sequence[Weighing], first: int, fit: Calibration) -> None:
        trust, cutoff = fit.context_weight, self._cutoff
        for place in places[first:]:
            if not (candidates := place.heard.candidates):
                continue
            row, known, weights = place.context_scores, place.weights, {}
            likely = [character for character, at in candidates.prunable if row[at] > cutoff]
            # The order is fixed, so that a tie always goes the same way.
            searched = candidates.certain + likely + sorted(known)
            if len(searched) == 1:  # With no rival, its weight would decide nothing.
                known[searched[0]] = 0.0
                continue
            for character in searched:
                _, weight, prior, column = candidates.all.get(character, _UNLISTED)
                floor = _CASE_FLOOR if character in known else _CONTEXT_FLOOR
                # A context score holds the character's prior, which the n-grams count already.
                score = max(row[column] if column >= 0 else prior, floor) - fit.prior_weight * prior
                weights[character] = known.get(character, 0.0) + weight + trust * score
            place.weights, place.put_forward = weights, known

    def _list_candidates(self, sounds: tuple[str, ...]) -> Candidates:
        readings = self._model.readings
        commonest_first = sorted(sounds, key=lambda s: -sum(r.frequency for r in readings.of(s)))
        syllables = [toneless(sound) for sound in commonest_first]
        listed = [reading for sound in commonest_first for reading in shortlist(readings, sound)]
        listed += [
            r for s in sounds for r in readings.of(s) if r.character in self._domain_characters
        ]
        listed.sort(key=lambda reading: reading.syllable not in syllables)
        total = sum(r.frequency for syllable in syllables for r in readings.of(syllable))
        columns = self._model.context_scorer.shortlists.get(syllables[0], "")

        found: dict[str, Candidate] = {}
        lazy, coded = set(), set()
        for syllable, tone, character, frequency, likelihood in listed:
            if character in found or not (self._lazy_sounds or syllable in syllables):
                continue
            penalty = 0.0
            if syllable not in syllables:
                lazy.add(character)
                penalty = LAZY_SOUND
            prior = log10(frequency / total) + penalty
            if not tone and Unit((syllable,), character) in self._used_codes:
                coded.add(character)
                penalty += _FORGOTTEN_CODE
            weight, column = log10(likelihood) + penalty, columns.find(character)
            found[character] = Candidate(character, weight, max(prior, _CONTEXT_FLOOR), column)

        # The context scorer knows no tones, codes or domains, so it must not veto what they favour.
        respelt = self._model.style.respell_characters
        everything = [c for c in found.values() if respelt(c.character) == c.character]
        own = [c for c in everything if c.character not in lazy]
        narrowed = sounds[0] != toneless(sounds[0])
        certain = own[: 8 if narrowed else 1 + 2 * len(coded)] + [
            c
            for c in own
            if c.character in self._domain_characters or (c.column < 0 and c.prior > self._cutoff)
        ]
        prunable = [
            (c.character, c.column) for c in everything if c.column >= 0 and c not in certain
        ]
        lazy |= self._listed_lazy(syllables[0])
        always = [*dict.fromkeys(c.character for c in certain)]
        return Candidates(found, prunable, always, frozenset(lazy), syllables[0])

    def _listed_lazy(self, heard: str) -> set[str]:
        """The dictionaries list some lazy sounds, such as gok for 國, as rare readings."""
        readings = self._model.readings
        rare = {r.character for r in readings.of(heard) if r.likelihood < _RARE_READING}
        meant = (r for syllable in meant_by_lazy(heard) for r in readings.of(syllable))
        return {r.character for r in meant if r.character in rare and r.likelihood > 0.5}
