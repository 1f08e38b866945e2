"""Proposes briefs for the phrases that save most strokes. The theory file decides.

One rule forms them all. The left hand and thumbs write the first syllable's initial and vowel.
The right hand mirrors the left hand's chord for the last syllable's initial, and adds -S.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import STANDARD_KEYS, Stroke
from cantosteno.text import HAN

_MIRROR = {"S-": "-T", "T-": "-L", "K-": "-G", "P-": "-P", "W-": "-B", "H-": "-F", "R-": "-R"}
_VOWELS = frozenset(STANDARD_KEYS[8:13])
_LONGEST = 4
_ROUND = 25  # briefs chosen before the text is counted again without them
_RUN = re.compile(f"[{HAN}]{{2,}}")
_SEAM_PENALTY = 0.5  # A person remembers a word more easily than the join between two.


def brief_by_rule(sounds: Sequence[str], theory: Theory) -> Stroke | None:
    first, last = (theory.syllable_chords.get(toneless(s)) for s in (sounds[0], sounds[-1]))
    if not first or not last:
        return None
    # 唔 and 五 have no vowel, and count as their initials.
    as_initial = {ending: keys for keys, ending in theory.file.initials.items()}
    start, end = (
        Stroke.parse(as_initial[toneless(sound)]) if toneless(sound) in as_initial else chord
        for sound, chord in ((sounds[0], first), (sounds[-1], last))
    )
    left = {key for key in start.keys if key in _MIRROR or key in _VOWELS}
    return Stroke.of([*left, *(_MIRROR[key] for key in end.keys if key in _MIRROR), "-S"])


def propose_briefs(
    texts: Sequence[str], words: Container[str], theory: Theory, count: int
) -> Iterator[tuple[Stroke, str, list[str]]]:
    """Choose phrases that save strokes in several texts. Each text counts equally."""
    taken = {chord for chord, entry in theory.entries.items() if "briefs." not in entry.place}
    runs = [" ".join(_RUN.findall(text)) for text in texts]
    sizes, tried, proposed = [*map(len, runs)], set[str](), 0
    while proposed < count:
        worth = _worth(runs, sizes, words)
        chosen: list[str] = []
        for phrase in sorted(worth.keys() - tried, key=lambda phrase: (-worth[phrase], phrase)):
            if len(chosen) == min(_ROUND, count - proposed):
                break
            if any(_overlap(phrase, other) for other in chosen):
                continue
            tried.add(phrase)
            sounds = pronounce(phrase)
            if all(sounds) and (chord := brief_by_rule(sounds, theory)) and chord not in taken:
                taken.add(chord)
                chosen.append(phrase)
                yield chord, phrase, sounds
        if not chosen:
            return
        proposed += len(chosen)
        runs = [re.sub("|".join(chosen), " ", run) for run in runs]


def _worth(runs: Sequence[str], sizes: Sequence[int], words: Container[str]) -> dict[str, float]:
    worth: Counter[str] = Counter()
    for run, size in zip(runs, sizes, strict=True):
        counts = Counter(
            piece[at : at + length]
            for piece in run.split()
            for length in range(2, _LONGEST + 1)
            for at in range(len(piece) - length + 1)
        )
        # The root favours a phrase that every text uses to one text's favourite.
        worth.update({p: (n * (len(p) - 1) / size) ** 0.7 for p, n in counts.items() if n > 2})
    return {p: value * (1 if p in words else _SEAM_PENALTY) for p, value in worth.items()}


def _overlap(first: str, second: str) -> bool:
    return first in second or second in first or first[0] == second[-1] or first[-1] == second[0]
