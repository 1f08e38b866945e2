"""Misspellings that are known by name, such as 됬다 and 메세지.

They are so common that a language model would take them for the standard, so they are also taken
out of its training text.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from operator import add
from pathlib import Path
from typing import NamedTuple

from cantosteno.correctors.edits import SuggestedEdit, applied
from cantosteno.correctors.korean.hangul import FINALS, ending_in, is_syllable, split
from cantosteno.correctors.korean.particles import CHANGING, agreeing
from cantosteno.text import read_lines

CONFIDENCE = 0.95
_LOOK_BACK = 12
_NAMED = {"start": "(?<![가-힣])", "end": "(?![가-힣])"}
_ENDINGS = {"vowel": " ", "consonant": FINALS[1:]}


class _Mistake(NamedTuple):
    written: str
    right: str
    before: str
    after: str


def familiar_mistakes(line: str) -> list[SuggestedEdit]:
    """Where two overlap, the first wins, and then the longest."""
    table = _mistakes_by_opening()
    openings = {*filter(table.__contains__, [*line, *map(add, line, line[1:])])}
    found = [fit for opening in openings for m in table[opening] for fit in _fits(m, line)]
    edits, free = [], 0
    for start, mistake in sorted(found, key=lambda fit: (fit[0], -len(fit[1].written), fit[1])):
        if start >= free:
            free, right = start + len(mistake.written), mistake.right
            if line[free : free + 1] == " ":
                right = right.rstrip()
            elif _ends_otherwise(right, mistake.written) and (
                particle := CHANGING.match(line, free)
            ):
                free = particle.end()
                right += agreeing(right, particle[0])  # 로보트가, 로봇이
            edits.append(SuggestedEdit(start, free, line[start:free], right, [], CONFIDENCE))
    return [*map(narrowed, edits)]


def without_familiar_mistakes(line: str) -> str:
    return applied(line, familiar_mistakes(line))


def narrowed(edit: SuggestedEdit) -> SuggestedEdit:
    """Without the letters at each end that it leaves as they are."""
    start, old, new = edit.start, edit.original, edit.replacement
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    while old and new and old[0] == new[0]:
        start, old, new = start + 1, old[1:], new[1:]
    return SuggestedEdit(start, start + len(old), old, new, [], edit.confidence)


def _ends_otherwise(right: str, written: str) -> bool:
    """Whether one word ends in a consonant and the other in a vowel."""
    ends = [split(w[-1])[2] == " " for w in (right, written) if len(w) > 1 and is_syllable(w[-1])]
    return len(set(ends)) == 2


def _fits(mistake: _Mistake, line: str) -> Iterator[tuple[int, _Mistake]]:
    start = -1
    while (start := line.find(mistake.written, start + 1)) >= 0:
        before, after = _contexts(mistake.before, mistake.after)
        if after.match(line, start + len(mistake.written)) and before.search(
            line, max(0, start - _LOOK_BACK), start
        ):
            yield start, mistake


@cache
def _contexts(before: str, after: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    def expand(name: re.Match[str]) -> str:
        return _NAMED.get(name[1]) or ending_in(_ENDINGS.get(name[1], name[1]))

    before, after = (re.sub("{(.+?)}", expand, pattern) for pattern in (before, after))
    return re.compile(f"(?:{before})$"), re.compile(after)


@cache
def _mistakes_by_opening() -> dict[str, list[_Mistake]]:
    table = defaultdict(list)
    for row in read_lines(Path(__file__).with_name("familiar-mistakes.tsv")):
        if row and not row.startswith("#"):
            spellings, right, before, after, *_ = *row.replace("_", " ").split("\t"), "", ""
            for written in spellings.split("|"):
                table[written[:2]].append(_Mistake(written, right, before, after))
    return dict(table)
