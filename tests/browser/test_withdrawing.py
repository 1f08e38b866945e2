"""Words that the court restricts leave every part of counsel's and the public's pages."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from support.leaks import Case
from support.pages import (
    BREAKABLE_FEED,
    all_text,
    cut_off,
    expect_joined,
    expect_state,
    intercept,
    line_with,
    photograph,
    press,
    reconnect,
    select,
)
from support.strokes import END_SEAL, WITNESS

NAME = "陳美玲"
# All that a page holds: its text, its attributes, and what it has stored.
EVERYTHING = """async () => document.documentElement.outerHTML
    + JSON.stringify([localStorage, sessionStorage, await indexedDB.databases()])"""


@pytest.fixture
def case(empty_court):
    return Case(empty_court, names=[NAME], title="甲 訴 乙").write("問：好。")


def visit(page, case, role):
    page.add_init_script(BREAKABLE_FEED)
    page.goto(f"http://127.0.0.1:{case.court.port}/#{getattr(case, role).token}")
    expect_joined(page)
    return page


def call_the_witness(case):
    case.write(f"{WITNESS}PW1 {NAME}（宣誓）\n答：好。\n官：")


def open_each_panel(case, new_page):
    """A page for each, on which it quotes the witness's heading."""
    pages = _, _, notes, alerts = [
        visit(new_page(), case, role) for role in ("public", "public", "counsel", "counsel")
    ]
    press(alerts, "Alerts")
    alerts.get_by_label("Word or phrase").fill("PW1")
    alerts.keyboard.press("Enter")
    expect(alerts.get_by_label("Remove PW1")).to_be_visible()
    call_the_witness(case)
    select(notes, NAME)
    notes.keyboard.press("m")
    for page, title in zip(pages, ["Search", "Contents", "Notes"], strict=False):
        press(page, title)
    pages[0].get_by_role("searchbox").fill("PW1")
    return pages


def expect_no_name(page):
    expect(line_with(page, NAME)).to_have_count(0)
    assert not {*NAME} & {*page.evaluate(EVERYTHING)}


@contextmanager
def losing_the_name(pages, label):
    """The panels get no answers meanwhile, so each must drop the name by itself."""
    for page in pages:
        expect(page.locator("#panel .place")).to_contain_text([NAME])
        expect(line_with(page, NAME)).to_be_visible()
        intercept(page, "**/v1/**", lambda route: route.abort())
    yield
    for number, page in enumerate(pages):
        expect_no_name(page)
        expect(page.locator("#selection-bar")).to_be_hidden()
        photograph(page, f"{label}-{number}")
        page.unroute("**/v1/**")


def test_every_panel_drops_what_the_court_takes_back(case, new_page):
    pages = open_each_panel(case, new_page)
    with losing_the_name(pages, "sealed"):
        seal = case.seal(NAME)
    case.bench("DELETE", f"restrictions/{seal}")

    with losing_the_name(pages, "ordered-while-away"):
        for page in pages:
            cut_off(page)
        order = case.order(NAME)["event"]
        for page in pages:
            reconnect(page)
    for page in pages:
        expect(line_with(page, "PW1 X")).to_be_visible()
    case.bench("DELETE", f"restrictions/{order}")

    with losing_the_name(pages, "held"):
        case.write(END_SEAL)
    case.bench("POST", "decisions", {"decision": "go-on"})

    with losing_the_name(pages, "revoked"):
        for link in case.admin("GET", "links"):
            if link["role"] in ("counsel", "public"):
                case.admin("DELETE", f"links/{link['id']}")


def test_the_contents_follow_an_edit(case, page):
    call_the_witness(case)
    press(visit(page, case, "counsel"), "Contents")
    expect(listed := page.locator("#panel .place")).to_have_text([f"1:2PW1 {NAME}（宣誓）"])
    case.type_over(NAME, "何志強")
    expect(listed).to_have_text(["1:2PW1 何志強（宣誓）"])
    case.type_over("問：好", "好" * 40)
    expect(listed).to_have_text(["1:3PW1 何志強（宣誓）"])


def test_the_tabs_title_loses_a_name(empty_court, page):
    case = Case(empty_court, title=f"甲 訴 {NAME}", case_number=f"DEMO 1/2027 {NAME}").write(
        "問：好。"
    )
    expect(visit(page, case, "public")).to_have_title(f"甲 訴 {NAME}")
    case.order(NAME)
    expect(page).to_have_title("甲 訴 X")
    expect_no_name(page)


def test_what_a_screen_reader_was_given_goes_when_it_is_corrected_into_a_hidden_name(case, page):
    case.write("\n答：").order(NAME)
    expect(line_with(visit(page, case, "counsel"), "好。")).to_be_visible()
    case.write("我見到777。\n問：好。\n答：")
    expect(page.locator("#announcer")).to_contain_text("777")
    case.type_over("777", NAME)
    expect(line_with(page, "我見到X")).to_be_visible()
    assert "777" not in all_text(page)


@pytest.mark.parametrize("role", ["public", "counsel"])
def test_a_screen_that_cannot_hear_of_a_seal_is_cleared(case, page, role):
    page.clock.install()
    call_the_witness(case)
    press(visit(page, case, role), "Contents")
    expect(page.locator("#panel")).to_contain_text(NAME)
    cut_off(page)
    page.clock.fast_forward(10_000)
    expect_no_name(page)
    expect(page).to_have_title("Transcript")
    expect_state(page, "lost")
    photograph(page, f"{role}-cut-off")
    reconnect(page)
    expect(page.locator("#panel")).to_contain_text(NAME)
    expect(line_with(page, NAME)).to_be_visible()


def test_counsel_gets_back_the_place_and_the_notes_after_a_long_drop(case, page):
    page.clock.install()
    call_the_witness(case)
    select(visit(page, case, "counsel"), NAME)
    page.keyboard.press("m")
    case.write("好。\n答：" * 60 + "777。\n問：")
    press(page, "Notes")
    (note := page.locator("#panel .place")).click()
    expect(line_with(page, NAME)).to_be_in_viewport()
    expect(note).to_contain_text(NAME)
    cut_off(page)
    expect_state(page, "lost")
    expect(line_with(page, NAME)).to_be_in_viewport()
    page.clock.fast_forward(10_000)
    expect_no_name(page)
    expect(page.locator("#alarm")).to_contain_text("hidden until the connection returns")
    photograph(page, "counsel-notes-cut-off")
    reconnect(page)
    expect(line_with(page, NAME)).to_be_in_viewport()
    expect(note).to_contain_text(NAME)


def test_a_page_that_the_browser_keeps_for_the_back_button_has_no_words(case, page):
    call_the_witness(case)
    press(visit(page, case, "counsel"), "Contents")
    expect(page.locator("#panel")).to_contain_text(NAME)
    # Playwright turns that cache off, so the page is only told that it is entering it.
    page.evaluate("sessionStorage.cut = 1; dispatchEvent(new Event('pagehide'))")
    expect_no_name(page)
    reconnect(page)
    expect(line_with(page, NAME)).to_be_visible()
