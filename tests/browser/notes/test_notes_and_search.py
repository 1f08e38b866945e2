"""A reader's notes stay with their words, and a search keeps up with the hearing."""

import pytest
from playwright.sync_api import expect
from support.pages import (
    BREAKABLE_FEED,
    cut_off,
    expect_state,
    intercept,
    line_with,
    press,
    reconnect,
    revoke,
    seal,
    select,
    write_and_wait,
)

HITS = 143
IDS = "(spans) => spans.map((span) => span.dataset.id)"


@pytest.fixture(scope="module")
def court(shared_court):
    write_and_wait(shared_court, "\n".join(f"問：法官閣下{n}。" for n in range(HITS)))
    return shared_court


@pytest.fixture
def page(court, page):
    page.goto(court.url("counsel"))
    expect_state(page, "live")
    return page


def note(page, text):
    page.keyboard.press("n")
    page.get_by_role("textbox", name="Note").fill(text)
    press(page, "Save")
    expect(page.locator("dialog")).to_have_count(0)


def listed(page):
    return page.locator("#panel .place > span:last-child")


def search(page, text):
    page.keyboard.press("/")
    page.get_by_role("searchbox").fill(text)
    return page.locator("#panel [role=status]")


def downloaded_rows(page):
    with page.expect_download() as download:
        press(page, "Download notes")
    return [row.split("\t") for row in download.value.path().read_text("utf-8").splitlines()[1:]]


def test_a_note_stays_on_its_words_when_the_line_before_is_cut(court, page):
    write_and_wait(court, "答：" + "法官，" * 10 + "我喺屋企，我見到佢1。")
    select(page, "屋企")
    note(page, "where")
    editor = court.api("editor")
    editor("POST", "edits", editor.passage("法官，") | {"text": ""})
    expect(line_with(page, "答：法官")).to_contain_text("法官，我")
    press(page, "Notes")
    expect(listed(page)).to_have_text(["屋企where"])
    expect(page.locator(".noted")).to_have_text(list("屋企"))


def test_a_note_says_when_its_words_have_been_undone(court, page):
    court.write("答：好。我同意")
    select(page, "同意")
    note(page, "agreed")
    press(page, "Notes")
    court.write("{*}")
    expect(listed(page)).to_have_text(["同Some of these words have goneagreed"])
    write_and_wait(court, "{*}唔記得22。")
    expect(line_with(page, "唔記得22。")).to_be_visible()
    expect(listed(page)).to_have_text(["These words have goneagreed"])
    expect(page.locator(".marked")).to_have_count(0)


def test_a_note_within_a_sealed_passage_says_so(court, page):
    write_and_wait(court, "答：證人喺裏面333。")
    select(page, "裏面")
    note(page, "inside")
    seal(court, "證人喺裏面")
    press(page, "Notes")
    expect(listed(page)).to_have_text(["[Sealed]inside"])


def test_a_note_after_a_search_is_on_the_hit(page):
    expect(search(page, "閣下50。")).to_contain_text("1 found")
    page.keyboard.press("Enter")
    expect(page.locator(".found").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    note(page, "here")
    press(page, "Notes")
    expect(listed(page)).to_have_text(["閣下50。here"])


def test_notes_are_listed_and_downloaded_offline(page):
    press(page, "Contents")
    page.get_by_label("Page").fill("1")
    page.keyboard.press("Enter")
    line_with(page, "閣下0。").locator(".cite").click()
    page.add_init_script(BREAKABLE_FEED)
    page.reload()
    expect_state(page, "live")
    intercept(page, "**/v1/**", lambda route: route.abort())
    cut_off(page)
    note(page, "latest")
    press(page, "Notes")
    expect(listed(page)).to_contain_text(["cannot be shown", "latest"])
    assert downloaded_rows(page)[0][0] == "1:1"
    page.unroute("**/v1/**")
    reconnect(page)
    expect(listed(page)).to_contain_text(["閣下0。", "latest"])


def test_notes_follow_a_replaced_link(court, page):
    page.goto(court.url("bench"))
    expect(page.get_by_role("button", name="Manage")).to_be_visible()
    expect_state(page, "live")
    note(page, "keep me")
    revoke(court, "bench")
    expect_state(page, "refused")
    page.goto(court.url("bench"))
    expect_state(page, "live")
    press(page, "Notes")
    expect(listed(page)).to_contain_text(["keep me"])


def test_tabs_and_line_breaks_do_not_break_the_downloads_columns(page):
    note(page, "one\ttwo\nthree")
    press(page, "Notes")
    assert [row[2:] for row in downloaded_rows(page)] == [["one two three"]]


def test_an_open_search_finds_words_that_arrive(court, page):
    expect(summary := search(page, "4444")).to_contain_text("0 found")
    court.write("答：4444。")
    expect(summary).to_contain_text("1 found")
    expect(page.locator("#panel mark")).to_have_text("4444")


def test_enter_steps_past_the_first_page_of_hits(page):
    expect(search(page, "閣下")).to_contain_text(f"{HITS} found")
    for _ in range(51):
        page.keyboard.press("Enter")
    hit = page.locator(".line", has=page.locator(".found"))
    expect(hit).to_have_text(f"問：法官閣下{HITS - 51}。")
    expect(hit).to_be_in_viewport()
    page.keyboard.press("Shift+Enter")
    expect(hit).to_have_text(f"問：法官閣下{HITS - 50}。")


def test_a_note_stays_on_typed_words_when_room_is_made_among_them(court, page):
    write_and_wait(court, "答：我去咗2。")
    editor = court.api("editor")
    editor("POST", "edits", editor.passage("咗") | {"text": "咗甲乙丙丁"})
    select(page, "乙丙")
    note(page, "who")
    (moving,) = page.locator(".noted").filter(has_text="乙").evaluate_all(IDS)
    editor("POST", "edits", editor.passage("甲") | {"text": "甲" + "長" * 600})
    expect(line_with(page, "長乙")).to_be_visible()
    expect(page.locator(".noted")).to_have_text(list("乙丙"))
    assert moving not in page.locator(".noted").evaluate_all(IDS)
    page.reload()
    press(page, "Notes")
    expect(listed(page)).to_have_text(["乙丙who"])
