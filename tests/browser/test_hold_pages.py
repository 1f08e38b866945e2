"""Holds and gaps in Chromium: who is told to wait, and who can end the wait."""

import pytest
from playwright.sync_api import expect
from support.live import eventually
from support.pages import all_text, expect_state, expect_text, line_with, photograph, press
from support.strokes import END_SEAL

MISSTRUCK_SEAL = "{TPAOPBGZ}"


def visit(court, page, role, name=""):
    page.goto(court.url(role).replace("#", f"{name}#"))
    return page


def misstrike(court):
    court.write(f"問：好。{MISSTRUCK_SEAL}\n答：法官閣下。")
    court.viewer().until(lambda viewer: viewer.text.endswith("閣下。"))


def leave_a_gap(court):
    court.write("問：好。")
    court.viewer().until_it_reads("問：好。")
    court.start_again().write("答：法官閣下。")
    court.viewer().until(lambda viewer: viewer.text.endswith("閣下。"))


def expect_counsel_to_read_on(court):
    court.viewer("counsel").until(lambda viewer: viewer.text.endswith("法官閣下。"))


@pytest.mark.parametrize("role", ["counsel", "public"])
def test_those_who_wait_are_told_so_and_never_that_it_is_live(court, new_page, role):
    court.api("admin")("PUT", "public", {"on": True, "delay": 0})
    misstrike(court)
    page = visit(court, new_page(size=(390, 760)), role)
    expect(page.locator("#state")).to_have_text("Waiting for the court")
    expect(page.get_by_role("alert")).to_contain_text("while the court decides")
    photograph(page, f"waiting-{role}")
    page.keyboard.press("c")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert "閣下" not in all_text(page)
    assert not page.locator("#hold").count()
    court.api("bench")("POST", "decisions", {"decision": "go-on"})
    expect(line_with(page, "法官閣下")).to_be_visible()
    expect(page.get_by_role("alert")).to_be_hidden()


@pytest.mark.parametrize("role", ["reporter", "editor"])
def test_one_key_goes_on_and_writes_nothing(court, page, role):
    misstrike(court)
    strokes = court.stored_strokes()
    visit(court, page, role)
    expect(page.locator("#hold")).to_contain_text("are waiting, from line 1:1")
    expect(page.locator("#hold")).to_contain_text("one key away from a seal")
    if role == "reporter":
        press(page, "Keyboard")
    photograph(page, f"hold-{role}")
    page.keyboard.press("Alt+o")
    expect(page.locator("#hold")).to_be_hidden()
    expect_counsel_to_read_on(court)
    expect(page.locator("#typing")).to_have_value("")
    assert court.stored_strokes() == strokes


def test_the_bench_finds_and_seals_a_passage_whose_seal_never_began(court, page):
    court.write("問：好。\n答：法官閣下" + "，法官閣下" * 200 + END_SEAL + "\n問：係。")
    visit(court, page, "bench")
    expect(page.locator("#hold")).to_contain_text("Going on shows this passage to counsel")
    expect(page.get_by_role("button", name="Go on, and show it to counsel")).to_be_visible()
    expect(line_with(page, "問：係。")).to_be_in_viewport()
    press(page, "Go to 1:1")
    expect(line_with(page, "答：")).to_be_in_viewport()
    photograph(page, "hold-unbegun")
    press(page, "Seal it")
    page.get_by_label("Hidden from").select_option("public")
    page.locator("dialog [type=submit]").click()
    expect(page.locator("#hold")).to_be_hidden()
    [seal] = court.api("bench")("GET", "restrictions")["seals"]
    assert (seal["hidden_from"], seal["start"]["citation"]) == ("public", "1:1")


def test_a_decision_is_not_taken_for_a_reason_that_was_not_seen(court, page):
    misstrike(court)
    visit(court, page, "bench")
    press(page, "Seal it")
    court.write(f"{END_SEAL}\n問：係。")
    expect(page.locator("#hold")).to_contain_text("never began")
    page.locator("dialog [type=submit]").click()
    expect(page.locator("#toast")).to_contain_text("Nothing was done")
    expect(page.locator("#hold")).to_be_visible()


def test_a_hold_is_decided_on_the_admins_page(court, page):
    misstrike(court)
    visit(court, page, "admin", "admin.html")
    press(page, "Restrictions")
    with page.context.expect_page() as opened:
        press(page, "Go to 1:1")
    expect(opened.value.locator("#to-live")).to_be_visible()
    photograph(page, "hold-admin")
    press(page, "Seal it")
    page.locator("dialog [type=submit]").click()
    expect(page.locator("#hold")).to_be_hidden()
    expect(page.get_by_role("cell", name="still running")).to_be_visible()


@pytest.mark.parametrize("where", ["hold bar", "editor", "certify tab"])
def test_a_gap_is_marked_as_checked(court, page, new_page, where):
    leave_a_gap(court)
    counsel = visit(court, new_page(), "counsel")
    expect_state(counsel, "held")
    visit(court, page, "reporter", "admin.html" if where == "certify tab" else "")
    if where == "hold bar":
        press(page, "Checked, nothing missing")
        expect(page.locator("dialog .tick")).to_contain_text("Before the writer joined")
        page.keyboard.press("Enter")
    elif where == "editor":
        press(page, "Edit")
        page.locator("#transcript .gap").click()
        page.keyboard.press("Alt+m")
    else:
        press(page, "Transcript")
        page.get_by_role("cell").get_by_role("button", name="Checked, nothing missing").click()
    expect_text(counsel, "問：好。\n答：法官閣下。")
    expect(page.locator("#hold")).to_be_hidden()


def test_the_bar_lists_a_gap_that_is_far_from_both_ends_of_the_hold(court, page):
    leave_a_gap(court)
    reporter, many_lines = court.api("reporter"), "\n問：好。" * 210
    reporter.write(many_lines)
    court.start_again().write("答：係。")
    eventually(lambda: reporter("GET", "search", q="紀錄中斷")["count"] == 2)
    reporter.write(many_lines)
    visit(court, page, "reporter")
    press(page, "Checked, nothing missing")
    expect(page.locator("dialog .tick")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.locator("#hold")).to_be_hidden()


def test_an_editor_is_not_offered_the_reporters_check(court, page):
    leave_a_gap(court)
    visit(court, page, "editor")
    expect(page.locator("#hold")).to_contain_text("Strokes may have been lost")
    assert not page.get_by_role("button", name="Checked, nothing missing").count()
