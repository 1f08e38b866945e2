"""Puts slips into right text, a letter at a time, for the ranker to learn from."""

import random
import re

from cantosteno.correctors.korean.hangul import FINALS, INITIALS, VOWELS, join, split
from cantosteno.correctors.korean.spelling.keyboard import (
    SHIFTED,
    TWO_KEYS,
    UNSHIFTED,
    are_neighbours,
    keys_of,
)
from cantosteno.correctors.korean.spelling.sounds import said, said_alone

_WORD = re.compile("[가-힣]+")
_ALPHABETS = INITIALS, VOWELS, FINALS
_ALIKE = (
    "ㄱㅋㄲ ㄷㅌㄸ ㅂㅍㅃ ㅈㅊㅉ ㅅㅆ ㅍㅎ ㄴㄹ ㅇㅎ".split(),
    (
        4 * "ㅐㅔ ㅙㅚㅞ ㅔㅖ ㅣㅢ "
        + "ㅏㅑ ㅓㅕ ㅗㅛ ㅜㅠ ㅏㅘ ㅓㅝ ㅣㅟ ㅓㅗ ㅏㅓ ㅏㅐ ㅗㅜ ㅜㅡ ㅔㅢ ㅐㅒㅖ"
    ).split(),
)
_OTHER_FORM = dict(zip("을를은는이가과와의에", "를을는은가이와과에의", strict=True))


def with_slips(line: str, dice: random.Random) -> str:
    """In one word, or sometimes in several. A long word is likelier to have one."""
    words = [*_WORD.finditer(line)]
    count = dice.choice([1, 1, 1, 1, 2, 2, 3])
    chosen = dice.choices(words, [len(word[0]) for word in words], k=count) if words else []
    for word in sorted(set(chosen), key=lambda word: -word.start()):
        slipped, kinds = word[0], dice.choices([*_KINDS], [*_KINDS.values()], k=20)
        for kind in kinds:
            if (slipped := kind(word[0], dice.randrange(len(word[0])), dice)) != word[0]:
                break
        line = line[: word.start()] + slipped + line[word.end() :]
    return line


def _with(word: str, place: int, part: int, choices: list[str], dice: random.Random) -> str:
    letters = [*split(word[place])]
    letters[part] = dice.choice([c for c in choices if c in _ALPHABETS[part]] or letters[part])
    return word[:place] + join(*letters) + word[place + 1 :]


def _alike(word: str, place: int, dice: random.Random) -> str:
    part = dice.choice([0, 1, 1, 1, 2, 2])
    letter = split(word[place])[part]
    if part == 2:
        choices = [f for f in FINALS if said_alone(f) == said_alone(letter)] + 4 * [
            said_alone(letter)
        ]
    else:
        choices = [c for group in _ALIKE[part] if letter in group for c in group if c != letter]
    return _with(word, place, part, choices, dice)


def _as_said(word: str, place: int, dice: random.Random) -> str:
    """From one place on, for one boundary or for all."""
    for at in range(place, min(len(word) - 1, place + dice.choice([1, 1, 9]))):
        first, second = split(word[at]), split(word[at + 1])
        final, initial = said(first[2], second[0], second[1] in "ㅣㅕ")
        word = word[:at] + join(*first[:2], final) + join(initial, *second[1:]) + word[at + 2 :]
    return word


def _neighbour(word: str, place: int, dice: random.Random) -> str:
    letter = split(word[place])[part := dice.randrange(3)]
    return _with(
        word, place, part, [c for c in _ALPHABETS[part] if are_neighbours(c, letter)], dice
    )


def _shift(word: str, place: int, dice: random.Random) -> str:
    letter = split(word[place])[part := dice.randrange(3)]
    return _with(word, place, part, [(SHIFTED | UNSHIFTED).get(letter, letter)], dice)


def _any_letter(word: str, place: int, dice: random.Random) -> str:
    part = dice.randrange(3)
    return _with(word, place, part, [c for c in _ALPHABETS[part] if c not in TWO_KEYS], dice)


def _dropped(word: str, place: int, dice: random.Random) -> str:
    letter = split(word[place])[part := dice.choice([1, 2, 2])]
    return _with(word, place, part, [*TWO_KEYS.get(letter, " ")], dice)


def _extra(word: str, place: int, dice: random.Random) -> str:
    if split(word[place])[2] != " ":
        return word
    following = keys_of(word[place + 1 : place + 2])[:1]
    near = [key for key in INITIALS if are_neighbours(key, following)]
    return _with(word, place, 2, [*following * 4, *near, *dice.sample("ㄱㄴㄹㅁㅂㅅㅇ", 2)], dice)


def _landed(word: str, place: int, dice: random.Random) -> str:
    """A consonant ends up in the syllable beside its own."""
    if place + 1 == len(word):
        return word
    (initial, vowel, final), (next_initial, *rest) = split(word[place]), split(word[place + 1])
    if final == " " and next_initial in FINALS and rest[1] == " ":
        pair = join(initial, vowel, next_initial)
    elif final in INITIALS:
        kept = next_initial if next_initial in FINALS and dice.random() < 0.4 else " "
        pair = join(initial, vowel, kept) + join(final, *rest)
    else:
        return word
    return word[:place] + pair + word[place + 2 :]


def _stray(word: str, place: int, dice: random.Random) -> str:
    syllable, keys = word[place], keys_of(word[place])
    initial, vowel, final = split(syllable)
    broken = [
        (vowel + final).strip(),
        (initial + final).strip(),
        initial + syllable,
        syllable + dice.choice("ㄱㄴㄷㄹㅁㅅㅇㅈㅏㅓㅣㅔ"),
        join(initial, vowel, " ") + keys[-1],
    ]
    if final in INITIALS:
        broken.append(initial + join(final, vowel, " "))
    return word[:place] + dice.choice(broken) + word[place + 1 :]


def _whole_syllable(word: str, place: int, dice: random.Random) -> str:
    head, syllable, tail = word[:place], word[place], word[place + 1 :]
    choices = [2 * syllable + tail, syllable + dice.choice("이가을에지으하그다어") + tail]
    if len(word) > 2:
        choices += [tail, tail[:1] + syllable + tail[1:]]
    return head + dice.choice(choices)


def _particle(word: str, place: int, dice: random.Random) -> str:
    return word[:-1] + _OTHER_FORM.get(word[-1], word[-1]) if len(word) > 2 else word


_KINDS = {
    _alike: 24,
    _as_said: 26,
    _neighbour: 17,
    _shift: 9,
    _any_letter: 5,
    _dropped: 14,
    _extra: 8,
    _landed: 5,
    _stray: 3,
    _whole_syllable: 4,
    _particle: 3,
}
