"""A dictation's phrases, its score through the real decoder, and the cards of weak chords."""

import json

import pytest

from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.practice.material import dictation_passages
from cantosteno.practice.repetition import ChordAttempt, schedule
from cantosteno.practice.tutor import Tutor
from cantosteno.server import practice_work

MINUTE, DAY = 60_000, 86_400_000


@pytest.fixture(scope="module")
def tutor(theory):
    return Tutor(theory)


def as_sent(strokes):
    return "/".join(" ".join(stroke.keys) for stroke in strokes)


def scored(tutor, said, written):
    """`written` is text, with steno in braces, and is written without briefs or codes."""
    pen = StrokeWriter(tutor.theory, tutor.material.readings, shortcuts=False)
    strokes = as_sent(pen.write(written.splitlines()))
    return json.loads(practice_work.score(tutor.theory.source, "test", strokes, said))


def faults(score):
    wrong = (place for place in score["places"] if place["verdict"] not in ("right", "unscored"))
    return [(place["verdict"], place["said"]) for place in wrong]


@pytest.mark.parametrize(
    ("said", "written", "expected"),
    [
        ("問：你住喺邊度？", "問：你住喺邊度？", []),
        ("問：你住喺邊度？", "答：你住喺邊度？", [("slip", "問：")]),
        ("我唔記得", "我唔記{TUBG}", [("slip", "得")]),
        ("我唔記得", "我唔記{TKUT}", [("rescued", "得")]),
        ("我唔記得", "我唔記{TKUT/*}得", []),
        ("我唔記得", "我記得", [("dropped", "唔")]),
        ("我記得", "我唔記得", [("extra", "")]),
        ("我記", "我{STKPWHRAO*EUFRPBLGTSDZ}", [("slip", "記")]),
        ("髮官大人", "法官人", [("misled", "髮"), ("dropped", "大")]),
        ("法官", "", [("dropped", "法"), ("dropped", "官")]),
        # The sounds are right, and only the decoder has chosen a commoner character.
        ("髮官大人", "法官大人", [("decoder", "髮")]),
        # A special code, or a tone, is the writer's own choice.
        ("我係", "我{H*UF}", [("slip", "係")]),
        ("我想買", "我想買{#*F}", [("slip", "買")]),
        ("\ufeff答: 法官😀，１２號。\r\n\r\n", "答：法官12號", []),
    ],
)
def test_the_score_tells_slips_from_the_decoders_errors(tutor, said, written, expected):
    assert faults(scored(tutor, said, written)) == expected


def test_punctuation_is_counted_apart(tutor):
    score = scored(tutor, "答：係，我記得。", "答：係我記得。")
    assert (score["characters"], score["signs_written"], score["signs_said"]) == (4, 1, 2)
    assert "".join(place["said"] for place in score["places"]) == "答：係，我記得。"


@pytest.mark.parametrize(("name", "count"), [("default", None), ("maajik", 1)])
def test_a_faultless_writer_has_no_slip_in_any_passage(name, count):
    tutor = Tutor(Theory.load(name))
    for passage in dictation_passages()[:count]:
        strokes = as_sent(tutor.pen.write(passage.text.splitlines()))
        score = json.loads(practice_work.score(tutor.theory.source, "test", strokes, passage.text))
        assert {verdict for verdict, _ in faults(score)} <= {"decoder"}, faults(score)
        assert score["signs_written"] == score["signs_said"]


def test_phrases_are_short_and_keep_all_the_text(tutor):
    text = "問：你喺2024年3月15號嗰日朝早有冇返過公司開會？\n「冇。」佢話\n官："
    phrases = tutor.phrases(text)
    assert [each.speaker for each in phrases if each.speaker is not None] == ["問", "", "官"]
    assert "".join(each.text for each in phrases) == text[2:-3].replace("\n", "")
    assert max(each.spoken for each in phrases) <= 8


def test_the_text_does_not_depend_on_what_the_worker_has_kept(tutor):
    source, strokes = tutor.theory.source, list(tutor.pen.write(["問：你識唔識被告？"]))
    for count in range(len(strokes) + 1):
        growing = practice_work.decode(source, "one", as_sent(strokes[:count]))
    assert growing == practice_work.decode(source, "another", as_sent(strokes))
    assert json.loads(growing)["text"].strip() == "問：你識唔識被告？"
    assert "被告" not in practice_work.decode(source, "one", as_sent(strokes[:2])).decode()


def test_a_chord_waits_longer_each_time_it_is_right_and_comes_back_soon_when_it_is_wrong():
    cards, now, waits = {}, 10**12, []
    for recall in "again", "good", "good", "good", "good", "again":
        cards = schedule([ChordAttempt("TPAT", recall, now)], cards)
        waits.append(cards["TPAT"].due - now)
        now = cards["TPAT"].due
    assert waits[:2] == [MINUTE, 10 * MINUTE]
    assert DAY <= waits[2] < waits[3] < waits[4]
    assert waits[5] == 10 * MINUTE
    behind = schedule([ChordAttempt("TPAT", "good", 0)], cards)["TPAT"]
    assert behind.due > cards["TPAT"].reviewed
