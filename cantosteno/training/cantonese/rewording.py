"""Gives standard Chinese the little words of Cantonese, so that its other words meet them.

The result is poor Cantonese, but it has 嘅政策 and 討論咗 where the source had 的政策 and 討論了.
"""

import re
from collections.abc import Container, Iterable, Iterator

_PAIRS = """
    的嘅 是係 在喺 了咗 不唔 他佢 她佢 它佢 們哋 這呢 那嗰 哪邊 些啲 很好 也都 還仲 說講 看睇
    給畀 找搵 把將 跟同 和同 拿攞 吃食 喝飲 誰邊個 嗎呀 吧啦 沒冇 來嚟 從由 才先 剛啱啱 讓畀
    沒有/冇 有沒有/有冇 是不是/係咪 是否/係咪 對不對/係咪 不是/唔係 不會/唔會 不能/唔可以
    不要/唔好 不用/唔使 不同/唔同 不知道/唔知 不好意思/唔好意思 對不起/對唔住 謝謝/多謝
    我們/我哋 你們/你哋 他們/佢哋 她們/佢哋 它們/佢哋 您/你 他人/其他人
    這個/呢個 這些/呢啲 那個/嗰個 那些/嗰啲 一些/一啲 有些/有啲 哪些/邊啲 哪個/邊個
    這樣/咁樣 那樣/咁樣 這樣子/咁樣 這麼/咁 那麼/咁 這裏/呢度 那裏/嗰度 哪裏/邊度 這邊/呢邊
    那邊/嗰邊 這次/今次 這種/呢種 那時/嗰陣 那時候/嗰陣時 怎麼/點 怎樣/點樣 怎麼樣/點樣
    如何/點樣 為什麼/點解 什麼/乜嘢 什麼時候/幾時 多少/幾多 現在/而家 正在/喺度 剛剛/頭先
    剛才/頭先 今天/今日 明天/聽日 昨天/尋日 去年/舊年 早上/朝早 晚上/夜晚 每天/每日
    就是/就係 也就是/即係 就是說/即係話 但是/但係 可是/但係 只是/只係 還是/定係 或是/或者
    而是/而係 都是/都係 真的/真係 真的是/真係 還有/仲有 以及/同埋 也是/都係 還沒/仲未
    還沒有/仲未 的話/嘅話 的時候/嘅時候 東西/嘢 喜歡/鍾意 一起/一齊 一點/少少 有點/有啲
    看到/睇到 看看/睇下 看見/見到 找到/搵到 告訴/話畀 來說/嚟講 來講/嚟講 來看/嚟睇
    出來/出嚟 進來/入嚟 進去/入去 回來/返嚟 回去/返去 回到/返到 過來/過嚟 起來/起嚟 下來/落嚟
    下去/落去 接下來/跟住 裏面/入面 為了/為咗 除了/除咗 到了/到咗 好像/好似 差不多/差唔多
    很多/好多 他說/佢話 她說/佢話 比如說/譬如話 比如/譬如 小時/個鐘 孩子/細路
"""
_CANTONESE: dict[str, str] = dict(re.findall(r"([^\s/]+(?=/)|\S)/?(\S+)", _PAIRS))
_STANDARD = re.compile("|".join(sorted(_CANTONESE, key=len, reverse=True)))
_ENDING = re.compile("咗(?=[，。？！]|$)")
_LONGEST_WORD = 4


def as_cantonese(lines: Iterable[str], words: Container[str]) -> Iterator[str]:
    """A character that is part of a word stays, as in 目的 and 存在."""

    def reworded(match: re.Match[str]) -> str:
        if len(match[0]) == 1:
            text, at = match.string, match.start()
            for length in range(2, _LONGEST_WORD + 1):
                for start in range(max(0, at - length + 1), at + 1):
                    if text[start : start + length] in words:
                        return match[0]
        return _CANTONESE[match[0]]

    return (_ENDING.sub("喇", _STANDARD.sub(reworded, line)) for line in lines)
