"""The ways in which a person may be referred to, worked out from a name as a clerk types it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain, count, product
from typing import Literal

from msgspec import Struct

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.name_characters import MARK, fold, letters_of, surnames
from cantosteno.lexicon.romanisation import romanisations_of, romanised_syllables
from cantosteno.text import HAN, is_han

FormKind = Literal["name", "given", "surname", "title", "familiar", "romanised"]

# Each family is one form, shown with its first title, so that a woman's order can leave 陳先生 out.
TITLE_FAMILIES = tuple(
    tuple(family.split())
    for family in (
        "小姐 女士 太太 姑娘 師奶 夫人 婆婆 太 姐 姨 嬸 婆 Ms Miss Mrs Madam Mdm",
        "先生 伯伯 叔叔 生 伯 叔 哥 Mr Mister Sir",
        "醫生 老師 同學 教授 博士 校長 經理 老闆 師傅 律師 議員 督察 警長 警員 Dr Doctor Prof",
    )
)
OCCUPATIONS = TITLE_FAMILIES[-1]
SURNAMED, FAMILIAR = "姓", "阿"
# Everyone knows these people's surnames, so hiding one would show that the protected person has it.
_COURT_TITLES = ("大律師", "法官", "裁判官")
TITLES = tuple(sorted(chain(*TITLE_FAMILIES, _COURT_TITLES), key=len, reverse=True))
_LATIN_TITLES = {title.lower(): title for title in TITLES if title.isascii()}
_COMPOUND_SURNAMES = "上官 司空 夏侯 皇甫 慕容 令狐 端木 東方 尉遲 公孫 長孫 宇文 申屠 西門"
_BETWEEN_NAMES = re.compile(
    r"[、,;/|()\[\]【】「」『』“”\":\n]|[又亦別别化原洋乳][名稱称叫]|英文名|或者?|即係"
    r"|(?<![a-z])(?:alias|a\.?k\.?a|also known as)(?![a-z])",
    re.IGNORECASE,
)
_SURNAME_AND_COMMA = re.compile(r"(^|\()\s*([A-Za-z'-]+)\s*,(?=\s*[A-Za-z])")
_LATIN_WORD = rf"[^\W_{HAN}]+(?:['’-][^\W_{HAN}]+)*"
_HAN_RUN = rf"[{HAN}](?:[^\w]*[{HAN}])*"
_ALIAS_LETTERS = "ABCDEFGHJKLMNPQRSTUVW"  # I and O look like digits.


class Form(Struct, frozen=True, omit_defaults=True):
    """One way of referring to a person. No two of an order have the same text."""

    text: str
    kind: FormKind
    han: str = ""  # the characters that it romanises, whose other spellings it also covers


@lru_cache(1024)
def forms_of(written: str) -> tuple[Form, ...]:
    """Every form that an order for this person covers by default, the names first."""
    text = unicodedata.normalize("NFKC", written)
    text = "".join(character for character in text if fold(character) != MARK)
    text = _SURNAME_AND_COMMA.sub(lambda found: f"{found[1]}{found[2].upper()} ", text)
    forms: dict[str, Form] = {}
    for part in _BETWEEN_NAMES.split(text):
        if (known := forms.get(letters_of(part))) and known.kind == "given":
            continue  # In 陳美玲、美玲, the second name has no surname 美.
        for form in _forms_of_part(part):
            known = forms.setdefault(key := letters_of(form.text), form)
            kind = "name" if form.kind == "name" else known.kind
            forms[key] = Form(known.text, kind, known.han or form.han)
    if not forms:
        raise CantostenoError(
            "a name needs two characters or more, besides any title", code="name-too-short"
        )
    return tuple(sorted(forms.values(), key=lambda form: form.kind != "name"))


def next_alias(taken: Iterable[str]) -> str:
    """The first of X, Y, Z, XA, XB and so on that is free."""
    used = set(map(letters_of, taken))
    endings = (ending for size in count(1) for ending in product(_ALIAS_LETTERS, repeat=size))
    aliases = chain("XYZ", ("".join(("X", *ending)) for ending in endings))
    return next(alias for alias in aliases if letters_of(alias) not in used)


def split_title(text: str) -> tuple[str, str]:
    """What is left without a Chinese title at its end or an English one at its start, and that."""
    first, _, rest = text.partition(" ")
    if first.lower() in _LATIN_TITLES:
        return rest, _LATIN_TITLES[first.lower()]
    title = next((title for title in TITLES if fold(text).endswith(fold(title))), "")
    return text[: len(text) - len(title)], title


def without_long_title(written: str) -> str:
    """邢啟聰資深大律師 gives 邢啟聰. 邢大律師 and 李國生 stay as they are."""
    name, title = split_title(written)
    name = name.removesuffix("資深").strip()
    return name if len(title) > 1 and len(name) > 1 else written


def _forms_of_part(part: str) -> Iterator[Form]:
    runs, words = re.findall(_HAN_RUN, part), re.findall(_LATIN_WORD, part)
    has_title = any(word.lower() in _LATIN_TITLES for word in words)
    words = [word for word in words if word.lower() not in _LATIN_TITLES]
    if len(runs) == 1 and (words or has_title) and _is_one_character(runs[0]):
        yield from _mixed_forms(_without_title(runs[0])[0], words)
        return
    is_titled = has_title
    for run in runs:
        is_titled |= not _without_title(run)[0]
        yield from _han_forms(run)
    if len(letters_of("".join(words))) > 1:
        yield from _latin_forms(words, is_titled)


def _is_one_character(run: str) -> bool:
    return len(_without_title(run)[0]) == 1


def _without_title(run: str) -> tuple[str, str]:
    """A title of one character counts only after a surname, since 李國生 is a whole name."""
    whole = "".join(filter(is_han, run))
    name, title = split_title(whole)
    if name and len(title) == 1 and not _is_surname(name):
        return whole, ""
    return name, title


def _is_surname(text: str) -> bool:
    return fold(text) in surnames() or fold(text) in fold(_COMPOUND_SURNAMES).split()


def _han_forms(run: str) -> Iterator[Form]:
    name, title = _without_title(run)
    if title and name and (len(name) == 1 or _is_surname(name)):
        yield from _titled_forms(name, title)
        return
    if len(name) < 2:
        return
    yield Form(name, "name")
    pieces = re.split("[·•‧・.]", run)
    if len(pieces) > 1 and len(name) > 4:  # a foreign name, such as 約翰·史密斯
        parts = (_without_title(piece)[0] for piece in pieces)
        yield from (Form(part, "given") for part in parts if len(part) > 1)
        return
    if name[0] in "阿亞" and len(name) <= 3:
        yield from [Form(name[1:], "given")] * (len(name) == 3)
        return

    family, given = _han_parts(name)
    if len(family) > 1:  # A married woman may go by either of her surnames.
        yield from (Form(surname + given, "name") for surname in family)
    if len(given) > 1:
        yield Form(given, "given")
    for surname in family:
        yield from _titled_forms(surname, title)
    yield from (Form(FAMILIAR + character, "familiar") for character in given)
    for han in [name, *(surname + given for surname in family), given]:
        if len(han) > 1 and all(spellings := [*map(romanisations_of, han)]):
            yield Form(" ".join(each[0].title() for each in spellings), "romanised", han)


def _han_parts(name: str) -> tuple[list[str], str]:
    """The surnames and the given name."""
    if len(name) > 2 and _is_surname(name[:2]):
        return [name[:2]], name[2:]
    if len(name) <= 3:
        return [name[0]], name[1:]
    family, given = name[:-2], name[-2:]
    for cut in range(1, len(family)):
        if _is_surname(family[:cut]) and _is_surname(family[cut:]):
            return [family[:cut], family[cut:]], given
    return [family], given


def _titled_forms(surname: str, typed_title: str = "") -> Iterator[Form]:
    if is_han(surname[0]):
        titles = [family[0] for family in TITLE_FAMILIES]
        titles += [typed_title] * (typed_title in _COURT_TITLES)
        yield from (Form(surname + title, "title") for title in titles)
        yield Form(SURNAMED + surname, "title")
        yield Form(surname, "surname") if len(surname) > 1 else Form(FAMILIAR + surname, "familiar")
    else:
        titles = [next(filter(str.isascii, family)) for family in TITLE_FAMILIES]
        yield from (Form(f"{title} {surname}", "title") for title in titles)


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
    yield Form(" ".join(words), "name")
    start, end = _latin_surname(words)
    surname = " ".join(words[start:end])
    givens = [" ".join(each) for each in (words[:start], words[end:]) if each]
    if len(givens) > 1:  # Mary Chan Mei Ling is also Mary Chan and Chan Mei Ling.
        yield from (Form(f"{givens[0]} {surname}", "name"), Form(f"{surname} {givens[1]}", "name"))
    others = [word for word in words[:start] + words[end:] if not _is_romanised(word)]
    yield from (Form(given, "given") for given in givens + others if len(letters_of(given)) > 1)
    if len(letters_of(surname)) > 1:
        yield from _titled_forms(surname)
        if not _is_romanised(surname):
            yield Form(surname, "surname")


def _latin_surname(words: list[str]) -> tuple[int, int]:
    """The range of the words that are the surname."""
    capitals = [at for at, word in enumerate(words) if word.isupper() and len(word) > 1]
    if 0 < len(capitals) < len(words):
        return capitals[0], capitals[-1] + 1
    ranks, last = _romanised_surnames(), len(words) - 1
    first = next((at for at, word in enumerate(words) if _is_romanised(word)), last)
    if first + 1 < last and fold(words[first] + words[first + 1]) in ranks:
        return first, first + 2
    if (rank := ranks.get(letters_of(words[first]))) is None:
        return last, last + 1
    # The surname comes first in Hong Kong, unless the last word is a far commoner one.
    if ranks.get(letters_of(words[last]), rank) * 10 < rank or not (
        first == 0 or _is_romanised(words[last])
    ):
        return last, last + 1
    return first, first + 1


def _is_romanised(word: str) -> bool:
    return romanised_syllables().issuperset(re.split("[- ]", fold(word)))


@cache
def _romanised_surnames() -> dict[str, int]:
    """With the rank of the commonest surname that is so spelt."""
    ranks: dict[str, int] = {}
    for rank, surname in enumerate(surnames(), 1):
        for spelling in product(*map(romanisations_of, surname)):
            ranks.setdefault("".join(spelling), rank)
    return ranks
