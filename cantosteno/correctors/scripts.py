"""Traditional and simplified characters, and the spellings that are all accepted."""

import re
from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from cantosteno.text import HAN, fold_variants

Script = Literal["traditional", "simplified"]

# Hong Kong, Taiwan and the mainland differ over these, and nobody is wrong.
_STANDARD = """你/妳 沉/沈 秘/祕 什麼/甚麼 什么/甚么 部分/部份 身分/身份 成分/成份
充分/充份 過分/過份 計畫/計劃 規畫/規劃 企畫/企劃 策畫/策劃 紀錄/記錄 宵夜/消夜
帳戶/賬戶 帳單/賬單 帳目/賬目 連繫/聯繫 連絡/聯絡 連結/聯結 想像/想象 烟/煙
姊/姐 伙伴/夥伴 傢伙/家伙 其他/其它 藉口/借口 義大利/意大利 制訂/制定 畫分/劃分
人才/人材"""
_CANTONESE = """唻/嚟/來 唧/啫 嘑/喇/啦 擧/舉 依個/呢個 依啲/呢啲 依度/呢度 依次/呢次
入便/入邊 出便/出邊 裏便/裏邊 裡便/裡邊 上便/上邊 下便/下邊
前便/前邊 後便/後邊 嗰便/嗰邊 呢便/呢邊"""
_ACCEPTED = {
    word: group.split("/")
    for group in f"{_STANDARD} {_CANTONESE}".split()
    for word in group.split("/")
}
_STANDARD_WORD = re.compile(re.sub(r"[/\s]", "|", _STANDARD))
_LONGEST = max(map(len, _ACCEPTED))
_HAN_RUN = re.compile(f"[{HAN}]+")
_COMMON_BIG5 = b"\xa4\x40", b"\xc6\x7e"


class _Tables(NamedTuple):
    simplified: dict[int, str]
    usual: dict[int, str]  # one regional form for each traditional character
    only: dict[Script, frozenset[str]]


def script_of(text: str, otherwise: Script = "traditional") -> Script:
    """The script that more of its characters belong to."""
    traditional, simplified = (
        sum(map(only.__contains__, text)) for only in _tables().only.values()
    )
    if traditional == simplified:
        return otherwise
    return "traditional" if traditional > simplified else "simplified"


def foreign_to(script: Script) -> frozenset[str]:
    return _tables().only["simplified" if script == "traditional" else "traditional"]


def to_simplified(text: str) -> str:
    """Character by character, so that offsets hold."""
    return text.translate(_tables().simplified)


def to_traditional(text: str, script: Script | None = None) -> str:
    """Offsets hold. Where the script is not given, the text must show that it is simplified."""
    if (script or script_of(text)) == "traditional":
        return text
    converted = _HAN_RUN.sub(lambda run: _from_simplified()(run[0]), text)
    return converted if len(converted) == len(text) else text


def comparable(text: str) -> str:
    """A name is the same name in either script."""
    return to_simplified(usual_forms(text))


def usual_forms(text: str) -> str:
    return fold_variants(text).translate(_tables().usual)


def are_variants(one: str, other: str) -> bool:
    """裡 and 裏 are, and so are 後 and 后. 復 and 複 only share a simplified form."""
    return (
        usual_forms(one) == usual_forms(other)
        or to_simplified(one) == other
        or to_simplified(other) == one
    )


def only_respells(text: str, place: int, replacement: str) -> bool:
    """Whether this change would only turn one accepted spelling into another."""
    return are_variants(text[place], replacement) or any(
        text[start:place] + replacement + text[place + 1 : end]
        in _ACCEPTED.get(text[start:end], ())
        for start in range(max(0, place - _LONGEST + 1), place + 1)
        for end in range(place + 1, start + _LONGEST + 1)
    )


def vary_spelling(text: str, choose: Callable[[list[str]], str]) -> str:
    return _STANDARD_WORD.sub(lambda word: choose(_ACCEPTED[word[0]]), text)


@cache
def _from_simplified() -> Callable[[str], str]:
    import opencc

    convert: Callable[[str], str] = opencc.OpenCC("s2hk").convert
    return convert


@cache
def _tables() -> _Tables:
    import opencc

    characters = [chr(code) for code in range(0x3400, 0xA000)]

    def changed_by(*conversions: str) -> dict[int, str]:
        text = "\n".join(characters)
        for conversion in conversions:
            text = opencc.OpenCC(conversion).convert(text)
        pairs = zip(characters, text.split("\n"), strict=True)
        return {ord(before): after for before, after in pairs if before != after}

    def is_common_in_big5(character: str) -> bool:
        return _COMMON_BIG5[0] <= character.encode("big5", "ignore") <= _COMMON_BIG5[1]

    simplified = changed_by("hk2s")
    traditional_only = (c for c in map(chr, simplified) if not c.encode("gb2312", "ignore"))
    simplified_only = (c for c in map(chr, changed_by("s2hk")) if not is_common_in_big5(c))
    return _Tables(
        simplified,
        changed_by("hk2t", "t2tw"),
        {
            "traditional": frozenset(traditional_only),
            "simplified": frozenset(c for c in simplified_only if c.encode("gb2312", "ignore")),
        },
    )
