"""The reporter's button arrives after text that another writer wrote later."""

import pytest
from support.strokes import at

from cantosteno.lexicon.meanings import SwitchState
from cantosteno.record.events import NO_HOLD

START = at("2027-03-01 10:00")


@pytest.mark.parametrize("after", [-1, 1, 1500, 2500])
def test_all_that_was_written_after_the_press_is_held(new_desk, after):
    desk, pressed = new_desk(started=START), START + 10_000
    desk.time = pressed + after
    desk.write("答：我見到。")
    desk.time = pressed + 20_000
    desk.stroke(SwitchState("off-record"), written=pressed, source="page")
    assert (desk.transcript.restrictions.hold != NO_HOLD) == (after > 0)
