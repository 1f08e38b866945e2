"""What counts as a number in Chinese text. No corrector may make, change or remove one."""

import re
from collections.abc import Sequence
from itertools import pairwise

# Plain, financial and old numerals, wherever they stand. So the 一 of 一定 and the 參 of 參加
# count too: telling them from numbers would be a guess.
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
    return _numbers(before + written + after) != _numbers(before + replacement + after)


def places_in_series(line: str) -> set[int]:
    """Of numerals that stand together. No context can show that one is wrong."""
    return {place for series in _SERIES.finditer(line) for place in range(*series.span())}


def _numbers(text: str) -> list[tuple[int, str]]:
    return [(m.start(), m[1]) for part in (_BEFORE, _AFTER) for m in part.finditer(text)]
