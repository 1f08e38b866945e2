"""A theory's keys: their names and order, and which key of the machine is which."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from cantosteno.errors import CantostenoError
from cantosteno.steno import PHYSICAL_KEYS, SPLIT_KEYS, STANDARD_KEYS, Stroke


class KeyLayout:
    """The standard machine's. `key_map` adds to it, or changes it. A chord is in its keys."""

    keys: Sequence[str] = STANDARD_KEYS
    # Notation that is already as `format` would write it.
    usual_notation = re.compile(
        r"(?=.)#?S?T?K?P?W?H?R?(?:(?:(?=[AO*EU])A?O?\*?E?U?|-(?=.))F?R?P?B?L?G?T?S?D?Z?)?"
    )

    def __init__(self, key_map: Mapping[str, str]) -> None:
        for physical, key in key_map.items():
            if physical not in PHYSICAL_KEYS:
                raise CantostenoError(f"keys.{physical}: no machine has such a key")
            if key and key not in self.keys:
                raise CantostenoError(f"keys.{physical}: {key!r} is not in {' '.join(self.keys)}")
        self._key_map = self._usual_keys() | dict(key_map)
        pairs = list(reversed(self._key_map.items()))
        self._physical = {
            splits: {
                key: physical for physical, key in pairs if splits or physical in STANDARD_KEYS
            }
            for splits in (True, False)
        }
        self.notation_of = lru_cache(4096)(lambda stroke: self.format(self.chord(stroke)))
        self.press = lru_cache(8192)(self._press)

    def chord(self, stroke: Stroke) -> Stroke:
        return Stroke.of(filter(None, map(self._key_map.get, stroke.keys)))

    def names_of_keys(self) -> dict[str, str]:
        """Each key that a machine can have, and the theory's key that it counts as, if any."""
        return {key: self._key_map.get(key, "") for key in sorted(PHYSICAL_KEYS)}

    def _press(self, chord: Stroke, split_keys: bool = True) -> Stroke:
        """The machine's keys for a chord. Only some machines split the left S and the star."""
        physical = self._physical[split_keys]
        if missing := chord.keys - physical.keys():
            raise CantostenoError(f"this machine has no key for the theory's {min(missing)}")
        return Stroke.of(physical[key] for key in chord.keys)

    def parse(self, notation: str) -> Stroke:
        return Stroke.parse(notation.upper())

    def format(self, chord: Stroke) -> str:
        return str(chord)

    def _usual_keys(self) -> dict[str, str]:
        pieces = {piece: key for key, pieces in SPLIT_KEYS.items() for piece in pieces}
        return {key: key for key in STANDARD_KEYS} | pieces


class MirroredLayout(KeyLayout):
    """Each hand has the same keys. A hyphen always comes before the right hand's."""

    def __init__(self, hand: str, key_map: Mapping[str, str]) -> None:
        if len(set(hand)) != len(hand) or set(hand) & set("#-/ "):
            raise CantostenoError("hand: each key must be one character, and not #, - or /")
        self._hand = hand
        self.keys = ["#", *(f"{key}-" for key in hand), *(f"-{key}" for key in hand)]
        one_hand = "".join(f"{re.escape(key)}?" for key in hand)
        self.usual_notation = re.compile(f"(?=.)#?{one_hand}(?:-(?=.){one_hand})?")
        super().__init__(key_map)

    def parse(self, notation: str) -> Stroke:
        if not self.usual_notation.fullmatch(notation.removesuffix("-")):
            raise CantostenoError(
                f"{notation[:30]!r} is not a stroke: each hand's keys must follow {self._hand}",
                code="not-a-stroke",
                stroke=notation[:30],
            )
        left, _, right = notation.partition("-")
        return Stroke.of([*(k if k == "#" else f"{k}-" for k in left), *(f"-{k}" for k in right)])

    def format(self, chord: Stroke) -> str:
        left = "".join(key for key in self._hand if f"{key}-" in chord.keys)
        right = "".join(key for key in self._hand if f"-{key}" in chord.keys)
        return "#" * ("#" in chord.keys) + left + (right and f"-{right}")

    def _usual_keys(self) -> dict[str, str]:
        return {}


def is_playable(chord: Stroke) -> bool:
    """On the standard keys. A diagonal for the right little finger needs the ring finger's help."""
    corner = chord.keys & {"-T", "-S", "-D", "-Z"}
    is_diagonal = len(corner) == 3 or corner in ({"-T", "-Z"}, {"-S", "-D"})
    return not is_diagonal or chord.keys.isdisjoint({"-L", "-G"})


def mirrored(chord: Stroke) -> Stroke:
    """The same keys on the other hand."""
    return Stroke.of(key[::-1] for key in chord.keys)


def hands(chord: Stroke) -> tuple[Stroke, Stroke]:
    """What each hand presses, both as the left hand would."""
    right = frozenset(key for key in chord.keys if key.startswith("-"))
    return Stroke(chord.keys - right), mirrored(Stroke(right))


STANDARD_LAYOUT = KeyLayout({})
