"""Builds the patterns that find each form of a name."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from cantosteno.lexicon.name_characters import (
    fold,
    lazy_class,
    sounds_of,
    surnames,
    surnames_starting,
)
from cantosteno.lexicon.name_forms import FAMILIAR, FAMILIAR_IN_LETTERS, SURNAMED, Form, split_title
from cantosteno.lexicon.naming.letters import SHORTEST_BY_EAR, is_romanised, spellings_like
from cantosteno.lexicon.naming.titles import ALSO_AFTER_A_SURNAME, TITLE_FAMILIES
from cantosteno.lexicon.romanisation import every_romanisation_of, with_english_spellings
from cantosteno.record.read.name_patterns import (
    AS_GIVEN_NAME,
    AS_NICKNAME,
    AS_ONE_SYLLABLE,
    AS_USUAL_FORM,
    WORD,
    Pattern,
    PatternPlace,
)
from cantosteno.text import HAN, is_han

# With one character of a name, these make a nickname: 小玲, 玲姐.
_NICKNAME_PREFIXES, _NICKNAME_SUFFIXES = (
    "小細老肥",
    [*"姐哥姨叔伯嬸婆嫂爺仔妹女佬媽爸豬兒", "BB", "B"],
)
_SURNAMES_BY_SHAPE = (
    "耳東陳 木子李 弓長張 草頭黃 大肚黃 三劃王 三畫王 口天吳 雙木林 古月胡 人可何 言午許"
    " 立早章 木易楊 雙口呂 卯金劉 子皿孟"
)
_UNITS = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


def patterns_of(form: Form) -> Iterator[Pattern]:
    if form.kind == "title":
        yield from _titled(form)
    elif form.kind == "familiar":
        yield from _familiar(form)
    elif form.han or not all(map(is_han, form.text)):
        yield from _in_any_order(form)
        yield from _by_ear(form)
    elif form.kind == "name":
        yield from _han_name(form)
    elif len(form.text) == 1:
        yield Pattern(form, (_one_of(form.text),), finds="one character")
        yield _misheard(form, form.text, AS_GIVEN_NAME)
    else:
        yield Pattern(form, _places(form.text))
        if form.kind == "given" and len(form.text) == 2:
            exact, heard = tuple(map(_one_of, form.text)), _by_sound(form.text)
            yield Pattern(form, (exact[0], heard[1]), finds="half by sound")
            yield Pattern(form, (heard[0], exact[1]), finds="half by sound")
        yield _misheard(form, form.text, AS_GIVEN_NAME)


def _misheard(form: Form, text: str, least_odds: float, stand_in: str = "佢") -> Pattern:
    places = tuple(
        PatternPlace((each,), sounds_of(each).usual, "usual homophone") for each in fold(text)
    )
    return Pattern(form, places, finds="misheard", least_odds=least_odds, stand_in=stand_in)


def _places(text: str) -> tuple[PatternPlace, ...]:
    units = _UNITS.findall(fold(text))
    return tuple(PatternPlace((unit,), sounds_of(unit).usual, "likely homophone") for unit in units)


def _by_sound(text: str) -> tuple[PatternPlace, ...]:
    return tuple(PatternPlace((each,), sounds_of(each).every) for each in fold(text))


def _spellings_of(character: str) -> tuple[str, ...]:
    return with_english_spellings(every_romanisation_of(character))


def _familiar(form: Form) -> Iterator[Pattern]:
    """The form is shown with 阿, and stands for every nickname that is made of its character."""
    if form.text.startswith(FAMILIAR_IN_LETTERS):
        syllable = PatternPlace(spellings_like(fold(form.text.removeprefix(FAMILIAR_IN_LETTERS))))
        yield Pattern(form, (_one_of([FAMILIAR, "ah"]), syllable), before=1)
        yield from _nicknames(form, syllable)
        return
    (name,), spellings = _places(form.text[1:]), _spellings_of(form.text[-1])
    yield Pattern(form, (_one_of([FAMILIAR, "亞"]), name), before=1)
    if spellings:
        yield Pattern(form, (_one_of([FAMILIAR, "ah"]), PatternPlace(spellings)), before=1)
    yield from _nicknames(form, name._replace(spellings=name.spellings + spellings))
    exact = PatternPlace(name.spellings)
    yield Pattern(form, (exact, exact), finds="nickname")
    yield Pattern(form, (exact,), finds="character")
    heard = _misheard(form, form.text[-1], AS_ONE_SYLLABLE)
    yield replace(heard, places=(_one_of(FAMILIAR), *heard.places), before=1)
    for nickname in f"小{form.text[-1]}", *(form.text[-1] + ending for ending in "姐哥仔"):
        yield _misheard(form, nickname, AS_NICKNAME)


def _nicknames(form: Form, name: PatternPlace) -> Iterator[Pattern]:
    yield Pattern(form, (_one_of(_NICKNAME_PREFIXES), name), before=1, finds="nickname")
    yield Pattern(form, (name, _one_of(_NICKNAME_SUFFIXES)), after=1, finds="nickname")
    if in_letters := [*filter(str.isascii, name.spellings)]:
        yield Pattern(form, (_one_of(in_letters),), finds="alone in letters")


def _han_name(form: Form) -> Iterator[Pattern]:
    places = _by_sound(form.text)
    yield Pattern(form, places, is_whole_name=True)
    yield Pattern(form, (_one_of(set(form.text)),), finds="cut")
    for cut in range(1, len(places)):
        yield Pattern(form, places[:cut], finds="before unseen")
        yield Pattern(form, places[cut:], finds="after unseen")
    if len(places) - len("".join(surnames_starting(form.text))) == 1:
        yield _misheard(form, form.text[-1], AS_ONE_SYLLABLE)
        yield Pattern(form, (_one_of(form.text[-1]),), finds="as a word", least_odds=AS_GIVEN_NAME)
    if len(places) < 3:
        yield from _familiar(form) if form.text[0] == FAMILIAR and len(places) == 2 else ()
        return
    if len(places) == 3:
        yield Pattern(form, tuple(map(_one_of, form.text[::2])), finds="shortened")
    likely = _places(form.text)
    for odd in range(len(places)):
        # The rest of a name gives it away, though one of its strokes is unread or wrong.
        unread = (*places[:odd], PatternPlace(takes="unread"), *places[odd + 1 :])
        yield Pattern(form, unread, is_whole_name=True)
        inner = [PatternPlace(takes="any character")] * (0 < odd < len(places) - 1)
        yield Pattern(form, (*likely[:odd], *inner, *likely[odd + 1 :]), odd=odd)


def _in_any_order(form: Form) -> Iterator[Pattern]:
    """A name that is at least partly in letters, whose surname may come first or last."""
    places = _places(form.text)
    if form.han:
        places = tuple(PatternPlace(_spellings_of(each)) for each in form.han)
    elif len(places) > 1:
        places = tuple(p._replace(spellings=spellings_like(p.spellings[0])) for p in places)
    is_whole_name = form.kind == "name" or (form.kind == "romanised" and len(places) > 2)
    turns = len(places) if is_whole_name else 1
    for turn in range(turns):
        yield Pattern(form, places[turn:] + places[:turn], is_whole_name)
    if is_whole_name and len(places) == 3 and is_romanised(form.text):
        first, second, third = places
        anything = PatternPlace(takes="any word")
        for near in (second,), (second, anything), (anything, third):
            yield Pattern(form, (first, *near), finds="near letters")
    if form.han and len(places) > 2:  # 陳Mei Ling and Chan美玲
        cut = len(places) - 2
        written = tuple(PatternPlace((each,)) for each in fold(form.han))
        yield Pattern(form, written[:cut] + places[cut:], is_whole_name)
        yield Pattern(form, places[:cut] + written[cut:], is_whole_name)
    if form.kind == "romanised" and len(places) == 2 and fold(form.han[0]) in surnames():
        yield Pattern(form, places[::-1])
        yield from _with_initials(form, places[:1], places[1:])
    if is_whole_name and len(places) > 1:
        cut = max(1, len(places) - 2)
        yield from _with_initials(form, places[:cut], places[cut:])
        if not form.han:  # It may have been typed with the surname last.
            yield from _with_initials(form, places[-1:], places[:-1])


def _by_ear(form: Form) -> Iterator[Pattern]:
    word = fold(form.text)
    if len(word) >= SHORTEST_BY_EAR and WORD.fullmatch(word) and not is_romanised(word):
        yield Pattern(form, (PatternPlace((word,), takes="like word"),), finds="by ear")


def _with_initials(
    form: Form, surname: tuple[PatternPlace, ...], given: tuple[PatternPlace, ...]
) -> Iterator[Pattern]:
    """Such as M.L. Chan and Chan ML."""
    initials = tuple(_one_of({each[0] for each in place.spellings}) for place in given)
    yield Pattern(form, initials + surname, finds="initials")
    yield Pattern(form, surname + initials, finds="initials")


def _titled(form: Form) -> Iterator[Pattern]:
    surname, title = split_title(form.text)
    if is_surnamed := form.text.startswith(SURNAMED):
        surname = form.text[1:]
    places = tuple(map(_as_surname, _places(surname)))
    if is_surnamed:
        yield Pattern(form, (_one_of([SURNAMED]), *places), before=1)
        yield Pattern(form, (*places, _one_of("某氏姓")), after=1)
        if is_han(surname[0]):
            yield _misheard(form, form.text, AS_GIVEN_NAME, f"{SURNAMED}陳")
        if len(surname) == 1:
            yield _misheard(form, surname, AS_ONE_SYLLABLE)
            yield Pattern(form, (_one_of(surname),), finds="surname")
        in_letters = tuple(_one_of(filter(str.isascii, place.spellings)) for place in places)
        if all(place.spellings for place in in_letters):
            yield Pattern(form, in_letters, finds="alone in letters")
            plural = _one_of(f"{each}s" for each in in_letters[-1].spellings)
            yield Pattern(form, (*in_letters[:-1], plural), finds="family")
        for shape in fold(_SURNAMES_BY_SHAPE).split():
            if shape[-1] == fold(surname):
                yield Pattern(form, _by_sound(shape), finds="shape")
        return
    leading, following = _titles_like(title)
    yield Pattern(form, (*places, following), after=1)
    yield Pattern(form, (leading, *places), before=1)
    if is_han(surname[0]) and (short := {"先生": "生", "小姐": "太"}.get(title)):
        yield _misheard(form, surname + short, AS_USUAL_FORM)


def _as_surname(place: PatternPlace) -> PatternPlace:
    """With its romanisations, and only the sound that it has as a surname: 曾 is not cang."""
    (unit,) = place.spellings
    if not is_han(unit):
        return place._replace(spellings=spellings_like(unit))
    sounds = frozenset([lazy_class(surnames()[unit])]) if unit in surnames() else place.sounds
    return place._replace(spellings=(unit, *every_romanisation_of(unit)), sounds=sounds)


@lru_cache(64)
def _titles_like(title: str) -> tuple[PatternPlace, PatternPlace]:
    """Those of its family that go before a surname, and those that go after."""
    family = next((family for family in TITLE_FAMILIES if title in family), (title,))
    following = (each for each in family if not each.isascii() or each in ALSO_AFTER_A_SURNAME)
    return _one_of(filter(str.isascii, family)), _one_of(following)


def _one_of(spellings: Iterable[str]) -> PatternPlace:
    return PatternPlace(tuple(sorted(map(fold, spellings), key=len, reverse=True)))
