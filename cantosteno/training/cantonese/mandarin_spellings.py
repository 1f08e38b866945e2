"""Builds the table of how characters are spelt in Mandarin names, in pinyin and in Wade-Giles.

Run it as `python -m cantosteno.training.cantonese.mandarin_spellings unihan_subset.tsv`.
"""

import lzma
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from unicodedata import normalize

from cantosteno.assets import asset
from cantosteno.lexicon.romanisation import MANDARIN_SPELLINGS
from cantosteno.text import read_lines

# Unihan gives a character's commonest reading, and these have another in names.
_IN_NAMES = {
    each[0]: each[1:]
    for each in """曾zeng 單shan 单shan 區ou 区ou 解xie 仇qiu 查zha 樂yue 乐yue 朴piao 翟zhai 繆miao
    缪miao 覃qin 蓋ge 盖ge 尉yu 蔚yu 柏bo 長chang 长chang 朝zhao 重chong 茜xi 行hang 任ren 沈shen
    都du 蕃fan 莘xin 娜nuo""".split()
}
# From pinyin, in turn. Passports leave out the apostrophes.
_WADE_GILES = {
    "^([zcs]h|r)i$": r"\1ih",
    "^([zcs])i$": r"\1zu",
    "^([gkh])e$": r"\1o",
    "^([dtnlzcr]|[zc]h|s)uo$": r"\1o",
    "^er$": "erh",
    "^you$": "yu",
    "(?<=[iy])an$": "en",
    "(?<=[iuy])e$": "eh",
    "ong$": "ung",
    "^([gk])ui$": r"\1uei",
    "^(zh|[jq])": "ch",
    "^[zc]z": "tz",
    "^(z|c(?!h))": "ts",
    "^x": "hs",
    "^r": "j",
    "^b": "p",
    "^d": "t",
    "^g": "k",
}


def mandarin_rows(unihan: Iterable[str]) -> Iterator[str]:
    """Some spellings, a tab, and every character that has just those."""
    groups: defaultdict[str, str] = defaultdict(str)
    for character, readings, *_ in (row.split("\t") for row in unihan):
        if len(character) == 1 and readings:
            syllables = f"{_IN_NAMES.get(character, '')} {readings}".split()
            spellings = (spelling for each in syllables for spelling in _spellings(each))
            groups[",".join(dict.fromkeys(spellings))] += character
    return (f"{spellings}\t{characters}\n" for spellings, characters in sorted(groups.items()))


def _spellings(syllable: str) -> Iterator[str]:
    """Without tones. The ü of 呂 is written as u, yu or v."""
    marked = normalize("NFD", syllable)
    for vowel in "u", "yu", "v":
        yield re.sub("[^a-z]", "", marked.replace("u\u0308", vowel))
    spelling = re.sub("[^a-z]", "", marked)
    for pinyin, wade_giles in _WADE_GILES.items():
        spelling = re.sub(pinyin, wade_giles, spelling)
    yield spelling


if __name__ == "__main__":
    rows = mandarin_rows(read_lines(Path(sys.argv[1])))
    asset(MANDARIN_SPELLINGS).write_bytes(lzma.compress("".join(rows).encode()))
