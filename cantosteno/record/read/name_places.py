"""Finds where an anonymity order applies in a whole hearing, a block of text at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cantosteno.lexicon.name_forms import Form
from cantosteno.record.read.anonymity import Names
from cantosteno.record.read.name_choices import is_picked
from cantosteno.record.read.search import Match, SearchText, match_in
from cantosteno.record.state.transcript import Transcript

_OVERLAP = 48  # characters of the blocks on either side, since a name can run across two


class NamePlace(NamedTuple):
    form: Form | None  # None for a near miss
    match: Match
    if_picked: bool  # It counts only if a person picked the character, which text cannot tell.

    def counts_in(self, transcript: Transcript) -> bool:
        if not self.if_picked:
            return True
        at = self.match.first
        beside = *transcript.before(at, 1), *transcript.starting_at(at + 1, 1)
        return at in transcript.tokens and is_picked(
            transcript.tokens[at], beside, transcript.edits
        )


class _Sought(NamedTuple):
    """An order as `Names` takes it. The alias plays no part in finding."""

    forms: tuple[Form, ...]
    name: str = ""
    alias: str = ""
    number: int = 0


class NamePlaces:
    """It keeps each block's places for as long as that block's text is unchanged."""

    def __init__(self) -> None:
        self._found = WeakKeyDictionary[SearchText, dict[int, list[NamePlace]]]()

    def within(
        self,
        passages: Sequence[SearchText],
        index: int,
        forms: tuple[Form, ...],
        listed: tuple[str, ...],
    ) -> list[NamePlace]:
        """Those that start in `passages[index]`."""
        passage = passages[index]
        before = passages[index - 1].text[-_OVERLAP:] if index else ""
        after = passages[index + 1].text[:_OVERLAP] if index + 1 < len(passages) else ""
        found, key = self._found.setdefault(passage, {}), hash((forms, listed, before, after))
        if key not in found:
            found[key] = list(_places(Names([_Sought(forms)], listed), passage, before, after))
        return found[key]


def _places(names: Names, passage: SearchText, before: str, after: str) -> Iterator[NamePlace]:
    text, size = before + passage.text + after, len(passage.text)
    for _, form, start, end, if_picked in names.find(text):
        if 0 <= start - len(before) < size:
            first, last = (
                passage.id_at(min(at - len(before), size - 1)) for at in (start, end - 1)
            )
            yield NamePlace(form, match_in(text, start, end, first, last), if_picked)
