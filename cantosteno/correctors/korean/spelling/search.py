"""Finds the respellings of a line that the language model prefers to what was typed.

A path may change letters and spaces, so the two are weighed together. Its lead is how far it is
ahead of the typed line, less the channel's costs. The typed line's own surprise bounds what any
path can still gain, so the search starts only where the line is surprising. A path ends when its
state is the typed line's again. The decoder's `BeamSearch` does not fit here, since a reading may
change the next slot too.
"""

import re
from collections.abc import Container, Generator, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from math import inf
from typing import Any, NamedTuple

from cantosteno.correctors.korean.hangul import is_syllable
from cantosteno.correctors.korean.language import CONTEXT, SPACE
from cantosteno.correctors.korean.spelling.channel import (
    Reading,
    Slip,
    readings_across,
    readings_of,
    readings_of_strays,
)
from cantosteno.lexicon.ngrams import NgramScorer

_BEAM, _CHANGING_BEAM = 24, 3  # Only the best few paths may make a further change.
_LEAST_SYLLABLE = -6.3  # A rarer syllable is never proposed.
_DEAREST_LATER_SLIP = 2.65  # Only slips of sound and of Shift come together.
_MOST_SLIPS, _LONGEST_CHANGE = 4, 10
_ADDED_SPACE, _TYPED_SPACE = 1.2, 2.5  # the costs of adding a space, and of removing a typed one
LEAST_LEAD = -1.0

# Lone letters in a word. Laughter, tears and a letter that stands for a name are meant.
_STRAYS = re.compile(
    "(?<![ㄱ-ㅣ])(?![ㅋㅎㅠㅜㅡㅗ](?![가-힣ㅏ-ㅣ])|[ㅋㅠㅜ](?![ㄱ-ㅣ])|[ㄱ-ㅎ]{2}(?![ㅏ-ㅣ])|[ㅠㅜㅡ]{2})"
    "(?!(?<![가-힣])[ㄱ-ㅎ](?:[씨군양자사은을이과의에도]|으로|받침|불규칙))[ㄱ-ㅣ]{1,3}(?![ㄱ-ㅣ])"
)


class Path(NamedTuple):
    lead: float
    state: Any
    start: int  # where it leaves the typed line
    symbols: str  # from there on
    following: str  # what it reads in place of the next syllable
    cost: float
    slips: tuple[Slip, ...]
    worst: float  # the lowest score of any of its symbols


class ScoredLine(NamedTuple):
    """Parallel to the framed line."""

    symbols: str
    scores: Sequence[float]
    hopes: Sequence[float]  # what a path may gain from each place on
    floors: dict[int, float]  # the places at which a path may start, and the lead that it needs
    doubtful_spaces: Container[int]  # which the spacer added


class RespellingSearch:
    def __init__(self, model: NgramScorer) -> None:
        self._model = model
        self._step, self._new_state = model.stepper()
        self._unwanted = self._new_state()
        self._score_alone = cache(model.score_piece)
        self._readings = lru_cache(4096)(self._usable_readings)

    def paths(self, line: ScoredLine) -> Iterator[tuple[Path, int]]:
        """Each path that ends with a lead worth ranking, and where it ends."""
        end = 0
        for start in line.floors:
            if start >= end:
                end = yield from self._from(start, line)
        yield from self._around_strays(line)

    def _from(self, place: int, line: ScoredLine) -> Generator[tuple[Path, int], None, int]:
        """Search until no path is left, and return that place."""
        symbols, floors = line.symbols, line.floors
        state, beam = self._state_before(symbols, place), list[Path]()
        least = inf  # the lowest floor so far, below which no path is kept
        while place < len(symbols) and (beam or place in floors):
            typed = Path(0.0, state, place, "", "", 0.0, (), 0.0)
            state = self._new_state()
            self._step(typed.state, symbols[place], state)
            least = min(least, floors.get(place, least))
            ahead = [*self._grown(beam, typed, place, least, line)]
            ahead.sort(key=_lead, reverse=True)
            place, beam, seen = place + 1, [], set()
            for path in ahead:
                if place == len(symbols) or (path.state == state and not path.following):
                    if path.lead > LEAST_LEAD:
                        yield path, place
                elif len(beam) < _BEAM and (key := (path.state, path.following)) not in seen:
                    seen.add(key)
                    beam.append(path)
        return place

    def _grown(
        self, beam: list[Path], typed: Path, place: int, least: float, line: ScoredLine
    ) -> Iterator[Path]:
        symbols, scores, hopes, floors, doubtful_spaces = line
        symbol, floor = symbols[place], floors.get(place)
        owed = scores[place] - hopes[place + 1] + least
        for path in beam:
            if longer := self._after(path, path.following or symbol, scores[place], owed):
                yield longer
        beam = [path for path in beam if place - path.start < _LONGEST_CHANGE]
        if symbol == SPACE:
            cost = 0.0 if place in doubtful_spaces else _TYPED_SPACE
            if is_syllable(symbols[place - 1]) and is_syllable(symbols[place + 1]):
                for path in beam if floor is None else [typed, *beam]:
                    if path.lead - cost > owed:
                        lead = path.lead - cost - scores[place]
                        yield Path(lead, *path[1:5], path.cost + cost, *path[6:])
            return
        if not is_syllable(symbol):
            return
        paths = [p for n, p in enumerate(beam) if n < _CHANGING_BEAM or p.following]
        paths = paths if floor is None else [typed, *paths]
        if floor == LEAST_LEAD and is_syllable(symbols[place - 1]):  # inside an unknown word
            needed = least - hopes[place] + _ADDED_SPACE
            spaced = [self._after(p, SPACE, 0.0, needed) for p in paths[:3] if not p.following]
            for path in filter(None, spaced):
                path = Path(
                    path.lead - _ADDED_SPACE, *path[1:5], path.cost + _ADDED_SPACE, *path[6:]
                )
                paths = [*paths, path]
                if longer := self._after(path, symbol, scores[place], owed):
                    yield longer
        following = symbols[place + 1 + (place + 1 in doubtful_spaces)]
        for path in paths:
            if path.slips:
                if len(path.slips) < _MOST_SLIPS:
                    yield from self._respelt(path, place, following, least, line)
            elif floor is not None:
                yield from self._respelt(path, place, following, floor, line)

    def _respelt(
        self, path: Path, place: int, following: str, floor: float, line: ScoredLine
    ) -> Iterator[Path]:
        lead, state, start, symbols, pending, spent, slips, worst = path
        most = lead + line.hopes[place] - floor
        if slips:
            most = min(most, _DEAREST_LATER_SLIP)
        syllable, typed_score = pending or line.symbols[place], line.scores[place]
        owed = typed_score - line.hopes[place + 1] + floor - lead
        step, unwanted = self._step, self._unwanted
        groups: list[Iterable[Reading]] = [self._readings(syllable)]
        if most > 2 and is_syllable(following):
            groups.append(readings_across(syllable, following, most))
        for readings in groups:
            for cost, slip, meant, changed in readings:
                if cost > most:
                    break
                if meant and step(state, meant[0], unwanted) - cost <= owed:
                    continue
                slipped = Path(
                    lead - cost, state, start, symbols, "", spent + cost, (*slips, slip), worst
                )
                if longer := self._after(slipped, meant, typed_score, owed + lead, changed):
                    yield longer

    def _after(
        self, path: Path, symbols: str, typed_score: float, owed: float, following: str = ""
    ) -> Path | None:
        """The path with these symbols in place of a typed one, unless it falls to `owed`."""
        lead, state, start, before, _, cost, slips, worst = path
        for symbol in symbols:
            last, state = state, self._new_state()
            score = self._step(last, symbol, state)
            lead += score
            if score < worst:
                worst = score
        if lead <= owed:
            return None
        return Path(
            lead - typed_score, state, start, before + symbols, following, cost, slips, worst
        )

    def _around_strays(self, line: ScoredLine) -> Iterator[tuple[Path, int]]:
        symbols = line.symbols
        for strays in _STRAYS.finditer(symbols):
            start, end = strays.span()
            before, after = (c * is_syllable(c) for c in (symbols[start - 1], symbols[end]))
            if before or after:
                start, end = start - len(before), end + len(after)
                rest = symbols[end : end + CONTEXT]
                typed_score = sum(line.scores[start : end + CONTEXT])
                state = self._state_before(symbols, start)
                for cost, slip, meant, _ in readings_of_strays(before, strays[0], after):
                    slipped = Path(-cost, state, start, "", "", cost, (slip,), 0.0)
                    owed = typed_score + LEAST_LEAD
                    if path := self._after(slipped, meant + rest, typed_score, owed):
                        yield path, end + len(rest)

    def _state_before(self, symbols: str, place: int) -> Any:
        return self._model.advance(self._model.start(), symbols[max(0, place - CONTEXT) : place])

    def _usable_readings(self, syllable: str) -> list[Reading]:
        return [
            r for r in readings_of(syllable) if self._score_alone(r.meant[-1:]) > _LEAST_SYLLABLE
        ]


def _lead(path: Path) -> float:
    return path.lead
