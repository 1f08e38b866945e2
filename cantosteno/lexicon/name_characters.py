"""What comparing names needs to know of a character: its plain form, its sounds and its use."""

import unicodedata
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from cantosteno.assets import asset
from cantosteno.lexicon.jyutping import meant_by_lazy, toneless
from cantosteno.lexicon.likeness import variants_of
from cantosteno.lexicon.readings import Readings
from cantosteno.text import is_han

MARK = "\u0300"  # what `fold` makes of a combining accent or an invisible character
_STROKED = dict(zip("øłđħı", "oldhi", strict=True))  # Unicode does not decompose these.
_USUAL_LIKELIHOOD = 0.05
_EVERYDAY_PER_MILLION = 600
_COMMON_IN_NAMES = "家文明國子天小心安生平成美金東中華思世新民立正學海信年力建利保"
_RARE_PER_MILLION = 10
# Characters of given names. Those of the first kind are seldom words by themselves.
_ONLY_IN_NAMES = (
    "玲珍芳芬蘭蓮萍霞珠秀婷欣怡詠雅儀儷穎琪琳瑤瑩潔碧翠麗君淑慧敏娟嫻妍媚珊茵彤芷梓奕佩嘉曉凱惠"
    "鳳燕蕙薇蓉菁倩姍妮娜莉瑜璇琦婉綺韻恩慈悅琴瓊娥嬌姬晴楓雯澄熙希恆偉志俊傑榮耀輝浩宇軒豪賢毅峰"
    "濤鵬翔鴻駿錦炳燊哲彥紹祥瑞宏弘啟昌昇旭鈞銘鋒謙峻霖柏坤權健康德忠孝仁智勇良善廷庭倫賓培漢振"
)
_ALSO_IN_NAMES = (
    "詩美強永光龍山林波義禮剛梅菊雲月雪冰玉寶銀英靜紅彩少大念可若元長春秋冬晨星景朗雨泉清源江河洋松"
    "樹進達通發興旺富貴福吉慶喜樂和順泰寧定廣遠博書聰承繼宗祖展飛一南威雄森堅基超業才友水珮卓兆愛"
    "鈴兒香花妙艷盈頌逸雁迪奕耿冠淇然如亦言諾"
)
_COMPOUND_SURNAMES = "上官 司空 夏侯 皇甫 慕容 令狐 端木 東方 尉遲 公孫 長孫 宇文 申屠 西門"


class Sounds(NamedTuple):
    """Toneless syllables. Those that lazy speech confuses count as one."""

    every: frozenset[str] = frozenset()
    usual: frozenset[str] = frozenset()
    is_everyday: bool = False  # It is so common that its sound alone suggests no name.
    is_rare: bool = False


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        if is_han(character):
            folded = min(variants_of(unicodedata.normalize("NFC", character)))
        elif unicodedata.category(character) in ("Mn", "Cf"):
            folded = MARK
        elif character.isalnum():
            parts = unicodedata.normalize("NFKD", character).lower()
            bare = "".join(part for part in parts if not unicodedata.combining(part))
            folded = _STROKED.get(bare, bare) if len(bare) == 1 else character
        else:
            folded = character
        return self.setdefault(code, folded)


_FOLDING = _Folding()
_SILENT = Sounds()


def fold(text: str) -> str:
    """Without differences of variant, case, accent or width. Every character keeps its offset."""
    return text.translate(_FOLDING)


def letters_of(text: str) -> str:
    """Its characters, letters and digits, folded."""
    return "".join(filter(str.isalnum, fold(text)))


def sounds_of(folded: str) -> Sounds:
    return _sounds().get(folded, _SILENT)


@cache
def surnames() -> dict[str, str]:
    """Folded, with their sounds, the commonest first."""
    rows = asset("surnames.tsv").read_text("utf-8").splitlines()
    return {fold(surname): sound for surname, sound in (row.split("\t") for row in rows)}


def is_only_in_names(folded: str) -> bool:
    """Whether this character by itself is likelier to be from a given name than to be a word."""
    is_rare = is_han(folded) and (folded not in _sounds() or sounds_of(folded).is_rare)
    return is_rare or folded in _in_names()[0]


def may_be_in_name(folded: str) -> bool:
    return is_only_in_names(folded) or folded in _in_names()[1] or folded in surnames()


@cache
def _in_names() -> tuple[frozenset[str], frozenset[str]]:
    return frozenset(fold(_ONLY_IN_NAMES)), frozenset(fold(_ALSO_IN_NAMES + _COMMON_IN_NAMES))


def is_surname(text: str) -> bool:
    return fold(text) in surnames() or fold(text) in fold(_COMPOUND_SURNAMES).split()


def surnames_starting(name: str) -> list[str]:
    """None if it starts with no known surname, and two for a married name such as 陳李美玲."""
    first = next((name[:size] for size in (2, 1) if name[size:] and is_surname(name[:size])), "")
    if not first:
        return []
    second = name[len(first) : -2]
    return [first, second] if is_surname(second) else [first]


@cache
def _sounds() -> dict[str, Sounds]:
    readings = Readings.shipped()
    every, usual = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    frequency = defaultdict[str, float](float)
    for syllable in readings.syllables:
        sound = lazy_class(syllable)
        for reading in readings.of(syllable):
            every[character := fold(reading.character)].add(sound)
            frequency[character] += reading.frequency
            if reading.likelihood >= _USUAL_LIKELIHOOD:
                usual[character].add(sound)
    for surname, sound in surnames().items():
        if len(surname) == 1:
            every[surname].add(lazy_class(sound))
            usual[surname].add(lazy_class(sound))
    shared: dict[Sounds, Sounds] = {}  # Homophones share one object, to save memory.
    table, in_names = {}, fold(_COMMON_IN_NAMES)
    for character, syllables in every.items():
        is_everyday = frequency[character] > _EVERYDAY_PER_MILLION and character not in in_names
        is_rare = frequency[character] < _RARE_PER_MILLION
        sounds = Sounds(frozenset(syllables), frozenset(usual[character]), is_everyday, is_rare)
        table[character] = shared.setdefault(sounds, sounds)
    return table


@cache
def lazy_class(syllable: str) -> str:
    """The same for all syllables that lazy sounds lead to or from."""
    found = {toneless(syllable).replace("gwo", "go").replace("kwo", "ko")}
    while more := {meant for heard in found for meant in meant_by_lazy(heard)} - found:
        found |= more
    return min(found)
