import re

import pytest

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.briefs.rule import briefs_by_rule
from cantosteno.lexicon.jyutping import meant_by_lazy
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import STANDARD_KEYS, Stroke


def changed(theory, table, line):
    assert f"\n{table}\n" in theory.source
    return Theory(theory.source.replace(f"\n{table}\n", f"\n{table}\n{line}\n"), "mine.toml")


@pytest.mark.parametrize(
    ("syllable", "steno"),
    [("faat", "TPAT"), ("gun", "TKPWAOPB"), ("m", "-PL"), ("ngo", "TPHRO"), ("keoi", "KOEF")],
)
def test_a_syllable_is_an_initial_a_vowel_and_an_ending(theory, syllable, steno):
    assert str(theory.syllable_chords[syllable]) == steno


def test_every_syllable_of_the_lexicon_has_a_stroke(theory, model):
    assert set(model.readings.syllables) <= set(theory.syllable_chords)


def test_every_brief_follows_the_rule(theory):
    assert len(theory.file.briefs) > 500
    for steno, brief in theory.file.briefs.items():
        assert steno in map(str, briefs_by_rule(brief.split()[1:], theory))
    assert str(briefs_by_rule(["bei6", "gou3"], theory)[0]) == "PWEPBLGS"


def test_a_courts_own_phrases_have_briefs(theory):
    assert set("證物 陪審團 警誡 口供 同意 大律師 盤問 我向你指出".split()) <= set(theory.briefs)


def test_no_brief_turn_or_added_sign_is_one_key_from_a_seal_the_record_or_undo(theory):
    controls = "* #TEUPBGZ #KWRURZ #SKWRAOBGZ #TPAOPBGZ #TPAO*PBGZ #PWUFZ #TKPWAFZ #HOFZ"
    slips = [{key} for key in STANDARD_KEYS]
    for control in map(Stroke.parse, controls.split()):
        moved = [{off, on} for off in control.keys for on in set(STANDARD_KEYS) - control.keys]
        for chord in (Stroke(control.keys ^ slip) for slip in slips + moved):
            if theory.meaning(chord):
                assert not re.match("briefs|turns|.* with a sign", theory.place_of(chord))


def test_there_are_32_codes_and_each_is_a_reading_of_its_character(theory, model):
    assert len(theory.special_codes) == 32
    for character, syllable, _ in theory.special_codes:
        assert syllable in model.readings.syllables_of(character)


@pytest.mark.parametrize(
    ("table", "line", "clash"),
    [
        ("[briefs]", '"TPAT" = "法庭 faat3 ting4"', "the syllable faat and briefs.TPAT"),
        ("[commands]", '"H*UF" = "mark"', "the code for . and commands"),
        ("[text]", '"TPAFS" = "§"', "briefs.TPAFS and text.TPAFS"),
        ("[speakers]", '"#S" = "陪審員"', "the number 1 and speakers"),
        ("[commands]", '"A*FPLT" = "undo"', "the letter A and commands"),
    ],
)
def test_a_clash_is_refused_and_names_both_sides(theory, table, line, clash):
    with pytest.raises(CantostenoError, match=clash):
        changed(theory, table, line)


@pytest.mark.parametrize(
    ("table", "line", "complaint"),
    [
        ("[briefs]", '"TPAFSZ" = "法庭 faat3"', "briefs.TPAFSZ: cannot make sense"),
        ("[briefs]", '"XYZ" = "法 faat3"', "'XYZ' is not a stroke"),
        ("[turns]", '"-DZ" = "。證"', "turns.-DZ: cannot make sense"),
        ("[added_signs]", '"*Z" = "，答"', "added_signs..Z: cannot make sense"),
        ("[commands]", '"-DZ" = "explode"', "commands.-DZ: cannot make sense"),
        ('[special_codes."*"]', 'gwik = "隙"', "33 codes, but the limit is 32"),
        ("version = 2", "colour = 2", "colour: unknown key"),
    ],
)
def test_a_mistake_is_named_with_its_key(theory, table, line, complaint):
    with pytest.raises(CantostenoError, match=f"mine.toml: .*{complaint}"):
        changed(theory, table, line)


def test_a_theory_can_give_a_machines_extra_key_a_meaning(theory):
    mine = Theory(f'{theory.source}\n[keys]\nFn = "#"\n', "mine.toml")
    assert str(mine.layout.chord(Stroke.of(["Fn", "S2-"]))) == "#S"
    assert str(theory.layout.chord(Stroke.of(["Fn", "S2-"]))) == "S"


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("lei", "nei"),
        ("o", "ngo"),
        ("gok", "gwok"),
        ("kong", "kwong"),
        ("han", "hang"),
        ("baat", "baak"),
        ("m", "ng"),
    ],
)
def test_lazy_sounds(heard, meant):
    assert meant in meant_by_lazy(heard)


def test_the_house_style_respells_a_word_but_not_part_of_another():
    style, words = HouseStyle.load(), {"無論", "地鐵", "如果"}
    assert style.respell("噉依家俾我啊") == "咁而家畀我呀"
    assert style.respell_outside_words("我地無去", words) == "我哋冇去"
    assert style.respell_outside_words("無論如果啲人搭我地鐵", words) == "無論如果啲人搭我地鐵"


def test_a_house_style_may_not_change_the_number_of_characters():
    with pytest.raises(CantostenoError, match=r"mine: always\.的士"):
        HouseStyle('[always]\n"的士" = ["計程車"]', "mine")


def test_the_chart_has_every_code_speaker_and_command_as_the_theory_does(request, theory):
    chart = " ".join((request.config.rootpath / "docs/chart.md").read_text("utf-8").split())
    codes = {str(code.chord): code.character for code in theory.special_codes}
    for steno, meaning in (
        codes | theory.file.speakers | theory.file.turns | theory.file.commands
    ).items():
        assert f"{meaning} `{steno}`" in chart
