"""A simulated typist, who presses QWERTY keys into an input method and sometimes errs.

It shares no table with the corrector or with the slips that trained it, and it takes no notice of
which slips the corrector can undo.
"""

import random
import re
import unicodedata
from collections.abc import Callable
from math import dist

_ROWS = "qwertyuiop", "asdfghjkl", "zxcvbnm"
_PLACES = {
    key: (column + (0, 0.25, 0.75)[row], row)
    for row, keys in enumerate(_ROWS)
    for column, key in enumerate(keys)
}
_LONE = dict(
    zip(
        "".join(_ROWS) + "QWERTOP",
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
        strict=True,
    )
)
# The keys of Unicode's conjoining letters, in its order.
_LEADS = "r R s e E f a q Q t T d w W c z x v g".split()
_VOWELS = "k o i O j p u P h hk ho hl y n nj np nl b m ml l".split()
_TAILS = "r R rt s sw sg e f fr fa fq ft fx fv fg a q qt t T d w c z x v g".split()
_JAMO = [
    {keys: chr(first + number) for number, keys in enumerate(its)}
    for first, its in ((0x1100, _LEADS), (0x1161, _VOWELS), (0x11A8, _TAILS))
]
_KEYS_OF = {letter: keys for part in _JAMO for keys, letter in part.items()}
_LEAD, _VOWEL, _TAIL = (
    "|".join(sorted(part, key=len, reverse=True)) for part in (_LEADS, _VOWELS, _TAILS)
)
_BLOCK = re.compile(f"({_LEAD})({_VOWEL})(?:({_TAIL})(?!{_VOWEL}))?|.")

# Spelling by ear, as patterns of keys.
_V, _C = f"(?:{_VOWEL})", f"(?:{_LEAD})"
_BY_EAR = [
    (f"(?<=[koiOjpuPhynbml])([rRsefaqtTwczxv]{{1,2}})d(?={_V})", r"\1"),  # 먹어, 머거
    (f"(?<=[koiOjpuPhynbmlsf])gd(?={_V})", "d"),
    (f"(?<=[koiOjpuPhynbmlsf])g([rew])(?={_V})", lambda m: {"r": "z", "e": "x", "w": "c"}[m[1]]),
    (f"([rq])g(?={_V})", lambda m: {"r": "z", "q": "v"}[m[1]]),
    (f"(?<=[rqtT])[reqtw](?={_V})", lambda m: m[0].upper()),
    (f"[rqtT](?=[sa]{_V})", lambda m: {"r": "d", "q": "a"}.get(m[0], "s")),
    (f"(?<=[koiOjpuPhynbml])[Twcx](?={_C}|$)", "t"),
    ("(?<![hn])[op]", lambda m: "po"[m[0] == "p"]),
    ("ho|hl|np", lambda m: {"ho": "hl"}.get(m[0], "ho")),
    ("P|ml", lambda m: {"P": "p", "ml": "l"}[m[0]]),
]


def _near(key: str, dice: random.Random) -> str:
    here = _PLACES[key.lower()]
    return dice.choice([other for other, there in _PLACES.items() if 0 < dist(here, there) < 1.3])


def _by_ear(keys: str, _: int, dice: random.Random) -> str:
    fits = [(found, said) for pattern, said in _BY_EAR for found in re.finditer(pattern, keys)]
    if not fits:
        return keys
    found, said = dice.choice(fits)
    written = said(found) if callable(said) else found.expand(str(said))
    return keys[: found.start()] + written + keys[found.end() :]


SLIPS: dict[str, Callable[[str, int, random.Random], str]] = {
    "neighbouring key": lambda keys, at, dice: keys[:at] + _near(keys[at], dice) + keys[at + 1 :],
    "extra key": lambda keys, at, dice: keys[:at] + _near(keys[at], dice) + keys[at:],
    "dropped key": lambda keys, at, _: keys[:at] + keys[at + 1 :],
    "doubled key": lambda keys, at, _: keys[: at + 1] + keys[at:],
    "swapped keys": lambda keys, at, _: keys[:at] + keys[at : at + 2][::-1] + keys[at + 2 :],
    "Shift": lambda keys, at, _: keys[:at] + keys[at].swapcase() + keys[at + 1 :],
    "spelt by ear": _by_ear,
}


def mistyped(line: str, kinds: list[str], dice: random.Random) -> str:
    """With a slip of each of these kinds, each in its own word, as far as the line allows."""
    pieces = re.split("([가-힣]{2,})", line)
    words = dice.sample(range(1, len(pieces), 2), len(pieces) // 2)
    for kind in kinds:
        for number in words:
            keys = "".join(map(_KEYS_OF.__getitem__, unicodedata.normalize("NFD", pieces[number])))
            written = _composed(SLIPS[kind](keys, dice.randrange(len(keys)), dice))
            if written != pieces[number]:
                pieces[number] = written
                words.remove(number)
                break
    return "".join(pieces)


def _composed(keys: str) -> str:
    """What the input method shows. A key that fits no syllable stands alone."""

    def block(found: re.Match[str]) -> str:
        if not found[1]:
            return _LONE[found[0]]
        return "".join(part[its] for part, its in zip(_JAMO, found.groups(), strict=True) if its)

    keys = "".join(key if key in _LONE else key.lower() for key in keys)
    return unicodedata.normalize("NFC", _BLOCK.sub(block, keys))
