"""Reads one of a case's papers, and gives its text one form however it was typed."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import cast

from cantosteno.decoders.names import surname_shares
from cantosteno.decoders.papers.formats import no_text, paragraphs_of
from cantosteno.errors import CantostenoError
from cantosteno.text import HAN, LARGEST_PAPERS_MB, han_only

MOST_FILES, MOST_CHARACTERS = 200, 5_000_000
# As in 控 罪 書, 陳 大文 and 歐陽 婉嫦.
_SPACED_OUT = re.compile(
    f"(?<![{HAN}])(?:[{HAN}](?: +[{HAN}](?![{HAN}]))+"
    f"|(?:{'|'.join(surname_shares())}) +[{HAN}]{{1,2}}(?![{HAN}]))"
)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\ufffe]")
_DOTS = re.compile(f"(?<=[{HAN}])[•‧・](?=[{HAN}])")


def read_paper(
    path: Path, encoding: str = "utf-8", note_scans: Callable[[str], None] = lambda _: None
) -> str:
    """Its paragraphs, one a line, in traditional characters and with one form for each.

    If some pages are scans, `note_scans` is given their numbers, such as "2-4, 9".
    """
    paragraphs, scans, characters = list[str](), list[int](), -1
    for paragraph in filter(None, read_document(path, encoding, True, scans.append)):
        if (characters := characters + len(paragraph) + 1) > MOST_CHARACTERS:
            check_size(1, 0, characters)
        paragraphs.append(paragraph)
    text = "\n".join(paragraphs)
    # A PDF often has a radical, ⼤, where the page shows the character 大.
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    text = _DOTS.sub("·", _SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), text))
    if not any(map(str.isalpha, text)):
        raise no_text(path)
    if scans:
        note_scans(_as_ranges(scans))
    return _traditional([*filter(None, (" ".join(p.split()) for p in text.splitlines()))])


def check_size(files: int, size: int, characters: int) -> None:
    """Of all of a case's papers. `size` is in bytes."""
    for amount, most, unit in (
        (files, MOST_FILES, "files"),
        (size / 2**20, LARGEST_PAPERS_MB, "MB"),
        (characters, MOST_CHARACTERS, "characters"),
    ):
        if amount > most:
            raise CantostenoError(
                f"a case's papers may have {most:,} {unit} at most", code="too-many-papers"
            )


def read_document(
    path: Path,
    encoding: str,
    with_margins: bool = False,
    note_scan: Callable[[int], None] = lambda _: None,
) -> Iterator[str]:
    check_size(1, path.stat().st_size, 0)
    return paragraphs_of(path, encoding, with_margins, note_scan)


def _as_ranges(numbers: list[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda e: e[1] - e[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _traditional(paragraphs: list[str]) -> str:
    """Converting what is traditional already would turn the surname 余 into 餘.

    A bundle may have both, so each paragraph is judged alone. One that could be either is
    converted only if those on both sides of it are.
    """
    leanings = [*map(_leaning_to_simplified, paragraphs)]
    before, after = _carried_on(leanings), _carried_on(leanings[::-1])[::-1]
    is_simplified = (min(sides) >= 0 < max(sides) for sides in zip(before, after, strict=True))
    return "\n".join(
        _converter()(paragraph) if converts else paragraph
        for paragraph, converts in zip(paragraphs, is_simplified, strict=True)
    )


def _leaning_to_simplified(text: str) -> int:
    """Above 0 if the mainland's character set has more of its characters than Hong Kong's."""
    chinese = han_only(text)
    return len(chinese.encode("gb2312", "ignore")) - len(chinese.encode("big5hkscs", "ignore"))


def _carried_on(leanings: list[int]) -> list[int]:
    """Each 0 becomes the last leaning before it."""
    latest = 0
    return [latest := leaning or latest for leaning in leanings]


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    return cast(Callable[[str], str], OpenCC("s2hk").convert)
