"""What lets a hearing last for months: packed text, snapshots, and work done in turns."""

import asyncio
import pickle
import random
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from support.desk import find, refresh_snapshot
from support.feeds import happen
from support.strokes import GO_ON, WITNESS

from cantosteno.errors import CantostenoError
from cantosteno.exports.making import export_hearing
from cantosteno.exports.request import ExportRequest
from cantosteno.files import replacing
from cantosteno.hearing.commands.configuring import SetPublicFeed
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.globals import rule_for
from cantosteno.record.events import Sealed
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read import contents, provenance
from cantosteno.record.read.search import Found, SearchText, blocks_of, query_pattern
from cantosteno.record.state.marks import marks_of
from cantosteno.record.state.packing import Packed
from cantosteno.record.state.restrictions import Restrictions
from cantosteno.record.store import snapshots
from cantosteno.record.store.log import HearingLog
from cantosteno.record.tokens import ENDLESS, ID_STEP, Token
from cantosteno.relay.relay_feed import RelayFeed
from cantosteno.server.relay_publisher import RelaySubscriber

pytestmark = pytest.mark.usefixtures("tiny_blocks")

keys = st.integers(0, 40)


@given(st.lists(st.tuples(st.sampled_from("+++-cp"), keys, keys), min_size=30, max_size=200))
def test_packed_tokens_read_as_a_sorted_dictionary_would(steps):
    packed, plain, left_behind = Packed(Token, "id", size=2, most_open=2), {}, []
    for step, (what, key, other) in enumerate(steps):
        if what == "+":
            token = Token(key, step, "𨋢")
            assert packed.put(token) == plain.get(key)
            plain[key] = token
        elif what == "-" and key in plain:
            assert packed.pop(key) == plain.pop(key)
        elif what in "cp":
            left_behind.append((packed, list(packed)))
            packed = packed.copy() if what == "c" else pickle.loads(pickle.dumps(packed))
        tokens = [plain[each] for each in sorted(plain)]
        assert (len(packed), packed.get(other)) == (len(plain), plain.get(other))
        assert list(packed.between(key, other)) == [t for t in tokens if key <= t.id < other]
        assert list(packed.backwards(other)) == [t for t in reversed(tokens) if t.id < other]
    assert all(list(original) == tokens for original, tokens in left_behind)


@given(st.lists(st.tuples(keys, keys).map(sorted)), st.tuples(keys, keys).map(sorted))
def test_every_seal_over_a_passage_is_found(extents, passage):
    restrictions = Restrictions()
    for number, (first, last) in enumerate(extents, 1):
        signed = {"number": number, "time": 0, "author": ""}
        restrictions.apply(Sealed(first, last, "public", **signed), 0)
        over = [[a, b] for a, b in extents[:number] if a <= passage[1] and passage[0] <= b]
        assert [[*seal[:2]] for seal in restrictions.seals_over(*passage)] == sorted(over)


@given(st.lists(st.text("ab ", max_size=3), max_size=40), st.sampled_from(["aba", r"(?<!a)b+"]))
def test_a_search_in_windows_finds_what_one_in_a_single_pass_does(texts, wanted):
    tokens = [Token(ID_STEP * place + len(text), 0, text) for place, text in enumerate(texts, 1)]
    owners = [token.id for token in tokens for _ in token.text]
    found = Found([SearchText(tokens[:9]), SearchText(tokens[9:])], re.compile(wanted))
    assert [(match.first, match.last, match.text) for match in found.matches()] == [
        (owners[match.start()], owners[match.end() - 1], match[0])
        for match in re.finditer(wanted, "".join(texts))
    ]


@given(*[st.lists(st.text("ab", max_size=2), min_size=12, max_size=12)] * 2, keys, keys)
def test_a_text_with_a_part_read_again_is_the_text_read_whole(before, after, one, other):
    ids = [ID_STEP * (place - place // 4) + place % 4 // 3 for place in range(12)]
    ids, (start, end) = sorted(set(ids)), sorted(ID_STEP * each // 4 for each in (one, other))
    old, new = (
        [Token(i, 0, t) for i, t in zip(ids, each, strict=False)] for each in (before, after)
    )
    part = [token for token in new if start <= token.id < end]
    whole = sorted([t for t in old if not start <= t.id < end] + part, key=lambda t: t.id)
    assert SearchText(old).with_part(start, end, SearchText(part)).reads_as(SearchText(whole))


@pytest.mark.parametrize("seed", range(4))
def test_one_snapshot_after_another_gives_the_text_and_lines_of_the_log(
    desk, model, tmp_path, seed
):
    dice, path, stored = random.Random(seed), tmp_path / "case.sqlite", 0
    desk.write("{TPAFS}" * 20)
    with closing(HearingLog(path)) as log:
        for turn in range(8):
            for _ in range(30):
                happen(desk, dice)
                if dice.random() < 0.05:
                    desk.write(GO_ON).do(Direct("recess")).write("{TPAFS}" * 9).certify().do(
                        Direct("sitting")
                    )
            log.append(desk.events)
            folded, cached = snapshots.load_hearing(path)
            assert cached == stored
            transcript, layout = folded.history.transcript, PageLayout(desk.transcript)
            assert list(transcript) == list(desk.transcript)
            assert list(folded.history.undo_records) == list(desk.hearing.history.undo_records)
            assert (folded.layout.lines, folded.layout.numbered) == (layout.lines, layout.numbered)
            assert [*map(folded.layout.citation, layout.lines)] == [
                *map(layout.citation, layout.lines)
            ]
            for mark in "paragraph", "unresolved", "chosen":
                assert [*transcript.marks[mark]] == [
                    t.id for t in transcript if mark in marks_of(t)
                ]
            if turn % 3 < 2:
                refresh_snapshot(path)
                stored = len(desk.events)


def test_what_a_killed_snapshot_left_is_removed_by_the_next(desk, tmp_path):
    path = desk.write("答：我見到").save(tmp_path / "case.sqlite")
    dying = (
        "import os, pathlib, sys; from cantosteno.record.store.snapshots import write_snapshot;"
        "os.fsync = os._exit; write_snapshot(pathlib.Path(sys.argv[1]))"
    )
    subprocess.run([sys.executable, "-c", dying, path])
    assert len([*tmp_path.glob(".*")]) == 1
    with replacing(tmp_path / "another.sqlite") as being_created:
        refresh_snapshot(path)
        assert [*tmp_path.glob(".*")] == [being_created]


def test_a_certified_copy_never_comes_from_the_snapshot(desk, tmp_path, monkeypatch):
    path = desk.write("答：我見到").do(Direct("recess")).certify().save(tmp_path / "case.sqlite")
    forged, _ = snapshots.load_hearing(path)
    forged.history.transcript.tokens.put(replace(desk.tokens("我")[0], text="佢"))
    with monkeypatch.context() as patched:
        patched.setattr(snapshots, "_folded_from_checkpoint", lambda _: forged)
        refresh_snapshot(path)
    assert "佢" in [token.text for token in snapshots.load_hearing(path)[0].history.transcript]
    assert "答：我見到" in export_hearing(path, ExportRequest("txt", "bench")).content.decode()


def test_a_draft_from_the_snapshot_is_the_same_and_still_checks_every_hash(desk, tmp_path):
    path = desk.write("問：你見到啲乜嘢？\n" * 9).save(tmp_path / "case.sqlite")
    request = ExportRequest("rtf", "editor", margin="letters")
    from_the_log = export_hearing(path, request)
    refresh_snapshot(path)
    assert export_hearing(path, request) == from_the_log
    with closing(sqlite3.connect(path)) as file:
        file.executescript("DROP TRIGGER no_update; UPDATE events SET body = '' WHERE number = 6")
    with pytest.raises(CantostenoError, match="event 6 is damaged"):
        export_hearing(path, request)


def test_too_many_pages_are_refused_and_an_extract_of_them_is_not(desk, tmp_path):
    path = desk.write("問：好\n" * 30).save(tmp_path / "case.sqlite")
    request = ExportRequest("txt", "bench", most_pages=1)
    with pytest.raises(CantostenoError, match="1 pages at most: choose a day"):
        export_hearing(path, request)
    assert export_hearing(path, request._replace(pages="2")).content.decode().count("問：好") == 5


def test_too_long_a_passage_is_refused_before_it_is_all_read(desk, monkeypatch):
    view, opened = desk.write("問：好\n" * 100).view(), []
    monkeypatch.setattr(provenance, "MOST_EVENTS", 10)
    unpack = Packed._opened
    monkeypatch.setattr(Packed, "_opened", lambda *given: opened.append(given) or unpack(*given))
    with pytest.raises(CantostenoError, match="10 strokes at most"):
        provenance.events_behind(view, desk.hearing.history, 0, ENDLESS)
    assert contents.nearest(view, "doubt", 0, False) is None
    assert len(opened) < 5


@pytest.mark.parametrize("asked", ["search", "contents"])
def test_a_seal_made_while_an_answer_is_being_gathered_is_obeyed(desk, monkeypatch, asked):
    monkeypatch.setattr("cantosteno.server.net.pacing._TURN_SECONDS", -1)
    desk.write(f"{WITNESS}PW1答：好" * 30).settle()

    async def ask():
        feed = desk.feed()
        finder, pattern = feed.finder, query_pattern("PW1")
        asking = (
            finder.find("counsel", pattern) if asked == "search" else finder.landmarks("counsel")
        )
        answer = asyncio.create_task(asking)
        for _ in range(4):
            await asyncio.sleep(0)
        assert not answer.done()
        feed.publish(desk.seal(list(desk.transcript)[:4]).events[-1:])
        assert len(await answer) == len(find(desk.view("counsel"), pattern)) == 29

    asyncio.run(ask())


def test_a_global_finds_what_is_written_while_it_looks(desk, model, monkeypatch):
    monkeypatch.setattr("cantosteno.server.net.pacing._TURN_SECONDS", -1)
    rule = rule_for("法官", "裁判官", False, model.readings)
    desk.write("問：{TPAFS}。" * 30)

    async def look():
        feed = desk.feed()
        looking, written = asyncio.create_task(feed.finder.places("editor", rule)), 30
        while await asyncio.sleep(0) or not looking.done():
            feed.publish(desk.write("{TPAFS}").events[feed.transcript.event_count :])
            written += 1
        assert len({match.first for match in looking.result()[0]}) == written > 60

    asyncio.run(look())


def test_a_relay_gives_the_live_end_before_it_has_the_rest(desk):
    desk.do(SetPublicFeed(True)).write("問：好\n" * 70)

    async def follow():
        gallery = RelayFeed("case")
        (tap := RelaySubscriber("case", gallery.take, is_recap=False)).join(
            desk.reader(desk.feed())
        )
        whole = asyncio.create_task(gallery.reaching(0))
        live_end = (await gallery.reaching(ENDLESS)).stretch(0, ENDLESS)["lines"]
        for _ in range(20):  # Every task that could go on has had its turns.
            await asyncio.sleep(0)
        assert (len(live_end), whole.done()) == (61, False)
        tap.writable.set()
        assert len((await whole).stretch(0, ENDLESS)["lines"]) == 70
        tap.leave()

    asyncio.run(follow())


def test_old_corrections_are_forgotten_alike_live_and_on_reopening(new_desk, monkeypatch):
    monkeypatch.setattr("cantosteno.hearing.learning.lessons._MOST_CORRECTIONS", 3)
    # The counts of the whole text would still know the name.
    monkeypatch.setattr("cantosteno.decoders.sources.case_text.CountedText.put", lambda *_: None)
    desk = new_desk().write("問：禤煒晞。")
    desk.edit(desk.last(4)[:3], "禤煒晞")
    assert new_desk(desk.events).write("問：禤煒晞。").text.endswith("問：禤煒晞。")
    desk.write("答：我見到").edit(desk.last(3), "我見到")
    for each in new_desk(desk.events), desk:
        assert not each.write("問：禤煒晞").text.endswith("問：禤煒晞")


def test_an_index_read_in_parts_while_the_text_changes_finds_what_the_view_shows(desk):
    dice, pattern = random.Random(1), query_pattern("法")
    desk.write("{TPAFS}" * 60).settle()
    feed = desk.feed()
    index, parts = feed.finder._search, 0
    for _ in range(120):
        view = feed.view("counsel")
        parts += index.read_part(view, dice.choice(blocks_of(view)))
        happen(desk, dice)
        feed.publish(desk.events[feed.transcript.event_count :])
    found = asyncio.run(feed.finder.find("counsel", pattern))
    assert [*found.matches()] == [*find(feed.view("counsel"), pattern).matches()]
    assert parts > 10
