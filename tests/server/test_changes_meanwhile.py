"""Search, seals, extracts and globals, when something changes between one step and the next."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from support.desk import refresh_snapshot, selection
from support.live import Court
from support.strokes import END_SEAL, EXCUSED, SEAL, WITNESS

from cantosteno.exports.making import export_hearing
from cantosteno.exports.request import ExportRequest
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph
from cantosteno.hearing.commands.replacing import ApplyGlobal
from cantosteno.hearing.commands.restricting import DecideHold, SealPassage
from cantosteno.server.api.editing import Global, preview_global


def test_search_finds_what_a_lifted_seal_by_stroke_hid(tmp_path):
    with Court(tmp_path, protocol=None) as court:
        court.start()
        reporter, bench, counsel = map(court.api, ("reporter", "bench", "counsel"))
        reporter.write("問：你住喺邊度？")
        counsel("GET", "search", q="邊度")
        reporter.write(f"答：{SEAL}我住喺沙田。{END_SEAL}\n問：好。\n官：")
        assert counsel("GET", "search", q="沙田")["count"] == 0
        (seal,) = bench("GET", "restrictions")["seals"]
        bench("DELETE", f"restrictions/{seal['event']}")
        lines = counsel("GET", "lines")["lines"]
        assert "沙田" in "".join(token["text"] for line in lines for token in line["tokens"])
        assert counsel("GET", "search", q="沙田")["count"] == 1


def test_a_witness_extract_is_the_same_with_and_without_a_snapshot(desk, tmp_path):
    desk.write(f"{WITNESS}PW1\n答：我住喺沙田。{EXCUSED}{WITNESS}PW1\n答：我去銀行。{EXCUSED}")
    desk.do(Direct("recess")).certify()
    desk.edit(desk.tokens("1"), "2")  # The second witness was PW2.
    path = desk.stop().save(tmp_path / "case.sqlite")
    request = ExportRequest("json", "bench", witness="PW1")
    plain = json.loads(export_hearing(path, request).content)
    assert "銀行" not in plain["text"]
    refresh_snapshot(path)
    cached = json.loads(export_hearing(path, request).content)
    assert (cached["notice"], cached["text"]) == (plain["notice"], plain["text"])


def test_a_seal_covers_a_correction_made_just_before_it_arrives(desk):
    desk.write("答：我住喺沙田。\n問：好。").settle()
    selected = desk.tokens("沙田")  # The bench selects the address.
    desk.replace_all("沙田", "沙田第一城")  # An editor's global lands first.
    desk.seal(selected)
    assert "第一城" not in desk.text_for("counsel")


@pytest.fixture
def seal(desk):
    """Of 沙田, chosen now and sent a minute later. It gives counsel's text."""
    first, last = desk.write("答：我住喺沙田，你知道。").settle().tokens("沙田")
    command = SealPassage(first.id, last.id, seen=desk.transcript.event_count)

    def send():
        desk.time = 60_000
        return desk.do(command).text_for("counsel")

    return send


@pytest.mark.parametrize(
    ("edits", "left"),
    [
        ([("沙田", "沙田甲乙")], "我住喺[已封存]，你知道。"),
        ([("沙田", "沙田甲"), ("甲", "甲乙")], "我住喺[已封存]，你知道。"),
        ([("喺沙田", "喺甲乙沙田")], "我住喺[已封存]，你知道。"),
        ([("喺", "喺甲乙")], "我住喺[已封存]，你知道。"),
        ([("喺沙田，", "甲乙丙丁")], "我住[已封存]你知道。"),
        ([("沙田，", "沙田，甲乙，")], "我住喺[已封存]你知道。"),
        ([("沙田", ""), ("喺", "喺甲乙")], "我住喺[已封存]，你知道。"),
        ([("我住喺沙田，你知道。", "我住喺，你知道。沙田")], "我住喺[已封存]"),
        ([("我", "甲"), ("你", "乙")], "甲住喺[已封存]，乙知道。"),
        ([("我住喺沙田，你知道。", "我住喺沙田，你知道！")], "我住喺[已封存]，你知道！"),
    ],
)
def test_a_seal_covers_the_corrections_beside_it_that_were_not_seen(desk, seal, edits, left):
    for old, new in edits:
        desk.edit(desk.tokens(old), new)
    assert seal() == f"答：{left}"


def test_a_seal_covers_a_global_and_words_that_have_moved(desk, seal):
    desk.replace_all("沙田", "沙田甲乙").edit(desk.tokens("甲"), "甲" + "長" * 1500)
    assert desk.transcript.new_ids
    assert not {*"甲長乙"} & {*seal()}


def test_a_seal_covers_a_paragraph_that_is_typed_in_their_place(desk, seal):
    words = selection(desk.tokens("沙田"))
    desk.edit(desk.tokens("沙田"), "").do(InsertParagraphs(words, (Paragraph("甲乙"),)))
    assert not {*"甲乙"} & {*seal()}


def test_a_seal_leaves_a_correction_that_its_author_saw(desk):
    desk.write("答：我住喺沙田。").settle().edit(desk.tokens("喺"), "喺甲乙")
    first, last = desk.tokens("沙田")
    desk.do(SealPassage(first.id, last.id, seen=desk.transcript.event_count))
    assert desk.text_for("counsel") == "答：我住喺甲乙[已封存]。"


def test_a_seal_covers_the_clause_that_the_reporter_has_undone_and_written_again(desk):
    first, _, last = desk.write("答：我住喺1，2").settle().tokens("1，2")
    command = SealPassage(first.id, last.id, seen=desk.transcript.event_count)
    desk.write("{*/*/*}3，4樓，你知道。").settle().do(command)
    assert desk.text_for("counsel") == "答：我住喺[已封存]，你知道。"


@pytest.fixture
def seal_of_newest(desk):
    first, last = desk.write("答：好，我知，沙田").settle().tokens("沙田")
    return SealPassage(first.id, last.id, seen=desk.transcript.event_count)


def test_it_does_so_when_the_reporter_went_back_further_than_the_passage(desk, seal_of_newest):
    desk.write("{*/*/*/*/*}我知，沙田，你知道。").settle().do(seal_of_newest)
    assert desk.text_for("counsel") == "答：好，[已封存]，你知道。"


@pytest.mark.parametrize(("already", "later"), [("", "12"), ("1，", "2")])
def test_counsel_wait_if_the_reporter_has_yet_to_write_it_all_again(
    desk, seal_of_newest, already, later
):
    desk.write("{*/*/*}" + already).do(seal_of_newest).write(later).settle()
    assert "2" not in desk.text_for("counsel")
    assert "2" not in desk.do(DecideHold("seal")).text_for("counsel")


def test_a_seal_covers_what_a_standing_global_has_since_made_of_its_words(desk):
    desk.write("答：沙田。").settle().replace_all("沙田。", "沙田甲乙。")
    first, last = desk.write("我住喺沙田").tokens("沙田")
    command = SealPassage(first.id, last.id, seen=desk.transcript.event_count)
    desk.write("。").settle().do(command)
    assert desk.text_for("counsel") == "答：沙田甲乙。我住喺[已封存]。"


def test_a_global_can_be_applied_as_previewed_while_the_reporter_writes(desk):
    desk.write("答：我住喺沙田。").settle()
    feed = desk.feed()
    reader = desk.reader(feed, "editor")
    find = feed.finder.find

    async def find_while_the_reporter_writes(*arguments):
        found, count = await find(*arguments), len(desk.events)
        feed.publish(desk.write("問：你住喺沙田？").settle().events[count:])
        return found

    feed.finder.find = find_while_the_reporter_writes
    caller = SimpleNamespace(reader=reader, registry=SimpleNamespace(domains=desk.hearing._domains))
    preview = asyncio.run(
        preview_global(caller, Global(by="text", find="沙田", replacement="大埔"))
    )
    places = tuple(place.first for place in preview.places)
    desk.do(ApplyGlobal("沙田", "大埔", False, places, preview.seen))  # Nothing has happened since.
    assert "沙田" not in desk.text
