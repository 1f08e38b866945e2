"""Headings, renamed speakers and inserted paragraphs, through a real server."""

import pytest
from support.case import Case
from support.live import RefusedError
from support.strokes import END_SEAL, OFF_RECORD, ON_RECORD, SEAL, WITNESS

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。\n問：好。"
MISSED = [{"speaker": "官", "text": "大聲啲。"}, {"speaker": "傳譯員", "text": "係。"}]


@pytest.fixture
def case(empty_court):
    return Case.open(empty_court)


def set_heading(case, words, style, **more):
    return case.editor("POST", "headings", case.passage(words) | {"style": style} | more)["event"]


def insert(case, words, paragraphs=MISSED, **more):
    change = case.passage(words) | {"paragraphs": paragraphs} | more
    return case.editor("POST", "insertions", change)["event"]


def rename(case, old, new, **extent):
    return case.editor("POST", "renamings", {"old": old, "new": new, "seen": case.seen} | extent)


def contents(case, role="bench"):
    return [(mark["style"], mark["text"]) for mark in case.api(role)("GET", "contents")]


def last_edit(case, first, last=None):
    edit = case.history(first, last)[-1]
    return edit["kind"], edit["style"], edit["author"]


def test_a_missed_witness_stroke_is_made_good_changed_and_removed(case):
    case.write("官：好。陳先生宣誓\n問：你好。").edit("你好。", "你好。")  # This settles the tail.
    before, bench = case.lines(), case.viewer("bench")
    made = set_heading(case, "陳先生宣誓", "witness", text="PW1 陳先生")
    bench.until_it_reads("官：好。\nPW1 陳先生\n問：你好。")
    assert contents(case) == [("witness", "PW1 陳先生")]
    assert last_edit(case, "陳先生")[:2] == ("heading", "witness")
    assert "PW1 陳先生" in case.export(indexes=True).partition("證人索引")[2]
    assert "你好" in case.export(witness="PW1")

    changed = set_heading(case, "PW1 陳先生", "exhibit", text="證物P1 相片")
    assert contents(case) == [("exhibit", "證物P1 相片")]
    assert "證物P1 相片" in case.export(indexes=True).partition("證物索引")[2]
    removed = set_heading(case, "證物P1 相片", "speech", text="")
    assert (case.text, contents(case)) == ("官：好。\n問：你好。", [])

    for event in removed, changed, made:
        case.undo(event)
    assert case.lines() == before


def test_the_words_after_a_heading_keep_their_speaker(case):
    case.write("問：好。\n答：點頭我見到。")
    undone = case.undo(set_heading(case, "點頭", "note", text="（點頭）"))["event"]
    assert case.text == "問：好。\n答：點頭我見到。"
    case.undo(undone)
    assert case.text == "問：好。\n（點頭）\n答：我見到。"
    assert [line.get("style") for line in case.lines()] == [None, "note", None]


def test_a_heading_at_the_live_end_takes_in_only_what_belongs_to_it(case):
    case.write(f"{WITNESS}陳先生")
    set_heading(case, "陳先生", "exhibit")
    case.write("嘅相\n官：好。休息")
    set_heading(case, "休息", "note")
    assert case.write("我知。").text == "陳先生嘅相\n官：好。\n休息\n我知。"
    assert contents(case) == [("exhibit", "陳先生嘅相"), ("note", "休息")]


@pytest.mark.parametrize(
    ("words", "before", "expected"),
    [
        ("邊度？", False, "問：你當時喺邊度？\n{}\n答：我喺屋企。\n問：好。"),
        ("我喺", True, "問：你當時喺邊度？\n{}\n答：我喺屋企。\n問：好。"),
        ("我喺", False, "問：你當時喺邊度？\n答：我喺\n{}\n答：屋企。\n問：好。"),
        ("你當時", True, "{}\n問：你當時喺邊度？\n答：我喺屋企。\n問：好。"),
        ("好。", False, "問：你當時喺邊度？\n答：我喺屋企。\n問：好。\n{}\n問："),
    ],
    ids=["after", "before", "within a paragraph", "at the very start", "at the live end"],
)
def test_paragraphs_go_in_as_one_edit(case, words, before, expected):
    counsel = case.write(EXCHANGE).viewer("counsel")
    event = insert(case, words, before=before)
    counsel.until_it_reads(expected.format("官：大聲啲。\n傳譯員：係。"))
    assert last_edit(case, "大聲")[0] == "inserted"
    undone = case.undo(event)["event"]
    counsel.until_it_reads(EXCHANGE)
    case.undo(undone)
    assert "傳譯員：係。" in case.export()


def test_there_is_room_to_insert_again_in_the_same_place(case):
    case.write(EXCHANGE)
    for _ in range(12):
        case.undo(insert(case, "邊度？"))
    insert(case, "邊度？")
    insert(case, "大聲啲。", [{"speaker": "答", "text": "我話我喺屋企。" * 10}])
    assert f"大聲啲。\n答：{'我話我喺屋企。' * 10}\n傳譯員" in case.text


def test_a_heading_goes_in_at_the_start_of_a_day_whose_own_heading_is_fixed(case):
    case.write(EXCHANGE).direct("sitting", new_day=True).write("我知。")
    before, witness = case.text, [{"style": "witness", "text": "PW2 李小姐"}]
    event = insert(case, "第2天", witness)
    assert [style for style, _ in contents(case)] == ["day", "witness"]
    assert case.text.endswith("\nPW2 李小姐\n我知。")
    case.undo(event)
    with pytest.raises(RefusedError, match="400 a day's heading"):
        set_heading(case, "第2天", "note")
    with pytest.raises(RefusedError, match="400 a change cannot cross"):
        insert(case, "第2天", before=True)
    assert case.text == before


def test_a_speaker_is_renamed_everywhere_or_within_a_range(case):
    case.write(f"{EXCHANGE}{SEAL}\n問：九龍？{END_SEAL}{OFF_RECORD}\n問：休息？{ON_RECORD}")
    before, counsel = case.text, case.text_for("counsel")
    part = {"first": case.passage("邊度")["first"], "last": case.passage("屋企")["last"]}
    case.undo((reply := rename(case, "問", "控方", **part))["event"])
    assert (reply["places"], case.text) == (1, before)

    reply = rename(case, "問", "控方")
    assert reply["places"] == 3
    assert case.text == before.replace("問：", "控方：", 3)
    assert case.text_for("counsel") == counsel.replace("問：", "控方：")
    assert last_edit(case, "控方：好")[0] == "renamed"

    case.edit("邊度", "邊一度")
    case.other_editor("POST", "paragraphs", case.opener(2) | {"speaker": "官"})
    undone = case.undo(reply["event"])
    assert (undone["places"], undone["places_left"]) == (2, 1)
    assert case.text == before.replace("邊度", "邊一度").replace("問：好", "官：好")
    assert case.undo(undone["event"])["places"] == 2


def test_a_renaming_leaves_what_was_written_since_the_editor_looked(case):
    seen = case.write("問：好。").seen
    case.write("\n問：你呢？")
    rename(case, "問", "官", seen=seen)
    assert case.text == "官：好。\n問：你呢？"


def test_two_editors_cannot_repair_the_same_place_unawares(case):
    place = case.write(EXCHANGE).passage("邊度？")
    insert(case, "邊度？")
    case.editor("POST", "paragraphs", case.opener(0) | {"speaker": "答"})
    before = case.text
    for path, change in {
        "insertions": place | {"paragraphs": MISSED},
        "headings": place | {"style": "note"},
        "renamings": {"old": "答", "new": "證人", "seen": place["seen"]},
    }.items():
        with pytest.raises(RefusedError, match="409"):
            case.other_editor("POST", path, change)
    assert case.text == before


def test_nothing_leaves_a_seal(case):
    case.write(EXCHANGE).seal("答：我喺")
    hidden = case.text_for("counsel")
    with pytest.raises(RefusedError, match="400 a change cannot cross"):
        set_heading(case, "我喺屋", "note")
    event = insert(case, "我喺", before=True)
    assert case.text_for("counsel").replace("[已封存]\n", "") == hidden
    case.undo(event)
    with pytest.raises(RefusedError, match=r"400 .*named under a seal"):
        insert(case, "屋")
    assert case.text_for("counsel") == hidden

    set_heading(case, "我", "witness", text="李小姐")
    insert(case, "李小姐", [{"style": "exhibit", "text": "證物P9"}, *MISSED])
    assert [text for _, text in contents(case)] == ["李小姐", "證物P9"]
    assert contents(case, "counsel") == []
    copy = case.export("counsel", indexes=True)
    assert not [word for word in ("李", "P9", "大聲", "傳譯員", "答") if word in copy]


def test_an_undo_does_not_take_a_label_out_of_a_later_seal(case):
    case.write("問：好。\n答：點頭我見到。")
    event = set_heading(case, "點頭", "note")
    case.seal("答：我見到")
    with pytest.raises(RefusedError, match="400 a change cannot cross"):
        case.undo(event)


def test_no_paragraph_starts_within_an_anonymised_name(case):
    case.write("答：我見到佢。").edit("佢", "陳美玲喺度")
    case.editor("POST", "orders", {"name": "陳美玲"})
    with pytest.raises(RefusedError, match=r"400 .*anonymised name"):
        insert(case, "陳")
    for words in "美玲喺度", "見到陳":
        with pytest.raises(RefusedError, match=r"400 .*anonymised name"):
            set_heading(case, words, "note")
    set_heading(case, "陳美玲", "witness")
    rename(case, "答", "陳美玲")
    assert "美玲" not in case.export("counsel", indexes=True)


def test_errata_name_each_repair(case):
    case.write("官：好。\n官：陳先生\n問：你當時喺邊度？\n答：我喺屋企。").direct(
        "recess"
    ).certify()
    set_heading(case, "陳先生", "witness")
    insert(case, "邊度？")
    rename(case, "答", "證人")
    assert case.certify()["errata"] == 3
    errata = case.export().partition("勘誤表")[2].replace("\n", "").replace(" ", "")
    for words in "[證人標題]陳先生", "官：大聲啲。", "證人：我喺屋企。":
        assert words in errata


@pytest.mark.parametrize(
    ("path", "change", "refusal"),
    [
        ("headings", {"style": "day"}, "422"),
        ("headings", {"style": "speech"}, "400 there is no heading"),
        ("insertions", {"paragraphs": []}, "400 every paragraph"),
        ("insertions", {"paragraphs": [{"text": "甲\n乙"}]}, "422"),
        ("insertions", {"paragraphs": [{"text": "甲" * 3000}] * 2}, "400 .*5,000"),
        ("insertions", {"paragraphs": [MISSED[0] | {"style": "note"}]}, "400 a heading has no"),
        ("renamings", {"old": "官", "new": "答"}, "409 no paragraph"),
        ("renamings", {"old": "問", "new": " "}, "400 .*new label"),
        ("paragraphs", {"speaker": ""}, "400 a paragraph starts there already"),
    ],
)
def test_a_bad_repair_changes_nothing(case, path, change, refusal):
    change = case.write("問：好。").passage("好") | change
    with pytest.raises(RefusedError, match=refusal):
        case.editor("POST", path, change)
    with pytest.raises(RefusedError, match="403"):
        case.api("bench")("POST", path, change)
    assert case.text == "問：好。"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ({"text": "？其實我"}, "問：你當時喺邊度？\n答：其實我喺屋企。"),
        ({"text": "？」我"}, "問：你當時喺邊度？」\n答：我喺屋企。"),
        ({"text": "？係", "later_paragraphs": ["「我"]}, "問：你當時喺邊度？係\n答：「我喺屋企。"),
    ],
)
def test_text_typed_between_two_paragraphs_lands_in_the_right_one(case, typed, expected):
    case.write("問：你當時喺邊度？\n答：我喺屋企。")
    across = case.passage("？") | {"last": case.passage("我")["last"]}
    case.editor("POST", "edits", across | typed)
    assert case.text == expected


def test_repairs_and_their_undoing_outlast_a_restart(case, empty_court):
    before = case.write(EXCHANGE).direct("recess").text
    events = [
        insert(case, "邊度？"),
        set_heading(case, "屋企", "witness"),
        rename(case, "問", "控方")["event"],
    ]
    repaired = case.lines()
    empty_court.start_again()
    assert (case.lines(), contents(case)[0]) == (repaired, ("witness", "屋企"))
    for event in events:
        case.undo(event)
    assert case.text == before
    assert rename(case, "問", "官")["places"] == 2
