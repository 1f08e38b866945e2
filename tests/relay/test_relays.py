"""Real relays behind a real broker show exactly what the public may see, or nothing."""

import signal
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import strokes
from support.live import RefusedError, Viewer, eventually, join_by_expiring_link
from support.pages import all_text, expect_state, line_with, press
from support.relays import Relay, eavesdropping

from cantosteno.server.links import id_of
from cantosteno.transport.relay_channel import Heartbeat, RelayChannel, key_file, pair_relay

RELAYS = '[relays]\nurl = "https://public.court.example"\n'


@pytest.fixture
def new_relay(tmp_path, broker):
    with ExitStack() as relays:
        yield lambda name, court, **options: relays.enter_context(
            Relay(tmp_path / name, broker, court, **options)
        )


def say(api, text):
    """A speaker's stroke settles what came before it, and so lets the public see it."""
    api.write(f"{text}\n官：")


def test_two_relays_give_exactly_the_public_transcript_across_a_broker_restart(
    new_court, broker, new_relay
):
    hearing = '[hearing]\npublic = true\ntitle = "陳美玲案"\n'
    court = new_court(protocol=None, extra=broker.section + RELAYS + hearing)
    first, second = new_relay("first", court), new_relay("second", court)
    admin, token = court.start().api("admin"), court.token("public")
    public = court.api("public")

    def expect_the_public_text(*viewers):
        eventually(lambda: public("GET", "lines")["lines"][-1]["tokens"][-1].get("speaker"))
        lines = public("GET", "lines", before=200)["lines"]
        for viewer in viewers:
            viewer.until(lambda viewer: viewer.lines == lines)

    with eavesdropping(broker) as overheard:
        admin("POST", "orders", {"name": "陳美玲"})
        say(admin, f"{strokes.TRIAL}\n" + "問：好\n" * 70 + "答：我同陳美玲去銀行。")
        with pytest.raises(RefusedError, match="401"):
            first.start().api(token)("GET", "/me")
        channel = RelayChannel(pair_relay(court.data))
        eventually(lambda: any(message.topic == channel.down for message in overheard))
        bulletins = [channel.read_bulletin(m.payload) for m in overheard if m.topic == channel.down]
        assert {type(each.body) for each in bulletins} == {Heartbeat}
        assert not any(each.body.passes for each in bulletins)

        with pytest.raises(RefusedError, match="403"):
            court.api("bench")("PUT", "relayed", {"on": True})
        admin("PUT", "relayed", {"on": True})
        viewers = [first.viewer(token)]
        expect_the_public_text(*viewers)
        viewers[0].messages.clear()
        viewers.append(second.start().viewer(token))
        say(admin, "答：係。")
        expect_the_public_text(*viewers)
        assert {message["type"] for message in viewers[0].messages} <= {"patch", "status"}
        say(admin, f"答：我唔記得。{strokes.SEAL}我住喺沙田。{strokes.END_SEAL}")
        expect_the_public_text(*viewers)
    assert viewers[0].hello["title"] == "X案"
    assert not any(message.retain or token.encode() in message.payload for message in overheard)
    opened = [channel.read_bulletin(m.payload) for m in overheard if m.topic == channel.down]
    texts = b"".join(raw for each in opened for raw in getattr(each.body, "messages", ())).decode()
    assert "銀" in texts
    assert not set("美玲沙田") & set(texts)
    assert not any("銀".encode() + b'"' in message.payload for message in overheard)

    broker.stop(signal.SIGKILL)
    passage = admin.passage("銀行")
    admin("POST", "seals", {"first": passage["first"], "last": passage["last"]})
    say(admin, "答：跟住我返屋企。")
    broker.start()
    expect_the_public_text(*viewers, second.viewer(token))
    assert "銀行" not in viewers[0].text
    assert "返屋企" in viewers[0].text

    asked = [
        ("contents", {}),
        ("search", {"q": "好"}),
        ("search", {"q": "銀行"}),
        ("lines", {"page": 2}),
    ]
    for path, query in asked:
        assert first.api(token)("GET", path, **query) == public("GET", path, **query)
    assert "ngrams.trie" not in Path(f"/proc/{first.process.pid}/maps").read_text()
    assert "ngrams.trie" in Path(f"/proc/{court.process.pid}/maps").read_text()

    admin("PUT", "public", {"on": True, "delay": 3600})
    say(admin, "答：遲啲先講。")
    for viewer in viewers:
        viewer.until(lambda viewer: viewer.status["public_delay"] and not viewer.lines)

    assert first.viewer(court.token("counsel")).until_closed() == 4401
    made, expiring = join_by_expiring_link(admin, "public", first)
    assert made["url"].startswith("https://public.court.example/#")
    admin("DELETE", f"links/{id_of(token)}")
    assert [*map(Viewer.until_closed, [*viewers, expiring])] == [4401] * 3

    assert first.stop() == court.stop() == 0
    assert first.log.isascii()


def test_an_open_page_is_cleared_while_the_server_does_not_answer(
    new_court, broker, new_relay, page
):
    hearing = '[hearing]\npublic = true\nrelayed = true\ntitle = "不小心駕駛案"\n'
    court = new_court(extra=broker.section + hearing)
    relay = new_relay("relay", court, patience=2)
    admin, token = court.start().api("admin"), court.token("public")
    say(admin, "問：你當時喺邊度？\n答：我喺屋企。")
    page.goto(f"http://127.0.0.1:{relay.start().port}/#{token}")
    press(page, "Search")
    page.get_by_role("searchbox").fill("屋企")
    expect(page.locator("#panel mark")).to_have_text("屋企")

    key = key_file(court.data).rename(court.data / "withdrawn")
    expect_state(page, "lost")
    assert not set("屋企駕駛") & set(all_text(page))
    with pytest.raises(RefusedError, match="503"):
        relay.api(token)("GET", "lines")
    late = relay.viewer(token)
    assert late.until_closed() == 1013
    assert [message["type"] for message in late.messages] == ["hello"]

    key.rename(key_file(court.data))
    expect(line_with(page, "我喺屋企")).to_be_visible()
    expect(page.locator("#panel mark")).to_have_text("屋企")
