"""Stroke by stroke, the feed and a relay show the same of two hearings with other hidden words."""

import asyncio
import json
import random
from contextlib import ExitStack

import pytest
from support.desk import strokes_for
from support.feeds import Wire
from support.strokes import END_SEAL, OFF_RECORD, ON_RECORD, SEAL, WITNESS, at

from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.relay.relay_feed import RelayFeed
from cantosteno.server.relay_publisher import RelaySubscriber

OPEN = [*"我住喺 佢話 唔係 之後就走咗 事 譚 ， 。 問： 答： P12 {-FRLG/PHR}".split(), WITNESS]
HIDDEN = "我你佢住喺觀塘屯門偷錢打人紅色車時樹買賣刀槍詩思朋友銀行惠貞"


def strokes_of(seed, twin):
    dice, secrets = random.Random(seed), random.Random(f"{seed} {twin}")
    for _ in range(30):
        pieces = [dice.choice(OPEN)]
        if dice.random() < 0.3:
            begin, end = dice.choice([(SEAL, END_SEAL), (OFF_RECORD, ON_RECORD)])
            pieces = [begin, *secrets.choices(HIDDEN, k=dice.randint(1, 6)), end]
        yield from (stroke for piece in pieces for stroke in strokes_for(piece))


async def screens_at_each_stroke(desk, strokes):
    desk.time = at("2027-03-01 10:00")
    feed, relay, shown = desk.feed(), RelayFeed("case"), []
    screens = counsel, public, relayed = Wire(), Wire(), Wire()
    with ExitStack() as seats:
        seats.enter_context(feed.joined(counsel, "counsel", False))
        seats.enter_context(feed.joined(public, "public", False))
        seats.enter_context(relay.joined(relayed, False))
        seats.enter_context(
            feed.joined(RelaySubscriber("case", relay.take, False), "public", False)
        )
        for stroke in strokes:
            feed.publish(desk.stroke(stroke).events[feed.transcript.event_count :])
            shown.append(json.dumps([(each.hello, each.status, each.lines) for each in screens]))
    assert relayed.text == public.text != desk.text_for("bench")
    assert "已封存" in relayed.text
    return shown


@pytest.mark.parametrize("has_order", [False, True])
@pytest.mark.parametrize("seed", range(2))
def test_no_flag_or_pause_depends_on_hidden_words(new_desk, seed, has_order):
    desks = [new_desk(public=True) for _ in range(2)]
    for desk in desks if has_order else ():
        desk.do(Anonymise("譚惠貞", "X"))
    one, other = (
        asyncio.run(screens_at_each_stroke(desk, strokes_of(seed, twin)))
        for twin, desk in enumerate(desks)
    )
    assert one == other
