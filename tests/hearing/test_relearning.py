"""Whatever has been done to a hearing, its decoder knows just what a restart would teach it."""

import random
from contextlib import suppress

import pytest
from support import strokes
from support.desk import selection

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.editing import PutOnRecord, SetParagraph
from cantosteno.hearing.commands.restricting import DecideHold, Lift
from cantosteno.record.state.restrictions import STRICTNESS
from cantosteno.record.tokens import ID_STEP

SAID = ["我見到陳志明", "佢住喺九龍塘。", "答：係", "問：黃小姐話{#P-Z}", "{*}", "{*/*/*/*}"]
COURSE = [
    *[strokes.SEAL, strokes.SEAL_FROM_PUBLIC, strokes.SEAL_PARAGRAPH, strokes.OFF_RECORD],
    *[strokes.END_SEAL, strokes.ON_RECORD, strokes.GO_ON] * 2,
]


def known(desk):
    lessons = desk.hearing.lessons
    for _ in lessons.catching_up():
        pass
    return {
        secrecy: (glossary.text.followers, {k: [*p] for k, (_, p) in glossary._taught.items()})
        for secrecy in STRICTNESS
        for glossary in [lessons.glossary_for(secrecy)]
    }


def actions(desk, dice):
    def passage(longest=6):
        tokens = list(desk.transcript)[-40:]
        return tokens[dice.randrange(len(tokens)) :][: dice.randint(1, longest)]

    def respell():
        (token,) = passage(1)
        desk.edit([token], token.alternatives[-1:] or token.text, "reporter")

    def undo():
        desk.undo(
            dice.choice([edit.number for edit in desk.hearing.history.edits] or [1]), "reporter"
        )

    return [
        *[lambda: desk.write(dice.choice(SAID)), respell] * 3,
        *[lambda: desk.write(dice.choice(COURSE)), undo] * 2,
        desk.settle,
        lambda: desk.edit(passage(), dice.choice(["", "甲乙丙丁戊己庚"])),
        lambda: desk.seal(passage(), dice.choice(["counsel", "public"])),
        lambda: desk.do(Lift(dice.choice([*desk.transcript.restrictions.seals] or [0]))),
        lambda: desk.do(PutOnRecord(selection(passage())), "reporter"),
        lambda: desk.do(SetParagraph(selection(passage(1)), dice.choice(["官", None]))),
        lambda: desk.do(DecideHold(dice.choice(["go-on", "seal"]))),
        lambda: desk.replace_all("gau lung", "狗籠", by_sound=True),
    ]


@pytest.mark.parametrize("seed", range(12, 20))
def test_what_is_learned_is_what_a_restart_would_learn(new_desk, monkeypatch, seed):
    monkeypatch.setattr("cantosteno.hearing.learning.own_text._PASSAGE", 8 * ID_STEP)
    desk, dice = new_desk().write("問：我見到陳志明，佢住喺九龍塘。" * 2), random.Random(seed)
    for _ in range(60):
        with suppress(CantostenoError):
            dice.choice(actions(desk, dice))()
    desk.write("。").stop()
    assert known(desk) == known(new_desk(desk.events))
