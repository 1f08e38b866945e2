"""The Chinese training text: windows of right text, each beside what somebody wrote."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import opencc

from cantosteno.assets import asset
from cantosteno.correctors.chinese.tokens import DEFAULT_WINDOW, WindowSize, windows
from cantosteno.correctors.scripts import vary_spelling
from cantosteno.text import read_lines, without_speaker
from cantosteno.training import MATERIAL
from cantosteno.training.chinese.reserved import ReservedText
from cantosteno.training.common.pairs import Pair, read_pairs

ChineseMaterial = dict[str, list[Pair]]

REAL_ERRORS = "learners", "pupils", "natives"

_WORDS_A_LINE = 6
_PRONOUN = re.compile("(?<!其)[他她佢](?![們们哋地人])")
_GIVEN_NAMES = (
    "志偉家明嘉欣詠詩慧敏美玲淑芬國強文傑俊賢子軒浩然梓晴芷穎曉彤凱婷思琪佩儀麗珊秀英建華永康"
    "德榮耀輝振邦兆基錦棠啟泰潔瑩雅雯婉君翠蓮少雄天佑宇恆卓謙樂怡靜宜健鋒漢生瑞祥惠貞鳳萍展鵬"
    "立仁世昌成光正豪一心可兒以諾在元有利向東行知日新月娥如意再興得勝學禮進發廷峰炳坤紹祺韻芝"
)


def read_material(data: Path, reserved: ReservedText) -> ChineseMaterial:
    """Less any passage that is in a set used for tuning or reporting."""
    chinese, cantonese = data / "chinese", data / "cantonese/train"
    choices = random.Random(0)

    def pairs(*patterns: str) -> list[Pair]:
        paths = (path for pattern in patterns for path in sorted(chinese.glob(pattern)))
        return [pair for path in paths for pair in read_pairs(path)]

    def lines(*paths: Path) -> list[str]:
        rows = (line.partition("\t")[0] for path in paths for line in read_lines(path))
        return list(filter(None, dict.fromkeys(rows)))

    def clean(texts: Iterable[str], conversions: list[str]) -> list[Pair]:
        # Once it has a made-up name, a reserved passage might not be recognised.
        allowed = (text for text in texts if not reserved.overlaps(text))
        return [(text, text) for text in _varied(allowed, conversions, choices)]

    standard = ["", "", "t2hk", "tw2s", "tw2s"]
    natives = pairs("cscd_ns_dev.tsv", "ecspell/*_train.tsv")
    sources = {
        "learners": pairs("sighan/sighan1[45]_train.*"),
        "pupils": pairs("sighan/sighan13_*"),
        "natives": natives,
        "news": clean((right for _, right in natives), ["s2hk", "s2tw"]),
        "encyclopedia": clean(2 * lines(chinese / "clean/drcd_wikipedia.trad.txt"), standard),
        "statutes": clean(lines(chinese / "clean/taiwan_statutes.trad.txt.xz"), standard),
        "words": clean(_word_runs(choices), standard),
        "speech": clean(
            lines(*(p for p in sorted(cantonese.iterdir()) if "wikipedia" not in p.name)), [""]
        ),
        "court": clean(map(without_speaker, lines(*sorted(MATERIAL.glob("*.txt")))), [""]),
        "cantonese": clean(lines(cantonese / "wikipedia_yue.txt.xz")[::3], [""]),
    }
    return {
        name: [
            window
            for pair in dict.fromkeys(source)
            if not any(map(reserved.overlaps, {*pair}))
            for window in cut(pair, DEFAULT_WINDOW)
        ]
        for name, source in sources.items()
    }


def cut(pair: Pair, size: WindowSize) -> Iterator[Pair]:
    written, right = ("".join(text.split()) for text in pair)
    if len(written) == len(right):
        yield from ((written[window], right[window]) for window in windows(written, size))


def _varied(texts: Iterable[str], conversions: list[str], choices: random.Random) -> Iterator[str]:
    """With made-up names and regional spellings, so that the model learns to leave both alone."""
    converters = [opencc.OpenCC(name).convert if name else str for name in conversions]
    surnames = [row.split("\t")[0] for row in read_lines(asset("surnames.tsv"))]

    def name(_: re.Match[str]) -> str:
        given = choices.choices(_GIVEN_NAMES, k=choices.choice([1, 2, 2, 2]))
        return choices.choice(surnames) + "".join(given)

    for text in texts:
        if choices.random() < 0.3:
            text = vary_spelling(_PRONOUN.sub(name, text, count=1), choices.choice)
        yield choices.choice(converters)(text)


def _word_runs(choices: random.Random) -> Iterator[str]:
    """Idioms and rarer words, which the running text is too small to hold."""
    words = [word for word in read_lines(asset("words.txt.xz")) if len(word) > 1]
    for _ in range(3 * len(words) // _WORDS_A_LINE):
        yield "、".join(choices.choices(words, k=_WORDS_A_LINE))
