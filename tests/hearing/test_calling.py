"""Witnesses, exhibits and examiners, called from the case's lists by a stroke."""

import pytest
from msgspec.structs import replace
from support.desk import landmarks
from support.filing.trial import AGAIN, CHIEF, CROSS, EXHIBIT, PARTICULARS, SWORN
from support.strokes import END_SEAL, EXCUSED, GO_ON, OFF_RECORD, ON_RECORD, SEAL, WITNESS

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.record.case.lists import ListedExhibit, Party
from cantosteno.record.case.templates import Templates

PROSECUTOR, FIRST, SECOND = (
    "周頌恩檢控官（代表香港特別行政區）",
    "馬志遠大律師（代表第一被告）",
    "郭詠詩大律師（代表第二被告）",
)


@pytest.fixture
def desk(new_desk):
    return new_desk(**PARTICULARS)


@pytest.mark.parametrize(
    ("written", "headings"),
    [
        (f"{WITNESS}{SWORN}", ["PW1 陳美玲（宣誓）"]),
        (f"{WITNESS}pw2{WITNESS}{WITNESS}", ["PW2 Siti Rahayu", "PW1 陳美玲", "DW1 鄧啟昌"]),
        (f"{WITNESS}PW1 Chan{WITNESS}", ["PW1 Chan", "PW2 Siti Rahayu"]),
        (f"{WITNESS}PW12", ["PW12"]),
        (
            f"{EXHIBIT}P12(a){EXHIBIT}{EXHIBIT}",
            ["證物P12(a) 現場草圖", "證物P1 閉路電視片段", "證物"],
        ),
        (f"{OFF_RECORD}{WITNESS}{CHIEF}{ON_RECORD}{WITNESS}", ["PW1 陳美玲"]),
        (f"{WITNESS}{CHIEF}{AGAIN}", ["PW1 陳美玲", f"主問：{PROSECUTOR}", f"覆問：{PROSECUTOR}"]),
        (f"{CROSS}2{CROSS}3{CROSS}9", [f"盤問：{FIRST}", f"盤問：{SECOND}", "盤問9"]),
        # With two defendants, nobody is guessed. Nor is anyone once the witness has gone.
        (f"{WITNESS}{CROSS}{EXCUSED}{CHIEF}", ["PW1 陳美玲", "盤問", "（證人退席）", "主問"]),
    ],
)
def test_a_heading_is_completed_from_the_lists(desk, written, headings):
    marks = landmarks(desk.write(f"{written}\n問：好").view())
    assert [mark.text for mark in marks if mark.style != "note"] == headings
    assert desk.text.endswith("\n問：好")


def test_the_only_other_side_cross_examines(desk):
    prosecutor, defence, *_ = PARTICULARS["appearances"]
    absent = replace(defence, name="甲", days=(2,))
    desk.do(ChangeParticulars({"appearances": (prosecutor, absent, defence)}))
    assert desk.write(f"{WITNESS}{CROSS}\n問：").text.splitlines()[1] == f"盤問：{FIRST}"


def test_undo_gives_back_the_heading_as_it_was_written(desk):
    assert desk.write(f"{WITNESS}pw2\n問：").write("{*}").text == "pw2"
    assert desk.write("{*}1\n問：").text == "PW1 陳美玲\n問："


@pytest.mark.parametrize("state", ["recess", "off-record", "closed"])
def test_a_button_completes_a_heading_as_a_stroke_does(desk, state):
    desk.write(f"{WITNESS}pw2").do(Direct(state)).write("{*}")
    assert desk.text_for("counsel").startswith("PW2 Siti Rahayu\n（")


def test_a_witness_called_just_before_a_seal_is_named_within_it(desk):
    desk.write(f"{WITNESS}{SEAL}\n問：好。{END_SEAL}{WITNESS}PW2\n問：好。").settle()
    assert desk.text.splitlines()[::2] == ["PW1 陳美玲", "PW2 Siti Rahayu"]
    assert "陳" not in desk.text_for("counsel")


def test_the_next_witness_is_flagged_where_one_may_have_been_called_unseen(desk):
    desk.write("官：好。").gap().write(f"{WITNESS}\n問：好。{WITNESS}\n問：好。")
    desk.write(f"{WITNESS}Tang\n問：好。{WITNESS}\n問：好。")
    flags = [desk.tokens(number)[0].flags for number in ("PW1", "PW2", "DW1")]
    assert flags == [("doubt",), (), ("doubt",)]


@pytest.mark.parametrize("heading", ["陳美玲", "Chan"])
def test_no_witness_is_guessed_who_may_have_been_called_under_a_seal(desk, heading):
    desk.write(f"{SEAL}{WITNESS}{heading}\n答：好。{END_SEAL}{WITNESS}DW1\n答：好。")
    assert "陳" not in desk.write(f"{WITNESS}\n問：好。").text_for("counsel")
    assert "PW2 Siti Rahayu" in desk.write(f"{WITNESS}PW2\n問：").text_for("counsel")


@pytest.mark.parametrize("held", [False, True], ids=["in the open", "during a hold"])
@pytest.mark.parametrize("later", [WITNESS, EXHIBIT, CHIEF, CROSS])
@pytest.mark.parametrize(
    ("before", "secrets"),
    [
        (WITNESS, ["PW1", "PW2", "DW1", "XW1"]),
        (EXHIBIT, ["P1", "P2"]),
        (
            f"{WITNESS}\n問：好",
            [f"{WITNESS}PW2", f"{WITNESS}DW1", f"{EXHIBIT}P1", EXCUSED, "\n官：1"],
        ),
    ],
)
def test_nothing_sealed_decides_an_open_heading(new_desk, before, secrets, later, held):
    def last_heading(secret):
        desk = new_desk(**PARTICULARS).write(f"{before}{SEAL}{secret}\n答：好{END_SEAL}\n問：7")
        (desk.gap() if held else desk).write(f"{later}\n問：好{GO_ON * held}")
        return desk.text_for("counsel").partition("7")[2]

    assert len({*map(last_heading, secrets)}) == 1


def test_a_heading_is_still_guessed_where_no_seal_can_hide_another(desk):
    desk.write(
        f"{WITNESS}\n答：{SEAL}沙田{END_SEAL}。{CHIEF}{WITNESS}{SEAL}\n答：好。{WITNESS}{SWORN}"
    )
    expected = ["PW1 陳美玲", f"主問：{PROSECUTOR}", "PW2 Siti Rahayu", "DW1 鄧啟昌（宣誓）"]
    assert [mark.text for mark in landmarks(desk.view())] == expected


def test_a_listed_name_obeys_seals_and_orders(desk):
    desk.write(f"{SEAL}{WITNESS}PW2{END_SEAL}\n答：好。{SEAL}{WITNESS}DW1{CHIEF}{END_SEAL}")
    desk.do(Anonymise("陳美玲", "X")).write(f"{WITNESS}PW1\n答：好。").settle()
    assert "DW1 鄧啟昌" in desk.text
    assert desk.text_for("counsel").endswith("PW1 X\n答：好。")
    assert not {*"S鄧陳"} & {*desk.text_for("counsel")}


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"parties": (Party("甲"), Party(" "))}, r"parties\[1\].name: it must be filled in"),
        ({"parties": (Party("甲\n乙"),)}, "one line"),
        ({"parties": (Party("甲"),) * 201}, "200 entries at most"),
        ({"exhibits": (ListedExhibit("P1"), ListedExhibit("ｐ 1"))}, "P1 is listed twice"),
        ({"templates": Templates("a\n{title.__class__}")}, "title, line 2: there is no field"),
        ({"templates": Templates(certificate="by {signature}")}, "a line to itself"),
        ({"templates": Templates(appearances="{title")}, "no partner"),
    ],
)
def test_a_mistake_in_the_particulars_is_named(desk, changes, complaint):
    with pytest.raises(CantostenoError, match=complaint):
        desk.do(ChangeParticulars(changes))
