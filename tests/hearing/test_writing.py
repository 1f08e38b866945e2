"""What a reporter's strokes do. Steno in braces is written as it stands; the rest is spelt."""

import pytest
from support.desk import strokes_for

from cantosteno.decoders.decoder import Decoder
from cantosteno.hearing.tail import TAIL_LENGTH
from cantosteno.lexicon.style import HouseStyle
from cantosteno.steno import Stroke

NEXT, PREVIOUS, MARK, UNDO = "{-SZ}", "{-TD}", "{*DZ}", "{*}"
MAAI, TONE_5, TONE_6 = "{PHAF}", "{#A*}", "{#*F}"
NONSENSE = "STKPWHRAOEUFRPBLGTSDZ"


@pytest.mark.parametrize(
    "text",
    [
        "問：你當時喺邊度？\n答：我喺屋企睇電視。",
        "官：法官閣下，請問證人記唔記得？",
        "$35,000.50",
        "2024年3月15號",
        "UV 3829",
        "證物P12(a)",
        "一共三萬五千蚊。",
        "，。、；：？！「」『』（）《》〈〉【】〔〕“”‘’……——‧·～－／％",
        "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ",
    ],
)
def test_text_comes_back_as_it_was_written(desk, text):
    assert desk.write(text).text == text


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("{TPAT/TKPWAOPB}", "法官"),
        ("{TPAFS}", "法官閣下"),
        ("{TPAFS/*}", ""),
        ("警察{TPAFS/*/*/*/*}", ""),
        ("問：好{-FRPBLGTS/*}", "問：好"),
        (f"我想{MAAI}{TONE_5}樓", "我想買樓"),
        (f"我想{MAAI}{TONE_6}樓", "我想賣樓"),
        (f"{MAAI}{TONE_5}定{MAAI}{TONE_6}？", "買定賣？"),
        (f"法官{{{NONSENSE}}}閣下", f"法官[{NONSENSE}]閣下"),
        (NEXT, "[-SZ]"),
        (f"，{TONE_5}", "，[#A*]"),
    ],
)
def test_strokes(desk, written, text):
    assert desk.write(written).text == text


def test_every_special_code_gives_its_character(desk, theory):
    for code in theory.special_codes:
        desk.stroke(code.chord)
    assert desk.text == "".join(code.character for code in theory.special_codes)


def test_a_forgotten_code_is_made_up_for_by_context(desk):
    assert desk.write("我{H*UF}屋企，佢住{HUF}觀塘。").text == "我喺屋企，佢住喺觀塘。"


def test_a_later_syllable_revises_the_tail(desk):
    first = desk.write("{SEU}").text
    assert {desk.write(f"{{{end}}}").text[0] for end in ["TKPWEUF", "*/TKPWAPB"]} != {first}
    assert desk.text == "時間"


def test_only_a_short_tail_is_provisional(desk):
    assert TAIL_LENGTH <= 12
    for stroke in strokes_for("我哋今日繼續聽第二位證人嘅證供，法官閣下，請問你當時見到啲乜嘢？"):
        desk.stroke(stroke)
        open_tokens = [t for t in desk.transcript if desk.transcript.is_provisional(t.id)]
        assert 0 < len(open_tokens) <= TAIL_LENGTH


@pytest.mark.parametrize(
    "settle",
    [
        lambda desk: desk.settle(),
        lambda desk: desk.write("{STKPWHR/*}"),
        lambda desk: desk.edit(desk.last(), desk.last()[0].text),
    ],
    ids=["idle", "speaker", "edit"],
)
def test_the_tail_settles_as_shown(desk, settle):
    shown = desk.write("？{SEU}").last()[0].text
    settle(desk)
    desk.write("{TKPWEF}")  # 司機 would have been likelier.
    assert shown != "司"
    assert desk.last(2)[0].text == shown


def test_next_reaches_every_character_of_the_syllable_and_previous_goes_back(desk, model):
    first = desk.write("{HAOUPB}").text
    second = desk.write(NEXT).text
    assert second != first
    assert desk.write(PREVIOUS).text == first
    everyone = {reading.character for reading in model.readings.of("hyun")}
    assert "禤" in everyone
    assert {desk.write(NEXT).text for _ in range(len(everyone) + 8)} >= everyone


def test_a_choice_stands_whatever_follows(desk):
    chosen = desk.write(f"{{TPAT}}{NEXT}{NEXT}{NEXT}").text
    assert chosen != "法"
    assert desk.write("{TKPWAOPB}閣下").text[0] == chosen


def test_undo_takes_back_a_command(desk):
    before = desk.write("我見到佢").text
    assert desk.write(f"{NEXT}{MARK}{UNDO}{UNDO}").text == before
    assert "marked" not in desk.last()[0].flags


def test_undo_leaves_an_editors_word(desk):
    desk.write(f"我見到佢{NEXT}").edit(desk.last(), "他")
    assert desk.write(UNDO).text == "我見到他"


def test_undo_reaches_settled_text_without_decoding(desk, monkeypatch):
    desk.write("我哋今日繼續聽證供").settle()
    monkeypatch.delattr(Decoder, "update")
    assert desk.write(UNDO * 2).text == "我哋今日繼續聽"


def test_a_mark_flags_the_last_character(desk):
    desk.write(f"我見到{MARK}佢")
    assert [token.text for token in desk.transcript if "marked" in token.flags] == ["到"]


def test_an_untranslatable_stroke_offers_what_is_one_key_away(desk):
    (raw,) = desk.write("答：多謝法{TKPWAOPBL}").last()
    assert (raw.kind, raw.alternatives[0]) == ("raw", "官")


def test_a_command_after_a_gap_is_shown_and_not_run(desk):
    desk.write("法官").gap().write(UNDO)
    assert desk.text == "法官[紀錄中斷][*]"
    assert "after-gap" in desk.last()[0].flags
    assert desk.write(UNDO).text == "法官[紀錄中斷]"


def test_a_fault_in_translation_keeps_the_stroke_and_logs_no_testimony(desk, monkeypatch, caplog):
    def fail(*_):
        raise ValueError("法官")

    desk.write("法官")
    with monkeypatch.context() as patched:
        patched.setattr(Decoder, "update", fail)
        desk.write("{TKPWOBG}")
    assert desk.events[-1].keys == tuple(sorted(Stroke.parse("TKPWOBG").keys))
    assert desk.write("警察").text == "法官[TKPWOBG]警察"
    assert "ValueError" in caplog.text
    assert "法官" not in caplog.text


def test_speakers_can_be_given_names(new_desk):
    assert new_desk(speakers={"STPHAO": "陳大律師"}).write("控方：好").text == "陳大律師：好"


def test_a_courts_own_style_spells_what_the_model_decides(new_desk):
    style = HouseStyle('[always]\n"裡" = ["裏"]\n"部份" = ["部分"]', "ours")
    assert new_desk(style=style).write("裏面大部分").text == "裡面大部份"


def test_a_stroke_switches_the_domain_and_undo_switches_back(desk):
    assert desk.write("{TR-SDZ}").transcript.domain == "traffic"
    assert desk.write("{R-SDZ}").transcript.domain == "robbery"
    assert desk.write(UNDO).transcript.domain == "traffic"
    assert desk.text == ""
