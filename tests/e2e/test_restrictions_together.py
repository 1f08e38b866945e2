"""Holds, gaps, orders and late strokes where they meet each other, through a real server."""

import signal
from contextlib import suppress

import pytest
from support.desk import strokes_for
from support.leaks import Case, now
from support.live import RefusedError, eventually
from support.strokes import END_SEAL, OFF_RECORD, ON_RECORD, RECESS, SEAL, SEAL_FROM_PUBLIC

from cantosteno.devices.emulator import emulated_writer

Q, A, M = "問：你住喺邊度？", "答：我住喺九龍塘。", "{TPAOPBGZ}"


@pytest.fixture
def case(empty_court):
    return Case(empty_court).write(Q)


@pytest.fixture
def replug(case, tmp_path):
    """Writes one text, switches the writer off and on, and writes the other."""
    with emulated_writer("gemini-pr", tmp_path / "writer") as writer:
        viewer = case.viewer("reporter")
        case.admin("PUT", "writer", {"port": str(writer.port)})
        viewer.until(lambda v: v.status["writer"] == "open")

        def replug(before, after):
            writer.play(strokes_for(f"問：法官閣下{before}"), per_minute=60_000)
            writer.wait_until_read()
            writer.unplug()
            viewer.until(lambda v: v.status["writer"] == "absent")
            writer.plug_in()
            viewer.until(lambda v: v.status["writer"] == "open")
            writer.play(strokes_for(f"{after}\n問：好。"), per_minute=60_000)
            eventually(lambda: "問：好。" in case.text("reporter"))

        yield replug


def test_resuming_by_stroke_after_the_writer_was_off_in_a_recess(case, replug):
    replug(RECESS, f"{ON_RECORD}\n{A}")
    assert A in case.text("bench")


def test_a_gap_can_be_checked_once_testimony_follows_it(case, replug):
    replug("", A)
    case.reporter.check_gaps()
    assert A in case.text("counsel")


def test_undoing_a_gap_check_makes_counsel_wait_again(empty_court, case):
    empty_court.stop(signal.SIGKILL)
    empty_court.start()
    reporter = case.reporter
    checked = reporter("POST", "gap-checks", reporter.passage("紀錄中斷"))["event"]
    reporter("POST", f"edits/{checked}/undo")
    assert "九龍" not in case.write(A).text("counsel")


def test_a_global_made_for_sealed_text_stays_out_of_open_text(case):
    case.write(f"{SEAL}\n答：我見到黃小姐。{END_SEAL}").replace_all("黃小姐", "黃美玲")
    assert "黃美玲" not in case.write("答：我見到黃小姐。\n問：").text("public")


@pytest.mark.parametrize("then", [SEAL_FROM_PUBLIC, OFF_RECORD + ON_RECORD, RECESS + ON_RECORD])
def test_another_restriction_does_not_stand_for_a_misstruck_seal(case, then):
    assert "九龍" not in case.write(f"{M}{then}\n{A}").text("counsel")


def test_a_misstruck_seal_of_the_paragraph_withholds_the_paragraph(case):
    case.write(f"{A}{{TPAO*PBGZ}}好").bench("POST", "decisions", {"decision": "seal"})
    assert "九龍" not in case.text("counsel")


def test_an_unbegun_seal_goes_back_past_a_later_misstroke(case):
    case.write(f"{{TPAOPBGSDZ}}\n{A}\n問：幾多{{STKPWHRAOEUFRPB}}樓？{END_SEAL}")
    assert "九龍" not in case.text("counsel")


def test_an_unbegun_seal_with_no_sign_goes_back_to_the_last_question(case):
    case.write(f"{A}\n官：幾多樓？\n答：三樓。{END_SEAL}")
    case.bench("POST", "decisions", {"decision": "seal"})
    assert "九龍" not in case.text("counsel")


def test_an_unbegun_seal_after_the_next_speakers_stroke(case):
    case.write(f"{A}\n問：{END_SEAL}好。")
    assert "九龍" not in case.text("counsel")


def test_not_a_name_does_not_outlive_the_words_that_were_cleared(case):
    case.say("我見到陳美林。").order("陳美玲", alias="X")
    case.editor("POST", "not-a-name", case.editor.passage("陳美林"))
    case.type_over("陳美林", "陳小姐")
    assert "陳小姐" not in case.text("counsel")


def test_not_a_name_does_not_clear_a_later_order(case):
    case.say("我見到陳美林。").order("陳美玲", alias="X")
    case.editor("POST", "not-a-name", case.editor.passage("陳美林"))
    case.order("黃美林", alias="Y")
    assert "美林" not in case.text("counsel")


def test_what_was_put_on_the_record_by_mistake_can_be_taken_off_after_an_edit(case):
    reporter = case.write(f"{OFF_RECORD}我唔記得{ON_RECORD}").reporter
    put = reporter("POST", "on-the-record", reporter.passage("我唔記得"))["event"]
    case.type_over("得", "得地址")
    with suppress(RefusedError):
        reporter("POST", f"edits/{put}/undo")
    text = case.text("counsel")
    assert ("地址" in text) == ("我唔記得" in text)


def test_late_strokes_from_within_a_sealed_passage_are_withheld(case):
    case.write("答：我住喺")
    written = now()
    case.write("問：好。")
    first, last = case.ends("我住喺")["first"], case.ends("好。")["last"]
    case.bench("POST", "seals", {"first": first, "last": last})
    case.write_late(("九龍塘。", written))
    assert "九龍" not in case.text("counsel")


def test_a_misstroke_off_the_record_of_going_off_the_record_stops_nobody(case):
    case.write(f"{OFF_RECORD}{{TEUPBGZ}}好{ON_RECORD}\n{A}")
    assert A in case.text("counsel")


def test_resuming_by_stroke_after_a_crash_in_a_recess(empty_court, case):
    case.write(RECESS)
    empty_court.stop(signal.SIGKILL)
    empty_court.start()
    assert A in case.write(f"{ON_RECORD}\n{A}").text("bench")


def test_strokes_of_unknown_time_are_unresolved_at_certifying(case):
    case.direct("recess").write_late((A, None))
    assert case.status("reporter")["untimed"]
    with pytest.raises(RefusedError):
        case.reporter("POST", "certificates", {"certifier": "Lee"})


@pytest.mark.parametrize("between", ["", M, "{*}"])
def test_writing_the_missed_seal_again_ends_the_wait(case, between):
    case.write(f"{M}{between}{SEAL}\n{A}{END_SEAL}\n問：好。")
    assert "問：好。" in case.text("counsel")
    assert "九龍" not in case.text("counsel")


def test_two_misstrokes_are_not_taken_for_a_gap(case):
    assert case.write(M + M).status("reporter")["hold"]["cause"] == "misstroke"


def test_a_new_speaker_cannot_start_within_an_anonymised_name(case):
    case.say("我見到陳美玲。").order("陳美玲", alias="X")
    with pytest.raises(RefusedError, match="within an anonymised name"):
        case.editor("POST", "paragraphs", case.editor.passage("玲") | {"speaker": "官"})
