"""Giving a hearing its papers, correcting a name that they lack, and starting the next hearing."""

from playwright.sync_api import expect
from support.filing.bundles import Scan, bundle
from support.hearings import OwnHearing
from support.pages import photograph, press


def test_papers_are_given_a_correction_is_carried_back_and_the_set_up_is_reused(
    shared_court, page, request
):
    hearing = OwnHearing(shared_court, title="HKSAR v Ying")
    hearing.manage(page)
    page.locator("#tabs").get_by_role("button", name="Papers").click()
    given = {"<b>charge.txt": (request.path.parents[1] / "data/papers.txt").read_bytes()}
    given["scan.jpg"] = b"\xff\xd8\xff\xe0"
    given["bundle.pdf"] = bundle("案情撮要", Scan(""))
    files = [{"name": name, "mimeType": "text/plain", "buffer": b} for name, b in given.items()]
    page.get_by_label("Add papers").set_input_files(files)
    expect(page.get_by_role("cell", name="bundle.pdf")).to_be_visible()
    expect(name := page.get_by_label("邢啟聰")).to_be_checked()
    expect(page.get_by_text("scan.jpg: This file has no text. If it is a scan")).to_be_visible()
    expect(page.get_by_role("cell", name="<b>charge.txt")).to_be_visible()
    expect(page.get_by_text("These pages have no text, and were not read: 2.")).to_be_visible()
    with page.expect_response("**/papers/ticks*"):
        name.uncheck()
    page.get_by_label("Add another").fill("Mary 郗")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Added: Mary 郗")).to_be_visible()
    photograph(page, "papers")
    found = hearing.admin("GET", "papers")["found"]
    assert [each["text"] for each in found if not each["ticked"]] == ["邢啟聰"]

    press(page, "Open a hearing")
    page.get_by_label("Start from another hearing").select_option(hearing.name)
    expect(page.locator("dialog [name=names]")).to_have_value("Mary 郗")
    page.locator("dialog [name=case_number]").fill("DCCC 2/2024")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator("#hearings [aria-current=true]")).to_contain_text("DCCC 2/2024")

    hearing.reporter.write("答：我識陳志明。\n答：陳志明係我朋友。\n答：我見到陳志明。\n問：")
    before = hearing.text("editor")
    page.goto(hearing.url("editor"))
    page.locator(".words > span").nth(-3).click()
    page.keyboard.insert_text("銘")
    page.keyboard.press("Enter")
    expect(page.locator("#earlier")).to_contain_text("2 earlier like 陳志銘")
    photograph(page, "earlier places")
    assert hearing.text("editor") == before[:-2] + "銘。"
    page.keyboard.press("Alt+e")
    press(page, "Replace 2 of 2")
    expect(page.locator("#toast")).to_contain_text("2 changed")
    assert hearing.text("editor").count("陳志銘") == 3
