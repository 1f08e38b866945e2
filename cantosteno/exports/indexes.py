"""The witness, exhibit and word indexes of some lines."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.words import Segmenter
from cantosteno.record.read.views import Line
from cantosteno.text import is_han, without_accents

_EXHIBIT = re.compile(r"證物 ?([A-Za-z]{0,3}-?\d+[A-Za-z]?(?:\([A-Za-z0-9]+\))?)")
_NOT_TESTIMONY = re.compile(r"\[[^][]*\]")
_TOO_COMMON = frozenset(
    """我哋 你哋 佢哋 唔係 係咪 即係 但係 都係 就係 真係 只係 定係 係呀 係咁 呢個 嗰個 呢啲 嗰啲
    一個 一啲 有冇 有啲 可以 唔會 唔到 乜嘢 點樣 點解 咁樣 邊個 邊度 喺度 嗰度 呢度 而家 因為
    所以 如果 不過 同埋 或者 其實 跟住 已經 亦都 好多 自己 之後 之前 嗰陣 時候 應該 然後 仲有
    閣下 法官閣下""".split()
)


class IndexEntry(NamedTuple):
    name: str
    value: str


class Section(NamedTuple):
    title: str
    entries: list[IndexEntry]
    kind: Literal["errata", "places", "headings", "words"] = "headings"  # how it is set


class _Paragraph:
    def __init__(self, style: str, texts: Sequence[str], citations: Sequence[str]) -> None:
        self.style, self.text = style, "".join(texts)
        self._ends, self._citations = [*accumulate(map(len, texts))], citations

    def cited(self, offset: int = 0) -> str:
        return self._citations[min(bisect_right(self._ends, offset), len(self._ends) - 1)]


def indexes(
    lines: Sequence[Line], texts: Sequence[str], citations: Sequence[str], case_words: Iterable[str]
) -> list[Section]:
    starts = [
        index
        for index, line in enumerate(lines)
        if not index or any("speaker" in token for token in line["tokens"][:1])
    ]
    paragraphs = [
        _Paragraph(lines[start].get("style", "speech"), texts[start:end], citations[start:end])
        for start, end in pairwise([*starts, len(lines)])
    ]
    return [
        Section("證人索引 Witnesses", list(_witnesses(paragraphs))),
        Section("證物索引 Exhibits", _exhibits(paragraphs)),
        Section("詞語索引 Words", _words(paragraphs, Segmenter(case_words)), "words"),
    ]


def _witnesses(paragraphs: Iterable[_Paragraph]) -> Iterator[IndexEntry]:
    for paragraph in paragraphs:
        if paragraph.style in ("witness", "stage"):
            yield IndexEntry(
                "　　" * (paragraph.style == "stage") + paragraph.text, paragraph.cited()
            )


def _exhibits(paragraphs: Iterable[_Paragraph]) -> list[IndexEntry]:
    """Each is described as where it was marked, and cited wherever it is named."""
    described, cited = dict[str, str](), defaultdict[str, dict[str, None]](dict)
    for paragraph in paragraphs:
        named = [(found.start(), found[1]) for found in _EXHIBIT.finditer(paragraph.text)]
        if paragraph.style == "exhibit":
            named = named or [(0, paragraph.text)]
            described.setdefault(named[0][1], paragraph.text)
        for offset, number in named:
            cited[number][paragraph.cited(offset)] = None
    return [
        IndexEntry(described.get(number, f"證物{number}"), ", ".join(cited[number]))
        for number in sorted(cited, key=_in_numerical_order)
    ]


def _in_numerical_order(number: str) -> list[str]:
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", number)]


def _words(paragraphs: Iterable[_Paragraph], segmenter: Segmenter) -> list[IndexEntry]:
    """Numbers, then English, then Chinese by Jyutping."""
    cited = defaultdict[str, dict[str, None]](dict)
    for paragraph in paragraphs:
        if paragraph.style == "speech":
            spoken = _NOT_TESTIMONY.sub(lambda found: " " * len(found[0]), paragraph.text)
            for offset, word in segmenter.words(spoken):
                if len(word) > 1 and word not in _TOO_COMMON:
                    cited[word][paragraph.cited(offset)] = None
    readings = Readings.shipped()

    def order(word: str) -> tuple[bool, list[object]]:
        if not is_han(word[0]):
            return False, [*_in_numerical_order(without_accents(word).lower())]
        return True, [(readings.syllables_of(character)[:1], character) for character in word]

    return [IndexEntry(word, ", ".join(cited[word])) for word in sorted(cited, key=order)]
