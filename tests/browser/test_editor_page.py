"""The editor's page in Chromium, from the keyboard."""

import pytest
from playwright.sync_api import expect
from support.pages import (
    all_text,
    box_of,
    compose,
    expect_cursor,
    expect_state,
    expect_text,
    holding_back,
    intercept,
    keys,
    line_with,
    open_dialog,
    press,
    revoke,
)
from support.strokes import OFF_RECORD


@pytest.fixture
def editing(court, page):
    def write(text, shown):
        court.write(text)
        page.goto(court.url("editor"))
        expect_text(page, shown)

    return write


def test_flags_alternatives_typing_and_undo(editing, page):
    editing("答：買{#A*/*DZ}，{STKPWHRAOEUFRPB}。", "答：買，STKPWHRAOEUFRPB。")
    keys(page, "Tab")
    expect_cursor(page, "買")
    second = page.locator("#alternatives button").nth(1).text_content()[1:]
    keys(page, "2", "Tab")
    expect(page.locator(".cursor")).to_have_text("STKPWHRAOEUFRPB")
    compose(page, "lip", "𨋢")
    keys(page, "Enter")
    expect_text(page, f"答：{second}，𨋢。")
    keys(page, "F2")
    expect(page.locator("#typing")).to_have_value("𨋢")
    page.keyboard.type("3")
    keys(page, "Enter", "ArrowLeft", "Delete")
    expect_text(page, f"答：{second}3。")
    keys(page, "Control+z", "Control+z", "Control+z", "Control+z")
    expect_text(page, "答：買，STKPWHRAOEUFRPB。")


def test_paragraphs_speakers_entries_and_history(editing, page, court):
    editing("問：法官閣下。我明白{STKPWHRAOEUFRPB}", "問：法官閣下。我明白STKPWHRAOEUFRPB")
    keys(page, "ArrowLeft", "Alt+k")
    expect(page.get_by_label("Strokes")).to_have_value("STKPWHRAOEUFRPB")
    page.keyboard.type("禤")
    keys(page, "Enter")
    expect_text(page, "問：法官閣下。我明白禤")
    court.write("{STKPWHRAOEUFRPB}")
    expect_text(page, "問：法官閣下。我明白禤禤")

    keys(page, "ArrowLeft", "ArrowLeft", "ArrowLeft", "Alt+Enter")
    expect_text(page, "問：法官閣下。\n我明白禤禤")
    open_dialog(page, "Alt+s")
    keys(page, "2", "Enter")
    expect_text(page, "問：法官閣下。\n答：我明白禤禤")
    keys(page, "Alt+j", "Alt+h")
    expect_text(page, "問：法官閣下。我明白禤禤")
    expect(page.locator("#panel tr", has_text="TPAFS")).to_contain_text("法官閣下")
    expect(page.locator("#panel .edits li").first).to_contain_text("[STKPWHRAOEUFRPB] 禤")


def test_the_cursor_and_the_page_stay_still_while_strokes_arrive(editing, page, court):
    editing("問：法官閣下。\n" * 30, "問：法官閣下。\n" * 30)
    keys(page, "ArrowLeft", "ArrowUp", "ArrowUp", "ArrowLeft", "Shift+ArrowLeft")
    expect_cursor(page, "閣下")
    page.keyboard.type("half")
    place = box_of(page.locator(".cursor").first)
    court.write("答：我見到佢行過馬路。\n" * 40 + "{*}" * 30 + "\n官：休息。")
    expect(line_with(page, "休息")).to_have_count(1)
    assert box_of(page.locator(".cursor").first) == place
    expect(page.locator("#typing")).to_be_focused()
    expect(page.locator("#typing")).to_have_value("half")


def test_two_editors_cannot_overwrite_each_other_unawares(editing, page, court):
    editing("答：法官閣下", "答：法官閣下")
    keys(page, "ArrowLeft")
    expect_cursor(page, "下")
    page.keyboard.type("A")
    other = court.api("editor")
    other("POST", "edits", other.passage("下") | {"text": "乙"})
    expect_text(page, "答：法官閣乙")
    keys(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("has just been changed")
    expect_text(page, "答：法官閣乙")
    keys(page, "Enter")
    expect_text(page, "答：法官閣A")


def test_the_reporter_puts_forgotten_testimony_on_the_record(court, page):
    court.write(f"官：好。{OFF_RECORD}\n問：你當時喺邊度？\n答：我喺屋企。")
    page.goto(court.url("reporter"))
    expect(line_with(page, "我喺屋企。")).to_be_visible()
    expect(page.locator(".off-record")).to_have_count(2)
    expect(page.locator("#notice")).to_contain_text("off the record")
    press(page, "Edit")
    keys(page, "ArrowLeft", "Alt+r")
    court.viewer("bench").until(lambda viewer: viewer.text.endswith("邊度？\n答：我喺屋企。"))


def test_a_confirmation_that_waits_its_turn_takes_nothing_typed_after_it(editing, page):
    editing("答：好{*DZ}。", "答：好。")
    with holding_back(page, "**/nearest/doubt?*"):
        keys(page, "Tab", "Enter")
        page.keyboard.type("half")
    expect(page.locator("#transcript .flagged")).to_have_count(0)
    expect_text(page, "答：好。")
    expect(page.locator("#typing")).to_have_value("half")


def test_an_undo_that_did_not_reach_the_server_can_be_tried_again(editing, page):
    editing("答：法官閣下", "答：法官閣下")
    keys(page, "ArrowLeft", "A", "Enter", "ArrowLeft", "B", "Enter")
    expect_text(page, "答：法官BA")
    intercept(page, "**/undo?*", lambda route: route.abort(), times=1)
    keys(page, "Control+z")
    expect(page.locator("#toast")).to_have_text("The server did not answer.")
    keys(page, "Control+z")
    expect_text(page, "答：法官閣A")


def test_revoking_a_link_also_clears_an_open_dialog(editing, page, court):
    editing("答：法官閣下", "答：法官閣下")
    keys(page, "ArrowLeft", "Shift+ArrowLeft", "Alt+l")
    expect(page.locator("blockquote")).to_have_text("閣下")
    revoke(court, "editor")
    expect_state(page, "refused")
    assert "閣下" not in all_text(page)


def select_back(page, count):
    keys(page, "ArrowLeft", *["Shift+ArrowLeft"] * (count - 1))


def type_over(api, old, text):
    return api("POST", "edits", api.passage(old) | {"text": text})


def expect_conflict(page):
    expect(page.locator("#toast")).to_contain_text("has just been changed")


@pytest.mark.parametrize(
    ("theirs", "between", "after"),
    [
        (("法", ""), "答：好官閣下", "答：好法官閣下"),
        (("法官閣下", ""), "答：好", "答：好法官閣下"),
        (("下", "乙丙"), "答：好法官閣乙丙", "答：好法官閣下"),
    ],
    ids=["an end is deleted", "all is deleted", "an end grows"],
)
def test_an_amendment_is_for_the_passage_as_it_was_when_it_began(
    editing, page, court, theirs, between, after
):
    editing("答：好{TPAFS}", "答：好法官閣下")
    select_back(page, 4)
    keys(page, "F2")
    expect(page.locator("#typing")).to_have_value("法官閣下")
    type_over(court.api("editor"), *theirs)
    expect_text(page, between)
    keys(page, "Enter")
    expect_conflict(page)
    expect_text(page, between)
    keys(page, "Enter")
    expect_text(page, after)


def test_a_change_of_speaker_does_not_overwrite_another(editing, page, court):
    editing("問：好", "問：好")
    keys(page, "ArrowLeft")
    open_dialog(page, "Alt+s")
    other = court.api("editor")
    opener = other("GET", "lines")["lines"][0]["tokens"][0]["id"]
    other("POST", "paragraphs", {"first": opener, "last": opener, "seen": 2**40, "speaker": "官"})
    expect_text(page, "官：好")
    keys(page, "2", "Enter")
    expect_conflict(page)
    expect_text(page, "官：好")
    keys(page, "Enter")
    expect_text(page, "答：好")


def test_a_job_entry_can_be_tried_again_after_a_conflict(editing, page, court):
    editing("答：{STKPWHRAOEUFRPB}", "答：STKPWHRAOEUFRPB")
    keys(page, "ArrowLeft", "Alt+k")
    page.get_by_label("Text", exact=True).fill("禤")
    type_over(court.api("editor"), "STKPWHRAOEUFRPB", "乙")
    expect_text(page, "答：乙")
    keys(page, "Enter")
    expect_conflict(page)
    keys(page, "Enter")
    expect_text(page, "答：禤")


def test_a_refused_undo_is_explained(editing, page, court):
    editing("答：法官閣下", "答：法官閣下")
    keys(page, "ArrowLeft", "A", "Enter")
    expect_text(page, "答：法官閣A")
    type_over(court.api("editor"), "A", "乙")
    keys(page, "Control+z")
    expect(page.locator("#toast")).to_contain_text("That cannot be undone")
    expect_text(page, "答：法官閣乙")


def test_a_lone_editor_never_conflicts_with_their_own_edits(editing, page):
    editing("答：法官閣下", "答：法官閣下")
    keys(page, "ArrowLeft", "Enter", "Enter", "Alt+n", "Alt+n", "A", "Enter", "B", "Enter")
    expect_text(page, "答：法官閣B")
    expect(page.locator("#toast")).to_have_count(0)


def test_history_shows_each_edit_as_what_it_was(editing, page):
    editing("答：法官閣下", "答：法官閣下")
    keys(page, "ArrowLeft", "Enter", "Alt+Enter", "Alt+j", "Delete")
    expect_text(page, "答：法官閣")
    keys(page, "Alt+h")
    kinds = ["confirmed", "split", "joined", "deleted"]
    expect(page.locator(".edits small")).to_contain_text(kinds)
    expect(page.locator(".edits del")).to_have_text(["下"])


def preview_global(page, find, by, replacement):
    keys(page, "Alt+g")
    page.get_by_label("Find").fill(find)
    page.locator("[name=by]").select_option(by)
    page.get_by_label("Replace with").fill(replacement)
    keys(page, "Enter")


def test_a_global_by_sound_leaves_a_common_word_unticked(editing, page):
    editing("答：如果你去。", "答：如果你去。")
    preview_global(page, "jyu gwo", "sound", "余果")
    expect(page.locator(".matches li")).to_contain_text("only sounds the same")
    expect(page.locator(".matches input")).not_to_be_checked()


def test_a_global_says_what_it_cannot_change_and_what_its_undo_left(editing, page, court):
    editing("答：{TPAFS}，{TPAFS}，{TPAFS}。", "答：法官閣下，法官閣下，法官閣下。")
    other = court.api("editor")
    sealed = other.passage("下。")
    other("POST", "seals", {"first": sealed["first"], "last": sealed["last"]})
    preview_global(page, "閣下", "text", "大人")
    expect(page.locator(".matches li").last).to_contain_text("Crosses a seal's edge")
    expect(page.locator(".matches input").last).to_be_disabled()
    keys(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("2 changed.")
    type_over(other, "人", "爺")
    keys(page, "Control+z")
    expect(page.locator("#toast")).to_contain_text("1 changed back. 1 left")
    expect_text(page, "答：法官閣下，法官大爺，法官閣下。")


def test_a_near_miss_asks_for_the_editor(editing, page, court):
    editing("答：好，{TPAFS}。", "答：好，法官閣下。")
    other = court.api("editor")
    type_over(other, "法官閣下", "陳美林")
    other("POST", "orders", {"name": "陳美玲"})
    expect(page.locator(".near-miss")).to_have_text(list("陳美林"))
    keys(page, "ArrowLeft")
    select_back(page, 3)
    expect(page.locator("#selection")).to_contain_text("press Alt+N")
    keys(page, "Alt+n")
    expect(page.locator(".near-miss")).to_have_count(0)
    court.viewer("counsel").until_it_reads("答：好，陳美林。")
