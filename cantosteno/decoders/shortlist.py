"""The characters that the search weighs for a sound: its commonest, and a few lazy readings."""

from cantosteno.lexicon.jyutping import meant_by_lazy, split_tone
from cantosteno.lexicon.readings import Reading, Readings

SHORTLIST_SIZE = 48
_LAZY_PLACES = 6


def shortlist(readings: Readings, sound: str) -> list[Reading]:
    """A reading whose syllable differs from the sound's is one that a lazy speaker meant."""
    syllable, tone = split_tone(sound)
    own = readings.of(sound)
    written = {reading.character for reading in own[: SHORTLIST_SIZE - _LAZY_PLACES]}
    others = [reading for meant in meant_by_lazy(syllable) for reading in readings.of(meant + tone)]
    lazy: list[Reading] = []
    for reading in sorted(others, key=lambda reading: -reading.frequency):
        if reading.character not in written and len(lazy) < _LAZY_PLACES:
            written.add(reading.character)
            lazy.append(reading)
    taken = {reading.character for reading in lazy}
    return [r for r in own if r.character not in taken][: SHORTLIST_SIZE - len(lazy)] + lazy
