"""How long a copy's transcript is, for billing. Front pages and indexes do not count."""

import re
from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from cantosteno.exports.document import Document
from cantosteno.record.pages.wording import spoken
from cantosteno.record.read.views import Line, tokens_in
from cantosteno.text import han_only

_LATIN_WORD = re.compile(r"[A-Za-zÀ-ɏ0-9]+(?:['’.,:/-][A-Za-zÀ-ɏ0-9]+)*")


class Count(Struct, frozen=True):
    """Speakers' labels, and the signs for what is sealed, lost or untranslated, are left out."""

    day: int | None  # None for the total
    pages: int
    lines: int
    characters: int  # all but spaces
    chinese: int  # Chinese characters alone
    words: int  # English words and numbers


def counts_of(document: Document) -> list[Count]:
    """Each day's, and then the total."""
    day_of = document.view.layout.transcript.day_of
    days = groupby(document.lines, lambda line: day_of(line["id"]))
    return [*(_count(day, list(lines)) for day, lines in days), _count(None, document.lines)]


def _count(day: int | None, lines: Sequence[Line]) -> Count:
    text = "".join(map(spoken, tokens_in(lines)))
    return Count(
        day,
        pages=len({line["page"] for line in lines}),
        lines=len(lines),
        characters=len("".join(text.split())),
        chinese=len(han_only(text)),
        words=len(_LATIN_WORD.findall(text)),
    )
