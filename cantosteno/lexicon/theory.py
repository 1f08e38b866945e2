"""A steno theory: what each chord means."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError, blaming
from cantosteno.lexicon.layout import hands, mirrored
from cantosteno.lexicon.meanings import Meaning, Restriction, Tones, Unit, Write, restricts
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
        self.special_codes = tables.special_codes
        self.coded_units = [Unit((code.syllable,), code.character) for code in self.special_codes]
        self._sounds, self._tones = dict(tables.syllables), tables.tones
        self._restricting = [
            (chord.keys, meaning)
            for chord, meaning, _ in self.entries.values()
            if restricts(meaning)
        ]

    @classmethod
    def load(cls, name: str | Path = "default") -> "Theory":
        """A built-in theory by its name, or a file."""
        path = theory_path(name)
        return cls(read_source(path), path)

    def meaning(self, chord: Stroke) -> Meaning | None:
        if entry := self.entries.get(chord):
            return entry.meaning
        return self._of_two_hands(*hands(chord)) if self.file.hand else None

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
        return [
            meaning
            for keys, meaning in by_distance
            if 0 < max(len(keys - chord.keys), len(chord.keys - keys)) <= wrong
        ]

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
