"""Text as the language models see it: one symbol a character, with little to tell apart.

Han characters stand for themselves. Every digit is `0`, a run of Latin words is `a`,
punctuation falls into a few classes, and quotation marks vanish so that context crosses them.
"""

import re
from collections.abc import Iterable, Iterator

from cantosteno.text import HAN

SENTENCE_ENDS = "。？！"
LATIN = "a"
BREAK = "·"  # stands for anything else, and for text that the models may not read
PUNCTUATION = "，、：（）《》….·"
NON_HAN_SYMBOLS = f"0{LATIN}{SENTENCE_ENDS}{PUNCTUATION}"

_CLASSES = {
    "0": "123456789０１２３４５６７８９",
    "，": ",;；﹐",
    "。": "｡",
    "？": "?",
    "！": "!",
    "：": ":︰",
    "（": "(【〔[",
    "）": ")】〕]",
    "《": "〈",
    "》": "〉",
    "…": "⋯—─–-~～",
    "": "「」『』“”‘’\"'",
}
_TO_CLASS = {ord(member): symbol for symbol, members in _CLASSES.items() for member in members}
_LATIN_RUN = re.compile(r"[A-Za-zÀ-ɏＡ-Ｚａ-ｚ][A-Za-zÀ-ɏＡ-Ｚａ-ｚ ]*")
_SPACE = re.compile(r"\s+")
_OTHER = re.compile(f"[^{HAN}{re.escape(NON_HAN_SYMBOLS)}]+")
_REPEATS = re.compile(f"([…{SENTENCE_ENDS}])\\1+")
_SENTENCE = re.compile(f"[^{SENTENCE_ENDS}]+[{SENTENCE_ENDS}]?")


def to_symbols(text: str) -> str:
    text = _SPACE.sub("", _LATIN_RUN.sub(LATIN, text.translate(_TO_CLASS)))
    return _REPEATS.sub(r"\1", _OTHER.sub(BREAK, text))


def to_sentences(lines: Iterable[str]) -> Iterator[str]:
    """The symbols of each sentence. A line ends a sentence too."""
    for line in lines:
        yield from _SENTENCE.findall(to_symbols(line))
