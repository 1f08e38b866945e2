"""The admin's page follows the server, and changes only what the admin meant it to."""

import pytest
from playwright.sync_api import expect
from support.hearings import OwnHearing
from support.live import RefusedError, eventually
from support.pages import COURTROOM, LAPTOP, PHONE, lose_a_reply, photograph, press


@pytest.fixture
def hearing(shared_court):
    return OwnHearing(shared_court, title="R v Chan", case_number="DCCC 1/2024")


def open_tab(hearing, page, name):
    hearing.manage(page)
    page.locator("#tabs").get_by_role("button", name=name).click()


def save(page, label, value):
    page.get_by_label(label, exact=True).fill(value)
    page.keyboard.press("Enter")


def stop_polling(page):
    """The page then shows what it first read, as it does for a moment after any change."""
    page.add_init_script("window.setInterval = () => {}")


def test_changing_the_delay_does_not_reopen_a_feed_that_the_bench_has_shut(hearing, page):
    hearing.admin("PUT", "public", {"on": True})
    stop_polling(page)
    open_tab(hearing, page, "Access")
    expect(is_open := page.get_by_label("Open to the public")).to_be_checked()
    hearing.api("bench")("PUT", "public", {"on": False})
    page.get_by_label("Delay").fill("30")
    press(page, "Save")
    expect(page.locator("#toast")).to_have_text("Saved.")
    assert (hearing.settings["public"], hearing.settings["public_delay"]) == (False, 30)
    expect(is_open).not_to_be_checked()


def test_a_save_that_fails_changes_nothing(hearing, page):
    open_tab(hearing, page, "Access")
    page.get_by_label("Open to the public").check()
    page.get_by_label("relays").check()
    press(page, "Save")
    expect(page.locator("#toast.bad")).to_contain_text("[broker]")
    assert not hearing.settings["public"]
    page.get_by_label("relays").uncheck()
    page.get_by_label("Delay").fill("")
    expect(page.locator("[name=delay]:invalid")).to_have_count(1)
    with pytest.raises(RefusedError, match="403"):
        hearing.api("bench")("PUT", "public", {"on": True, "relayed": False})


def test_a_form_follows_the_server_and_keeps_what_is_typed(hearing, page):
    hearing.manage(page)
    page.get_by_label("Judge").fill("Lee J")
    page.get_by_label("Title").fill("HKSAR v Chan")
    hearing.admin("PATCH", "", {"court": "District Court", "title": "Theirs"})
    expect(page.get_by_label("Court", exact=True)).to_have_value("District Court")
    expect(page.get_by_text("Someone else has just set Title = Theirs")).to_be_visible()
    press(page, "Access")
    press(page, "Case")
    page.get_by_label("Judge").press("Enter")
    expect(page.locator("#summary h2")).to_contain_text("HKSAR v Chan")
    assert (hearing.settings["judge"], hearing.settings["court"]) == ("Lee J", "District Court")


def test_saving_a_speaker_leaves_other_speakers_and_typed_details_alone(hearing, page):
    stop_polling(page)
    hearing.manage(page)
    page.get_by_label("Judge").fill("Lee J")
    hearing.admin("PATCH", "", {"speakers": {"EUFPLT": "李大律師"}})
    save(page, "STPHAO", "黃大律師")
    expect(page.locator("#toast")).to_have_text("Saved.")
    expect(page.get_by_label("Judge")).to_have_value("Lee J")
    assert hearing.settings["speakers"] == {"EUFPLT": "李大律師", "STPHAO": "黃大律師"}
    save(page, "EUFPLT", "")
    eventually(lambda: hearing.settings["speakers"] == {"STPHAO": "黃大律師"})


def test_a_double_click_on_revoke_revokes_nobody_unasked(hearing, page):
    for name in "Au", "Bo":
        hearing.api("counsel", name=name)
    before = len(hearing.admin("GET", "links"))
    open_tab(hearing, page, "Access")
    page.get_by_role("row", name="Counsel Au").get_by_role("button").dblclick(delay=150)
    expect(page.locator("dialog blockquote")).to_contain_text("Au")
    page.locator("dialog [type=submit]").dblclick(delay=150)
    expect(page.get_by_role("row", name="Counsel Au")).to_have_count(0)
    assert len(hearing.admin("GET", "links")) == before - 1


def test_a_double_click_on_recess_does_not_resume_and_a_new_day_asks(hearing, page):
    hearing.manage(page)
    page.get_by_role("button", name="Recess", exact=True).dblclick(delay=200)
    expect(page.locator("#summary .pill")).to_have_text("In recess")
    expect(page.locator("#summary button").first).to_be_disabled()  # A slower second click's place.
    press(page, "Continue on a new day")
    expect(page.locator("dialog")).to_contain_text("R v Chan")
    assert hearing.status["state"] == "recess"


def test_a_reload_stays_on_the_chosen_hearing_and_tab(shared_court, page):
    OwnHearing(shared_court, title="Chosen")
    OwnHearing(shared_court, title="Newest").manage(page)
    press(page, "Chosen")
    expect(heading := page.locator("#summary h2")).to_contain_text("Chosen")
    press(page, "Restrictions")
    page.reload()
    expect(heading).to_contain_text("Chosen")
    expect(page.get_by_role("heading", name="Anonymity orders")).to_be_visible()


def test_close_and_lift_name_what_they_act_on(hearing, page):
    hearing.admin("POST", "orders", {"name": "陳美玲"})
    open_tab(hearing, page, "Restrictions")
    for action, subject in ("Lift", "陳美玲"), ("Close", "DCCC 1/2024"):
        page.locator("main").get_by_role("button", name=action, exact=True).click()
        expect(page.locator("dialog")).to_contain_text(subject)
        page.keyboard.press("Escape")


def test_the_certify_tab_follows_the_transcript(hearing, page):
    open_tab(hearing, page, "Transcript")
    page.get_by_label("Certifier").fill("Wong")
    hearing.reporter.write("問：好。{STKPWHRAOEUFRPB}")
    page.get_by_label("Accept the 1 unresolved").check()
    hearing.reporter.write("{STKPWHRAOEUFRPB}")
    expect(page.get_by_label("Accept the 2 unresolved")).not_to_be_checked()
    expect(page.get_by_label("Certifier")).to_have_value("Wong")


def test_detaching_or_changing_a_writer_during_a_sitting_asks(hearing, page, tmp_path):
    admin, writer = hearing.court.api("admin", ""), f"/hearings/{hearing.name}/writer"
    admin("PUT", writer, {"port": str(tmp_path / "machine"), "protocol": "gemini-pr"})
    open_tab(hearing, page, "Writer")
    press(page, "Detach")
    expect(page.locator("dialog")).to_contain_text("The hearing is sitting")
    page.keyboard.press("Escape")
    page.get_by_label("Protocol").select_option("tx-bolt")
    press(page, "Attach")
    expect(page.locator("dialog")).to_contain_text("The hearing is sitting")
    assert hearing.settings["writer"]["protocol"] == "gemini-pr"
    page.locator("dialog [type=submit]").click()
    eventually(lambda: hearing.settings["writer"]["protocol"] == "tx-bolt")


def test_a_chinese_page_words_its_refusals_in_chinese(hearing, new_page):
    page = new_page(language="zh")
    hearing.manage(page)
    save(page, "案件名稱", "甲\t乙")
    expect(page.locator("#toast")).to_contain_text("案件名稱：只可有一行")
    press(page, "核證及匯出")
    save(page, "核證人", "黃")
    expect(page.locator("#toast")).to_have_text("請先休庭或結束聆訊，然後核證。")


def test_a_change_that_is_sent_again_after_a_lost_reply_is_made_once(hearing, page):
    open_tab(hearing, page, "Restrictions")
    lose_a_reply(page, "orders")
    save(page, "Name", "陳美玲")
    expect(page.locator("#toast")).to_have_text("The server did not answer.")
    press(page, "Make the order")
    expect(page.get_by_label("Name", exact=True)).to_have_value("")
    assert len(hearing.admin("GET", "restrictions")["orders"]) == 1


def test_no_tab_is_wider_than_the_screen(hearing, page):
    hearing.admin("POST", "orders", {"name": "陳美玲"})
    hearing.manage(page)
    for tab, last in ("Case", "Its label"), ("Access", "Delay"), ("Restrictions", "From"):
        press(page, tab)
        expect(page.get_by_label(last).last).to_be_visible()
        for width, height in PHONE, LAPTOP, COURTROOM:
            page.set_viewport_size({"width": width, "height": height})
            page.locator("#tabs").scroll_into_view_if_needed()
            photograph(page, f"admin-{tab}-{width}")
            assert page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")
