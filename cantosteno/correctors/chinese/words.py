"""Scores text as a run of whole words, from how common each word and each pair of words is."""

import io
import lzma
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cantosteno.correctors.scripts import to_simplified, usual_forms
from cantosteno.errors import CantostenoError
from cantosteno.text import is_han

WORDS_FILE = "words.npz.xz"
LONGEST_WORD = 5
_LONG_WORD = 4  # characters. The others of such a word, often an idiom, say what one must be.
STEP = 0.5  # nats
OTHER, UNKNOWN = "。", "？"  # the words that stand for anything but Han, and for unlisted Han


def word_form(text: str) -> str:
    """Give one spelling for both scripts and all regions, with the same length."""
    return to_simplified(usual_forms(text))


class WordTables(NamedTuple):
    """Words are numbered by their order. Costs and bonuses are natural logarithms, in steps."""

    spellings: NDArray[np.uint8]  # UTF-16, with a space between words
    costs: NDArray[np.uint8]
    penalties: NDArray[np.uint8]  # for following each word with one that it is not paired with
    pair_counts: NDArray[np.uint32]  # by first word
    gaps: NDArray[np.uint8]  # from one second word to the next, as a row for each of four bytes
    bonuses: NDArray[np.int8]

    @classmethod
    def load(cls, path: Path) -> "WordTables":
        try:
            packed = lzma.decompress(path.read_bytes())
        except (OSError, lzma.LZMAError) as error:
            raise CantostenoError(f"{path} cannot be read: {error}") from None
        with np.load(io.BytesIO(packed)) as file:
            return cls(**file)

    def save(self, path: Path) -> None:
        np.savez(packed := io.BytesIO(), **self._asdict())
        path.write_bytes(lzma.compress(packed.getvalue()))


class WordCut(NamedTuple):
    cost: float
    words: list[str]


class WordModel:
    """Its methods take text in `word_form`."""

    def __init__(self, tables: WordTables) -> None:
        spellings = tables.spellings.tobytes().decode("utf-16-le")
        self._numbers = {word: number for number, word in enumerate(spellings.split(" "))}
        self._followers: dict[str, str] = {}  # what comes after each character inside a word
        for first, second in {*pairwise(spellings)}:
            self._followers[first] = self._followers.get(first, "") + second
        self._missing: dict[str, str] = {}  # by a long word with a space for one character
        for word in (word for word in self._numbers if len(word) >= _LONG_WORD):
            for place, character in enumerate(word):
                gapped = f"{word[:place]} {word[place + 1 :]}"
                self._missing[gapped] = self._missing.get(gapped, "") + character
        self._costs: list[float] = (tables.costs * STEP).tolist()
        self._penalties: list[float] = (tables.penalties * STEP).tolist()
        self._starts: list[int] = [0, *tables.pair_counts.cumsum().tolist()]
        # Where a first word's pairs end the gap wraps round, and so does this sum.
        self._seconds = tables.gaps.T.copy().view("<u4").cumsum(dtype=np.uint32).data
        self._bonuses = tables.bonuses.data

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def cost_of(self, word: str) -> float:
        return self._costs[self._number(word)]

    def completions(self, text: str, place: int) -> str:
        """Give every character that would make a long word at `place`."""
        start = max(place - LONGEST_WORD + 1, 0)
        gapped = f"{text[start:place]} {text[place + 1 : place + LONGEST_WORD]}"
        return "".join(
            self._missing.get(gapped[first : first + length], "")
            for length in range(_LONG_WORD, LONGEST_WORD + 1)
            for first in range(len(gapped) - length + 1)
        )

    def words_with(
        self, text: str, place: int, choices: Iterable[int], characters: str
    ) -> Iterator[tuple[int, int, str]]:
        """Try each choice at `place`, and give it with each word that it makes and its start."""
        followers = self._followers
        first, last = max(place - 1, 0), min(place + 2, len(text))
        while first and text[first] in followers.get(text[first - 1], ""):
            if place - (first := first - 1) == LONGEST_WORD - 1:
                break
        while last < len(text) and text[last] in followers.get(text[last - 1], ""):
            if (last := last + 1) - place == LONGEST_WORD:
                break
        joining, following = followers.get(text[place - 1], ""), text[place + 1 : place + 2]
        for choice in choices:
            character = characters[choice]
            joins_before, joins_after = (
                character in joining,
                following in followers.get(character, ""),
            )
            if joins_before or joins_after:
                for start in range(first if joins_before else place, place + 1):
                    for end in range(place + 1, (last if joins_after else place + 1) + 1):
                        word = text[start:place] + character + text[place + 1 : end]
                        if end - start > 1 and word in self._numbers:
                            yield choice, start, word

    def cut(self, text: str, paired: bool = True) -> WordCut:
        """Find the likeliest words. Unless `paired`, a word's neighbours make no difference."""
        paths: list[list[tuple[float, int, tuple[str, ...]]]] = [[(0.0, -1, ())]]
        for end in range(1, len(text) + 1):
            paths.append([])
            for start in range(max(end - LONGEST_WORD, 0), end):
                word = text[start:end]
                if len(word) == 1 or word in self._numbers:
                    number = self._number(word)
                    cost, words = min(
                        (cost - self._bonus(last, number) if paired else cost, words)
                        for cost, last, words in paths[start]
                    )
                    paths[end].append((cost + self._costs[number], number, (*words, word)))
        cost, _, words = min(paths[-1])
        return WordCut(cost, [*words])

    def _number(self, word: str) -> int:
        number = self._numbers.get(word)
        return self._numbers[UNKNOWN if is_han(word) else OTHER] if number is None else number

    def _bonus(self, first: int, second: int) -> float:
        if first < 0:
            return 0.0
        end = self._starts[first + 1]
        place = bisect_left(self._seconds, second, self._starts[first], end)
        if place < end and self._seconds[place] == second:
            return self._bonuses[place] * STEP
        return -self._penalties[first]
