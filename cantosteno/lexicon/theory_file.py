"""What a theory file holds, and what each of its entries means. docs/theory.md has the format."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import Annotated, NamedTuple

import msgspec

from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon import meanings
from cantosteno.lexicon.layout import KeyLayout, MirroredLayout, mirrored
from cantosteno.lexicon.meanings import Meaning, Speaker, Unit, Write
from cantosteno.steno import DIGIT_KEYS, Stroke
from cantosteno.text import is_han

MOST_SPECIAL_CODES = 32

_COMMANDS: dict[str, Callable[..., Meaning]] = {
    "undo": meanings.Undo,
    "tone ([1-6])": meanings.Tones,
    "next": lambda: meanings.Step(1),
    "previous": lambda: meanings.Step(-1),
    "pick ([1-8])": lambda place: meanings.Pick(int(place) - 1),
    "mark": meanings.Mark,
    "character ([1-4]) of ([2-4])": lambda n, length: meanings.ByWord(int(length), int(n) - 1),
    "name of ([2-8])": lambda length: meanings.MakeName(int(length)),
    "domain ?(.*)": meanings.SwitchDomain,
    "(english|english word|english lock)": meanings.SwitchMode,
    "(note|stage|witness|excused|exhibit)(?: |$)(.*)": meanings.Heading,
    "off the record": lambda: meanings.SwitchState("off-record"),
    "recess": lambda: meanings.SwitchState("recess"),
    "on the record": lambda: meanings.SwitchState("sitting"),
    "seal": lambda: meanings.SwitchSeal("counsel"),
    "seal this paragraph": lambda: meanings.SwitchSeal("counsel", back=True),
    "seal from the public": lambda: meanings.SwitchSeal("public"),
    "end the seal": lambda: meanings.SwitchSeal(""),
    "accept the brief": meanings.AcceptBrief,
    "go on": meanings.GoOn,
    "(read back|read on)": meanings.Cue,
}
_BRIEF = re.compile(r"([^a-z ]*) ?([a-z]+[1-6]?(?: [a-z]+[1-6]?)*)")

_Text = Annotated[str, msgspec.Meta(min_length=1)]
_Sounds = Annotated[list[str], msgspec.Meta(min_length=1)]


class TheoryFile(msgspec.Struct, forbid_unknown_fields=True):
    name: _Text
    version: int
    hand: str = ""
    only_in_pairs: list[str] = []
    keys: dict[str, str] = {}
    initials: dict[str, str] = {}
    vowels: dict[str, _Sounds] = {}
    endings: dict[str, str] = {}
    finals: dict[str, _Sounds] = {}
    syllables: dict[str, _Text] = {}
    tones: dict[str, Annotated[int, msgspec.Meta(ge=1, le=6)]] = {}
    special_codes: dict[str, dict[str, str]] = {}
    briefs: dict[str, str] = {}
    added_signs: dict[str, _Text] = {}
    text: dict[str, _Text] = {}
    letters: dict[str, _Text] = {}
    letter_cases: dict[str, str] = {}
    speakers: dict[str, str] = {}
    turns: dict[str, str] = {}
    numbered_speakers: str = ""
    commands: dict[str, str] = {}


class TheoryEntry(NamedTuple):
    chord: Stroke
    meaning: Meaning
    place: str  # where the file gives it


class SpecialCode(NamedTuple):
    character: str
    syllable: str
    chord: Stroke


class Tables:
    """A theory file with its notation read. In a mirrored layout, syllables are the left hand's."""

    def __init__(self, file: TheoryFile) -> None:
        self._file = file
        self.layout = MirroredLayout(file.hand, file.keys) if file.hand else KeyLayout(file.keys)
        self.syllables = self._syllables()
        self.syllable_chords = {s: chord for chord, sounds in self.syllables for s in sounds}
        self.tones = {self._chord("tones", steno): str(tone) for steno, tone in file.tones.items()}
        self.special_codes = self._special_codes()
        self.added_signs = dict(self._added_signs())

    def entries(self) -> Iterator[TheoryEntry]:
        yield from self._sound_entries()
        yield from self._character_entries()
        file = self._file
        tables: dict[str, tuple[dict[str, str], Callable[[str], Meaning | None]]] = {
            "briefs": (file.briefs, _brief),
            "text": (file.text, _fixed),
            "speakers": (file.speakers, Speaker),
            "turns": (file.turns, self._turn),
            "commands": (file.commands, _command),
        }
        for title, (table, read) in tables.items():
            for notation, value in table.items():
                if (meaning := read(value)) is None:
                    raise CantostenoError(f"{title}.{notation}: cannot make sense of {value!r}")
                yield TheoryEntry(self._chord(title, notation), meaning, f"{title}.{notation}")

    def _added_signs(self) -> Iterator[tuple[Write, Stroke]]:
        for steno, sign in self._file.added_signs.items():
            turn = self._turn(sign) if len(sign) > 1 else None
            if len(sign) > 1 and not turn:
                raise CantostenoError(f"added_signs.{steno}: cannot make sense of {sign!r}")
            yield Write((), turn) if turn else _fixed(sign), self._chord("added_signs", steno)

    def _turn(self, value: str) -> Speaker | None:
        """`？答` ends a sentence with that sign, and starts a paragraph by that speaker."""
        closing, label = value[:1], value[1:].strip()
        is_sound = closing in meanings.CLOSING_SIGNS and label in self._file.speakers.values()
        return Speaker(label, closing) if is_sound else None

    def _sound_entries(self) -> Iterator[TheoryEntry]:
        for chord, sounds in self.syllables:
            if sounds[0] not in self._file.only_in_pairs:
                entry = TheoryEntry(chord, Write((Unit(sounds),)), f"the syllable {sounds[0]}")
                yield entry
                if self._file.hand and chord not in self.tones:
                    yield entry._replace(chord=mirrored(chord))
        for chord, digit in self.tones.items():
            yield TheoryEntry(mirrored(chord), meanings.Tones(digit), f"the tone {digit}")
        for character, syllable, chord in self.special_codes:
            yield TheoryEntry(
                chord, Write((Unit((syllable,), character),)), f"the code for {character}"
            )

    def _character_entries(self) -> Iterator[TheoryEntry]:
        speaker = self._chord("numbered_speakers", *filter(None, [self._file.numbered_speakers]))
        for count in () if self._file.hand else range(1, len(DIGIT_KEYS) + 1):
            for keys in combinations(DIGIT_KEYS, count):
                digits = "".join(DIGIT_KEYS[key] for key in keys)
                yield TheoryEntry(Stroke.of(["#", *keys]), _fixed(digits), f"the number {digits}")
                if self._file.numbered_speakers:
                    chord = Stroke(speaker.keys.union(keys))
                    yield TheoryEntry(chord, Speaker(f"講者{digits}"), f"the speaker {digits}")
        for case, ending in self._file.letter_cases.items():
            if case not in ("upper", "lower"):
                raise CantostenoError(f"letter_cases.{case}: expected upper or lower")
            for notation, letter in self._file.letters.items():
                text = letter.upper() if case == "upper" else letter.lower()
                chord = self._chord("letters", notation, ending)
                yield TheoryEntry(chord, _fixed(text), f"the letter {text}")

    def _syllables(self) -> list[tuple[Stroke, tuple[str, ...]]]:
        file, no_keys = self._file, frozenset[str]()

        def part(title: str, table: dict[str, str]) -> list[tuple[frozenset[str], str]]:
            return [(no_keys, ""), *((self._chord(title, k).keys, v) for k, v in table.items())]

        finals = [(self._chord("finals", k).keys, sounds) for k, sounds in file.finals.items()]
        for (middle, vowels), (keys, end) in product(
            file.vowels.items(), part("endings", file.endings)
        ):
            finals.append((self._chord("vowels", middle).keys | keys, [v + end for v in vowels]))

        # A syllable that is given its own chord leaves the one that the rule would give it.
        given = defaultdict(list)
        for notation, syllable in file.syllables.items():
            given[self._chord("syllables", notation)].append(syllable)
        moved, syllables = set(file.syllables.values()), []
        for (left, initial), (right, rhymes) in product(part("initials", file.initials), finals):
            chord = Stroke(left | right)
            by_rule = [initial + rhyme for rhyme in rhymes if initial + rhyme not in moved]
            syllables.append((chord, (*given.pop(chord, ()), *by_rule)))
        syllables += [(chord, tuple(sounds)) for chord, sounds in given.items()]
        return [(chord, sounds) for chord, sounds in syllables if sounds]

    def _special_codes(self) -> list[SpecialCode]:
        codes = []
        for key, characters in self._file.special_codes.items():
            for syllable, character in characters.items():
                place = f"special_codes.{key}.{syllable}"
                if syllable not in self.syllable_chords or not is_han(character):
                    raise CantostenoError(f"{place}: expected a toneless syllable and a character")
                keys = self.syllable_chords[syllable].keys | self._chord(place, key).keys
                codes.append(SpecialCode(character, syllable, Stroke(keys)))
        if len(codes) > MOST_SPECIAL_CODES:
            raise CantostenoError(
                f"special_codes: {len(codes)} codes, but the limit is {MOST_SPECIAL_CODES}"
            )
        return codes

    def _chord(self, place: str, *parts: str) -> Stroke:
        with blaming(place):
            return Stroke.of(key for part in parts for key in self.layout.parse(part).keys)


def _fixed(text: str) -> Write:
    return Write((Unit(text=text),))


def _brief(value: str) -> Write | None:
    """`法官 faat3 gun1` is those characters; `go dou` is sounds for the decoder to spell."""
    parts = _BRIEF.fullmatch(" ".join(value.split()))
    if not parts:
        return None
    sounds = parts[2].split()
    if not parts[1]:
        return Write(tuple(Unit((sound,)) for sound in sounds))
    if len(parts[1]) != len(sounds):
        return None
    return Write(tuple(Unit((s,), c) for c, s in zip(parts[1], sounds, strict=True)))


def _command(value: str) -> Meaning | None:
    for pattern, build in _COMMANDS.items():
        if found := re.fullmatch(pattern, " ".join(value.split())):
            command = build(*found.groups())
            impossible = isinstance(command, meanings.ByWord) and command.index >= command.length
            return None if impossible else command
    return None
