"""Builds the table of how characters are spelt in Hong Kong names.

Run it as `python -m cantosteno.training.cantonese.romanisations hk_romanisation.tsv`.
"""

import lzma
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from cantosteno.assets import asset
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.romanisation import ROMANISATIONS
from cantosteno.text import read_lines

_HOMOPHONES_NEEDED = 2  # A spelling that only one character has may be an error in the source.
_UNOFFICIAL = re.compile(r"^[bdgj]|aa|ar|[eo]h$|or")


def romanisation_rows(source: Iterable[str], readings: Readings) -> Iterator[str]:
    """Some spellings, a tab, and every character of the lexicon that has just those.

    The source lacks many characters and spellings, so each also takes those of its homophones.
    """
    own = {row[0]: row[2:].split(",") for row in source}
    by_syllable: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for character, spellings in own.items():
        if len(syllables := readings.syllables_of(character)) == 1:
            by_syllable[syllables[0]].update(spellings)

    groups: defaultdict[str, str] = defaultdict(str)
    for character in sorted({r.character for s in readings.syllables for r in readings.of(s)}):
        shared = by_syllable[readings.syllables_of(character)[0]]
        borrowed = [spelling for spelling, count in shared.items() if count >= _HOMOPHONES_NEEDED]
        spellings = [*_official_first(own.get(character, [])), *_official_first(borrowed)]
        spellings += [f"ts{each[2:]}" for each in spellings if each.startswith("ch")]
        spellings += ["tsz"] * ("chi" in spellings) + ["sze"] * ("si" in spellings)
        if usable := [each for each in dict.fromkeys(spellings) if re.fullmatch("[a-z]+", each)]:
            groups[",".join(usable)] += character
    return (f"{spellings}\t{characters}\n" for spellings, characters in sorted(groups.items()))


def _official_first(spellings: Iterable[str]) -> list[str]:
    """Identity cards have Ka and Kwok, and seldom Gar or Gwok."""
    return sorted(spellings, key=lambda spelling: bool(_UNOFFICIAL.search(spelling)))


if __name__ == "__main__":
    rows = romanisation_rows(read_lines(Path(sys.argv[1])), Readings.shipped())
    asset(ROMANISATIONS).write_bytes(lzma.compress("".join(rows).encode()))
