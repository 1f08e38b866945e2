"""Judges the small words that even careful writers mix up, such as 的, 得 and 地.

Unedited text has many of these wrong. Trained on as right text, they teach a model to leave them.
"""

import re
from collections import Counter
from collections.abc import Iterable

import rjieba

from cantosteno.correctors.scripts import to_simplified

GROUPS = "的得地", "在再", "做作", "那哪", "已以", "像向象"
RIVALS = {character: group.replace(character, "") for group in GROUPS for character in group}
HABITUAL = re.compile(f"[{''.join(GROUPS)}]")

# These two match parts of speech, each cut to its first letter. x is punctuation.
_NOUN_PHRASE = re.compile("[dz]*[amrqb]*u?n")
_COMPLEMENT = re.compile("[dz]+[abil][uy]?(x|$)")
_REACH = 8


class Usage:
    """Counts each of these characters beside its neighbours."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._counts = Counter[tuple[str, str, str]]()
        for text in map(to_simplified, texts):
            for found in HABITUAL.finditer(text):
                self._counts.update((b, found[0], a) for b, a in _contexts(text, found.start()))

    def rivalry(self, text: str, place: int) -> list[float]:
        """Give the share that the character's rivals have of each of its contexts."""
        shares = []
        for before, after in _contexts(to_simplified(text), place):
            theirs = sum(self._counts[before, rival, after] for rival in RIVALS[text[place]])
            shares.append(theirs / (theirs + self._counts[before, text[place], after] + 1))
        return shares

    def is_doubtful(self, text: str) -> bool:
        """Say whether the text may well have one of them wrong."""
        return any(self._is_doubtful(text, found.start()) for found in HABITUAL.finditer(text))

    def _is_doubtful(self, text: str, place: int) -> bool:
        if text[place] in "得地":  # Nearly every slip among the three is towards 的.
            return False
        around, before, after = self.rivalry(text, place)
        if text[place] != "的":
            return around > (0.15 if text[place] in "做作" else 0.6)
        if max(around, before, after) < 0.08:
            return False
        following = to_simplified(text[place + 1 : place + 1 + _REACH])
        parts = "".join(part[0] for _, part in rjieba.tag(following))
        if _NOUN_PHRASE.match(parts):
            return False
        return max(around, before) >= 0.08 or after > 0.4 or bool(_COMPLEMENT.match(parts))


def _contexts(text: str, place: int) -> list[tuple[str, str]]:
    before, after = text[max(place - 2, 0) : place], text[place + 1 : place + 3]
    return [(before[-1:], after[:1]), (before, ""), ("", after)]
