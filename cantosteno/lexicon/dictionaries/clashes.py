"""Where a dictionary and the theory want the same stroke, and which of them has it."""

from collections.abc import Iterator

from cantosteno.lexicon.dictionaries.dictionary import Dictionary, Problem
from cantosteno.lexicon.dictionaries.stack import Shelf, layout_for
from cantosteno.lexicon.meanings import Meaning, Reserved, Speaker, Write
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.theory_file import TheoryEntry
from cantosteno.steno import Stroke


def is_kept(meaning: Meaning | None, theory: Theory, in_english: bool) -> bool:
    """Whether no dictionary can take the stroke that the theory gives this meaning.

    The numbered speakers fill a thousand chords, and English theories write names with some.
    A stroke that also ends a sentence may be an English word too.
    """
    if in_english and isinstance(meaning, Speaker):
        return not meaning.closing and meaning.label in theory.file.speakers.values()
    return isinstance(meaning, Reserved)


class Clashes:
    def __init__(self, shelf: Shelf, theory: Theory) -> None:
        self._is_english, self._theory = shelf == "english", theory
        layout = layout_for(shelf, theory)
        # In a theory with keys of its own, it depends on which S or star is pressed.
        self._is_certain = not (self._is_english and theory.file.hand)
        is_alike = layout is theory.layout or not (theory.file.hand or theory.file.keys)

        def notation(chord: Stroke) -> str:
            return layout.format(chord) if is_alike else str(theory.layout.press(chord))

        self._commands = {
            notation(entry.chord): entry
            for entry in theory.entries.values()
            if not isinstance(entry.meaning, Write)
        }
        self.strokes = frozenset(self._commands)

    def settle(self, dictionary: Dictionary, suspects: list[str]) -> Dictionary:
        """List the clashes, and leave out what cannot be written. `suspects` have our `strokes`."""
        entries, problems = dictionary.entries, [*dictionary.problems]
        lost, claimed = set[str](), set[str]()
        for outline in suspects:
            if not (obstacle := next(self._obstacles(outline, dictionary), None)):
                claimed.update(self.strokes.intersection(outline.split("/")[:-1]))
            elif self._is_certain:
                lost.add(outline)
                problems.append(
                    Problem(outline, f"it cannot be written: the theory keeps {obstacle.place}")
                )
            else:
                problems.append(
                    Problem(outline, f"on some keys it is the theory's {obstacle.place}")
                )
        assert isinstance(entries, dict)  # It has only just been loaded, so nothing else has it.
        for outline in lost:
            del entries[outline]
        if not self._is_english:
            problems += [
                p for outline in entries if "/" not in outline for p in self._hidden(outline)
            ]
        return dictionary._replace(entries=entries, problems=problems, claimed=frozenset(claimed))

    def _obstacles(self, outline: str, dictionary: Dictionary) -> Iterator[TheoryEntry]:
        """In Cantonese, any command runs unless an entry ends with its stroke."""
        strokes = outline.split("/")
        for end, stroke in enumerate(strokes, 1):
            if entry := self._commands.get(stroke):
                endings = ("/".join(strokes[start:end]) for start in range(max(0, end - 10), end))
                gives_way = self._is_english or any(o in dictionary.entries for o in endings)
                if is_kept(entry.meaning, self._theory, self._is_english) or not gives_way:
                    yield entry

    def _hidden(self, notation: str) -> Iterator[Problem]:
        chord = self._theory.layout.parse(notation)
        if self._theory.meaning(chord):
            place = self._theory.place_of(chord)
            yield Problem(notation, f"it hides the theory's own meaning: {place}")
