"""The reporter's aids: a brief on offer, the tape's translations, lookup and the chart."""

import json

import pytest
from browser.learner import write
from playwright.sync_api import expect
from support.hearings import OwnHearing
from support.live import RefusedError
from support.pages import photograph, press
from support.strokes import ACCEPT_BRIEF

from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke

ENGLISH_NAMES = ["Mr Smith", "Smithson", "Kowloon Bay", "Acme Trading", "Harbour Road"]


def test_a_brief_is_offered_accepted_undone_and_downloaded(shared_court, new_page):
    hearing, page = OwnHearing(shared_court, names=["邢寶珊", *ENGLISH_NAMES]), new_page()
    page.goto(hearing.url("reporter"))
    offer, missed = page.locator("#brief-offer"), page.locator("#missed-briefs")
    expect(offer).to_contain_text("three times")
    hearing.reporter.write("問：你識唔識邢寶珊？\n答：邢寶珊係經理。\n問：邢寶珊呢？\n答：")
    expect(offer.locator(".offered span")).to_have_text("邢寶珊")
    outline = offer.locator(".offered kbd").inner_text()
    for role in "admin", "editor", "counsel":
        with pytest.raises(RefusedError, match="403"):
            hearing.api(role)("GET", "briefs")

    hearing.reporter.write(ACCEPT_BRIEF)
    expect(missed).to_contain_text(f"Added邢寶珊{outline}")
    hearing.reporter.write("{*}")
    expect(offer).to_contain_text(outline)
    press(page, "Keyboard")
    photograph(page, "brief-offer")
    # With everything on it, the desk of a small laptop still has room to work.
    for part in "#outlines li >> nth=1", ".offered", "#candidates", "#tape li >> nth=-8":
        expect(page.locator(part)).to_be_in_viewport(ratio=0.95)
    press(page, "Accept")
    expect(missed.locator("li", has_text=outline)).to_have_text([f"Added邢寶珊{outline}"])
    expect(missed).to_contain_text("Missed唔識")
    with page.expect_download() as download:
        press(page, "Save job entries")
    assert json.loads(download.value.path().read_text("utf-8")) == {outline: "邢寶珊"}


def test_the_reporter_has_translations_on_the_tape_and_links_to_lookup_and_chart(
    shared_court, page
):
    page.goto(OwnHearing(shared_court).url("reporter"))
    press(page, "Keyboard")
    expect(page.locator("#practice li").first).to_be_visible()
    for steno in "STKPWHR TPAT TKPWAOPB PHAF * #TPAOPBGZ".split():
        write(page, Stroke.parse(steno))
    for _ in "as it is written", "after a reload":
        expect(page.locator("#tape bdi")).to_contain_text(["問：", "法", "官", "undo", "seal"])
        photograph(page, "practice-tape")
        page.reload()

    # The candidates are the word's, though its stroke wrote a sign and a speaker after it.
    expect(page.locator("#practice li").first).to_be_visible()
    write(page, Stroke.parse("#PHAFDZ"))
    expect(page.locator("#candidates")).to_contain_text("賣")

    with page.expect_popup() as opened:
        page.get_by_role("link", name="Lookup").click()
    lookup = opened.value
    lookup.fill("[name=query]", "法官閣下")
    lookup.keyboard.press("Enter")
    expect(lookup.locator("#found tbody tr").first).to_contain_text("TPAFS")
    write(lookup, Stroke.parse("TPAT"))
    expect(lookup.locator("#found tbody tr")).to_contain_text(["法"])
    expect(lookup.locator("#found tbody tr b")).to_have_text(["faat"])
    with lookup.expect_navigation():
        press(lookup, "中文")
    lookup.fill("[name=query]", "封存")
    lookup.keyboard.press("Enter")
    expect(lookup.locator("#found")).to_contain_text("#TPAOPBGZ")

    with page.expect_popup() as opened:
        page.get_by_role("link", name="Chart").click()
    briefs = Theory.load().file.briefs
    expect(opened.value.locator("#briefs li").first).to_be_visible()
    assert set(opened.value.locator("li .steno").all_text_contents()) >= briefs.keys()
    photograph(opened.value, "practice-chart")
