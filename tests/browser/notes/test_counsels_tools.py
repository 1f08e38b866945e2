"""Two counsel tag, copy, merge and report, and are alerted, while the court seals a passage."""

import csv
import json

from playwright.sync_api import expect
from support.pages import (
    BREAKABLE_FEED,
    PHONE,
    all_text,
    cut_off,
    expect_state,
    line_with,
    photograph,
    press,
    reconnect,
    seal,
    select,
    write_and_wait,
)

PRIVATE = '=weak, "ask" again'


def write_note(page, words, text, issue):
    select(page, words)
    page.locator("#selection-bar").get_by_role("button", name="Issue").click()
    page.keyboard.type(issue)
    page.get_by_role("textbox", name="Note").fill(text)
    photograph(page, "note-dialog")
    page.locator("dialog").get_by_role("button", name="Save").click()
    expect(page.locator("dialog")).to_have_count(0)


def download(page, label):
    with page.expect_download() as started:
        press(page, label)
    return started.value.path()


def test_two_counsel_work_on_a_hearing_and_keep_nothing_that_is_sealed(court, new_page):
    write_and_wait(court, "問：你當時喺邊度？\n答：我喺屋企，證人喺裏面111。")
    leader, junior = new_page(permissions=["clipboard-read", "clipboard-write"]), new_page()
    leader.add_init_script(BREAKABLE_FEED)
    for page in leader, junior:
        page.goto(court.url("counsel"))
        expect_state(page, "live")

    write_note(leader, "裏面", PRIVATE, "Alibi")
    write_note(junior, "裏面", "I disagree", "alibi")
    write_note(junior, "邊度", "", "身分")
    select(leader, "屋企")
    leader.keyboard.press("1")
    leader.keyboard.press("q")
    expect(leader.locator("#toast")).to_have_text("Copied.")
    copied = leader.evaluate("navigator.clipboard.readText()")
    assert copied == "“屋企” (1:2, Uncertified draft)"

    for page in leader, junior:
        press(page, "Notes")
        page.get_by_text("merge with a colleague").click()
    junior.get_by_label("Your name").fill("Junior")
    content = download(junior, "Write a file").read_text("utf-8")
    assert not {*"裏面邊度"} & {*json.dumps(json.loads(content), ensure_ascii=False)}
    resaved = content.replace("\n", "\r\n").encode("utf-8-sig")
    for buffer, said in (content.encode(), "new: 2"), (resaved, "no new"), (b"{", "not a notes"):
        file = {"name": "notes.json", "mimeType": "application/json", "buffer": buffer}
        leader.locator("#panel [type=file]").set_input_files(file)
        expect(leader.locator("#toast")).to_contain_text(said)
    expect(leader.locator("#panel .place")).to_have_text(
        ["1:1邊度2 身分", "1:2屋企1 Alibi", f"1:2裏面{PRIVATE}Junior: I disagree1 Alibi"]
    )
    starts = leader.locator("[data-issues]")
    assert [each.get_attribute("data-issues") for each in starts.all()] == ["2", "1", "1"]
    leader.get_by_text("merge with a colleague").click()
    photograph(leader, "notes-merged")

    seal(court, "證人喺裏面")
    leader.get_by_label("Show one issue").select_option("Alibi")
    leader.get_by_text("Report by issue").click()
    leader.get_by_label("Format").select_option("csv")
    with download(leader, "Make the report").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row[0], row[1], row[6], row[7]) for row in csv.reader(file)]
    assert rows[1:] == [
        ("(1) Alibi", "[1:2]", "屋企", ""),
        ("(1) Alibi", "[1:2]", "[已封存]", f"'{PRIVATE}\nJunior：I disagree"),
    ]
    kept = [path.read_bytes() for path in court.data.rglob("*") if path.is_file()]
    assert not any(b"disagree" in each or b"Alibi" in each for each in [*kept, court.log.encode()])
    photograph(leader, "notes-report")

    sent = []
    leader.on("request", lambda request: sent.append(request.url + (request.post_data or "")))
    press(leader, "Alerts")
    leader.get_by_label("Word or phrase").fill("证物")
    leader.keyboard.press("Enter")
    expect(leader.get_by_label("Remove 证物")).to_be_visible()
    court.write("問：請你睇證物。")
    flag, listed = leader.locator("#alert-flag"), leader.locator("#panel .place")
    expect(flag).to_contain_text("Alert: 證物 1:3")
    photograph(leader, "alert")
    flag.get_by_label("Close").click()

    cut_off(leader)
    write_and_wait(court, "答：呢件證物2222。\n問：另一件證物3333。")
    seal(court, "證物3333")
    reconnect(leader)
    expect(listed).to_have_text(["1:4答：呢件證物2222。", "1:3問：請你睇證物。"])
    expect(flag).to_have_text("Alert: 證物 1:4×")
    leader.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    leader.keyboard.press("Escape")
    photograph(leader, "alert-phone")
    seal(court, "證物2222")
    expect(line_with(leader, "呢件")).to_contain_text("Sealed")
    expect(flag).to_be_empty()
    stored = leader.evaluate("JSON.stringify(localStorage)")
    assert "裏面" not in all_text(leader) + stored
    assert not any("证" in each or "%E8%AF%81" in each for each in sent)
