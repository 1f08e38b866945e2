"""English: suffixes, Plover's operators, strokes that the theory also has, and built-in words."""

import json
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.desk import strokes_for
from support.strokes import END_SEAL, OFF_RECORD, ON_RECORD, SEAL

from cantosteno.hearing.commands.configuring import ChangeParticulars
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.loading import shelve
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.theory import Theory
from cantosteno.record.state.transcript import Transcript
from cantosteno.steno import Stroke

LOCK = "#*FRLG"
FREE = [
    f"{left}O*EU{right}" for left in "STKPWHR" for right in map("".join, combinations("FRPB", 2))
]


def with_entries(desk, entries):
    desk.hearing.use_dictionaries(lambda _: Stack(english=[Dictionary.of(entries)]))
    return press(desk, LOCK)


def press(desk, steno):
    for stroke in steno.split("/"):
        desk.stroke(Stroke.parse(stroke))
    return desk


@pytest.mark.parametrize(
    ("translations", "text"),
    [
        ("{con^} ¦ sid ¦ {^er} ¦ {^ed}", "considered"),
        ("he will admit ¦ {^ed} ¦ {re^} ¦ fer ¦ {^ing to}", "he will admitted referring to"),
        ("{&t} ¦ {&r} ¦ {&y} ¦ {^s} ¦ make ¦ {^} ¦ {^ing} ¦ NASA ¦ {^s}", "tries makeing NASAs"),
        ("{<} ¦ it is ¦ {<} ¦ {re^} ¦ make ¦ {^ing} ¦ so", "IT is REMAKING so"),
        ("{<} ¦ no ¦ {^-^} ¦ one ¦ {,} ¦ he", "NO-ONE, he"),
        ("a ¦ {:attach:x^} ¦ b ¦ {:attach:-} ¦ make ¦ {:attach:^ing}", "a xb-making"),
        ("{:glue:a} ¦ {:GLUE:b} ¦ {:stop:...} ¦ c ¦ {:comma:--} ¦ d", "ab... C-- d"),
        ("{&a} ¦ {} ¦ {&b} ¦ {.} ¦ {^} ¦ com ¦ {$} ¦ {.}1 ¦ 2", "a b.com. 1 2"),
        (
            "mr ¦ {re^} ¦ ed ¦ {*-|} ¦ of the ¦ icac ¦ {*<} ¦ Said ¦ {*>}",
            "mr Reed of the ICAC said",
        ),
        ("cat ¦ {*-|}{^ville} ¦ it's ¦ {:retro_case:upper_first_word}", "Catville IT'S"),
        ("basket ¦ ball game ¦ {*!} ¦ =retro_delete_space", "basketball game"),
        ("12 ¦ 34 ¦ {*(HK$c)} ¦ 0.5 ¦ {*($c)} ¦ 1.239 ¦ {*($c)}", "HK$1,234 $0.50 $1.239"),
        ("is ¦ {:stitch:N} ¦ {:stitch:G} ¦ Li Ho ¦ {:stitch_last_word:2}", "is N-G L-i H-o"),
        ("{*-|} ¦ {*!} ¦ {*?} ¦ {:stitch_last_word} ¦ then ¦ — ¦ no", "then — no"),
    ],
)
def test_each_stroke_is_one_translation(desk, translations, text):
    entries = dict(zip(FREE, translations.split(" ¦ "), strict=False))
    assert press(with_entries(desk, entries), "/".join(entries)).text == text


WORDS = {
    "PHAEUBG": "make",
    "-G": "{^ing}",
    "-G/UP": "up",
    "HOPBLG": "hodge",
    "SKWRE": "{^e}",
    "HOPBLG/SKWRE/TPHUS": "homogeneous",
    "PER": "per",
    "SOPB": "son",
    "PER/SOPB": "person",
    "AFPS": "{*?}",
    "TK-FPS": "{*!}",
    "KA*PD": "{*-|}",
    "KA*PD/KA*PD": "{*<}",
    "SUPL": "sum",
}


@pytest.mark.parametrize(
    ("steno", "text"),
    [
        ("PHAEUBG/-G/UP", "make up"),
        ("PHAEUBG/-G/UP/*", "making"),
        ("HOPBLG/SKWRE/TPHUS", "homogeneous"),
        ("PHAEUBG/PER/SOPB/AFPS", "make per son"),
        ("PER/SOPB/AFPS/*/KA*PD/KA*PD", "PERSON"),
        ("HOPBLG/SKWRE/TPHUS/AFPS", "hodge[TPHUS]"),
        ("SUPLS/HAOERS", "sums hearsay"),  # The first is built in too, as summons.
    ],
)
def test_a_longer_outline_first_puts_back_what_a_shorter_one_changed(desk, steno, text):
    assert press(with_entries(desk, WORDS), steno).text == text


@given(st.lists(st.sampled_from(sorted({s for o in WORDS for s in o.split("/")})), max_size=12))
def test_undo_takes_back_what_a_stroke_did_to_earlier_text(new_desk, strokes):
    desk, shapes = with_entries(new_desk(), WORDS), []
    for stroke in strokes:
        shapes.append(list(desk.transcript))
        press(desk, stroke)
    assert list(Transcript(desk.events)) == list(desk.transcript)
    for before in reversed(shapes):
        assert list(press(desk, "*").transcript) == before


@pytest.mark.parametrize(
    ("between", "text"),
    [
        (lambda desk: desk.settle(), "Making"),
        (lambda desk: desk.edit(desk.last(), "take"), "takeIng"),
        (lambda desk: desk.seal(desk.last()), "makeIng"),
        (lambda desk: press(desk, "#TEUPBGZ"), "make\n（不作記錄）\nIng"),
    ],
    ids=["pause", "edit", "seal", "off the record"],
)
def test_a_suffix_or_an_operator_reaches_back_only_over_a_pause(desk, between, text):
    between(press(with_entries(desk, WORDS), "PHAEUBG"))
    assert press(desk, "-G/KA*PD").text == text


def test_an_english_outline_outranks_a_numbered_speaker_until_the_hearing_names_it(
    new_desk, theory, tmp_path
):
    entries = {
        "#SKWRO/TPHO/THAPB": "Jonathan",
        "#KWRA": "Yar",
        "KR-SDZ/A": "x",
        "STPHAO/PEU": "snoopy",
    }
    (tmp_path / "d.json").write_text(json.dumps(entries))
    dictionary = shelve(tmp_path / "d.json", "english", theory)
    assert [problem.outline for problem in dictionary.problems] == ["STPHAO/PEU"]
    assert len(dictionary.entries) == 3

    def written(steno, **settings):
        desk = new_desk(**settings)
        desk.hearing.use_dictionaries(lambda _: Stack(english=[dictionary]))
        return press(desk, steno).text

    assert written("*FRLG/#SKWRO/TPHO/THAPB/#KWRA/KR-SDZ/A") == "Jonathan Yar x"
    assert written("-FRLG/#SKWRO/TPHO/THAPB/#SKWRO/TPAFS") == "Jonathan\n講者10：法官閣下"
    assert written(f"{LOCK}/#SKWR/KWRE") == "講者1：yes"
    assert written(f"{LOCK}/#KWRA/KWRE", speakers={"#KWRA": "陳生"}) == "陳生：yes"


def test_the_lock_outlasts_a_recess_and_a_restart(desk, new_desk):
    press(desk, f"{LOCK}/STKPWHR/PHR/KHA*PB/#KWRURZ/#SKWRAOBGZ").stop()
    again = press(new_desk(desk.events), "-FRPBLGTS/S*EBGS/#-T/#KW/#S/#KR")
    assert again.text.startswith("問：Mr Chan\n")
    assert again.text.endswith("答：section 9(1)")


def test_a_citation_from_the_built_in_words_alone(desk):
    steno = "*FRLG/H-BGS/SR/KHA*PB/PREPB/#TO/#S-F/PR*EPB/#S-T/H-FRBG/#-F/#HO/*FRLG"
    assert press(desk, steno).text == "HKSAR v Chan (2016) 19 HKCFAR 640"


def test_lookup_spends_no_stroke_on_a_space_that_a_word_brings(desk):
    text = "Mr Chan話A section 9 hearsay, yes (2) 好"
    assert desk.write(text).text == text
    assert len(strokes_for("A section 9")) == 4


def test_the_cases_english_names_are_written_in_any_mode_and_keep_their_outlines(new_desk):
    desk = new_desk(names=("Chan Kam Shing", "陳大文", "Mr Smith"), terms=("WhatsApp群組",))
    proposed = desk.hearing.proposed_outlines()
    assert [*proposed.values()] == ["KHA*PBDZ", "SPH*EUTDZ", "WHA*TDZ"]
    press(desk, "TPAFS/SPH*EUTDZ/WHA*TDZ/P-F")
    press(desk, "*FRLG/H-BGS/SR/KHA*PBDZ/PREPB/#TO/#S-F/PR*EPB/#S-T/H-FRBG/#-F/#HO/*FRLG")
    assert desk.text.splitlines() == [
        "法官閣下Mr Smith WhatsApp群組",
        "HKSAR v Chan Kam Shing (2016) 19 HKCFAR 640",
    ]

    desk.do(ChangeParticulars({"names": ("Smithson", "Mr Smith")})).stop()
    again = new_desk(desk.events, settings=desk.transcript.settings)
    proposed = again.hearing.proposed_outlines()
    assert proposed["Mr Smith"] == "SPH*EUTDZ"
    assert press(again, f"P-F/{proposed['Smithson']}/KHA*PBDZ").text.endswith("Smithson[KHA*PBDZ]")


def test_a_proposal_hides_none_of_the_reporters_entries(new_desk):
    desk = with_entries(new_desk(names=("Ward",)), {"WA*RDZ": "wards"})
    assert desk.hearing.proposed_outlines() == {"Ward": "WA*RDZ/WA*RDZ"}
    assert press(desk, "WA*RDZ/WA*RDZ/WA*RDZ").text == "Ward wards"


def test_in_maajik_a_proposal_starts_with_the_stroke_for_english(new_desk):
    desk = new_desk(theory=Theory.load("maajik"), names=("Mr Smith",))
    assert desk.hearing.proposed_outlines() == {"Mr Smith": "HS-HDB/SPH*EUTDZ"}
    assert press(desk.write("{HS-HDB}"), "SPH*EUTDZ").text == "Mr Smith"


# Between them they leave every `Join` for the next word.
ENDINGS = ["so", "so{.}", "so{>}", "so{<}", "{<}so", "so{^}", "{&s}", "{:stitch:s}", "so{}", "好"]


@pytest.mark.parametrize("after", ["Then", "then", "{&t}", "{^ing}", "{:stitch:t}", "{*-|}then"])
@pytest.mark.parametrize("how", ["sealed", "sealed afterwards", "off the record", "late"])
def test_hidden_words_do_not_decide_how_the_next_word_is_set(new_desk, how, after):
    def open_words(ending):
        desk = with_entries(new_desk(), dict(zip(FREE, ["he", ending, after], strict=False)))
        first, hidden, last = (f"{{{outline}}}" for outline in FREE[:3])
        if how == "sealed":
            desk.write(first + SEAL + hidden + END_SEAL)
        elif how == "sealed afterwards":
            start = desk.write(first).transcript.written_through + 1
            desk.write(hidden).seal([*desk.transcript.tokens.between(start)])
        elif how == "off the record":
            desk.write(first + OFF_RECORD + hidden + ON_RECORD)
        else:
            desk.time = 10_000
            desk.write(first + OFF_RECORD).time = 20_000
            desk.write(ON_RECORD + first).write(hidden, written=15_000, source="late")
        start = desk.transcript.written_through + 1
        return [token.text for token in desk.write(last).transcript.tokens.between(start)]

    first, *others = map(open_words, ENDINGS)
    assert others == [first] * len(others)


def test_a_word_after_a_seal_is_spaced_and_takes_no_capital_meant_for_a_sealed_one(new_desk):
    desk = with_entries(new_desk(), dict(zip(FREE, ["Mr{-|}", "chan", "said"], strict=False)))
    desk.write(f"{{{FREE[0]}}}{SEAL}{{{FREE[1]}}}{END_SEAL}{{{FREE[2]}}}")
    assert desk.text == "Mr Chan said"
    assert new_desk().write(f"答：{SEAL}好。{END_SEAL}3").text == "答：好。3"
