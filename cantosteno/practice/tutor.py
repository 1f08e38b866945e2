"""Answers all that the practice pages ask about one theory."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property
from random import Random

from msgspec import Struct

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import mirrored
from cantosteno.lexicon.meanings import Write
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.words import plain_segmenter
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.practice.chords import ChordGuide, DescribedChord
from cantosteno.practice.course import LessonPlan, Taught, plan_course
from cantosteno.practice.dictation import DictatedPhrase, Dictator
from cantosteno.practice.exercises import Exercise, ExerciseWriter
from cantosteno.practice.material import DictationPassage, LessonMaterial, dictation_passages
from cantosteno.practice.spelling import (
    SPELLING_TOPICS,
    SpellingQuestion,
    SpeltCharacter,
    spelling_examples,
    spelling_questions,
)
from cantosteno.steno import Stroke

_material = cache(LessonMaterial)


class ListedLesson(Struct):
    name: str
    stage: str
    topic: str
    number: int
    rounds: int
    points: list[DescribedChord]
    letters: list[str]  # of a lesson in Jyutping


class CourseOverview(Struct):
    name: str
    title: str
    order: list[str]  # the theory's keys
    keys: dict[str, str]  # each key of a machine, and the theory's key that it counts as
    lessons: list[ListedLesson]
    parts: list[DescribedChord]
    chords: list[DescribedChord]
    halves: dict[str, str]  # in a two-handed theory, what each hand's keys add to a stroke
    signless: list[str]  # a word's keys with a sign's, where that is too near a control to work
    passages: list[DictationPassage]


class LessonContent(Struct):
    points: list[DescribedChord] = []
    exercises: list[Exercise] = []
    examples: list[SpeltCharacter] = []
    questions: list[SpellingQuestion] = []


class Tutor:
    def __init__(self, theory: Theory) -> None:
        self.theory, self.guide, self.material = theory, ChordGuide(theory), _material()

    @cached_property
    def plans(self) -> list[LessonPlan]:
        return plan_course(self.guide, self.material)

    @cached_property
    def pen(self) -> StrokeWriter:
        return StrokeWriter(self.theory, self.material.readings)

    @cached_property
    def dictator(self) -> Dictator:
        return Dictator(self.guide, self.pen, self.material.readings)

    @cached_property
    def overview(self) -> CourseOverview:
        """It has every chord's meaning, so that a page can judge a stroke without asking."""
        theory, guide = self.theory, self.guide
        return CourseOverview(
            theory.file.name,
            theory.title,
            list(theory.layout.keys),
            guide.key_names,
            [*map(_listed, self.plans)],
            [*map(guide.part, guide.sound_parts), *map(guide.added_sign, theory.added_signs)],
            [*map(guide.describe, theory.entries)],
            self._halves(),
            self._signless(),
            dictation_passages(),
        )

    def lesson(self, name: str, turn: int) -> LessonContent | None:
        """Each `turn` at a lesson has other words, or the next round of a drill."""
        place = next((at for at, plan in enumerate(self.plans) if plan.name == name), None)
        if place is None:
            return None
        plan, so_far, chance = self.plans[place], self.plans[: place + 1], Random(f"{name} {turn}")
        if plan.topic in SPELLING_TOPICS:
            questions = spelling_questions(plan.topic, self.material, chance)
            return LessonContent(examples=spelling_examples(plan.topic), questions=questions)
        taught = Taught.by({each.name for each in so_far}, self.plans)
        writer = ExerciseWriter(self.guide, self.material, taught, chance)
        written = writer.lesson(plan, turn)
        return LessonContent(written.points, written.exercises)

    def review(self, weak: Iterable[str], done: Iterable[str], turn: int) -> LessonContent:
        """Exercises on the `weak` chords, in words that need only the lessons that are `done`."""
        chords = [chord for chord in self.parse(weak) if self.theory.meaning(chord)]
        # A pair would hide the weak chord.
        taught = Taught.by(set(done), self.plans)._replace(has_pairs=False)
        taught.chords.update(chords)
        writer = ExerciseWriter(self.guide, self.material, taught, Random(turn))
        return LessonContent(exercises=writer.review(chords))

    def phrases(self, text: str) -> list[DictatedPhrase]:
        return self.dictator.phrases(text, plain_segmenter())

    def parse(self, notations: Iterable[str]) -> list[Stroke]:
        """It leaves out whatever is not a stroke."""
        chords = []
        for notation in notations:
            with suppress(CantostenoError):
                chords.append(self.theory.layout.parse(notation))
        return chords

    def _signless(self) -> list[str]:
        theory = self.theory
        joined = {
            Stroke(chord.keys | added.keys)
            for added in theory.added_signs.values()
            for chord, meaning, _ in theory.entries.values()
            if isinstance(meaning, Write) and meaning.units[0].sounds
        }
        return sorted(
            self.guide.plain(c, "key").keys for c in joined if theory.is_near_a_control(c)
        )

    def _halves(self) -> dict[str, str]:
        theory, halves = self.theory, dict[Stroke, str]()
        if theory.file.hand:
            for sound, chord in reversed(theory.syllable_chords.items()):
                halves |= dict.fromkeys([chord, mirrored(chord)], sound)
            for steno, tone in theory.file.tones.items():
                halves[mirrored(theory.layout.parse(steno))] = str(tone)
        return {self.guide.plain(chord, "key").keys: sound for chord, sound in halves.items()}


def _listed(plan: LessonPlan) -> ListedLesson:
    examples = spelling_examples(plan.topic) if plan.topic in SPELLING_TOPICS else []
    letters = list(dict.fromkeys(example.letters for example in examples))
    points = [point.shown for point in plan.points]
    return ListedLesson(
        plan.name, plan.stage, plan.topic, plan.number, plan.rounds, points, letters
    )
