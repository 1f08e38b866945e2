"""Restricted words reach nobody whom the restriction binds, through a real server."""

import json
import os
import shutil
import stat
from contextlib import suppress
from itertools import product

import pytest
from support.leaks import SEALED, Case
from support.live import RefusedError
from support.program import fails, run
from support.strokes import END_SEAL, OFF_RECORD, ON_RECORD, SEAL, SEAL_FROM_PUBLIC


@pytest.fixture
def case(empty_court):
    return Case(empty_court)


def test_a_global_moves_no_word_out_of_a_seal(case):
    case.say("我住喺九龍塘。").say("佢住喺九龍塘。").say("你住喺九龍塘？").seal("九龍塘")
    preview = case.replace_all("住喺九龍塘", "九龍城道住")
    expected = f"答：我九龍城道住。\n答：佢九龍城道住。\n答：你住喺{SEALED}？"
    assert case.text("counsel") == case.text("public") == expected
    (crossing,) = preview["crossing"]
    forced = {"by": "text", "find": "住喺九龍塘", "replacement": "九龍城道住"}
    with pytest.raises(RefusedError, match="409"):
        case.editor("POST", "globals", forced | {"places": [crossing["first"]], "seen": 2**40})
    assert case.text("bench").endswith("你住喺九龍塘？")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (f"我住喺{SEAL}九龍塘{END_SEAL}。", f"我住喺{SEALED}。"),
        (f"我{SEAL}住喺{END_SEAL}九龍塘。", f"我{SEALED}九龍塘。"),
    ],
    ids=["into it", "out of it"],
)
def test_a_standing_global_stops_at_the_edge_of_a_running_seal(case, written, shown):
    case.write("答：我住喺九龍塘。").replace_all("住喺九龍塘", "九龍城道住")
    case.write(f"答：{written}")
    assert case.text("counsel") == f"答：我九龍城道住。\n答：{shown}"
    assert case.text("bench") == "答：我九龍城道住。\n答：我住喺九龍塘。"


@pytest.mark.parametrize(
    ("begin", "end"),
    [(SEAL, END_SEAL), (SEAL_FROM_PUBLIC, END_SEAL), (OFF_RECORD, ON_RECORD), ("", "")],
    ids=["sealed", "sealed from the public", "off the record", "sealed afterwards"],
)
def test_a_private_correction_teaches_open_testimony_nothing(case, begin, end):
    case.write(f"問：你見到邊個？{begin}\n答：我見到黃小姐。{end}")
    case.type_over("黃小姐", "黃美玲", case.reporter)
    if not begin:
        case.seal("黃美玲")
    case.write("答：我見到黃小姐。\n問：")
    assert case.text("public").endswith("答：我見到黃小姐。\n問：")
    assert "玲" not in case.text("public")


def test_a_sealed_spelling_of_the_same_sounds_stays_out_of_open_testimony(empty_court):
    taught, untaught = Case(empty_court), Case(empty_court)
    for case in taught, untaught:
        case.write(f"問：邊個？{SEAL}\n答：我見到黃美玲。{END_SEAL}")
    first = taught.bench("GET", "search", q="我見到")["hits"][0]["after"][:3]
    taught.type_over(first, "璜媺翎")
    for case in taught, untaught:
        case.write("答：我見到黃美玲。\n問：")
    assert taught.text("public") == untaught.text("public")


def test_an_editor_cannot_put_back_what_the_reporter_took_off_the_record(case):
    case.write(f"問：好。{OFF_RECORD}我唔記得{ON_RECORD}")
    before, reporter = case.text("counsel"), case.reporter
    put = reporter("POST", "on-the-record", reporter.passage("我唔記得"))["event"]
    assert "我唔記得" in case.text("counsel")
    undone = reporter("POST", f"edits/{put}/undo")["event"]
    with suppress(RefusedError):
        case.editor("POST", f"edits/{undone}/undo")
    assert case.text("counsel") == case.text("editor") == before
    case.editor("GET", "history", first=0, last=2**40)
    assert "得" not in case.editor.received.decode()

    reporter("POST", f"edits/{undone}/undo")
    assert "我唔記得" in case.text("counsel")


def test_a_global_made_off_the_record_is_listed_for_the_reporter_alone(case):
    reporter = case.write(f"問：好。{OFF_RECORD}777{ON_RECORD}").reporter
    wanted = {"by": "text", "find": "777", "replacement": "秘密"}
    preview = reporter("POST", "globals/preview", wanted)
    places = [place["first"] for place in preview["places"]]
    reporter("POST", "globals", wanted | {"places": places, "seen": preview["seen"]})
    assert [each["replacement"] for each in reporter("GET", "globals")] == ["秘密"]
    assert case.editor("GET", "globals") == case.admin("GET", "globals") == []


def suggested(case):
    found = case.editor("POST", "suggestions", {"first": 0, "last": 10**9})["suggestions"]
    return [(each["text"], each["replacement"], each["confidence"]) for each in found]


def test_a_sealed_global_sways_the_suggestions_for_sealed_text_alone(case):
    said = "佢係我嘅朋求。"
    case.write(f"{SEAL}答：777。{said}{END_SEAL}\n答：{said}\n問：")
    _, in_the_open = suggested(case)
    case.replace_all("777", "朋求")
    assert suggested(case) == [in_the_open]
    pasted = {"text": said, "hearing": case.name}
    assert case.editor("POST", "/correct/yue", pasted)["text"] == "佢係我嘅朋友。"


def test_sealed_words_sway_no_suggestion_beside_them(empty_court):
    written = "答：我唔記得當時嘅{}{}{}根，佢係我嘅朋求。\n問："
    one, other = (Case(empty_court).write(written.format(SEAL, word, END_SEAL)) for word in "時樹")
    assert suggested(one) == suggested(other) != []


@pytest.mark.parametrize("opening", ["", "問：好。"], ids=["not begun", "begun"])
def test_an_outline_takes_in_no_stroke_from_off_the_record(case, opening):
    case.editor("PUT", "entries", {"outline": "KHUPB/PHEF", "text": "機密證人"})
    case.write(opening).direct("off-record").write("{KHUPB}").direct("sitting")
    case.write("{TPAFS/*/PHEF}。")
    assert "機密" not in case.text("reporter")
    assert len(case.spoken("counsel").removeprefix(opening).strip()) == 2


def test_an_old_revision_hides_all_that_has_been_hidden_since(empty_court):
    case, corrected = Case(empty_court, title="訴 何志強"), "我見到張大文"
    case.say(f"{corrected}。").say("我同如果去。").say("我住喺觀塘宜安街。")
    case.write(f"{OFF_RECORD}我唔記得{ON_RECORD}").say("其他照舊。")
    case.order("陳美玲", alias="X")
    case.order("余果", alias="Y")
    reporter = case.reporter
    put = reporter("POST", "on-the-record", reporter.passage("我唔記得"))["event"]
    cleared = case.editor("POST", "not-a-name", case.editor.passage("如果"))["event"]
    case.certify()

    case.type_over("張大文", "陳美玲")
    for event in put, cleared:
        reporter("POST", f"edits/{event}/undo")
    reporter("PATCH", "", {"title": "訴 甲"})
    case.type_over("宜安街", "")
    case.seal("觀塘")
    hidden = ["張大文", "我唔記得", "如果", "何志強", "宜安街", "觀塘"]
    for role, kind in ("counsel", "numbered"), ("public", "json"):
        copy = case.export(role, kind, revision=1)
        if kind == "json":
            copy = json.dumps(json.loads(copy), ensure_ascii=False)
            assert not set("張如強宜塘") & set(copy)
        else:
            assert [words for words in hidden if words in copy] == []
            assert "其他照舊。" in copy
    assert corrected in case.export("bench", revision=1)


@pytest.mark.parametrize(
    "name", ["陳美玲小姐", "陳美玲 (Chan Mei Ling)", "陳美玲（Chan Mei Ling）", "陳美玲、美玲"]
)
def test_an_order_hides_the_name_however_the_clerk_typed_it(case, name):
    case.say("我見到陳美玲行過。").order(name, alias="X")
    assert case.text("counsel") == case.text("public") == "答：我見到X行過。"


@pytest.mark.parametrize("alias", ["陳美鈴", "陈美玲", "美玲", "Chan Mei Ling"])
def test_an_alias_that_gives_the_name_away_is_refused(case, alias):
    with pytest.raises(RefusedError, match="gives the name away"):
        case.order("陳美玲", alias=alias)


@pytest.mark.parametrize("name", ["José", "Jose"])
def test_accents_and_capitals_do_not_hide_a_name_from_its_order(case, name):
    case.say("José, JOSÉ, Jose, Joseph。").order(name, alias="X")
    assert case.text("counsel") == "答：X, X, X, Joseph。"


@pytest.mark.parametrize(
    ("spoken", "shown"),
    [
        ("美玲", "X"),
        ("陳小姐", "X小姐"),
        ("阿玲", "阿X"),
        ("Chan Mei Ling", "X"),
        ("CHAN Mei-ling", "X"),
        ("陳，呃，美玲", "X"),
        ("陳美，美玲", "X"),
    ],
)
def test_an_order_covers_each_way_of_naming_the_person(case, spoken, shown):
    case.say(f"我見到{spoken}行過。").order("陳美玲", alias="X")
    assert case.text("counsel") == case.text("public") == f"答：我見到{shown}行過。"
    assert spoken in case.text("bench")
    assert not case.counsel("GET", "search", q=spoken)["count"]


def test_the_word_index_has_no_form_of_the_name(empty_court):
    case = Case(empty_court, names=["陳美玲", "美玲"])
    case.say("陳美玲即係美玲，陳小姐，阿玲，陳，呃，美玲，Chan Mei Ling，住喺觀塘。")
    case.order("陳美玲", alias="X")
    copy = case.export("counsel", "numbered")
    assert [word for word in ("陳", "美", "玲", "Chan", "Mei", "Ling") if word in copy] == []
    assert copy.count("觀塘") > 1


def test_a_near_miss_waits_for_an_editor_unless_it_is_another_listed_name(empty_court):
    case = Case(empty_court, names=["陳美芳"])
    case.say("陳美林同陳美芳。").say("陳美林走咗。").order("陳美玲", alias="X")
    assert case.text("counsel") == "答：□□□同陳美芳。\n答：□□□走咗。"
    assert not case.public("GET", "search", q="陳美林")["count"]
    case.type_over("陳美林", "陳美玲")
    case.editor("POST", "not-a-name", case.editor.passage("陳美林"))
    assert case.text("public") == "答：陳美林同陳美芳。\n答：X走咗。"


def test_an_order_lists_its_forms_with_their_places_and_any_can_be_left_out(case):
    case.say("陳美玲，即係美玲。美玲唔係陳小姐，唔係陳美林。")
    reply = case.order("陳美玲", alias="X", omit=["陳小姐"])
    preview = case.bench("POST", "orders/preview", {"name": "陳美玲"})
    counts = [{f["text"]: f["places"] for f in r["forms"] if f["places"]} for r in (preview, reply)]
    assert counts == [{"陳美玲": 1, "美玲": 2, "陳小姐": 1}, {"陳美玲": 1, "美玲": 2}]
    assert [miss["text"] for miss in reply["near_misses"]] == ["陳美林"]
    assert case.text("counsel") == "答：X，即係X。X唔係陳小姐，唔係□□□。"


def test_two_people_get_different_aliases_by_default(case):
    case.say("陳美玲見到何志強。")
    for name in "陳美玲", "何志強":
        case.order(name)
    assert case.text("public") == "答：X見到Y。"


def test_a_domain_learns_nothing_from_a_hearing_that_was_never_public(empty_court, tmp_path):
    case = Case(empty_court, public=False)
    people, deeds = ["證人", "被告", "司機", "警員"], ["返到", "離開", "經過", "去咗"]
    sentences = product(people, ["朝早", "下晝", "夜晚"], deeds, ["屋企", "公司", "銀行"])
    case.say("".join(f"{''.join(words)}。" for words in sentences)).write("問：")
    complaint = fails("train", "domain", "private", case.record, "--data", tmp_path, "--fast")
    assert "public feed is off" in complaint
    assert not list(tmp_path.rglob("*.arpa"))


def test_a_key_that_was_used_for_another_request_is_refused(case):
    editor, key = case.say("我住喺觀塘同旺角。").editor, {"Idempotency-Key": "once"}
    editor("POST", "edits", editor.passage("住") | {"text": "返"}, key)
    with pytest.raises(RefusedError, match=r"409 .*different request"):
        editor("POST", "seals", case.ends("觀塘"), key)

    key = {"Idempotency-Key": "twice"}
    first, again = (editor("POST", "seals", case.ends("觀塘"), key) for _ in range(2))
    with pytest.raises(RefusedError, match=r"409 .*different request"):
        editor("POST", "seals", case.ends("旺角"), key)
    assert (first, case.text("counsel")) == (again, f"答：我返喺{SEALED}同旺角。")


def test_an_exported_file_is_its_owners_alone(case, tmp_path):
    case.say("我住喺觀塘。").seal("觀塘")
    umask = os.umask(0o022)
    try:
        (copy := tmp_path / "bench.txt").touch()
        run("export", case.record, "--role", "bench", "-o", copy)
    finally:
        os.umask(umask)
    assert "觀塘" in copy.read_text("utf-8")
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600


def test_a_file_copied_while_in_use_gives_no_restricted_copy_unless_told(
    empty_court, case, tmp_path
):
    case.say("我住喺觀塘。")
    empty_court.stop()
    clean = shutil.copy(case.record, tmp_path / "clean.sqlite")
    empty_court.start()
    case.direct("recess").seal("觀塘")
    copy = shutil.copy(case.record, tmp_path / "copy.sqlite")
    for role in "counsel", "public":
        assert "neither in use nor cleanly closed" in fails("export", copy, "--role", role)
    assert "我住喺" in run("export", copy, "--unfinished")
    assert "我住喺觀塘。" in run("export", clean)
