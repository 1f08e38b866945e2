"""What counts as a number in Chinese text. No corrector may make, change or remove one."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from cantosteno.correctors.scripts import comparable, to_traditional
from cantosteno.lexicon.words import is_word

# Plain, financial and old numerals.
NUMERALS = frozenset(
    "〇零一二三四五六七八九十廿卄廾卅卌百皕千萬万億亿兆兩两倆俩仨半幺"
    "壹貳贰貮叁叄參参肆伍陸陆柒漆捌玖拾什佰陌仟阡壱弌弍弎弐亖"
)
# These are part of a number only when they touch a numeral or a digit.
_SIGNS = "第 負 负 初 幾 几 數 数 星期 禮拜 礼拜 週 周 分之 份之 港幣 港币 人民幣 人民币"
_UNITS = """點 点 分之 份之 成 倍 折 幾 几 多 餘 余 打 雙 双 對 对 度 厘 釐
元 圓 圆 蚊 文 塊 块 毫 毛 角 仙 港元 港幣 港币 美元 美金 英鎊 英镑 歐元 欧元 日圓 日元
年 月 日 號 号 天 晚 夜 週 周 歲 岁 時 时 分 秒 刻 小時 小时 鐘頭 钟头 星期 禮拜 礼拜
個月 个月 個字 个字 個鐘 个钟 個小時 个小时 個星期 个星期 個禮拜 个礼拜
米 尺 呎 寸 吋 里 哩 碼 码 畝 亩 克 斤 磅 噸 吨 錢 钱 升 安士 加侖 加仑 平方 立方
公里 公尺 公分 公斤 公克 公升 公頃 公顷 公噸 公吨 英里 英尺 英寸 厘米 釐米 毫米 毫升 毫克"""
# A numeral after one of these is a number, though the word itself may be corrected.
_LABELS = "附件 附表 附錄 證物 證人 被告 控罪 圖 表 項 條 款 段 頁 章 節 號 之 點 期 座 組 類 級"
# A slip may be corrected into one of these, but one that follows a numeral is never replaced.
_CLASSIFIERS = """個 位 名 人 次 回 趟 遍 下 番 頓 場 宗 件 單 份 項 條 款 段 頁 章 節 句 字 行
隻 頭 匹 張 把 支 枝 根 粒 顆 片 本 冊 封 部 架 輛 台 艘 班 間 座 棟 幢 層 樓 室 期 屆 級 等
種 類 組 批 群 隊 套 副 包 袋 盒 箱 杯 碗 瓶 樽 罐 桶 碟 堆 疊 沓 串 束 卷 幅 道 處 家 戶 所
口 啖 手 腳 拳 掌 巴 刀 槍 棍 針 劑 步 眼 聲 面 邊 方 圈 輪 筆 股 票 注 些 啲 嚿 陣 餐 代 生 世
起案 起事 起意外 起交通 樣嘢 樣東西 樣物"""
# Their numerals state no quantity. The list is closed, because 一刀 and 十分 are words too.
_ORDINARY = """一樣 一定 一起 一直 一切 一般 一向 一旦 一致 一律 一再 一齊 一同 一併 一共 一概
一貫 一經 統一 參加 參與 參觀 參考 參賽 參選 參閱 參照 參謀 參展 參議 參差 什麼 陌生
大陸 內陸 登陸 着陸 陸續 陸地 陸軍 陸路 收拾 拾起 拾獲 油漆 噴漆 漆黑 隊伍 退伍 入伍 落伍
放肆 大肆 肆意 肆虐 預兆 徵兆 先兆 零食 零件 零售 零用 零碎 百貨 百姓 伎倆"""
_REACH = 8  # characters, which is more than a numeral with its longest sign or unit


def _any_of(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


_NUMERAL = rf"[\d{''.join(sorted(NUMERALS))}]"
_SERIES = re.compile(f"{_NUMERAL}{{2,}}")
_BEFORE = re.compile(f"(?=({_any_of(_SIGNS)}){_NUMERAL})")
_AFTER = re.compile(f"(?=({_NUMERAL}(?:{_any_of(_UNITS)})?))")


def alters_a_number(line: Sequence[str], start: int, replacement: str) -> bool:
    """Whether writing this over the line would make, change or remove a numeral, sign or unit."""
    end = start + len(replacement)
    before, written, after = (
        "".join(line[first:stop])
        for first, stop in pairwise([max(0, start - _REACH), start, end, end + _REACH])
    )
    old, new = before + written + after, before + replacement + after
    if any(old[at] != new[at] for at in _classifiers(old)):
        return True
    ordinary = _ordinary(new)
    mistyped = {at for at in _lone(old) if at in ordinary or _is_stray_one(old, new, at)}
    return _numbers(old, _ordinary(old) | mistyped) != _numbers(new, ordinary)


def places_in_series(line: str) -> set[int]:
    """Of numerals that stand together. No context can show that one is wrong."""
    return {place for series in _SERIES.finditer(line) for place in range(*series.span())}


def _numbers(text: str, excepted: set[int]) -> list[tuple[int, str]]:
    found = (m for part in (_BEFORE, _AFTER) for m in part.finditer(text))
    return [(m.start(), m[1]) for m in found if m.start() not in excepted]


def _classifiers(text: str) -> list[int]:
    """The places of classifiers that follow a numeral."""
    plain, classifiers = comparable(text), _in_either_script(_CLASSIFIERS)
    return [m.end() for m in re.finditer(_NUMERAL, text) if plain[m.end() :][:1] in classifiers]


def _lone(text: str) -> set[int]:
    """The places of numerals that no numeral, sign, label, unit or classifier touches."""
    plain = comparable(text)
    return {
        at
        for at, character in enumerate(text)
        if character in NUMERALS
        and not re.search(_NUMERAL, text[:at][-1:] + text[at + 1 : at + 2])
        and not plain.endswith(_in_either_script(_SIGNS, _LABELS), 0, at)
        and not plain.startswith(_in_either_script(_UNITS, _CLASSIFIERS), at + 1)
    }


def _ordinary(text: str) -> set[int]:
    """The places of lone numerals in words that state no quantity."""
    words = _in_either_script(_ORDINARY)
    return {at for at in _lone(text) if any(comparable(pair) in words for pair in _pairs(text, at))}


def _is_stray_one(old: str, new: str, at: int) -> bool:
    """Whether this is a 一 that makes no word, and would become the start of one: 一前 for 以前."""
    return (
        old[at] == "一"
        and new[at] not in NUMERALS
        and old[at + 1 : at + 2] == new[at + 1 : at + 2] != ""
        and _is_word(new[at : at + 2])
        and not any(map(_is_word, _pairs(old, at)))
    )


@cache
def _in_either_script(*lists: str) -> tuple[str, ...]:
    return tuple(comparable(" ".join(lists)).split())


def _pairs(text: str, at: int) -> list[str]:
    return [text[start : start + 2] for start in (at - 1, at) if 0 <= start < len(text) - 1]


def _is_word(text: str) -> bool:
    return is_word(to_traditional(text))
