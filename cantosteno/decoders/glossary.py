"""What one hearing has learned: its names, what a person put right, and its recent text."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from math import log10
from operator import itemgetter
from typing import NamedTuple

from cantosteno.decoders.bigrams import WORD
from cantosteno.decoders.model import Model
from cantosteno.decoders.names import TITLES, could_be_name, surname_of
from cantosteno.decoders.recent import RecentText
from cantosteno.errors import CantostenoError
from cantosteno.lexicon.jyutping import meant_by_lazy, split_tone, toneless
from cantosteno.lexicon.meanings import Unit
from cantosteno.text import han_only

NAME_BONUS = 40.0  # more than any context can outweigh
_CONTEXT_BONUSES = {2: 0.5, 3: 3.0, 4: 8.0}  # by how many syllables recur around a correction
LONGEST_CONTEXT = max(_CONTEXT_BONUSES)
_BONUS_PER_RARITY = 2.5  # Both models count a rare character against it, here and just after.
SHORT_NAME_BONUS = 2.0
_LONG_NAME_START = 4  # A long name applies from here on, or its start would settle before its end.


class Phrase(NamedTuple):
    text: str
    syllables: tuple[frozenset[str], ...]  # those that each character may be written with
    favoured: range  # which of its characters get the bonus
    bonus: float


_Lesson = tuple[tuple[int, int], Phrase]  # with its layer, and the turn when it was last taught
_Turns = dict[Phrase, list[int]]  # A phrase that is taught a thousand times is tried only once.


class Glossary:
    """Phrases are filed under the key of whatever taught them, so that undo can unteach.

    It also gives what the glossary `beneath` it has learned, which learns nothing from this one.
    """

    def __init__(self, model: Model, beneath: "Glossary | None" = None) -> None:
        self.recent = RecentText(model.ngrams)
        self.layers: tuple[Glossary, ...] = (*(beneath.layers if beneath else ()), self)
        self._model = model
        self._readings = model.readings
        self._taught: dict[Hashable, tuple[int, Sequence[Phrase]]] = {}
        self._by_first_syllables: defaultdict[tuple[str, str], _Turns] = defaultdict(dict)
        self._turn = 0
        # Reopening a hearing learns from every correction again, and a global repeats one.
        self.name = lru_cache(4096)(lambda units: tuple(self._name(units)))
        self._rarity = lru_cache(4096)(self._measure_rarity)

    def teach_names(self, names: Iterable[str]) -> None:
        """A name given in writing matches any reading of its characters: 單 as sin or as daan."""
        phrases: list[Phrase] = []
        for name in ("".join(name.split()) for name in names):
            if len(name) < 2 or name != han_only(name):
                raise CantostenoError(
                    f"the name {name!r} must be two or more Chinese characters",
                    code="name-not-chinese",
                    name=name,
                )
            units = self._units(name)
            if unread := [unit.text for unit in units if not unit.sounds]:
                raise CantostenoError(
                    f"the name {name!r}: the lexicon cannot read {unread[0]}",
                    code="no-reading",
                    text=unread[0],
                )
            phrases += self.name(tuple(units))
        self.teach("names", phrases)

    def _name(self, units: Sequence[Unit]) -> Iterator[Phrase]:
        """What to learn from a name: itself, and its surname before a title."""
        if len(units) > 2:
            yield _phrase(units, range(len(units)), NAME_BONUS)
        else:  # 余果 sounds like 如果, so context keeps a say.
            yield from self._nudged(units, len(units))
        if surname := len(surname_of("".join(unit.text for unit in units))):
            for title in TITLES:
                yield from self._nudged([*units[:surname], *self._units(title)], surname)

    def has_its_sound(self, unit: Unit) -> bool:
        """Whether its text is a character that its stroke could have spelt, lazily or not."""
        return self._rarity(unit) is not None

    def corrections(self, units: Sequence[Unit], at: int) -> Iterator[Phrase]:
        """What to learn from a person's choice of `units[at]`. Every unit has its own sound."""
        rarity, text = self._rarity(units[at]) or 0, "".join(unit.text for unit in units)
        for length, bonus in _CONTEXT_BONUSES.items():
            for start in range(max(0, at - length + 1), min(at, len(units) - length) + 1):
                window, spelt = units[start : start + length], text[start : start + length]
                if length > 2 and self._model.names.is_name(text, start, length):
                    yield from self.name(tuple(window))
                    continue
                # Two syllables are too few to go by, unless they are a word or part of a name:
                # 晞 before 嘅 must not turn every 戲嘅 into 晞嘅.
                telling = (
                    length > 2
                    or self._model.bigrams.measure(*spelt) > WORD
                    or could_be_name(spelt)
                    or could_be_name(text[max(0, start - 1) : start + 2])
                )
                lift = _lift(rarity) if telling else 0
                yield _phrase(window, range(at - start, at - start + 1), bonus + lift)

    def teach(self, key: Hashable, phrases: Sequence[Phrase]) -> None:
        """Replace whatever this key taught before."""
        turn, earlier = self._taught.pop(key, (0, ()))
        for phrase, turns in self._filed(earlier):
            turns[phrase].remove(turn)
            if not turns[phrase]:
                del turns[phrase]
        if phrases:
            self._turn += 1
            self._taught[key] = self._turn, phrases
        for phrase, turns in self._filed(phrases):
            turns.setdefault(phrase, []).append(self._turn)

    def bonuses(self, units: Sequence[Unit]) -> dict[int, dict[str, float]]:
        """By position, the characters to favour and by how much."""
        bonuses: dict[int, dict[str, float]] = {}
        layers = [layer for layer in self.layers if layer._taught]
        if not layers:
            return bonuses
        heard = [_heard(unit.sounds) for unit in units]
        starts = {  # Few places start any phrase, so those are found first.
            start: pairs
            for layer in layers
            for start, pairs in enumerate(map(_pairs, heard, heard[1:]))
            if not layer._by_first_syllables.keys().isdisjoint(pairs)
        }
        for start, pairs in sorted(starts.items()):
            lessons = [
                ((depth, turns[-1]), phrase)
                for depth, layer in enumerate(layers)
                for pair in pairs
                for phrase, turns in layer._by_first_syllables.get(pair, {}).items()
                if _fits(phrase, heard[start : start + len(phrase.text)])
            ]
            for phrase in _standing(lessons):
                for offset in phrase.favoured:
                    at, character = start + offset, phrase.text[offset]
                    if at < len(units) and self._may_spell(units[at].sounds, character):
                        here = bonuses.setdefault(at, {})
                        here[character] = max(phrase.bonus, here.get(character, 0))
        return bonuses

    def _filed(self, phrases: Iterable[Phrase]) -> Iterator[tuple[Phrase, _Turns]]:
        for phrase in phrases:
            for pair in _pairs(*phrase.syllables[:2]):
                yield phrase, self._by_first_syllables[pair]

    def _units(self, text: str) -> list[Unit]:
        return [Unit(tuple(self._readings.syllables_of(c)), c) for c in text]

    def _nudged(self, units: Sequence[Unit], count: int) -> Iterator[Phrase]:
        for at, unit in enumerate(units[:count]):
            bonus = SHORT_NAME_BONUS + _lift(self._rarity(unit) or 0)
            yield _phrase(units, range(at, at + 1), bonus)

    def _may_spell(self, sounds: tuple[str, ...], character: str) -> bool:
        """Whatever has been learned, a character must have the sound that was written."""
        return self.has_its_sound(Unit(sounds, character)) and any(
            not split_tone(sound)[1]
            or any(r.character == character for r in self._readings.of(sound))
            for sound in sounds
        )

    def _measure_rarity(self, unit: Unit) -> float | None:
        """How many tens of times rarer than its syllable this character is."""
        heard = [toneless(sound) for sound in unit.sounds]
        lazy = [meant for syllable in heard for meant in meant_by_lazy(syllable)]
        for syllables, extra in (heard, 0), (lazy, 1.5):
            readings = [
                reading for syllable in syllables for reading in self._readings.of(syllable)
            ]
            if own := sum(r.frequency for r in readings if r.character == unit.text):
                return extra - log10(own / sum(r.frequency for r in readings))
        return None


@cache
def _heard(sounds: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(toneless, sounds))


@lru_cache(4096)
def _pairs(first: frozenset[str], second: frozenset[str]) -> tuple[tuple[str, str], ...]:
    return tuple(product(first, second))


def _lift(rarity: float) -> float:
    return _BONUS_PER_RARITY * max(0, rarity - 0.5)


def _standing(lessons: list[_Lesson]) -> list[Phrase]:
    """Of two lessons about the same sounds, the later stands. Names given together are rivals."""
    latest = {(len(p.text), p.favoured): turn for turn, p in sorted(lessons, key=itemgetter(0))}
    return [p for turn, p in lessons if latest[len(p.text), p.favoured] == turn]


def _phrase(units: Sequence[Unit], favoured: range, bonus: float) -> Phrase:
    syllables = tuple(_heard(unit.sounds) for unit in units)
    return Phrase("".join(unit.text for unit in units), syllables, favoured, bonus)


def _fits(phrase: Phrase, heard: Sequence[frozenset[str]]) -> bool:
    return len(heard) >= min(len(phrase.text), _LONG_NAME_START) and not any(
        map(frozenset.isdisjoint, phrase.syllables, heard)
    )
