"""Which times each role may hear."""

import pickle
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.desk import selection, strokes_for
from support.strokes import GO_ON, OFF_RECORD, ON_RECORD, at

from cantosteno.audio.audible import Audible
from cantosteno.audio.periods import united, within, without
from cantosteno.errors import CantostenoError, ForbiddenError
from cantosteno.hearing.commands import audio
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import CheckGap, PutOnRecord
from cantosteno.hearing.commands.recovering import FillGap
from cantosteno.hearing.commands.restricting import DecideHold
from cantosteno.hearing.core import Action
from cantosteno.record.events import AudioAttached, AudioPieceStored, Origin
from cantosteno.record.store.snapshots import read_snapshot, write_snapshot
from cantosteno.record.tokens import ENDLESS

START = at("2027-03-01 10:00")


class Sitting:
    """Its times are in seconds from the start. A hundred of them are attached."""

    def __init__(self, desk, is_attached=True):
        self.desk = desk
        self.at(0).write("問：你好。")
        if is_attached:
            self.attach(0, 100)

    def at(self, seconds):
        self.desk.time = START + round(seconds * 1000)
        return self.desk

    def attach(self, start, seconds, is_rough=False):
        file = AudioAttached("file", START + start * 1000, seconds * 1000, 1, "", "", "", is_rough)
        self.desk.do(audio.AttachRecording(file))

    def pause(self, start, end, state="off-record"):
        self.at(start).do(Direct(state))
        self.at(end).do(Direct("sitting"))

    def record(self, start, end):
        for count, second in enumerate(range(start, end)):
            piece = AudioPieceStored(f"take-{start}", START + second * 1000, 1000, count, 1, "")
            origin, time = Origin("audio", piece.recording, count + 1), piece.start + 1000
            action = Action(origin, "reporter", "reporter", time)
            self.desk.events += self.desk.hearing.execute(action, audio.AddPiece(piece))

    def audible(self, role="editor", until=ENDLESS):
        return Audible(self.desk.view(role), self.desk.hearing.history.timeline, until)

    def heard(self, *arguments):
        audible = self.audible(*arguments)
        return seconds_of(united(p for r in audible.recordings() for p in audible.periods_of(r)))

    def align(self, *words, role="editor"):
        anchors = (audio.Anchor(self.desk.tokens(w)[0].id, round(s * 1000)) for w, s in words)
        self.desk.do(audio.AlignRecording("file", tuple(anchors)), role)


def seconds_of(periods):
    return [((start - START) / 1000, (end - START) / 1000) for start, end, *_ in periods]


@pytest.fixture
def sitting(new_desk):
    return Sitting(new_desk(started=START))


@pytest.fixture
def live(new_desk):
    sitting = Sitting(new_desk(started=START), is_attached=False)
    sitting.desk.do(audio.SwitchRecording(True))
    return sitting


PERIODS = st.lists(st.tuples(st.integers(0, 30), st.integers(1, 8))).map(
    lambda pairs: [(start, start + length) for start, length in pairs]
)


@given(PERIODS, PERIODS, st.integers(0, 40), st.integers(0, 40))
def test_periods_behave_as_sets_of_times(some, others, low, high):
    def times(periods):
        return [time for period in periods for time in range(*period)]

    assert times(united(some)) == sorted({*times(some)})
    assert times(without(united(some), united(others))) == sorted({*times(some)} - {*times(others)})
    assert times(within(united(some), (low, high))) == sorted({*times(some)} & {*range(low, high)})


def test_each_pause_is_silent_with_the_lag_around_it_for_all_but_the_reporter(sitting):
    sitting.pause(20, 30)
    sitting.pause(50, 60, "recess")
    sitting.at(90).do(Direct("closed"))
    for role in "admin", "editor", "bench":
        assert sitting.heard(role) == [(0, 18.25), (31.75, 48.25), (61.75, 88.25)]
    assert sitting.heard("reporter") == [(0, 100)]
    for role in "counsel", "public":
        with pytest.raises(ForbiddenError):
            sitting.audible(role)


def test_no_range_however_it_is_cut_reaches_into_a_pause(sitting):
    sitting.pause(20, 30)
    sitting.pause(32, 32)
    audible, allowed = sitting.audible(), [(START, START + 18_250), (START + 33_751, ENDLESS)]
    edges = [
        START + at + by for at in (18_250, 20_000, 30_000, 32_000, 33_751) for by in (-1, 0, 1)
    ]
    for bounds in combinations(edges, 2):
        assert [cut[:2] for cut in audible.cuts(Path("case"), bounds)] == within(allowed, bounds)


def test_a_late_stroke_silences_what_had_been_audible(sitting):
    cuts = sitting.audible().cuts(Path("case.sqlite"), (START, START + 50_000))
    assert sitting.audible().allows(cuts)
    sitting.at(60).write(OFF_RECORD, written=START + 20_000, source="agent")
    sitting.desk.write(ON_RECORD, written=START + 30_000, source="agent")
    assert sitting.heard() == [(0, 18.25), (31.75, 100)]
    assert not sitting.audible().allows(cuts)


@pytest.mark.parametrize(
    "backlog", [f"{OFF_RECORD}唔好記{ON_RECORD}好", f"{ON_RECORD}好"], ids=["both", "resuming"]
)
def test_a_pause_in_a_backlog_with_no_times_silences_all_of_it(sitting, backlog):
    if OFF_RECORD not in backlog:
        sitting.at(10).write(OFF_RECORD, source="agent")
    sitting.at(60).write(backlog, written=(START + 10_500, START + 60_000), source="agent")
    [(_, end), (start, _)] = sitting.heard()
    assert (end < 9, start) == (True, 61.75)


def test_undoing_a_resumption_silences_the_time_since(sitting):
    sitting.at(20).write(OFF_RECORD)
    sitting.at(30).write(ON_RECORD)
    sitting.at(45).write("{*}")
    sitting.at(50).write(ON_RECORD)
    assert sitting.heard() == [(0, 18.25), (51.75, 100)]


def test_sound_goes_on_and_off_the_record_with_its_text(sitting):
    sitting.at(10).write(OFF_RECORD)
    for second, word in enumerate("一二三四五六七八九十"):
        sitting.at(20 + 2 * second).write(word)
    sitting.at(60).write(ON_RECORD)
    desk, before = sitting.desk, sitting.heard()
    words = [token for token in desk.transcript if token.off_record and token.text]
    desk.do(PutOnRecord(selection(words[:4])), "reporter")
    desk.do(PutOnRecord(selection(words[5:])), "reporter")  # One word between them stays off.
    assert sitting.heard() == [(0, 8.25), (21.75, 24.25), (31.75, 36.25), (61.75, 100)]
    desk.undo(role="reporter")
    assert sitting.heard() == [before[0], (21.75, 24.25), before[1]]


def test_only_the_reporter_can_narrow_the_silence_by_changing_the_lag(sitting):
    sitting.pause(20, 30)
    sitting.desk.do(audio.SetLag(4000))
    for role in "editor", "admin":
        sitting.desk.do(audio.SetLag(0), role)
        assert sitting.heard() == [(0, 15.75), (34.25, 100)]
    sitting.desk.do(audio.SetLag(0), "reporter")
    assert sitting.heard() == [(0, 18.75), (31.25, 100)]


def test_moving_a_recording_uncovers_nothing_until_the_reporter_confirms_it(sitting):
    sitting.pause(20, 30)
    sitting.at(61.5).write("法官")
    sitting.align(("法", 20))  # Its seconds 20 to 30 now lie over 60 to 70.
    assert sitting.heard() == [(40, 58.25), (71.75, 140)]
    with pytest.raises(ForbiddenError, match="only the reporter"):
        sitting.align(role="admin")
    sitting.align(role="reporter")
    assert sitting.heard() == [(40, 140)]


def test_a_rough_start_withholds_all_that_it_could_uncover_until_it_is_confirmed(live):
    live.at(101.5).write("法官")
    live.at(1000)
    live.attach(30, 900, is_rough=True)  # It really began at 0.
    assert live.heard("bench") == [(30, 930)]  # Nothing is off the record yet.
    live.at(1000).write(OFF_RECORD, written=START + 400_000, source="agent")
    live.desk.write(ON_RECORD, written=START + 500_000, source="agent")
    assert live.heard("editor") == [(30, 278.25), (621.75, 930)]
    assert (live.heard("bench"), live.heard("reporter")) == ([], [(30, 930)])
    live.align(("法", 100))
    assert live.heard("bench") == live.heard("editor") == [(0, 248.25), (621.75, 900)]
    live.align(role="reporter")
    assert live.heard("bench") == live.heard("editor") == [(0, 398.25), (501.75, 900)]


@pytest.mark.parametrize("start", [-110, 30, 110])
@pytest.mark.parametrize("position", [0, 60, 300, 890])
def test_a_rough_start_and_a_wrong_lining_up_together_uncover_nothing(live, start, position):
    live.at(101.5).write("法官")
    live.pause(400, 410)
    live.at(1000)
    live.attach(start, 900, is_rough=True)  # It really began at 0, and the word is at 100.
    live.align(("法", position))
    pause = 500 - position, 510 - position  # where its sound now lies
    assert not within(live.heard("editor"), pause)


def test_a_rough_file_neither_covers_the_live_recording_nor_fills_its_holes(live):
    live.record(0, 10)
    live.at(20).do(audio.SwitchRecording(False))
    live.attach(5, 15, is_rough=True)
    cuts = live.audible("reporter").cuts(Path("case.sqlite"), (START, START + 20_000))
    assert seconds_of(cuts) == [(0, 10), (10, 20)]
    assert seconds_of(live.audible().holes(START + 99_000)) == [(10, 20)]


@pytest.mark.parametrize("start", [-START // 1000, -8 * 3600, 8 * 3600])
def test_a_file_that_is_placed_outside_a_hearing_with_a_pause_waits_for_the_reporter(live, start):
    live.at(11.5).write("法官")
    live.attach(start, 100)
    assert live.heard() == [(start, start + 100)]
    live.pause(20, 30)
    assert live.heard() == []
    live.align(("法", 10))
    assert live.heard() == []
    live.align(role="reporter")
    assert live.heard() == [(0, 18.25), (31.75, 100)]


def test_a_second_word_corrects_drift(sitting):
    sitting.at(11.5).write("法官")
    sitting.at(92.3).write("證人")
    sitting.align(("法", 5), ("證", 85))
    start, rate = sitting.desk.transcript.audio.recordings["file"].alignment
    assert (start - START, rate) == (4950, 1.01)
    for words, refusal in (
        ([("法", 5), ("證", 45)], "speed changed"),
        ([("法", 5), ("法", 5)], "speed changed"),
        ([("法", 101)], "past the recording's end"),
    ):
        with pytest.raises(CantostenoError, match=refusal):
            sitting.align(*words)


def test_the_live_end_waits_until_the_reporter_could_have_gone_off_the_record(live):
    live.record(0, 20)
    assert live.heard("reporter") == [(0, 20)]
    assert live.heard("editor", START + 99_000) == [(0, 18.25)]
    live.at(21).write("好", written=START + 10_000, source="agent")
    assert live.heard("editor", 0) == [(0, 8.25)]  # The writer is out of touch.
    live.at(30).do(Direct("recess"))
    assert live.heard("editor", 0) == [(0, 20)]


def test_holes_are_where_it_sat_with_recording_on_and_no_sound(live):
    live.record(0, 10)
    live.record(13, 20)
    live.pause(20, 30)
    live.record(30, 40)
    assert seconds_of(live.audible().holes(START + 42_000)) == [(10, 13)]
    live.at(45).do(audio.SwitchRecording(False))
    assert seconds_of(live.audible().holes(START + 99_000)) == [(10, 13), (40, 45)]


def test_an_attached_file_is_heard_before_the_live_recording(live):
    live.record(0, 30)
    live.at(40)
    live.attach(5, 10)
    cuts = live.audible().cuts(Path("case.sqlite"), (START, START + 20_000))
    assert seconds_of(cuts) == [(0, 5), (5, 15), (15, 20)]
    assert [Path(cut.file).stem for cut in cuts] == ["take-0", "file", "take-0"]


def test_a_clock_that_is_set_back_over_a_pause_leaves_it_silent(sitting, new_desk):
    sitting.pause(40, 50)
    sitting.at(60).stop()
    sitting.desk = new_desk(sitting.desk.events, started=START + 30_000)
    assert sitting.heard()[-1] == (61.75, 100)


def test_pieces_disturb_no_text_and_take_no_room(live, tmp_path):
    desk = live.at(1).write("法官")
    provisional = desk.transcript.settled_through
    live.record(0, 2)
    assert desk.transcript.settled_through == provisional < desk.last()[0].id
    assert desk.write("{*}").text.endswith("。")

    def size():
        history = desk.hearing.history
        return len(pickle.dumps((history.transcript.audio, history.received, history.latest)))

    before = size()
    live.record(2, 1000)
    assert size() - before < 200

    write_snapshot(path := desk.save(tmp_path / "case.sqlite"))
    restored = read_snapshot(path, ".new.snapshot").folded.history.transcript
    assert restored.audio.recordings == desk.transcript.audio.recordings


def test_sound_leaves_a_certificate_standing(sitting):
    sitting.at(50).do(Direct("closed")).certify()
    sitting.desk.do(audio.SetLag(2000)).do(audio.DeleteAudio("保存期屆滿"))
    assert sitting.desk.view("counsel").certificate().revision == 1
    assert sitting.heard("reporter") == []


def with_a_gap(sitting):
    sitting.at(20).write("答：係。")
    sitting.at(25).gap()
    sitting.at(40).write("問：好。")
    assert sitting.heard() == sitting.heard("bench") == [(0, 18.25), (41.75, 100)]
    assert sitting.heard("reporter") == [(0, 100)]
    return sitting.desk


@pytest.mark.parametrize("role", ["reporter", "editor", "bench", "admin"])
def test_a_gap_is_silent_until_the_reporter_goes_on(sitting, role):
    with_a_gap(sitting).do(DecideHold("go-on"), role)
    assert (sitting.heard() == [(0, 100)]) == (role == "reporter")


def test_a_gap_is_heard_once_checked_and_not_if_that_is_undone(sitting):
    desk = with_a_gap(sitting)
    desk.do(CheckGap(selection([t for t in desk.transcript if t.kind == "gap"])), "reporter")
    assert sitting.heard() == [(0, 100)]
    desk.undo(role="reporter")
    assert sitting.heard() == [(0, 18.25), (41.75, 100)]


AROUND_THE_GAP = [(0, 18.25), (41.75, 100)]
MISSTROKE = "{#TEUPBGSZ}"  # It is one key from going off the record.


def the_gap(desk):
    return next(token for token in desk.transcript if token.kind == "gap")


def filling(desk, notes, is_timed=True, **options):
    keys = tuple(tuple(sorted(stroke.keys)) for each in notes for stroke in strokes_for(each))
    times = tuple(START + 22_000 + 4000 * n for n in range(len(keys)))
    return FillGap(the_gap(desk).id, keys, times if is_timed else None, **options)


def test_a_gap_is_heard_after_the_stroke_for_going_on_and_not_if_that_is_undone(sitting):
    desk = with_a_gap(sitting).write(GO_ON)
    assert sitting.heard() == [(0, 100)]
    desk.write("{*}")
    assert sitting.heard() == AROUND_THE_GAP


@pytest.mark.parametrize("ending", ["{*}", GO_ON, DecideHold("go-on")], ids=str)
def test_the_end_of_a_later_wait_says_nothing_of_an_earlier_gap(sitting, ending):
    desk = with_a_gap(sitting).do(DecideHold("go-on"), "bench").write(MISSTROKE)
    assert desk.transcript.restrictions.hold.cause == "misstroke"
    desk.write(ending) if isinstance(ending, str) else desk.do(ending, "reporter")
    assert sitting.heard() == AROUND_THE_GAP


@pytest.mark.parametrize(
    ("notes", "is_timed", "heard"),
    [
        (["1", "2"], True, [(0, 100)]),
        (["1", "2"], False, [(0, 100)]),
        (["1", OFF_RECORD, "2", ON_RECORD], True, [(0, 24.25), (35.75, 100)]),
        (["1", OFF_RECORD, ON_RECORD, "{*}", ON_RECORD], True, [(0, 24.25), (39.75, 100)]),
        (["1", OFF_RECORD], True, [(0, 24.25), (41.75, 100)]),
        (["1", OFF_RECORD, "2", ON_RECORD], False, AROUND_THE_GAP),
    ],
)
def test_a_filled_gap_is_heard_except_where_its_notes_leave_the_record(
    sitting, notes, is_timed, heard
):
    desk = with_a_gap(sitting)
    desk.do(filling(desk, notes, is_timed), "reporter")
    assert sitting.heard() == heard
    desk.undo(role="reporter")
    assert sitting.heard() == AROUND_THE_GAP


def test_only_the_reporter_can_free_a_gap_whose_wait_someone_else_ended(sitting):
    desk = with_a_gap(sitting).do(DecideHold("go-on"), "bench")
    freeing = audio.FreeGap(the_gap(desk).id)
    assert sitting.audible().silent_gaps == {freeing.gap: (START + 20_000, START + 40_000)}
    with pytest.raises(ForbiddenError):
        desk.do(freeing, "admin")
    desk.do(freeing, "reporter")
    assert (sitting.heard(), sitting.audible().silent_gaps) == ([(0, 100)], {})
    assert the_gap(desk).id == freeing.gap  # The text still lacks its words.


@pytest.mark.parametrize("way", ["check", "fill", "stroke"])
def test_an_admin_releases_a_gaps_text_and_never_its_sound(sitting, way):
    desk = with_a_gap(sitting)
    gap = the_gap(desk)
    if way == "stroke":
        desk.write(GO_ON, role="admin")
    else:
        desk.do(CheckGap(selection([gap])) if way == "check" else filling(desk, ["1"]), "admin")
    assert "好" in desk.text_for("counsel")
    assert sitting.heard("admin") == sitting.heard() == AROUND_THE_GAP
    assert [*sitting.audible("reporter").silent_gaps] == [gap.id]
    desk.do(audio.FreeGap(gap.id), "reporter")
    assert sitting.heard("admin") == [(0, 100)]


@pytest.mark.parametrize("is_timed", [True, False])
def test_a_gap_that_is_partly_filled_stays_wholly_silent(sitting, is_timed):
    desk = with_a_gap(sitting)
    desk.do(filling(desk, ["1"], is_timed, is_complete=False), "reporter")
    assert sitting.heard() == AROUND_THE_GAP


def test_a_gap_that_runs_on_after_the_reporter_went_on_is_silent_again(sitting):
    sitting.at(20).write("答：係。").gap()
    sitting.at(25).write(GO_ON)
    assert sitting.heard() == [(0, 100)]
    sitting.at(30).gap()
    assert sitting.heard() == [(0, 18.25)]
    sitting.at(40).write("問：好。")
    assert sitting.heard() == AROUND_THE_GAP


def test_a_gap_is_heard_once_its_source_proves_that_nothing_was_lost(sitting):
    desk = sitting.at(20).write("答：係。").gap("unheard")
    assert sitting.heard() == [(0, 18.25)]
    desk.hearing.vouch("desk", START + 30_000)
    assert sitting.heard() == [(0, 100)]


def test_only_the_reporter_is_told_of_a_gap_off_the_record(sitting):
    sitting.at(20).write(OFF_RECORD).gap()
    assert sitting.audible("reporter").silent_gaps
    assert not sitting.audible("admin").silent_gaps
