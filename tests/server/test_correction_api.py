"""Correction through a real server: the API, its workers, the paste page and the editor."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.live import RefusedError, eventually
from support.pages import BREAKABLE_FEED, cut_off, expect_text, photograph, press, reconnect

from cantosteno.server.queues import LONGEST_QUEUE

KOREAN = {"text": "😀 할수있다"}


def correctors_of(court):
    commands = {pid: Path(f"/proc/{pid}/cmdline").read_text() for pid in court.children()}
    return [pid for pid, command in commands.items() if "workers" in command]


def test_replies_rights_and_limits(new_court):
    court = new_court(
        extra='[hearing]\nnames = ["報景"]\n[correction]\nbase_model = "none"'
    ).start()
    editor, counsel = court.api("editor"), court.api("counsel")
    reply = counsel("POST", "/correct/ko", KOREAN | {"phases": True})
    assert reply["text"] == reply["phases"]["spacing"] == "😀 할 수 있다"
    assert reply["edits"][0].pop("confidence") > 0.9
    assert reply["edits"][0] == {
        "start": 3,
        "end": 3,
        "original": "",
        "replacement": " ",
        "alternatives": [],
    }

    said = {"text": "我打電話去報景"}
    assert editor("POST", "/correct/yue", said)["text"] == "我打電話去報警"
    for protection in {"terms": ["報景"]}, {"hearing": "hearing"}:
        assert editor("POST", "/correct/yue", said | protection)["edits"] == []

    for caller, language, body, refusal in [
        (counsel, "yue", said | {"hearing": "hearing"}, "403 only a hearing's own editors"),
        (court.api("public"), "ko", KOREAN, "403 a public link"),
        (editor, "ko", {"text": "가" * 20_001}, "422 text: .* 20000 characters"),
        (editor, "ko", {"text": "\ud800"}, "422 text"),
        (editor, "ja", said, "422 language"),
        (editor, "zh", said, "503 .*(hf download|`chinese` extra)"),
    ]:
        with pytest.raises(RefusedError, match=refusal):
            caller("POST", f"/correct/{language}", body)
    assert "報景" not in court.log


def test_a_stuck_corrector_fills_only_its_queue_and_a_crashed_one_is_replaced(court):
    api, viewer = court.api("editor"), court.viewer()
    api("POST", "/correct/ko", KOREAN)
    [worker] = correctors_of(court)
    assert os.getpriority(os.PRIO_PROCESS, worker) == 19
    os.kill(worker, signal.SIGSTOP)

    def outcome():
        try:
            return api("POST", "/correct/ko", KOREAN)["text"]
        except RefusedError as refusal:
            return str(refusal)[:3]

    with ThreadPoolExecutor(LONGEST_QUEUE + 2) as threads:
        calls = [threads.submit(outcome) for _ in range(LONGEST_QUEUE + 2)]
        eventually(lambda: sum(call.done() for call in calls) == 2)
        court.write("法官閣下")
        viewer.until_it_reads("法官閣下")
        os.kill(worker, signal.SIGKILL)
    outcomes = sorted(call.result() for call in calls)
    assert outcomes == ["429", "429", "503", *["😀 할 수 있다"] * (LONGEST_QUEUE - 1)]

    [replacement] = correctors_of(court)
    assert court.stop() == 0
    stat = Path(f"/proc/{replacement}/stat")
    eventually(lambda: not stat.exists() or ") Z " in stat.read_text())


def test_the_page_changes_only_what_is_accepted(court, new_page):
    page = new_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(court.url("editor").replace("#", "correct.html#"))
    expect(page.get_by_label("Language")).to_have_value("yue")  # It needs no extra.
    page.get_by_label("Paste the text").fill("𨋢<b>我唔記得左嗰日嘅時肩。\n我打電話去報景。")
    photograph(page, "paste")
    press(page, "Check")
    expect(page.get_by_role("status")).to_have_text("3 suggested, 3 undecided")
    page.keyboard.press("Enter")
    page.locator("#edits li").nth(1).get_by_role("button", name="Reject").click()
    photograph(page, "paste-review")
    press(page, "Copy the result")
    expect(page.locator("#toast")).to_have_text("Copied.")
    assert (
        page.evaluate("navigator.clipboard.readText()")
        == "𨋢<b>我唔記得咗嗰日嘅時肩。\n我打電話去報景。"
    )
    press(page, "Accept the rest")
    expect(page.locator("#marked")).to_have_text("𨋢<b>我唔記得咗嗰日嘅時肩。\n我打電話去報警。")

    press(page, "Go on editing")
    page.get_by_label("Language").select_option("ko")
    page.get_by_label("Paste the text").fill("증인은 법정에 나올수 없었던 것 입니다. 이러면 안되요")
    press(page, "Check")
    expect(page.locator("#edits li")).to_have_count(3)
    photograph(page, "paste-korean")
    press(page, "Accept the rest")
    expect(page.locator("#marked")).to_have_text(
        "증인은 법정에 나올 수 없었던 것입니다. 이러면 안 돼요"
    )


def test_the_page_changes_a_number_only_when_asked_by_itself(court, page):
    page.goto(court.url("editor").replace("#", "correct.html#"))
    page.get_by_label("Paste the text").fill("我唔記得左。我畀咗三白蚊佢。我打電話去報景。")
    press(page, "Check")
    number = page.locator("#edits li").filter(has_text="This would change a number")
    expect(number.locator("ins")).to_have_text("百")
    press(page, "Accept the rest")
    expect(page.get_by_role("status")).to_have_text("3 suggested, 1 undecided")
    photograph(page, "paste-number")
    page.keyboard.press("Enter")
    expect(page.locator("#marked")).to_have_text("我唔記得咗。我畀咗三白蚊佢。我打電話去報警。")
    number.get_by_role("button", name="Accept").click()
    expect(page.locator("#marked")).to_contain_text("三百蚊")


def test_changing_the_pages_language_keeps_the_work(court, page):
    page.goto(court.url("editor").replace("#", "correct.html#"))
    page.get_by_label("Language").select_option("yue")
    page.get_by_label("Paste the text").fill("我唔記得左。我打電話去報景。")
    page.get_by_label("Names and terms").fill("陳生")
    press(page, "中文")
    expect(page.get_by_label("貼上文字")).to_have_value("我唔記得左。我打電話去報景。")
    expect(page.get_by_label("人名及用語")).to_have_value("陳生")
    press(page, "檢查")
    press(page, "接受其餘")
    press(page, "不要")
    press(page, "English")
    expect(page.get_by_role("status")).to_have_text("2 suggested, 0 undecided")
    expect(page.locator("#marked")).to_have_text("我唔記得左。我打電話去報警。")
    assert page.evaluate("sessionStorage.length") == 0


def test_the_editor_accepts_a_suggestion_as_an_edit_of_their_own(new_court, page):
    court = new_court(extra="[decoder]\nsettle_seconds = 0.05").start()
    court.write("答：我唔記得當時嘅時根，佢係我嘅朋求。")
    written = court.viewer().until(lambda viewer: viewer.text.endswith("。")).text
    eventually(lambda: not (t := court.transcript()).is_provisional(t.written_through))
    page.goto(court.url("editor"))
    expect_text(page, written)
    page.keyboard.press("Alt+c")
    expect(page.locator(".suggestions ins")).to_have_text(["間", "友"])
    photograph(page, "suggestions")

    # Somebody else confirms the first, so it is no longer the model's to change.
    api = court.api("editor")
    api("POST", "edits", api.passage(written[written.index("，") - 1]) | {"text": "根"})
    press(page, "Accept")
    expect(page.locator("#toast.bad")).to_be_visible()
    press(page, "Check again")
    expect(page.locator(".suggestions ins")).to_have_text(["友"])
    press(page, "Accept")
    expect_text(page, "答：我唔記得當時嘅時根，佢係我嘅朋友。")
    with pytest.raises(RefusedError, match="403"):
        court.api("counsel")("POST", "suggestions", {"first": 0, "last": 1})


def test_a_suggestion_is_refused_once_its_neighbours_have_changed(new_court, page):
    court = new_court(extra="[decoder]\nsettle_seconds = 0.05").start()
    court.write("答：我唔記得當時嘅時根，我朋求都唔記得，佢係我嘅朋求。")
    written = court.viewer().until(lambda viewer: viewer.text.endswith("。")).text
    eventually(lambda: not (t := court.transcript()).is_provisional(t.written_through))
    page.add_init_script(BREAKABLE_FEED)
    page.goto(court.url("editor"))
    expect_text(page, written)
    page.keyboard.press("Alt+c")
    expect(page.locator(".suggestions ins")).to_have_count(3)

    api = court.api("editor")
    api("POST", "edits", api.passage("朋") | {"text": "要"})
    expect(page.locator("#transcript")).to_contain_text("要求")
    for left in 2, 1:  # The first of these is a neighbour of the second.
        press(page, "Accept")
        expect(page.locator(".suggestions li")).to_have_count(left)
    press(page, "Accept")
    expect(page.locator("#toast.bad")).to_have_text("The text there has changed. Check again.")
    expect(page.locator("#transcript")).to_contain_text("要求")

    cut_off(page)
    reconnect(page)
    expect(page.locator("#panel").get_by_role("status")).to_contain_text(": 0 suggested")


def test_the_editor_is_warned_of_a_suggestion_that_changes_a_number(new_court, page):
    court = new_court(extra="[decoder]\nsettle_seconds = 0.05").start()
    court.write("答：我唔記得當時嘅時根，我畀咗五拍蚊佢。")
    written = court.viewer().until(lambda viewer: viewer.text.endswith("。")).text
    eventually(lambda: not (t := court.transcript()).is_provisional(t.written_through))
    page.goto(court.url("editor"))
    expect_text(page, written)
    page.keyboard.press("Alt+c")
    number = page.locator(".suggestions li").filter(has_text="This would change a number")
    expect(number.locator("ins")).to_have_text("百")
    photograph(page, "suggestions-number")
    page.keyboard.press("Enter")
    expect(number.get_by_role("button", name="Reject")).to_be_focused()
    number.get_by_role("button", name="Accept").click()
    expect(page.locator("#transcript .words")).to_contain_text("時間，我畀咗五百")
