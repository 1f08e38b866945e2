"""Reads one of a case's papers, and gives its text one form however it was typed."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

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


def read_paper(path: Path, encoding: str = "utf-8") -> str:
    """Its paragraphs, one a line, in traditional characters and with one form for each."""
    text = "\n".join(read_document(path, encoding, with_margins=True))
    check_size(1, path.stat().st_size, len(text))
    # A PDF often has a radical, ⼤, where the page shows the character 大.
    text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    text = _DOTS.sub("·", _SPACED_OUT.sub(lambda run: run[0].replace(" ", ""), text))
    if not any(map(str.isalpha, text)):
        raise no_text(path)
    return _traditional("\n".join(filter(None, (" ".join(p.split()) for p in text.splitlines()))))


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


def read_document(path: Path, encoding: str, with_margins: bool = False) -> Iterator[str]:
    check_size(1, path.stat().st_size, 0)
    return paragraphs_of(path, encoding, with_margins)


def _traditional(text: str) -> str:
    """Converting what is traditional already would turn the surname 余 into 餘."""
    sample = han_only(text[:20_000])
    if sample.encode("big5hkscs", "replace").count(b"?") <= len(sample) / 20:
        return text
    from opencc import OpenCC

    return str(OpenCC("s2hk").convert(text))
