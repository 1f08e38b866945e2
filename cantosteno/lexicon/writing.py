"""Text to strokes, as a reporter who knows every brief, code and entry would write it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon.dictionaries.operators import Piece, pieces_of
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.layout import is_playable
from cantosteno.lexicon.meanings import Meaning, Speaker, SwitchMode, Unit, Write
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke
from cantosteno.text import fold_variants, half_width, is_han

_GIVEN_STROKES = re.compile(r"\{([^{}]*)\}")
_LABEL = re.compile(r"(.+?)\s*[：:]\s*")
_LOOK_ALIKES = str.maketrans("￥￡⋯─・•\u3000\t\xa0", "¥£…—‧‧   ")
# Steno in braces may have begun a heading, and a speaker's stroke adds no sign to one of those.
_PLAIN_SENTENCE = re.compile(r"[^{}]*[^{}。？！.?!][。？！]")
_LATIN = re.compile("[!-~]")

Said = Sequence[tuple[str, str]]  # characters and their syllables; an empty one matches any


class Outline(NamedTuple):
    """Some text, and the machine's keys for it. With no strokes, it cannot be written."""

    text: str
    strokes: tuple[Stroke, ...]
    english: bool = False  # After the first stroke, they are in the standard layout.


_NOTHING = Outline("", ())


class _Way(NamedTuple):
    spelling: Said
    strokes: tuple[Stroke, ...]
    is_word: bool = False  # from a dictionary, so that it is spaced from Latin text
    english: bool = False
    spaces_itself: bool = False  # from the Latin text on either side


class StrokeWriter:
    """Without `shortcuts`, every Chinese character is written by its sound alone."""

    def __init__(
        self,
        theory: Theory,
        readings: Readings,
        stack: Stack = Stack(),  # noqa: B008
        split_keys: bool = True,
        shortcuts: bool = True,
    ) -> None:
        self._theory, self._readings, self._stack = theory, readings, stack
        self._split_keys, self._shortcuts = split_keys, shortcuts
        self._commands: dict[Meaning, Stroke] = {}
        self._ways: defaultdict[str, list[_Way]] = defaultdict(list)
        for chord, meaning, _ in theory.entries.values():
            if not shortcuts and isinstance(meaning, Speaker) and meaning.closing:
                continue
            if not isinstance(meaning, Write):
                self._commands.setdefault(meaning, self._press(chord))
            elif (shortcuts or not _is_shortcut(meaning)) and (strokes := self._free(chord)):
                for spelling in _spellings(meaning.units):
                    self._add(_Way(spelling, strokes))
        self._has_turns = any(isinstance(m, Speaker) and m.closing for m in self._commands)
        self._add_dictionaries(english=False)
        if SwitchMode("english word") in self._commands:
            self._add_dictionaries(english=True)

    def write(self, lines: Iterable[str]) -> Iterator[Stroke]:
        """Each line is a paragraph, and may start with a speaker's label and a colon.

        Steno in braces, such as {*}, is written as it stands.
        """
        # A sentence's last word and sign wait, since they may share the next speaker's stroke.
        started, last, closing = False, _NOTHING, ""
        for number, line in enumerate(lines, 1):
            if not (text := line.translate(_LOOK_ALIKES).strip()):
                continue
            label, text = self.split_speaker(text)
            yield from self._change_speaker(last, closing, label if label or started else None)
            started, last, closing = True, _NOTHING, ""
            with blaming(f"line {number}"):
                if self._has_turns and _PLAIN_SENTENCE.fullmatch(text):
                    (*outlines, last), closing = self.outlines(text[:-1]), text[-1]
                    yield from (stroke for outline in outlines for stroke in outline.strokes)
                else:
                    yield from self._strokes(text)
        yield from self._change_speaker(last, closing, None)

    def split_speaker(self, line: str) -> tuple[str, str]:
        """Its label and its speech. A label that the theory lacks is part of the speech."""
        found = _LABEL.match(line := line.strip())
        is_known = found and Speaker(found[1]) in self._commands
        return (found[1], line[found.end() :]) if found and is_known else ("", line)

    def outlines(self, text: str) -> list[Outline]:
        text = text.translate(_LOOK_ALIKES)
        outlines = self.spell(list(zip(text, map(toneless, pronounce(text)), strict=True)))
        if unwritable := [outline.text for outline in outlines if not outline.strokes]:
            raise CantostenoError(f"the theory has no stroke for {unwritable[0]!r}")
        joined = outlines[:1]
        for outline in outlines[1:]:
            if strokes := self._with_sign(joined[-1], Write((Unit(text=outline.text),))):
                joined[-1] = Outline(joined[-1].text + outline.text, strokes)
            else:
                joined.append(outline)
        return joined

    def spell(self, said: Said) -> list[Outline]:
        """The fewest strokes. Among equals, fixed characters come before sounds."""
        text = "".join(character for character, _ in said)
        said = [
            (fold_variants(c if c in self._ways else half_width(c)), s or self._any_syllable(c))
            for c, s in said
        ]
        best: dict[int, tuple[float, _Way]] = {len(said): (0, _Way((), ()))}
        for place in reversed(range(len(said))):
            costs = [
                (len(way.strokes) + best[place + len(way.spelling)][0], way)
                for way in self._ways_at(said, place)
            ]
            giving_up = (1000 + best[place + 1][0], _Way(said[place : place + 1], ()))
            best[place] = min(costs, key=lambda option: option[0], default=giving_up)
        outlines, place = [], 0
        while place < len(said):
            spelling, strokes, _, english, _ = best[place][1]
            outlines.append(Outline(text[place : place + len(spelling)], strokes, english))
            place += len(spelling)
        return outlines

    def _with_sign(self, outline: Outline, sign: Write) -> tuple[Stroke, ...]:
        """Its strokes with the sign on the last. There are none unless a hand can play that."""
        if not (self._shortcuts and is_han(outline.text[-1])) or outline.english:
            return ()
        chord = self._theory.with_sign(self._theory.layout.chord(outline.strokes[-1]), sign)
        last = self._free(chord) if chord and is_playable(chord) else ()
        return last and (*outline.strokes[:-1], *last)

    def _change_speaker(self, last: Outline, closing: str, label: str | None) -> Sequence[Stroke]:
        if label is not None and closing:
            if whole := self._with_sign(last, Write((), Speaker(label, closing))):
                return whole
            if turn := self._commands.get(Speaker(label, closing)):
                return (*last.strokes, turn)
        ended = closing and self._with_sign(last, Write((Unit(text=closing),)))
        speaker = None if label is None else self._commands.get(Speaker(label))
        return (*(ended or (*last.strokes, *self._strokes(closing))), *filter(None, [speaker]))

    def _strokes(self, text: str) -> Iterator[Stroke]:
        for index, piece in enumerate(_GIVEN_STROKES.split(text)):
            if index % 2:
                yield from map(self._press, map(self._theory.layout.parse, piece.split("/")))
            else:
                yield from (s for outline in self.outlines(piece) for s in outline.strokes)

    def _ways_at(self, said: Said, place: int) -> Iterator[_Way]:
        character, syllable = said[place]
        for way in self._ways.get(character, ()):
            if _fits(way, said, place):
                yield _with_its_space(way, said, place)
        if character == " " and 0 < place < len(said) - 1 and _LATIN.match(said[place - 1][0]):
            for way in self._ways.get(said[place + 1][0], ()):
                if way.spaces_itself and _fits(way, said, place + 1):
                    spelling = _with_its_space(way, said, place + 1).spelling
                    yield way._replace(spelling=[said[place], *spelling])
        following = said[place + 1][1] if place + 1 < len(said) else ""
        if (chord := self._theory.pair(syllable, following)) and (strokes := self._free(chord)):
            yield _Way(said[place : place + 2], strokes)
        for way in self._ways.get(f"/{syllable}", ()):
            if _fits(way, said, place):
                yield way

    def _add(self, way: _Way) -> None:
        character, syllable = way.spelling[0]
        self._ways[character or f"/{syllable}"].append(way)

    def _add_dictionaries(self, english: bool) -> None:
        switch = (self._commands[SwitchMode("english word")],) if english else ()
        for dictionary, layout in self._stack.in_force(self._theory, english):
            for outline, translation in dictionary.entries.items():
                pieces = pieces_of(translation)
                if (
                    len(pieces) != 1
                    or not pieces[0].text
                    or pieces[0].joins_before
                    or pieces[0].argument
                ):
                    continue
                chords = map(layout.parse, outline.split("/"))
                strokes = tuple(layout.press(chord, self._split_keys) for chord in chords)
                if self._stack.find(strokes, self._theory, english) == translation:
                    spelling = [(character, "") for character in fold_variants(pieces[0].text)]
                    is_plain = pieces[0] == Piece(translation) and translation.isascii()
                    self._add(_Way(spelling, switch + strokes, True, english, is_plain))

    def _press(self, chord: Stroke) -> Stroke:
        return self._theory.layout.press(chord, self._split_keys)

    def _free(self, chord: Stroke) -> tuple[Stroke, ...]:
        """The chord's stroke, unless a dictionary has taken it."""
        strokes = (self._press(chord),)
        return () if self._stack.find(strokes, self._theory, english=False) else strokes

    def _any_syllable(self, character: str) -> str:
        return "" if character.isascii() else next(iter(self._readings.syllables_of(character)), "")


def _is_shortcut(meaning: Write) -> bool:
    first = meaning.units[0]
    return len(meaning.units) > 1 or bool(first.sounds and first.text)


def _spellings(units: tuple[Unit, ...]) -> Iterator[Said]:
    first = units[0]
    if not first.sounds:
        yield [(character, "") for character in first.text]
    for sound in first.sounds:
        rest = [(fold_variants(unit.text), toneless(unit.sounds[0])) for unit in units[1:]]
        yield [(fold_variants(first.text), toneless(sound)), *rest]


def _with_its_space(way: _Way, said: Said, place: int) -> _Way:
    """The space between a dictionary's word and a letter or digit needs no stroke."""
    end = place + len(way.spelling)
    following = "".join(character for character, _ in said[end : end + 2])
    is_spaced = way.spaces_itself and re.fullmatch(r" [\w$(]", following, re.ASCII)
    return way._replace(spelling=[*way.spelling, said[end]]) if is_spaced else way


def _fits(way: _Way, said: Said, place: int) -> bool:
    end = place + len(way.spelling)
    if end > len(said):
        return False
    if way.is_word and way.spelling[0][0].isascii():
        beside = [said[at][0] for at in (place - 1, end) if 0 <= at < len(said)]
        if any(map(_LATIN.match, beside)):
            return False
    return all(
        wanted[0] in ("", given[0]) and wanted[1] in ("", given[1])
        for wanted, given in zip(way.spelling, said[place:end], strict=True)
    )
