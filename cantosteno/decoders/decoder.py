"""Turns a stream of sounds into characters, revising an open tail until it is settled."""

import copy
from collections import deque
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import Any, cast

from cantosteno.decoders.context_scorers import ContextJoins, ContextWindow
from cantosteno.decoders.domain import Domain
from cantosteno.decoders.evidence import FusedScorer, Heard, PathState, Weighing
from cantosteno.decoders.model import Calibration, Model
from cantosteno.decoders.search import Beam, BeamSearch, Slot
from cantosteno.decoders.sources.glossary import REACH, Glossary
from cantosteno.decoders.sources.joins import joins_between
from cantosteno.decoders.sources.lattice import Lattice
from cantosteno.decoders.sources.tens import SpokenTens
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.meanings import Unit
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.symbols import LATIN, SENTENCE_ENDS, to_symbols
from cantosteno.text import is_han

CONTEXT = 12  # settled units that the models look back on
_BEAM = Beam()
_RARE_START = 3.0  # The first half of a rare word trails until its second is heard.
# A word spelt a letter at a time is still one Latin run, and a sentence ends only once.
_NEVER_TWICE = {LATIN: LATIN, "…": "…"} | dict.fromkeys(SENTENCE_ENDS, SENTENCE_ENDS)

_Scored = tuple[list[float], ContextJoins | None]


class Decoder:
    """One stream of speech. Call `update` with the whole open tail, and `settle` its start."""

    def __init__(
        self,
        model: Model,
        domain: Domain | None = None,
        codes: Iterable[Unit] = (),
        glossary: Glossary | None = None,
        style: HouseStyle | None = None,
        lazy_sounds: bool = True,
    ) -> None:
        domain = domain or Domain(model.ngrams)
        self.model, self.language, self.style = model, domain.scorer, style
        self.lattice = Lattice(model, codes, domain.characters, lazy_sounds)
        self.glossary = glossary or Glossary(model)
        of_the_case = [self.glossary, self.glossary.case_text]
        self._sources = [*of_the_case, SpokenTens(), self.lattice]
        self._scorer = FusedScorer(self.language, of_the_case, self.calibration)
        self._read_fixed = lru_cache(maxsize=4096)(self._read_fixed_afresh)
        self.context: deque[Heard] = deque(maxlen=CONTEXT)
        self.restart([])

    @property
    def calibration(self) -> Calibration:
        has_papers = self.glossary.layers[0].papers.total
        return self.model.calibration_with_papers if has_papers else self.model.calibration

    def twin(self) -> "Decoder":
        """A decoder that knows all that this one does, for another stretch of the same speech."""
        twin = copy.copy(self)
        twin.context = deque(maxlen=CONTEXT)
        twin.restart([])
        return twin

    def restart(self, context: Sequence[Unit]) -> None:
        """Drop the open tail, and go on after this text."""
        self.context.clear()
        self.context.extend(self._read(context[-CONTEXT:], []))
        said = "".join(heard.symbols for heard in self.context)
        self._state = self._scorer.advance(self._scorer.start(), said)
        self.search = BeamSearch(self._scorer, self._state, _BEAM, self._state[1])
        self.places: list[Weighing] = []
        self.slots: list[Slot] = []  # what the search was told of each
        self.choices: list[int] = []  # the candidate that the best path takes at each open place
        self.path: list[str] = []  # the symbols of those candidates
        self._window: ContextWindow | None = None

    @property
    def state(self) -> Any:
        """The language model's, where the settled text ends."""
        return self._state[0]

    def update(self, units: Sequence[Unit]) -> list[str]:
        """The best text for each open unit. The search resumes from the first changed slot."""
        kept = self._kept_places(units)
        tail = self._read(units, [place.heard for place in kept])
        same = max(0, len(kept) - REACH)  # New sounds are too far away to bear on these.
        self.places = kept[:same] + self._weighed(tail, kept, same)
        slots = [*self.slots[:same], *map(self._slot_at, range(same, len(self.places)))]
        while same < min(len(slots), len(self.slots)) and slots[same] == self.slots[same]:
            same += 1
        self.search.truncate(same)
        for slot in slots[same:]:
            self.search.push(slot)
        self.slots, self.choices = slots, self.search.best()
        self.path = [slot.symbols[i] for slot, i in zip(slots, self.choices, strict=True)]
        texts = [unit.text or symbols for unit, symbols in zip(units, self.path, strict=True)]
        return self._in_style(units, texts, self.style) if self.style else texts

    def settle(self, count: int) -> None:
        first = max(0, count - CONTEXT)
        for place, symbols in zip(self.places[first:count], self.path[first:], strict=False):
            unit, _, inputs, _ = place.heard
            self.context.append(Heard(Unit(unit.sounds, unit.text or symbols), symbols, inputs))
        self._state = cast(PathState, self.search.settle(count))
        del self.places[:count], self.slots[:count], self.choices[:count], self.path[:count]

    def _kept_places(self, units: Sequence[Unit]) -> list[Weighing]:
        """The open places, if these units only add to them. Any other change starts afresh."""
        if [place.heard.unit for place in self.places] == list(units[: len(self.places)]):
            return self.places
        self._window = None
        return []

    def _read(self, units: Sequence[Unit], known: list[Heard]) -> list[Heard]:
        """Read these units, of which the first are `known` already."""
        earlier = reversed([*self.context, *known])
        last = next((h.symbols[-1:] for h in earlier if h.symbols or h.candidates), "。")
        tail = []
        for unit in units[len(known) :]:
            if unit.text:
                heard = self._read_fixed(unit, last if last in _NEVER_TWICE else "")
                last = heard.symbols[-1:] or last
            else:
                candidates, last = self.lattice.candidates(unit.sounds), ""
                heard = Heard(unit, "", (candidates.scorer_input,), candidates)
            tail.append(heard)
        # A special code among the new units changes the candidates of the sounds before it.
        return [*map(self._with_current_candidates, known), *tail]

    def _with_current_candidates(self, heard: Heard) -> Heard:
        candidates = heard.candidates and self.lattice.candidates(heard.unit.sounds)
        return heard if candidates is heard.candidates else heard._replace(candidates=candidates)

    def _read_fixed_afresh(self, unit: Unit, last: str) -> Heard:
        symbols = to_symbols(self.model.style.respell_characters(unit.text))
        symbols = symbols.lstrip(_NEVER_TWICE.get(last, ""))
        if len(symbols) > 2 * CONTEXT:  # The middle of a long literal bears on no sound.
            symbols = symbols[:CONTEXT] + symbols[-CONTEXT:]
        if len(symbols) == 1 and unit.sounds:
            return Heard(unit, symbols, (toneless(unit.sounds[0]),))
        syllables_of = self.model.readings.syllables_of
        inputs = (next(iter(syllables_of(s)), "") if is_han(s) else s.upper() for s in symbols)
        return Heard(unit, symbols, tuple(inputs))

    def _weighed(self, tail: list[Heard], kept: list[Weighing], first: int) -> list[Weighing]:
        """The open places from `first` on, once every source has had its say."""
        rows = self._score_context(tail, len(kept))
        before = [Weighing(heard) for heard in [*self.context, *tail[:first]][-CONTEXT:]]
        places = before.copy()
        for heard, old, row in zip_longest(tail[first:], kept[first:], rows[first:]):
            scores, joins = row or (None, None)
            if old:
                scores, joins = scores or old.context_scores, joins or old.context_joins
            places.append(Weighing(heard, scores or (), joins))
        fit = self._scorer.fit = self.calibration
        for source in self._sources:
            source.weigh(places, len(before), fit)
        return places[len(before) :]

    def _score_context(self, tail: list[Heard], known: int) -> list[_Scored | None]:
        """New context scores for each open sound, unless those that it has are final."""
        if self._window is None:
            before = [name for heard in self.context for name in heard.inputs][-CONTEXT:]
            self._window = ContextWindow(self.model.context_scorer, before or ["。"])
        window = self._window
        window.add([name for heard in tail[known:] for name in heard.inputs])
        lengths = [len(heard.inputs) for heard in tail]
        starts = accumulate(lengths, initial=window.unfinished - sum(lengths))
        rows = [row if heard.candidates else -1 for heard, row in zip(tail, starts, strict=False)]
        # Fixed text needs no scores, so it is read only when a sound follows or it has piled up.
        if max(rows, default=-1) < 0 and window.unfinished <= 2 * CONTEXT:
            return []
        scores = window.score()
        return [(scores.alone[r].tolist(), scores.joins(r)) if r >= 0 else None for r in rows]

    def _slot_at(self, at: int) -> Slot:
        place = self.places[at]
        if not place.heard.candidates:
            return Slot([place.heard.symbols], [0.0])
        hopes = [_RARE_START * (c in place.starters) for c in place.weights if place.starters]
        before = self.places[at - 1] if at else Weighing(Heard(Unit(), self._state[1], ()))
        joins = joins_between(before, place, self.glossary.case_text, self._scorer.fit)
        return Slot([*place.weights], [*place.weights.values()], hopes, joins)

    def _in_style(self, units: Sequence[Unit], texts: list[str], style: HouseStyle) -> list[str]:
        before = "".join(heard.unit.text for heard in self.context)
        respelt, start, styled = style.respell(before + "".join(texts)), len(before), []
        for unit, text in zip(units, texts, strict=True):
            styled.append(unit.text or respelt[start])
            start += len(text)
        return styled
