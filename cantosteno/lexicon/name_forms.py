"""The ways in which a person may be referred to, worked out from a name as a clerk types it."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, count, groupby, product
from typing import Literal

from msgspec import Struct

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.name_characters import (
    fold,
    is_surname,
    letters_of,
    surnames,
    surnames_starting,
)
from cantosteno.lexicon.naming.letters import is_romanised
from cantosteno.lexicon.naming.premises import is_premises, latin_short_name, short_names
from cantosteno.lexicon.naming.titles import (
    COURT_TITLES,
    LATIN_TITLES,
    TITLE_FAMILIES,
    USUAL_TITLES,
    titles_ending,
)
from cantosteno.lexicon.naming.typed_order import (
    DOTS,
    NICKNAME_STARTS,
    han_names,
    parts_of,
    single_characters,
    without_title,
)
from cantosteno.lexicon.romanisation import romanisations_of
from cantosteno.lexicon.words import is_common_word, is_word
from cantosteno.text import HAN, is_han

FormKind = Literal["name", "given", "surname", "title", "familiar", "romanised"]

SURNAMED, FAMILIAR, FAMILIAR_IN_LETTERS = "姓", "阿", "Ah "
_LATIN_WORD = rf"[^\W_{HAN}]+(?:['’-][^\W_{HAN}]+)*"
_NUMBER_IN_ADDRESS = re.compile(r"([A-Za-z]?\d+[A-Za-z]?|(?<![A-Za-z])[A-Za-z]) ?[號号室樓楼座期]")
_PHONE_NUMBER = re.compile(r"\d{4} \d{4}")
# None of these names anybody by itself. Those of the first kind belong to the surname after them.
_SURNAME_PARTICLES = frozenset("de del dela delos la los da van von der al el".split())
_PARTICLES = _SURNAME_PARTICLES | {"bin", "binti", "binte", "bt"}
_GENERATIONS = ("jr", "sr", "ii", "iii")
_ALIAS_LETTERS = "ABCDEFGHJKLMNPQRSTUVW"  # I and O look like digits.


class Form(Struct, frozen=True, omit_defaults=True):
    """One way of referring to a person. No two of an order have the same text."""

    text: str
    kind: FormKind
    han: str = ""  # the characters that it romanises, whose other spellings it also covers


@lru_cache(1024)
def forms_of(written: str) -> tuple[Form, ...]:
    """Every form that an order for this person covers by default, the names first."""
    forms: dict[str, Form] = {}
    for part in parts_of(written):
        for form in _forms_of_part(part, forms):
            known = forms.setdefault(key := letters_of(form.text), form)
            kind = "name" if form.kind == "name" else known.kind
            forms[key] = Form(known.text, kind, known.han or form.han)
    if not forms:
        raise CantostenoError(
            "a name needs two characters or more, besides any title", code="name-too-short"
        )
    names = "".join(form.text for form in forms.values() if form.kind == "name")
    for character in single_characters(written, names):
        for form in _forms_of_character(character, names, forms):
            forms.setdefault(letters_of(form.text), form)
    return tuple(sorted(forms.values(), key=lambda form: form.kind != "name"))


def names_to_spell(forms: Iterable[Form]) -> list[str]:
    """The names in characters, from which a decoder can work out the other forms."""
    return [form.text for form in forms if form.kind == "name" and all(map(is_han, form.text))]


def next_alias(taken: Iterable[str]) -> str:
    """The first of X, Y, Z, XA, XB and so on that is free."""
    used = set(map(letters_of, taken))
    endings = (ending for size in count(1) for ending in product(_ALIAS_LETTERS, repeat=size))
    aliases = chain("XYZ", ("".join(("X", *ending)) for ending in endings))
    return next(alias for alias in aliases if letters_of(alias) not in used)


def split_title(text: str) -> tuple[str, str]:
    """What is left without a Chinese title at its end or an English one at its start, and that."""
    first, _, rest = text.partition(" ")
    if first.lower() in LATIN_TITLES:
        return rest, LATIN_TITLES[first.lower()]
    title = next(iter(titles_ending(text, USUAL_TITLES)), "")
    return text[: len(text) - len(title)], title


def without_long_title(written: str) -> str:
    """邢啟聰資深大律師 gives 邢啟聰. 邢大律師 and 李國生 stay as they are."""
    name, title = split_title(written)
    name = name.removesuffix("資深").strip()
    return name if len(title) > 1 and len(name) > 1 else written


def _forms_of_part(part: str, known: dict[str, Form]) -> Iterator[Form]:
    for number in _NUMBER_IN_ADDRESS.finditer(part):
        if len(number[1]) > 2:  # 5樓 is in too many addresses to point to one.
            yield Form(number[0], "given")
    part = _NUMBER_IN_ADDRESS.sub(" ", part)
    part = _PHONE_NUMBER.sub(lambda number: letters_of(number[0]), part)
    names, words = han_names(part), re.findall(_LATIN_WORD, part)
    is_titled = any(word.lower() in LATIN_TITLES for word in words)
    words = [word for word in words if word.lower() not in LATIN_TITLES]
    if len(names) == 1 and (words or is_titled) and len(name := without_title(names[0])[0]) == 1:
        yield from _mixed_forms(name, words)
        return
    for name in names:
        is_titled |= not without_title(name)[0]
        # In 陳美玲、美玲, the second name has no surname 美.
        if not ((form := known.get(letters_of(name))) and form.kind == "given"):
            yield from _han_forms(name)
    letters = letters_of("".join(words))
    if len(letters) > 1 and not ((form := known.get(letters)) and form.kind == "given"):
        yield from _latin_forms(words, is_titled)


def _forms_of_character(character: str, names: str, known: dict[str, Form]) -> Iterator[Form]:
    """The 曾 of Tsang Chi Wai、曾 is all that says how that surname is written with a title."""
    if is_surname(character) and fold(character) not in fold(names):
        yield from _titled_forms(character)
    yield Form(character, "surname" if letters_of(SURNAMED + character) in known else "given")


def _han_forms(typed: str) -> Iterator[Form]:
    name, title = without_title(typed)
    if title and name and (len(name) == 1 or is_surname(name)):
        yield from _titled_forms(name, title)
        return
    if len(name) < 2:
        return
    yield Form(name, "name")
    pieces = re.split(f"[{DOTS}]", typed)
    if len(pieces) > 1 and len(name) > 4:  # a foreign name, such as 約翰·史密斯
        parts = (without_title(piece)[0] for piece in pieces)
        yield from (Form(part, "given") for part in parts if len(part) > 1)
    elif is_premises(name):
        yield from (Form(short, "given") for short in short_names(name))
    elif name[0] in NICKNAME_STARTS and len(name) <= 3:
        yield from [Form(name[1:], "given")] * (len(name) == 3 and name[0] in "阿亞")
        yield from [Form(FAMILIAR + name[-1], "familiar")] * (name[-1] not in "仔妹女佬")
    elif len(name) <= 4 or len("".join(surnames_starting(name))) >= len(name) - 2:
        yield from _personal_forms(name, title)
    elif cut := next((at for at in range(len(name) - 2, 1, -1) if is_word(name[:at])), 0):
        # A foreign name may be typed without its dot. 學生 in 學生陳美玲 is no part of a name.
        for half in name[:cut], name[cut:]:
            yield from [Form(half, "given")] * (cut > 2 and not is_common_word(half))


def _personal_forms(name: str, title: str) -> Iterator[Form]:
    family = surnames_starting(name)
    if not family or len(name) - len("".join(family)) > 2:  # The surname is not a known one.
        family = [name[: max(1, len(name) - 2)]]
    given = name[len("".join(family)) :]
    if len(family) > 1:  # A married woman may go by either of her surnames.
        yield from (Form(surname + given, "name") for surname in family)
        yield Form("".join(family), "surname")
    if len(given) > 1:
        yield Form(given, "given")
    for surname in family:
        yield from _titled_forms(surname, title)
    yield from (Form(FAMILIAR + character, "familiar") for character in given)
    for han in [name, *(surname + given for surname in family), given]:
        if len(han) > 1 and all(spellings := [*map(romanisations_of, han)]):
            yield Form(" ".join(each[0].title() for each in spellings), "romanised", han)


def _titled_forms(surname: str, typed_title: str = "") -> Iterator[Form]:
    if is_han(surname[0]):
        titles = [family[0] for family in TITLE_FAMILIES]
        titles += [typed_title] * (typed_title in COURT_TITLES)
        yield from (Form(surname + title, "title") for title in titles)
        yield Form(SURNAMED + surname, "title")
        yield Form(surname, "surname") if len(surname) > 1 else Form(FAMILIAR + surname, "familiar")
    else:
        titles = [next(filter(str.isascii, family)) for family in TITLE_FAMILIES]
        yield from (Form(f"{title} {surname}", "title") for title in titles)
        if is_romanised(surname):
            yield Form(SURNAMED + surname, "title")


def _mixed_forms(character: str, words: list[str]) -> Iterator[Form]:
    """Of a name such as Mary 陳, 阿May or Miss 陳."""
    if given := " ".join(words):
        yield Form(character + given, "name")
    if len(letters_of(given)) > 1:
        yield Form(given, "given")
    if character not in "阿亞":
        yield from _titled_forms(character)


def _latin_forms(words: list[str], is_titled: bool) -> Iterator[Form]:
    if len(words) == 1:
        # Chan alone is a great many people, but José alone is a name.
        if not (is_titled and fold(words[0]) in _romanised_surnames()):
            yield Form(words[0], "name")
        if is_titled:
            yield from _titled_forms(words[0])
        return
    if (short := latin_short_name(words)) is not None:
        if len(letters_of("".join(short))) > 1:
            yield from (Form(" ".join(words), "name"), Form(" ".join(short), "given"))
        return
    yield Form(" ".join(words), "name")
    if len(words) > 2 and fold(words[-1]) in _GENERATIONS:
        words = words[:-1]
    start, end = _latin_surname(words)
    while start > 1 and fold(words[start - 1]) in _SURNAME_PARTICLES:
        start -= 1
    surname = " ".join(words[start:end])
    is_chinese = is_romanised(surname)
    # Mary Chan Mei Ling and Chan Mei Ling Mary are each both Mary Chan and Chan Mei Ling.
    givens = [
        [*run]
        for side in (words[:start], words[end:])
        for _, run in groupby(side, lambda word: is_chinese and is_romanised(word))
    ]
    for given in givens:
        if len(givens) > 1:
            is_after = is_romanised(given[0]) and given[0] in words[end:]
            yield Form(" ".join([surname, *given] if is_after else [*given, surname]), "name")
        yield from _latin_given_forms(given, is_chinese)
    if len(letters_of(surname)) > 1:
        yield from _titled_forms(surname)
        if not is_chinese:
            yield from (Form(each, "surname") for each in [surname, *_parts(words[start:end])])


def _latin_given_forms(words: list[str], is_chinese: bool) -> Iterator[Form]:
    if len(letters_of(given := " ".join(words))) > 1:
        yield Form(given, "given")
    for part in _parts(words):
        if is_chinese and is_romanised(part):
            yield Form(FAMILIAR_IN_LETTERS + part.title(), "familiar")
        elif len(part) > 2:
            yield Form(part, "given")


def _parts(words: list[str]) -> list[str]:
    """The words that could stand for the person. Mary-Jane is two."""
    parts = (part for word in words for part in word.split("-"))
    return [part for part in parts if len(part) > 1 and fold(part) not in _PARTICLES]


def _latin_surname(words: list[str]) -> tuple[int, int]:
    """The range of the words that are the surname."""
    capitals = [at for at, word in enumerate(words) if word.isupper() and len(word) > 1]
    if 0 < len(capitals) < len(words):
        return capitals[0], capitals[-1] + 1
    ranks, last = _romanised_surnames(), len(words) - 1
    first = next((at for at, word in enumerate(words) if is_romanised(word)), last)
    if first + 1 < last and fold(words[first] + words[first + 1]) in ranks:
        return first, first + 2
    if (rank := ranks.get(letters_of(words[first]))) is None:
        return last, last + 1
    # The surname comes first in Hong Kong, unless the last word is a far commoner one.
    if ranks.get(letters_of(words[last]), rank) * 10 < rank or not (
        first == 0 or is_romanised(words[last])
    ):
        return last, last + 1
    return first, first + 1


@cache
def _romanised_surnames() -> dict[str, int]:
    """With the rank of the commonest surname that is so spelt."""
    ranks: dict[str, int] = {}
    for rank, surname in enumerate(surnames(), 1):
        for spelling in product(*map(romanisations_of, surname)):
            ranks.setdefault("".join(spelling), rank)
    return ranks
