"""Finds the entry of a case's lists that a heading calls for. In doubt, it finds none."""

import re
from collections.abc import Iterable, Mapping, Sequence

from cantosteno.record.case.checking import NUMBER_PART, plain_number, plain_signs
from cantosteno.record.case.lists import Appearance, ListedExhibit, ListedWitness

Listed = ListedWitness | ListedExhibit

_NUMBER = re.compile(rf"[A-Za-z]* ?-?\d++{NUMBER_PART}*+")


def words_for(entry: Listed) -> str:
    named = entry.name if isinstance(entry, ListedWitness) else entry.description
    return f"{entry.number} {named}".strip()


def numbered(entries: Sequence[Listed], written: str) -> Listed | None:
    """The one with this number."""
    return _by_number(entries).get(plain_number(written))


def named_in(entries: Sequence[Listed], headings: Iterable[str]) -> list[Listed]:
    """Those whom these headings call, by number or in the list's own words."""
    by_number, by_words = _by_number(entries), {words_for(each): each for each in entries}
    named = []
    for heading in (each.removeprefix("證物") for each in headings):
        number = _NUMBER.match(plain_signs(heading).strip())
        entry = by_words.get(heading) or by_words.get(heading.partition("（")[0])
        if entry := entry or (by_number.get(plain_number(number[0])) if number else None):
            named.append(entry)
    return named


def first_not_called(entries: Sequence[Listed], headings: Iterable[str]) -> Listed | None:
    called = set(named_in(entries, headings))
    return next((each for each in entries if each not in called), None)


def usual_examiner(
    present: Sequence[Appearance], witness: ListedWitness, stage: str
) -> Appearance | None:
    """Whoever called the witness examines in chief and again. The other side cross-examines."""
    caller = witness.called_by.strip()
    own = [each for each in present if caller in (each.role, each.name, each.acts_for)]
    if not (caller and own):
        return None
    sides = {(each.role, each.acts_for) for each in own}
    others = [each for each in present if (each.role, each.acts_for) not in sides]
    possible = {"主問": own, "覆問": own, "盤問": others}.get(stage, [])
    return possible[0] if len(possible) == 1 else None


def examined_by(examiner: Appearance) -> str:
    """It follows the stage's name."""
    return (
        f"：{examiner.name}（{f'代表{examiner.acts_for}' if examiner.acts_for else examiner.role}）"
    )


def _by_number(entries: Sequence[Listed]) -> Mapping[str, Listed]:
    return {plain_number(each.number): each for each in entries if each.number}
