"""A learner's first lessons and a dictation, with mistakes."""

import pytest
from browser.learner import Practice, begin, follow_the_hint, write
from playwright.sync_api import expect
from support.live import eventually
from support.pages import chord, intercept, photograph, press

from cantosteno.devices.emulator import emulated_writer
from cantosteno.lexicon.readings import Readings
from cantosteno.steno import Stroke

# It ends each phrase at once, and keeps what it was given.
A_VOICE = """
    window.spoken = [];
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [{ lang: "zh-HK", localService: !localStorage.remote }];
    speechSynthesis.speak = (said) => (spoken.push(said.text), setTimeout(() => said.onend()));
"""


@pytest.fixture(scope="module")
def machine():
    with emulated_writer() as writer:
        yield writer


@pytest.fixture(scope="module")
def practice(tmp_path_factory, machine):
    with Practice(tmp_path_factory.mktemp("practice") / "log") as program:
        yield program.start("--writer", machine.port)
        assert program.stop() == 0


def expect_figures(page, **figures):
    for name, value in figures.items():
        expect(page.locator(f"#{name}")).to_have_text(value)


def with_only_a_question(route):
    word = {"keys": "H- O- -R", "steno": "HOR", "kind": "syllable", "text": "好", "sounds": "hou"}
    sign = {"keys": "S- T- P- H-", "steno": "STPH", "kind": "sign", "text": "？"}
    route.fulfill(json={"points": [], "questions": [], "exercises": [[word, sign], [word]]})


def paste(page, text, pace):
    page.locator("[name=dictation]").click()
    page.select_option("[name=passage]", "own")
    page.fill("[name=text]", text)
    page.fill("[name=pace]", str(pace))


def stop_the_clock(page):
    """It runs until it is paused, and cannot be paused at a time that has passed."""
    page.clock.install(time=1_800_000_000 - 3600)
    page.clock.pause_at(1_800_000_000)


def start_dictation(page):
    """The clock stands still, just after the countdown."""
    press(page, "Start")
    expect(page.locator("#state")).to_contain_text("Get ready")
    page.clock.run_for(3100)


def test_a_newcomer_takes_the_first_lessons_and_a_dictation(practice, page, new_page, tmp_path):
    stop_the_clock(page)
    page.goto(practice.url)
    press(page, "Start: How a syllable starts")
    syllables_of = Readings.shipped().syllables_of
    for mistakes in 2, 0, 1:
        press(page, "Start practising")
        total = page.evaluate("document.querySelector('progress').max")
        for question in range(total):
            character, *choices = page.locator("#character, #choices .spelling").all_text_contents()
            right = choices.index(syllables_of(character)[0])
            if question < mistakes:
                page.keyboard.press("1" if right else "2")
                expect(page.locator("#feedback")).to_contain_text(f"not of {character}")
            page.keyboard.press(str(right + 1))
        expect_figures(page, right=f"{total - mistakes} / {total}")
        press(page, "Next lesson")

    begin(page, "Initials 1")
    page.reload()
    expect(page.locator("h2")).to_contain_text("Initials 1")
    press(page, "Start practising")
    total = page.evaluate("document.querySelector('progress').max")
    expect(page.locator("#hint strong")).to_have_text("PO")
    expect(page.locator(".key.wanted b")).to_have_text(["P", "O"])
    chord(page, "wv")
    expect(page.locator("#feedback p")).to_contain_text("You wrote the syllable “to”.")
    expect(page.locator("#feedback li")).to_have_text(
        ["Left ring finger should not press TW", "Left middle finger missed PE"]
    )
    photograph(page, "practice-mistake")
    page.keyboard.press("t")  # Undo, and a second mistake at the same place, cost nothing more.
    chord(page, "ec")
    hints = set()
    for _ in range(total):
        hints.add(page.get_attribute("#hint", "data-when"))
        page.clock.run_for(2000)
        follow_the_hint(page)
    assert hints >= {"now", "late"}
    expect_figures(page, right=f"{total - 1} / {total}", speed="30")

    page.clock.fast_forward(61_000)
    page.locator("[name=review]").click()
    expect(page.locator("#due")).to_contain_text("Due now: 1.")
    press(page, "Review them")
    expect(page.locator("#hint")).to_have_attribute("data-when", "none")
    write(page, Stroke.parse("PO"))
    expect(page.locator("#feedback")).to_contain_text("✓")
    page.locator("[name=review]").click()
    expect(page.locator("#due")).to_contain_text("The next is due")

    # Someone who is ahead of the course joins a word to its sign.
    intercept(page, "**/lessons/punctuation-1?*", with_only_a_question)
    begin(page, "Sentences")
    write(page, Stroke.parse("HORDZ"))
    expect(page.locator("#feedback")).to_contain_text("✓ 好？")

    paste(page, "問：髮官，你記唔記得？", 60)
    expect(page.locator("#no-voice")).to_be_visible()
    start_dictation(page)
    page.clock.run_for(1000)
    expect(page.locator("#prompt")).to_have_text("問：髮官，")
    for steno in "STKPWHR TPAT TKPWAOPB -RBGS TPHEF TKPWEF TKPWEF TUBG STPH".split():
        write(page, Stroke.parse(steno))
    expect(page.locator("#decoded")).to_contain_text("問：法官，你")
    photograph(page, "practice-dictation")
    page.clock.run_for(13_000)
    expect_figures(
        page, slip="1", dropped="1", extra="0", signs="2 / 2", accuracy="75%", speed="43"
    )
    expect(page.locator("#marked .decoder")).to_have_text("髮法")
    expect(page.locator("#slips li")).to_have_text(["得 dak TKUBG: you wrote tak"])
    photograph(page, "practice-score")

    page.locator("[name=progress]").click()
    expect(page.locator("svg circle")).to_have_count(4)
    with page.expect_download() as download:
        press(page, "Save to a file")
    download.value.save_as(saved := tmp_path / "progress.json")
    assert "髮" not in saved.read_text("utf-8")
    saved.write_text(f"\ufeff{saved.read_text('utf-8')}\r\n", "utf-8")
    elsewhere = new_page(language="zh")
    elsewhere.goto(f"{practice.url}?view=progress")
    elsewhere.set_input_files("[name=progress][type=file]", saved)
    expect(elsewhere.locator("#lessons-done")).to_contain_text("4 /")
    expect(elsewhere.locator("svg circle")).to_have_count(4)


def test_a_real_writer_takes_maajik_from_a_voice(practice, machine, page):
    page.add_init_script(A_VOICE)
    page.add_init_script("delete Crypto.prototype.randomUUID")  # as on a court's plain http
    stop_the_clock(page)
    page.goto(practice.url)
    with page.expect_navigation():
        page.select_option("[name=theory]", "maajik")
    paste(page, "答：喺，法官。", 120)
    start_dictation(page)
    assert page.evaluate("spoken") == ["喺，"]
    expect(page.locator("#prompt")).to_have_text("答：Listen…")
    page.clock.run_for(500)
    assert page.evaluate("spoken") == ["喺，", "法官。"]
    eventually(lambda: "The port is open" in practice.log)
    expect(page.locator("#writer")).not_to_be_empty()
    for keys in "S1- S2- T- -L", "S1- W- H-", "S2- T- P- W- *1 O- -G -P -F -R -E":
        machine.write(Stroke.of(keys.split()))
    expect(page.locator("#decoded")).to_have_text("答：喺法官")
    page.keyboard.press("Enter")
    expect_figures(page, accuracy="100%", signs="0 / 2")

    # Pasted text is never given to a voice that is not on this computer.
    page.evaluate("localStorage.remote = 1")
    paste(page, "答：係。", 120)
    expect(page.locator("#no-voice")).to_be_visible()
