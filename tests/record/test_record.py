import sqlite3
from contextlib import closing
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from support.desk import Desk, strokes_for

from cantosteno.decoders.decoder import Decoder
from cantosteno.errors import CantostenoError
from cantosteno.hearing.core import Batch, Received
from cantosteno.lexicon.theory import Theory
from cantosteno.record import events
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.store.log import HearingLog, SaveError
from cantosteno.record.store.reading import read_events
from cantosteno.steno import STANDARD_KEYS, Stroke

SPEECH = strokes_for("問：法官閣下，你當時見到陳先生喺度買定賣P12？\n答：我唔記得。")
COMMANDS = "* * * * -SZ -TD *DZ #A* #*F #S-D #T-D #P-Z #T-Z TR-SDZ -SDZ P-F -FRLG *FRLG E PHAEUL -G"

happenings = st.lists(
    st.one_of(
        st.sampled_from(SPEECH),
        st.sampled_from(SPEECH),
        st.sampled_from([*map(Stroke.parse, COMMANDS.split())]),
        st.frozensets(st.sampled_from([*STANDARD_KEYS, "Fn"]), min_size=1).map(Stroke),
        st.sampled_from(["idle", "gap", "restart", "edit", "seal"]),
    ),
    min_size=10,
    max_size=60,
)


def happen(desk, happening, new_desk):
    text = [token for token in desk.last(3) if token.kind != "gap"]
    match happening:
        case "idle":
            desk.settle()
        case "gap":
            desk.gap()
        case "restart":
            return new_desk(desk.events)
        case "edit" if text:
            desk.edit(text[:1], "𨋢")
        case "seal" if text:
            desk.seal(text)
        case Stroke():
            desk.stroke(happening)
    return desk


@pytest.fixture
def path(tmp_path):
    return tmp_path / "case.sqlite"


@given(happenings)
def test_the_live_text_equals_the_reopened_record(new_desk, tmp_path_factory, happenings):
    desk = new_desk()
    for happening in happenings:
        desk = happen(desk, happening, new_desk)
    path = desk.save(tmp_path_factory.mktemp("record") / "case.sqlite")
    reopened = Transcript(read_events(path))
    assert list(reopened) == list(desk.transcript)
    strokes = [Stroke.of(e.keys) for e in read_events(path) if isinstance(e, events.Stroked)]
    assert strokes == [happening for happening in happenings if isinstance(happening, Stroke)]


@given(happenings)
def test_no_stroke_makes_translation_fail(new_desk, happenings):
    with pytest.MonkeyPatch.context() as patched:
        patched.setattr(
            "cantosteno.hearing.translator.log_fault", lambda _, error: pytest.fail(error)
        )
        desk = new_desk()
        for happening in happenings:
            desk = happen(desk, happening, new_desk)


@given(st.lists(st.sampled_from(SPEECH), max_size=30), st.integers(0, 30))
def test_undo_takes_back_one_stroke_each_time(new_desk, strokes, undone):
    desk, sizes = new_desk(), [0]
    for stroke in strokes:
        desk.stroke(stroke)
        sizes.append(len(desk.transcript.tokens))
    desk.write("{*}" * undone)
    assert len(desk.transcript.tokens) == sizes[max(0, len(strokes) - undone)]


def test_opening_never_decodes_and_records_an_unclean_stop(new_desk, monkeypatch):
    desk = new_desk().write("問：你見到啲乜嘢")
    monkeypatch.delattr(Decoder, "update")
    assert new_desk(desk.events).text == "問：你見到啲乜嘢[紀錄中斷]"
    assert new_desk(desk.events + desk.hearing.stop(0)).text == "問：你見到啲乜嘢"


def test_a_token_keeps_its_strokes_sounds_and_alternatives(desk):
    token = desk.write("發{SUPBG}").settle().last()[0]
    assert desk.events[token.strokes[0] - 1].keys == tuple(sorted(Stroke.parse("SUPBG").keys))
    assert token.sounds == ("sang",)
    assert token.alternatives[0] == "生"
    assert len(token.alternatives) > 1


def test_a_hearing_keeps_the_theory_that_it_began_with(domains, theory):
    moved = Theory(
        theory.source.replace("法官閣下 faat3 gun1 gok3 haa6", "法庭 faat3 ting4"), "new"
    )
    first_day = Desk(domains, theory).write("{TPAFS}")
    second_day = Desk(domains, moved, first_day.events + first_day.hearing.stop(0))
    assert second_day.write("{TPAFS}").text == "法官閣下法官閣下"


def test_a_stroke_sent_twice_counts_once_even_after_a_restart(new_desk):
    desk, stroke = new_desk(), Stroke.parse("TPAFS")
    first, second = (Batch("case", "writer", [Received("a", n, stroke)]) for n in (1, 2))
    desk.events += desk.hearing.ingest(second, 0)
    assert desk.hearing.ingest(second, 0) == []
    again = new_desk(desk.events).hearing
    assert again.ingest(second, 0) == []
    assert again.ingest(first, 0) != []


def test_a_stroke_for_another_hearing_is_refused(desk):
    with pytest.raises(CantostenoError, match="belongs to hearing other"):
        desk.hearing.ingest(Batch("other", "writer", [Received("a", 1, Stroke.parse("TPAFS"))]), 0)


def test_the_record_itself_refuses_a_revision_of_settled_text(desk):
    (token,) = desk.write("見").settle().last()
    change = events.Change(revised=(replace(token, text="建"),))
    with pytest.raises(CantostenoError, match="may not change"):
        desk.transcript.apply(events.Settled(number=9, time=0, author="model", change=change))


@pytest.mark.parametrize("statement", ["DELETE FROM events", "UPDATE events SET body = ''"])
def test_the_file_is_append_only(desk, path, statement):
    desk.save(path)
    with closing(sqlite3.connect(path)) as file, pytest.raises(sqlite3.Error, match="append-only"):
        file.execute(statement)


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        (
            "DROP TRIGGER no_update; UPDATE events SET body = replace(body, '閣', '各')"
            " WHERE number = 3",
            "event 3 has been altered",
        ),
        ("DROP TRIGGER no_delete; DELETE FROM events WHERE number = 3", "event 3 is missing"),
        ("PRAGMA user_version = 3", "has format 3.*upgrade"),
        ("PRAGMA application_id = 7", "not a hearing file"),
    ],
)
def test_a_file_that_is_not_as_we_left_it_is_refused(desk, path, script, complaint):
    desk.write("法官閣下，請問").save(path)
    with closing(sqlite3.connect(path)) as file:
        file.executescript(script)
    with pytest.raises(CantostenoError, match=complaint):
        list(read_events(path))


def test_appending_again_after_a_doubtful_commit_stores_each_event_once(desk, path):
    desk.write("法官閣下，請問")
    with closing(HearingLog(path)) as log:
        log.append(desk.events[:3])
        log.append(desk.events[1:])
        with pytest.raises(SaveError, match="already has another event"):
            log.append([replace(desk.events[-1], author="someone else")])
    assert list(read_events(path)) == desk.events


def test_a_file_has_one_writer_and_is_private(path):
    with closing(HearingLog(path)), pytest.raises(CantostenoError, match="another server"):
        HearingLog(path)
    assert path.stat().st_mode & 0o077 == 0


def test_a_hearing_stored_in_format_1_opens_whole(request, path, new_desk):
    with closing(sqlite3.connect(path)) as file:
        file.executescript((request.path.parents[1] / "data/format-1.sql").read_text("utf-8"))
    stored = list(read_events(path))
    desk = new_desk(stored)
    assert {type(event) for event in stored} == set(get_args(events.Event)) - {
        events.Decided,
        events.Checkpointed,
        events.Recovered,
        *get_args(events.Move),
        *get_args(events.AudioEvent),
    }
    assert desk.text_for("counsel").splitlines()[:2] == [
        "問：法官大人，𨋢口[未譯][紀錄中斷]",
        "答：你[已封存]佢email。好X。",
    ]
    assert desk.text.endswith("陳美齡。\n（不作記錄）\n好\n（上午10時00分聆訊結束）")
    assert desk.transcript.certificates[1].errata[0].was.startswith("答：我見到")
