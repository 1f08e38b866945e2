"""Finds the strokes for some text or sounds, and what some strokes write."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.jyutping import split_tone, toneless
from cantosteno.lexicon.meanings import Reserved, Speaker
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.writing import Outline, StrokeWriter
from cantosteno.practice.chords import DescribedChord
from cantosteno.practice.tutor import Tutor
from cantosteno.steno import Stroke
from cantosteno.text import fold_variants, half_width

_MOST_RELATED = 30
_MOST_CHARACTERS = 12  # shown for a syllable


class FoundOutline(Struct, omit_defaults=True):
    text: str
    chords: list[DescribedChord]  # There are none if it cannot be written.
    characters: str = ""  # that the decoder chooses among


class LookupResult(Struct):
    as_strokes: list[FoundOutline]  # if the query is steno or Jyutping
    as_text: list[FoundOutline]
    related: list[DescribedChord]  # briefs, speakers and commands that contain the query


class Lookup:
    def __init__(self, tutor: Tutor, stack: Stack) -> None:
        self._tutor, self._guide, self._theory, self._stack = (
            tutor,
            tutor.guide,
            tutor.theory,
            stack,
        )
        readings = tutor.material.readings
        self._pen = StrokeWriter(tutor.theory, readings, stack) if any(stack) else tutor.pen

    def find(self, query: str) -> LookupResult:
        query = " ".join(query.split())
        words = half_width(query).replace("/", " ").split()
        as_strokes = self._by_sounds(words)
        if not as_strokes or self._theory.file.hand:  # MaaJik's stroke `an` is not the syllable an.
            as_strokes += [each for each in self._by_steno(words) if each not in as_strokes]
        as_text = list(self._by_text(query))
        # Whoever types Jyutping or steno does not want it spelt letter by letter.
        is_spelt_out = len(as_text) > 1 and all(len(each.text) == 1 for each in as_text)
        if as_strokes and is_spelt_out and any(map(str.isalpha, query)):
            as_text = []
        return LookupResult(as_strokes, as_text, self._related(query))

    def _by_sounds(self, words: list[str]) -> list[FoundOutline]:
        chords, readings = self._theory.syllable_chords, self._tutor.material.readings
        if not all(toneless(word) in chords and word in readings for word in words):
            return []
        return [self._meaning(chords[split_tone(word)[0]], word) for word in words]

    def _by_steno(self, words: list[str]) -> list[FoundOutline]:
        with suppress(CantostenoError):
            chords = [*map(self._theory.layout.parse, words)]
            whole = self._entry(chords) if len(chords) > 1 else None
            return [whole] if whole else [self._entry([c]) or self._meaning(c) for c in chords]
        return []

    def _entry(self, chords: list[Stroke]) -> FoundOutline | None:
        strokes = [*map(self._theory.layout.press, chords)]
        text = self._stack.find(strokes, self._theory, english=False)
        if not text or any(isinstance(self._theory.meaning(c), Reserved) for c in chords):
            return None
        return FoundOutline(text, [self._guide.plain(chord, "entry") for chord in chords])

    def _meaning(self, chord: Stroke, sound: str = "") -> FoundOutline:
        described = self._guide.explain(chord, sounds=sound)
        sounds = described.sounds.split("/") if described.kind == "syllable" else []
        readings = (r for each in sounds for r in self._tutor.material.readings.of(each))
        characters = "".join(reading.character for reading in readings)[:_MOST_CHARACTERS]
        return FoundOutline(described.text, [described], characters)

    def _by_text(self, line: str) -> Iterator[FoundOutline]:
        label, text = self._pen.split_speaker(line)
        if label:
            yield FoundOutline("", [self._guide.explain(self._guide.chords_for(Speaker(label))[0])])
        sounds, place = pronounce(text), 0
        try:
            outlines = self._pen.outlines(text)
        except CantostenoError:  # The rest is still worth showing.
            outlines = self._pen.spell(list(zip(text, map(toneless, sounds), strict=True)))
        for outline in outlines:
            own = " ".join(sounds[place : (place := place + len(outline.text))]).strip()
            yield FoundOutline(outline.text, self._chords_of(outline, own))

    def _chords_of(self, outline: Outline, sounds: str) -> list[DescribedChord]:
        chords = [*map(self._theory.layout.chord, outline.strokes)]
        plain = [self._guide.plain(chord, "entry") for chord in chords]
        if outline.english:
            spelt = zip(plain[1:], outline.strokes[1:], strict=True)
            return [self._guide.describe(chords[0]), *(replace(c, steno=str(s)) for c, s in spelt)]
        joined = chords and self._theory.without_sign(chords[-1])
        if chords and (self._entry(chords) or (joined and self._entry([*chords[:-1], joined[0]]))):
            return plain
        return [self._guide.explain(chord, outline.text, sounds) for chord in chords]

    def _related(self, query: str) -> list[DescribedChord]:
        wanted = fold_variants(query.lower())
        fitting = [
            each
            for each in self._tutor.overview.chords
            if each.kind not in ("syllable", "number", "numbered speaker", "letter")
            and wanted in fold_variants(f"{each.text}\n{each.speaker or ''}\n{each.command}")
        ]
        return fitting[:_MOST_RELATED] if wanted else []
