"""A house style: one spelling for each word."""

import re
from collections.abc import Container
from pathlib import Path

import msgspec

from cantosteno.assets import asset
from cantosteno.errors import CantostenoError
from cantosteno.tomlfile import parse_toml, read_source

_LONGEST_WORD = 4


class _StyleFile(msgspec.Struct, forbid_unknown_fields=True):
    always: dict[str, list[str]] = {}
    outside_words: dict[str, list[str]] = {}
    by_context: dict[str, list[str]] = {}


class HouseStyle:
    """Each table maps another spelling to the house one, which has the same length."""

    def __init__(self, source: str, name: object) -> None:
        tables = parse_toml(source, _StyleFile, name)
        self.source = source
        self.always = _invert(tables.always, f"{name}: always")
        self.outside_words = _invert(tables.outside_words, f"{name}: outside_words")
        self.by_context = _invert(tables.by_context, f"{name}: by_context")
        self._characters = {ord(k): v for k, v in self.always.items() if len(k) == 1}
        self._words = _any_of([spelling for spelling in self.always if len(spelling) > 1])
        self._lone = _any_of(list(self.outside_words))

    @classmethod
    def load(cls, path: Path | None = None) -> "HouseStyle":
        path = path or asset("house-style.toml")
        return cls(read_source(path), path)

    def respell_characters(self, text: str) -> str:
        return text.translate(self._characters)

    def respell(self, text: str) -> str:
        """Make the replacements that are right wherever they occur."""
        return self._words.sub(lambda m: self.always[m[0]], self.respell_characters(text))

    def respell_outside_words(self, text: str, words: Container[str]) -> str:
        """Replace 無 in 我無去, but not in 無論."""

        def replacement(match: re.Match[str]) -> str:
            house = self.outside_words[match[0]]
            changed = match.start() + [*map(str.__ne__, house, match[0]), True].index(True)
            around = (
                text[start : start + length]
                for length in range(2, _LONGEST_WORD + 1)
                for start in range(max(0, changed - length + 1), changed + 1)
            )
            return match[0] if any(w in words and w != match[0] for w in around) else house

        return self._lone.sub(replacement, text)


def _invert(table: dict[str, list[str]], place: str) -> dict[str, str]:
    house_spellings: dict[str, str] = {}
    for house, others in table.items():
        for other in others:
            if not other or len(other) != len(house):
                raise CantostenoError(f"{place}.{house}: {other!r} is not as long as {house!r}")
            if other in house_spellings:
                raise CantostenoError(f"{place}.{house}: {other!r} is in this table twice")
            house_spellings[other] = house
    return house_spellings


def _any_of(spellings: list[str]) -> re.Pattern[str]:
    longest_first = sorted(spellings, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")
