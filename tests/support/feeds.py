"""Random happenings in a hearing, and a subscriber that follows them."""

import asyncio
import json
from contextlib import suppress

import pytest
from websockets.frames import Frame
from websockets.streams import StreamReader

from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.configuring import SetPublicFeed
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import PutOnRecord, SetParagraph, TypeOver
from cantosteno.hearing.commands.replacing import UndoEdit
from cantosteno.hearing.commands.restricting import Anonymise, DecideHold, Lift
from support import strokes
from support.desk import selection
from support.screen import Screen

SPEECH = [
    *["法官閣下，", "我見到佢行過馬路，跟住就上咗車。", "P12(a) ", "「好」", "{TPAFS}" * 9] * 3,
    *[
        "問：",
        "答：",
        "{P-F}",
        "{#KWRUPZ}",
        strokes.WITNESS,
        "{STKPWHRAOEUFRPB}",
        "{-SZ}",
        "{#T-D}",
    ],
    *["{*}", "{*}", "{*/*/*}", "{*}" * 12, "{KHUPB/PHEF/HREUPBG}", "{KHUPB/PHEF}", "{HREUPBG}"] * 2,
    *[strokes.SEAL, strokes.SEAL_PARAGRAPH, strokes.SEAL_FROM_PUBLIC, *[strokes.END_SEAL] * 6],
    *[strokes.OFF_RECORD, strokes.RECESS, *[strokes.ON_RECORD] * 8],
]
TYPING = ["", "𨋢", "陳美鈴", "陳美", "補充" * 30, "。」"]


class Wire(Screen):
    """A subscriber that reads the frames which a socket would be given."""

    def __init__(self):
        super().__init__()
        self.writable = asyncio.Event()
        self.writable.set()

    def deliver(self, parcel):
        reader = StreamReader()
        reader.feed_data(parcel.framed)
        while reader.buffer:
            with pytest.raises(StopIteration) as parsed:
                next(Frame.parse(reader.read_exact, mask=False))
            self.take(json.loads(parsed.value.value.data))


def happen(desk, dice):
    tokens = list(desk.transcript)
    start = dice.randrange(len(tokens))
    some = tokens[start : start + dice.choice([1, 1, 3, 40])]
    chosen = selection(some)

    wanted = dice.choice([("法官", "裁判官", False), ("can mei ling", "陳美玲", True)])
    restrictions = desk.transcript.restrictions
    edits = [edit.number for edit in desk.hearing.history.edits]
    happenings = {
        lambda: desk.write(dice.choice(SPEECH)): 60,
        desk.settle: 6,
        desk.gap: 1,
        lambda: desk.do(TypeOver(chosen, dice.choice(TYPING)), "reporter"): 12,
        lambda: desk.do(SetParagraph(chosen, dice.choice(["", "官", None])), "reporter"): 6,
        lambda: desk.do(PutOnRecord(chosen), "reporter"): 2,
        lambda: desk.do(UndoEdit(dice.choice([0, *edits]))): 4,
        lambda: desk.replace_all(*wanted, role="reporter"): 1,
        lambda: desk.do(DecideHold(dice.choice(["go-on", "go-on", "seal"]))): 8,
        lambda: desk.seal(some, dice.choice(["public", "counsel"])): 1,
        lambda: desk.do(Anonymise("陳美玲", "X")): 1,
        lambda: desk.do(Lift(dice.choice([0, *restrictions.seals, *restrictions.orders]))): 1,
        lambda: desk.do(Direct("sitting", new_day=True)): 2,
        lambda: desk.do(Direct("recess")).certify().do(Direct("sitting")): 0.5,
        lambda: desk.do(SetPublicFeed(dice.random() < 0.8)): 0.5,
    }
    with suppress(CantostenoError):
        dice.choices(list(happenings), happenings.values())[0]()
