"""A steno theory: what each chord means."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon.layout import hands, mirrored
from cantosteno.lexicon.meanings import (
    GoOn,
    Meaning,
    Restriction,
    Speaker,
    Tones,
    Undo,
    Unit,
    Write,
    restricts,
)
from cantosteno.lexicon.theory_file import Tables, TheoryEntry, TheoryFile
from cantosteno.steno import Stroke
from cantosteno.tomlfile import parse_toml, read_source

BUILT_IN_THEORIES = ("default", "maajik")


class Theory:
    """Refuses a file in which two things share a chord, and names every such clash."""

    def __init__(self, source: str, name: object) -> None:
        self.file = file = parse_toml(source, TheoryFile, name)
        self.source = source
        self.title = f"{file.name} {file.version}"
        with blaming(str(name)):
            tables = Tables(file)
            self.entries = _without_clashes(tables.entries())
        self.layout = tables.layout
        self.syllable_chords = tables.syllable_chords
        self.added_signs = tables.added_signs
        self.special_codes = tables.special_codes
        self.coded_units = [Unit((code.syllable,), code.character) for code in self.special_codes]
        self._sounds, self._tones = dict(tables.syllables), tables.tones
        self._restricting = [
            (chord.keys, meaning)
            for chord, meaning, _ in self.entries.values()
            if restricts(meaning)
        ]
        self._controls = [
            chord.keys
            for chord, meaning, _ in self.entries.values()
            if isinstance(meaning, Restriction | GoOn | Undo)
        ]

    @classmethod
    def load(cls, name: str | Path = "default") -> "Theory":
        """A built-in theory by its name, or a file."""
        path = theory_path(name)
        return cls(read_source(path), path)

    @cached_property
    def briefs(self) -> dict[str, Stroke]:
        """The chord of each brief that fixes its characters, by its text."""
        return {
            "".join(unit.text for unit in meaning.units): chord
            for chord, meaning, _ in reversed(self.entries.values())
            if isinstance(meaning, Write) and len(meaning.units) > 1 and meaning.units[0].text
        }

    def meaning(self, chord: Stroke) -> Meaning | None:
        if entry := self.entries.get(chord):
            return entry.meaning
        if (parts := self.without_sign(chord)) and (entry := self.entries.get(parts[0])):
            said = entry.meaning
            if isinstance(said, Write) and said.units[0].sounds:
                return Write(said.units + parts[1].units, parts[1].then)
        return self._of_two_hands(*hands(chord)) if self.file.hand else None

    def place_of(self, chord: Stroke) -> str:
        """Says where a chord that has a meaning gets it from."""
        if entry := self.entries.get(chord):
            return entry.place
        parts = self.without_sign(chord)
        if parts and (entry := self.entries.get(parts[0])):
            return f"{entry.place} with a sign"
        return "two syllables"

    def without_sign(self, chord: Stroke) -> tuple[Stroke, Write] | None:
        """The rest of a chord that has a sign's keys added, and what those keys write.

        A chord that is one key from a control takes no sign, so that no reporter has the habit.
        """
        fitting = [(s, added) for s, added in self.added_signs.items() if added.keys < chord.keys]
        if not fitting or chord in self.entries or self.is_near_a_control(chord):
            return None
        sign, added = max(fitting, key=lambda each: len(each[1].keys))
        return Stroke(chord.keys - added.keys), sign

    def with_sign(self, chord: Stroke, sign: Write) -> Stroke | None:
        """The chord with this sign added, if it can take it."""
        both = sign in self.added_signs and Stroke(chord.keys | self.added_signs[sign].keys)
        return both if both and self.without_sign(both) == (chord, sign) else None

    def pair(self, first: str, second: str) -> Stroke | None:
        """The one chord that writes both syllables, if there is one."""
        left, right = self.syllable_chords.get(first), self.syllable_chords.get(second)
        if not (self.file.hand and left and right) or right in self._tones:
            return None
        chord = Stroke(left.keys | mirrored(right).keys)
        return None if chord in self.entries else chord

    def syllables_near(self, chord: Stroke) -> list[str]:
        """The syllables whose chords have one key more or one fewer."""
        near = (Stroke(chord.keys ^ {key}) for key in self.layout.keys)
        return [sound for stroke in near for sound in self._sounds.get(stroke, ())]

    def restrictions_near(self, chord: Stroke, wrong: int = 1) -> list[Restriction]:
        """The seals and ways off the record whose chords have so many keys more, fewer or moved.

        The nearest comes first.
        """
        by_distance = sorted(self._restricting, key=lambda each: len(each[0] ^ chord.keys))
        return [m for keys, m in by_distance if 0 < _wrong_keys(keys, chord.keys) <= wrong]

    def is_near_a_control(self, chord: Stroke) -> bool:
        """Whether one wrong key would make it undo, or start or end a seal, a pause or a hold."""
        return any(_wrong_keys(keys, chord.keys) <= 1 for keys in self._controls)

    def relabelled(self, speaker: Speaker, labels: Mapping[str, str]) -> Speaker:
        """One who follows a sign has the label that a hearing gives the speaker's own stroke."""
        if not speaker.closing:
            return speaker
        own = next(steno for steno, label in self.file.speakers.items() if label == speaker.label)
        label = labels.get(self.layout.format(self.layout.parse(own)), speaker.label)
        return Speaker(label, speaker.closing)

    def syllables_like(self, syllable: str) -> list[str]:
        chord = self.syllable_chords.get(syllable)
        return self.syllables_near(chord) if chord else []

    def _of_two_hands(self, left: Stroke, right: Stroke) -> Meaning | None:
        """Some tones share a chord with a rare syllable. On the right hand, the tone wins."""
        tone = self._tones.get(right)
        if tone and left in self._tones:
            return Tones(self._tones[left] + tone)
        if tone and left in self._sounds:
            return Write((Unit(tuple(sound + tone for sound in self._sounds[left])),))
        if left in self._sounds and right in self._sounds:
            return Write((Unit(self._sounds[left]), Unit(self._sounds[right])))
        return None


def theory_path(name: str | Path) -> Path:
    is_built_in = str(name).lower() in BUILT_IN_THEORIES
    return asset(f"theories/{str(name).lower()}.toml") if is_built_in else Path(name)


def _wrong_keys(meant: frozenset[str], pressed: frozenset[str]) -> int:
    """A key pressed in place of another counts once."""
    return max(len(meant - pressed), len(pressed - meant))


def _without_clashes(entries: Iterator[TheoryEntry]) -> dict[Stroke, TheoryEntry]:
    by_chord: defaultdict[Stroke, list[TheoryEntry]] = defaultdict(list)
    for entry in entries:
        by_chord[entry.chord].append(entry)
    clashes = [
        f"\n  {' and '.join(entry.place for entry in shared)}"
        for shared in by_chord.values()
        if len(shared) > 1
    ]
    if clashes:
        raise CantostenoError(f"these share a chord:{''.join(clashes)}")
    return {chord: shared[0] for chord, shared in by_chord.items()}
