"""Filling a gap from recovered notes, and translating a passage again."""

import pytest
from support.desk import selection, strokes_for
from support.strokes import (
    END_SEAL,
    OFF_RECORD,
    ON_RECORD,
    SEAL,
    SEAL_FROM_PUBLIC,
    SEAL_PARAGRAPH,
    at,
)

from cantosteno.errors import CantostenoError, ConflictError, ForbiddenError
from cantosteno.exports.making import export_unstored
from cantosteno.exports.request import ExportRequest
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import CheckGap, Define, SetParagraph
from cantosteno.hearing.commands.recovering import FillGap
from cantosteno.hearing.commands.restricting import DecideHold
from cantosteno.hearing.commands.retranslating import Retranslate
from cantosteno.hearing.offline import replay
from cantosteno.hearing.replaying.finding import count_received, missing_from
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.layout import STANDARD_LAYOUT
from cantosteno.lexicon.notes.note import Note
from cantosteno.lexicon.notes.reading import NotesFile
from cantosteno.record.events import NO_HOLD, Recovered
from cantosteno.record.read import provenance
from cantosteno.record.read.delay import Release
from cantosteno.record.read.gaps import surroundings_of
from cantosteno.record.read.views import View

START = at("2027-01-04 10:00")
MINUTE = 60_000
ODD, OTHER = "{STKPWHR-FRPBLG}", "{STKPWHR-RPBLG}"  # No theory or dictionary has these.


@pytest.fixture
def desk(new_desk):
    desk = new_desk(started=START)
    desk.time = START
    return desk


def wait(desk, minutes):
    desk.time += minutes * MINUTE
    return desk


def with_a_gap(desk, after="問：4。"):
    """Digits and labels are not the model's to spell."""
    return wait(wait(desk.write("問：1").gap("outage"), 10).write(after), 1)


def filling(desk, text, minutes=1, **options):
    """`minutes` is when the notes were written, or None if they do not say."""
    gap = next(token for token in desk.transcript if token.kind == "gap")
    keys = tuple(tuple(sorted(stroke.keys)) for stroke in strokes_for(text))
    times = minutes and tuple(START + minutes * MINUTE + n for n in range(len(keys)))
    return FillGap(gap.id, keys, times, **options)


def fill(desk, text, minutes=1, **options):
    return desk.do(filling(desk, text, minutes, **options), "reporter")


def preview(desk, command, role="reporter"):
    return desk.hearing.preview(role, command, command.describe, desk.time)


def again(desk, tokens=None, ticked=None):
    return Retranslate(selection(tokens or list(desk.transcript)), ticked)


def english(desk, **entries):
    dictionary = Dictionary.of({k.replace("_", "-"): v for k, v in entries.items()})
    desk.hearing.use_dictionaries(lambda _: Stack(personal=[dictionary]))
    return desk


def test_a_gap_is_filled_in_one_edit_that_stores_each_stroke(desk, new_desk):
    before = with_a_gap(desk).text
    command = filling(desk, "？\n答：2{TPAT/*}。")
    shown = preview(desk, command)
    assert (desk.text, [each.text for each in shown.passages]) == (before, ["？\n答：2。"])
    desk.do(command, "reporter")
    assert desk.text_for("counsel") == "問：1？\n答：2。\n問：4。"
    assert not desk.transcript.marks["unresolved"]
    stored = [event for event in desk.events if isinstance(event, Recovered)]
    assert [(each.keys, each.time) for each in stored] == [*zip(command.strokes, command.times)]  # noqa: B905
    assert desk.tokens("2")[0].strokes == (stored[2].number,)
    assert desk.tokens("2")[0].time == stored[2].time
    assert new_desk(desk.stop().events).text == desk.text

    assert desk.undo(role="reporter").text == before
    assert "4" not in desk.text_for("counsel")
    assert fill(desk, "3").text_for("counsel") == "問：13\n問：4。"


def test_recovered_sounds_are_spelt_and_standing_globals_apply(desk):
    with_a_gap(desk).replace_all("2", "22號")
    fill(desk, "，我喺屋企2")
    assert [token.sounds for token in desk.transcript if token.spelt_by == "model"]
    assert desk.text.endswith("22號\n問：4。")
    assert desk.undo(role="reporter").text == "問：1[紀錄中斷]\n問：4。"


def test_a_seal_in_the_notes_holds_even_through_undo(desk):
    fill(with_a_gap(desk), f"，{SEAL}2{END_SEAL}，3")
    assert desk.text_for("counsel") == "問：1，[已封存]，3\n問：4。"
    desk.undo(role="reporter").undo(role="reporter").do(DecideHold("go-on"))
    assert "2" in desk.text
    assert "2" not in desk.text_for("counsel")


@pytest.mark.parametrize(
    "restriction", [SEAL, SEAL_PARAGRAPH, OFF_RECORD, "{#TPAOPBG}{#TPAOPBGSZ}"]
)
def test_notes_that_end_restricted_withhold_all_that_follows(desk, restriction):
    with_a_gap(desk).do(DecideHold("go-on"))
    command = filling(desk, f"{restriction}2")
    assert preview(desk, command).will_wait
    shown = desk.do(command, "reporter").text_for("counsel")
    assert not {"2", "4"} & set(shown)
    assert ("1" in shown) == (restriction != SEAL_PARAGRAPH)


@pytest.mark.parametrize(
    ("before", "notes", "is_shown"),
    [(SEAL, "", False), ("{-FRPBLGTS}", "", False), ("{-FRPBLGTS}", "2", True)],
)
def test_notes_seal_back_as_far_as_the_stroke_would_have(desk, before, notes, is_shown):
    wait(desk.write(f"問：1{before}").gap("outage"), 5)
    assert ("1" in fill(desk, notes + SEAL_PARAGRAPH).text_for("counsel")) == is_shown


def test_notes_are_sealed_if_the_text_after_the_gap_has_been(desk):
    fill(with_a_gap(desk).do(DecideHold("seal")), "2")
    assert "2" not in desk.text_for("counsel")


def test_notes_that_are_only_part_of_what_was_lost_leave_the_gap_and_the_wait(desk):
    fill(with_a_gap(desk), "3", 2, is_complete=False)
    assert (desk.text, desk.text_for("counsel")) == ("問：1[紀錄中斷]3\n問：4。", "問：1[紀錄中斷]")
    assert fill(desk, "2").text_for("counsel") == "問：123\n問：4。"


@pytest.mark.parametrize(
    ("minutes", "line"), [(1, 0), (3, None), (5, 3), (None, None), (-60, None)]
)
def test_a_recovered_stroke_counts_by_when_it_was_written(desk, minutes, line):
    wait(desk.write("問：1").gap("outage"), 2).do(Direct("off-record"))
    wait(wait(desk, 2).do(Direct("sitting")), 2).write("問：4。")
    lines = fill(desk, "2", minutes).text_for("editor").splitlines()
    assert next((at for at, text in enumerate(lines) if "2" in text), None) == line
    assert "2" in desk.text
    assert bool(desk.transcript.marks["untimed"]) == (minutes in (None, -60))
    assert not desk.undo(role="reporter").transcript.marks["untimed"]


def test_only_the_reporter_recovers_what_was_off_the_record(desk):
    command = filling(with_a_gap(desk), f"{OFF_RECORD}2{ON_RECORD}3")
    for role in "editor", "admin":
        with pytest.raises(ForbiddenError):
            preview(desk, command, role)
    shown = desk.do(command, "reporter").text_for("counsel")
    assert shown == "問：1\n（不作記錄）\n（恢復記錄）\n3\n問：4。"


def test_recovered_text_serves_the_public_s_delay(desk):
    with_a_gap(desk).settle().do(DecideHold("go-on"))
    released = Release(desk.transcript.written_through, desk.transcript.event_count)
    view = View(fill(desk, "2").view().layout, "public", released)
    assert "2" not in {token.text for token in view.tokens(0, released.through)}


def test_no_undo_stroke_acts_across_the_notes_edge(desk):
    wait(desk.write("問：1").gap("outage"), 5)
    assert fill(desk, "{*}2").text == "問：1[*]2"
    assert desk.write("{*}3").text == "問：1[*]23"


def test_a_refused_filling_stores_nothing(desk):
    wait(desk.write("問：1").gap("outage"), 5)
    count = len(desk.events)
    with pytest.raises(ConflictError, match="preview"):
        fill(desk, "2", previewed="another")
    with pytest.raises(CantostenoError, match="future"):
        fill(desk, "2", 60)
    assert desk.transcript.event_count == count


def test_changes_to_a_certified_day_become_errata(desk):
    with_a_gap(desk, f"問：{ODD}").do(DecideHold("go-on")).do(Direct("recess")).certify()
    fill(desk, "2").do(Define(ODD[1:-1], "甲")).do(again(desk), "reporter").certify()
    assert [each.now for each in desk.transcript.certificates[-1].errata] == ["問：12", "問：甲"]


def test_the_missing_strokes_are_found_in_a_whole_day_s_notes(desk):
    parts = [
        strokes_for(each) for each in ("問：你當時喺邊度？", "答：我喺屋企。", "問：同邊個一齊？")
    ]
    desk.write("問：你當時喺邊度？").gap("outage")
    wait(desk, 10).write("問：同邊個一齊？")
    gap = surroundings_of(desk.view(), desk.hearing.history, filling(desk, "1").gap, desk.events)
    start, end = len(parts[0]), len(parts[0]) + len(parts[1])
    untimed = [Note(0, stroke) for part in parts for stroke in part]
    assert missing_from(untimed, gap, STANDARD_LAYOUT) == (start, end, "strokes")
    others = [Note(START + n * 4 * MINUTE, parts[1][1]) for n in range(-1, 5)]
    assert missing_from(others, gap, STANDARD_LAYOUT) == (2, 4, "times")


def test_notes_that_were_put_in_once_are_not_found_to_be_missing_again(desk):
    before, lost, after = "問：1，2，3？", "答：4，5。", "問：6，7，8？"
    wait(desk.write(before).gap("outage"), 10).write(after)
    assert not preview(desk, filling(desk, lost)).repeats
    fill(desk, lost, is_complete=False)
    gap = surroundings_of(desk.view(), desk.hearing.history, filling(desk, "1").gap, desk.events)
    notes = [Note(0, stroke) for part in (before, lost, after) for stroke in strokes_for(part)]
    start, end, _ = missing_from(notes, gap, STANDARD_LAYOUT)
    assert start == end == len(strokes_for(before))
    assert preview(desk, filling(desk, lost)).repeats


@pytest.mark.parametrize("notes", ["2，3，4，5", "5，6，7，8", "9，" + "6，7，8，" * 3 + "9，0"])
def test_notes_that_repeat_sealed_text_beside_the_gap_are_withheld(desk, notes):
    wait(desk.write("問：1，2，3，4，").gap("outage"), 10).write("6，7，8，" * 3)
    desk.do(DecideHold("go-on")).seal(desk.tokens("3")).seal(desk.tokens("7"))
    shown = preview(desk, filling(desk, notes, None))
    assert (shown.repeats, shown.will_wait) == (True, True)
    assert fill(desk, notes, None).text_for("counsel") == "問：1，2，[已封存]，4，"


def test_it_is_found_how_far_into_some_notes_a_hearing_has_got():
    strokes = strokes_for("問：1，2，3，4，5，6。")
    notes = [Note(0, stroke) for stroke in strokes]
    assert count_received(notes, strokes[:9], STANDARD_LAYOUT) == 9
    assert count_received(notes, strokes[:5], STANDARD_LAYOUT) == 0


def test_translating_again_changes_only_what_the_dictionary_now_writes(desk):
    desk.write(f"問：我喺{ODD}{OTHER}屋企{ODD}{OTHER}，{ODD}{OTHER}。").settle()
    assert preview(desk, again(desk))[0] == []
    raw = [token for token in desk.transcript if token.kind == "raw"]
    before = desk.edit(raw[-1:], "乙").text
    desk.do(Define(f"{ODD[1:-1]}/{OTHER[1:-1]}", "陳大文"))
    places, _ = preview(desk, again(desk))
    assert [(each.now, each.is_edited) for each in places] == [("陳大文", n == 2) for n in range(3)]
    desk.do(again(desk, ticked=((places[1].first, "陳大文"),)), "reporter")
    assert desk.text == "陳大文，".join(before.rsplit(f"{places[1].was}，", 1))
    assert desk.undo().text == before
    assert desk.do(again(desk), "reporter").text.count("陳大文") == 2

    desk.do(Define(f"{ODD[1:-1]}/{OTHER[1:-1]}", "李"))
    assert desk.do(again(desk), "reporter").text == before.replace(places[0].was, "李")
    with pytest.raises(ConflictError, match="preview"):
        desk.do(again(desk, ticked=((places[1].first, "陳大文"),)), "reporter")


def test_english_keeps_its_spaces_and_suffixes_beyond_the_selection(desk):
    entries = {"STKPWHR_FRPBLG": "make", "STKPWHR_RPBLG": "{^ing}"}
    english(desk, STKPWHR_FRPBLG="make").write(f"答：{ODD}{ODD}{OTHER}{ODD}")
    english(desk, **entries).do(again(desk, [desk.last(2)[0]]), "reporter")
    assert desk.text == "答：make making make"
    assert preview(desk, again(desk))[0] == []
    english(desk, **entries | {"STKPWHR_FRPBLG": "take"})
    assert desk.do(again(desk), "reporter").text == "答：take taking take"


def test_no_outline_is_made_across_a_seal_or_a_person_s_paragraph(desk):
    desk.write(f"答：{ODD}{SEAL}{OTHER}{ODD}{OTHER}{END_SEAL}{ODD}{OTHER}，{ODD}{OTHER}")
    before = desk.do(SetParagraph(selection(desk.last()), "問")).text
    desk.do(Define(f"{ODD[1:-1]}/{OTHER[1:-1]}", "陳大文")).do(again(desk), "reporter")
    assert (desk.text.count("陳大文"), desk.text_for("counsel").count("陳大文")) == (2, 1)
    assert desk.undo().text == before
    assert desk.transcript.restrictions.hold == NO_HOLD


def test_recovered_strokes_can_be_translated_again(desk):
    fill(with_a_gap(desk, f"{OTHER}。"), f"2{ODD}")
    desk.do(Define(f"{ODD[1:-1]}/{OTHER[1:-1]}", "陳大文")).do(again(desk), "reporter")
    assert desk.text == "問：12陳大文。"
    assert preview(desk, again(desk))[0] == []


def test_every_kind_of_stroke_replays_alike_here_and_from_our_own_export(desk, theory, new_desk):
    def stroke_for(meaning):
        entries = theory.entries.values()
        return next(
            f"{{{each.chord}}}" for each in entries if repr(each.meaning).startswith(meaning)
        )

    in_english = stroke_for("SwitchMode(mode='english')")
    spelt = f"{stroke_for('Tones(digits=' + repr('1'))}偉大{stroke_for('ByWord(length=2, index=0')}"
    desk.write(f"問：Peter{in_english}{{KAT}}{in_english}三{spelt}{SEAL}2{END_SEAL}")
    desk.write(f"{OFF_RECORD}9{ON_RECORD}")
    wait(desk, 24 * 60).write("答：3。").stop()
    assert preview(desk, again(desk))[0] == []
    exported = export_unstored(desk.hearing.history, ExportRequest("rtf", "reporter"))
    notes, copy = NotesFile(exported).read(STANDARD_LAYOUT), new_desk()
    replay(copy.hearing, notes.strokes)
    assert set(notes.times) == {START, desk.time}
    assert [copy.text_for(r) for r in ("editor", "counsel")] == [
        desk.text_for(r) for r in ("editor", "counsel")
    ]
    assert "9" not in copy.text


def read_back(desk, new_desk, role="editor"):
    exported = export_unstored(desk.stop().hearing.history, ExportRequest("rtf", role))
    replay((copy := new_desk()).hearing, NotesFile(exported).read(STANDARD_LAYOUT).strokes)
    return copy


LOCK, PASSAGE = "{#*FRLG}", "{*FRLG}"
OFF_THE_PAGE = {
    "a seal on a screen": lambda d: d.write("問：1，2，3").seal(d.tokens("2")),
    "a seal within a weaker one": lambda d: d.write(
        f"問：1{SEAL_FROM_PUBLIC}，2，{END_SEAL}3"
    ).seal(d.tokens("2")),
    "a seal's undone stroke": lambda d: d.write(f"問：1{SEAL}{{*}}2{END_SEAL}3"),
    "a seal's first word deleted": lambda d: d.write(f"問：1{SEAL}2，4{END_SEAL}3").edit(
        d.tokens("2"), ""
    ),
    "a seal off the record": lambda d: d.write(f"問：1{OFF_RECORD}{SEAL}9{ON_RECORD}2{END_SEAL}3"),
    "a lock off the record": lambda d: d.write(f"問：1{OFF_RECORD}{LOCK}9{ON_RECORD}{{PHR}}"),
    "resuming on a screen": lambda d: (
        d.write(f"問：1{OFF_RECORD}9").do(Direct("sitting")).write("2")
    ),
    "a speaker within a passage": lambda d: d.write(f"問：{PASSAGE}{{PHR}}\n答：{{TPAT}}{SEAL}2"),
}


@pytest.mark.parametrize("happening", OFF_THE_PAGE)
def test_our_export_reads_back_with_its_seals_its_language_and_all_its_testimony(
    desk, new_desk, happening
):
    copy, roles = (
        read_back(OFF_THE_PAGE[happening](desk), new_desk),
        ("editor", "counsel", "public"),
    )
    assert [*map(copy.settle().text_for, roles)] == [*map(desk.text_for, roles)]


def test_an_editor_s_paragraph_does_not_change_the_language_that_is_read_back(desk, new_desk):
    desk.write(f"問：{PASSAGE}{{PHR/HAOERS/PHRS}}").do(
        SetParagraph(selection(desk.last(2)[:1]), "答")
    )
    assert read_back(desk, new_desk).text == "問：Mr hearsay Mrs"


def test_text_that_was_waiting_reads_back_sealed_and_counsel_s_copy_has_no_strokes(desk, new_desk):
    assert "4" not in read_back(with_a_gap(desk), new_desk).text_for("counsel")
    exported = export_unstored(desk.hearing.history, ExportRequest("rtf", "counsel"))
    assert b"implied" not in exported
    with pytest.raises(CantostenoError, match="holds no strokes"):
        NotesFile(exported).read(STANDARD_LAYOUT)


def test_raw_steno_that_the_reporter_marked_can_be_translated_again(desk):
    desk.write(f"問：1{ODD}{{*DZ}}2").settle().do(Define(ODD[1:-1], "陳大文"))
    assert desk.do(again(desk), "reporter").text == "問：1陳大文2"
    assert "marked" in desk.tokens("文")[0].flags


def test_the_history_has_what_a_standing_global_did_to_recovered_text(desk):
    with_a_gap(desk).do(Define(ODD[1:-1], "陳大文")).replace_all("大文", "太文先生")
    words = fill(desk, ODD).tokens("陳太文先生")
    lines = provenance.edits(desk.view(), desk.hearing.history, words[0].id, words[-1].id)
    assert [(line["kind"], line["author"], line["was"], line["now"]) for line in lines[-1:]] == [
        ("global", "editor", "大文", "太文先生")
    ]
    assert (lines[-2]["kind"], lines[-2]["now"]) == ("recovered", "陳大文")


def test_a_gap_check_can_be_undone_and_redone_with_its_wait(desk):
    unchecked = with_a_gap(desk).settle().text, desk.text_for("counsel")
    desk.do(CheckGap(selection([*desk.transcript])), "reporter")
    for _ in range(2):
        assert (desk.undo(role="reporter").text, desk.text_for("counsel")) == unchecked
        assert desk.undo(role="reporter").text_for("counsel") == "問：1\n問：4。"


def test_undoing_a_check_of_two_gaps_makes_counsel_wait_for_both(desk):
    with_a_gap(desk).gap().write("5").do(CheckGap(selection([*desk.transcript])), "reporter")
    desk.undo(role="reporter").do(CheckGap(selection([*desk.transcript][:4])), "reporter")
    assert "5" not in desk.text_for("counsel")


def test_a_filling_can_be_undone_after_a_global_that_changed_it_has_been(desk):
    before = with_a_gap(desk, "問：7。").do(DecideHold("go-on")).text
    made = desk.replace_all("7", "九龍塘").events[-1].number
    filled = fill(desk, "，7，").events[-1].number
    assert desk.text.count("九龍塘") == 2
    assert desk.undo(made).undo(filled, "reporter").text == before
    assert desk.undo(role="reporter").text == "問：1，7，\n問：7。"
