"""The rule that forms every brief of the default theory. docs/theory.md teaches it.

The left hand and thumbs write the first syllable's initial and vowel. The right hand mirrors the
left hand's chord for the last syllable's initial. The little finger adds -S.
"""

from collections.abc import Sequence

from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import STANDARD_KEYS, Stroke

_MIRROR = {"S-": "-T", "T-": "-L", "K-": "-G", "P-": "-P", "W-": "-B", "H-": "-F", "R-": "-R"}
_VOWELS = frozenset(STANDARD_KEYS[8:13])


def briefs_by_rule(sounds: Sequence[str], theory: Theory) -> list[Stroke]:
    """The phrase's chord, and then those for when it is taken. A two-handed theory has none.

    The star is added first. After that, the second syllable stands in for the last.
    """
    chords = [_as_initial(s, theory) or theory.syllable_chords.get(toneless(s)) for s in sounds]
    if theory.file.hand or not all(chords):
        return []
    first, *rest = filter(None, chords)
    left = [key for key in first.keys if key in _MIRROR or key in _VOWELS]
    briefs = [
        Stroke.of([*left, *(_MIRROR[key] for key in end.keys if key in _MIRROR), "-S", *star])
        for end in (rest[-1], rest[0])
        for star in ("", "*")
    ]
    return [*dict.fromkeys(briefs)]


def _as_initial(sound: str, theory: Theory) -> Stroke | None:
    """唔 and 五 have no vowel, and count as their initials."""
    initials = theory.file.initials.items()
    return next((Stroke.parse(keys) for keys, name in initials if name == toneless(sound)), None)
