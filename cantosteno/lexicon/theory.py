"""A steno theory, read from a data file: what each chord means. docs/theory.md has the format."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, product
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon import meanings
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.meanings import Meaning, Speaker, Unit, Write
from cantosteno.steno import DIGIT_KEYS, STANDARD_KEYS, Stroke
from cantosteno.text import is_han
from cantosteno.tomlfile import parse_toml, read_source

MOST_SPECIAL_CODES = 32

_COMMANDS: dict[str, Callable[..., Meaning]] = {
    "undo": meanings.Undo,
    "tone ([1-6])": meanings.Tone,
    "next": lambda: meanings.Step(1),
    "previous": lambda: meanings.Step(-1),
    "mark": meanings.Mark,
    "character ([1-4]) of ([2-4])": lambda n, length: meanings.ByWord(int(length), int(n) - 1),
    "name of ([2-8])": lambda length: meanings.MakeName(int(length)),
    "domain ?(.*)": meanings.SwitchDomain,
}
_BRIEF = re.compile(r"([^a-z ]*) ?([a-z]+[1-6]?(?: [a-z]+[1-6]?)*)")

_Text = Annotated[str, msgspec.Meta(min_length=1)]


class _TheoryFile(msgspec.Struct, forbid_unknown_fields=True):
    name: _Text
    version: int
    keys: dict[str, str] = {}
    initials: dict[str, str] = {}
    vowels: dict[str, Annotated[list[str], msgspec.Meta(min_length=1)]] = {}
    endings: dict[str, str] = {}
    syllables: dict[str, _Text] = {}
    special_codes: dict[str, dict[str, str]] = {}
    briefs: dict[str, str] = {}
    text: dict[str, _Text] = {}
    letters: dict[str, _Text] = {}
    letter_cases: dict[str, str] = {}
    speakers: dict[str, str] = {}
    commands: dict[str, str] = {}


class _Entry(NamedTuple):
    stroke: Stroke
    meaning: Meaning
    place: str  # where the file gives it


class SpecialCode(NamedTuple):
    character: str
    syllable: str
    stroke: Stroke


class Theory:
    """Refuses a file in which two things share a chord, and names every such clash."""

    def __init__(self, source: str, name: object) -> None:
        file = parse_toml(source, _TheoryFile, name)
        self.source = source
        self.title = f"{file.name} {file.version}"
        self.speakers = set(file.speakers.values())
        self._key_map = file.keys
        with blaming(str(name)):
            _check_key_map(file.keys)
            syllables = dict(_syllables(file))
            self.syllable_strokes = {
                s: stroke for sounds, stroke in syllables.items() for s in sounds
            }
            self.special_codes = _special_codes(file, self.syllable_strokes)
            self.meanings = _without_clashes(_entries(file, self.special_codes))
        self.coded_units = [Unit((code.syllable,), code.character) for code in self.special_codes]
        self._sounds = {stroke: sounds for sounds, stroke in syllables.items()}

    @classmethod
    def load(cls, path: Path | None = None) -> "Theory":
        path = path or asset("theories/default.toml")
        return cls(read_source(path), path)

    def chord(self, stroke: Stroke) -> Stroke:
        """The keys that this theory takes a machine's stroke for."""
        return Stroke(Stroke.of(self._key_map.get(key, key) for key in stroke.keys).standard_keys)

    def syllables_near(self, chord: Stroke) -> list[str]:
        """The syllables whose chords have one key more or one fewer."""
        near = (Stroke(chord.keys ^ {key}) for key in STANDARD_KEYS)
        return [sound for stroke in near for sound in self._sounds.get(stroke, ())]

    def syllables_like(self, syllable: str) -> list[str]:
        stroke = self.syllable_strokes.get(syllable)
        return self.syllables_near(stroke) if stroke else []


def _check_key_map(keys: dict[str, str]) -> None:
    for physical, key in keys.items():
        if key and key not in STANDARD_KEYS:
            raise CantostenoError(
                f"keys.{physical}: {key!r} is not one of {' '.join(STANDARD_KEYS)}"
            )


def _chord(place: str, *parts: str) -> Stroke:
    with blaming(place):
        return Stroke.of(key for part in parts if part for key in Stroke.parse(part).keys)


def _syllables(file: _TheoryFile) -> Iterator[tuple[tuple[str, ...], Stroke]]:
    initials, endings = ({"": ""} | part for part in (file.initials, file.endings))
    for left, middle, right in product(initials, file.vowels, endings):
        sounds = tuple(initials[left] + vowel + endings[right] for vowel in file.vowels[middle])
        yield sounds, _chord("initials, vowels or endings", left, middle, right)
    for notation, syllable in file.syllables.items():
        yield (syllable,), _chord("syllables", notation)


def _special_codes(file: _TheoryFile, strokes: dict[str, Stroke]) -> list[SpecialCode]:
    codes = []
    for key, characters in file.special_codes.items():
        for syllable, character in characters.items():
            place = f"special_codes.{key}.{syllable}"
            if syllable not in strokes or not is_han(character):
                raise CantostenoError(f"{place}: expected a toneless syllable and one character")
            codes.append(
                SpecialCode(character, syllable, _chord(place, str(strokes[syllable]), key))
            )
    if len(codes) > MOST_SPECIAL_CODES:
        raise CantostenoError(
            f"special_codes: {len(codes)} codes, but the limit is {MOST_SPECIAL_CODES}"
        )
    return codes


def _entries(file: _TheoryFile, codes: list[SpecialCode]) -> Iterator[_Entry]:
    def fixed(text: str) -> Write:
        return Write((Unit(text=text),))

    for sounds, stroke in _syllables(file):
        yield _Entry(stroke, Write((Unit(sounds),)), f"the syllable {sounds[0]}")
    for character, syllable, stroke in codes:
        yield _Entry(stroke, Write((Unit((syllable,), character),)), f"the code for {character}")
    for count in range(1, len(DIGIT_KEYS) + 1):
        for keys in combinations(DIGIT_KEYS, count):
            digits = "".join(DIGIT_KEYS[key] for key in keys)
            yield _Entry(Stroke.of(["#", *keys]), fixed(digits), f"the number {digits}")
    for case, ending in file.letter_cases.items():
        if case not in ("upper", "lower"):
            raise CantostenoError(f"letter_cases.{case}: expected upper or lower")
        for notation, letter in file.letters.items():
            text = letter.upper() if case == "upper" else letter.lower()
            yield _Entry(_chord("letters", notation, ending), fixed(text), f"the letter {text}")

    tables: dict[str, tuple[dict[str, str], Callable[[str], Meaning | None]]] = {
        "briefs": (file.briefs, _brief),
        "text": (file.text, fixed),
        "speakers": (file.speakers, Speaker),
        "commands": (file.commands, _command),
    }
    for title, (table, read) in tables.items():
        for notation, value in table.items():
            if (meaning := read(value)) is None:
                raise CantostenoError(f"{title}.{notation}: cannot make sense of {value!r}")
            yield _Entry(_chord(title, notation), meaning, f"{title}.{notation}")


def _brief(value: str) -> Write | None:
    """`法官 faat3 gun1` is those characters; `go dou` is sounds for the decoder to spell."""
    parts = _BRIEF.fullmatch(value)
    if not parts:
        return None
    sounds = parts[2].split()
    if not parts[1]:
        return Write(tuple(Unit((sound,)) for sound in sounds))
    if len(parts[1]) != len(sounds):
        return None
    return Write(tuple(Unit((toneless(s),), c) for c, s in zip(parts[1], sounds, strict=True)))


def _command(value: str) -> Meaning | None:
    for pattern, build in _COMMANDS.items():
        if found := re.fullmatch(pattern, value):
            command = build(*found.groups())
            impossible = isinstance(command, meanings.ByWord) and command.index >= command.length
            return None if impossible else command
    return None


def _without_clashes(entries: Iterator[_Entry]) -> dict[Stroke, Meaning]:
    by_stroke: defaultdict[Stroke, list[_Entry]] = defaultdict(list)
    for entry in entries:
        by_stroke[entry.stroke].append(entry)
    clashes = [
        f"\n  {stroke} is {' and '.join(entry.place for entry in shared)}"
        for stroke, shared in by_stroke.items()
        if len(shared) > 1
    ]
    if clashes:
        raise CantostenoError(f"these chords clash:{''.join(clashes)}")
    return {stroke: shared[0].meaning for stroke, shared in by_stroke.items()}
