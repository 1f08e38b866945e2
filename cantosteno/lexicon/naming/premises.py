"""What identifies a school, a company or an address, as against words such as 中學 and Road."""

import re
from collections.abc import Iterator

from cantosteno.lexicon.name_characters import fold, surnames_starting
from cantosteno.lexicon.words import is_common_word

_KINDS = (
    "有限公司 公司 集團 企業 商行 銀行 酒店 酒樓 茶餐廳 餐廳 中學 小學 大學 書院 學院 學校 幼稚園"
    " 幼兒園 補習社 醫院 診所 安老院 教會 協會 中心 大廈 花園 廣場 商場 山莊 新村 大道"
    " 邨 村 苑 樓 閣 臺 道 路 街 徑 巷 圍"
)
_KIND = re.compile(f"(?:{fold(_KINDS).replace(' ', '|')})+$")
_ADDRESS_PART = re.compile(f"..+?[{fold('邨村苑')}](?=...)")
_LATIN_KINDS = frozenset(
    """school college kindergarten university academy primary secondary convent memorial
    ltd limited co company inc trading holdings group international hospital clinic hotel
    restaurant centre center road rd street avenue estate building tower plaza mansion village
    flat room floor block""".split()
)
_LATIN_ENDINGS = _LATIN_KINDS - {"international", "primary", "secondary", "memorial"}


def is_premises(name: str) -> bool:
    """李文道 and 歐陽文道 are people."""
    if not (kind := _KIND.search(fold(name), 2)):
        return False
    given = len(name) - len("".join(family := surnames_starting(name)))
    return len(kind[0]) > 1 or not family or given > 2


def short_names(name: str) -> Iterator[str]:
    """香港培正中學 gives 培正中學 and 培正. An estate and its block are given separately."""
    if estate := _ADDRESS_PART.match(fold(name)):
        for part in name[: estate.end()], name[estate.end() :]:
            yield part
            yield from short_names(part)
        return
    if not (kind := _KIND.search(fold(name), 2)):
        return
    stem = name[: kind.start()]
    start = next((at for at in (3, 2) if len(stem) - at > 1 and is_common_word(stem[:at])), 0)
    yield name[start:]
    for short in stem, stem[start:]:
        while len(short) > 3 and is_common_word(short[-2:]):
            yield short
            short = short[:-2]
        if len(short) > 2 or not is_common_word(short):
            yield short


def latin_short_name(words: list[str]) -> list[str] | None:
    """The words that are not like School or Ltd. None if it is not the name of such a place."""
    if fold(words[-1]) not in _LATIN_ENDINGS and fold(words[0]) not in ("flat", "room", "block"):
        return None
    return [word for word in words if fold(word) not in _LATIN_KINDS and not word.isdigit()]
