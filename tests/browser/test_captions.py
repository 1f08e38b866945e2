"""Captions on a phone and on a courtroom screen."""

import pytest
from playwright.sync_api import expect
from support.pages import (
    BREAKABLE_FEED,
    COURTROOM,
    PHONE,
    cut_off,
    expect_state,
    line_with,
    photograph,
    write_and_wait,
)


@pytest.fixture(scope="module")
def court(shared_court):
    exchange = "問：你當時喺邊度？\n答：我喺屋企，我見到佢上咗𨋢。\n"
    write_and_wait(shared_court, exchange * 6 + "問：法官閣下，冇其他問題。")
    return shared_court


def captions(court, page, role="counsel"):
    page.goto(court.url(role))
    expect(page.locator("#draft")).to_have_text("Uncertified draft")
    page.keyboard.press("c")
    return page


def test_delayed_captions_do_not_say_live(court, new_page):
    court.api("admin")("PUT", "public", {"on": True, "delay": 2})
    page = captions(court, new_page(size=COURTROOM), "public")
    expect(line_with(page, "冇其他問題")).to_be_in_viewport()
    expect(page.locator("#state")).to_have_text("Delayed 2 s")
    photograph(page, "captions-courtroom")


def test_captions_are_large_on_a_phone_and_fill_it(court, new_page):
    page = captions(court, new_page(size=PHONE))
    expect(line_with(page, "冇其他問題")).to_be_in_viewport()
    photograph(page, "captions-phone")
    assert page.evaluate("parseFloat(getComputedStyle(scroller).fontSize)") >= 32
    assert page.locator("#scroller").bounding_box()["height"] > PHONE[1] * 0.6


def test_the_buttons_do_not_cover_the_warning(court, new_page):
    page = new_page(size=PHONE)
    page.add_init_script(BREAKABLE_FEED)
    cut_off(captions(court, page))
    photograph(page, "captions-lost")
    tools, alarm = (page.locator(each).bounding_box() for each in ("#caption-tools", "#alarm"))
    assert tools["y"] + tools["height"] <= alarm["y"]


def test_captions_last_through_a_reload_until_they_are_left(court, page):
    leave = captions(court, page).get_by_role("button", name="Leave captions")
    page.reload()
    expect(leave).to_be_visible()
    expect(line_with(page, "冇其他問題")).to_be_in_viewport()
    page.keyboard.press("b")
    page.reload()
    expect_state(page, "blanked")
    expect(line_with(page, "冇其他問題")).to_be_hidden()
    leave.click()
    page.reload()
    expect_state(page, "live")
    expect(leave).to_be_hidden()
