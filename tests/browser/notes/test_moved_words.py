"""What a page holds by id stays on its words when they move to make room."""

import pytest
from playwright.sync_api import expect
from support.case import Case
from support.pages import expect_joined, keys, line_with, open_dialog, press

LONG = "長" * 1500  # more than fits between two typed characters


@pytest.fixture
def case(settling_court):
    return Case.open(settling_court).write("問：你知道？\n答：我知道。")


def visit(page, case, role):
    page.goto(f"http://127.0.0.1:{case.court.port}/#{case.api(role).token}")
    expect_joined(page)


def crowd(case, page, text=LONG):
    """It moves the words beside 甲."""
    before = case.passage("乙")["first"]
    case.edit("甲", f"甲{text}完")
    assert case.passage("乙")["first"] != before
    expect(line_with(page, "完")).to_have_count(1)


def find(page, words):
    keys(page, "/")
    page.get_by_role("searchbox").fill(words)
    keys(page, "Enter")
    expect(page.locator(".found")).to_have_text(list(words))


def mark_the_hit(page):
    page.locator(".found").first.scroll_into_view_if_needed()
    page.locator("#scroller").focus()
    keys(page, "m")


def test_a_search_hit_stays_on_its_words_and_is_what_gets_marked(case, page):
    case.edit("你", "你甲乙丙丁")
    case.write("問：好。\n" * 40)
    visit(page, case, "counsel")
    find(page, "乙丙")
    crowd(case, page)
    expect(page.locator(".found")).to_have_text(list("乙丙"))
    expect(page.locator("#panel [aria-current=true]")).to_have_count(1)
    mark_the_hit(page)
    expect(page.locator(".noted")).to_have_text(list("乙丙"))


def test_an_open_list_of_notes_quotes_the_same_words_after_a_move(case, page):
    case.edit("你", "你甲乙丙")
    case.write("問：好。\n" * 70)
    visit(page, case, "counsel")
    find(page, "乙丙")
    mark_the_hit(page)
    press(page, "Notes")
    expect(page.locator("#panel .quotation")).to_have_text("乙丙")
    crowd(case, page, "長" * 600)
    expect(page.locator("#panel .quotation")).to_have_text("乙丙")


def test_a_note_finds_its_words_after_many_move_and_they_are_sealed_while_away(case, page):
    case.edit("你", "你甲乙丙丁")
    case.edit("我", f"我{LONG[:750]}子{LONG[:750]}")
    visit(page, case, "counsel")
    find(page, "乙丙")
    mark_the_hit(page)
    page.goto(f"http://127.0.0.1:{case.court.port}/healthz")
    case.edit("甲", f"甲{LONG}完")
    case.edit("子", LONG)  # What this moves has higher ids, and fills the greeting.
    assert case.viewer("counsel").receive()["moved_from"] > case.passage("丁")["last"]
    seal = case.seal("乙丙")
    visit(page, case, "counsel")
    press(page, "Notes")
    expect(page.locator("#panel .quotation")).to_have_text("[Sealed]")
    case.admin("DELETE", f"restrictions/{seal}")
    expect(page.locator("#panel .quotation")).to_have_text("乙丙")


def test_a_reader_keeps_their_place_among_inserted_paragraphs(case, page):
    paragraphs = [{"speaker": "官", "text": str(words)} for words in ("甲", "乙", *range(30))]
    case.editor("POST", "insertions", case.passage("你") | {"paragraphs": paragraphs})
    visit(page, case, "counsel")
    line_with(page, "乙").evaluate("(line) => line.scrollIntoView()")
    expect(page.locator("#to-live")).to_be_visible()
    crowd(case, page, "長" * 1900)  # There is more room between paragraphs.
    expect(line_with(page, "乙")).to_be_in_viewport()


def test_an_alert_is_neither_lost_nor_raised_again(case, page):
    visit(page, case, "counsel")
    press(page, "Alerts")
    page.get_by_label("Word or phrase").fill("乙")
    press(page, "Add")
    expect(page.get_by_label("Remove 乙")).to_be_visible()
    case.write("\n問：1。").edit("1", "1甲乙丙")
    page.locator("#alert-flag button").last.click()
    crowd(case, page)
    expect(page.locator("#panel .place mark")).to_have_text(["乙"])
    expect(page.locator("#alert-flag")).to_be_empty()


def test_an_editor_s_ticks_are_kept_in_a_global_s_next_preview(case, page):
    case.edit("我", "我甲乙丙乙")
    visit(page, case, "editor")
    open_dialog(page, "Alt+g")
    page.get_by_label("Find").fill("乙")
    page.get_by_label("Replace with").fill("子")
    keys(page, "Enter")
    boxes = page.locator(".matches input")
    boxes.first.check()
    boxes.last.check()
    case.edit("丙", f"丙{LONG}完")
    expect(line_with(page, "完")).to_have_count(1)
    page.get_by_label("Replace with").fill("丑")
    keys(page, "Enter")
    expect(page.locator("dialog [type=submit]")).to_have_text("Replace 2 of 2")


def test_a_read_back_of_an_inserted_question_stays_open(case, page):
    paragraphs = [{"speaker": "問", "text": "甲乙丙"}]
    case.editor("POST", "insertions", case.passage("我") | {"paragraphs": paragraphs})
    visit(page, case, "reporter")
    press(page, "Read back")
    expect(page.locator("#read-back .spoken")).to_contain_text("問：甲乙")
    crowd(case, page)
    expect(page.locator("#read-back .spoken")).to_contain_text("完乙")
