"""Chooses an easy chord that neither the theory, the hearing nor any loaded dictionary uses."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

from cantosteno.lexicon.briefs.rule import briefs_by_rule
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke
from cantosteno.text import is_han

_MOST_ADDED_KEYS = 3
_SUFFIX_KEYS = ("-Z", "-D", "-S", "-G")  # English writers fold these into a word's last stroke.


class _Contents:
    """What one dictionary has. A large one is read a little at a time."""

    def __init__(self, dictionary: Dictionary, layout: KeyLayout) -> None:
        self.dictionary, self.layout = dictionary, layout
        self.strokes = set[str]()
        self.briefs: dict[str, str] = {}  # the outlines of one stroke, by their Chinese text
        self.unread = iter(dictionary.entries.items())

    def read(self) -> Iterator[None]:
        for outline, text in self.unread:
            self.strokes.update(outline.split("/"))
            if "/" not in outline and is_han(text[:1]):
                self.briefs.setdefault(text, outline)
            yield


class FreeChords:
    def __init__(self, theory: Theory) -> None:
        self._theory = theory
        self._contents: dict[int, _Contents] = {}  # by the dictionary's identity

    def read(self, stacks: Iterable[Stack]) -> Iterator[None]:
        """Call before the rest, with every reporter's dictionaries. Each step is short."""
        known = self._contents
        self._contents = {
            id(dictionary): known.get(id(dictionary)) or _Contents(dictionary, layout)
            for stack in stacks
            for english in (False, True)
            for dictionary, layout in stack.in_force(self._theory, english)
        }
        for contents in [*self._contents.values()]:
            yield from contents.read()

    def entry_for(self, text: str, stack: Stack) -> str | None:
        """The one stroke that writes it with these dictionaries, if there is one."""
        for dictionary, layout in stack.in_force(self._theory, english=False):
            if outline := self._contents[id(dictionary)].briefs.get(text):
                stroke = layout.press(layout.parse(outline))
                if stack.find([stroke], self._theory, english=False) == text:
                    return outline
        return None

    def choose(self, sounds: Sequence[str], stack: Stack, speakers: Collection[str]) -> str | None:
        free = (c for c in self._easiest(sounds) if self.is_free(c, stack, speakers))
        return next(map(self._theory.layout.format, free), None)

    def is_free(self, chord: Stroke, stack: Stack, speakers: Collection[str]) -> bool:
        theory = self._theory
        if theory.meaning(chord) or theory.is_near_a_control(chord):
            return False
        stroke = theory.layout.press(chord)
        # A job entry is in force in English too, where it would hide a word with a suffix.
        stems = [Stroke(stroke.keys - {key}) for key in _SUFFIX_KEYS if stack.english]
        return not (
            theory.layout.format(chord) in speakers
            or any(c.layout.notation_of(stroke) in c.strokes for c in self._contents.values())
            or any(stack.find([each], theory, english=True) for each in (stroke, *stems))
            or stack.find([stroke], theory, english=False)
        )

    def _easiest(self, sounds: Sequence[str]) -> Iterator[Stroke]:
        """By the rule for briefs, and then as its first syllable with the fewest keys added."""
        theory = self._theory
        yield from briefs_by_rule(sounds, theory)
        if not (first := theory.syllable_chords.get(toneless(sounds[0]))):
            return
        # The keys for signs are left out, so that the brief can take a sign.
        kept = first.keys.union(*(sign.keys for sign in theory.added_signs.values()))
        spare = [key for key in theory.layout.keys if key[0] in "-*" and key not in kept]
        for count in range(1, _MOST_ADDED_KEYS + 1):
            yield from (Stroke(first.keys.union(more)) for more in combinations(spare[::-1], count))
