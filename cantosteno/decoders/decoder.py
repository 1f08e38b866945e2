"""Turns a stream of sounds into characters, revising an open tail until it is settled."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import Any, NamedTuple

from cantosteno.decoders.context_scorers import ContextWindow
from cantosteno.decoders.domain import Domain
from cantosteno.decoders.glossary import Glossary
from cantosteno.decoders.lattice import Candidates, Lattice
from cantosteno.decoders.model import Model
from cantosteno.decoders.search import Beam, BeamSearch, Scorer, Slot
from cantosteno.decoders.symbols import LATIN, SENTENCE_ENDS, to_symbols
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.meanings import Unit
from cantosteno.lexicon.style import HouseStyle
from cantosteno.text import is_han

CONTEXT = 12  # settled units that the models look back on
_BEAM = Beam()
_EDGE = Unit()
# A word spelt a letter at a time is still one Latin run, and a sentence ends only once.
_NEVER_TWICE = {LATIN: LATIN, "…": "…"} | dict.fromkeys(SENTENCE_ENDS, SENTENCE_ENDS)


class Heard(NamedTuple):
    """A unit as the models read it."""

    unit: Unit
    symbols: str  # empty for a sound that is still open
    inputs: tuple[str, ...]  # for the context scorer
    candidates: Candidates | None = None


class OpenPlace(NamedTuple):
    """An open unit, and what the search was told about it."""

    heard: Heard
    slot: Slot
    context_scores: list[float]
    bonuses: Mapping[str, float]  # from the glossary
    weights: dict[str, float]  # before the recent text has swayed them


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
        self.model = model
        self.scorer: Scorer[Any] = domain.scorer
        self.lattice = Lattice(model, codes, domain.characters, lazy_sounds)
        self.glossary = glossary or Glossary(model)
        self.style = style
        self.context: deque[Heard] = deque(maxlen=CONTEXT)
        self._read_fixed = lru_cache(maxsize=4096)(self._read_fixed_afresh)
        self.restart([])

    def restart(self, context: Sequence[Unit]) -> None:
        """Drop the open tail, and go on after this text."""
        self.context.clear()
        self.context.extend(self._read(context[-CONTEXT:], []))
        self.state = self.scorer.advance(
            self.scorer.start(), "".join(h.symbols for h in self.context)
        )
        self.search = BeamSearch(self.scorer, self.state, _BEAM)
        self.places: list[OpenPlace] = []
        self.choices: list[int] = []  # the candidate that the best path takes at each open place
        self.path: list[str] = []  # the symbols of those candidates
        self._window: ContextWindow | None = None

    def update(self, units: Sequence[Unit]) -> list[str]:
        """The best text for each open unit. The search resumes from the first changed slot."""
        kept = self._kept_places(units)
        places = self._places(kept, self._read(units, [place.heard for place in kept]))
        same = 0
        for old, new in zip(self.places, places, strict=False):
            if old is not new and old.slot != new.slot:
                break
            same += 1
        self.search.truncate(same)
        for place in places[same:]:
            self.search.push(place.slot)
        self.places = places
        self.choices = self.search.best()
        self.path = [p.slot.symbols[i] for p, i in zip(places, self.choices, strict=True)]
        texts = [unit.text or symbols for unit, symbols in zip(units, self.path, strict=True)]
        return self._in_style(units, texts, self.style) if self.style else texts

    def settle(self, count: int) -> None:
        first = max(0, count - CONTEXT)
        for place, symbols in zip(self.places[first:count], self.path[first:], strict=False):
            unit, _, inputs, _ = place.heard
            self.context.append(Heard(Unit(unit.sounds, unit.text or symbols), symbols, inputs))
        self.state = self.search.settle(count)
        del self.places[:count], self.choices[:count], self.path[:count]

    def _kept_places(self, units: Sequence[Unit]) -> list[OpenPlace]:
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
        self.lattice.notice(unit)
        symbols = to_symbols(self.model.style.respell_characters(unit.text))
        symbols = symbols.lstrip(_NEVER_TWICE.get(last, ""))
        if len(symbols) > 2 * CONTEXT:  # The middle of a long literal bears on no sound.
            symbols = symbols[:CONTEXT] + symbols[-CONTEXT:]
        if len(symbols) == 1 and unit.sounds:
            return Heard(unit, symbols, (toneless(unit.sounds[0]),))
        syllables_of = self.model.readings.syllables_of
        inputs = (next(iter(syllables_of(s)), "") if is_han(s) else s.upper() for s in symbols)
        return Heard(unit, symbols, tuple(inputs))

    def _places(self, kept: list[OpenPlace], tail: list[Heard]) -> list[OpenPlace]:
        rows = self._score_context(tail, len(kept))
        units = [_EDGE, *[heard.unit for heard in (*self.context, *tail)], _EDGE]
        bonuses, start = self.glossary.bonuses(units), 1 + len(self.context)

        places = []
        for at, (heard, old, row) in enumerate(zip_longest(tail, kept, rows), start):
            if heard.candidates:
                around = units[at - 1], units[at], units[at + 1]
                scores = row or old.context_scores
                places.append(self._place(heard, scores, bonuses.get(at, {}), around, old))
            else:
                places.append(old or OpenPlace(heard, Slot([heard.symbols], [0.0]), [], {}, {}))
        return places

    def _score_context(self, tail: list[Heard], known: int) -> list[list[float] | None]:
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
        return [scores[row].tolist() if row >= 0 else None for row in rows]

    def _place(
        self,
        heard: Heard,
        scores: list[float],
        bonuses: Mapping[str, float],
        around: tuple[Unit, Unit, Unit],
        old: OpenPlace | None,
    ) -> OpenPlace:
        assert heard.candidates
        if old and old.context_scores is scores and old.heard is heard and old.bonuses == bonuses:
            weights = old.weights
            if len(weights) == 1:  # With no rival, the recent text has nothing to sway.
                return old
        else:
            weights = self.lattice.weigh(heard.candidates, scores, bonuses)
        swayed = weights.copy()
        for layer in self.glossary.layers:
            layer.recent.sway(swayed, heard.candidates.shares, around)
        return OpenPlace(heard, Slot([*swayed], [*swayed.values()]), scores, bonuses, weights)

    def _in_style(self, units: Sequence[Unit], texts: list[str], style: HouseStyle) -> list[str]:
        before = "".join(heard.unit.text for heard in self.context)
        respelt, start, styled = style.respell(before + "".join(texts)), len(before), []
        for unit, text in zip(units, texts, strict=True):
            styled.append(unit.text or respelt[start])
            start += len(text)
        return styled
