"""No corrector makes, changes or removes a number."""

import json
import random
import re

import pytest
from support.correctors import Meddler, corrected
from support.program import run

from cantosteno.correctors.cantonese import CantoneseCorrector
from cantosteno.correctors.numerals import NUMERALS


def numerals_of(text):
    return [(at, c) for at, c in enumerate(text) if c.isnumeric() or c in "兩两半"]


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ("時二", "今日係十時號"),
        ("白百", "畀咗三白蚊"),
        ("九狗", "有九隻"),
        ("兩亮", "等咗兩日"),
        ("伴半", "等咗伴個鐘"),
        ("夜廿", "佢夜歲"),
        ("衣壹", "港幣衣圓"),
        ("慢萬", "欠款3慢"),
        ("忆亿", "欠款 3 忆"),
        ("弟第", "睇弟三頁"),
        ("負付", "氣溫係負五度"),
        ("店點", "下晝三店"),
        ("知之", "百分知五"),
        ("份分", "等咗五份鐘"),
        ("日月", "判監 14 日"),
        ("斤升", "重５公斤"),
        ("其期", "係星其三"),
        ("機幾", "有十機人"),
        ("一依", "做咗一次"),
        ("一這", "有一個"),
        ("一今", "等咗一天"),
        ("一菜", "斬咗一刀"),
        ("一以", "第一前面"),
        ("一以", "見附件一後"),
        ("一以", "见证物一后"),
        ("十實", "有十在場"),
        ("以一", "十以起"),
        ("以一", "星期以定"),
        ("以一", "發生以起案件"),
        ("依一", "攞咗依樣嘢"),
        ("依一", "打咗依拳"),
        ("掌張", "打咗兩掌"),
        ("枪窗", "开了 3 枪"),
        ("個直", "佢一個喺度"),
        ("定次", "佢一定去"),
        ("慘參", "港幣慘加"),
    ],
)
def test_an_edit_to_a_number_is_listed_and_not_applied(change, text):
    [correction] = Meddler(change).correct([text])
    assert (correction.text, correction.edits) == (text, [])
    [edit] = correction.unapplied
    assert (edit.start, edit.original + edit.replacement) == (text.index(change[0]), change)


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ("一以", "他一前住這裏"),
        ("一已", "他一經走了"),
        ("一已", "他们一经走了"),
        ("以一", "大家都以樣"),
        ("以一", "这个以样"),
        ("值一", "他值直在等"),
        ("值直", "他一值在等"),
        ("慘參", "我去慘加"),
        ("舍什", "你說舍麼"),
        ("路陸", "他回到大路"),
    ],
)
def test_a_numeral_that_counts_nothing_is_corrected(change, text):
    assert corrected(Meddler(change), text) == text.replace(*change)


@pytest.mark.parametrize("seed", range(3))
def test_a_numeral_that_counts_something_survives_among_ordinary_words(seed):
    dice, characters = random.Random(seed), "一一以已參十第個次天蚊樣定起直前經加的"
    counting = re.compile(r"(?=([第十3][一參]|[一參][一參十3個次天蚊]))")
    changed = 0
    for _ in range(150):
        changes = " ".join(dice.choice(characters) + c for c in dice.sample("一以已參定直", 3))
        text = "".join(dice.choices(f"{characters}3，", k=30))
        after = corrected(Meddler(changes), text)
        for number in counting.finditer(text):
            for at in range(*number.span(1)):
                assert after[at] == text[at]
        assert {m.start() for m in counting.finditer(after)} <= {
            m.start() for m in counting.finditer(text)
        }
        changed += numerals_of(after) != numerals_of(text)
    assert changed


def test_edits_that_touch_stand_or_fall_together():
    [correction] = Meddler("時二 好號 汽氣").correct(["十時好嘅天汽"])
    assert correction.text == "十時好嘅天氣"
    assert [edit.replacement for edit in correction.unapplied] == ["二", "號"]


def test_words_beside_a_number_are_still_corrected():
    meddler = Meddler("各個 弟第 店點 汽氣")
    assert corrected(meddler, "三各人，地店，三日天汽") == "三個人，地點，三日天氣"


def test_every_character_that_unicode_gives_a_value_is_a_numeral():
    common = (chr(code) for code in range(0x4E00, 0xA000))
    # Unicode 15.1 gave values to these, from signallers' slang and the old large numbers.
    assert {c for c in common if c.isnumeric()} - set("京拐洞秭鈎钩") <= NUMERALS


@pytest.mark.parametrize("seed", range(3))
def test_numbers_survive_any_proposals(seed):
    dice, characters = random.Random(seed), "三二十百萬兩半廿壹拾第點分之負日蚊時白個的是好氣"
    for _ in range(60):
        changes = " ".join(c + dice.choice(characters) for c in dice.sample(characters, 8))
        text = "".join(dice.choices(f"{characters}37 ，\n", k=30))
        after = corrected(Meddler(changes), text)
        assert numerals_of(after) == numerals_of(text)
        for number in r"[第負][三二十37]", r"[三二十37][點日蚊]", r"[十百]分之[三二]":
            assert re.findall(number, after) == re.findall(number, text)


def test_the_cantonese_corrector_keeps_every_numeral():
    dice, corrector = random.Random(0), CantoneseCorrector()
    frames = ["佢畀咗{}蚊我", "嗰日係{}號", "我等咗{}個鐘", "佢住喺{}樓", "呢個係第{}次"]
    lines = [
        dice.choice(frames).format("".join(dice.choices("一二三四十百千兩半時白衫試狗慢", k=size)))
        for size in 100 * [1, 2, 3]
    ]
    corrections = corrector.correct(lines)
    assert [numerals_of(each.text) for each in corrections] == [*map(numerals_of, lines)]
    assert sum(bool(each.unapplied) for each in corrections) > 20


def test_the_command_lists_what_it_did_not_apply():
    reply = json.loads(run("correct", "--lang", "yue", "--json", stdin="我畀咗三白蚊佢去報景"))
    assert reply["text"] == "我畀咗三白蚊佢去報警"
    assert [(edit["start"], edit["replacement"]) for edit in reply["unapplied"]] == [(4, "百")]
