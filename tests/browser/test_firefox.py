"""The reader's and the editor's main paths in Firefox, driven through WebDriver BiDi."""

import itertools
import json
import re

import pytest
from support.live import PATIENCE, Program, eventually
from support.pages import seal, write_and_wait
from websockets.sync.client import connect

# WebDriver's codes for keys that type nothing.
TAB, ENTER, CONTROL, ESCAPE = "\ue004", "\ue006", "\ue009", "\ue00c"
END, LEFT, DELETE = "\ue010", "\ue012", "\ue017"

# Firefox may look up no name, so it reaches nothing but the test's own server.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "intl.accept_languages": "en",
}


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers, self.errors = socket, itertools.count(), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv(2 * PATIENCE))).get("id") != number:
            if reply["params"].get("type") == "javascript":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[source])

    def visit(self, url):
        for each in "about:blank", url:
            self._call("browsingContext.navigate", context=self._tab, url=each, wait="complete")
        self.expect_state("live")

    def evaluate(self, script):
        target = {"context": self._tab}
        reply = self._call("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return reply["result"].get("value")

    def press(self, *chords):
        """Each chord's keys go down in order, and then come up."""
        moves = ("keyDown", "keyUp")
        actions = [{"type": m, "value": key} for chord in chords for m in moves for key in chord]
        self._act("key", actions)

    def scroll(self, by):
        self._act("wheel", [{"type": "scroll", "x": 300, "y": 300, "deltaX": 0, "deltaY": by}])

    def expect_state(self, state):
        eventually(lambda: self.evaluate("document.body.dataset.state") == state)

    def expect_in_sight(self, text, selector="#transcript .words"):
        script = f"""[...document.querySelectorAll({json.dumps(selector)})].some((node) => {{
            const box = [...node.getClientRects()].at(-1);
            const onTop = box && document.elementFromPoint(box.x + 4, box.y + box.height / 2);
            return node.contains(onTop ?? null) && node.textContent.includes({json.dumps(text)});
        }})"""
        eventually(lambda: self.evaluate(script))


@pytest.fixture(scope="module")
def running_firefox(program, tmp_path_factory):
    path, profile = program("firefox-esr", "firefox"), tmp_path_factory.mktemp("firefox")
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with Program(profile / "firefox.log") as process:
        process.launch(["env", f"HOME={profile}", path, *options], "BiDi listening", 2 * PATIENCE)
        address = re.search(r"ws://\S+", process.log)[0]
        with connect(f"{address}/session", proxy=None) as socket:
            yield Firefox(socket)


@pytest.fixture
def firefox(running_firefox):
    yield running_firefox
    assert not running_firefox.errors


@pytest.fixture(scope="module")
def court(running_firefox, shared_court):
    write_and_wait(shared_court, "\n".join(f"問：法官閣下{n}。" for n in range(150)))
    return shared_court


def test_a_reader_follows_looks_back_searches_notes_and_reads_captions(firefox, court):
    firefox.visit(court.url("counsel"))
    assert firefox.evaluate("getComputedStyle(document.body, '::before').content") == "none"
    court.write("答：我喺屋企。")
    firefox.expect_in_sight("我喺屋企。")
    firefox.scroll(-900)
    firefox.expect_state("looking-back")

    firefox.press("/", *"下12。", ENTER)
    firefox.expect_in_sight("閣下12。")
    firefox.press(ESCAPE, "n", *"ask", TAB, ENTER)
    firefox.expect_in_sight("閣下12。", ".marked .words")
    firefox.press(END)
    firefox.expect_state("live")

    firefox.press("c")
    seal(court, "屋企")
    court.write("問：冇其他問題。")
    firefox.expect_in_sight("Sealed")
    firefox.expect_in_sight("冇其他問題。")
    firefox.expect_state("live")
    firefox.press(ESCAPE)


def test_an_editor_types_over_raw_steno_deletes_and_undoes(firefox, court):
    firefox.visit(court.url("editor"))
    court.write("答：{STKPWHRAOEUFRPB}，好。")
    firefox.expect_in_sight("STKPWHRAOEUFRPB，好。")
    while not firefox.evaluate("!!document.querySelector('.cursor .raw')"):
        firefox.press(LEFT)
    firefox.press(*"同意", ENTER)
    firefox.expect_in_sight("答：同意，好。")
    firefox.press(DELETE)
    eventually(lambda: not court.api("editor")("GET", "search", q="同意，好。")["count"])
    firefox.press(CONTROL + "z", CONTROL + "z")
    firefox.expect_in_sight("STKPWHRAOEUFRPB，好。")
