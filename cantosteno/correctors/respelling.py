"""What the Chinese and Cantonese correctors share: one character for another, behind guards."""

import re
from collections.abc import Iterable, Sequence

from cantosteno.correctors.edits import (
    LINE,
    MOST_ALTERNATIVES,
    Correction,
    SuggestedEdit,
    Terms,
    applied,
)
from cantosteno.correctors.scripts import (
    Script,
    foreign_to,
    only_respells,
    script_of,
    to_simplified,
    usual_forms,
)

# A place in a line, and the characters that may belong there with their chances, best first.
Proposal = tuple[int, list[tuple[str, float]]]

# A written amount or date is left alone: 十四日 and 十時日 sound alike, and both may be testimony.
_NUMERALS = "〇零一二三四五六七八九十廿卅百千萬万億亿兩两壹貳贰叁肆伍陸陆柒捌玖拾佰仟"
_NUMBER = re.compile(f"[{_NUMERALS}]{{2,}}")
_VISIBLE = re.compile(r"[^\s\u200b-\u200d\u2060\ufeff]")
_LEAST_ALTERNATIVE = 0.002


class Respeller:
    """A subclass proposes; this decides. Spaces are passed over, so they cannot hide an error."""

    least_confidence: float

    def propose(
        self, lines: list[str], scripts: list[Script], fixed: list[set[int]]
    ) -> Iterable[Iterable[Proposal]]:
        """For each line, in order of place. The `fixed` places will be left, whatever is said."""
        raise NotImplementedError

    def correct(self, texts: Sequence[str], terms: Iterable[str] = ()) -> list[Correction]:
        kept = Terms(_comparable("".join(term.split())) for term in terms)
        usual_script = script_of("".join(texts))
        found = [
            (number, [visible.start() for visible in _VISIBLE.finditer(text, *line.span())])
            for number, text in enumerate(texts)
            for line in LINE.finditer(text)
        ]
        lines = ["".join([texts[number][place] for place in places]) for number, places in found]
        scripts = [script_of(line, usual_script) for line in lines]
        fixed = [_fixed_places(line, kept) for line in lines]

        edits: list[list[SuggestedEdit]] = [[] for _ in texts]
        for (number, places), line, script, untouchable, proposals in zip(
            found, lines, scripts, fixed, self.propose(lines, scripts, fixed), strict=True
        ):
            for place, ranked in proposals:
                choices = _allowed(line, place, ranked, script)
                if choices and choices[0][1] > self.least_confidence and place not in untouchable:
                    (best, chance), *rest = choices
                    others = [c for c, its_chance in rest if its_chance > _LEAST_ALTERNATIVE]
                    start, others = places[place], others[:MOST_ALTERNATIVES]
                    edits[number].append(
                        SuggestedEdit(start, start + 1, line[place], best, others, round(chance, 4))
                    )
        return [Correction(applied(t, its), its) for t, its in zip(texts, edits, strict=True)]


def _fixed_places(line: str, terms: Terms) -> set[int]:
    numbers = (range(*number.span()) for number in _NUMBER.finditer(line))
    return set().union(*numbers, *terms.spans(_comparable(line)))


def _allowed(
    line: str, place: int, ranked: list[tuple[str, float]], script: Script
) -> list[tuple[str, float]]:
    written, foreign = line[place], foreign_to(script)
    return [
        (character, chance)
        for character, chance in ranked
        if character not in foreign
        and written not in foreign  # Part of a line in the other script is meant to be.
        and not (written in _NUMERALS and character in _NUMERALS)
        and not only_respells(line, place, character)
    ]


def _comparable(text: str) -> str:
    """A name is the same name in either script."""
    return to_simplified(usual_forms(text))
