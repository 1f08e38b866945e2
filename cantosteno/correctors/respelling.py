"""What the Chinese and Cantonese correctors share: one character for another, behind guards."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby

from cantosteno.correctors.edits import (
    LINE,
    MOST_ALTERNATIVES,
    Correction,
    SuggestedEdit,
    Terms,
    applied,
)
from cantosteno.correctors.names.recogniser import NameRecogniser, NamesIn
from cantosteno.correctors.numerals import NUMERALS, alters_a_number, places_in_series
from cantosteno.correctors.scripts import (
    Script,
    comparable,
    foreign_to,
    only_respells,
    script_of,
)

# A place in a line, and the characters that may belong there with their chances, best first.
Proposal = tuple[int, list[tuple[str, float]]]

_VISIBLE = re.compile(r"[^\s\u200b-\u200d\u2060\ufeff]")
_QUOTED_WORD = re.compile(r"(?<=[「『“‘])\w{1,4}(?=[」』”’])")
_LEAST_ALTERNATIVE = 0.002

_shipped_recogniser = cache(NameRecogniser)


class Respeller:
    """A subclass proposes; this decides. Spaces are passed over, so they cannot hide an error."""

    least_confidence: float
    least_name_odds = 0.0  # the natural log odds above which a character is left as part of a name

    @cached_property
    def names(self) -> NameRecogniser:
        return _shipped_recogniser()

    def propose(
        self, lines: list[str], scripts: list[Script], fixed: list[set[int]]
    ) -> Iterable[Iterable[Proposal]]:
        """For each line, in order of place. The `fixed` places will be left, whatever is said."""
        raise NotImplementedError

    def correct(self, texts: Sequence[str], terms: Iterable[str] = ()) -> list[Correction]:
        kept = Terms(comparable("".join(term.split())) for term in terms)
        usual_script = script_of("".join(texts))
        found = [
            (number, [visible.start() for visible in _VISIBLE.finditer(text, *line.span())])
            for number, text in enumerate(texts)
            for line in LINE.finditer(text)
        ]
        lines = ["".join([texts[number][place] for place in places]) for number, places in found]
        scripts = [script_of(line, usual_script) for line in lines]
        fixed = [
            places_in_series(line).union(_contrasted(line), *kept.spans(comparable(line)))
            for line in lines
        ]

        corrections = [Correction(text, []) for text in texts]
        names = NamesIn(lines, self.names, self.least_name_odds)
        for at, proposals in enumerate(self.propose(lines, scripts, fixed)):
            (number, places), line = found[at], lines[at]
            wanted = [*self._wanted(line, scripts[at], fixed[at], proposals)]
            mended, so_far = applied(line, wanted), [*line]
            for run in _runs(wanted):
                moved = (edit.moved(places[edit.start] - edit.start) for edit in run)
                start, replacement = run[0].start, "".join(edit.replacement for edit in run)
                if alters_a_number(so_far, start, replacement):
                    corrections[number].unapplied += moved
                elif not any(names.has(at, mended, edit.start) for edit in run):
                    corrections[number].edits += moved
                    so_far[start : start + len(run)] = replacement
        for correction in corrections:
            correction.text = applied(correction.text, correction.edits)
        return corrections

    def _wanted(
        self, line: str, script: Script, fixed: set[int], proposals: Iterable[Proposal]
    ) -> Iterator[SuggestedEdit]:
        for place, ranked in proposals:
            choices = _allowed(line, place, ranked, script)
            if choices and choices[0][1] > self.least_confidence and place not in fixed:
                (best, chance), *rest = choices
                others = [c for c, its_chance in rest if its_chance > _LEAST_ALTERNATIVE]
                yield SuggestedEdit(
                    place,
                    place + 1,
                    line[place],
                    best,
                    others[:MOST_ALTERNATIVES],
                    round(chance, 4),
                )


def _contrasted(line: str) -> Iterator[int]:
    """The places where quoted words differ by one character, as in 是「報境」，不是「報警」."""
    alike = defaultdict[tuple[str, str], list[int]](list)
    for word in _QUOTED_WORD.finditer(line):
        for place in range(*word.span()):
            alike[line[word.start() : place], line[place + 1 : word.end()]].append(place)
    for places in alike.values():
        if len({line[place] for place in places}) > 1:
            yield from places


def _runs(edits: Iterable[SuggestedEdit]) -> Iterator[list[SuggestedEdit]]:
    """Edits that touch stand or fall together, since each was chosen to suit the other."""
    for _, run in groupby(enumerate(edits), lambda each: each[1].start - each[0]):
        yield [edit for _, edit in run]


def _allowed(
    line: str, place: int, ranked: list[tuple[str, float]], script: Script
) -> list[tuple[str, float]]:
    written, foreign = line[place], foreign_to(script)
    return [
        (character, chance)
        for character, chance in ranked
        if character not in foreign
        and written not in foreign  # Part of a line in the other script is meant to be.
        and not (written in NUMERALS and character in NUMERALS)
        and not only_respells(line, place, character)
    ]
