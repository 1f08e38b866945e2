"""The reporter sees an outline for each English name as it is added, and can write it."""

from playwright.sync_api import expect
from support.hearings import OwnHearing
from support.pages import expect_state

from cantosteno.steno import Stroke


def test_an_english_name_is_listed_with_its_outline_and_written_by_it(shared_court, page):
    hearing = OwnHearing(shared_court, names=["陳大文"])
    page.goto(hearing.url("reporter"))
    expect_state(page, "no-writer")
    expect(page.locator("#outlines")).to_be_hidden()

    citation = "HKSAR v Chan Kam Shing (2016) 19 HKCFAR 640"
    hearing.admin("PATCH", "", {"names": ["Mr Smith", "Smithson"], "terms": [citation]})
    expect(page.locator("#outlines span")).to_have_text([citation, "Mr Smith", "Smithson"])
    outline = page.locator("#outlines kbd").first.inner_text()
    strokes = [sorted(Stroke.parse(steno).keys) for steno in ("#*FRLG", "STKPWHR", outline)]
    hearing.reporter("POST", "strokes", {"epoch": "12345678", "first": 1, "strokes": strokes})
    expect(page.locator("#transcript")).to_contain_text("HKSAR v Chan Kam Shing")
    expect(page.locator("#mode")).to_have_text("English lock")
