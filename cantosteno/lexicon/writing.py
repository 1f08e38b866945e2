"""Text to strokes, as a reporter who uses every brief and code would write it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.meanings import Speaker, Unit, Write
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke
from cantosteno.text import half_width

_GIVEN_STROKES = re.compile(r"\{([^{}]*)\}")
_LABEL = re.compile(r"(.+?)\s*[：:]\s*")
_LOOK_ALIKES = str.maketrans("⋯─・•\u3000\t\xa0", "…—‧‧   ")

_Spelling = list[tuple[str, str]]  # a character and its syllable; an empty one matches any


class StrokeWriter:
    def __init__(self, theory: Theory, readings: Readings) -> None:
        self._readings = readings
        self._speakers: dict[str, Stroke] = {}
        self._outlines: defaultdict[str, list[tuple[_Spelling, Stroke]]] = defaultdict(list)
        for stroke, meaning in theory.meanings.items():
            if isinstance(meaning, Speaker):
                self._speakers[meaning.label] = stroke
            elif isinstance(meaning, Write):
                for spelling in _spellings(meaning.units):
                    self._outlines[spelling[0][0] or spelling[0][1]].append((spelling, stroke))

    def write(self, lines: Iterable[str]) -> Iterator[Stroke]:
        """Each line is a paragraph, and may start with a speaker's label and a colon.

        Steno in braces, such as {*}, is written as it stands.
        """
        started = False
        for number, line in enumerate(lines, 1):
            text = line.translate(_LOOK_ALIKES).strip()
            if not text:
                continue
            label = _LABEL.match(text)
            if label and label[1] in self._speakers:
                yield self._speakers[label[1]]
                text = text[label.end() :]
            elif started and "" in self._speakers:
                yield self._speakers[""]
            started = True
            with blaming(f"line {number}"):
                for index, piece in enumerate(_GIVEN_STROKES.split(text)):
                    yield from (
                        map(Stroke.parse, piece.split("/")) if index % 2 else self._spell(piece)
                    )

    def _spell(self, text: str) -> Iterator[Stroke]:
        said = [
            (c if c in self._outlines else half_width(c), toneless(sound) or self._any_syllable(c))
            for c, sound in zip(text, pronounce(text), strict=True)
        ]
        place = 0
        while place < len(said):
            character, syllable = said[place]
            # A character's own entries come first, so a code wins over its plain syllable.
            options = [*self._outlines.get(character, ()), *self._outlines.get(syllable, ())]
            fitting = [o for o in options if _matches(o[0], said[place : place + len(o[0])])]
            if not fitting:
                raise CantostenoError(f"the theory has no stroke for {character!r}")
            spelling, stroke = max(fitting, key=lambda option: len(option[0]))
            yield stroke
            place += len(spelling)

    def _any_syllable(self, character: str) -> str:
        return "" if character.isascii() else next(iter(self._readings.syllables_of(character)), "")


def _spellings(units: tuple[Unit, ...]) -> Iterator[_Spelling]:
    first = units[0]
    if not first.sounds:
        yield [(character, "") for character in first.text]
    for sound in first.sounds:
        rest = [(unit.text, toneless(unit.sounds[0])) for unit in units[1:]]
        yield [(first.text, toneless(sound)), *rest]


def _matches(spelling: _Spelling, said: _Spelling) -> bool:
    return len(spelling) == len(said) and all(
        wanted[0] in ("", given[0]) and wanted[1] in ("", given[1])
        for wanted, given in zip(spelling, said, strict=True)
    )
