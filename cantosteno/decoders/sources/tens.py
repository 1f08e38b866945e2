"""Reads the tens as quick speech says them: `sei aa ng` is 四十五, and `saa man` is 卅蚊."""

from collections.abc import Sequence

from cantosteno.decoders.evidence import Source, Weighing
from cantosteno.decoders.model import Calibration
from cantosteno.lexicon.readings import Readings

_MULTIPLES = "二三四五六七八九幾"
_AFTER_A_TEN = "一二三四五六七八九幾零蚊萬歲個"
_BONUS = 3.5  # Written text seldom shows that these sounds were said.
_NO_NUMBER = -99.0


class SpokenTens(Source):
    def __init__(self, readings: Readings) -> None:
        self._multiples, self._after = (
            {syllable: c for c in characters for syllable in readings.syllables_of(c)}
            for characters in (_MULTIPLES, _AFTER_A_TEN)
        )
        self._multiples["saa"] = "三"

    def weigh(self, places: Sequence[Weighing], first: int, fit: Calibration) -> None:
        sounds = [place.heard.inputs[0] if place.heard.inputs else "" for place in places]
        for at in range(max(1, first - 1), len(places) - 1):
            if sounds[at] not in ("aa", "saa") or sounds[at + 1] not in self._after:
                continue
            before, ten, after = places[at - 1 : at + 2]
            if sounds[at] == "saa":
                _favour(ten, "卅", _BONUS)
            elif sounds[at - 1] in self._multiples:
                _favour(before, self._multiples[sounds[at - 1]], 0.0)
                _favour(ten, "十", _BONUS)
            else:
                _favour(ten, "十", _NO_NUMBER)
                continue
            _favour(after, self._after[sounds[at + 1]], 0.0)


def _favour(place: Weighing, character: str, bonus: float) -> None:
    """A tone, if one was written, may have ruled the character out."""
    if place.heard.candidates and character in place.heard.candidates.all:
        place.weights[character] = place.weights.get(character, 0.0) + bonus
        place.starters.add(character)
