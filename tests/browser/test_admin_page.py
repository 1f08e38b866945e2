"""The page that manages hearings, in Chromium."""

from playwright.sync_api import expect
from support.pages import all_text, intercept, photograph, press, revoke
from support.strokes import OFF_RECORD, ON_RECORD


def ask_to_seal(court, page, role, citation):
    page.goto(court.url(role).replace("#", "admin.html#"))
    press(page, "Restrictions")
    page.get_by_label("From", exact=True).fill(citation)
    page.keyboard.press("Enter")


def test_any_line_of_a_page_can_be_sealed_though_some_have_no_number(court, page):
    court.write(f"官：好。{OFF_RECORD}" + "\n官：冷氣。" * 25 + f"{ON_RECORD}\n答：法官閣下。")
    court.viewer().until(lambda viewer: viewer.text.endswith("閣下。"))
    ask_to_seal(court, page, "reporter", "1:4")
    expect(page.locator("blockquote")).to_have_text("答：法官閣下。")


def test_a_revoked_link_keeps_nothing_on_screen(court, page):
    court.write("答：法官閣下。")
    court.viewer().until_it_reads("答：法官閣下。")
    ask_to_seal(court, page, "bench", "1:1")
    expect(page.locator("blockquote")).to_have_text("答：法官閣下。")
    revoke(court, "bench")
    expect(page.locator("#workspace")).to_have_count(0)
    assert "閣下" not in all_text(page)


def test_one_hearings_directions_are_never_offered_under_another(court, page):
    other = court.api("admin", "")("POST", "/hearings", {"title": "Other"})["hearing"]
    page.goto(f"http://127.0.0.1:{court.port}/admin.html#{court.token('admin', '')}/hearing")
    expect(recess := page.get_by_role("button", name="Recess", exact=True)).to_be_visible()
    intercept(page, f"**/hearings/{other}?*", lambda route: route.abort())
    press(page, "Other")
    expect(page.locator("#alarm")).to_be_visible()
    assert not recess.count()


def test_an_order_shows_its_forms_and_leaves_out_those_unticked(court, new_page):
    court.write("答：{TPAFS}。")
    court.viewer().until_it_reads("答：法官閣下。")
    editor = court.api("editor")
    said = "陳美玲同陳先生見過陳美林"
    editor("POST", "edits", editor.passage("法官閣下") | {"text": said})
    editor("POST", "orders", {"name": "李志強"})
    page = new_page(size=(1180, 900))
    page.goto(court.url("bench").replace("#", "admin.html#"))
    press(page, "Restrictions")
    page.get_by_label("Name", exact=True).fill("陳美玲")
    expect(page.get_by_label("Alias")).to_have_value("Y")
    expect(page.locator(".forms li", has_text="陳先生")).to_contain_text("every man's title1 place")
    expect(page.locator(".near-misses mark")).to_have_text("陳美林")
    page.get_by_label("陳先生").uncheck()
    photograph(page, "admin-order")
    press(page, "Make the order")
    court.viewer("counsel").until_it_reads("答：Y同陳先生見過□□□。")

    page.get_by_role("row", name="陳美玲").get_by_role("button", name="Forms and places").click()
    expect(page.locator("dialog .forms li").first).to_have_text("陳美玲The name1 place")
    expect(page.locator("dialog .forms")).not_to_contain_text("陳先生")
    expect(page.locator("dialog .near-misses .citation")).to_have_text("1:1")
