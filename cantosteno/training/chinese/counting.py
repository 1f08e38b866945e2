"""Counts words and pairs of words in right text, and adds the words of two dictionaries."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import rjieba

from cantosteno.assets import asset
from cantosteno.correctors.chinese.words import (
    LONGEST_WORD,
    OTHER,
    STEP,
    UNKNOWN,
    WordTables,
    word_form,
)
from cantosteno.correctors.scripts import to_simplified
from cantosteno.text import han_only, read_lines

_DICTIONARY_SHARE = 0.3  # of each word's chance
_LEAST_LISTED = 8  # Jieba's count, for a word that is not an idiom and is not in the text
_LISTED_COUNT = 10  # what an idiom, or a word of the package's own list, counts as at least
_DISCOUNT = 0.8
_MOST_PAIRS = 900_000


def count_words(texts: Iterable[str], jieba_dictionary: Path) -> WordTables:
    """The dictionary has a word, its count and its part of speech on each line."""
    listed, pieces = Counter[str](), dict[str, int]()
    cut = (word for text in texts for word in rjieba.cut(to_simplified(text) + OTHER, False))
    stream = np.fromiter((pieces.setdefault(word, len(pieces)) for word in cut), np.int32)
    forms = [word_form(word) if _is_word(word) else OTHER for word in pieces]
    seen = Counter[str]()
    for form, count in zip(forms, np.bincount(stream).tolist(), strict=True):
        seen[form] += count
    for word, count, part in map(str.split, read_lines(jieba_dictionary)):
        form, is_idiom = word_form(word), part == "i"
        is_usual = int(count) >= _LEAST_LISTED and not part.startswith("nr")
        if _is_word(form) and (form in seen or is_idiom or is_usual):
            listed[form] += max(int(count), _LISTED_COUNT * is_idiom)
    for form in filter(_is_word, map(word_form, read_lines(asset("words.txt.xz")))):
        listed[form] = max(listed[form], _LISTED_COUNT)
    listed[UNKNOWN] = 1

    by_text, by_list = (1 - _DICTIONARY_SHARE) / seen.total(), _DICTIONARY_SHARE / listed.total()
    costs = {
        word: round(-np.log(by_text * seen[word] + by_list * listed[word]) / STEP)
        for word in seen + listed
    }
    words = sorted(costs, key=lambda word: (costs[word], word))
    numbers = {word: number for number, word in enumerate(words)}
    ordered = np.array([costs[word] for word in words], np.uint8)

    numbered = np.array([numbers[form] for form in forms])[stream]
    pairs, counts = np.unique(numbered[:-1] * len(words) + numbered[1:], return_counts=True)
    firsts, seconds = np.divmod(pairs, len(words))
    alone = np.exp(-STEP * ordered)[seconds]
    totals = np.bincount(numbered, minlength=len(words)) + 1
    shares = (counts - _DISCOUNT) / totals[firsts]
    # Keep the pairs that say most: those seen often, and at a rate far from the second word's own.
    worth = (counts - 1) * np.abs(np.log(shares / alone))
    kept = np.sort(np.argsort(-worth, kind="stable")[: min(_MOST_PAIRS, np.count_nonzero(worth))])
    firsts, seconds, shares, alone = firsts[kept], seconds[kept], shares[kept], alone[kept]
    spare = 1 - np.bincount(firsts, shares, len(words))
    gaps = np.diff(seconds, prepend=0).astype("<i4")
    return WordTables(
        spellings=np.frombuffer(" ".join(words).encode("utf-16-le"), np.uint8),
        costs=ordered,
        penalties=np.rint(-np.log(spare) / STEP).astype(np.uint8),
        pair_counts=np.bincount(firsts, minlength=len(words)).astype(np.uint32),
        gaps=gaps.view(np.uint8).reshape(-1, 4).T.copy(),
        bonuses=np.rint(np.log(shares / alone + spare[firsts]) / STEP).astype(np.int8),
    )


def _is_word(text: str) -> bool:
    return 0 < len(text) <= LONGEST_WORD and han_only(text) == text
