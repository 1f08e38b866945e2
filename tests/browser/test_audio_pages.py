"""Recording through Chromium's fake microphone, and hearing the text."""

import base64
import signal
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from support import pages
from support.audio.calls import crash, write_at
from support.audio.sounds import decoded, notes_in, saved_as, tones
from support.live import Court, eventually
from support.pages import box_of, line_with, photograph, press, submit_dialog

from cantosteno.clock import court_time, now

LAG = 1500
PITCHES = range(400, 3400, 100)  # one each second

# It keeps each clip that is played and the words that were marked as heard, and notes when each
# tone really reaches the page's microphone.
SPY = """
    const [makeUrl, play] = [URL.createObjectURL, HTMLMediaElement.prototype.play];
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    const blobs = new Map();
    Object.assign(window, { played: [], tones: [], streams: [], heard: "" });
    new MutationObserver(() => {
        for (const word of document.querySelectorAll(".heard")) heard += word.textContent;
    }).observe(document, { subtree: true, attributeFilter: ["class"] });
    URL.createObjectURL = (blob) => (url => (blobs.set(url, blob), url))(makeUrl(blob));
    HTMLMediaElement.prototype.play = function () {
        const reader = new FileReader();
        reader.onload = () => played.push({ audio: this, data: reader.result.split(",")[1] });
        return play.call(this).then(() => reader.readAsDataURL(blobs.get(this.src)));
    };
    navigator.mediaDevices.getUserMedia = async (wanted) => {
        const stream = await open(wanted);
        streams.push(stream);
        const analyser = new AnalyserNode(new AudioContext(), { fftSize: 1024 });
        analyser.context.createMediaStreamSource(stream).connect(analyser);
        const samples = new Float32Array(1024);
        const note = (time) => {
            const bins = new Float32Array(512);
            analyser.getFloatFrequencyData(bins);
            const pitch = (bins.indexOf(Math.max(...bins)) * analyser.context.sampleRate) / 1024;
            if (Date.now() - time < 250) tones.push({ time, pitch: Math.round(pitch / 100) * 100 });
        };
        let quiet = 0;
        setInterval(() => {
            analyser.getFloatTimeDomainData(samples);
            const isLoud = Math.max(...samples) > 0.1;
            if (isLoud && Date.now() - quiet < 60) setTimeout(note, 100, Date.now());
            quiet = isLoud ? 0 : Date.now();
        }, 10);
        return stream;
    };
"""


@pytest.fixture(scope="module")
def browser(program, tmp_path_factory):
    file = tmp_path_factory.mktemp("microphone") / "tones.wav"
    notes = [(second + 0.6, second + 0.9, pitch) for second, pitch in enumerate(PITCHES)]
    file.write_bytes(saved_as("wav", tones(len(notes), *notes)))
    fakes = "device-for-media-stream", "ui-for-media-stream"
    flags = [*(f"--use-fake-{f}" for f in fakes), f"--use-file-for-fake-audio-capture={file}"]
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        args = [*pages.NO_BACKGROUND_TRAFFIC, *flags]
        yield playwright.chromium.launch(executable_path=path, args=args)


@pytest.fixture(scope="module")
def court(tmp_path_factory):
    """Each test has a hearing of its own on it."""
    with Court(tmp_path_factory.mktemp("court"), protocol=None) as court:
        yield court.start()


def opened(page, court, role, hearing="hearing"):
    page.add_init_script(SPY)
    page.goto(f"http://127.0.0.1:{court.port}/#{court.token(role, hearing)}")
    return page


def next_tone(page):
    count = page.evaluate("tones.length")
    return eventually(lambda: page.evaluate(f"tones[{count}]"))


def first_recorded_tone(page):
    """The microphone is open a while before the page records from it."""
    eventually(lambda: page.evaluate("document.querySelector('meter')?.value > -20"))
    return next_tone(page)


def played_by(page, action):
    """The clip's query, and the time at which each of its tones begins, by pitch."""
    count = page.evaluate("played.length")
    with page.expect_request("**/audio?*") as asked:
        action()
    data = eventually(lambda: page.evaluate(f"played[{count}]?.data"))
    query = {name: value for name, [value] in parse_qs(urlsplit(asked.value.url).query).items()}
    notes = notes_in(decoded(base64.b64decode(data)))
    return query, {pitch: int(query["from"]) + start * 1000 for start, _, pitch in notes}


def test_each_word_plays_its_tone_after_a_reload_an_outage_and_a_kill(court, new_page):
    api, desk = court.api("reporter"), opened(new_page(), court, "reporter")
    counsel = opened(new_page(), court, "counsel")
    expect(counsel.locator("#recording")).to_be_hidden()
    press(desk, "Record sound")
    expect(counsel.locator("#recording")).to_have_text("Recording")
    counsel.close()
    expect(desk.get_by_label("Microphone")).to_be_visible()
    spoken = [first_recorded_tone(desk)]
    photograph(desk, "recording")

    next_tone(desk)
    desk.reload()
    spoken.append(first_recorded_tone(desk))
    desk.context.set_offline(True)
    spoken.append(next_tone(desk))
    next_tone(desk)
    desk.context.set_offline(False)
    court.stop(signal.SIGKILL)
    spoken.append(next_tone(desk))
    next_tone(desk)
    next_tone(desk)
    closed, tab = now(), desk.context.new_page()
    desk.close()  # Only the browser's store has the last few seconds now.
    desk = opened(tab, court.start(), "reporter")
    last = spoken[-1]["time"]
    next_tone(desk)
    for tone in spoken:
        write_at(api, tone["time"] + LAG, "答：好。")
    press(desk, "Go on")  # The kill left a gap, which is silent until the reporter goes on.
    press(desk, "Go off record")
    is_stopped = "streams.every((stream) => !stream.active)"
    eventually(lambda: desk.evaluate(is_stopped))
    expect(desk.locator("#recording")).to_have_text("Recording paused")
    eventually(lambda: api("GET", "recordings")["audible"][-1][1] > closed)
    holes = api("GET", "recordings")["holes"]
    assert holes
    for start, end in holes:
        assert not (start < closed - 2000 and spoken[1]["time"] < end), "sound was lost"

    editor = opened(new_page(), court, "editor")
    expect(editor.locator("body.has-sound")).to_be_attached()
    for index, tone in enumerate(spoken):
        editor.locator(".words span", has_text="好").nth(index).click()
        _, onsets = played_by(editor, lambda: editor.keyboard.press("F4"))
        assert onsets[tone["pitch"]] == pytest.approx(tone["time"], abs=300)
    eventually(lambda: editor.evaluate("heard"))
    editor.keyboard.press("Shift+F7")
    assert editor.evaluate(
        "(({ audio }) => [audio.playbackRate, audio.preservesPitch])(played.at(-1))"
    ) == [0.9, True]
    expect(editor.locator("#playing")).to_contain_text("Paused")
    paused = int(played_by(editor, lambda: editor.keyboard.press("F7"))[0]["from"])
    assert paused < last
    editor.keyboard.press("F8")
    expect(editor.locator("#playing")).to_contain_text("Paused")
    press(editor, "Audio")
    expect(editor.locator("#holes li")).to_have_count(len(holes))
    photograph(editor, "listening")


def test_the_courts_own_file_is_attached_lined_up_and_played_by_each_role(court, new_page):
    hearing = court.api("admin", hearing="")("POST", "/hearings", {})["hearing"]
    api, start = court.api("reporter", hearing), now() - 600_000
    for seconds, text in (
        (2, "問：你好。"),
        (10, "答：{STKPWHRAO*EUFRPBLGTS}"),
        (22.2, "問：多謝。"),
    ):
        write_at(api, round(start + seconds * 1000 + LAG), text)
    sound = saved_as("mp3", tones(26, (4, 4.3, 500), (12, 12.3, 700), (24, 24.3, 900)))

    editor = opened(new_page(), court, "editor", hearing)
    expect(line_with(editor, "多謝")).to_be_visible()
    press(editor, "Audio")
    press(editor, "Attach a recording")
    day = editor.locator("dialog [type=date]")
    expect(day).to_have_value(f"{court_time(start + 2000 + LAG):%Y-%m-%d}")
    day.fill(f"{court_time(start):%Y-%m-%d}")  # Midnight may have come before the first word.
    chosen = {"name": "第一庭.mp3", "mimeType": "audio/mpeg", "buffer": b"not sound"}
    editor.locator("dialog [type=file]").set_input_files(chosen)
    expect(editor.locator("dialog [type=time]")).to_have_value("")
    editor.locator("dialog [type=time]").fill(f"{court_time(start):%H:%M:%S}")
    editor.locator("dialog [type=submit]").click()
    expect(editor.locator("#toast")).to_contain_text("is not WAV, MP3")
    editor.locator("dialog [type=file]").set_input_files({**chosen, "buffer": sound})
    editor.locator("dialog [type=submit]").click()
    expect(editor.get_by_text("Not lined up yet")).to_be_visible()
    for word, position, name in ("你", "4", "is here"), ("謝", "0:24", "correct drift"):
        editor.locator(".words span", has_text=word).click()
        editor.get_by_label("Position in the recording").fill(position)
        with editor.expect_response("**/alignment*"):
            press(editor, name)
    eventually(lambda: api("GET", "recordings")["attached"][0]["rate"] == pytest.approx(1.01))
    expect(editor.get_by_text("Not lined up yet")).to_be_hidden()
    photograph(editor, "lining-up")

    editor.get_by_label("Tab plays each flag").check()
    editor.locator(".key-choice", has_text="F4").click()
    editor.keyboard.press("F10")  # as a pedal does
    editor.locator(".words span", has_text="你").click()
    assert played_by(editor, lambda: editor.keyboard.press("F10"))[1] == {
        500: pytest.approx(start + 2000, abs=50)
    }
    assert played_by(editor, lambda: editor.keyboard.press("Tab"))[1] == {
        700: pytest.approx(start + 10_080, abs=50)
    }

    bench = opened(new_page(), court, "bench", hearing)
    expect(bench.locator("body.has-sound")).to_be_attached()
    line = line_with(bench, "多謝")
    on_its_time = {"x": box_of(line)["width"] - 20, "y": box_of(line)["height"] - 15}
    _, onsets = played_by(bench, lambda: line.click(position=on_its_time))
    assert onsets == {900: pytest.approx(start + 22_200, abs=50)}
    eventually(lambda: "謝" in bench.evaluate("heard"))
    assert played_by(bench, line_with(bench, "你好").locator(".words").dblclick)[1].keys() >= {500}
    photograph(bench, "bench-listening")

    desk = opened(new_page(), court, "reporter", hearing)
    press(desk, "Read back")
    query, onsets = played_by(desk, desk.locator("#read-back").get_by_text("Play").click)
    assert (query["on_record"], onsets) == ("true", {900: pytest.approx(start + 22_200, abs=50)})
    photograph(desk, "read-back-playing")


@pytest.mark.parametrize(
    ("language", "audio", "confirm", "play", "free"),
    [
        ("en", "Audio", "Confirm the alignment", "Play", "Let others hear it"),
        ("zh", "錄音", "確認對齊", "播放", "讓其他人聽"),
    ],
    ids=["en", "zh"],
)
def test_the_editor_waits_for_the_reporter_to_confirm_a_file_and_to_free_a_gap(
    court, new_page, language, audio, confirm, play, free
):
    hearing = court.api("admin", hearing="")("POST", "/hearings", {})["hearing"]
    api, start = court.api("reporter", hearing), now() - 60_000
    write_at(api, start + 4000, "問：你好。")
    crash(court)
    write_at(api, start + 12_000, "答：係。")
    court.api("bench", hearing)("POST", "decisions", {"decision": "go-on"})
    sound = saved_as("flac", tones(16, (1, 1.3, 500), (7, 7.3, 700)))
    court.api("editor", hearing)("POST", "recordings", sound, start=start, rough=True)

    editor, desk = (
        opened(new_page(language=language), court, role, hearing) for role in ("editor", "reporter")
    )
    for page in editor, desk:
        expect(line_with(page, "你好")).to_be_visible()
        page.get_by_role("button", name=audio, exact=True).click()
        expect(page.locator("#silent-gaps p")).to_have_count(1)
    expect(editor.locator("body.has-sound, #silent-gaps button")).to_have_count(0)
    photograph(editor, f"silent-gaps-editor-{language}")
    photograph(desk, f"silent-gaps-reporter-{language}")

    press(desk, confirm)
    expect(editor.locator("body.has-sound")).to_be_attached()
    _, onsets = played_by(desk, desk.locator("#silent-gaps").get_by_text(play).click)
    assert onsets == {700: pytest.approx(start + 7000, abs=50)}
    press(desk, free)
    photograph(desk, f"freeing-{language}")
    submit_dialog(desk)
    for page in editor, desk:
        expect(page.locator("#silent-gaps")).to_be_hidden()
    assert 700 in played_by(editor, lambda: editor.keyboard.press("F8"))[1]
