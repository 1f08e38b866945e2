"""The editor's page when things go wrong, on other platforms' keys, and in its repair dialogs."""

import pytest
from playwright.sync_api import expect
from support.case import Case
from support.pages import (
    expect_cursor,
    expect_state,
    expect_text,
    holding_back,
    keys,
    line_with,
    lose_a_reply,
    open_dialog,
    photograph,
    press,
    submit_dialog,
)

EXCHANGE = "問：你當時喺邊度？\n答：我喺屋企。"


@pytest.fixture
def editing(settling_court, page):
    def write(text):
        case = Case.open(settling_court).write(text)
        page.goto(f"http://127.0.0.1:{case.court.port}/#{case.editor.token}")
        expect(page.locator("#transcript .words").last).to_be_visible()
        return case

    return write


def select(page, first, last=None):
    """By clicking on the first place that has each character."""
    spans = page.locator(".words > span")
    spans.filter(has_text=first).first.click()
    if last:
        spans.filter(has_text=last).first.click(modifiers=["Shift"])


def send_key(page, **press):
    page.evaluate(
        "(press) => document.activeElement.dispatchEvent("
        "new KeyboardEvent('keydown', { bubbles: true, cancelable: true, ...press }))",
        press,
    )


def test_refused_typing_comes_back_to_its_own_place(editing, page):
    case = editing("答：好{*DZ}，買{*DZ}。")
    keys(page, "Tab")
    expect_cursor(page, "好")
    page.keyboard.type("A")
    case.other_editor("POST", "edits", case.passage("好") | {"text": "乙"})
    expect_text(page, "答：乙，買。")
    with page.expect_response("**/nearest/doubt?*"), holding_back(page, "**/edits?*"):
        keys(page, "Enter", "Tab")
    expect(page.locator("#typing")).to_have_value("A")
    expect_cursor(page, "乙")
    keys(page, "Tab", "Enter")
    expect_text(page, "答：A，買。")


def test_typing_over_again_spares_paragraphs_that_were_put_in_meanwhile(editing, page):
    case = editing("問：好。\n答：係。")
    select(page, "。")
    page.keyboard.type("?")
    missed = {"paragraphs": [{"speaker": "官", "text": "大聲啲。"}]}
    case.other_editor("POST", "insertions", case.passage("好。") | missed)
    keys(page, "Enter")
    expect(page.locator("#typing")).to_have_value("?")
    keys(page, "Enter")
    expect_text(page, "問：好?\n官：大聲啲。\n答：係。")


def test_a_retry_after_a_lost_reply_changes_the_text_once(editing, page):
    case = editing("答：落雨。")
    lose_a_reply(page, "edits")
    select(page, "雨")
    page.keyboard.insert_text("微雨")
    keys(page, "Enter")
    expect(page.locator("#toast")).to_have_text("The server did not answer.")
    expect_text(page, "答：落微雨。")
    with page.expect_response("**/edits?*") as retry:
        keys(page, "Enter")
    assert (retry.value.status, case.text) == (200, "答：落微雨。")


def preview_global(page, find, replacement):
    open_dialog(page, "Alt+g")
    page.get_by_label("Find").fill(find)
    page.get_by_label("Replace with").fill(replacement)
    keys(page, "Enter")


def test_a_global_whose_reply_was_lost_can_be_sent_again_and_undone(editing, page):
    editing("答：屋企，屋企。")
    preview_global(page, "屋企", "家")
    expect(page.locator(".matches li")).to_have_count(2)
    lose_a_reply(page, "globals")
    keys(page, "Enter")
    expect(page.locator("#toast")).to_have_text("The server did not answer.")
    keys(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("2 changed.")
    keys(page, "Control+z")
    expect_text(page, "答：屋企，屋企。")


def test_a_global_counts_and_remembers_what_is_ticked(editing, page):
    editing("答：屋企，屋企，屋企。")
    preview_global(page, "屋企", "家")
    places, submit = page.locator(".matches input"), page.locator("dialog [type=submit]")
    places.first.uncheck()
    page.get_by_label("Replace with").fill("住所")
    with page.expect_response("**/globals/preview?*"):
        keys(page, "Enter")
    expect(submit).to_have_text("Replace 2 of 3")
    expect(places.first).not_to_be_checked()
    page.get_by_label("Tick all").check()
    expect(submit).to_have_text("Replace 3 of 3")
    photograph(page, "editor-global")
    page.get_by_label("Tick all").uncheck()
    places.last.check()
    submit.click()
    expect(page.locator("#toast")).to_contain_text("1 changed.")
    expect_text(page, "答：屋企，屋企，住所。")


def test_a_split_on_a_label_keeps_the_speaker(editing, page):
    editing(EXCHANGE)
    select(page, "答")
    keys(page, "Alt+Enter")
    expect(page.locator("#toast")).to_contain_text("starts there already")
    expect_text(page, EXCHANGE)


def test_a_number_is_never_a_speakers_name(editing, page):
    editing("問：好。")
    select(page, "好")
    open_dialog(page, "Alt+s")
    page.get_by_label("A number").fill("99")
    keys(page, "Enter")
    expect(page.locator("#toast")).to_have_text("No speaker has that number.")
    page.get_by_label("A number").fill("２")
    keys(page, "Enter")
    expect_text(page, "答：好。")


def test_an_amendment_across_paragraphs_shows_where_they_break(editing, page):
    editing(EXCHANGE)
    select(page, "度", "我")
    keys(page, "F2")
    expect(page.locator("#typing")).to_have_value("度？¶我")
    keys(page, "End", "ArrowLeft")
    page.keyboard.insert_text("其實")
    keys(page, "Enter")
    expect_text(page, "問：你當時喺邊度？\n答：其實我喺屋企。")


def test_the_keys_stay_with_the_editor_or_it_says_that_they_have_gone(editing, page):
    editing(EXCHANGE)
    box = page.locator("#typing")
    page.locator("#scroller").click(position={"x": 600, "y": 350})
    expect(box).to_be_focused()
    select(page, "屋")
    press(page, "Back to live")
    expect(box).to_be_focused()
    keys(page, "Escape")
    expect(box).to_have_attribute("placeholder", "Click here to go on editing")


def test_suggestions_are_worked_through_by_keyboard(editing, page):
    editing("答：我唔記得當時嘅時根，佢係我嘅朋求。\n問：")
    keys(page, "Alt+c")
    expect(page.locator(".suggestions ins")).to_have_text(["間", "友"])
    expect(page.get_by_role("button", name="Accept").first).to_be_focused()
    keys(page, "Tab", "Enter", "Enter")
    expect_text(page, "答：我唔記得當時嘅時根，佢係我嘅朋友。\n問：")
    expect(page.locator("#typing")).to_be_focused()


def test_a_search_hit_becomes_the_selection(editing, page):
    editing(EXCHANGE)
    keys(page, "Control+f")
    page.keyboard.insert_text("屋企")
    page.locator(".places .place").click()
    expect_cursor(page, "屋企")
    keys(page, "A", "Enter")
    expect_text(page, "問：你當時喺邊度？\n答：我喺A。")


def test_a_selection_far_out_of_sight_can_still_be_typed_over(editing, page):
    editing("官：休息。\n" + "問：\n" * 650 + "答：屋企")
    select(page, "企")
    for number in 14, 1:
        if not page.get_by_label("Page", exact=True).is_visible():
            press(page, "Contents")
        page.get_by_label("Page", exact=True).fill(str(number))
        keys(page, "Enter")
        expect(page.locator(f"[data-page='Page {number}']")).to_be_in_viewport()
    expect(page.locator("#selection")).to_have_text("The selection is out of sight.")
    page.locator("#typing").press("A")
    keys(page, "Enter")
    expect(line_with(page, "答：屋A")).to_be_in_viewport()


def test_safaris_late_keys_of_an_input_method_neither_post_nor_wipe(editing, page):
    editing("答：屋企")
    select(page, "企")
    page.keyboard.type("A")
    for key in "Enter", "Escape":
        send_key(page, key=key, code=key, keyCode=229)
        expect(page.locator("#typing")).to_have_value("A")
    keys(page, "B", "Enter")
    expect_text(page, "答：屋AB")


def test_a_macs_backspace_deletes_unless_it_is_held_down_to_empty_the_box(editing, page):
    editing("答：我喺屋企")
    select(page, "企")
    page.keyboard.type("A")
    for _ in range(3):
        page.keyboard.down("Backspace")
    page.keyboard.up("Backspace")
    keys(page, "ArrowLeft", "Backspace")
    expect_text(page, "答：我喺企")


def test_a_macs_dead_key_runs_its_command_and_leaves_no_accent(editing, page):
    case = editing("答：屋企")
    select(page, "企")
    with page.expect_response("**/not-a-name?*"):
        send_key(page, key="Dead", code="KeyN", keyCode=229, altKey=True)
    accent = {"text": "˜", "selectionStart": 1, "selectionEnd": 1}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", accent)
    expect(page.locator("#typing")).to_have_value("")
    keys(page, "A", "Enter")
    expect_text(page, "答：屋A")
    assert [edit["kind"] for edit in case.history("A")] == ["not-a-name", "typed"]


def test_a_heading_is_made_changed_removed_and_put_in(editing, page):
    editing("官：好。陳先生\n問：你呢？")
    select(page, "陳", "生")
    open_dialog(page, "Alt+t")
    photograph(page, "editor-heading")
    keys(page, "Enter")
    expect(page.locator(".line.witness")).to_have_text("陳先生")

    select(page, "先")
    open_dialog(page, "Alt+t")
    page.get_by_label("Kind").select_option("exhibit")
    page.get_by_label("Words").fill("證物P1")
    keys(page, "Enter")
    expect(page.locator(".line.exhibit")).to_have_text("證物P1")

    select(page, "物")
    open_dialog(page, "Alt+t")
    page.get_by_label("Kind").select_option("speech")
    page.get_by_label("Words").fill("")
    keys(page, "Enter")
    expect_text(page, "官：好。\n問：你呢？")

    select(page, "你")
    open_dialog(page, "Alt+t")
    page.get_by_label("Kind").select_option("stage")
    page.get_by_label("Where").select_option("before")
    page.get_by_label("Words").fill("盤問")
    keys(page, "Enter")
    expect_text(page, "官：好。\n盤問\n問：你呢？")
    select(page, "盤")
    keys(page, "Alt+h")
    expect(page.locator(".edits small").last).to_contain_text("inserted · Stage")


def test_paragraphs_are_put_in_and_their_speaker_is_renamed(editing, page):
    editing(EXCHANGE)
    select(page, "？")
    open_dialog(page, "Alt+a")
    page.get_by_role("textbox", name="Paragraphs").fill("２：吓？\n問：喺邊？")
    expect(page.locator(".inserted li")).to_have_text(["答吓？", "問喺邊？"])
    photograph(page, "editor-insert")
    keys(page, "Control+Enter")
    expect_text(page, "問：你當時喺邊度？\n答：吓？\n問：喺邊？\n答：我喺屋企。")

    open_dialog(page, "Alt+p")
    page.keyboard.insert_text("控方")
    photograph(page, "editor-rename")
    keys(page, "Enter")
    expect(page.locator("#toast")).to_contain_text("2 renamed.")
    select(page, "屋", "企")
    open_dialog(page, "Alt+p")
    page.keyboard.insert_text("證人")
    keys(page, "Enter")
    expect_text(page, "控方：你當時喺邊度？\n答：吓？\n控方：喺邊？\n證人：我喺屋企。")
    keys(page, "Control+z", "Control+z", "Control+z")
    expect_text(page, EXCHANGE)


def test_typing_goes_on_after_a_dialog_is_cancelled(editing, page):
    editing("問：好。")
    select(page, "好")
    open_dialog(page, "Alt+s")
    keys(page, "2", "Escape", "A", "Enter")
    expect_text(page, "問：A。")


def test_keys_that_follow_a_dialog_wait_for_its_reply(editing, page):
    editing("問：好。")
    select(page, "好")
    open_dialog(page, "Alt+s")
    with holding_back(page, "**/paragraphs?*"):
        keys(page, "2", "Enter", "ArrowRight", "A", "Enter")
    expect_text(page, "答：好A")


def test_keys_that_come_before_a_dialog_are_for_it_and_change_no_text(editing, page):
    case = editing("問：買{*DZ}。")
    select(page, "買")
    with holding_back(page, f"**/{case.name}?*"):
        keys(page, "Alt+s", "3", "Backspace", "2", "Enter")
    expect(page.get_by_label("A number")).to_have_value("2")
    keys(page, "Enter")
    expect_text(page, "答：買。")
    assert [edit["kind"] for edit in case.history("答：買")] == ["speaker"]


def test_a_refused_dialog_stays_away_once_the_link_is_revoked(editing, page):
    case = editing("官：陳先生")
    select(page, "陳", "生")
    open_dialog(page, "Alt+t")
    with holding_back(page, "**/headings?*"):
        keys(page, "Enter")
        for link in case.admin("GET", "links"):
            case.admin("DELETE", f"links/{link['id']}")
        expect_state(page, "refused")
    expect(page.locator("#toast.bad")).to_be_visible()
    assert not page.locator("dialog").count()


def test_the_bar_fits_a_phone(editing, page):
    page.set_viewport_size({"width": 360, "height": 640})
    editing("答：買{*DZ}。")
    keys(page, "Tab")
    expect(page.locator("#alternatives button").nth(7)).to_be_in_viewport(ratio=1)
    expect(page.locator("#typing")).to_be_in_viewport(ratio=1)


def test_the_open_history_follows_an_edit(editing, page):
    editing(EXCHANGE)
    select(page, "企")
    keys(page, "Alt+h")
    expect(page.locator("#panel .steno").first).to_be_visible()
    page.locator("#typing").press("A")
    keys(page, "Enter")
    expect(page.locator("#panel ins")).to_have_text("A")


def test_half_typed_text_keeps_its_place_when_another_editor_needs_room_there(editing, page):
    case = editing("答：我知道。")
    case.editor("POST", "edits", case.editor.passage("我") | {"text": "我甲乙丙"})
    select(page, "乙")
    page.keyboard.insert_text("子")
    case.editor("POST", "edits", case.editor.passage("甲") | {"text": "甲" + "長" * 600})
    expect(line_with(page, "長乙")).to_be_visible()
    expect_cursor(page, "乙")
    keys(page, "Enter")
    expect(line_with(page, "長子丙")).to_be_visible()


def test_a_seal_covers_a_correction_made_while_its_dialog_is_open(editing, page):
    case = editing(EXCHANGE)
    select(page, "屋", "企")
    open_dialog(page, "Alt+l")
    case.edit("我喺屋企", "我喺甲乙屋企")
    expect(line_with(page, "甲乙")).to_have_count(1)
    submit_dialog(page)
    assert case.text_for("counsel").endswith("答：我喺[已封存]。")
