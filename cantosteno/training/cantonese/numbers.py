"""Makes up sums, dates, times and ages as they are spoken, which written text gives in digits."""

import random
import re
from collections.abc import Callable, Iterator

_DIGITS = "零一二三四五六七八九"
_TEN = re.compile("(?<=[三四五六七八九])十(?=[一二三四五六七八九幾])")
_FRAMES = {
    "age": "我今年{}歲 佢大約{}歲 睇落{}歲左右 嗰陣我{}歲 一個{}歲嘅男人 {}歲 被告現年{}歲",
    "sum": "{}蚊 總共{}蚊 佢畀咗{}蚊我 大約{}蚊左右 每個月{}蚊 市值{}元 罰款{}元 借咗{}蚊 係{}蚊",
    "date": "{} 喺{}當日 即係{} 去到{} 係咪{}？ {}嗰日 由{}開始",
    "time": "{} 大約{}左右 夜晚{} 朝早{} 凌晨{} 下晝{}嘅時候 晏晝{} 嗰陣係{}",
    "count": "{}個 {}分鐘 {}秒 {}米 {}克 {}樓 {}號 {}年 {}個月 {}日 {}次 {}度 {}公里 {}個人 "
    "第{}頁 第{}段 第{}條 證物{} 監禁{}個月 百分之{} 有成{}個 行咗{}分鐘",
}


def spoken_numbers(count: int) -> Iterator[str]:
    dice = random.Random(0)
    makers: dict[str, Callable[[random.Random], str]] = {
        "age": _small,
        "sum": _sum,
        "date": _date,
        "time": _time,
        "count": _small,
    }
    for kind in dice.choices(list(makers), (2, 3, 1, 2, 4), k=count):
        yield dice.choice(_FRAMES[kind].split()).format(makers[kind](dice))


def contract_tens(text: str, sounds: list[str], dice: random.Random, share: float) -> None:
    """Give this share of the tens their quick sound, as sei aa ng for 四十五."""
    for ten in _TEN.finditer(text):
        if dice.random() < share:
            sounds[ten.start()] = "aa6"
            if text[ten.start() - 1] == "三" and dice.random() < 0.7:
                sounds[ten.start() - 1] = "saa1"


def _small(dice: random.Random) -> str:
    tens, unit = dice.randrange(1, 10), dice.choice(["", "", "幾", "幾", "零", *_DIGITS[1:]])
    if tens in (2, 3) and unit and dice.random() < 0.6:
        return "廿卅"[tens - 2] + unit
    return _exactly(10 * tens) + unit


def _sum(dice: random.Random) -> str:
    first, second = dice.choice("兩三四五六七八九"), dice.choice(_DIGITS[1:] + "幾幾")
    size = dice.choice("百千萬")
    return dice.choice(
        [
            _small(dice),
            _small(dice) + "萬",
            size + second,
            first + size + second,
            first + size,
            _exactly(dice.randrange(101, 1000)),
            _exactly(dice.randrange(101, 1000) * dice.choice([10, 100, 10_000])),
        ]
    )


def _date(dice: random.Random) -> str:
    year = "".join(_DIGITS[int(digit)] for digit in str(dice.randrange(1990, 2040)))
    day = _exactly(dice.randrange(1, 32))
    if len(day) == 3 and dice.random() < 0.6:
        day = day.replace("二十", "廿").replace("三十", "卅")
    month = f"{_exactly(dice.randrange(1, 13))}月{day}{dice.choice('號號日')}"
    return dice.choice([f"{year}年", f"{year[2:]}年", ""]) + month


def _time(dice: random.Random) -> str:
    hour, step = (_exactly(dice.randrange(1, most)) for most in (13, 12))
    minutes = _exactly(dice.randrange(10, 60))
    past = ["", "鐘", "半", "幾", "零鐘", "正", step, f"{step}個字", f"踏{step}", f"{minutes}分"]
    return f"{'兩' if hour == '二' else hour}點{dice.choice(past).replace('二個', '兩個')}"


def _exactly(number: int) -> str:
    for size, name in (10_000, "萬"), (1000, "千"), (100, "百"), (10, "十"):
        if number >= size:
            many, rest = divmod(number, size)
            after = _exactly(rest) if rest else ""
            after = f"一{after}" if after.startswith("十") else after
            before = "" if (many, size) == (1, 10) else _exactly(many)
            return before + name + "零" * (0 < rest < size // 10) + after
    return _DIGITS[number]
