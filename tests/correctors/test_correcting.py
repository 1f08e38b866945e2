"""What all the correctors share, and the Cantonese one."""

import json
import random
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.correctors import Meddler, corrected
from support.program import fails, run

from cantosteno.correctors.cantonese import CantoneseCorrector
from cantosteno.correctors.chinese.tokens import WindowSize, windows
from cantosteno.correctors.edits import SuggestedEdit, Terms, applied, in_sequence
from cantosteno.correctors.sound_alikes import SoundAlikes, count_confusions
from cantosteno.lexicon.readings import Readings
from cantosteno.training.cantonese.measuring.sound_errors import correction_report
from cantosteno.training.chinese.scoring import score

SPEECH = [
    "我嗰日放工之後喺巴士站等咗大約半個鐘頭。",
    "佢同我講話佢個銀包唔見咗，叫我幫手報警。",
    "你可唔可以形容一下嗰個男人着咩顏色嘅衫？",
    "我唔係好肯定，因為當時天色已經好黑。",
]


@pytest.fixture(scope="module")
def cantonese():
    return CantoneseCorrector()


@pytest.mark.parametrize(
    ("changes", "text", "terms"),
    [
        ("后後", "皇后說話", []),
        ("汽气", "這個天汽", []),
        ("汽氣", "这个天汽", []),
        ("说稅", "這個證人说話", []),
        ("裏裡 着著 綫線", "屋裏看着電綫", []),
        ("份分 甚什", "這部份是甚麼", []),
        ("四十", "第四頁", []),
        ("四時", "二十四日", []),
        ("偉為", "陳大偉說", ["陳大偉"]),
        ("偉為", "陳大 偉說", ["陈大伟"]),
    ],
)
def test_guards_stop_a_change_however_sure_the_model_is(changes, text, terms):
    assert corrected(Meddler(changes), text, terms) == text


def test_guards_let_other_changes_through():
    meddler = Meddler("汽氣 份分 偉為 復複")
    assert (
        corrected(meddler, "天汽，份別，因偉陳大偉復習", ["陳大偉"]) == "天氣，分別，因為陳大偉複習"
    )


def test_a_line_with_no_sign_of_its_script_takes_the_documents():
    assert [c.text for c in Meddler("汽氣").correct(["天汽", "这个问题"])] == ["天汽", "这个问题"]


@given(st.text("天氣，。！」a ", max_size=200))
def test_windows_drop_nothing_and_keep_the_papers_lengths(text):
    cut = [text[window] for window in windows(text, WindowSize(15, 30))]
    assert "".join(cut) == text
    assert all(min(15, len(text)) <= len(window) <= 30 for window in cut)


def test_windows_end_at_a_sentence_before_a_clause():
    text = "一" * 16 + "。」" + "二" * 6 + "，" + "三" * 20
    assert next(windows(text, WindowSize(15, 30))) == slice(0, 18)


def test_terms_may_overlap():
    assert list(Terms(["陳大", "陳大文", "文件", " "]).spans("給陳大文件")) == [
        range(1, 4),
        range(3, 5),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_two_steps_of_edits_become_one(seed):
    dice = random.Random(seed)

    def edits_to(text):
        cuts = sorted(dice.sample(range(len(text) + 1), dice.randint(0, len(text) // 2)))
        for start, limit in pairwise(cuts):
            end = dice.randrange(start, limit)
            yield SuggestedEdit(start, end, text[start:end], "xyz"[: dice.randint(0, 3)], [], 1.0)

    for _ in range(200):
        text = "abcdefghijkl"[: dice.randint(0, 12)]
        first = list(edits_to(text))
        second = list(edits_to(applied(text, first)))
        both = in_sequence(text, first, second)
        assert applied(text, both) == applied(applied(text, first), second)
        assert all(text[edit.start : edit.end] == edit.original for edit in both)
        assert all(one.end <= other.start for one, other in pairwise(both))


def test_the_bake_offs_metrics():
    results = 3 * [({1: "甲"}, {1: "甲"})]  # hits
    results += [({1: "乙"}, {1: "甲"}), ({2: "甲"}, {1: "甲"}), ({}, {1: "甲"})]
    results += [({1: "甲"}, {})] + 3 * [({}, {})]
    scores = score(results)
    assert scores.false_positive_rate == 1 / 4
    assert scores.detection == pytest.approx((7 / 10, 4 / 5, 4 / 6, 8 / 11, 8 / 12))
    assert scores.correction == pytest.approx((6 / 10, 3 / 4, 3 / 6, 6 / 10, 6 / 12))


@pytest.mark.parametrize(
    ("faulty", "right"),
    [
        ("我唔記得左嗰日嘅時肩。", "我唔記得咗嗰日嘅時間。"),
        (
            "我打電 話去報景，Peter 喺 3 樓。\r\n\r\n我唔記得左",
            "我打電 話去報警，Peter 喺 3 樓。\r\n\r\n我唔記得咗",
        ),
        ("我打电话去报景", "我打电话去报警"),
    ],
)
def test_cantonese_sound_alikes_are_put_right(cantonese, faulty, right):
    assert corrected(cantonese, faulty) == right


def test_cantonese_leaves_right_text_and_given_names(cantonese):
    assert [correction.text for correction in cantonese.correct(SPEECH)] == SPEECH
    assert corrected(cantonese, "我打電話去報景", ["報景"]) == "我打電話去報景"


@given(st.text(st.characters() | st.sampled_from("我地唔係左𨋢噉 \n"), max_size=40))
def test_cantonese_changes_only_characters_for_characters(cantonese, text):
    changed = [
        pair for pair in zip(text, corrected(cantonese, text), strict=True) if len({*pair}) > 1
    ]
    assert all(old.isalpha() and not old.isascii() for old, _ in changed)


def test_formula_4_discounts_a_confusion_that_is_seldom_seen():
    def weight(times):
        counts = count_confusions(times * [("花生", "發生"), ("花朵", "花朵")])
        return 10 ** SoundAlikes(Readings.shipped(), counts).meant_by("花")["發"]

    def odds(times):
        confusion = 0.5 * (1 - times**-0.5)
        return confusion / (1 - confusion)

    assert weight(1) == weight(0)
    assert (weight(100) - weight(0)) / (weight(4) - weight(0)) == pytest.approx(odds(100) / odds(4))


def test_the_report_counts_synthetic_errors(cantonese):
    *removed, changed = correction_report(cantonese, 6 * SPEECH).values()
    assert min(removed) > 0.3
    assert changed == 0
    assert max(correction_report(Meddler("我餓"), 6 * SPEECH).values()) < 0.1


def test_confusions_are_learned_from_a_users_pairs(cantonese, tmp_path):
    (tmp_path / "pairs.tsv").write_bytes(("\ufeff" + 9 * "佢去咗法貓\t佢去咗法庭\r\n\r\n").encode())
    learned = tmp_path / "confusions.tsv"
    assert "Counted 1 " in run("train", "confusions", tmp_path / "pairs.tsv", "-o", learned)
    assert corrected(cantonese, "被告喺法貓作供") != "被告喺法庭作供"
    reply = run(
        "correct", "--lang", "YUE", "--json", "--model", learned, stdin="\n被告喺法貓作供\n"
    )
    blank, line = map(json.loads, reply.splitlines())
    assert (blank["text"], line["text"]) == ("", "被告喺法庭作供")
    assert [(edit["start"], edit["end"], edit["replacement"]) for edit in line["edits"]] == [
        (4, 5, "庭")
    ]


def test_bad_files_are_named(tmp_path):
    (path := tmp_path / "pairs.tsv").write_text("甲\t乙\n丙\n")
    assert "line 2: expected 2 texts" in fails("train", "confusions", path, "-o", tmp_path / "out")
    assert "left alone" in fails("train", "confusions", path, "-o", path)
    path.write_bytes("法庭".encode("big5"))
    assert "--encoding" in fails("correct", "--lang", "ko", path)


def test_cantonese_and_korean_need_no_extra_and_chinese_says_how_to_get_it():
    script = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx", "safetensors"]))
from cantosteno.correctors.loading import Models, load_corrector
for language, text in ("yue", "報景"), ("ko", "할수있다"), ("zh", ""):
    print(load_corrector(language, "default", Models()).correct([text])[0].text)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines() == ["報警", "할 수 있다"]
    assert 'pip install ".[chinese]"' in done.stderr


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("佢寫「報境」，唔係「報警」，要報境", "佢寫「報境」，唔係「報警」，要報警"),
        ("他写“报警”，不是“报境”", "他写“报警”，不是“报境”"),
        ("佢話「報境」，又話「報境」同「救命」", "佢話「報警」，又話「報警」同「救命」"),
    ],
)
def test_quoted_words_that_are_contrasted_stay_different(text, expected):
    assert corrected(Meddler("境警"), text) == expected
