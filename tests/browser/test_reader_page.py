"""The viewer's and the reporter's pages in Chromium."""

import signal

import pytest
from playwright.sync_api import expect
from support.pages import (
    all_text,
    await_fonts,
    box_of,
    expect_state,
    expect_text,
    line_with,
    photograph,
    press,
)
from support.strokes import TRIAL, WITNESS

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"


def test_labels_tail_flags_and_raw_steno_each_look_different(new_court, page):
    court = new_court(extra="[decoder]\nsettle_seconds = 30").start()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(court.url("bench"))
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


def long_hearing(court, count):
    text = "\n".join(f"問：法官閣下{number}。" for number in range(count))
    court.write(text)
    court.viewer().until(lambda viewer: f"閣下{count - 1}。" in viewer.text[-20:])


def test_a_late_joiner_can_scroll_back_to_the_start_and_one_key_returns(court, page):
    long_hearing(court, 700)
    page.goto(court.url("counsel"))
    expect(line_with(page, "閣下699。")).to_be_in_viewport()
    page.mouse.move(400, 300)
    page.mouse.wheel(0, -600)
    expect(page.locator("#to-live")).to_be_visible()
    court.write("答：同意。")
    expect(line_with(page, "同意")).not_to_be_in_viewport()

    while not line_with(page, "閣下0。").count():
        page.mouse.wheel(0, -3000)
    numbers = [int(text[6:-1]) for text in page.locator(".words").all_text_contents()]
    assert numbers == list(range(len(numbers)))
    assert len(numbers) < 600
    page.keyboard.press("End")
    expect(line_with(page, "同意")).to_be_in_viewport()


def test_a_reader_stays_on_the_same_words_through_edits_seals_and_restarts(court, page):
    long_hearing(court, 300)
    page.goto(court.url("counsel"))
    expect(line_with(page, "閣下299。")).to_be_in_viewport()
    press(page, "Contents")
    page.get_by_label("Page").fill("5")
    page.keyboard.press("Enter")
    line, editor = line_with(page, "閣下100。"), court.api("editor")
    expect(line).to_be_in_viewport()
    top = box_of(line.locator(".words"))["y"]

    editor("POST", "edits", editor.passage("閣下3。") | {"text": "好" * 60})
    expect(line.locator(".cite")).to_have_attribute("data-citation", "5:3")
    passage = editor.passage("閣下102。")
    editor("POST", "seals", {"first": passage["first"], "last": passage["last"]})
    expect(line_with(page, "Sealed")).to_be_in_viewport()
    court.stop()
    expect_state(page, "lost")
    court.start()
    expect_state(page, "held")
    court.api("reporter").check_gaps()
    expect_state(page, "waiting")
    assert box_of(line.locator(".words"))["y"] == pytest.approx(top, abs=1)


def test_search_and_private_notes_lose_what_is_sealed(court, page, new_page):
    court.write("問：證人喺裏面。\n答：係。")
    page.goto(url := court.url("counsel"))
    expect_text(page, "問：證人喺裏面。\n答：係。")
    line_with(page, "證人").locator(".cite").click()
    page.keyboard.press("n")
    page.keyboard.type("<i>ask again</i>")
    press(page, "Save")
    page.reload()
    press(page, "Notes")
    notes = page.locator("#panel .place")
    expect(notes).to_have_text(["1:1問：證人喺裏面。", "1:2答：係。<i>ask again</i>"])
    (other := new_page()).goto(url)
    expect_text(other, "問：證人喺裏面。\n答：係。")
    expect(other.locator(".marked")).to_have_count(0)

    other.keyboard.press("/")
    other.keyboard.type("证人")
    expect(other.locator("#panel mark")).to_have_text("證人")
    other.keyboard.press("Enter")
    expect(other.locator(".found")).to_have_text(list("證人"))
    editor = court.api("editor")
    passage = editor.passage("證人喺裏面")
    editor("POST", "seals", {"first": passage["first"], "last": passage["last"]})
    expect(notes.first).to_have_text("1:1問：[Sealed]。")
    expect(other.locator("#panel")).to_contain_text("0 found")
    stored = page.evaluate("JSON.stringify(localStorage)")
    assert "裏面" not in all_text(page) + all_text(other) + stored


def rows_on_screen(page):
    """The text of each row that the browser has made, and that can be seen."""
    await_fonts(page)
    return page.evaluate("""() => {
        const [rows, frame] = [new Map(), scroller.getBoundingClientRect()];
        for (const span of document.querySelectorAll(".words > span")) {
            const { top, bottom, width } = span.getBoundingClientRect();
            const middle = Math.round((top + bottom) / 20) * 10;
            if (width && middle > frame.top && middle < frame.bottom)
                rows.set(middle, (rows.get(middle) ?? "") + span.textContent);
        }
        return [...rows.values()];
    }""")


@pytest.mark.parametrize("size", [(390, 760), (820, 1100), (1920, 1080)], ids=str)
def test_every_screen_has_the_same_citations_and_wraps_chinese_rightly(court, new_page, size):
    court.write(TRIAL + "\n答：" + "我見到佢，「上咗𨋢」。" * 8)
    page = new_page(size=size, language="zh")
    page.goto(court.url("counsel"))
    expect(page.locator(".line .cite").last).to_have_attribute("data-citation", "1:18")
    expect(page.locator("#draft")).to_have_text("未經核證的草稿")
    assert page.evaluate("scroller.scrollWidth == scroller.clientWidth")
    assert not [row for row in rows_on_screen(page) if row[0] in "，。」 " or row[-1] == "「"]
    photograph(page, f"viewer-{size[0]}")


def test_captions_roll_wrap_and_can_be_blanked(court, new_page):
    page = new_page(reduced_motion="reduce")
    page.goto(court.url("counsel"))
    expect_state(page, "waiting")
    page.keyboard.press("c")
    court.write("答：" + "法官閣下，" * 16)
    expect(page.locator(".words > span")).to_have_count(81)
    before = rows_on_screen(page)
    court.write("我見到佢")
    expect(page.locator(".words > span")).to_have_count(85)
    after = rows_on_screen(page)
    photograph(page, "captions")
    assert len(before) == len(after) == 3
    assert after[-1].endswith("我見到佢")
    assert before[1] in after[:2]
    assert not [row for row in after if row[0] in "， "]
    page.keyboard.press("b")
    assert rows_on_screen(page) == []
    court.write("。\n問：好。")
    expect(line_with(page, "好。")).to_be_visible()
    assert rows_on_screen(page) == ["。", "問：好。"]


def test_a_screen_reader_gets_whole_settled_clauses_and_settings_last(court, page):
    page.goto(court.url("counsel"))
    court.write("問：")
    expect_text(page, "問：")
    expect(page.locator("#transcript .provisional")).to_have_count(0)
    court.write("你當時喺邊度？\n答：法官閣下")
    expect(page.locator("[aria-live=polite] p")).to_have_text(["你當時喺邊度？"])
    press(page, "Display")
    page.get_by_label("Contrast").select_option("contrast")
    page.get_by_label("Type size").fill("40")
    press(page, "中文")
    expect(page.get_by_role("button", name="搜尋")).to_be_visible()
    expect(page.locator("#scroller")).to_have_css("font-size", "40px")
    expect(page.locator("body")).to_have_css("background-color", "rgb(0, 0, 0)")


def test_a_dead_feed_looks_dead_and_comes_back_by_itself(court, page):
    page.goto(court.url("counsel"))
    court.write(EXCHANGE)
    expect_text(page, EXCHANGE)
    court.stop(signal.SIGKILL)
    expect(page.get_by_role("alert")).to_contain_text("This is not live")
    court.start().write("問：好。")
    expect_state(page, "held")
    court.api("bench")("POST", "decisions", {"decision": "go-on"})
    expect_text(page, f"{EXCHANGE}Server interrupted\n問：好。")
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


def test_markup_stays_text_on_every_page(new_court, page):
    extra = '[hearing]\ntitle = "<u>A</u>"\n[hearing.speakers]\n"答" = "<u>B</u>"'
    court, markup = new_court(extra=extra).start(), "<u><script>-->"
    court.write(f"{WITNESS}{markup}\n問：{markup}{{*DZ}}\n答：")
    page.goto(court.url("reporter"))
    expect_text(page, f"{markup}\n問：{markup}\n<u>B</u>：")
    expect(page.locator("h1")).to_have_text("<u>A</u>")

    def expect_as_text(selector):
        expect(page.locator(selector)).to_contain_text("<u>")
        assert not page.locator("body u, body script").count()

    press(page, "Read back")
    expect_as_text("#read-back")
    page.keyboard.press("m")
    for tool in "Contents", "Notes", "Search":
        press(page, tool)
        page.keyboard.type("<u>" * (tool == "Search"))
        expect_as_text("#panel .places")
    press(page, "Edit")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Alt+h")
    expect_as_text("#panel")
    page.keyboard.press("Alt+s")
    expect_as_text("dialog")
    page.goto(f"http://127.0.0.1:{court.port}/#{court.token('admin', '')}")
    expect_as_text("#summary")
    expect_as_text("#hearings")


def test_a_tab_that_slept_in_the_background_catches_up(court, page):
    page.goto(court.url("counsel"))
    expect_state(page, "waiting")
    session = page.context.new_cdp_session(page)
    session.send("Page.setWebLifecycleState", {"state": "frozen"})
    court.write(EXCHANGE)
    court.viewer().until_it_reads(EXCHANGE)
    session.send("Page.setWebLifecycleState", {"state": "active"})
    expect_text(page, EXCHANGE)


def test_the_apis_documentation_needs_no_network(court, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"http://127.0.0.1:{court.port}/docs")
    expect(page.get_by_text("Preview Global")).to_be_visible()
    assert all(url.startswith((f"http://127.0.0.1:{court.port}/", "data:")) for url in requested)
