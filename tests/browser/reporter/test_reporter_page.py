"""The reporter's page in Chromium, on a server of its own."""

import json
import signal

import pytest
from playwright.sync_api import expect
from support.desk import strokes_for
from support.pages import (
    BREAKABLE_FEED,
    chord,
    cut_off,
    expect_state,
    expect_text,
    line_with,
    photograph,
    press,
    reconnect,
    submit_dialog,
)
from support.strokes import READ_BACK, READ_ON

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"


def open_keyboard(court, page):
    page.goto(court.url("reporter"))
    expect_state(page, "no-writer")
    press(page, "Keyboard")
    expect(page.locator("#practice li")).to_have_text(["法 TPAT WEPC", "官 TKPWAOPB WEISDKCV"])


def test_a_newcomer_writes_on_an_ordinary_keyboard(new_court, page):
    court = new_court(protocol=None).start()
    page.set_viewport_size({"width": 1100, "height": 720})
    open_keyboard(court, page)
    chord(page, "wecp")
    page.keyboard.down("Space")
    page.keyboard.type("wsedcvik")
    page.keyboard.up("Space")
    expect_text(page, "法官")
    expect(page.locator("#tape span")).to_have_text(["TPAT", "TKPWAOPB"])
    expect(page.locator("#candidates [aria-current=true]")).to_have_text("官")

    for key in ["*1", "-F", "-R", "-L", "-G"]:
        page.locator(f'[data-key="{key}"]').click()
    page.get_by_role("button", name="Write").click()
    expect(page.locator("#mode")).to_have_text("English")
    chord(page, "srnkl")
    expect_text(page, "法官check")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_strokes_typed_while_the_server_is_down_arrive_once(new_court, page, ending):
    court = new_court(protocol=None).start()
    open_keyboard(court, page)
    chord(page, "wecp")
    expect_text(page, "法")
    court.stop(ending)
    chord(page, "wsedcvik")
    expect(page.locator("#unsaved li")).to_have_count(1)
    court.start()
    expect(page.locator("#unsaved li")).to_have_count(0)
    page.reload()
    expect_text(page, "法官")
    assert list(court.stored_strokes().values()) == ["TPAT", "TKPWAOPB"]


def test_a_clean_stop_leaves_a_gap_if_the_page_never_returns(new_court, page):
    court = new_court(protocol=None).start()
    open_keyboard(court, page)
    chord(page, "wecp")
    expect_text(page, "法")
    court.stop()
    assert [token.kind for token in court.transcript()] == ["text", "gap"]


THREE_HOURS_FAST = "const now = Date.now; Date.now = () => now() + 3 * 3600_000;"


def test_a_stroke_counts_by_when_it_was_written_through_an_outage_and_a_reload(new_court, page):
    court = new_court(protocol=None).start()
    page.add_init_script(THREE_HOURS_FAST + BREAKABLE_FEED)
    open_keyboard(court, page)
    cut_off(page)
    chord(page, "wecp")
    page.reload()
    expect_state(page, "lost")
    expect(page.locator("#keyboard")).to_be_visible()
    admin = court.api("admin")
    admin("PUT", "state", {"state": "off-record"})
    page.wait_for_timeout(1000)  # The page's idea of the server's time is only so exact.
    chord(page, "wsedcvik")
    page.wait_for_timeout(1000)
    admin("PUT", "state", {"state": "sitting"})
    reconnect(page)
    expect(page.locator(".off-record")).to_have_text(["官"])
    expect(page.locator(".line:not(.off-record)", has_text="法")).to_have_count(1)
    expect(page.locator("#untimed")).to_be_hidden()


@pytest.mark.parametrize(("key", "off_record"), [("Alt+r", 0), ("Enter", 1)])
def test_strokes_of_unknown_time_wait_for_the_reporter(new_court, page, key, off_record):
    court = new_court(protocol=None).start()
    reporter = court.api("reporter")
    reporter.write("問：好。")
    for state in "off-record", "sitting":
        reporter("PUT", "state", {"state": state})
    strokes = [sorted(stroke.keys) for stroke in strokes_for("{TPAFS}")]
    unsent = json.dumps([{"epoch": "earlier-release", "first": 1, "strokes": strokes}])
    page.add_init_script(f"sessionStorage['unsent hearing'] = '{unsent}'")
    page.goto(court.url("reporter"))
    expect(page.locator("#untimed")).to_contain_text("unknown time")
    press(page, "Select them")
    expect(page.locator("#selection b")).to_have_text("法官閣下")
    photograph(page, "untimed")
    page.keyboard.press(key)
    expect(page.locator("#untimed")).to_be_hidden()
    expect(page.locator(".off-record", has_text="法官閣下")).to_have_count(off_record)


def test_only_the_reporter_gets_the_keyboard_and_the_advice(court, page):
    court.writer.unplug()
    page.goto(court.url("counsel"))
    expect_state(page, "held")
    court.api("bench")("POST", "decisions", {"decision": "go-on"})
    expect_state(page, "no-writer")
    expect(page.locator("#desk, #editor, #notice").locator("visible=true")).to_have_count(0)
    page.goto(court.url("reporter"))
    expect(page.locator("#notice")).to_contain_text("Check its power and cable")


def test_read_back_goes_from_question_to_question_while_writing_carries_on(court, page):
    page.goto(court.url("reporter"))
    expect_state(page, "waiting")
    court.write(f"問：法官閣下？\n答：係。\n{EXCHANGE}{READ_BACK}")
    expect(page.locator("#read-back .spoken")).to_have_text(EXCHANGE)
    court.write(f"{READ_BACK}\n官：好。")
    expect(page.locator("#read-back ruby").nth(1)).to_have_text("法官閣下TPAFS")
    expect(line_with(page, "官：好。")).to_be_in_viewport()
    photograph(page, "read-back")
    court.write(READ_ON)
    expect(page.locator("#read-back")).to_be_hidden()


def test_a_relief_reporter_takes_over_with_their_own_dictionary(court, page, tmp_path):
    (tmp_path / "mine.json").write_text(json.dumps({"TPAFS": "裁判官"}))
    page.goto(court.url("reporter"))
    court.write("問：{TPAFS}")
    for name, file, text in ("Wong", "mine.json", "裁判官"), ("", "", "裁判官法官閣下"):
        page.locator("#desk button:has-text('Take over'), #desk button:has-text('Relieve')").click()
        page.get_by_label("Reporter's name").fill(name)
        if not name:
            page.get_by_label("Hand back").check()
        page.get_by_label("Personal dictionary").set_input_files([tmp_path / file] * bool(file))
        submit_dialog(page)
        court.write("{TPAFS}")
        expect_text(page, f"問：法官閣下{text}")
    strokes = court.api("editor")("GET", "history", first=0, last=2**40)["strokes"]
    assert [stroke["author"] for stroke in strokes[1:]] == ["reporter", "Wong", "reporter"]
