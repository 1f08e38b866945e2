"""Says how sure the decoder is of each character, what else it might be, and what to check."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import compress
from math import exp, inf, log10
from operator import add
from typing import Any, NamedTuple

from cantosteno.decoders.decoder import Decoder
from cantosteno.decoders.evidence import Weighing
from cantosteno.decoders.flags.harm import changes_meaning
from cantosteno.decoders.names import NAME_LENGTH, TITLES
from cantosteno.decoders.sources.glossary import NAME_BONUS, SHORT_NAME_BONUS
from cantosteno.decoders.sources.lattice import context_score
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.words import is_word
from cantosteno.text import Flag, han_only

ALTERNATIVES = 8  # the chosen character among them
_SOFTENING = 1.5  # The fused scores count some evidence twice, so their odds are too steep.
_NO_JUNCTURE = 1.0  # the measure assumed beside punctuation
_COMMON = -1.3  # a character that has a twentieth of its syllable
_REPAIRS_PER_SYLLABLE = 4
_REPAIRS_IN_CONTEXT = 5
_LOOK_AHEAD, _LOOK_BACK = 2, 6

BUDGET = 0.06  # the share of characters that an editor can look at
_AIMED_AT = 0.97 * BUDGET
_ADAPTATION = 0.025  # The bar follows the last two thousand or so characters.
_LOWEST_BAR, _HIGHEST_BAR = 0.02, 0.5  # Easy speech gets fewer flags, and hard speech more.
_HARM = 3.0  # how many other mistakes one that changes the meaning counts for
_LIVE_RIVAL = 3.5  # how far behind it may be
_LEAST_LEAD, _MOST_LEAD = -3.0, 4.0


class Evidence(NamedTuple):
    """What the confidence is computed from. All are base-10 logarithms."""

    odds_against: float  # of every other path through this place
    neighbour_odds_against: float
    context_doubt: float
    context_score: float
    left_juncture: float  # the bigram measure
    right_juncture: float
    ngram_score: float
    next_ngram_score: float
    prior: float
    far_odds_against: float
    times_seen: float  # in the case's text, beside either of its neighbours
    in_a_word: float  # 1 or 0
    rival_in_a_word: float
    has_rival: float
    ngram_lead: float  # over the nearest rival
    case_lead: float  # likewise. A lead that comes from the case's text may only repeat a mistake.
    constant: float = 1.0


# The keys under which model.json stores the weight of each piece of evidence, in order.
EVIDENCE_KEYS = tuple(name.replace("context_", "preview_") for name in Evidence._fields)


class Assessment(NamedTuple):
    confidence: float = 1.0
    alternatives: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    evidence: Evidence | None = None
    repair_gain: float = 0.0
    juncture: float = inf  # the bigram measure with the character before, where there is one


# Ranking the alternatives costs much, and most of a live tail's are never stored.
Provisional = tuple[Assessment, Callable[[], tuple[str, ...]]]

_CERTAIN: Provisional = Assessment(), tuple


class _Path(NamedTuple):
    """The best path through the open places, by place."""

    states: list[Any]  # the scorer's, before each
    scores: list[float]
    margins: list[dict[int, float]]
    odds: list[float]
    junctures: list[float]  # before each, and after the last
    in_names: dict[int, str]  # how a name would spell it
    text: str  # a character for each place, with one more at each end
    before: str  # the end of the settled text


class Flagger:
    """`near` gives the syllables that are one key away from a syllable."""

    def __init__(self, decoder: Decoder, near: Callable[[str], Sequence[str]]) -> None:
        self.decoder = decoder
        self._near = cache(lambda sound: tuple(near(toneless(sound))))
        # The same place is assessed after each stroke for as long as it is in the tail.
        self._fit_repairs = lru_cache(32)(self._fit_repairs_afresh)
        self._repair = lru_cache(32)(self._repair_afresh)
        self._step = lru_cache(32)(self._step_afresh)
        self._juncture = lru_cache(32)(self._juncture_afresh)
        self._calibration = decoder.calibration
        self._bar = 1 - self._calibration.least_confidence  # the risk that earns a flag
        self._bigrams, self._names = decoder.model.bigrams, decoder.model.names
        self._weights = list[float]()

    def twin(self) -> "Flagger":
        """For a twin of its decoder, which `decoder` then gives."""
        twin = copy.copy(self)
        twin.decoder = self.decoder.twin()
        return twin

    def note_settled(self, is_flagged: bool) -> None:
        """Call for each character in turn. It keeps the flags within what an editor can check."""
        bar = self._bar * exp(_ADAPTATION * (is_flagged - _AIMED_AT))
        self._bar = min(max(bar, _LOWEST_BAR), _HIGHEST_BAR)

    def reassess(self, at_places: Iterable[int]) -> Iterator[Assessment]:
        """As `assess`, for a few of the open places."""
        path = self._survey()
        for at in at_places:
            seen, offer = self._assess(self.decoder.places[at], at, path)
            yield seen._replace(alternatives=offer())

    def assess(self) -> list[Assessment]:
        """One assessment for each of the decoder's open places."""
        return [seen._replace(alternatives=offer()) for seen, offer in self.assess_provisionally()]

    def assess_provisionally(self) -> list[Provisional]:
        """Each with a function in place of its alternatives. Later strokes do not affect it."""
        path = self._survey()
        return [
            self._assess(place, at, path) if place.heard.candidates else _CERTAIN
            for at, place in enumerate(self.decoder.places)
        ]

    def suggest(self, syllables: Sequence[str]) -> tuple[str, ...]:
        """What an untranslatable stroke after the tail might be, given the syllables near it."""
        decoder = self.decoder
        state = decoder.language.advance(decoder.state, "".join(decoder.path))
        return self._offered([c for _, c, _ in self._fit_repairs(tuple(syllables), state)])

    def _survey(self) -> _Path:
        decoder = self.decoder
        self._calibration = decoder.calibration
        self._weights = [self._calibration.doubt_weights.get(name, 0.0) for name in EVIDENCE_KEYS]
        states, scores, margins = [decoder.state], [], decoder.search.margins()
        for symbols in decoder.path:
            score, state = self._step(states[-1], symbols)
            scores.append(score)
            states.append(state)
        odds = list(map(_odds_against, margins, decoder.choices))

        # One character for each place, so that positions in it are positions in the tail.
        before = [*decoder.context][-_LOOK_BACK:]
        text = "".join([s[-1:] or "·" for s in [h.symbols for h in before] + decoder.path])
        everything = before + [place.heard for place in decoder.places]
        syllables = [h.inputs[0] if h.unit.sounds and h.inputs else "" for h in everything]
        found = self._names.find(syllables, text, max(0, len(before) + 1 - NAME_LENGTH))
        in_names = {at - len(before): spellings for at, spellings in found}
        pairs = [text[max(0, at - 1) : at + 1] for at in range(len(before), len(text) + 1)]
        junctures, edged = [*map(self._juncture, pairs)], f"·{text}·"[len(before) :]
        return _Path(states, scores, margins, odds, junctures, in_names, edged, text[: len(before)])

    def _assess(self, place: Weighing, at: int, path: _Path) -> Provisional:
        assert place.heard.candidates
        character, *following = self.decoder.path[at : at + 1 + _LOOK_AHEAD]
        in_context = prior = -4.0  # unless it is listed; the glossary may have brought it in
        if candidate := place.heard.candidates.all.get(character):
            in_context, prior = (
                min(context_score(candidate, place.context_scores), 0.0),
                candidate.prior,
            )
        left, right = path.text[at], path.text[at + 2]
        searched, margins = self.decoder.slots[at].symbols, path.margins[at]
        others = sorted((margins[i], searched[i]) for i in margins if searched[i] != character)
        rivals = [rival for margin, rival in others if margin < _LIVE_RIVAL]
        leads = _MOST_LEAD, 0.0
        if others:
            pair, onward = (character, others[0][1]), "".join(following)
            leads = (
                self._ngram_lead(pair, path.states[at], onward),
                self._case_lead(pair, left, right),
            )
        seen = self.decoder.glossary.case_text.times_seen
        times = seen(left, character) + seen(character, right)
        evidence = Evidence(
            path.odds[at],
            max([-3.0, *path.odds[max(0, at - 1) : at], *path.odds[at + 1 : at + 2]]),
            log10(1.001 - 10**in_context),
            max(in_context, -4.0),
            _bounded(path.junctures[at]),
            _bounded(path.junctures[at + 1]),
            max(path.scores[at], -6.0),
            max(path.scores[at + 1], -6.0) if following else -1.5,
            max(prior, -4.0),
            max([-3.0, *path.odds[max(0, at - 2) : max(0, at - 1)], *path.odds[at + 2 : at + 3]]),
            log10(1 + min(times, 30)),
            float(is_word(left + character) or is_word(character + right)),
            float(any(is_word(left + rival) or is_word(rival + right) for rival in rivals[:2])),
            float(bool(rivals)),
            *leads,
        )
        confidence = 1 / (1 + exp(sum(map(float.__mul__, self._weights, evidence))))
        repair, gain, as_a_name = "", 0.0, ""
        bonus = place.bonuses.get(character, 0.0)
        if bonus >= NAME_BONUS:  # Two names of the case may sound alike.
            confidence = 1 / sum(other >= NAME_BONUS for other in place.bonuses.values())
        elif bonus and prior > _COMMON:  # One 賣 put right does not make the next 買 certain.
            confidence = min(confidence, 10**in_context)
        elif not bonus:
            fit = sum(path.scores[at : at + 1 + _LOOK_AHEAD])
            near = self._near(place.heard.unit.sounds[0])
            repair, gain = self._repair(near, path.states[at], "".join(following), fit)
            as_a_name = path.in_names.get(at, "")
            if place.bonuses:
                overruled = (c for c, b in place.bonuses.items() if b >= SHORT_NAME_BONUS)
                as_a_name = "".join(overruled) + as_a_name
        if 0 < bonus < NAME_BONUS:
            # The bonus may have pushed the word out of the beam, so its margin is no guide.
            outweighed = (rival for rival in searched if rival != character)
            before, after = path.before + path.text[1 : at + 1], path.text[at + 2 :]
            as_a_name = self._names.word_before_title(before, outweighed, after)
            if after.startswith(TITLES):  # Nothing that was taught chose among these surnames.
                as_a_name += "".join(
                    c for c, b in place.bonuses.items() if b == bonus and c != character
                )

        harmful = [rival for rival in rivals[:2] if changes_meaning(character, rival)]
        reasons: dict[Flag, bool] = {
            "doubt": 1 - confidence > self._bar,
            "meaning": bool(harmful) and _HARM * (1 - confidence) > self._bar,
            "lazy": character in place.heard.candidates.lazy and not bonus,
            "misstroke": gain > self._calibration.misstroke_gain,
            "name": bool(as_a_name),
        }
        flags = tuple(compress(reasons, reasons.values()))
        first = [character, *repair * reasons["misstroke"], *as_a_name]
        forward = self.decoder.search.forward_scores(at)
        return (
            Assessment(confidence, (), flags, evidence, gain, path.junctures[at]),
            partial(self._rank, first, place, margins, forward),
        )

    def _ngram_lead(self, pair: tuple[str, str], state: Any, following: str) -> float:
        chosen, rival = self.decoder.language.score([state], [c + following for c in pair])
        return min(max(chosen - rival, _LEAST_LEAD), _MOST_LEAD)

    def _case_lead(self, pair: tuple[str, str], left: str, right: str) -> float:
        follow, fit = self.decoder.glossary.case_text.follow, self._calibration
        gains = [*map(add, follow([left], pair, fit), follow(pair, [right], fit))]
        return gains[0] - gains[1] if gains else 0.0

    def _offered(self, ranked: list[str]) -> tuple[str, ...]:
        style = self.decoder.style
        spelt = map(style.respell_characters, ranked) if style else ranked
        return tuple(dict.fromkeys(spelt))[:ALTERNATIVES]

    def _step_afresh(self, state: Any, symbols: str) -> tuple[float, Any]:
        scorer = self.decoder.language
        return scorer.score([state], [symbols])[0], scorer.advance(state, symbols)

    def _juncture_afresh(self, pair: str) -> float:
        return self._bigrams.measure(*pair) if len(han_only(pair)) == 2 else inf

    def _rank(
        self, first: list[str], place: Weighing, margins: dict[int, float], forward: list[float]
    ) -> tuple[str, ...]:
        assert place.heard.candidates
        listed, searched = place.heard.candidates.all, [*place.weights]
        scores = [context_score(candidate, place.context_scores) for candidate in listed.values()]
        by_margin = [searched[i] for i in sorted(margins, key=margins.__getitem__)]
        return self._offered(first + by_margin + _best(forward, searched) + _best(scores, listed))

    def _repair_afresh(
        self, near: tuple[str, ...], state: Any, following: str, fit: float
    ) -> tuple[str, float]:
        """The best character one key away, and how much better it fits than the chosen one."""
        needed = fit + self._calibration.misstroke_gain
        if needed > 0:  # Nothing could fit better by enough.
            return "", 0.0
        # The text that follows can only lower a repair's score, so most need not be tried with it.
        best = [r for r in self._fit_repairs(near, state)[:_REPAIRS_IN_CONTEXT] if r[0] > needed]
        if not best:
            return "", 0.0
        scores = self.decoder.language.score([state], [c + following for _, c, _ in best])
        gain, repair = max(
            (score + w - fit, c) for score, (_, c, w) in zip(scores, best, strict=True)
        )
        return repair, gain

    def _fit_repairs_afresh(
        self, syllables: tuple[str, ...], state: Any
    ) -> list[tuple[float, str, float]]:
        repairs = _list_repairs(self.decoder.model.readings, syllables)
        scores = self.decoder.language.score([state], list(repairs))
        fitted = [(s + w, c, w) for s, (c, w) in zip(scores, repairs.items(), strict=True)]
        return sorted(fitted, reverse=True)


@lru_cache(4096)
def _list_repairs(readings: Readings, syllables: tuple[str, ...]) -> dict[str, float]:
    return {
        reading.character: log10(reading.likelihood)
        for syllable in syllables
        for reading in readings.of(syllable)[:_REPAIRS_PER_SYLLABLE]
    }


def _best(scores: list[float], characters: Iterable[str]) -> list[str]:
    return [c for _, c in sorted(zip(scores, characters, strict=True), reverse=True)[:ALTERNATIVES]]


def _bounded(juncture: float) -> float:
    return _NO_JUNCTURE if juncture == inf else max(-2.0, min(3.0, juncture))


def _odds_against(margins: dict[int, float], choice: int) -> float:
    odds = 1e-3
    for candidate, margin in margins.items():
        if candidate != choice:
            odds += 10 ** (-margin / _SOFTENING)
    return log10(odds)
