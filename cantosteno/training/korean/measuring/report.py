"""The Korean paper's Table 1 (Byun and others, section 3), blind to punctuation."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, permutations

from rapidfuzz.distance import LCSseq

from cantosteno.correctors.korean.corrector import KoreanCorrector, composed
from cantosteno.correctors.korean.rules import WORD
from cantosteno.training.common.pairs import Pair

OUTCOMES = "ic", "cc", "ii", "ii*", "ci"
COLUMNS = [*OUTCOMES, "words", "sentences"]
_INITIALS = {"spacing": "p", "syllables": "s", "words": "w"}


def accuracy(outputs: Sequence[str], pairs: Sequence[Pair]) -> tuple[float, float]:
    """Of words, and of sentences."""
    lines = [(_words(text), _words(right)) for text, (_, right) in zip(outputs, pairs, strict=True)]
    common = sum(LCSseq.similarity(words, right) for words, right in lines)
    total = sum(len(right) for _, right in lines)
    return common / max(1, total), sum(words == right for words, right in lines) / len(lines)


def outcomes(outputs: Sequence[str], pairs: Sequence[Pair]) -> list[float]:
    """The share of output words that went from incorrect or correct to either. ii* changed."""
    counts: Counter[str] = Counter()
    for output, pair in zip(outputs, pairs, strict=True):
        words, raw, right = _words(output), *map(_words, pair)
        is_right, was_right = _shared(words, right), _shared(raw, right)
        unchanged = _shared(words, raw)
        # A changed word spoils a right one if most of its letters' place was such a word's.
        rightness = [n in was_right for n, word in enumerate(raw) for _ in word]
        scale = len(rightness) / max(1, sum(map(len, words)))
        for number, start in enumerate(
            accumulate(map(len, words[:-1]), initial=0) if words else ()
        ):
            if number in is_right:
                counts["cc" if number in unchanged else "ic"] += 1
            elif number in unchanged:
                counts["ii"] += 1
            else:
                place = rightness[
                    round(start * scale) : round((start + len(words[number])) * scale)
                ]
                counts["ci" if 2 * sum(place) > len(place) else "ii*"] += 1
    return [counts[outcome] / max(1, counts.total()) for outcome in OUTCOMES]


def phase_rows(
    corrector: KoreanCorrector, pairs: Sequence[Pair]
) -> Iterator[tuple[str, list[float]]]:
    """No phase, then every order of one, two and three."""
    for length in range(len(_INITIALS) + 1):
        for order in permutations(_INITIALS, length):
            outputs = [c.text for c in corrector.correct([raw for raw, _ in pairs], order=order)]
            label = "".join(map(_INITIALS.__getitem__, order)) or "raw"
            yield label, [*outcomes(outputs, pairs), *accuracy(outputs, pairs)]


def _words(text: str) -> list[str]:
    return WORD.findall(composed(text))


def _shared(words: list[str], others: list[str]) -> set[int]:
    blocks = LCSseq.opcodes(words, others).as_matching_blocks()
    return {number for block in blocks for number in range(block.a, block.a + block.size)}
