"""No stroke is lost on the reporter's page, whatever becomes of the tab, the link or the focus."""

import signal

import pytest
from playwright.sync_api import expect
from support.hearings import OwnHearing
from support.live import eventually
from support.pages import (
    BREAKABLE_FEED,
    COURTROOM,
    LAPTOP,
    PHONE,
    chord,
    cut_off,
    expect_joined,
    expect_state,
    expect_text,
    photograph,
    press,
    reconnect,
)
from support.strokes import OFF_RECORD, ON_RECORD

from cantosteno.record.events import NO_HOLD

FAAT, GUN = "wecp", "wsedcvik"  # 法 and 官
# The server then answers before the browser's store does.
SLOW_STORE = """
    import("/reporter/outbox-store.js").then(({ OutboxStore: { prototype } }) => {
        const { all } = prototype;
        prototype.all = function () {
            return new Promise((done) => setTimeout(done, 200)).then(() => all.call(this));
        };
    });
"""


@pytest.fixture
def hearing(shared_court):
    return OwnHearing(shared_court)


@pytest.fixture
def page(new_page):
    """Its tab may be closed before the test ends."""
    page = new_page()
    page.context.add_init_script(BREAKABLE_FEED)
    return page


def open_keyboard(hearing, page):
    page.goto(hearing.url("reporter"))
    press(page, "Keyboard")
    expect_the_keyboard(page)


def expect_the_keyboard(page):
    expect(page.locator("#practice li")).to_have_count(2)
    expect_state(page, "waiting")


def server_time_in(page):
    """As well as the page can tell it."""
    return page.evaluate("Date.now() + Number(sessionStorage['clock offset'])")


def close_with_a_stroke_unsent(page):
    cut_off(page)
    chord(page, FAAT)
    expect(page.locator("#unsaved li")).to_have_count(1)
    with page.expect_event("dialog") as prompt:
        page.close(run_before_unload=True)
    with page.expect_event("close"):
        prompt.value.accept()


def new_tab(page, address):
    tab = page.context.new_page()
    tab.goto(address)
    return tab


def test_a_closed_tabs_strokes_go_to_their_own_hearing_once_by_any_link(hearing, page):
    open_keyboard(hearing, page)
    close_with_a_stroke_unsent(page)
    other = OwnHearing(hearing.court)
    expect(new_tab(page, other.url("reporter")).locator("#unsent")).to_contain_text(hearing.name)
    tabs = [new_tab(page, hearing.url("reporter")) for _ in range(2)]
    for tab in tabs:
        expect_text(tab, "法")
        expect(tab.locator("#unsaved li")).to_have_count(0)
    assert (hearing.stroke_count, other.stroke_count) == (1, 0)
    assert hearing.status["writer"] == "none"  # No keyboard is open, so nobody is told Live.


def test_a_tab_that_is_still_open_sends_what_a_closed_one_left(hearing, page):
    other_tab = new_tab(page, hearing.url("reporter"))
    open_keyboard(hearing, page)
    close_with_a_stroke_unsent(page)
    expect_text(other_tab, "法")


def test_going_off_the_record_in_another_tab_is_sent_before_later_strokes(hearing, page):
    other_tab = page.context.new_page()
    other_tab.add_init_script(SLOW_STORE)
    for tab in other_tab, page:
        open_keyboard(hearing, tab)
        cut_off(tab)
    chord(page, FAAT)
    press(page, "Go off record")
    expect(page.locator("#unsaved li")).to_have_count(2)
    gone_off = server_time_in(page)
    eventually(lambda: server_time_in(other_tab) > gone_off)
    chord(other_tab, GUN)
    reconnect(other_tab)
    eventually(lambda: hearing.stroke_count == 2 and not hearing.status.get("hold"))
    assert hearing.text("counsel") == "法（不作記錄）"


def write_and_lose_touch(hearing, page):
    open_keyboard(hearing, page)
    chord(page, FAAT)
    expect_text(page, "法")
    expect(page.locator("#unsaved li")).to_have_count(0)
    cut_off(page)
    chord(page, GUN)
    eventually(lambda: gaps_in(hearing))


def gaps_in(hearing):
    return hearing.text("reporter").count("unheard")


def test_a_page_that_is_cut_off_leaves_a_gap_that_only_its_own_browser_removes(
    hearing, page, new_page
):
    write_and_lose_touch(hearing, page)
    (elsewhere := new_page()).goto(hearing.url("reporter"))
    expect(elsewhere.locator("#hold")).to_contain_text("Strokes may have been lost")
    press(elsewhere, "Go off record")  # It is sent after all that this browser has to say.
    press(elsewhere, "Go on record")
    eventually(lambda: "恢復記錄" in hearing.text("reporter"))
    photograph(elsewhere, "keyboard-cut-off")
    assert gaps_in(hearing) == 1
    reconnect(page)
    eventually(lambda: hearing.stroke_count == 2 and not gaps_in(hearing))


def test_counsel_goes_on_when_the_page_returns_with_every_stroke(hearing, page):
    write_and_lose_touch(hearing, page)
    assert hearing.status["hold"]
    reconnect(page)
    eventually(lambda: hearing.text("counsel") == "法官")
    assert not hearing.status.get("hold")


def test_a_crash_while_the_page_is_cut_off_leaves_no_gap_once_it_returns(new_court, page):
    court = new_court(protocol=None).start()
    open_keyboard(court, page)
    chord(page, FAAT)
    expect_text(page, "法")
    cut_off(page)
    chord(page, GUN)
    eventually(lambda: court.transcript().restrictions.hold != NO_HOLD)
    court.stop(signal.SIGKILL)
    court.start()
    reconnect(page)
    expect_text(page, "法官")
    eventually(lambda: court.transcript().restrictions.hold == NO_HOLD)


def test_a_page_lost_in_a_recess_leaves_a_gap_if_the_sitting_resumes_without_it(hearing, page):
    open_keyboard(hearing, page)
    chord(page, FAAT)
    expect_text(page, "法")
    press(page, "Recess")
    eventually(lambda: hearing.status["state"] == "recess")
    cut_off(page)
    eventually(lambda: hearing.status["writer"] == "none")
    assert not gaps_in(hearing)
    hearing.admin("PUT", "state", {"state": "sitting"})
    eventually(lambda: gaps_in(hearing) and hearing.status.get("hold"))
    reconnect(page)
    eventually(lambda: not (gaps_in(hearing) or hearing.status.get("hold")))


def test_strokes_that_the_browser_could_not_store_leave_their_gap(hearing, page):
    page.add_init_script("IDBObjectStore.prototype.put = () => { throw new Error('full'); }")
    write_and_lose_touch(hearing, page)
    expect(page.locator("#unsent")).to_contain_text("Do not close")
    tab = page.context.new_page()
    page.close()
    tab.goto(hearing.url("reporter"))
    expect_joined(tab)
    press(tab, "Go off record")
    eventually(lambda: hearing.status["state"] == "off-record")
    assert (hearing.stroke_count, gaps_in(hearing)) == (1, 1)


def test_leaving_the_page_with_everything_saved_leaves_no_gap(hearing, page):
    open_keyboard(hearing, page)
    chord(page, FAAT)
    expect_text(page, "法")
    expect(page.locator("#unsaved li")).to_have_count(0)
    page.goto(f"http://127.0.0.1:{hearing.court.port}/healthz")
    eventually(lambda: hearing.status["writer"] == "none")
    assert hearing.text("reporter") == "法"


FALL_BEHIND = """() => {
    for (const clock of [Date, performance]) {
        const now = clock.now.bind(clock);
        clock.now = () => now() - 60_000;
    }
}"""


def test_a_page_whose_clock_has_fallen_behind_holds_nothing_that_it_had_seen(hearing, page):
    open_keyboard(hearing, page)
    page.evaluate(FALL_BEHIND)
    hearing.reporter.write("法官")
    expect(page.locator("#tape span")).not_to_have_count(0)
    expect_text(page, "法官")
    press(page, "Recess")
    eventually(lambda: hearing.status["state"] == "recess")
    assert hearing.text("counsel").startswith("法官")


def test_writing_goes_on_when_the_link_is_replaced(hearing, page):
    open_keyboard(hearing, page)
    for link in hearing.admin("GET", "links"):
        if link["role"] == "reporter":
            hearing.admin("DELETE", f"links/{link['id']}")
    expect_state(page, "refused")
    chord(page, FAAT)
    expect(page.locator("#unsent")).to_contain_text("1. Open your new link")
    expect_text(new_tab(page, hearing.url("reporter")), "法")


def test_a_browser_that_cannot_store_says_so_and_still_sends(hearing, page):
    page.add_init_script("IDBFactory.prototype.open = () => { throw new Error('blocked'); }")
    open_keyboard(hearing, page)
    cut_off(page)
    chord(page, FAAT)
    expect(page.locator("#unsent")).to_contain_text("Do not close")
    reconnect(page)
    expect_text(page, "法")


def test_going_off_the_record_with_no_network_keeps_its_place_among_the_strokes(hearing, page):
    open_keyboard(hearing, page)
    cut_off(page)
    page.context.set_offline(True)
    chord(page, FAAT)
    press(page, "Go off record")
    expect(page.locator("#record")).to_have_text("Off the record (unsent)")
    chord(page, GUN)
    press(page, "Go on record")
    chord(page, FAAT)
    photograph(page, "desk-unsent")
    page.context.set_offline(False)
    reconnect(page)
    expect(page.locator(".off-record")).to_have_text(["官"])
    expect(page.locator("#unsaved li")).to_have_count(0)
    assert hearing.text("bench").startswith("法（不作記錄）")
    assert "官" not in hearing.text("bench")
    assert hearing.status["state"] == "sitting"


def test_a_second_click_on_go_off_record_cannot_land_on_go_on_record(hearing, page):
    open_keyboard(hearing, page)
    buttons = page.locator("#desk .actions button:visible")
    clicked = buttons.nth(buttons.all_text_contents().index("Go off record"))
    clicked.click()
    expect(page.locator("#record")).to_have_text("Off the record")
    expect(clicked).to_be_disabled()


def test_a_reload_leaves_the_keyboard_open(hearing, page):
    open_keyboard(hearing, page)
    page.reload()
    expect_the_keyboard(page)
    chord(page, FAAT)
    expect_text(page, "法")


@pytest.mark.parametrize("distraction", ["Edit", "Search", "/"])
def test_chords_are_strokes_wherever_the_focus_is(hearing, page, distraction):
    open_keyboard(hearing, page)
    if distraction == "/":
        page.keyboard.press("/")
    else:
        press(page, distraction)
    chord(page, FAAT)
    expect_text(page, "法")
    assert not page.locator("input").evaluate_all("all => all.some(box => box.value === 'wecp')")
    if distraction == "Edit":
        expect(page.locator("#keys-note")).to_contain_text("press F9")
        page.keyboard.press("F9")
        expect(page.locator("#typing")).to_be_editable()


def test_a_hand_over_needs_a_name_and_pauses_the_keyboard_to_take_it(hearing, page):
    open_keyboard(hearing, page)
    press(page, "Take over")
    page.keyboard.type(" \n")
    expect(page.locator("dialog input:invalid")).to_have_count(1)
    expect_state(page, "no-writer")
    page.keyboard.type("Wong\n")
    expect_state(page, "waiting")
    assert (hearing.settings["reporter"], hearing.stroke_count) == ("Wong", 0)


def test_an_open_keyboard_does_not_hide_an_unplugged_machine(shared_court, page):
    shared_court.writer.unplug()
    page.goto(shared_court.url("reporter"))
    press(page, "Keyboard")
    expect_state(page, "waiting")
    expect(page.locator("#notice")).to_contain_text("Check its power and cable")


def read_back(hearing, page, text):
    hearing.reporter.write(text)
    page.goto(hearing.url("reporter"))
    expect_joined(page)
    press(page, "Read back")
    return page.locator("#read-back .spoken")


def test_read_back_gives_the_whole_answer_but_nothing_off_the_record(hearing, page):
    answer = "法官閣下，" * 70 + f"{OFF_RECORD}冷氣{ON_RECORD}\n答：我喺屋企。"
    spoken = read_back(hearing, page, f"問：好。\n答：{answer}")
    expect(spoken).to_contain_text("我喺屋企。")
    expect(page.locator("#read-back")).not_to_contain_text("冷")


def test_read_back_that_was_left_open_starts_again_from_the_last_question(hearing, page):
    spoken = read_back(hearing, page, "問：好。\n問：法官閣下？\n答：係。")
    expect(spoken).to_have_text("問：法官閣下？\n答：係。")
    hearing.reporter.write("\n問：你當時喺邊度？")
    press(page, "Read back")
    expect(spoken).to_have_text("問：你當時喺邊度？")
    hearing.reporter.write("\n答：我喺屋企。")
    expect(spoken).to_contain_text("答：我喺屋企。")


def test_read_back_catches_up_with_what_changed_while_the_page_was_cut_off(hearing, page):
    spoken = read_back(hearing, page, "問：法官閣下？\n答：係。")
    expect(spoken).to_have_text("問：法官閣下？\n答：係。")
    cut_off(page)
    hearing.reporter("POST", "edits", hearing.reporter.passage("閣下") | {"text": "大人"})
    reconnect(page)
    expect(spoken).to_have_text("問：法官大人？\n答：係。")


def test_read_back_finds_a_question_that_has_been_relabelled(shared_court, page):
    hearing = OwnHearing(shared_court, speakers={"問": "Q"})
    spoken = read_back(hearing, page, "問：法官閣下？\n答：係。\n問：好。")
    expect(spoken).to_have_text("Q：好。")
    press(page, "Read back")
    expect(spoken).to_have_text("Q：法官閣下？\n答：係。")


def test_the_text_has_room_beside_the_keyboard_on_every_screen(hearing, page):
    hearing.reporter.write("問：你當時喺邊度？\n答：我喺屋企。")
    open_keyboard(hearing, page)
    press(page, "Go off record")
    eventually(lambda: hearing.status["state"] == "off-record")
    for width, height in PHONE, LAPTOP, COURTROOM:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator('[data-key="A-"]')).to_be_in_viewport()
        photograph(page, f"desk-{width}")
        assert page.locator("#scroller").bounding_box()["height"] > 120
