"""Learns the syllable rules and the word rules from spaced text beside its right spelling.

A rule takes the least context in which its change is usually right. Where the rules then spoil
right text, a second round learns exceptions, with more context.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from cantosteno.correctors.edits import applied
from cantosteno.correctors.korean.hangul import is_syllable
from cantosteno.correctors.korean.rules import (
    SYLLABLE_CONTEXT,
    WORD,
    SpellingRule,
    SyllableRules,
    as_context,
)
from cantosteno.training.common.pairs import Pair

_Change = tuple[str, str, str, str]  # before, source, after, target

_LONGEST_SOURCE = 4
_LEAST_CONFIDENCE = 0.7
_LEAST_FOR_EXCEPTIONS = 0.6  # Spoiling right text is the worse fault.
_DOUBT = 1.0  # Added to every count of uses, so that one sighting makes no rule.


def learn_rules(pairs: Sequence[Pair]) -> tuple[list[SpellingRule], list[SpellingRule]]:
    """Syllable rules, and word rules for what those leave wrong."""
    syllables = _syllable_rules(pairs)
    spaced = [text for text, _ in pairs]
    halfway = map(applied, spaced, SyllableRules(syllables).edits(spaced))
    return syllables, _word_rules(list(zip(halfway, (right for _, right in pairs), strict=True)))


def _syllable_rules(pairs: Sequence[Pair]) -> list[SpellingRule]:
    uses = _substring_counter("".join(as_context(spaced) for spaced, _ in pairs))
    wanted = [list(_differences(*pair)) for pair in pairs]

    def in_context(spaced: str, start: int, end: int, target: str) -> Iterator[_Change]:
        text, start, end = as_context(spaced), start + SYLLABLE_CONTEXT, end + SYLLABLE_CONTEXT
        for before, after in product(range(SYLLABLE_CONTEXT + 1), repeat=2):
            yield text[start - before : start], text[start:end], text[end : end + after], target

    def shorter(before: str, after: str) -> Iterable[tuple[str, str]]:
        return product(
            (before[n:] for n in range(len(before) + 1)), (after[:n] for n in range(len(after) + 1))
        )

    def choose(changes: Counter[_Change]) -> list[SpellingRule]:
        repeated = {change: count for change, count in changes.items() if count > 1}
        totals = uses(["".join(change[:3]) for change in repeated])
        return _least_context(zip(repeated, repeated.values(), totals, strict=True), shorter)

    rules = choose(
        Counter(
            change
            for (spaced, _), differences in zip(pairs, wanted, strict=True)
            for difference in differences
            for change in in_context(spaced, *difference)
        )
    )
    made = SyllableRules(rules).edits([spaced for spaced, _ in pairs])
    spoilt = Counter(
        change
        for (spaced, _), differences, edits in zip(pairs, wanted, made, strict=True)
        for edit in edits
        if not any(start < edit.end and edit.start < end for start, end, _ in differences)
        for change in in_context(spaced, edit.start, edit.end, edit.original)
    )
    return rules + choose(spoilt)


def _differences(spaced: str, right: str) -> Iterator[tuple[int, int, str]]:
    """Spans of Hangul, and what belongs there. An insertion takes in the syllable beside it."""
    if spaced == right:
        return
    for start, end, theirs in _unmatched(spaced, right):
        target = right[theirs]
        if start == end and target:
            if start and is_syllable(spaced[start - 1]):
                start, target = start - 1, spaced[start - 1] + target
            else:
                end, target = end + 1, target + spaced[end : end + 1]
        source = spaced[start:end]
        is_hangul = all(map(is_syllable, source[:1] + (source + target).replace(" ", "")))
        if is_hangul and 0 < len(source) <= _LONGEST_SOURCE:
            yield start, end, target


def _word_rules(pairs: Sequence[Pair]) -> list[SpellingRule]:
    def contexts(words: list[str], number: int) -> Iterable[tuple[str, str]]:
        return product(("", words[number - 1]), ("", words[number + 1]))

    lines = [([" ", *WORD.findall(text), " "], right) for text, right in pairs]
    changes: Counter[_Change] = Counter()
    for (words, right), (text, _) in zip(lines, pairs, strict=True):
        if text != right:
            right_words = [" ", *WORD.findall(right), " "]
            for number, target in _replaced_words(words, right_words):
                changes.update((b, words[number], a, target) for b, a in contexts(words, number))

    sources = {change[1] for change in changes}
    uses = Counter(
        (before, word, after)
        for words, _ in lines
        for number, word in enumerate(words)
        if word in sources
        for before, after in contexts(words, number)
    )
    return _least_context(
        ((change, count, uses[change[:3]]) for change, count in changes.items()),
        lambda before, after: product({"", before}, {"", after}),
    )


def _replaced_words(words: list[str], right: list[str]) -> Iterator[tuple[int, str]]:
    """Words that stand for one word, or alone for several."""
    for start, end, theirs in _unmatched(words, right):
        targets = right[theirs]
        if end - start == 1 and targets:
            targets = [" ".join(targets)]
        if end - start == len(targets):
            for number, target in enumerate(targets, start):
                if all(map(is_syllable, words[number] + target.replace(" ", ""))):
                    yield number, target


def _unmatched(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[int, int, slice]]:
    """Between matching stretches: the start and end in ours, and the place in theirs."""
    start = new_start = 0
    for block in Levenshtein.opcodes(ours, theirs).as_matching_blocks():
        yield start, block.a, slice(new_start, block.b)
        start, new_start = block.a + block.size, block.b + block.size


def _least_context(
    counted: Iterable[tuple[_Change, int, int]],
    shorter: Callable[[str, str], Iterable[tuple[str, str]]],
) -> list[SpellingRule]:
    """Each change comes with how often it was right, and how often its context arose."""
    usual = [SpellingRule(*c, right / (uses + _DOUBT)) for c, right, uses in counted]
    usual = [
        rule
        for rule in usual
        if rule.confidence
        >= (_LEAST_FOR_EXCEPTIONS if rule.source == rule.target else _LEAST_CONFIDENCE)
    ]
    contexts = defaultdict(set)
    for rule in usual:
        contexts[rule.source, rule.target].add((rule.before, rule.after))
    return [
        rule
        for rule in usual
        if len(contexts[rule.source, rule.target].intersection(shorter(rule.before, rule.after)))
        == 1
    ]


def _substring_counter(text: str) -> Callable[[list[str]], list[int]]:
    """Counts many substrings at once, by 64-bit hashes of every substring of each length."""

    def codes(characters: str) -> NDArray[np.uint64]:
        return np.frombuffer(characters.encode("utf-32-le"), np.uint32).astype(np.uint64)

    multiplier, in_text = np.uint64(0x9E3779B97F4A7C15), codes(text)

    def count(wanted: list[str]) -> list[int]:
        lengths, counts = np.fromiter(map(len, wanted), np.int64), np.zeros(len(wanted), np.int64)
        hashes = np.zeros(len(in_text) + 1, np.uint64)
        for length in range(1, lengths.max(initial=0) + 1):
            hashes = hashes[:-1] * multiplier + in_text[length - 1 :]
            these = np.flatnonzero(lengths == length)
            keys = np.zeros(len(these), np.uint64)
            for column in codes("".join([wanted[n] for n in these])).reshape(-1, length).T:
                keys = keys * multiplier + column
            ordered = np.sort(hashes)
            counts[these] = ordered.searchsorted(keys, "right") - ordered.searchsorted(keys)
        return [*map(int, counts)]

    return count
