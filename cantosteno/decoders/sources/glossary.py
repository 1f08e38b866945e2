"""What one hearing has learned: its names, what a person put right, and the case's text."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from math import log10
from operator import attrgetter, itemgetter
from typing import NamedTuple

from cantosteno.decoders.bigrams import WORD
from cantosteno.decoders.evidence import Heard, Source, Weighing
from cantosteno.decoders.model import Calibration, Model
from cantosteno.decoders.names import (
    TITLES,
    could_be_name,
    short_forms,
    split_name,
    surname_of,
    surnames_said,
)
from cantosteno.decoders.sources.case_text import CaseText, CountedText
from cantosteno.lexicon.jyutping import meant_by_lazy, split_tone, toneless
from cantosteno.lexicon.meanings import Unit
from cantosteno.lexicon.symbols import BREAK, to_symbols
from cantosteno.text import HAN, is_han

NAME_BONUS = 40.0  # more than any context can outweigh
_CONTEXT_BONUSES = {2: 0.5, 3: 2.0, 4: 8.0}  # by how many syllables recur around a correction
LONGEST_CONTEXT = max(_CONTEXT_BONUSES)
_BONUS_PER_RARITY = 2.5  # Both models count a rare character against it, here and just after.
_OF_A_WORD = 0.5  # The case's text favours a corrected word too, so it needs less of that bonus.
SHORT_NAME_BONUS = 2.0
_LONG_NAME_START = 4  # A long name applies from here on, or its start would settle before its end.
REACH = max(LONGEST_CONTEXT, _LONG_NAME_START)  # how far back a new sound can change a bonus
_AS_A_NAME, _AS_A_NICKNAME = -3.0, -4.5  # how common a short form is taken to be
_UNSURE, _LEAST_FORM_BONUS, _FOUND_BONUS = -1.7, 0.5, 2.0
_AFTER_A_SURNAME = ("先生", "小姐", "女士")  # The other titles often stand alone.
_ALIAS = re.compile("[(（/／](?:又名|別名|綽號|花名)?|[)）]")
_SPACED_OUT = re.compile(rf"^\s*(?:[{HAN}]\s*){{2,4}}(?![\s{HAN}])")
_IS_WHOLE = attrgetter("is_whole")


class Phrase(NamedTuple):
    text: str
    syllables: tuple[frozenset[str], ...]  # those that each character may be written with
    favoured: range  # which of its characters get the bonus
    bonus: float
    is_whole: bool = False  # The bonus is for its two characters together, and not for either.
    yields_to_a_word: bool = False  # It is a surname, and a title that can also stand alone.


_Lesson = tuple[tuple[int, int], Phrase]  # with its layer, and the turn when it was last taught
_Turns = dict[Phrase, list[int]]  # A phrase that is taught a thousand times is tried only once.


class Glossary(Source):
    """Phrases are filed under the key of whatever taught them, so that undo can unteach.

    It also gives what the glossary `beneath` it has learned, which learns nothing from this one.
    """

    def __init__(self, model: Model, beneath: "Glossary | None" = None) -> None:
        self.text, self.papers = CountedText(), CountedText()
        self.layers: tuple[Glossary, ...] = (*(beneath.layers if beneath else ()), self)
        self.case_text = CaseText(
            model, [self.layers[0].papers, *(each.text for each in self.layers)]
        )
        self.model = model
        self._readings = model.readings
        self._taught: dict[Hashable, tuple[int, Sequence[Phrase]]] = {}
        self._by_first_syllables: defaultdict[tuple[str, str], _Turns] = defaultdict(dict)
        self._together: dict[str, dict[str, list[float]]] = {}  # whole phrases' bonuses
        self._turn = 0
        # Reopening a hearing learns from every correction again, and a global repeats one.
        self.name = lru_cache(4096)(lambda units: tuple(self._name(units)))
        self._rarity = lru_cache(4096)(self._measure_rarity)

    def teach_names(self, names: Iterable[str], terms: Iterable[str] = ()) -> None:
        of_terms = [phrase for term in terms for phrase in self.written(term, False)]
        self.teach("names", self.of_people(names) + of_terms)

    def of_people(self, names: Iterable[str]) -> list[Phrase]:
        names = [each for name in names for each in _names_in(name)]
        return [phrase for name in names for phrase in self.written(name, is_person=True)]

    def of_protected(self, name: str) -> Iterator[list[Phrase]]:
        """Each form of a name, followed by the same form of any surname that sounds like its own.

        They all get the bonus that the likeliest needs, so the lesson does not choose among them.
        """
        surname = split_name(name)[0]
        alike = defaultdict[str, list[Phrase]](list)
        for each in self._surnames_like(surname):
            for phrase in self._of_surname(self._units(each), is_sure=True):
                alike[phrase.text.replace(each, surname, 1)].append(phrase)
        for own in self.of_people([name]):
            forms = [own, *alike[own.text]]
            bonus = min(form.bonus for form in forms)
            yield [own._replace(text=form.text, bonus=bonus) for form in forms]

    def written(self, text: str, is_person: bool, is_sure: bool = True) -> Iterator[Phrase]:
        """What to learn from a name or a term that is given in writing, in any script.

        Its characters match any of their readings: 單 as sin or as daan. One that was only found
        in the papers is not sure, since no person has vouched for it.
        """
        readable = "".join(map(self._if_readable, to_symbols(text)))
        runs = re.findall(f"[{HAN}]+", readable)
        for run in runs:
            if len(run) > 1:
                yield from self._itself(self._units(run), is_sure)
            else:  # In K仔 and 穆罕默德·汗, it goes with the letter or the dot beside it.
                at = readable.index(run)
                pairs = readable[max(0, at - 1) : at + 1], readable[at : at + 2]
                yield from (self._whole(pair, is_sure) for pair in pairs if len(pair) == 2)
        if is_person and len(runs) == 1 and runs[0] not in "阿亞仔哥姐叔":
            yield from self._forms(self._units(runs[0]), is_sure)

    def _name(self, units: Sequence[Unit]) -> Iterator[Phrase]:
        """What to learn from a name in the hearing's own text."""
        yield from self._itself(units, is_sure=True)
        if surname_of("".join(unit.text for unit in units)):
            yield from self._forms(units, is_sure=True)

    def _itself(self, units: Sequence[Unit], is_sure: bool) -> Iterator[Phrase]:
        if len(units) > 2:
            yield _phrase(units, range(len(units)), NAME_BONUS if is_sure else _FOUND_BONUS)
        elif is_sure:  # 余果 sounds like 如果, so context keeps a say.
            yield from self._nudged(units, len(units))
        else:
            yield self._whole("".join(unit.text for unit in units), is_sure)

    def _forms(self, units: Sequence[Unit], is_sure: bool) -> Iterator[Phrase]:
        """The surname before a title, the given name alone, and the familiar forms."""
        surname, given = split_name("".join(unit.text for unit in units))
        yield from self._of_surname(units[: len(surname)], is_sure) if surname else ()
        yield from [self._whole(given, is_sure)] if len(given) == 2 else []
        yield from self._short_forms("", given, is_sure)

    def _of_surname(self, units: Sequence[Unit], is_sure: bool) -> Iterator[Phrase]:
        surname = "".join(unit.text for unit in units)
        for title in TITLES:
            titled = [*units, *self._units(title)]
            if self._sounds_like_a_title(titled):  # 戴律師 must not displace every 大律師.
                continue
            if is_sure:
                phrases = [*self._nudged(titled, len(surname), self._to_lead(surname, title))]
            else:
                bonus = self._whole(surname + title, is_sure).bonus / len(surname)
                phrases = [_phrase(titled, range(len(surname)), bonus)]
            may_yield = len(surname) == 1 and title not in _AFTER_A_SURNAME
            yield from (phrase._replace(yields_to_a_word=may_yield) for phrase in phrases)
        yield from self._short_forms(surname, "", is_sure)

    def _short_forms(self, surname: str, given: str, is_sure: bool) -> Iterator[Phrase]:
        for form in short_forms(surname, given):
            yield self._whole(form, is_sure, _AS_A_NAME if form[0] in "阿姓" else _AS_A_NICKNAME)

    def _whole(self, text: str, is_sure: bool, commonness: float = _AS_A_NAME) -> Phrase:
        """It becomes as likely as a word that is this common, so a commoner word can still win."""
        lift = commonness + _UNSURE * (not is_sure) - self.model.ngrams.score_alone(text)
        least = _LEAST_FORM_BONUS * (1 + is_sure)
        return _phrase(self._units(text), range(2), max(least, lift))._replace(is_whole=True)

    def _if_readable(self, character: str) -> str:
        return (
            BREAK if is_han(character) and not self._readings.syllables_of(character) else character
        )

    def has_its_sound(self, unit: Unit) -> bool:
        """Whether its text is a character that its stroke could have spelt, lazily or not."""
        return self._rarity(unit) is not None

    def corrections(self, units: Sequence[Unit], at: int) -> Iterator[Phrase]:
        """What to learn from a person's choice of `units[at]`. Every unit has its own sound."""
        rarity, text = self._rarity(units[at]) or 0, "".join(unit.text for unit in units)
        for length, bonus in _CONTEXT_BONUSES.items():
            for start in range(max(0, at - length + 1), min(at, len(units) - length) + 1):
                window, spelt = units[start : start + length], text[start : start + length]
                if length > 2 and self.model.names.is_name(text, start, length):
                    yield from self.name(tuple(window))
                    continue
                # Two syllables are too few to go by, unless they are a word or part of a name:
                # 晞 before 嘅 must not turn every 戲嘅 into 晞嘅.
                telling = (
                    length > 2
                    or self.model.bigrams.measure(*spelt) > WORD
                    or could_be_name(spelt)
                    or could_be_name(text[max(0, start - 1) : start + 2])
                )
                lift = _lift(rarity) * (1 if could_be_name(spelt) else _OF_A_WORD) * telling
                yield _phrase(window, range(at - start, at - start + 1), bonus + lift)

    def teach(self, key: Hashable, phrases: Sequence[Phrase]) -> None:
        """Replace whatever this key taught before."""
        turn, earlier = self._taught.pop(key, (0, ()))
        for phrase, turns in self._filed(earlier):
            turns[phrase].remove(turn)
            if not turns[phrase]:
                del turns[phrase]
        for phrase in filter(_IS_WHOLE, earlier):
            self._together[phrase.text[0]][phrase.text[1]].remove(phrase.bonus)
        if phrases:
            self._turn += 1
            self._taught[key] = self._turn, phrases
        for phrase, turns in self._filed(phrases):
            turns.setdefault(phrase, []).append(self._turn)
        for phrase in filter(_IS_WHOLE, phrases):
            following = self._together.setdefault(phrase.text[0], {})
            following.setdefault(phrase.text[1], []).append(phrase.bonus)

    def weigh(self, places: Sequence[Weighing], first: int, fit: Calibration) -> None:
        for at, character, phrase in self._favoured([place.heard for place in places]):
            if at >= first and (place := places[at]).heard.candidates:
                bonus = 0.0 if phrase.is_whole else phrase.bonus
                if phrase.yields_to_a_word:
                    place.titled_bonus = max(bonus, place.titled_bonus)
                place.bonuses[character] = max(bonus, place.bonuses.get(character, 0))
                place.weights[character] = place.bonuses[character]
                place.starters.update(character * (not bonus))

    def follow(
        self, before: Sequence[str], symbols: Sequence[str], fit: Calibration
    ) -> list[float]:
        tables = [layer._together for layer in self.layers if layer._together]
        if not tables or all(table.keys().isdisjoint(before) for table in tables):
            return []
        after = dict.fromkeys(before, [0.0] * len(symbols))
        for left in after:
            if rows := [table[left] for table in tables if left in table]:
                after[left] = [
                    max([0.0, *(bonus for row in rows for bonus in row.get(right[:1], ()))])
                    for right in symbols
                ]
        return [bonus for left in before for bonus in after[left]]

    def _favoured(self, text: Sequence[Heard]) -> Iterator[tuple[int, str, Phrase]]:
        """Each position, a character to favour there, and the phrase that it is from."""
        layers = [layer for layer in self.layers if layer._taught]
        if not layers:
            return
        heard = [_heard(each.unit.sounds or (each.symbols[-1:].upper(),)) for each in text]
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
                    if at < len(text) and self._may_spell(text[at].unit.sounds, character):
                        yield at, character, phrase

    def _filed(self, phrases: Iterable[Phrase]) -> Iterator[tuple[Phrase, _Turns]]:
        for phrase in phrases:
            for pair in _pairs(*phrase.syllables[:2]):
                yield phrase, self._by_first_syllables[pair]

    def _units(self, text: str) -> list[Unit]:
        return [Unit(tuple(self._readings.syllables_of(c)), c) for c in text]

    def _nudged(self, units: Sequence[Unit], count: int, least: float = 0.0) -> Iterator[Phrase]:
        for at, unit in enumerate(units[:count]):
            bonus = SHORT_NAME_BONUS + max(least, _lift(self._rarity(unit) or 0))
            yield _phrase(units, range(at, at + 1), bonus)

    def _sounds_like_a_title(self, units: Sequence[Unit]) -> bool:
        heard = [_heard(unit.sounds) for unit in units]
        as_long = (self._units(title) for title in TITLES if len(title) == len(units))
        return any(_fits(_phrase(title, range(0), 0.0), heard) for title in as_long)

    def _to_lead(self, surname: str, title: str) -> float:
        """The bonus that makes 章先生 as likely as 張先生, the likeliest with its sounds."""
        score = self.model.ngrams.score_alone
        best = max(score(rival + title) for rival in (surname, *self._surnames_like(surname)))
        return _BONUS_PER_RARITY * (best - score(surname + title))

    def _surnames_like(self, surname: str) -> list[str]:
        sounds = self._readings.syllables_of(surname) if len(surname) == 1 else ()
        return [other for sound in sounds for other in surnames_said(sound) if other != surname]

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


def _names_in(entry: str) -> list[str]:
    """歐陽 婉嫦 is one name, and 邢啟聰（又名肥聰） is two."""
    return [_SPACED_OUT.sub(lambda run: "".join(run[0].split()), n) for n in _ALIAS.split(entry)]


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
    syllables = tuple(_heard(unit.sounds or (unit.text.upper(),)) for unit in units)
    return Phrase("".join(unit.text for unit in units), syllables, favoured, bonus)


def _fits(phrase: Phrase, heard: Sequence[frozenset[str]]) -> bool:
    return len(heard) >= min(len(phrase.text), _LONG_NAME_START) and not any(
        map(frozenset.isdisjoint, phrase.syllables, heard)
    )
