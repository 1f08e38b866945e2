import pytest
from support.desk import find, selection
from support.strokes import OFF_RECORD, ON_RECORD

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing.commands.editing import ClearAsNoName, Define, SetParagraph, TypeOver
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph
from cantosteno.hearing.commands.restricting import DecideHold
from cantosteno.record.read import contents, provenance
from cantosteno.record.read.search import query_pattern
from cantosteno.record.tokens import ENDLESS


@pytest.mark.parametrize("typed", ["", "法庭", "尊敬嘅法官大人閣下", "𨋢𠺢", "<b> a  b"])
def test_typing_over_and_undoing_it(desk, typed):
    desk.write("問：法官閣下，好。").settle()
    before = list(desk.transcript)
    assert desk.edit(desk.tokens("法官閣下"), typed).text == f"問：{typed}，好。"
    desk.undo()
    assert [token for token in desk.transcript if token in before or token.text] == before


def test_writing_goes_on_after_a_syllable_is_typed_over_with_a_quotation_mark(desk):
    desk.edit(desk.write("我見到佢").tokens("佢"), "」")
    assert desk.write("法官閣下我明白").text == "我見到」法官閣下我明白"


def test_characters_that_stay_keep_their_strokes(desk):
    (before,) = desk.write("我見到佢。").tokens("佢")
    (after,) = desk.edit(desk.tokens("見到佢"), "當時見唔到佢").tokens("佢")
    assert (after.id, after.strokes, after.sounds) == (before.id, before.strokes, before.sounds)


def test_inserted_text_can_be_edited_split_and_sealed_like_any_other(desk):
    desk.write("問：好。\n問：明白。").edit(desk.tokens("好。"), "好。我喺𨋢入面。")
    desk.do(SetParagraph(selection(desk.tokens("我")), "答"))
    desk.edit(desk.tokens("𨋢"), "部𨋢").seal(desk.tokens("入面"))
    assert desk.text_for("counsel") == "問：好。\n答：我喺部𨋢[已封存]。\n問：明白。"


def test_typing_cannot_move_words_out_of_a_seal(desk):
    desk.write("答：法官閣下").seal(desk.tokens("法官"))
    with pytest.raises(CantostenoError, match="edge of a seal"):
        desk.edit(desk.tokens("法官閣下"), "閣下法官")
    assert desk.edit(desk.tokens("法官"), "主審法官大人").text_for("counsel") == "答：[已封存]閣下"


def test_typing_on_at_one_place_does_not_run_out_of_room(desk):
    desk.write("問：好")
    for _ in range(300):
        desk.edit(desk.last(), "好好好")
    assert desk.text == "問：" + "好" * 601


def test_paragraphs_split_join_and_change_speaker(desk):
    desk.write("問：你好。我好。\n答：係。")
    desk.do(SetParagraph(selection(desk.tokens("我")), ""))
    assert desk.text == "問：你好。\n我好。\n答：係。"
    desk.do(SetParagraph(selection(desk.tokens("我")), "官"))
    desk.do(SetParagraph(selection(desk.last(3)), None))
    assert desk.text == "問：你好。\n官：我好。係。"
    assert desk.undo().text == "問：你好。\n官：我好。\n答：係。"


def test_confirming_text_clears_its_flags_and_the_next_doubt_is_found(desk):
    desk.write("問：法官閣下{*DZ}，{STKPWHRAOEUFRPB}。").settle()
    first = contents.nearest(desk.view("editor"), "doubt", 0, False)
    assert desk.transcript.tokens[first].text == "下"
    desk.edit(desk.tokens("下"), "下")
    assert [desk.transcript.tokens[i].kind for i in desk.transcript.marks["unresolved"]] == ["raw"]


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda desk: desk.edit(desk.last(), "賣"),
        lambda desk: desk.write("{-SZ}"),
        lambda desk: desk.write("{*}"),
    ],
    ids=["another editor", "the reporter's choice", "undo"],
)
def test_an_edit_over_a_change_that_was_not_seen_is_refused(desk, meanwhile):
    seen = selection(desk.write("我去買").last(2), seen=desk.transcript.event_count)
    text = meanwhile(desk).text
    with pytest.raises(ConflictError):
        desk.do(TypeOver(seen, "去埋"))
    assert desk.text == text


def test_new_strokes_and_edits_elsewhere_are_no_conflict(desk):
    seen = selection(desk.write("我去買").last(), seen=desk.transcript.event_count)
    desk.write("嘢。").edit(desk.tokens("我"), "你")
    assert desk.do(TypeOver(seen, "賣")).text == "你去賣嘢。"


@pytest.mark.parametrize("typed", ["氣", "況多"])
def test_an_edit_that_someone_has_since_typed_over_or_into_cannot_be_undone(desk, typed):
    first = desk.write("今日天氣好").edit(desk.tokens("天氣好"), "狀況差").events[-1].number
    text = desk.edit(desk.tokens("況"), typed).text
    with pytest.raises(ConflictError, match="changed again"):
        desk.undo(first)
    assert desk.text == text
    assert desk.undo().undo(first).text == "今日天氣好"


def test_the_reporters_undo_removes_edited_text_and_its_history_stays(desk):
    desk.write("問：我好").edit(desk.last(), "好多𨋢").write("{*}")
    assert desk.text == "問：我"
    last = desk.last()[0].id
    (edit,) = provenance.edits(desk.view("editor"), desk.hearing.history, last, last)
    assert (edit["author"], edit["was"], edit["now"]) == ("editor", "好", "好多𨋢")


@pytest.mark.parametrize(("role", "count"), [("reporter", 7), ("editor", 5), ("bench", 0)])
def test_a_passages_strokes_include_undone_ones_but_not_those_off_the_record(desk, role, count):
    desk.write(f"{{TPAFS/KAT/*}}{OFF_RECORD}{{TPAT}}{ON_RECORD}。")
    view = desk.view(role)
    events = [
        desk.events[n - 1]
        for n in provenance.events_behind(view, desk.hearing.history, 0, ENDLESS - 1)
    ]
    tape = provenance.tape(view, events, desk.hearing.theory.layout, 0, ENDLESS - 1)
    assert len(tape) == count
    lines = [(line["steno"], line["text"], line["undone"]) for line in tape[:2]]
    assert lines == [("TPAFS", "法官閣下", False), ("KAT", "", True)][:count]


def test_a_global_by_sound_finds_every_spelling_goes_forward_and_is_undone(desk):
    for spelling in "陳美鈴", "塵未零":
        desk.write("問：{KHUPB/PHEF/HREUPBG}").edit(desk.last(3), spelling)
    before = desk.write("答：陳美好。").text
    desk.replace_all("can4 mei ling", "陳美玲女士", by_sound=True)
    assert desk.write("{KHUPB/PHEF/HREUPBG}").text == (
        "問：陳美玲女士\n問：陳美玲女士\n答：" + before[-4:] + "陳美玲女士"
    )
    assert desk.write("{*/*/*}").undo().text == before
    assert "女士" not in desk.write("{KHUPB/PHEF/HREUPBG}").text


def test_a_global_by_text_takes_whole_words_and_raw_steno(desk):
    desk.write("P1 P12{STKPWHRAOEUFRPB}")
    desk.replace_all("P1", "D1").replace_all("STKPWHRAOEUFRPB", "。")
    assert desk.write("{STKPWHRAOEUFRPB}").text == "D1 P12。。"


def test_a_standing_global_does_not_feed_on_itself_and_outlives_a_restart(new_desk):
    desk = new_desk().write("好。").replace_all("法官", "法官大人")
    again = new_desk(desk.events + desk.hearing.stop(0))
    assert again.write("{TPAFS}，{TPAFS}").text == "好。法官大人閣下，法官大人閣下"


def test_a_job_entry_applies_from_the_next_stroke_and_stays_text(new_desk):
    desk = new_desk().do(Define("kat/kat", "{#Return}禤")).write("{KAT/KAT}")
    assert desk.text == "{#Return}禤"
    again = new_desk(desk.events + desk.hearing.stop(0))
    assert again.write("{KAT/KAT}").text.count("禤") == 2
    assert again.do(Define("KAT/KAT", "")).write("{KAT/KAT}").text.count("禤") == 2
    with pytest.raises(CantostenoError, match="the theory keeps"):
        again.do(Define("KAT/*", "好"))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("著", "着"),
        ("裡面", "裏面"),
        ("檯", "枱"),
        ("证人", "證人"),
        ("ｕｖ3", "UV 3"),
        ("𨋢", "𨋢"),
    ],
)
def test_search_treats_variants_alike(desk, query, found):
    desk.write("好").edit(desk.last(), "𠺢證人着住衫喺枱裏面 UV 38 𨋢.*")
    (match,) = find(desk.view("counsel"), query_pattern(query)).matches()
    assert match.text == found
    assert (
        "".join(t.text for t in desk.transcript.tokens.between(match.first, match.last + 1))
        == found
    )


def test_a_gap_is_not_filled_in_the_open_while_the_text_after_it_waits(desk):
    desk.write("問：好。").gap().write("我知。")
    [gap] = [token for token in desk.transcript if token.kind == "gap"]
    lost = (Paragraph("九龍。", "答"),)
    for beside in [gap], desk.tokens("好。"):
        with pytest.raises(CantostenoError, match="sealed or waiting"):
            desk.do(InsertParagraphs(selection(beside), lost))
    desk.do(DecideHold("go-on")).do(InsertParagraphs(selection([gap]), lost))
    assert desk.text_for("counsel") == "問：好。[紀錄中斷]\n答：九龍。\n問：我知。"


@pytest.mark.parametrize("later", ["typing", "confirming", "paragraphs", "global", "no name"])
def test_a_lone_editor_can_undo_and_redo_edits_that_lie_side_by_side(desk, later):
    desk.write("答：我知道。").settle().edit(desk.tokens("我"), "我甲乙")
    texts = [desk.text]
    first = desk.edit(desk.tokens("我"), "佢哋").events[-1].number
    texts.append(desk.text)
    beside, missed = desk.tokens("甲"), (Paragraph("好", "官"),)
    {
        "typing": lambda: desk.edit(beside, "丙"),
        "confirming": lambda: desk.edit(beside, "甲"),
        "paragraphs": lambda: desk.do(InsertParagraphs(selection(beside), missed)),
        "global": lambda: desk.replace_all("甲", "丙丁"),
        "no name": lambda: desk.do(ClearAsNoName(selection(beside))),
    }[later]()
    texts.append(desk.text)
    undone = desk.undo().events[-1].number
    assert desk.undo(first).text == texts[0]
    assert desk.undo().text == texts[1]
    assert desk.undo(undone).text == texts[2]


def test_words_that_were_typed_on_and_brought_back_still_stop_an_undo(desk):
    first = desk.write("答：我知道。").settle().edit(desk.tokens("我"), "佢").events[-1].number
    desk.edit(desk.tokens("佢"), "佢哋").undo().undo()
    with pytest.raises(ConflictError):
        desk.undo(first)
