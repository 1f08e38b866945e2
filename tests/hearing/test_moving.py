"""Inserted words get other ids to make room, and nobody can tell."""

import asyncio
import json
import random

import pytest
from support import strokes
from support.desk import Desk, selection, strokes_for
from support.feeds import Wire
from support.session import until

from cantosteno.errors import CantostenoError
from cantosteno.exports.making import export_hearing
from cantosteno.exports.request import ExportRequest
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import Define, PutOnRecord, TypeOver
from cantosteno.hearing.commands.paragraphs import InsertParagraphs, Paragraph, SetHeading
from cantosteno.hearing.commands.recovering import FillGap
from cantosteno.hearing.commands.renaming import RenameSpeaker
from cantosteno.hearing.commands.restricting import DecideHold, Lift, SealPassage
from cantosteno.hearing.commands.retranslating import Retranslate
from cantosteno.hearing.inserting.moving import moves_for
from cantosteno.record.events import Moved
from cantosteno.record.read import provenance
from cantosteno.record.read.delay import Release
from cantosteno.record.read.views import View
from cantosteno.record.tokens import ENDLESS, ID_STEP
from cantosteno.relay.relay_feed import RelayFeed
from cantosteno.server.feed.client_messages import LinesWanted
from cantosteno.server.relay_publisher import RelaySubscriber

LONG = "長" * 1500  # more than fits between two typed characters
ROLES = "reporter", "editor", "counsel", "public"


@pytest.fixture
def typed(new_desk):
    desk = new_desk(public=True).write("答：我知道。").settle()
    return desk.edit(desk.tokens("我"), "我甲乙丙丁戊")


def crowd(desk):
    """It moves the words beside 乙, and leaves the text as it was."""
    count = len(desk.transcript.new_ids)
    desk.edit(desk.tokens("乙"), "乙" + LONG).undo()
    assert len(desk.transcript.new_ids) > count
    return desk


def test_a_selection_from_before_a_move_is_neither_lost_nor_in_conflict(typed):
    seen = selection(typed.tokens("丙丁"), seen=typed.transcript.event_count)
    assert crowd(typed).do(TypeOver(seen, "子丑")).text == "答：我甲乙子丑戊知道。"


def test_a_refused_edit_moves_nothing(typed):
    stale = selection(typed.tokens("乙"), seen=1)
    count = typed.transcript.event_count
    with pytest.raises(CantostenoError, match="someone else"):
        typed.do(TypeOver(stale, "乙" + LONG))
    assert (typed.transcript.event_count, typed.transcript.new_ids) == (count, {})


def test_a_later_seal_hides_moved_words_in_a_certified_revision(typed, tmp_path):
    typed.do(Direct("recess")).certify()
    crowd(typed).seal(typed.tokens("丙丁"))
    path = typed.stop().save(tmp_path / "case.sqlite")
    text = json.loads(export_hearing(path, ExportRequest("json", "counsel", revision=1)).content)
    assert {*"甲乙丙丁戊"} & {*str(text)} == {*"甲乙戊"}


def test_a_seal_after_a_move_takes_effect_while_the_disk_fails(typed):
    feed, count = typed.feed(), len(typed.events)
    crowd(typed).seal(typed.tokens("丙丁"))
    feed.withdraw_for(typed.events[count:])
    assert not {*"丙丁"} & {token.text for token in feed.view("counsel").tokens(0, ENDLESS)}


@pytest.mark.parametrize("is_sealed_first", [True, False])
def test_counsel_can_follow_words_that_they_may_have_noted_into_a_seal(typed, is_sealed_first):
    noted = typed.tokens("丙")
    crowd(typed.seal(noted)) if is_sealed_first else crowd(typed).seal(noted)
    assert dict(typed.view("counsel").moved())[noted[0].id] == typed.tokens("丙")[0].id


def test_a_role_is_told_nothing_of_words_that_were_sealed_as_they_were_written(desk):
    desk.write(f"答：好{strokes.SEAL}我知道。").settle().edit(desk.tokens("我"), "我甲乙丙")
    assert crowd(desk).view("bench").moved()
    assert not desk.view("counsel").moved()


def test_an_entry_made_from_words_that_move_and_are_then_sealed_writes_no_open_text(typed):
    typed.do(Define("KAT/KAT", "丙丁", selection(typed.tokens("丙丁"))))
    crowd(typed).seal(typed.tokens("丙丁")).write("{KAT/KAT}").settle()
    assert not {*"丙丁"} & {*typed.text_for("counsel")}


def recovering(desk, text):
    gap = next(token.id for token in desk.transcript if token.kind == "gap")
    return FillGap(gap, tuple(stroke.keys for stroke in strokes_for(text)))


def test_a_preview_that_needs_room_names_only_ids_and_events_that_exist(desk):
    desk.write("答：我").gap().write("知道。").settle()
    desk.do(recovering(desk, "真係{KAT/KAT}唔" * 3), "reporter").do(Define("KAT/KAT", LONG[:500]))
    whole = Retranslate(selection([*desk.transcript]))
    places, seen = desk.hearing.preview("reporter", whole, whole.describe, 0)
    assert seen == desk.transcript.event_count
    ticked = tuple((place.first, place.now) for place in places)
    assert desk.do(Retranslate(whole.selection, ticked), "reporter").text.count("長") == 1500
    assert desk.transcript.new_ids


@pytest.mark.parametrize("is_sealed_first", [True, False])
def test_a_certified_copy_s_strokes_have_today_s_seals(desk, tmp_path, is_sealed_first):
    desk.write("答：我").gap().write("知道。").settle()
    desk.do(recovering(desk, "1，2，3"), "reporter")
    if is_sealed_first:
        desk.seal(desk.tokens("2"))
    desk.do(Direct("recess")).certify()
    if not is_sealed_first:
        desk.seal(desk.tokens("2"))
    request = ExportRequest("rtf", "editor")
    before = export_hearing(desk.save(tmp_path / "before.sqlite"), request).content
    desk.edit(desk.tokens("2"), "2" + LONG).undo()
    assert desk.transcript.new_ids
    assert b"implied" in before
    assert export_hearing(desk.save(tmp_path / "after.sqlite"), request).content == before


def test_counsel_are_told_of_a_move_once_a_hold_over_it_has_ended(desk):
    desk.write("答：好").gap().write("我知道。").settle().edit(desk.tokens("我"), "我甲乙丙")
    feed, screen = crowd(desk).feed(), Wire()

    async def watch():
        with feed.joined(screen, "counsel", False):
            assert "moved" not in screen.hello
            feed.publish(desk.do(DecideHold("go-on")).events[-1:])

    asyncio.run(watch())
    assert dict(screen.hello.get("moved", ())) == desk.transcript.new_ids


def test_a_relay_finds_a_line_by_an_id_that_has_been_given_up(typed):
    (old,) = typed.tokens("丙")
    typed.edit(typed.tokens("乙"), "乙" + LONG)

    async def ask():
        relay = RelayFeed("case")
        tap = RelaySubscriber("case", relay.take, is_recap=False)
        tap.join(typed.reader(typed.feed(), "counsel"))
        tap.writable.set()
        await relay.reaching(0)
        answer = await relay.lines(LinesWanted(at=old.id, before=0, after=1))
        tap.leave()
        return answer.lines

    assert "丙" in str(asyncio.run(ask()))


@pytest.mark.parametrize("is_relayed", [False, True])
def test_no_message_grows_with_the_number_of_moves(typed, is_relayed):
    for _ in range(2):
        typed.edit(typed.tokens("乙"), "乙" + LONG).edit(typed.tokens("長"), "長" + LONG)
    for move in [*moves_for(typed.transcript, {typed.tokens("乙")[0].id: 40_000})]:
        typed.events += typed.hearing._record(move, 0)
    every, screen = typed.transcript.new_ids, Wire()
    assert len(every) > 4000

    async def follow():
        reader = typed.reader(typed.feed(), "counsel")
        if is_relayed:
            tap = RelaySubscriber("case", (relay := RelayFeed("case")).take, is_recap=False)
            tap.join(reader)
            reader = relay
        with reader.joined(screen, True):
            await until(lambda: (is_relayed and tap.writable.set()) or screen.caught_up)
            return await reader.moves(min(every) + 1)

    assert asyncio.run(follow()).moved == [min(every.items())]
    told = [message.get("moved", ()) for message in screen.messages]
    assert max(map(len, told)) <= 1000
    assert sorted(tuple(pair) for pairs in told for pair in pairs) == sorted(every.items())


def move_some(desk, chance):
    ids = [token.id for token in desk.transcript if token.id % ID_STEP]
    crowded = {each: chance.choice([1, 300]) for each in chance.sample(ids, min(2, len(ids)))}
    for move in [*moves_for(desk.transcript, crowded)]:
        desk.events += desk.hearing._record(move, desk.time)


def something_to_do(chance, length):
    """It is given the tokens that are written, and the numbers of the edits so far."""
    at, size, back = chance.randrange(length), chance.randint(1, 4), chance.randint(1, 4)
    words = "".join(chance.choices("甲乙丙丁戊", k=chance.choice([0, 2, 5, 35])))
    find, role = chance.choice(["甲乙", "丙丁", "知道"]), chance.choice(["reporter", "editor"])
    said = chance.choice(["知道", "{*}", "{*/*}", strokes.OFF_RECORD, strokes.ON_RECORD * 2])

    def on(make):
        return lambda desk, tokens, _: desk.do(make(selection(tokens[at : at + size])), role)

    def certify(desk, *_):
        desk.do(Direct("recess")).certify().do(Direct("sitting"))

    def lift(desk, *_):
        desk.do(Lift(min(desk.transcript.restrictions.seals, default=1)))

    return chance.choice(
        [
            *[on(lambda chosen: TypeOver(chosen, words))] * 3,
            *[on(lambda chosen: InsertParagraphs(chosen, (Paragraph(words, "官"),), size > 3))] * 2,
            *[lambda desk, _, edits: desk.undo([1, *edits][-back:][0], role)] * 3,
            on(lambda chosen: SetHeading(chosen, "note")),
            on(lambda chosen: SealPassage(chosen.first, chosen.last)),
            on(lambda chosen: RenameSpeaker("官", "法官", chosen.first, chosen.last)),
            on(PutOnRecord),
            lambda desk, *_: desk.replace_all(find, find[0] + "子丑寅"),
            lambda desk, *_: desk.write(said).settle(),
            certify,
            lift,
        ]
    )


def as_read(desk, layout):
    def lines(view):
        return [
            (line.get("page"), line.get("line"), [t["text"] for t in line["tokens"]])
            for line in view.lines()
        ]

    history, editor = desk.hearing.history, View(layout, "editor")
    edits = provenance.edits(editor, history, 1, desk.transcript.written_through, desk.events)
    delayed = View(layout, "public", Release(ENDLESS, 0))
    return (
        [lines(view) for view in (*(View(layout, role) for role in ROLES), delayed)],
        [(each["was"], each["now"], each["kind"]) for each in edits],
        [(e.was, e.now) for each in layout.transcript.certificates for e in each.errata],
        bool(editor.certificate()),
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_hearing_whose_words_keep_moving_reads_like_one_whose_words_stay(
    new_desk, domains, theory, seed
):
    chance = random.Random(seed)
    desks = [new_desk(public=True).write("問：你知道？\n答：我知道。").settle() for _ in range(2)]
    feeds, screen = [desk.feed() for desk in desks], Wire()

    async def hear():
        for step in range(70):
            written = [[t for t in desk.transcript if t.text] for desk in desks]
            act, results = something_to_do(chance, len(written[0]) or 1), []
            if step % 25 == 24:
                desks[:] = [Desk(domains, theory, d.stop().events, public=True) for d in desks]
            desks[0].time = desks[1].time = 60_000 * (step + 1)
            move_some(desks[1], chance)
            for desk, feed, tokens in zip(desks, feeds, written, strict=True):
                refusal = None
                try:
                    act(desk, tokens, [edit.number for edit in desk.hearing.history.edits])
                except CantostenoError as error:
                    refusal = error.code
                feed.publish(desk.events[feed.transcript.event_count :])
                results.append((refusal, as_read(desk, feed.layout)))
            assert results[0] == results[1]
            assert feeds[1].layout.lines == desks[1].view().layout.lines
        await asyncio.sleep(0)

    async def watch():
        with feeds[1].joined(screen, "counsel", True):
            await hear()
            await until(lambda: screen.text == desks[1].text_for("counsel"))

    asyncio.run(watch())
    assert sum(isinstance(event, Moved) for event in desks[1].events) > 30
