"""The record says only what was written or typed, through the API of one shared server."""

import pytest
from support.case import Case
from support.desk import strokes_for
from support.live import Court, RefusedError, eventually
from support.program import fails, run

from cantosteno.devices.emulator import emulated_writer

NO_IDLE_SETTLING = "[decoder]\nsettle_seconds = 30\n"
CHANGED = "409 someone else has changed"


@pytest.fixture(scope="module")
def court(tmp_path_factory):
    folder = tmp_path_factory.mktemp("court")
    with Court(folder, protocol=None, extra=NO_IDLE_SETTLING, hearing=False) as court:
        yield court.start()


@pytest.fixture
def case(court):
    return Case.open(court)


def last_paragraph(case):
    return case.text.splitlines()[-1]


@pytest.mark.parametrize(
    ("said", "wrong", "right"),
    [
        ("架車左轉入去。", "左轉", "右轉"),
        ("部車左轉。", "左轉", "右轉"),
    ],
)
def test_a_correction_to_another_sound_is_not_made_again_by_the_model(case, said, wrong, right):
    case.write(f"答：{said}").edit(wrong, right)
    case.write(f"答：{said}\n答：{said}")
    assert case.text == f"答：{said.replace(wrong, right)}\n答：{said}\n答：{said}"


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("{*FRLG/SOR/REU/-RBGS/PAR/TEU/STPH}", "sorry, party?"),
        ("{*FRLG/TPHOT/TKPWEULT/KWREU/-FPLT}", "not guilty."),
    ],
)
def test_punctuation_does_not_respell_the_english_word_before_it(case, written, text):
    entries = (
        b'{"SOR/REU": "sorry", "PAR/TEU": "party", "TPHOT": "not", "TKPWEULT/KWREU": "guilty"}'
    )
    case.reporter("PUT", "dictionaries/job", entries)
    assert case.write(written).text.lower() == text


EDITS_ELSEWHERE = {
    "confirming": lambda case: case.edit("，", "，"),
    "typing": lambda case: case.edit("屋企", "公司"),
    "splitting": lambda case: case.set_paragraph("我喺", ""),
    "a global": lambda case: case.replace_all("屋企", "公司"),
    "undoing": lambda case: case.undo(case.edit("屋企", "公司")),
}


@pytest.mark.parametrize("edit", EDITS_ELSEWHERE)
def test_an_edit_on_an_earlier_line_leaves_the_live_tail_open(case, edit):
    case.write("答：係，我喺屋企。\n問：你記")
    EDITS_ELSEWHERE[edit](case)
    assert last_paragraph(case.write("唔記得")) == "問：你記唔記得"


@pytest.mark.parametrize("edit", EDITS_ELSEWHERE)
def test_an_edit_between_the_strokes_of_a_job_entry_does_not_break_it(case, edit):
    case.editor("PUT", "entries", {"outline": "KAT/HROG", "text": "商品目錄"})
    case.write("答：係，我喺屋企。\n問：{KAT}")
    EDITS_ELSEWHERE[edit](case)
    assert last_paragraph(case.write("{HROG}")) == "問：商品目錄"


def test_an_edit_of_the_live_tail_stands_when_the_reporter_writes_on(case):
    case.write("問：你記")
    tail = case.tokens[-1]
    typing = {"first": tail["id"], "last": tail["id"], "seen": case.seen, "text": "寄"}
    case.editor("POST", "edits", typing)
    assert case.write("唔記得").text.startswith("問：你寄唔")


@pytest.mark.parametrize("by", ["text", "sound"])
def test_undoing_a_global_takes_back_what_it_wrote_later_too(case, by):
    made = case.write("問：你識唔識黃先生？").replace_all("黃先生", "汪先生", by)
    case.write("答：我見過黃先生。\n問：")
    assert case.text == "問：你識唔識汪先生？\n答：我見過汪先生。\n問："
    undone = case.undo(made)
    case.write("黃先生？\n答：")
    assert case.text == "問：你識唔識黃先生？\n答：我見過黃先生。\n問：黃先生？\n答："
    assert (undone["places"], undone["places_left"], case.editor("GET", "globals")) == (2, 0, [])

    case.undo(undone["event"])
    case.write("黃先生。")
    assert case.text == "問：你識唔識汪先生？\n答：我見過汪先生。\n問：黃先生？\n答：汪先生。"


def test_undoing_a_global_leaves_a_place_that_a_person_has_changed_and_says_so(case):
    made = (
        case.knowing("黃大文").write("問：黃先生？\n答：黃先生。").replace_all("黃先生", "汪先生")
    )
    case.edit("汪先生", "汪醫生")
    undone = case.undo(made)
    assert case.text == "問：黃先生？\n答：汪醫生。"
    assert (undone["places"], undone["places_left"]) == (1, 1)


@pytest.mark.parametrize("by", ["text", "sound"])
def test_a_global_that_is_not_for_later_text_leaves_later_text_alone(case, by):
    case.write("問：你識唔識黃先生？").replace_all("黃先生", "王先生", by, onward=False)
    case.write("答：我見過黃先生。\n問：你識唔識黃先生？")
    assert case.text == "問：你識唔識王先生？\n答：我見過黃先生。\n問：你識唔識黃先生？"


def test_a_global_by_sound_flags_an_ordinary_word_and_lets_context_decide(case):
    case.write("問：你識唔識如果？").replace_all("jyu gwo", "余果", "sound")
    case.write("答：如果你唔記得，就話唔記得。\n問：")
    assert case.text == "問：你識唔識余果？\n答：如果你唔記得，就話唔記得。\n問："
    assert all("global" in token["flags"] for token in case.tokens_of("如果"))
    case.write("佢個名叫如果。\n答：")
    assert "問：佢個名叫余果。" in case.text
    assert all("global" in token["flags"] for token in case.tokens_of("余果"))


@pytest.mark.parametrize(
    ("theirs", "now"),
    [
        (("唔", ""), "答：我知道。"),
        (("知", ""), "答：我唔道。"),
        (("知", "知唔知"), "答：我唔知唔知道。"),
    ],
)
def test_an_edit_over_what_someone_else_has_changed_is_a_conflict(case, theirs, now):
    amending = case.write("答：我唔知道。").passage("唔知道。")
    case.edit(*theirs)
    with pytest.raises(RefusedError, match="409"):
        case.other_editor("POST", "edits", amending | {"text": "唔知道呀。"})
    assert case.text == now


def test_a_change_of_speaker_is_not_overwritten_by_someone_who_has_not_seen_it(case):
    stale = case.write("問：係咪？\n答：我唔知道。").opener()
    case.editor("POST", "paragraphs", stale | {"speaker": "法官"})
    with pytest.raises(RefusedError, match=CHANGED):
        case.other_editor("POST", "paragraphs", stale | {"speaker": "傳譯員"})
    assert case.text == "問：係咪？\n法官：我唔知道。"


def test_two_editors_may_change_different_words_of_one_line(case):
    stale = case.write("答：我唔知道。").passage("知道")
    case.edit("我", "佢")
    case.other_editor("POST", "edits", stale | {"text": "記得"})
    assert case.text == "答：佢唔記得。"


def test_an_edit_that_someone_has_typed_over_in_part_cannot_be_undone(case):
    hers = case.write("答：今日天氣好好。").edit("天氣", "情況")
    his = case.other_editor("POST", "edits", case.passage("況") | {"text": "狀"})["event"]
    with pytest.raises(RefusedError, match=r"409 .*changed again"):
        case.undo(hers)
    assert case.text == "答：今日情狀好好。"
    case.undo(his)
    case.undo(hers)
    assert case.text == "答：今日天氣好好。"


@pytest.mark.parametrize("kind", ["confirming", "the same speaker"])
def test_a_lone_editor_can_go_on_after_an_edit_that_changes_nothing_visible(case, kind):
    screen = case.write("答：我唔知道。\n問：").viewer("editor").until(lambda _: True)
    for _ in range(2):
        if kind == "confirming":
            event = case.edit("我", "我")
        else:
            event = case.editor("POST", "paragraphs", case.opener(0) | {"speaker": "答"})["event"]
    screen.until(lambda _: screen.seen >= event)
    case.editor("POST", "edits", case.passage("我") | {"seen": screen.seen, "text": "佢"})
    assert case.text == "答：佢唔知道。\n問："


@pytest.mark.parametrize("is_certified", [True, False])
def test_the_undo_stroke_stops_at_a_days_heading(case, is_certified):
    case.write("問：你當時喺邊度？\n答：我喺屋企。").direct("recess")
    if is_certified:
        case.certify()
    morning = case.direct("sitting", new_day=True).text
    assert "我喺屋企。" in morning
    assert "第2天" in morning
    assert case.write("{*}" * 6).text == morning
    assert case.write("問：係咪" + "{*}" * 9).text == morning


def test_the_history_has_a_deletion_at_the_end_of_a_line(case):
    case.write("答：我唔知道。\n問：係咪？").edit("道。", "")
    assert [(edit["was"], edit["now"]) for edit in case.history("我唔知")] == [("道。", "")]


def test_the_history_says_what_kind_each_change_was(case):
    case.write("答：係，我唔知道。")
    case.set_paragraph("我", "")
    case.set_paragraph("我", "法官")
    case.set_paragraph("我", None)
    case.edit("我", "我")
    case.undo(case.edit("知道", "記得"))
    case.replace_all("知道", "清楚")
    kinds = [edit.get("kind") for edit in case.history("係", "。")]
    assert kinds == ["split", "speaker", "joined", "confirmed", "typed", "undo", "global"]


def test_the_history_has_what_a_standing_global_did_to_later_text(case):
    case.knowing("黃大文").write("問：黃先生？").replace_all("黃先生", "汪先生")
    (edit,) = case.write("答：我見過黃先生。\n問：").history("我見過汪先生。")
    assert (edit["was"], edit["now"], edit["author"][:4]) == ("黃先生", "汪先生", "Chan")


@pytest.mark.parametrize("where", ["after the same character", "after the last insertion"])
def test_there_is_always_room_to_insert(case, where):
    case.write("答：我知道。")
    inserted, after = "", "我"
    for character in "甲乙丙丁戊己庚辛壬癸子丑寅卯辰巳午未申酉":
        case.edit(after, after + character)
        if where == "after the same character":
            inserted = character + inserted
        else:
            inserted, after = inserted + character, character
    assert case.text == f"答：我{inserted}知道。"
    case.edit("我", "我" + "長" * 1999)
    assert case.text == f"答：我{'長' * 1999}{inserted}知道。"


def test_a_second_backlog_with_the_same_strokes_is_added(case, tmp_path):
    first, second = tmp_path / "morning.txt", tmp_path / "afternoon.txt"
    for backlog in first, second:
        backlog.write_text("/".join(map(str, strokes_for("答：係。"))))
        run("add", backlog, *case.options)
    assert case.text == "答：係。\n答：係。"
    assert "--again" in fails("add", second, *case.options)
    assert case.text == "答：係。\n答：係。"
    run("add", second, "--again", *case.options)
    assert case.text == "答：係。\n答：係。\n答：係。"


def test_detaching_a_writer_during_a_sitting_leaves_a_gap(case, tmp_path):
    screen = case.viewer("reporter")
    with emulated_writer("gemini-pr", tmp_path / "writer") as writer:
        case.admin("PUT", "writer", {"port": str(writer.port)})
        screen.until(lambda _: screen.status.get("writer") == "open")
        writer.play(strokes_for("答：我喺屋企。"), per_minute=60_000)
        eventually(lambda: case.text == "答：我喺屋企。")
        case.admin("DELETE", "writer")
        assert case.text == "答：我喺屋企。[紀錄中斷]"
