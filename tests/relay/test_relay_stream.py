"""A relay follows the server's stream exactly, and nothing else that the broker may send it."""

import asyncio
import json
import random
from contextlib import ExitStack

import msgspec
import pytest
from support.desk import find, landmarks
from support.feeds import Wire, happen
from support.program import fails

from cantosteno.record.read.search import query_pattern
from cantosteno.relay.relay_feed import RelayFeed
from cantosteno.relay.upstream import Upstream
from cantosteno.server.feed.messages import Hello
from cantosteno.server.relay_publisher import RelaySubscriber
from cantosteno.transport.agent_channel import new_key
from cantosteno.transport.cipher import KEY_SIZE, Cipher, read_key
from cantosteno.transport.relay_channel import (
    Bulletin,
    Heartbeat,
    News,
    Pass,
    RelayChannel,
    ServersChannel,
)

PASSES = {"link": Pass("case", 0)}


@pytest.mark.parametrize("seed", [1, 2])
def test_whatever_happens_a_relays_viewers_have_the_public_view(new_desk, model, seed, monkeypatch):
    for module in "server.feed.audience", "relay.relay_feed":
        monkeypatch.setattr(f"cantosteno.{module}.LIVE_LINES", 5)
        monkeypatch.setattr(f"cantosteno.{module}.OLDER_LINES", 2)
    dice, desk = random.Random(seed), new_desk(public=True, margin="letters")
    desk.write("{TPAFS}" * 20)

    async def hear():
        feed, gallery = (
            desk.feed(),
            RelayFeed("case"),
        )
        seat, tap, compared = ExitStack(), None, 0
        for step in range(250):
            if not step or dice.random() < 0.1:
                seat.close()
                seat.enter_context(gallery.joined(screen := Wire(), True))
            if not step or dice.random() < 0.05:  # Either this relay or another has lost its place.
                if dice.random() < 0.5:
                    gallery.withdraw()
                earlier, tap = tap, RelaySubscriber("case", gallery.take, is_recap=bool(tap))
                tap.join(desk.reader(feed))
                if earlier:
                    earlier.leave()
            happen(desk, dice)
            feed.publish(desk.events[feed.transcript.event_count :])
            for _ in range(dice.choice([1, 100])):
                tap.writable.set()
                await asyncio.sleep(0)

            if screen.caught_up:
                compared += 1
                view, mirror = feed.view("public"), await gallery.reaching(0)
                assert screen.lines == json.loads(json.dumps(view.lines()))
                # A line whose first words are sealed is sent with no style.
                marks = [m for m in landmarks(view) if not m.text.startswith("[已封存]")]
                assert mirror.landmarks() == marks
                pattern = query_pattern("法美X"[step % 3])
                assert len(await gallery.find(pattern)) == len(find(view, pattern))
        seat.close()
        tap.leave()
        assert compared > 100

    asyncio.run(hear())


def test_only_the_server_can_write_to_a_relay():
    server = ServersChannel(new_key())
    relay, bulletin = RelayChannel(server.key), Bulletin(("stream", 1), Heartbeat([], PASSES))
    signed = server.sign_bulletin(bulletin)
    assert relay.read_bulletin(signed) == bulletin

    shared = Cipher(read_key(server.key, 2 * KEY_SIZE)[:KEY_SIZE], "down")
    by_another_relay = signed[:64] + shared.encrypt(shared.decrypt(signed[64:]))
    by_another_server = ServersChannel(new_key()).sign_bulletin(bulletin)
    for forged in by_another_relay, by_another_server, signed[:-1], signed[:10], b"":
        assert relay.read_bulletin(forged) is None
        assert server.read_request(forged) is None


def greeting(title):
    lines = {"type": "lines", "start": 0, "end": None, "lines": []}
    messages = [Hello("case", "public", title, margin=("1",)), lines]
    return News("case", [msgspec.Raw(msgspec.json.encode(each)) for each in messages])


def test_a_recording_of_the_stream_or_a_stream_with_a_hole_shows_nothing():
    async def hear():
        upstream = Upstream(RelayChannel(ServersChannel(new_key()).key), patience=10)

        def answer(*position):
            return Bulletin(position, Heartbeat([upstream.request().challenge], PASSES))

        def titles_after(*bulletins):
            screen.messages.clear()
            for bulletin in bulletins:
                upstream.take(bulletin)
            return [message["title"] for message in screen.messages if "title" in message]

        screen = Wire()
        titles_after(Bulletin(("old", 1), Heartbeat(["another relay's"], PASSES)))
        assert not upstream.is_current
        recording = [answer("old", 2), Bulletin(("old", 3), greeting("before the seal"))]
        titles_after(recording[0])
        with upstream.feeds["case"].joined(screen, False):
            assert titles_after(recording[1]) == ["before the seal"]
            assert titles_after(Bulletin(("old", 4), greeting("sealed"))) == ["sealed"]
            assert titles_after(*recording) == []
            assert titles_after(answer("old", 6)) == [""]
            assert upstream.request().lacking == ["case"]
            assert titles_after(answer("new", 1), Bulletin(("new", 2), greeting("now"))) == ["now"]
            assert titles_after(*recording) == []

    asyncio.run(hear())


def test_an_agents_key_is_not_taken_for_a_relays(tmp_path):
    (tmp_path / "relay.toml").write_text(
        f'[relay]\nkey = "{new_key()}"\n[broker]\nhost = "127.0.0.1"'
    )
    complaint = fails("relay", "--config", tmp_path / "relay.toml")
    assert "relay.key: that is not a key from `cantosteno pair --relay`" in complaint
