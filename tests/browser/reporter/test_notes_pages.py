"""A reporter recovers lost strokes, translates again and adds notes, on the page and by `add`."""

import signal

from playwright.sync_api import expect
from support.case import Case
from support.desk import strokes_for
from support.live import eventually
from support.pages import expect_text, photograph, press
from support.program import fails, run
from support.strokes import END_SEAL, SEAL

from cantosteno.clock import court_time, now
from cantosteno.steno import STANDARD_KEYS

ODD = "STKPWHR-FRPBLG"
BEFORE, LOST, AFTER = "問：1，2，3？", f"答：4{{{ODD}}}，{SEAL}5{END_SEAL}。", "問：6，7，8？"


def rows(text):
    for stroke in strokes_for(text):
        keys = stroke.standard_keys
        yield "".join(key.strip("-") if key in keys else " " for key in STANDARD_KEYS)


def test_notes_from_elsewhere(new_court, page, tmp_path):
    court = new_court(protocol=None, hearing=False).start()
    case = Case.open(court).write(BEFORE)
    court.stop(signal.SIGKILL)
    court.start()
    case.write(AFTER)
    page.goto(f"http://127.0.0.1:{court.port}/#{case.reporter.token}")
    press(page, "Edit")
    page.locator(".words .gap").click()
    page.keyboard.press("Alt+B")

    def choose(content):
        file = {"name": "tapey_tape.txt", "mimeType": "text/plain", "buffer": content.encode()}
        page.get_by_label("File of notes").set_input_files(file)

    tape = "".join(f"   ++ |{row}| words\n" for row in rows(f"{BEFORE}\n{LOST}\n{AFTER}"))
    choose(tape + "<b>a note</b>")
    expect(page.locator("dialog")).to_contain_text(f"Line {len(tape.splitlines()) + 1} of the")
    choose(tape)
    expect(page.locator("dialog")).to_contain_text("found by the strokes on either side")
    first = page.get_by_label("From stroke")
    found = first.input_value()
    first.fill("1")
    press(page, "Preview")
    expect(page.locator("dialog")).to_contain_text("These strokes repeat some")
    first.fill(found)
    press(page, "Preview")
    expect(page.locator(".recovered .restricted ins")).to_have_text("5")
    photograph(page, "notes-gap")
    press(page, "Put in")
    expect(page.locator("#toast")).to_contain_text("strokes were put in")
    assert case.text_for("counsel") == f"{BEFORE}\n答：4[未譯]，[已封存]。\n{AFTER}"
    whole = {"first": case.tokens[0]["id"], "last": case.tokens[-1]["id"]}
    history = case.editor("GET", "history", **whole)
    assert len(history["strokes"]) == len(tape.splitlines())
    assert [edit["kind"] for edit in history["edits"]] == ["recovered"]

    case.editor("PUT", "entries", {"outline": ODD, "text": "陳大文"})
    page.locator(".words > span", has_text="4").click()
    page.keyboard.press("Alt+U")
    expect(page.locator("dialog ins")).to_have_text("陳大文")
    photograph(page, "notes-again")
    page.keyboard.press("Enter")
    expect_text(page, f"{BEFORE}\n答：4陳大文，5。\n{AFTER}")
    page.keyboard.press("Control+Z")
    eventually(lambda: "陳大文" not in case.text)

    moment = court_time(written := now()).isoformat(timespec="milliseconds")[:-6]
    timed = "".join(f"{moment}||(0,0)\t|{row}|\n" for row in rows("答：9。"))
    press(page, "Load strokes")
    choose(timed)
    expect(page.locator("dialog")).to_contain_text("plover2CAT: 3 strokes, with times")
    photograph(page, "notes-add")
    page.locator("dialog [type=submit]").click()
    expect(page.locator("#toast")).to_have_text("3 strokes were added.")
    assert case.tokens[-1]["time"] == written

    (file := tmp_path / "notes.tape").write_text(timed)
    assert "added already" in fails("add", file, *case.options)
    file.write_text("\n".join([*rows("答：0。"), "T P A T"]))
    assert "line 4" in fails("add", file, *case.options)
    file.write_text("\n".join(rows("答：0。")))
    run("add", file, *case.options)
    assert case.text.endswith(f"{AFTER}\n答：9。\n答：0。")

    whole_day = "\n".join(rows(f"{AFTER}\n答：9。\n答：0。\n問：1。"))
    press(page, "Load strokes")
    choose(whole_day)
    expect(page.locator("dialog")).to_contain_text("only those after them are chosen")
    rest = first.input_value()
    file.write_text(whole_day)
    assert f"--from {rest} adds the rest" in fails("add", file, *case.options)
    run("add", file, "--from", rest, *case.options)
    assert case.text.endswith(f"。\n{AFTER}\n答：9。\n答：0。\n問：1。")
