"""Tells a whole word or phrase from a fragment, such as 邢大律 in 邢大律師."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set

from cantosteno.lexicon.words import plain_segmenter

LONGEST_PHRASE = 8  # characters
# As words by themselves, these belong with the word before them, or with the word after.
_NEVER_FIRST = frozenset("嘅咗哋緊埋晒過到得住返落呀呢㗎喇啦囉喎")
_NEVER_LAST = frozenset("阿第唔")
_NEARLY_ALL = 0.85


def word_edges(run: str) -> set[int]:
    """Where the words of a run of Chinese characters begin and end."""
    return {len(run), *(start for start, _ in plain_segmenter().words(run))}


def whole_spans(run: str, edges: Set[int]) -> Iterator[tuple[int, int]]:
    """The start and end of each short stretch of words that could be said as a phrase."""
    in_order = sorted(edges)
    for index, start in enumerate(in_order):
        for end in in_order[index + 1 : index + 1 + LONGEST_PHRASE]:
            if end - start <= LONGEST_PHRASE and is_whole(run, edges, start, end):
                yield start, end


def is_whole(run: str, edges: Set[int], start: int, end: int) -> bool:
    if start not in edges or end not in edges:
        return False
    hangs_back = start + 1 in edges and run[start] in _NEVER_FIRST
    hangs_on = end - 1 in edges and run[end - 1] in _NEVER_LAST
    return end - start == 1 or not (hangs_back or hangs_on)


def always_goes_on(neighbours: Sequence[str]) -> bool:
    """Whether a phrase nearly always has the same thing on one side, and so is part of a longer.

    `neighbours` has one item for each place, which is empty where no character is next to it.
    """
    commonest = max(Counter(filter(None, neighbours)).values(), default=0)
    return commonest >= _NEARLY_ALL * len(neighbours)
