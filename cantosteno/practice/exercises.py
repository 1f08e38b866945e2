"""Fills a lesson, or a review of weak chords, with real words and sentences."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.layout import is_playable
from cantosteno.lexicon.meanings import Speaker, Write
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.practice.chords import ChordGuide, DescribedChord
from cantosteno.practice.course import ROUND, Item, LessonPlan, Taught, TeachingPoint
from cantosteno.practice.material import LessonMaterial, Sample, Samples
from cantosteno.steno import Stroke

_SENTENCES = 4  # in a lesson
_ENDINGS = 2  # sentences for each way to end one
_PAIRS = 16
_CHOICE = 8  # A round takes one of this many of the commonest words or shortest sentences.
_TONE_EXAMPLES = dict(zip("123456", "詩史試時市事", strict=True))

Exercise = list[DescribedChord]


class LessonRound(Struct):
    points: list[DescribedChord]
    exercises: list[Exercise]


class _TaughtTheory(Theory):
    """As much of a theory as a learner knows."""

    def __init__(self, whole: Theory, taught: Taught) -> None:
        vars(self).update(vars(whole))
        self.entries = {c: entry for c, entry in whole.entries.items() if c in taught.chords}
        self._pair = whole.pair if taught.has_pairs else lambda *_: None

    def pair(self, first: str, second: str) -> Stroke | None:
        return self._pair(first, second)


class ExerciseWriter:
    """It writes with only what has been taught."""

    def __init__(
        self, guide: ChordGuide, material: LessonMaterial, taught: Taught, chance: Random
    ) -> None:
        self._guide, self._material, self._chance = guide, material, chance
        self._theory, self._taught, self._used = guide.theory, taught, set[str]()

    @cached_property
    def _pen(self) -> StrokeWriter:
        return StrokeWriter(_TaughtTheory(self._theory, self._taught), self._material.readings)

    @cached_property
    def _sounds(self) -> set[str]:
        chords, taught = self._theory.syllable_chords, self._taught
        in_pairs = self._theory.file.only_in_pairs if taught.has_pairs else ()
        alone = (sound for sound, chord in chords.items() if chord in taught.chords)
        return {"", *alone, *in_pairs} - taught.exceptions_to_come

    def lesson(self, plan: LessonPlan, turn: int) -> LessonRound:
        """`turn` counts how often the lesson has been done before."""
        if plan.drill:
            start = turn % plan.rounds * ROUND
            chords = plan.drill[start : start + ROUND]
            drilled = [[replace(step, also=()) for step in self._alone(chord)] for chord in chords]
            return LessonRound([exercise[0] for exercise in drilled[:3]], drilled)
        if plan.topic == "keys":
            keys = [key for key in self._theory.layout.keys if self._is_on_the_machine(key)]
            keys.sort(key=lambda key: key in ("#", "*"))
            return LessonRound([], [[self._guide.plain(Stroke.of([key]), "key")] for key in keys])
        if plan.topic == "pairs":
            pairs = list(self._pairs())
            return LessonRound([exercise[0] for exercise in pairs[:3]], pairs)
        shown = [*map(self._shown, plan.points)]
        if plan.topic in ("turns", "added-signs"):
            alone = [self._alone(chord) for point in plan.points for chord in point.chords]
            endings = self._shuffled([each for point in shown for each in self._endings(point)])
            return LessonRound(shown, [*alone, *endings])
        return LessonRound(shown, list(self._practise(plan.points)))

    def review(self, chords: Sequence[Stroke]) -> list[Exercise]:
        """Each chord alone, and then in a word where there is one."""
        again = [self._in_context(self._material.words, [c]) or self._alone(c) for c in chords]
        return [*map(self._alone, chords), *self._shuffled(again)]

    def _shown(self, point: TeachingPoint) -> DescribedChord:
        """A part of a syllable comes with a character that has it."""
        if not point.chords or point.shown.kind not in ("initial", "vowel", "final", "ending"):
            return point.shown
        return replace(point.shown, parts=tuple(self._alone(self._easiest(point)[0])))

    def _easiest(self, point: TeachingPoint) -> list[Stroke]:
        def is_obscure(chord: Stroke) -> bool:
            sounds = self._guide.describe(chord).sounds.split("/")
            return not any(map(self._material.is_well_known, sounds))

        common = [chord for chord in point.chords if not is_obscure(chord)][:_CHOICE]
        return sorted(common or point.chords[:1], key=lambda chord: len(chord.keys))

    def _practise(self, points: Sequence[TeachingPoint]) -> Iterator[Exercise]:
        first = dict.fromkeys(chord for point in points for chord in self._easiest(point)[:2])
        yield from map(self._alone, first)
        by_rule = [point for point in points if len(point.chords) > 1]
        for point in [*self._shuffled(points), *self._shuffled(by_rule)]:
            if point.chords:
                has_signs = point.shown.kind in ("number", "sign", "letter")
                samples = self._material.phrases if has_signs else self._material.words
                chord = self._chance.choice(self._easiest(point))
                yield self._in_context(samples, point.chords) or self._alone(chord)
        count, shortest = 0, self._material.sentences
        for point in self._shuffled(points) * 2:
            if count < _SENTENCES and (sentence := self._in_context(shortest, point.chords)):
                count += 1
                yield sentence

    def _alone(self, chord: Stroke) -> Exercise:
        step = self._guide.explain(chord)
        if step.kind == "tone":
            return self._with_a_syllable(chord, step)
        if step.kind not in ("syllable", "pair"):
            return [step]
        sounds = [max(each.split("/"), key=self._usefulness) for each in step.sounds.split()]
        text = "".join("".join(self._material.characters(sound)[:1]) for sound in sounds)
        return [replace(step, text=text, sounds=" ".join(sounds))]

    def _usefulness(self, sound: str) -> tuple[bool, float]:
        return sound not in self._taught.exceptions_to_come, self._material.frequency(sound)

    def _with_a_syllable(self, chord: Stroke, tone: DescribedChord) -> Exercise:
        syllable, digit = self._theory.syllable_chords.get("si"), tone.command[-1]
        if not syllable:
            return [tone]
        exercise = [self._guide.explain(syllable, _TONE_EXAMPLES[digit], "si"), tone]
        together = Stroke(syllable.keys | chord.keys)
        if self._guide.describe(together).sounds == f"si{digit}":
            exercise.append(self._guide.explain(together, _TONE_EXAMPLES[digit]))
        return exercise

    def _pairs(self) -> Iterator[Exercise]:
        words = [word for word in self._material.words if len(word.text) == 2]
        common = self._chance.sample(words[: _PAIRS * _CHOICE], _PAIRS)
        for syllable in self._theory.file.only_in_pairs:
            common += [word for word in words if syllable in word.sounds][:1]
        written = filter(None, map(self._write, common))
        yield from (exercise for exercise in written if len(exercise) == 1)
        sentences = self._chance.sample(self._material.sentences, _SENTENCES)
        yield from filter(None, map(self._write, sentences))

    def _endings(self, ending: DescribedChord) -> Iterator[Exercise]:
        """Short sentences whose sign shares a stroke with the next speaker or the last word."""
        sign = ending.text
        fitting = [
            each
            for each in self._material.sentences
            if each.speaker != ending.speaker and sign in each.text[-1 if ending.speaker else 0 :]
        ]
        found = 0
        for sample in self._shuffled(fitting[: _SENTENCES * _CHOICE]):
            exercise = self._write(sample) or []
            place = max((at for at, step in enumerate(exercise) if step.text == sign), default=0)
            if not place or found == _ENDINGS:
                continue
            if ending.kind == "turn":
                exercise[place] = ending
            elif joined := self._with_a_sign(exercise[place - 1], ending):
                exercise[place - 1 : place + 1] = [joined]
            else:
                continue
            found += 1
            yield exercise

    def _with_a_sign(self, word: DescribedChord, sign: DescribedChord) -> DescribedChord | None:
        chord = Stroke(self._guide.chord_of(word).keys | self._guide.chord_of(sign).keys)
        joined = self._guide.explain(chord, word.text + sign.text, word.sounds)
        is_as_meant = [part.keys for part in joined.parts] == [word.keys, sign.keys]
        return (
            joined if joined.kind == "with a sign" and is_as_meant and is_playable(chord) else None
        )

    def _in_context(self, samples: Samples, chords: Sequence[Stroke]) -> Exercise | None:
        """One of the first few samples that need any of these chords, and no unknown one."""
        described = [*map(self._guide.describe, chords)]
        wanted, found = {each.keys for each in described}, list[tuple[str, Exercise]]()
        texts = {each.text for each in described if each.text}
        has_text = re.compile("|".join(map(re.escape, texts)) or "(?!)").search
        speakers = {each.speaker for each in described if each.speaker}
        sounds = {
            toneless(sound)
            for each in described
            if not each.text
            for sound in each.sounds.split(" ")[0].split("/")
            if sound
        }
        for sample in samples.having([*speakers, *sounds, *(text[0] for text in texts)]):
            is_likely = (
                sample.speaker in speakers
                or not sounds.isdisjoint(sample.sounds)
                or has_text(sample.text)
            )
            if is_likely and sample.text not in self._used and (exercise := self._write(sample)):
                is_longer = len(exercise) > 1 or sample.text not in texts
                if is_longer and any(step.keys in wanted for step in exercise):
                    found.append((sample.text, exercise))
            if len(found) == _CHOICE:
                break
        if not found:
            return None
        text, exercise = self._chance.choice(found)
        self._used.add(text)
        return exercise

    def _write(self, sample: Sample) -> Exercise | None:
        """A sentence does without its speaker and its last sign until those have been taught."""
        if not self._sounds.issuperset(sample.sounds):
            return None
        outlines = self._pen.spell(list(zip(sample.text, sample.sounds, strict=True)))
        if sample.speaker and not outlines[-1].strokes:
            outlines.pop()
        if any(len(outline.strokes) != 1 for outline in outlines):
            return None
        labels = self._guide.chords_for(Speaker(sample.speaker)) if sample.speaker else []
        exercise, place = (
            [self._guide.explain(c) for c in labels[:1] if c in self._taught.chords],
            0,
        )
        for outline in outlines:
            chord = self._theory.layout.chord(outline.strokes[0])
            sounds = sample.sounds[place : (place := place + len(outline.text))]
            if not isinstance(self._theory.meaning(chord), Write):
                return None
            exercise.append(self._guide.explain(chord, outline.text, " ".join(sounds).strip()))
        return exercise

    def _is_on_the_machine(self, key: str) -> bool:
        return key in self._guide.key_names.values()

    def _shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self._chance.sample(items, len(items))
