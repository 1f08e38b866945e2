"""Dictionaries stacked over a theory: job over personal, or in English, job over English."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Literal, NamedTuple

from cantosteno.assets import asset
from cantosteno.lexicon.dictionaries.dictionary import Dictionary, load_dictionary
from cantosteno.lexicon.dictionaries.operators import escaped
from cantosteno.lexicon.layout import STANDARD_LAYOUT, KeyLayout
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke

Shelf = Literal["job", "personal", "english"]


def layout_for(shelf: Shelf, theory: Theory) -> KeyLayout:
    """An English dictionary is in the standard keys, whatever the theory's are."""
    return STANDARD_LAYOUT if shelf == "english" else theory.layout


@cache
def built_in_english() -> Dictionary:
    return load_dictionary(asset("dictionaries/english.json"), STANDARD_LAYOUT)


class Stack(NamedTuple):
    """On each shelf, the first dictionary wins."""

    job: Sequence[Dictionary] = ()
    personal: Sequence[Dictionary] = ()
    english: Sequence[Dictionary] = ()
    proposed: Sequence[Dictionary] = ()  # for the case's English names, in the standard keys

    @property
    def longest(self) -> int:
        return max(d.longest for shelf in (*self, [built_in_english()]) for d in shelf)

    def in_force(
        self, theory: Theory, english: bool, built_in: bool = True
    ) -> list[tuple[Dictionary, KeyLayout]]:
        below = [*self.english, *[built_in_english()] * built_in] if english else self.personal
        layout = layout_for("english" if english else "personal", theory)
        proposed = self.proposed if english or not theory.file.hand else ()
        return [
            *((d, theory.layout) for d in self.job),
            *((d, layout) for d in below),
            *((d, STANDARD_LAYOUT) for d in proposed),
        ]

    def with_proposals(self, outlines: Mapping[str, str], theory: Theory) -> "Stack":
        """`outlines` are by name. Where a dictionary has one, its last stroke is written again."""
        entries = {}
        for name, outline in outlines.items():
            strokes = [*map(STANDARD_LAYOUT.parse, outline.split("/"))]
            while any(self.find(strokes, theory, english) for english in (False, True)):
                strokes.append(strokes[-1])
            entries["/".join(map(str, strokes))] = escaped(name)
        return self._replace(proposed=[Dictionary.of(entries)])

    def find(
        self, strokes: Sequence[Stroke], theory: Theory, english: bool, built_in: bool = True
    ) -> str | None:
        for dictionary, layout in self.in_force(theory, english, built_in):
            if len(strokes) <= dictionary.longest:
                outline = "/".join(map(layout.notation_of, strokes))
                if translation := dictionary.entries.get(outline):
                    return translation
        return None

    def claims(self, stroke: Stroke) -> bool:
        """Whether an English outline may be going on, although the theory has this stroke."""
        return any(str(stroke) in dictionary.claimed for dictionary in self.english)
