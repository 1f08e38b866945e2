"""Chinese text: which characters are Han, which are variants, and reading a text file."""

import io
import lzma
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Literal
from unicodedata import normalize

from cantosteno.errors import CantostenoError

# Why a piece of text needs a person's eye.
Flag = Literal[
    "doubt", "meaning", "lazy", "misstroke", "name", "marked", "after-gap", "global", "untimed"
]

LARGEST_PAPERS_MB = 200  # for all of a case's

HAN = "〇\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# Accents that are characters of their own, as when é is saved as e and U+0301.
ACCENTS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
# A pattern for one letter, digit or accent of a word that is set between spaces, so not Chinese.
WORD_PART = rf"(?:[^\W_{HAN}]|[{ACCENTS}])"
ONE_LINE = r"^[^\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]*$"
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_SPEAKER_LABEL = re.compile(rf"^\s*[{HAN}A-Z0-9]{{1,6}}[：:](?!\d)")

# Two ways to spell one word. 係/喺 and 冇/無 are different words, so they are not here.
_VARIANTS = str.maketrans(
    "𡃉噉啊吖哩俾番裡著哂嗮曬囖咯喇嚹吓爲綫衞羣峯説户啓温証來𠸏揾",
    "㗎咁呀呀呢畀返裏着晒晒晒囉囉啦啦下為線衛群峰說戶啟溫證嚟嘅搵",
)
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


def is_han(character: str) -> bool:
    return _HAN_CHARACTER.fullmatch(character) is not None


def han_only(text: str) -> str:
    return "".join(_HAN_CHARACTER.findall(text))


def fold_variants(text: str) -> str:
    """Give variant spellings one form, for comparing text. The record is never folded."""
    return text.translate(_VARIANTS)


def half_width(text: str) -> str:
    """Turn the full-width letters, digits and signs of a Chinese keyboard into ASCII."""
    return text.translate(_HALF_WIDTH)


def without_accents(text: str) -> str:
    return re.sub(f"[{ACCENTS}]", "", normalize("NFD", text))


def without_speaker(line: str) -> str:
    """A transcript's line less its label, such as 問： or 陳先生：."""
    return _SPEAKER_LABEL.sub("", line)


@contextmanager
def opened(path: Path | None) -> Iterator[IO[bytes]]:
    """A file (plain or xz), or standard input."""
    opener = lzma.open if path and path.suffix == ".xz" else open
    with opener(path, "rb") if path else sys.stdin.buffer as source:
        try:
            yield source
        except (lzma.LZMAError, EOFError) as error:
            raise CantostenoError(f"{path} is not a whole xz file: {error}") from None


def read_lines(path: Path | None, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines of a file (plain or xz) or of standard input, without their ends."""
    with opened(path) as source:
        yield from lines_in(source, path or "standard input", encoding)


def lines_in(source: IO[bytes], name: object, encoding: str) -> Iterator[str]:
    try:
        for line in io.TextIOWrapper(source, encoding):
            if "\0" in line:
                raise UnicodeError  # UTF-16 with no byte-order mark is also valid UTF-8.
            yield line.removeprefix("\ufeff").removesuffix("\n")
    except LookupError:
        raise CantostenoError(f"--encoding: there is no encoding {encoding!r}") from None
    except UnicodeError:
        raise CantostenoError(
            f"{name} is not {encoding} text: save it as UTF-8, or name its encoding "
            "with --encoding (such as big5hkscs or utf-16)",
            code="wrong-encoding",
        ) from None
