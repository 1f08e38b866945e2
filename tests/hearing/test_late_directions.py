"""A change of state that comes among a source's strokes counts by when it was made."""

import pytest
from support.strokes import END_SEAL, OFF_RECORD, RECESS, SEAL, SEAL_PARAGRAPH

from cantosteno.hearing.commands.directing import Direct
from cantosteno.lexicon.meanings import SwitchState
from cantosteno.record.tokens import ENDLESS


@pytest.fixture
def desk(desk):
    desk.time = 1000
    return desk.write("問：好。")


def test_what_its_source_wrote_after_it_is_off_the_record(desk):
    desk.time = 60_000
    desk.stroke(SwitchState("off-record"), written=2000).write("答：法官閣下。", written=3000)
    desk.stroke(SwitchState("sitting"), written=4000).write("答：係。", written=5000).settle()
    assert "閣下" in desk.text
    assert "閣下" not in desk.text_for("bench")
    assert desk.text_for("counsel").endswith("答：係。")


def test_what_another_writer_put_on_the_record_meanwhile_waits_for_a_decision(desk):
    desk.time = 30_000
    desk.write("答：法官閣下。", source="machine").settle()
    assert "閣下" in desk.text_for("counsel")
    desk.time = 60_000
    desk.stroke(SwitchState("off-record"), written=2000)
    assert desk.text_for("counsel").startswith("問：好。")
    assert "閣下" not in desk.text_for("counsel")


@pytest.mark.parametrize("restriction", [SEAL, SEAL_PARAGRAPH, OFF_RECORD, RECESS])
@pytest.mark.parametrize(("written", "is_shown"), [(2000, False), (40_000, True)])
def test_it_waits_after_a_late_stroke_too(desk, restriction, written, is_shown):
    desk.time = 30_000
    desk.write("\n答：777\n問：1", source="machine").settle()
    desk.time = 60_000
    desk.write(restriction, written=written)
    assert ("777" in desk.text_for("counsel")) == is_shown


@pytest.mark.parametrize("written", [3000, (0, ENDLESS)], ids=["timed", "untimed"])
def test_an_old_resumption_does_not_end_a_later_recess(desk, written):
    desk.stroke(SwitchState("off-record"), written=1000)
    desk.time = 10_000
    desk.do(Direct("recess"))
    desk.time = 60_000
    desk.stroke(SwitchState("sitting"), written=written)
    assert desk.transcript.state == "recess"


def test_a_recess_from_a_page_that_missed_the_close_leaves_it_closed(desk):
    desk.do(Direct("closed"))
    desk.time = 60_000
    assert desk.stroke(SwitchState("recess"), written=2000).transcript.state == "closed"


def test_a_stray_end_of_a_seal_in_a_backlog_still_withdraws_the_last_question(desk):
    desk.write("\n問：777").gap("unheard").hearing.vouch("desk", desk.time, keeps_hold=True)
    desk.write(END_SEAL).hearing.end_backlog(desk.time)
    assert desk.text_for("counsel") == "問：好。"
