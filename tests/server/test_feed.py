"""Whatever happens, each viewer ends with its role's text, and is never sent anything else."""

import asyncio
import json
import random
import re
from contextlib import ExitStack, suppress
from typing import get_args

import pytest
from support import strokes
from support.desk import find, strokes_for
from support.feeds import Wire, happen
from support.live import RefusedError
from websockets.exceptions import ConnectionClosed

from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.search import query_pattern
from cantosteno.record.read.views import View
from cantosteno.record.roles import Role

ROLES = get_args(Role)
NAME = re.compile("陳美[玲鈴]")


def secrets_from(role, transcript):
    """The ids that must not show their text, each with what it may show. It uses no view."""
    restrictions, names = transcript.restrictions, set()
    hidden = {token.id for token in transcript if token.off_record and role != "reporter"}
    binding = {"counsel": ["counsel"], "public": ["counsel", "public"]}.get(role, [])
    for first, last, hidden_from, *_ in restrictions.seals.values():
        if hidden_from in binding:
            hidden |= {token.id for token in transcript if first <= token.id <= last}
    if binding and restrictions.orders:
        pieces = [(t.id, c) for t in transcript for c in "|" * bool(t.speaker) + t.text]
        for found in NAME.finditer("".join(character for _, character in pieces)):
            owners = (transcript.tokens[i] for i, _ in pieces[found.start() : found.end()])
            # Where insertions have run out of room, a token has other words besides the name.
            names |= {token.id for token in owners if len(token.text) == 1}
    # A name that a paragraph or a seal cuts is a near miss.
    return dict.fromkeys(names, ("", "X", "□□□")) | dict.fromkeys(hidden, ("",))


def tokens_in(messages):
    stretches = [s for m in messages for s in m.get("stretches", [m] if "lines" in m else [])]
    return [token for s in stretches for line in s["lines"] for token in line["tokens"]]


@pytest.mark.parametrize("seed", range(8))
def test_every_viewer_follows_its_roles_text_and_gets_no_other(
    new_desk, model, seed, monkeypatch, request
):
    if seed % 4 == 0:
        request.getfixturevalue("tiny_blocks")
    monkeypatch.setattr(
        "cantosteno.hearing.translator.log_fault", lambda _, error: pytest.fail(error)
    )
    monkeypatch.setattr("cantosteno.server.feed.audience.LIVE_LINES", 5)
    monkeypatch.setattr("cantosteno.server.feed.audience.OLDER_LINES", 2)
    dice, desk = random.Random(seed), new_desk(public=True, margin="letters")
    desk.write("{TPAFS}" * 20).do(Direct("sitting", new_day=True))

    async def hear():
        feed = desk.feed()
        connections, screens = {role: ExitStack() for role in ROLES}, {}
        for step in range(250):
            for role in ROLES if not step else dice.sample(ROLES, dice.random() < 0.1):
                connections[role].close()
                screens[role] = Wire()
                connections[role].enter_context(feed.joined(screens[role], role, True))
            for screen in screens.values():
                screen.messages.clear()
            happen(desk, dice)
            feed.publish(desk.events[feed.transcript.event_count :])
            await asyncio.sleep(0)

            layout = PageLayout(desk.transcript)
            assert (feed.layout.lines, feed.layout.numbered) == (layout.lines, layout.numbered)
            for role, screen in screens.items():
                hidden = secrets_from(role, desk.transcript)
                for token in tokens_in(screen.messages) + screen.tokens:
                    assert token["id"] not in hidden or token["text"] in hidden[token["id"]]
                    if desk.transcript.restrictions.orders and role in ("counsel", "public"):
                        assert not NAME.search(token["text"])
                if screen.caught_up and (step % 5 == 4 or role == ROLES[seed % 6]):
                    view = View(layout, role, feed.released_to(role))
                    assert screen.lines == json.loads(json.dumps(view.lines()))
                    pattern = query_pattern("法美X"[step % 3])
                    found = await feed.finder.find(role, pattern)
                    assert [*found.matches()] == [*find(view, pattern).matches()]
        for connection in connections.values():
            connection.close()

    asyncio.run(hear())


def test_an_edit_that_completes_a_name_withdraws_its_start_from_the_line_before(desk):
    desk.do(Anonymise("陳美玲", "X")).write("答：好")
    desk.edit(desk.last(), "甲" * 27 + "陳大文。")

    async def hear():
        feed, screen = desk.feed(), Wire()
        with feed.joined(screen, "counsel", True):
            assert screen.text.endswith("甲陳大文。")
            feed.publish(desk.edit(desk.tokens("大文"), "美鈴").events[-1:])
            assert screen.text.endswith("甲X。")

    asyncio.run(hear())


def test_the_same_holds_over_real_sockets_and_a_restart(new_court):
    court = new_court(extra="[hearing]\npublic = true").start()
    dice, reporter, bench = random.Random(0), court.api("reporter"), court.api("bench")
    viewers = {role: court.viewer(role) for role in ROLES}
    restricted = [viewers["counsel"], viewers["public"]]
    bench("POST", "orders", {"name": "陳美玲"})
    # Q is written only under a seal, Z only off the record, and 美 only in the name.
    passages = ["法官閣下，", "問：", "答：{TPAFS}。", "好{*}", "，{KHUPB/PHEF/HREUPBG}，"]
    passages += [
        f"{strokes.SEAL}QQ{{*}}{strokes.END_SEAL}",
        f"{strokes.OFF_RECORD}Z{strokes.ON_RECORD}",
    ]
    for step in range(150):
        keys = [sorted(stroke.keys) for stroke in strokes_for(dice.choice(passages))]
        reporter("POST", "strokes", {"epoch": f"{step:08}", "first": 1, "strokes": keys})
        with suppress(RefusedError, IndexError):
            match dice.randrange(12):
                case 0 | 1:
                    typing = reporter.passage("閣下") | {"text": dice.choice(["", "大人" * 20])}
                    reporter("POST", "edits", typing)
                case 2:
                    passage = reporter.passage("法官")
                    bench("POST", "seals", {"first": passage["first"], "last": passage["last"]})
                case 3:
                    wanted = {"by": "sound", "find": "陳美玲", "replacement": "陳美鈴"}
                    preview = reporter("POST", "globals/preview", wanted)
                    places = [place["first"] for place in preview["places"]]
                    reporter(
                        "POST", "globals", wanted | {"places": places, "seen": preview["seen"]}
                    )
                case 4:
                    role = dice.choice(ROLES)
                    viewers[role] = court.viewer(role)
                    restricted += [viewers[role]] * (role in ("counsel", "public"))
        if step == 100:
            court.stop()
            viewers = {role: court.start().viewer(role) for role in ROLES[:1]}
            viewers |= {role: court.viewer(role) for role in ROLES[1:]}
            restricted += [viewers["counsel"], viewers["public"]]
    reporter("PUT", "state", {"state": "closed"})

    layout = PageLayout(court.transcript())
    for role, viewer in viewers.items():
        lines = json.loads(json.dumps(View(layout, role).lines()))
        viewer.until(lambda viewer, lines=lines: viewer.lines == lines)
    assert all(secret in viewers["reporter"].text for secret in "QZ美")
    court.stop()
    for viewer in restricted:
        with suppress(ConnectionClosed):
            viewer.until(lambda _: False)
        assert not re.search("[QZ美玲鈴]|strokes|sounds|alternatives", str(viewer.messages))
