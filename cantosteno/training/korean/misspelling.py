"""Builds pairs of misspelt and right text: mined from the reviews, then made from clean text."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from cantosteno.correctors.korean.gaps import letters_of, spaces_of
from cantosteno.correctors.korean.spelling.familiar import without_familiar_mistakes
from cantosteno.training.common.pairs import Pair, read_pairs
from cantosteno.training.korean.material import EDITED, UNEDITED, KoreanMaterial
from cantosteno.training.korean.slips import meant_by

_WORD = re.compile("[가-힣]{2,}")
_PARTICLES = "은는이가을를의에도만과와로랑자"
_HIGHEST_RATE = 0.08
_LISTED_COPIES = 4


def misspelt_pairs(material: KoreanMaterial, korean: Path) -> list[Pair]:
    """`material` must be rightly spaced already."""
    unedited = [line for name in UNEDITED for line in material[name]]
    clean = [line for name, lines in material.items() if name not in UNEDITED for line in lines]
    standard = _count(line for name in EDITED for line in material[name])
    familiar = [*map(without_familiar_mistakes, unedited)]
    meant = dict(_mine(_count(clean) + _count(familiar), standard, read_chat_typos(korean)))
    mined = [
        (line, _WORD.sub(lambda word: meant.get(word[0], word[0]), partly))
        for line, partly in zip(unedited, familiar, strict=True)
    ]
    listed = [
        pair
        for name in ("krdict_nonstandard", "geullint_misspellings")
        for pair in read_pairs(korean / f"lists/{name}.tsv")
    ]
    real = [pair for path in sorted(korean.glob("train_pairs/*.tsv")) for pair in read_pairs(path)]
    untouched = [(line, line) for line in clean]
    known = _LISTED_COPIES * listed + 3 * [as_spaced(*pair) for pair in real]
    return mined + _made_up(clean, mined, standard) + untouched + known


def read_chat_typos(korean: Path) -> list[Pair]:
    return read_pairs(korean / "lists/okt_chat_typos.tsv")


def mined_misspellings(material: KoreanMaterial, chat: list[Pair]) -> dict[str, str]:
    """Each word that is probably misspelt, with the word that was meant."""
    counts = _count(line for lines in material.values() for line in lines)
    return dict(_mine(counts, _count(line for name in EDITED for line in material[name]), chat))


def as_spaced(raw: str, right: str) -> Pair:
    """The middle of a triple, for a corpus of pairs: the raw letters with the right spaces."""
    letters, pieces = letters_of(raw), []
    word_ends = {place for place, space in enumerate(spaces_of(right), 1) if space}
    for step in Levenshtein.opcodes(letters, letters_of(right)):
        for offset, letter in enumerate(letters[step.src_start : step.src_end]):
            starts_word = step.tag != "delete" and step.dest_start + offset in word_ends
            pieces.append(" " * starts_word + letter)
    return "".join(pieces), right


def _count(lines: Iterable[str]) -> Counter[str]:
    return Counter(_WORD.findall("\n".join(lines)))


def _mine(counts: Counter[str], standard: Counter[str], chat: list[Pair]) -> Iterator[Pair]:
    """Words that edited text never uses, one slip from a much commoner word."""
    endings = defaultdict(list)
    for written, right in chat:
        endings[written].append(right)
    stems = {word[:end] for word in standard for end in range(2, len(word) + 1)}
    pairs = Counter(pair for word in standard for pair in _pairs(word))
    nouns = {word[:-1] for word in counts if word[-1] in _PARTICLES and counts[word] > 1}

    def lead(word: str, other: str, by_sound: bool) -> float:
        """Where its syllables are usual together, it may be a rare word or a name."""
        is_odd = any(not pairs[pair] for pair in set(_pairs(word)) - set(_pairs(other)))
        if not is_odd and (not by_sound or len(word) == 2 or word in nouns):
            return 0
        if word[:2] in stems and word[:2] != other[:2] and not is_odd:
            return 0
        if word[:-1] == other[:-1] and word[-1] in _PARTICLES:
            return 0
        doubt = (1 if by_sound else 100) * (1 if is_odd else 5) * (8 if len(word) == 2 else 1)
        return counts[other] / doubt / (2 if other in standard else 8)

    for word, count in counts.items():
        if word not in stems:
            near = list(meant_by(word))
            near += [
                (word[:start] + right, True)
                for start in range(len(word) - 1)
                for right in endings.get(word[start:], ())
            ]
            known = ((lead(word, *slip), slip[0]) for slip in near if slip[0] in counts)
            best_lead, best = max(known, default=(0, word))
            # A word that takes particles is a word in its own right, however rare.
            if best_lead >= max(count, 1) * (5 if word in nouns or word[:-1] in nouns else 1):
                yield word, best


def _pairs(word: str) -> Iterator[str]:
    return map(str.__add__, word, word[1:] + " ")


def _made_up(clean: list[str], mined: list[Pair], standard: Counter[str]) -> list[Pair]:
    """Clean text with the mined slips, each as often as its syllables were misspelt."""
    slips: defaultdict[str, list[str]] = defaultdict(list)
    for written, right in mined:
        if written != right and len(written) == len(right):
            for place in range(len(right) - 1):
                if written[place : place + 2] != right[place : place + 2]:
                    slips[right[place : place + 2]].append(written[place : place + 2])
    text = "\n".join(right for _, right in mined)
    uses = Counter(map(str.__add__, text, text[1:]))
    choices = random.Random(0)

    def misspell(found: re.Match[str]) -> str:
        word = found[0]
        for place in range(len(word) - 1):
            pair = word[place : place + 2]
            if pair in slips and choices.random() < min(
                _HIGHEST_RATE, len(slips[pair]) / uses[pair]
            ):
                slipped = word[:place] + choices.choice(slips[pair]) + word[place + 2 :]
                return word if slipped in standard else slipped
        return word

    return [(_WORD.sub(misspell, line), line) for line in clean]
