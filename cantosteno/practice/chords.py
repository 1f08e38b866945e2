"""Says what a theory's chords mean, and what each is made of, for a learner or a chart."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.lexicon import meanings
from cantosteno.lexicon.briefs.rule import briefs_by_rule
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.layout import hands, mirrored
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke
from cantosteno.text import han_only

# A syllable that is `whole` has a chord of its own, which its parts would not give.
PartKind = Literal["initial", "vowel", "final", "ending", "whole"]
ChordKind = Literal[
    PartKind,
    "key",
    "syllable",
    "pair",
    "code",
    "brief",
    "number",
    "sign",
    "letter",
    "remark",
    "speaker",
    "numbered speaker",
    "turn",
    "added sign",
    "with a sign",
    "tone",
    "command",
    "hearing",
    "entry",
    "nothing",
]

_OF_A_HEARING = (
    meanings.Heading | meanings.SwitchState | meanings.SwitchSeal | meanings.GoOn | meanings.Cue
)

_ABOUT_A_HEARING = {"#", "-Z"}  # The default theory adds these to a syllable that is a reminder.


class SoundPart(NamedTuple):
    kind: PartKind
    spelling: str
    chord: Stroke


class DescribedChord(Struct, frozen=True, omit_defaults=True):
    keys: str  # the theory's, in its order, with spaces between
    steno: str
    kind: ChordKind
    text: str = ""
    sounds: str = ""
    speaker: str | None = None  # It starts this speaker's paragraph.
    command: str = ""  # in the theory file's words
    parts: tuple["DescribedChord", ...] = ()
    also: tuple[str, ...] = ()  # the keys of other chords that do as well


def command_of(theory: Theory, chord: Stroke) -> str:
    """The chord's command in the theory file's words, or nothing if it is not a command."""
    if isinstance(meaning := theory.meaning(chord), meanings.Tones):
        return f"tone {meaning.digits}"
    entry = theory.entries.get(chord)
    table, _, notation = entry.place.partition(".") if entry else ("", "", "")
    return " ".join(theory.file.commands[notation].split()) if table == "commands" else ""


class ChordGuide:
    def __init__(self, theory: Theory) -> None:
        self.theory, self._layout = theory, theory.layout
        self._coded = {code.chord for code in theory.special_codes}
        self.key_names = theory.layout.names_of_keys()
        file = theory.file
        tables: dict[PartKind, dict[str, list[str]]] = {
            "initial": {steno: [sound] for steno, sound in file.initials.items()},
            "vowel": file.vowels,
            "final": file.finals,
            "ending": {steno: [sound] for steno, sound in file.endings.items()},
            "whole": {steno: [sound] for steno, sound in file.syllables.items()},
        }
        self._spellings = {
            SoundPart(kind, "/".join(sounds), self._layout.parse(steno)): sounds
            for kind, table in tables.items()
            for steno, sounds in table.items()
        }
        self.sound_parts = list(self._spellings)
        self.parts_of = self._parts_by_syllable()
        self._by_meaning = defaultdict[meanings.Meaning, list[Stroke]](list)
        for chord, meaning, _ in theory.entries.values():
            self._by_meaning[meaning].append(chord)
        self.explain = lru_cache(4096)(self._explain)

    def chord_of(self, described: DescribedChord) -> Stroke:
        return Stroke.of(described.keys.split())

    def chords_for(self, meaning: meanings.Meaning) -> list[Stroke]:
        return self._by_meaning.get(meaning, [])

    def plain(self, chord: Stroke, kind: ChordKind, sounds: str = "") -> DescribedChord:
        keys = " ".join(key for key in self._layout.keys if key in chord.keys)
        return DescribedChord(keys, self._layout.format(chord), kind, sounds=sounds)

    def part(self, part: SoundPart) -> DescribedChord:
        return self.plain(part.chord, part.kind, part.spelling)

    def added_sign(self, sign: meanings.Write) -> DescribedChord:
        keys = self.plain(self.theory.added_signs[sign], "added sign")
        if sign.then:
            return replace(keys, text=sign.then.closing, speaker=sign.then.label)
        return replace(keys, text=sign.units[0].text)

    def describe(self, chord: Stroke) -> DescribedChord:
        meaning, blank = self.theory.meaning(chord), self.plain(chord, "nothing")
        match meaning:
            case None:
                return blank
            case meanings.Write() if joined := self.theory.without_sign(chord):
                said, sign = self.describe(joined[0]), self.added_sign(joined[1])
                text = (said.text or said.sounds) + sign.text
                said = replace(said, keys=blank.keys, steno=blank.steno)
                return replace(said, kind="with a sign", text=text, speaker=sign.speaker)
            case meanings.Write(units):
                sounds = ("/".join(unit.sounds) for unit in units if unit.sounds)
                text = "".join(unit.text for unit in units)
                kind = self._kind_of_writing(chord, units)
                return replace(blank, kind=kind, text=text, sounds=" ".join(sounds))
            case meanings.Speaker(label, closing) if closing:
                return replace(blank, kind="turn", text=closing, speaker=label)
            case meanings.Speaker(label):
                is_named = self.theory.entries[chord].place.startswith("speakers.")
                kind = "speaker" if is_named else "numbered speaker"
                return replace(blank, kind=kind, speaker=label)
            case meanings.Tones():
                kind = "tone"
            case _:
                kind = "hearing" if isinstance(meaning, _OF_A_HEARING) else "command"
        return replace(blank, kind=kind, command=command_of(self.theory, chord))

    def _explain(self, chord: Stroke, text: str = "", sounds: str = "") -> DescribedChord:
        """With its parts. `text` and `sounds` are what it stands for in some word."""
        described, meaning = self.describe(chord), self.theory.meaning(chord)
        others = [other for other in self.chords_for(meaning) if other != chord] if meaning else []
        return replace(
            described,
            text=text or described.text,
            sounds=sounds or described.sounds,
            parts=self._parts(chord, described),
            also=tuple(self.plain(other, "nothing").keys for other in others),
        )

    def _kind_of_writing(self, chord: Stroke, units: tuple[meanings.Unit, ...]) -> ChordKind:
        if chord not in self.theory.entries:
            return "pair"
        if chord in self._coded:
            return "code"
        if any(unit.sounds for unit in units):
            return "brief" if len(units) > 1 or units[0].text else "syllable"
        text = "".join(unit.text for unit in units)
        if han_only(text):
            return "remark"
        return "number" if text.isdigit() else "letter" if text.isalpha() else "sign"

    def _parts(self, chord: Stroke, described: DescribedChord) -> tuple[DescribedChord, ...]:
        if joined := described.kind == "with a sign" and self.theory.without_sign(chord):
            return self.describe(joined[0]), self.added_sign(joined[1])
        if described.kind == "pair":
            left, right = hands(chord)
            first, _, second = described.sounds.partition(" ")
            on_the_right = self.plain(mirrored(right), "syllable", second)
            return (
                self.plain(left, "syllable", first),
                on_the_right if second else self.describe(mirrored(right)),
            )
        if described.kind in ("hearing", "remark") and chord.keys >= _ABOUT_A_HEARING:
            reminder = self.describe(Stroke(chord.keys - _ABOUT_A_HEARING - {"*"}))
            rest = Stroke(chord.keys - self.chord_of(reminder).keys)
            return (reminder, self.plain(rest, "key")) if reminder.kind == "syllable" else ()
        sound = toneless(described.sounds.split(" ")[0].split("/")[0])
        parts = self.parts_of.get(sound, ())
        if described.kind == "brief":
            parts = tuple(part for part in parts if part.kind != "ending")
        if self.theory.file.hand and not hands(chord)[0].keys:
            parts = tuple(part._replace(chord=mirrored(part.chord)) for part in parts)
        parts = tuple(part for part in parts if part.chord.keys <= chord.keys)
        if described.kind == "brief":
            parts = self._parts_by_rule(chord, described.sounds.split()) or parts
        rest = Stroke(chord.keys.difference(*(part.chord.keys for part in parts)))
        more = [self.plain(rest, "key")] if parts and rest.keys else []
        return (*map(self.part, parts), *more)

    def _parts_by_rule(self, brief: Stroke, sounds: list[str]) -> tuple[SoundPart, ...]:
        """How its first syllable starts, and another's initial on the right hand."""
        pairs = ([sounds[0], other] for other in (sounds[-1], *sounds[1:2]))
        pair = next((p for p in pairs if brief in briefs_by_rule(p, self.theory)), None)
        if not pair:
            return ()
        first, other = (self.parts_of[toneless(sound)] for sound in pair)
        start = [part for part in first if part.kind in ("initial", "vowel")]
        left = Stroke.of(key for key in brief.keys if key.endswith("-"))
        right = Stroke.of(key for key in brief.keys - {"-E", "-U", "-S"} if key.startswith("-"))
        end = [other[0]._replace(kind="initial", chord=right)] if right.keys else []
        return (*(start or [first[0]._replace(chord=left)]), *end)

    def _parts_by_syllable(self) -> dict[str, tuple[SoundPart, ...]]:
        def of(kind: PartKind) -> list[tuple[str, tuple[SoundPart, ...]]]:
            parts = (part for part in self._spellings if part.kind == kind)
            return [(sound, (part,)) for part in parts for sound in self._spellings[part]]

        absent: tuple[str, tuple[SoundPart, ...]] = ("", ())
        endings = product(of("vowel"), [absent, *of("ending")])
        finals = [*of("final"), *((v + e, (*vowel, *end)) for (v, vowel), (e, end) in endings)]
        by_rule = product([absent, *of("initial")], finals)
        syllables = {i + f: (*initial, *final) for (i, initial), (f, final) in by_rule}
        return syllables | dict(of("whole"))
