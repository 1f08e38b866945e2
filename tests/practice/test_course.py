"""The course teaches all of a theory, and each lesson needs only what came before."""

from functools import cache

import pytest

from cantosteno.lexicon.layout import hands
from cantosteno.lexicon.theory import Theory
from cantosteno.practice.material import SWEAR_WORDS
from cantosteno.practice.spelling import SPELLING_TOPICS
from cantosteno.practice.tutor import Tutor
from cantosteno.steno import Stroke

STAGES = ["jyutping", "sounds", "codes", "briefs", "numbers", "speakers", "hearing"]
TINY = """
name = "tiny"
version = 1
initials = { S = "s", T = "t" }
vowels = { A = ["aa"] }
endings = { "-P" = "m" }
briefs = { "ST-Z" = "saam taam" }
commands = { "*" = "undo" }
"""


@cache
def tutor_of(name):
    return Tutor(Theory(TINY, name) if name == "tiny" else Theory.load(name))


@pytest.fixture(scope="module", params=["default", "maajik", "tiny"])
def tutor(request):
    return tutor_of(request.param)


@pytest.fixture(scope="module")
def rounds(tutor):
    """Each round of each lesson, in the course's order."""
    return [(p, tutor.lesson(p.name, turn)) for p in tutor.plans for turn in range(p.rounds)]


def steps_of(content):
    return [step for exercise in content.exercises for step in exercise]


def test_every_chord_is_written_in_some_exercise(tutor, rounds):
    written = {tutor.guide.chord_of(step) for _, each in rounds for step in steps_of(each)}
    assert not tutor.theory.entries.keys() - written
    joined = filter(None, map(tutor.theory.without_sign, written))
    assert {sign for _, sign in joined} == tutor.theory.added_signs.keys()
    assert all(content.exercises or content.questions for _, content in rounds)
    stages = [plan.stage for plan in tutor.plans]
    assert stages == sorted(stages, key=STAGES.index)


def test_a_lesson_uses_only_what_its_own_notes_or_earlier_ones_have_shown(tutor, rounds):
    guide, shown, topics = tutor.guide, set(), set()

    def is_spelt_from_shown_parts(sounds):
        parts = (guide.parts_of.get(sound.rstrip("123456")) for sound in sounds.split("/"))
        return any(each and {(p.kind, p.spelling) for p in each} <= shown for each in parts)

    for plan, content in rounds:
        topics.add(plan.topic)
        shown |= {(point.kind, point.sounds) for point in content.points}
        shown |= {point.keys for point in content.points if point.kind != "syllable"}
        for step in steps_of(content):
            chord = guide.chord_of(step)
            if step.kind in ("syllable", "pair"):
                assert all(map(is_spelt_from_shown_parts, step.sounds.split())), (plan.name, step)
                assert step.kind == "syllable" or "pairs" in topics
                if tutor.theory.file.hand and hands(chord)[1].keys:
                    assert "right-hand" in topics
            elif step.kind == "with a sign":
                assert step.parts[1].keys in shown
            elif step.kind == "number":
                assert step.keys in shown or "numbers" in topics, (plan.name, step)
            elif step.kind not in ("key", "numbered speaker"):
                assert step.keys in shown, (plan.name, step)


def test_each_step_is_a_chord_that_can_write_its_text(tutor, rounds):
    for _, content in rounds:
        for step in steps_of(content):
            assert SWEAR_WORDS.isdisjoint(step.text)
            if step.kind == "syllable":
                chord = tutor.guide.chord_of(step)
                assert step.sounds in tutor.theory.meaning(chord).units[0].sounds


def test_the_lessons_on_sounds_have_words_and_another_turn_has_others():
    tutor = tutor_of("default")
    for plan in (plan for plan in tutor.plans if plan.topic in ("initials", "vowels", "endings")):
        first, second = (tutor.lesson(plan.name, turn).exercises for turn in (0, 1))
        assert sum(len(exercise) > 1 for exercise in first) >= 3, plan.name
        assert first != second


def test_jyutping_is_asked_truly_and_only_in_letters_that_have_been_shown():
    tutor = tutor_of("default")
    syllables_of = tutor.material.readings.syllables_of
    for topic in SPELLING_TOPICS:
        lesson = tutor.lesson(f"{topic}-1", 0)
        assert all(each.syllable in syllables_of(each.character) for each in lesson.examples)
        assert len(lesson.questions) >= 12
        for question in lesson.questions:
            assert question.answer.syllable == syllables_of(question.answer.character)[0]
            spellings = [choice.syllable for choice in question.choices]
            assert spellings.count(question.answer.syllable) == 1 < len(spellings)
            if topic == "jyutping-initials":
                assert all(spelling.endswith("aa") for spelling in spellings)
            if topic == "jyutping-short" and question.answer.letters in ("aa", "a"):
                assert {"aa", "a"} <= {choice.letters for choice in question.choices}
            if topic == "jyutping-vowels":
                assert all(each.syllable.endswith(each.letters) for each in question.choices)


def test_the_page_is_told_which_words_take_no_sign(theory):
    signless = tutor_of("default").overview.signless
    assert "T- P- A- O- -P -B -G -Z" in signless  # fung with a comma is one key from a seal.
    assert not any(theory.without_sign(Stroke.of(keys.split())) for keys in signless)


def test_a_review_has_each_weak_chord_twice_and_skips_what_is_no_chord():
    tutor = tutor_of("default")
    done = [plan.name for plan in tutor.plans if plan.stage == "sounds"]
    exercises = tutor.review(["TPAT", "no such", "STKPWHRAO*EUFRPBLGTSDZ"], done, 0).exercises
    alone, in_a_word = ([step.steno for step in exercise] for exercise in exercises)
    assert alone == ["TPAT"]
    assert "TPAT" in in_a_word
    assert len(in_a_word) > 1
