"""The viewer's page in Chromium. Set SCREENSHOTS to a folder to keep pictures of it."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright
from support.live import PATIENCE

NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update"]
EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=NO_BACKGROUND_TRAFFIC)


@pytest.fixture
def page(browser, request):
    with browser.new_context(viewport={"width": 1100, "height": 620}) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{request.node.name}.png"))
        assert not errors


def expect_text(page, text):
    expect(page.locator("#transcript p")).to_have_text(text.splitlines())


def expect_state(page, state):
    expect(page.locator("body")).to_have_attribute("data-state", state)


def test_labels_tail_flags_and_raw_steno_each_look_different(new_court, page):
    court = new_court(extra="[decoder]\nsettle_seconds = 30").start()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(court.url("counsel"))
    expect_state(page, "waiting")
    court.write("問：你見到{*DZ}啲乜嘢{STKPWHRAOEUFRPB}？\n答：法官閣下")
    expect_text(page, "問：你見到啲乜嘢STKPWHRAOEUFRPB？\n答：法官閣下")
    expect_state(page, "live")
    expect(page.locator("#transcript b")).to_have_text(["問：", "答："])
    expect(page.locator("#transcript .provisional")).to_have_text(list("法官閣下"))

    look = """span => {
        const style = getComputedStyle(span);
        return [style.color, style.backgroundColor, style.textDecorationStyle].join();
    }"""
    spans = [page.locator("#transcript").get_by_text(t, exact=True) for t in "？到官"]
    assert len({span.evaluate(look) for span in [*spans, page.locator("#transcript .raw")]}) == 4
    assert page.evaluate("document.fonts.load('1em \"Cantosteno Sans\"').then(f => f.length)") == 1
    assert all(url.startswith(f"http://127.0.0.1:{court.port}/") for url in requested)


def test_a_late_joiner_gets_everything_and_can_scroll_back(court, page):
    text = "\n".join(f"問：法官閣下，證人{number}。" for number in range(120))
    court.write(text)
    court.viewer().until_it_reads(text)
    page.goto(court.url("counsel"))
    expect_text(page, text)
    last = page.locator("#transcript p").last
    expect(last).to_be_in_viewport()

    page.mouse.move(400, 300)
    page.mouse.wheel(0, -1500)
    expect(page.locator("#to-live")).to_be_visible()
    court.write("答：同意。")
    expect(last).to_have_text("答：同意。")
    expect(last).not_to_be_in_viewport()
    page.keyboard.press("End")
    expect(last).to_be_in_viewport()


def test_a_dead_feed_looks_dead_and_comes_back_by_itself(court, page):
    page.goto(court.url("counsel"))
    court.write(EXCHANGE)
    expect_text(page, EXCHANGE)
    court.stop(signal.SIGKILL)
    expect(page.get_by_role("alert")).to_contain_text("This is not live")
    court.start().write("問：好。")
    expect_text(page, f"{EXCHANGE}伺服器中斷，或有遺漏\n問：好。")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_frozen_server_looks_dead_too(court, page):
    page.goto(court.url("counsel"))
    court.write(EXCHANGE)
    expect_text(page, EXCHANGE)
    court.send_signal(signal.SIGSTOP)
    expect_state(page, "lost")


def test_a_wrong_link_shows_nothing_and_says_why(court, page):
    court.write(EXCHANGE)
    page.goto(court.url("counsel") + "x")
    expect(page.get_by_role("alert")).to_contain_text("This link is not valid")
    expect(page.locator("#transcript")).to_be_empty()


def test_markup_in_testimony_titles_and_labels_stays_text(new_court, page):
    extra = '[hearing]\ntitle = "<i>A</i>"\n[hearing.speakers]\n"問" = "<u>B</u>"'
    court = new_court(extra=extra).start()
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(court.url("counsel"))
    court.write("問：<img src=x>")
    expect_text(page, "<u>B</u>：<img src=x>")
    expect(page.locator("h1")).to_have_text("<i>A</i>")


def open_keyboard(court, page):
    page.goto(court.url("reporter"))
    page.get_by_role("button", name="Keyboard").click()
    expect(page.locator("#practice li")).to_have_text(["法 TPAT WEPC", "官 TKPWAOPB WEISDKCV"])


def chord(page, keys):
    for key in keys:
        page.keyboard.down(key)
    for key in keys:
        page.keyboard.up(key)


def test_a_newcomer_writes_on_an_ordinary_keyboard(new_court, page):
    court = new_court(protocol=None).start()
    page.set_viewport_size({"width": 1100, "height": 720})
    open_keyboard(court, page)
    chord(page, "wecp")
    page.keyboard.down("Space")
    page.keyboard.type("wsedcvik")
    page.keyboard.up("Space")
    expect_text(page, "法官")
    expect(page.locator("#tape li:not(.unsaved)")).to_have_text(["T P A T", "TKPW AO PB"])

    for key in ["*1", "-F", "-R", "-L", "-G"]:
        page.locator(f'[data-key="{key}"]').click()
    page.get_by_role("button", name="Write").click()
    expect(page.locator("#mode")).to_have_text("英文 English")
    chord(page, "srnkl")
    expect_text(page, "法官check")


def test_strokes_typed_while_the_server_is_down_arrive_once(new_court, page):
    court = new_court(protocol=None).start()
    open_keyboard(court, page)
    chord(page, "wecp")
    expect_text(page, "法")
    court.stop()
    chord(page, "wsedcvik")
    expect(page.locator("#tape .unsaved")).to_have_count(1)
    court.start()
    expect(page.locator("#tape .unsaved")).to_have_count(0)
    page.reload()
    expect(page.locator("#transcript .speech > span")).to_have_count(2)
    assert list(court.stored_strokes().values()) == ["TPAT", "TKPWAOPB"]


def test_only_the_reporter_gets_the_keyboard_and_the_advice(court, page):
    court.writer.unplug()
    page.goto(court.url("counsel"))
    expect_state(page, "no-writer")
    expect(page.locator("#open-keyboard, #notice").locator("visible=true")).to_have_count(0)
    page.goto(court.url("reporter"))
    expect(page.locator("#notice")).to_contain_text("Check its power and cable")


def test_a_tab_that_slept_in_the_background_catches_up(court, page):
    page.goto(court.url("counsel"))
    expect_state(page, "waiting")
    session = page.context.new_cdp_session(page)
    session.send("Page.setWebLifecycleState", {"state": "frozen"})
    court.write(EXCHANGE)
    court.viewer().until_it_reads(EXCHANGE)
    session.send("Page.setWebLifecycleState", {"state": "active"})
    expect_text(page, EXCHANGE)


def test_any_order_of_changes_draws_the_same_paragraphs(court, page):
    page.goto(court.url("counsel"))
    draw = """async (steps) => {
        const { Transcript } = await import("./transcript.js");
        const root = document.createElement("div");
        const transcript = new Transcript(root);
        for (const [id, token] of steps) transcript.patch(token ? [token] : [], token ? [] : [id]);
        return [...root.children].map((paragraph) => paragraph.textContent);
    }"""

    @settings(max_examples=150)
    @given(st.lists(st.tuples(st.integers(1, 9), st.sampled_from(["drop", "text", "問", ""]))))
    def check(changes):
        def token(number, kind):
            speaker = {} if kind == "text" else {"speaker": kind}
            return None if kind == "drop" else {"id": number, "text": str(number), **speaker}

        expected = []
        for number, kind in sorted(dict(changes).items()):
            if kind in ("問", "") or (kind == "text" and not expected):
                expected.append("問：" if kind == "問" else "")
            if kind != "drop":
                expected[-1] += str(number)
        assert page.evaluate(draw, [[n, token(n, kind)] for n, kind in changes]) == expected

    check()
