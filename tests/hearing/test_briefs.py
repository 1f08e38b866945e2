"""Strokes that end a sentence, and briefs that are offered while the reporter writes."""

import pytest
from support.desk import Desk, selection
from support.strokes import ACCEPT_BRIEF, END_SEAL, OFF_RECORD, ON_RECORD, SEAL, WITNESS

from cantosteno.hearing.commands.editing import Define
from cantosteno.hearing.commands.retranslating import Retranslate
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.case.lists import ListedWitness
from cantosteno.record.settings import DictionaryFile
from cantosteno.steno import Gap

ASKED, ANSWERED = "{STPH-FRPBLGTS}", "{STKPWHR-FPLT}"
NAME = "邢寶珊"
THRICE = f"問：你識唔識{NAME}？\n答：{NAME}係經理。\n問：你幾時見{NAME}呢？"


@pytest.fixture
def desk(domains, theory):
    return Desk(domains, theory, names=(NAME,))


def say(desk, text):
    """The text ends up as given, whichever characters the model would have chosen."""
    for line in text.splitlines():
        before = desk.transcript.written_through
        desk.write(line).settle()
        written = [token for token in desk.transcript.tokens.between(before + 1) if token.text]
        for token, character in zip(written, line.split("：")[-1], strict=True):
            if token.text != character:
                desk.edit([token], character, "reporter")
    return desk


def offer(desk):
    return desk.hearing.briefs.advise().offer


def test_one_stroke_ends_a_sentence_and_changes_speaker_and_one_undoes_both(desk):
    desk.write(f"問：可以{ASKED}可以{ANSWERED}")
    assert desk.text == "問：可以？\n答：可以。\n問："
    assert desk.write("{*}").text == "問：可以？\n答：可以"


@pytest.mark.parametrize("before", ["", "答：", "答：可以。", "答：可以？", f"{WITNESS}1"])
def test_it_adds_no_sign_where_no_sentence_is_open(desk, before):
    desk.write(before)
    signs = desk.text.count("。")
    assert desk.write(ANSWERED).text.count("。") == signs
    assert desk.last()[0].speaker == "問"


@pytest.mark.parametrize(
    ("said", "stroke", "ended"),
    [
        ("可以，", ASKED, "可以？"),
        ("{HORBGSZ}", ANSWERED, "可以。"),
        ("「可以。」", ANSWERED, "「可以。」"),
        ("「可以？」", ASKED, "「可以？」"),
        ("「可以。」", ASKED, "「可以。」？"),
        ("「可以」", ANSWERED, "「可以」。"),
        ("可以——", ANSWERED, "可以——"),
        ("可以……", ASKED, "可以……？"),
        ("（點頭）", ANSWERED, "（點頭）"),
        ("可以。（點頭）", ANSWERED, "可以。（點頭）"),
        ("可以（點頭）", ANSWERED, "可以（點頭）。"),
    ],
)
def test_it_leaves_one_sign_at_the_end_and_undo_restores_what_was_there(desk, said, stroke, ended):
    before = desk.write(f"官：{said}").settle().text
    assert desk.write(stroke).text.splitlines()[0] == f"官：{ended}"
    assert desk.write("{*}").text == before


def test_it_leaves_a_comma_that_is_sealed(desk):
    desk.write(f"問：{SEAL}可以，{END_SEAL}{ASKED}")
    assert desk.text == "問：可以，？\n答："


def test_it_completes_a_heading_from_the_list_of_witnesses(domains, theory):
    desk = Desk(domains, theory, witnesses=(ListedWitness("陳大文", "PW1"),))
    heading, speech = desk.write(f"{WITNESS}{ANSWERED}可以").text.splitlines()
    assert (heading[-3:], speech) == ("陳大文", "問：可以")


@pytest.mark.parametrize("command", ["#*F", "-SZ", "-TD", "*DZ", "#T-Z", "#S-D"])
@pytest.mark.parametrize(("joined", "after"), [("PHAFZ", "，"), ("#PHAFDZ", "？\n答：")])
def test_a_word_can_be_corrected_after_the_sign_that_it_took(new_desk, command, joined, after):
    def spelt():
        marks = {"marked", "name"}
        return [(t.text, t.sounds, marks & {*t.flags}) for t in desk.transcript if t.sounds]

    desk = new_desk().write(f"問：{{SOEPBG/{joined}}}")
    before, words = desk.text, spelt()
    desk.write(f"{{{command}}}")
    assert desk.text.endswith(after)
    assert spelt() != words
    assert desk.write("{*}").text == before


def test_it_follows_a_hearings_own_label_and_ends_english_in_english(domains, theory):
    desk = Desk(domains, theory, speakers={"-FRPBLGTS": "陳太"})
    assert desk.write(f"問：{{*FRLG}}OK{ASKED}可以").text == "問：OK?\n陳太：可以"


def test_it_leaves_no_sign_on_the_record_for_words_off_it(desk):
    desk.write(f"答：可以。{OFF_RECORD}唔係{ON_RECORD}{ANSWERED}可以")
    assert desk.text_for("counsel").count("。") == 1


@pytest.mark.parametrize(
    ("steno", "text"),
    [
        ("HORBGSZ", "可以，"),
        ("H*UFD", "喺。"),
        ("PH-FSDZ", "唔係？"),
        ("#PH-FSDZ", "唔係？\n陳太："),
        ("#PH-FSD", "唔係。\n問："),
        ("TKORD", "度"),
    ],
)
def test_a_word_takes_its_sign_and_the_next_speaker_and_one_undo_takes_all(
    domains, theory, steno, text
):
    desk = Desk(domains, theory, speakers={"-FRPBLGTS": "陳太"}).write(f"官：{{{steno}}}")
    assert desk.text == f"官：{text}"
    assert desk.write("{*}").text == "官："


def test_a_job_entry_takes_a_sign_too(desk):
    desk.do(Define("KWREUPBG/PWOR/SAPB", NAME)).do(Define("HORBGS", "何姨"))
    assert desk.write("問：{HORBGSZ/KWREUPBG/PWOR/#SAPBDZ}").text == f"問：何姨，{NAME}？\n答："


def test_a_seal_that_lacks_its_number_bar_still_makes_readers_wait(desk):
    desk.write("問：{TPAOPBGZ}可以")
    assert desk.view("counsel").is_waiting


@pytest.mark.parametrize("name", ["default", "maajik"])
def test_the_fewest_strokes_give_back_the_signs_and_speakers(domains, name):
    lines = ["問：你同唔同意？", "答：係。", "問：閉路電視？", "答：吓？？", "官：香港。", "好。"]
    desk = Desk(domains, theory := Theory.load(name))
    for stroke in StrokeWriter(theory, domains.model.readings).write(lines):
        desk.stroke(stroke)
    shapes = [(len(line), line[-1], line.partition("：")[1] and line[0]) for line in lines]
    written = desk.text.splitlines()
    assert [(len(w), w[-1], w.partition("：")[1] and w[0]) for w in written] == shapes


def test_a_name_spelt_three_times_is_offered_and_one_stroke_accepts_it(desk, domains, theory):
    first, _, last = THRICE.rpartition("\n")
    assert offer(say(desk, first)) is None
    assert offer(say(desk, last)).text == NAME
    outline, before = offer(desk).outline, desk.text
    desk.write(ACCEPT_BRIEF)
    assert (desk.text, desk.hearing.history.entries) == (before, {outline: NAME})
    assert offer(desk) is None
    restarted = Desk(domains, theory, desk.stop().events, names=(NAME,))
    assert restarted.write(f"{{{outline}}}").text == before + NAME


def test_undo_takes_back_the_entry_and_no_text(desk):
    outline, before = offer(say(desk, THRICE)).outline, desk.text
    desk.write(ACCEPT_BRIEF + "{*}")
    assert (desk.text, desk.hearing.history.entries) == (before, {})
    assert desk.write(f"{{{outline}}}").last()[0].kind == "raw"


def test_translating_again_finds_no_difference_in_an_accepting_stroke(desk):
    assert offer(say(desk, THRICE))
    desk.write("答：可以" + ACCEPT_BRIEF + "{#PH-FSD}可以。").settle()
    before = desk.text
    desk.do(Retranslate(selection(desk.last(10))), "reporter")
    assert desk.text == before


def test_undo_leaves_an_entry_that_an_editor_has_since_changed(desk):
    outline = offer(say(desk, THRICE)).outline
    desk.write(ACCEPT_BRIEF).do(Define(outline, "邢太")).write("{*}")
    assert desk.hearing.history.entries == {outline: "邢太"}


def test_an_offer_is_made_again_after_a_restart(desk, domains, theory):
    made = offer(say(desk, THRICE))
    assert offer(Desk(domains, theory, desk.stop().events, names=(NAME,))) == made != None  # noqa: E711


@pytest.mark.parametrize(
    "case", ["none on offer", "after a gap", "written earlier", "taken", "sealed", "long ago"]
)
def test_the_stroke_defines_nothing_that_the_reporter_may_not_have_meant(desk, case):
    desk.time = 1000
    say(desk, THRICE)
    outline = case != "none on offer" and offer(desk).outline
    if case == "after a gap":
        desk.stroke(Gap("damage"))
    if case == "taken":
        desk.do(Define(outline, "邢太"))
    if case == "sealed":
        desk.seal(desk.tokens(NAME))
    if case == "long ago":
        desk.write("1" + "，1" * 130)
    desk.write(ACCEPT_BRIEF, written=500 if case == "written earlier" else None, source="agent")
    assert NAME not in desk.hearing.history.entries.values()
    assert desk.last()[0].kind == "raw"


@pytest.mark.parametrize(("start", "end"), [(OFF_RECORD, ON_RECORD), (SEAL, END_SEAL)])
def test_text_that_is_off_the_record_or_sealed_counts_for_nothing(desk, start, end):
    say(desk, THRICE.rpartition("\n")[0]).write(f"{start}{NAME}。{NAME}。{end}").settle()
    assert desk.text.count(NAME) == 4
    assert offer(desk) is None


def test_a_later_seal_withdraws_the_offer(desk):
    assert offer(say(desk, THRICE))
    assert offer(desk.seal(desk.tokens(NAME))) is None


def test_a_fragment_is_never_offered(domains, theory):
    desk, offered = Desk(domains, theory), set()
    for line in ["官：請問藺寶珊女士。", "官：唔該藺寶珊女士。", "官：多謝藺寶", "珊女士。"]:
        made = offer(say(desk, line)) if "：" in line else None
        offered.add(made and made.text)
    assert offered == {None}
    assert offer(say(desk, "官：藺寶珊女士，坐。")).text == "藺寶珊女士"


@pytest.mark.parametrize("name", ["default", "maajik"])
def test_an_offer_takes_no_chord_of_the_theory_or_of_any_reporters_dictionary(domains, name):
    theory, file = Theory.load(name), DictionaryFile("personal", "relief.json", "relief")
    desk, entries = say(Desk(domains, theory, names=(NAME,), dictionaries=(file,)), THRICE), {}
    for _ in range(12):
        outline = offer(desk).outline
        chord = theory.layout.parse(outline)
        assert not theory.meaning(chord)
        assert not theory.is_near_a_control(chord)
        assert f"{outline}/{outline}" not in entries
        entries = entries | {f"{outline}/{outline}": "證物"}
        stack = Stack(personal=[Dictionary.of(entries)])
        desk.hearing.use_dictionaries(lambda who, stack=stack: stack if who else Stack())


def test_an_offer_that_is_ignored_lapses(desk):
    assert offer(say(desk, THRICE))
    assert offer(desk.write("1" + "，1" * 130).settle()) is None


def test_the_reporter_is_reminded_of_a_brief_or_entry_that_was_spelt_out(desk, theory):
    say(desk.do(Define("KWR*EUPBGS", NAME)), f"問：陪審團，{NAME}，可以。")
    reminders = desk.hearing.briefs.advise().reminders
    assert reminders == [("KWR*EUPBGS", NAME), (str(theory.briefs["陪審團"]), "陪審團")]
