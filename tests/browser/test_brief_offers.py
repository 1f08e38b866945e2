"""The reporter's page offers a brief, takes it on a stroke, and gives the entries as a file."""

import json

import pytest
from playwright.sync_api import expect
from support.hearings import OwnHearing
from support.live import RefusedError
from support.pages import photograph, press
from support.strokes import ACCEPT_BRIEF


def test_a_brief_is_offered_accepted_undone_and_downloaded(shared_court, new_page):
    hearing, page = OwnHearing(shared_court, names=["邢寶珊"]), new_page()
    write = hearing.reporter.write
    page.goto(hearing.url("reporter"))
    offer, missed = page.locator("#brief-offer"), page.locator("#missed-briefs")
    expect(offer).to_contain_text("three times")
    write("問：你識唔識邢寶珊？\n答：邢寶珊係經理。\n問：邢寶珊呢？\n答：")
    expect(offer.locator(".offered span")).to_have_text("邢寶珊")
    outline = offer.locator(".offered kbd").inner_text()
    for role in "admin", "editor", "counsel":
        with pytest.raises(RefusedError, match="403"):
            hearing.api(role)("GET", "briefs")

    write(ACCEPT_BRIEF)
    expect(missed).to_contain_text(f"Added邢寶珊{outline}")
    write("{*}")
    expect(offer).to_contain_text(outline)
    photograph(page, "brief-offer")
    press(page, "Accept")
    expect(missed).to_contain_text(f"Missed邢寶珊{outline}")
    with page.expect_download() as download:
        press(page, "Save job entries")
    assert json.loads(download.value.path().read_text("utf-8")) == {outline: "邢寶珊"}
