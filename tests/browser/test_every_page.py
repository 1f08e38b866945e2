"""What every page owes its reader: their language, access, and a word if the browser is too old."""

from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.pages import (
    COURTROOM,
    LAPTOP,
    PHONE,
    expect_state,
    line_with,
    open_dialog,
    photograph,
    press,
    seal,
    write_and_wait,
)
from support.strokes import TRIAL

AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
SERIOUS_FINDINGS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
}"""
on_each_screen = pytest.mark.parametrize(
    ("size", "scheme"), [(PHONE, "light"), (LAPTOP, "light"), (COURTROOM, "dark")], ids=str
)


@pytest.fixture(scope="module")
def court(shared_court):
    shared_court.api("admin")("PUT", "public", {"on": True, "delay": 0})
    testimony = TRIAL.rpartition("\n")[0]
    write_and_wait(shared_court, testimony + "\n答：買{*DZ}{STKPWHRAOEUFRPB}，法官閣下1。")
    seal(shared_court, "喺邊度")
    return shared_court


def address(court, name, role="admin"):
    return court.url(role).replace("#", f"{name}#")


@pytest.fixture
def audit():
    """Runs axe-core on a page as it stands. The test fails at its end if anything was serious."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `make lint-web`")
    findings = {}

    def run(page, name):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE.read_text("utf-8"))
        photograph(page, f"{name}-{page.viewport_size['width']}")
        for finding in page.evaluate(SERIOUS_FINDINGS):
            findings.setdefault(finding, name)

    yield run
    assert not findings, "\n".join(f"{name}: {finding}" for finding, name in findings.items())


@on_each_screen
def test_the_readers_page_is_accessible(court, new_page, audit, size, scheme):
    page = new_page(size=size, color_scheme=scheme)
    page.goto(court.url("counsel"))
    expect_state(page, "live")
    page.keyboard.press("m")
    audit(page, "reader")
    for tool in "Search", "Contents", "Notes", "Alerts", "Export", "Display":
        press(page, tool)
        if tool == "Search":
            page.keyboard.type("證物\n" if size != PHONE else "證物")
        if tool in ("Search", "Contents", "Notes"):
            expect(page.locator(".place").first).to_be_visible()
        audit(page, f"reader-{tool}")
    press(page, "Captions")
    page.mouse.move(0, 0)
    audit(page, "reader-captions")


@on_each_screen
def test_the_editors_and_the_reporters_pages_are_accessible(court, new_page, audit, size, scheme):
    page = new_page(size=size, color_scheme=scheme)
    page.goto(court.url("editor"))
    expect(line_with(page, "閣下1")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.locator(".cursor").first).to_be_visible()
    audit(page, "editor")
    open_dialog(page, "Alt+s")
    audit(page, "editor-speaker")
    page.goto(court.url("reporter"))
    expect(page.locator("#tape li").first).to_be_attached()
    press(page, "Keyboard")
    audit(page, "reporter")


@on_each_screen
def test_the_admins_and_the_correction_pages_are_accessible(court, new_page, audit, size, scheme):
    page = new_page(size=size, color_scheme=scheme)
    page.goto(address(court, "admin.html"))
    tabs = page.locator("#tabs button")
    expect(tabs.first).to_be_visible()
    for number, tab in enumerate(tabs.all()):
        tab.click()
        page.wait_for_function(
            "() => document.querySelector('main form, main table, main section')"
        )
        audit(page, f"admin-{number}")
    page.goto(address(court, "correct.html"))
    expect(page.locator("textarea")).to_be_visible()
    audit(page, "correct")


@pytest.mark.parametrize(("locale", "word"), [("en-GB", "Search"), ("zh-HK", "搜尋")])
def test_a_new_reader_gets_the_browsers_language(court, new_page, locale, word):
    page = new_page(language=None, locale=locale)
    page.goto(court.url("counsel"))
    expect(page.locator("#tools button").first).to_have_text(word)


@pytest.mark.parametrize("name", ["index.html", "admin.html", "correct.html"])
def test_a_browser_that_is_too_old_is_told_so(court, page, name):
    def as_an_old_browser_reads_it(route):
        reply = route.fetch()
        route.fulfill(response=reply, body=reply.text().replace("light-dark(", "unknown("))

    warning = "getComputedStyle(document.body, '::before').content"
    page.goto(address(court, name))
    assert page.evaluate(warning) == "none"
    page.route("**/*.css", as_an_old_browser_reads_it)
    page.reload()
    assert "This browser is too old" in page.evaluate(warning)
