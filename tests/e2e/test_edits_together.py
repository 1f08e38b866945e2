"""Edits, globals and undo where they meet the live tail and each other, through a real server."""

import json
import lzma
from pathlib import Path

import pytest
import support
from support.case import Case
from support.live import Court, RefusedError
from support.strokes import EXCUSED, WITNESS

from cantosteno.devices.emulator import emulated_writer

DATA = Path(support.__file__).parent.parent / "data"
THEN = json.loads((DATA / "format-1-trial.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def court(tmp_path_factory):
    extra = "[decoder]\nsettle_seconds = 30\n"
    with Court(tmp_path_factory.mktemp("c"), protocol=None, extra=extra, hearing=False) as court:
        (court.data / "hearings").mkdir(parents=True)
        for name in "old", "old2":
            stored = lzma.decompress((DATA / "format-1-trial.sqlite.xz").read_bytes())
            (court.data / f"hearings/{name}.sqlite").write_bytes(stored)
        yield court.start()


@pytest.fixture
def case(court):
    return Case.open(court)


def test_a_place_that_was_unticked_in_the_live_tail_stays_as_it_is(case):
    case.knowing("黃大文").write("問：黃先生？\n答：我見過黃先生")
    wanted = {"by": "text", "find": "黃先生", "replacement": "汪先生"}
    preview = case.editor("POST", "globals/preview", wanted)
    first, _ = preview["places"]
    case.editor("POST", "globals", wanted | {"places": [first["first"]], "seen": preview["seen"]})
    assert case.write("。").text == "問：汪先生？\n答：我見過黃先生。"


@pytest.mark.parametrize(("find", "whole"), [("九龍", "九龍城"), ("先生", "陳先生")])
def test_a_standing_global_leaves_text_that_already_reads_as_its_replacement(case, find, whole):
    case.write(f"問：{find}？").replace_all(find, whole)
    assert case.write(f"答：{whole}。\n問：").text == f"問：{whole}？\n答：{whole}。\n問："


def test_a_stale_edit_does_not_put_back_what_the_model_has_since_corrected(case):
    case.write("問：你記")
    stale = case.passage("你幾")
    case.write("唔記得")
    with pytest.raises(RefusedError, match="409"):
        case.editor("POST", "edits", stale | {"text": "佢幾"})
    assert case.text == "問：你記唔記得"


def test_undo_is_refused_once_someone_has_typed_on_to_the_edits_end(case):
    hers = case.write("答：今日天氣好好。").edit("天氣", "情況")
    case.other_editor("POST", "edits", case.passage("情況") | {"text": "情況下"})
    with pytest.raises(RefusedError, match="409"):
        case.undo(hers)


def test_a_global_that_corrects_another_globals_name_applies_to_later_text(case):
    case.write("問：黃先生？").replace_all("黃先生", "汪先生")
    case.replace_all("汪先生", "王先生")
    assert case.write("答：黃先生。\n問：").text == "問：王先生？\n答：王先生。\n問："


def test_a_new_speaker_at_a_paragraphs_first_word_leaves_no_empty_answer(case):
    case.write("問：係咪？\n答：我唔知道。").set_paragraph("我", "法官")
    assert case.text == "問：係咪？\n法官：我唔知道。"


def test_a_join_at_a_paragraphs_first_word_joins_it(case):
    case.write("問：係咪？\n答：我唔知道。").set_paragraph("我", None)
    assert case.text == "問：係咪？我唔知道。"


def test_sitting_when_already_sitting_leaves_the_tail_alone(case):
    assert case.write("問：你記").direct("sitting").write("唔記得").text == "問：你記唔記得"


def test_a_witnesss_copy_has_no_other_witness_whose_heading_mentions_them(case):
    case.write(f"{WITNESS}PW1 陳先生\n答：我喺屋企。{EXCUSED}{WITNESS}PW2 李先生\n答：我喺公司。")
    case.edit("李先生", "李先生（PW1之兄）")
    assert "公司" not in case.export(witness="PW1", format="txt")


def test_undoing_a_format_1_global_counts_places_and_not_characters(court):
    undone = Case(court, "old").undo(THEN["events"]["standing"])
    assert (undone["places"], undone["places_left"]) == (2, 0)


def test_a_format_1_order_hides_what_it_hid(court):
    assert Case(court, "old2").text_for("counsel") == THEN["texts"]["counsel"]


def test_the_reporter_can_check_a_gap_after_writing_on(case, tmp_path):
    with emulated_writer("gemini-pr", tmp_path / "writer") as writer:
        screen = case.viewer("reporter")
        case.admin("PUT", "writer", {"port": str(writer.port)})
        screen.until(lambda _: screen.status.get("writer") == "open")
        case.write("答：我喺")
        writer.unplug()
        screen.until(lambda _: "紀錄中斷" in screen.text)
    case.write("屋企。").reporter("POST", "gap-checks", case.passage("紀錄中斷"))
    assert case.text_for("counsel") == "答：我喺屋企。"
