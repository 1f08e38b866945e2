"""Dictionaries stacked over a theory: job over personal, or in English, job over English."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from cantosteno.assets import asset
from cantosteno.lexicon.dictionaries.dictionary import Dictionary, Problem, load_dictionary
from cantosteno.lexicon.layout import STANDARD_LAYOUT, KeyLayout
from cantosteno.lexicon.meanings import Reserved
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

    @property
    def longest(self) -> int:
        return max(d.longest for shelf in (*self, [built_in_english()]) for d in shelf)

    def in_force(self, theory: Theory, english: bool) -> list[tuple[Dictionary, KeyLayout]]:
        below = [*self.english, built_in_english()] if english else self.personal
        layout = layout_for("english" if english else "personal", theory)
        return [*((d, theory.layout) for d in self.job), *((d, layout) for d in below)]

    def find(self, strokes: Sequence[Stroke], theory: Theory, english: bool) -> str | None:
        for dictionary, layout in self.in_force(theory, english):
            if len(strokes) <= dictionary.longest:
                outline = "/".join(map(layout.notation_of, strokes))
                if translation := dictionary.entries.get(outline):
                    return translation
        return None


def clashes(dictionary: Dictionary, shelf: Shelf, theory: Theory) -> Iterator[Problem]:
    """Entries that hide something of the theory's, and those that the theory makes unreachable."""
    layout = layout_for(shelf, theory)
    reserved = {}
    for chord, meaning, place in theory.entries.values():
        if isinstance(meaning, Reserved):
            reserved[layout.notation_of(theory.layout.press(chord))] = place
    is_clear = frozenset(reserved).isdisjoint
    for outline in dictionary.entries:
        if not is_clear(strokes := outline.split("/")):
            place = next(filter(None, map(reserved.get, strokes)))
            yield Problem(outline, f"it cannot be written: the theory keeps {place}")
        elif shelf != "english" and len(strokes) == 1:
            yield from _hidden(outline, theory)


def _hidden(notation: str, theory: Theory) -> Iterator[Problem]:
    chord = theory.layout.parse(notation)
    if entry := theory.entries.get(chord):
        yield Problem(notation, f"it hides the theory's own meaning: {entry.place}")
    elif theory.meaning(chord):
        yield Problem(notation, "it hides the theory's own meaning: two syllables")
