"""A whole hearing from the machine: speakers, headings, recesses, days, and seals by stroke."""

import pytest
from support.desk import landmarks, selection
from support.strokes import (
    END_SEAL,
    GO_ON,
    OFF_RECORD,
    ON_RECORD,
    RECESS,
    SEAL,
    SEAL_FROM_PUBLIC,
    SEAL_PARAGRAPH,
    TRIAL,
    at,
)

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import PutOnRecord
from cantosteno.hearing.commands.restricting import Lift
from cantosteno.lexicon.theory import Theory

OTHERS = ["admin", "editor", "bench", "counsel", "public"]


def test_a_trial_is_written_with_no_mouse(desk):
    assert desk.write(TRIAL).text.splitlines() == [
        "（陪審團進入法庭）",
        "（傳譯員宣誓）",
        "PW1 陳先生（宣誓）",
        "主問",
        "問：請你睇證物P12(a)。",
        "答：（點頭）我見到（聽不清）。",
        "證物P12(a) 閉路電視",
        "盤問",
        "講者12：你當時喺邊度？",
        "傳譯員：我喺屋企。",
        "覆問",
        "問：冇其他問題。",
        "（證人退席）",
        "（陪審團退席）",
    ]
    styles = [mark.style for mark in landmarks(desk.view())]
    assert styles[1:6] == ["note", "witness", "stage", "exhibit", "stage"]


def test_maajik_has_every_command_for_the_course_of_a_hearing(theory):
    courtroom = {what for steno, what in theory.file.commands.items() if steno.endswith("Z")}
    wanted = {what for what in courtroom if what.split()[0] not in ("domain", "character", "name")}
    assert wanted <= set(Theory.load("maajik").file.commands.values())


def test_speech_after_a_note_starts_its_own_paragraph(desk):
    assert desk.write("官：請等一等。{#KHOETZ}好").text == "官：請等一等。\n（陪審團退席）\n好"
    assert desk.write("{*/*}").text == "官：請等一等。"


def test_speakers_can_be_added_on_any_free_stroke_and_old_labels_stay(desk):
    desk.write("控方：好")
    speakers = {"控方": "陳大律師", "#kwr-l": "D1律師", "STKPWHR-Z": "陪審員"}
    desk.do(ChangeParticulars({"speakers": speakers}))
    desk.write("{STPHAO}好{#KWR-L}好{STKPWHR-Z}好")
    assert desk.text == "控方：好\n陳大律師：好\nD1律師：好\n陪審員：好"
    with pytest.raises(CantostenoError, match=r"speakers: \* is taken"):
        desk.do(ChangeParticulars({"speakers": {"*": "陪審員"}}))


@pytest.mark.parametrize("role", OTHERS)
def test_what_is_off_the_record_is_the_reporters_alone_and_takes_no_line(desk, role):
    desk.write(f"官：好。{OFF_RECORD}\n官：大家食飯。{ON_RECORD}\n問：繼續。").settle()
    assert desk.text_for(role) == "官：好。\n（不作記錄）\n（恢復記錄）\n問：繼續。"
    assert [line["line"] for line in desk.view(role).lines()] == [1, 2, 3, 4]
    assert [line.get("line") for line in desk.view().lines()] == [1, 2, None, 3, 4]
    assert "大家食飯" in desk.text


def test_undo_never_goes_back_on_the_record(desk):
    desk.write(f"官：好。{OFF_RECORD}{{*}}食飯")
    assert desk.text_for("bench") == "官：好。\n（不作記錄）"
    desk.write(f"{ON_RECORD}{{*}}飲茶")
    assert desk.text_for("bench") == "官：好。\n（不作記錄）"


def test_the_reporter_can_put_text_back_on_the_record(desk):
    desk.write(f"官：好。{OFF_RECORD}\n問：你喺邊度？")
    hidden = [token for token in desk.transcript if token.off_record]
    with pytest.raises(CantostenoError, match="not in the transcript"):
        desk.do(PutOnRecord(selection(hidden)))
    desk.do(PutOnRecord(selection(hidden)), "reporter")
    assert desk.text_for("public").endswith("問：你喺邊度？")


def test_practice_in_a_recess_is_hidden_and_cannot_touch_the_testimony(desk):
    desk.time = at("2027-03-01 11:15")
    desk.write(f"答：買{RECESS}食飯{{*/*/*/*/-SZ/*DZ}}").gap("outage")
    record = "答：買\n（上午11時15分休庭）"
    assert desk.text_for("bench") == record
    desk.time = at("2027-03-01 14:30")
    desk.write(f"{ON_RECORD}{ON_RECORD}\n問：好")  # The first after a gap is never a command.
    assert desk.text_for("bench") == f"{record}\n（下午2時30分續審）\n問：好"


def test_strokes_reaching_a_closed_hearing_are_kept_but_do_not_reopen_it(desk):
    desk.time = at("2027-03-01 16:00")
    desk.write("官：好。").do(Direct("closed")).write(f"{ON_RECORD}\n問：另一宗案件")
    assert desk.transcript.state == "closed"
    assert desk.text_for("bench") == "官：好。\n（下午4時00分聆訊結束）"
    assert desk.text.endswith("問：另一宗案件")


def test_a_spooled_stroke_is_on_the_record_if_it_was_when_written(desk):
    desk.time = at("2027-03-01 16:00")
    desk.write("官：好").do(Direct("closed"))
    for when, text in ("15:59", "法官閣下"), ("16:01", "唔係"):
        desk.write(text, written=at(f"2027-03-01 {when}"), source="agent")
    assert desk.text_for("bench").endswith("聆訊結束）\n法官閣下")


@pytest.mark.parametrize("evening", ["", RECESS])
def test_the_next_day_starts_a_page_whether_or_not_anyone_called_a_recess(desk, evening):
    desk.time = at("2027-03-01 23:50")
    desk.write("官：好。")
    desk.time = at("2027-03-02 00:10")
    desk.write(f"官：好。{evening}")
    assert desk.transcript.marks["day"].tolist() == []
    desk.time = at("2027-03-03 09:30")
    desk.write(f"{ON_RECORD * bool(evening)}\n官：早晨。")
    day = next(line for line in desk.view().lines() if line.get("style") == "day")
    assert (day["page"], day["line"], day["tokens"][0]["text"]) == (2, 1, "第2天　2027年3月3日")


def test_seals_by_stroke(desk):
    desk.write(f"問：地址{SEAL}係屋企{END_SEAL}。{SEAL_FROM_PUBLIC}\n答：唔係{END_SEAL}。").settle()
    assert desk.text_for("counsel") == "問：地址[已封存]。\n答：唔係。"
    assert desk.text_for("public") == "問：地址[已封存]。\n[已封存]。"


def test_a_stroke_seals_the_paragraph_already_written(desk):
    desk.write(f"問：好。\n答：我喺屋企{SEAL_PARAGRAPH}食飯{END_SEAL}\n問：好。")
    assert desk.text_for("counsel") == "問：好。\n[已封存]\n問：好。"


@pytest.mark.parametrize(
    "undoing",
    [
        lambda desk: desk.write(f"{SEAL}{{*}}"),
        lambda desk: desk.write(f"{SEAL}好{END_SEAL}{{*/*}}"),
        lambda desk: desk.write("好").seal(desk.last()).write("{*}"),
        lambda desk: desk.gap().write(SEAL + GO_ON),
        lambda desk: desk.write(SEAL).gap().write(END_SEAL + GO_ON),
        lambda desk: desk.write(SEAL + SEAL_FROM_PUBLIC),
    ],
)
def test_nothing_but_its_own_stroke_ends_a_seal(desk, new_desk, undoing):
    undoing(desk.write("答："))
    again = new_desk(desk.events + desk.hearing.stop(0)).write("法官閣下")
    assert again.text.endswith("法官閣下")
    assert again.text_for("counsel").endswith("[已封存]")


def test_only_lifting_ends_a_seal_made_afterwards(desk):
    desk.write(f"答：法官閣下{SEAL}。").seal(desk.tokens("法官"))
    for number in list(desk.transcript.restrictions.seals):
        desk.do(Lift(number))
    assert desk.write("好").text_for("counsel") == "答：法官閣下。好"


def test_undo_goes_back_500_strokes_across_a_restart(new_desk):
    desk = new_desk().write("問：開始")
    desk.write("\n".join(["答：{TPAFS/TPAFS/TPAFS/-FPLT}"] * 100)).write("{*}" * 250)
    assert new_desk(desk.events + desk.hearing.stop(0)).write("{*}" * 250).text == "問：開始"
