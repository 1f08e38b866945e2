"""A line on its way through the phases. Every edit passes the guards here, whatever made it."""

import re
from collections.abc import Iterator
from itertools import chain

from cantosteno.correctors.edits import SuggestedEdit, Terms, applied, in_sequence
from cantosteno.correctors.korean.gaps import letters_of
from cantosteno.correctors.korean.numbers import alters_a_number, identifiers

# With the gaps at their two ends: a word joined to an address would become part of it.
_VERBATIM = re.compile(r"\s?(?:(?:(?i:https?://|www\.)|[#@/\\](?<![가-힣\d].))\S+|`[^`]+`)\s?")


class Draft:
    def __init__(self, typed: str, start: int, terms: Terms) -> None:
        """`start` is the line's place in its text."""
        self.typed = self.text = typed
        self.start = start
        self.edits: list[SuggestedEdit] = []  # to the typed line
        self.is_respelt = False
        self.own_words: set[str] = set()  # which the user's own rules wrote
        self._terms = terms
        self._withheld: list[SuggestedEdit] = []

    def apply(self, edits: list[SuggestedEdit]) -> None:
        """Those of these edits to `text` that the guards allow."""
        allowed, numeric = list[SuggestedEdit](), list[SuggestedEdit]()
        edits = self._outside_fixed(edits)
        for edit, is_numeric in zip(edits, alters_a_number(self.text, edits), strict=True):
            (numeric if is_numeric else allowed).append(edit)
        if numeric:
            merged = in_sequence(self.typed, self.edits, numeric)
            spans = {(edit.start, edit.end, edit.replacement) for edit in self.edits}
            self._withheld += (e for e in merged if (e.start, e.end, e.replacement) not in spans)
        self.edits = in_sequence(self.typed, self.edits, allowed)
        self.text = applied(self.text, allowed)
        self.is_respelt = self.is_respelt or any(map(respells, allowed))

    def unapplied(self) -> Iterator[SuggestedEdit]:
        """What would have altered a number, less any that overlaps another edit."""
        taken = {p for edit in self.edits for p in _places(edit)} if self._withheld else set()
        for edit in sorted(self._withheld, key=lambda edit: edit.start):
            if taken.isdisjoint(_places(edit)):
                taken.update(range(2 * edit.start, 2 * edit.end + 1))
                yield edit

    def placed_edits(self) -> Iterator[tuple[int, SuggestedEdit]]:
        """Each edit so far, with the place of its replacement in `text`."""
        shift = 0
        for edit in self.edits:
            yield edit.start + shift, edit
            shift += len(edit.replacement) - len(edit.original)

    def added_spaces(self) -> Iterator[int]:
        for start, edit in self.placed_edits():
            if " " not in edit.original:
                yield from (place for place, c in enumerate(edit.replacement, start) if c == " ")

    def _outside_fixed(self, edits: list[SuggestedEdit]) -> list[SuggestedEdit]:
        terms = chain(self._terms.spans(self.text), identifiers(self.text))
        in_terms = (range(2 * term.start + 1, 2 * term.stop) for term in terms)
        verbatim = (range(2 * v.start(), 2 * v.end() + 1) for v in _VERBATIM.finditer(self.text))
        fixed = set(chain(*in_terms, *verbatim))
        return [edit for edit in edits if fixed.isdisjoint(_places(edit))] if fixed else edits


def respells(edit: SuggestedEdit) -> bool:
    return letters_of(edit.original) != letters_of(edit.replacement)


def _places(edit: SuggestedEdit) -> range:
    """Place 2n is the gap before character n, and 2n + 1 is the character."""
    return range(2 * edit.start + 1, 2 * edit.end) or range(2 * edit.start, 2 * edit.start + 1)
