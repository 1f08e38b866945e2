"""Reads the tens as quick speech says them: `sei aa ng` is 四十五, and `saa man` is 卅蚊.

Only a whole number is favoured, so that 可以呀幾時 and 夠呀唔該 gain nothing from a ten.
"""

from collections.abc import Sequence

from cantosteno.decoders.evidence import Source, Weighing
from cantosteno.decoders.model import Calibration

_TENS = {"aa": "十", "saa": "卅"}
# By toneless syllable.
_DIGITS = dict(
    zip("ji saam sei ng luk cat baat gau gei".split(), "二三四五六七八九幾", strict=True)
)
_MULTIPLES = _DIGITS | {"saa": "三"}
_AFTER_A_TEN = _DIGITS | dict(
    zip("jat ling leng man maan seoi go nin ci jan".split(), "一零零蚊萬歲個年次人", strict=True)
)
# Written text seldom shows these sounds. More would hide a false number from the flagger.
_BONUS = 2.0
_NO_NUMBER = -99.0


class SpokenTens(Source):
    def weigh(self, places: Sequence[Weighing], first: int, fit: Calibration) -> None:
        for at in range(max(0, first - 1), len(places)):
            place = places[at]
            if not (inputs := place.heard.inputs) or not (ten := _TENS.get(inputs[0])):
                continue
            digit = ""
            if ten == "十":
                place.pairings += (_only_after_a_digit,)
                if not at or not (digit := _as_one_of(_MULTIPLES, places[at - 1], -1)):
                    continue
            if at + 1 < len(places) and (counted := _as_one_of(_AFTER_A_TEN, places[at + 1], 0)):
                if digit:
                    _favour(places[at - 1], digit, 0.0)
                _favour(place, ten, _BONUS)
                _favour(places[at + 1], counted, 0.0)
                places[at + 1].pairings += (_only_before_its_rest,)


def _only_after_a_digit(left: str, right: str) -> float:
    return _NO_NUMBER if right == "十" and left not in _MULTIPLES.values() else 0.0


def _only_before_its_rest(left: str, right: str) -> float:
    """Take the bonus back from a ten that no more of a number follows."""
    return -_BONUS if left in _TENS.values() and right not in _AFTER_A_TEN.values() else 0.0


def _as_one_of(by_syllable: dict[str, str], place: Weighing, end: int) -> str:
    """The one that an open sound could be, or that fixed text has at this end."""
    if place.heard.candidates:
        return by_syllable.get(place.heard.inputs[0], "")
    symbols = place.heard.symbols
    return symbols[end] if symbols and symbols[end] in by_syllable.values() else ""


def _favour(place: Weighing, character: str, bonus: float) -> None:
    """A tone, if one was written, may have ruled the character out."""
    if place.heard.candidates and character in place.heard.candidates.all:
        place.weights[character] = place.weights.get(character, 0.0) + bonus
        place.starters.add(character)
