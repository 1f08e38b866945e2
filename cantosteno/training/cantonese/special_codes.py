"""Proposes special codes from the decoder's measured errors. The theory file decides."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

from cantosteno.lexicon.theory_file import MOST_SPECIAL_CODES
from cantosteno.training.cantonese.evaluation import Outcome

KEYS = ("*", "-D", "-Z")
_PASSAGE = 1500  # characters
# An error between these changes what a witness said, so it counts for more.
_CRITICAL = [
    "買賣",
    "係喺",
    "有又由",
    "到都度",
    "冇無",
    "未尾",
    "左咗",
    "一日",
    "五唔",
    "十實",
    "四死",
]
_CRITICAL_WEIGHT = 3.0

_Code = tuple[str, str]  # character and syllable


class ProposedCode(NamedTuple):
    character: str
    syllable: str
    key: str
    errors_removed: int


def propose_codes(outcomes: Sequence[Outcome]) -> list[ProposedCode]:
    """Choose greedily. A code removes the errors on its character, and those that give it."""
    errors = [
        (at // _PASSAGE, o.token.given, o.token.answer, o.chosen)
        for at, o in enumerate(outcomes)
        if o.is_wrong and o.token.given.isascii()
    ]
    written = {(o.token.answer, o.token.given) for o in outcomes}
    proposals: list[ProposedCode] = []
    taken: Counter[str] = Counter()
    while len(proposals) < MOST_SPECIAL_CODES:
        by_passage: defaultdict[_Code, defaultdict[int, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        for passage, syllable, answer, chosen in errors:
            weight = (
                _CRITICAL_WEIGHT
                if any({answer, chosen} <= set(group) for group in _CRITICAL)
                else 1.0
            )
            by_passage[answer, syllable][passage] += weight
            # Ruling the wrong character out leaves the right one likely, but not certain.
            by_passage[chosen, syllable][passage] += 0.6 * weight
        # The root favours errors spread over many passages to one passage's topic word.
        worth = {
            code: sum(map(sqrt, passages.values()))
            for code, passages in by_passage.items()
            if code in written and taken[code[1]] < len(KEYS)
        }
        if not worth:
            break
        character, syllable = max(worth, key=worth.__getitem__)
        left = [e for e in errors if e[1] != syllable or character not in e[2:]]
        proposals.append(
            ProposedCode(character, syllable, KEYS[taken[syllable]], len(errors) - len(left))
        )
        taken[syllable] += 1
        errors = left
    return proposals
