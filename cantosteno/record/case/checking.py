"""Checks a case's lists before they are recorded."""

import re
from collections.abc import Sequence

from msgspec import Struct, structs

from cantosteno.errors import CantostenoError
from cantosteno.text import ONE_LINE, half_width

LONGEST_LISTS = {"parties": 200, "appearances": 200, "witnesses": 1000, "exhibits": 3000}

# What makes a longer number of a witness's or an exhibit's: PW1-2, PW1.2, PW1A and PW1(a).
NUMBER_JOINER = "[-./_之]"
_LETTER = "[A-Za-z](?![A-Za-z])"
# A later capital in brackets, as in PW1 (X), is what the witness is called.
_IN_BRACKETS = r" ?\((?:[A-Ha-z]|[ivxIVX]{2,4}|\d{1,2}|[一二三四五六七八九十])\)"
NUMBER_PART = rf"(?:{NUMBER_JOINER}?(?:\d+|{_LETTER})|{_IN_BRACKETS})"


def plain_signs(written: str) -> str:
    """Whatever keyboard wrote its letters, digits, brackets and dashes."""
    return re.sub("[\u2010-\u2015\u2212]", "-", half_width(written))


def plain_number(written: str) -> str:
    """A witness's or an exhibit's number, whatever its case, width and spacing."""
    return "".join(plain_signs(written).upper().split())


def check_list(key: str, entries: Sequence[Struct], prefix: str = "") -> None:
    """A mistake is named with `prefix`, the key and the entry's place."""
    if len(entries) > (limit := LONGEST_LISTS[key]):
        raise CantostenoError(
            f"{prefix}{key}: {limit:,} entries at most", code="too-many", field=key, limit=limit
        )
    numbers = set[str]()
    for index, entry in enumerate(entries):
        place, values = f"{prefix}{key}[{index}]", structs.asdict(entry)
        for field in structs.fields(entry):
            if not isinstance(text := values[field.name], str):
                continue
            if not re.fullmatch(ONE_LINE, text):
                raise CantostenoError(
                    f"{place}.{field.name}: it must be one line, with no control character",
                    code="one-line",
                    field=key,
                )
            if field.required and not text.strip():
                raise CantostenoError(
                    f"{place}.{field.name}: it must be filled in", code="required", field=key
                )
        if (number := plain_number(values.get("number", ""))) and number in numbers:
            raise CantostenoError(
                f"{place}: {number} is listed twice", code="listed-twice", field=key, number=number
            )
        numbers.add(number)
