"""The noisy channel: what may have been meant by what was typed, and at what cost.

A cost is roughly the base-10 log of how much rarer the slip is than right typing. The costs are
model-written. They order and bound the search, and the ranker then weighs each kind afresh.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from cantosteno.correctors.korean.hangul import FINALS, INITIALS, VOWELS, join, split
from cantosteno.correctors.korean.spelling.keyboard import (
    ROWS,
    SHIFTED,
    TWO_KEYS,
    UNSHIFTED,
    are_neighbours,
    keys_of,
    last_key_apart,
    syllables_of,
)
from cantosteno.correctors.korean.spelling.sounds import ASPIRATED, TENSE, said, said_alone


class Slip(IntEnum):
    SOUND = 0  # a letter that sounds alike
    LINKED = 1  # two syllables written as they are said
    SHIFT = 2
    NEIGHBOUR = 3
    DROPPED = 4
    EXTRA = 5
    SWAPPED = 6
    OTHER_LETTER = 7
    PARTICLE = 8
    EXTRA_SYLLABLE = 9
    DROPPED_SYLLABLE = 10
    STRAY = 11  # a letter left outside any syllable


class Reading(NamedTuple):
    cost: float
    slip: Slip
    meant: str
    following: str = ""  # what the next syllable becomes, if it changes too


def _alike(cost: float, groups: str) -> dict[str, float]:
    return {a + b: cost for group in groups.split() for a in group for b in group if a != b}


# By the letter that was typed and then the one that was meant. Loanwords differ in the last groups.
_VOWEL_SOUNDS = (
    _alike(3.2, "ㅓㅗ ㅏㅓ ㅏㅐ ㅗㅜ ㅜㅡ ㅓㅡ ㅔㅣ ㅕㅛ ㅓㅔ ㅡㅣ ㅚㅟ ㅕㅖ ㅘㅝ ㅝㅗ")
    | _alike(2.8, "ㅏㅑ ㅓㅕ ㅗㅛ ㅜㅠ ㅏㅘ ㅓㅝ ㅣㅟ ㅐㅙ ㅔㅞ ㅔㅚ ㅐㅚ ㅡㅢ ㅔㅢ ㅐㅒ ㅐㅖ")
    | _alike(2.0, "ㅐㅔ ㅙㅚㅞ ㅒㅖ ㅔㅖ ㅣㅢ")
)
_INITIAL_SOUNDS = _alike(3.4, "ㄱㅋㄲ ㄷㅌㄸ ㅂㅍㅃ ㅈㅊㅉ ㅍㅎ ㄴㄹ ㅇㅎ ㅇㄴ ㅇㄹ ㅅㅈ")
_PARTICLES = _alike(3.4, "을를 은는 이가 과와 에의")
_OFTEN_DROPPED = "이하으어아니습지는다고요가시리기해었있스그에서"
_COMMON_VOWELS = "ㅏㅓㅗㅜㅡㅣㅐㅔㅕ"
_NEIGHBOUR, _DROPPED, _EXTRA, _OTHER = 3.0, 3.0, 3.4, 4.2
_KEYS = "".join([*ROWS, *SHIFTED.values()])


@lru_cache(4096)
def readings_of(syllable: str) -> list[Reading]:
    """Of one syllable, whatever is beside it, cheapest first."""
    initial, vowel, final = letters = split(syllable)
    readings = [
        Reading(
            *_letter_slip(part, typed, meant), join(*letters[:part], meant, *letters[part + 1 :])
        )
        for part, (typed, alphabet) in enumerate(
            zip(letters, (INITIALS, VOWELS, FINALS), strict=True)
        )
        for meant in alphabet
        if meant != typed
    ]
    readings += [
        Reading(cost, Slip.PARTICLE, pair[1])
        for pair, cost in _PARTICLES.items()
        if pair[0] == syllable
    ]
    readings.append(Reading(4.0, Slip.EXTRA_SYLLABLE, ""))
    readings += [Reading(4.6, Slip.DROPPED_SYLLABLE, lost + syllable) for lost in _OFTEN_DROPPED]
    if final != " ":
        # With its vowel dropped, a syllable's initial lands in the one before: 한고 for 하나고.
        kept, landed = last_key_apart(final)
        stem = join(initial, vowel, kept)
        readings += [
            Reading(3.8, Slip.DROPPED, stem + join(landed, v, " ")) for v in _COMMON_VOWELS
        ]
    if final in INITIALS and initial in FINALS and final != initial:
        readings.append(Reading(4.0, Slip.SWAPPED, join(final, vowel, initial)))
    return _cheapest(readings)


@cache
def _letter_slip(part: int, typed: str, meant: str) -> tuple[float, Slip]:
    """`part` is 0 for the initial, 1 for the vowel and 2 for the final."""
    slips = [(_OTHER + 0.4 * (meant in TWO_KEYS), Slip.OTHER_LETTER)]
    if sound := (_INITIAL_SOUNDS, _VOWEL_SOUNDS, {})[part].get(typed + meant):
        slips.append((sound, Slip.SOUND))
    if part == 2 and said_alone(typed) == said_alone(meant):
        slips.append((2.4, Slip.SOUND))
    if SHIFTED.get(typed) == meant:
        slips.append((1.4 if (part, meant) == (2, "ㅆ") else 2.6, Slip.SHIFT))
    if UNSHIFTED.get(typed) == meant:
        slips.append((2.4, Slip.SHIFT))
    ours, theirs = (TWO_KEYS.get(letter, letter).strip() for letter in (typed, meant))
    if len(ours) == len(theirs):
        wrong = [keys for keys in zip(ours, theirs, strict=True) if keys[0] != keys[1]]
        if len(wrong) == 1 and are_neighbours(*wrong[0]):
            slips.append((_NEIGHBOUR, Slip.NEIGHBOUR))
    elif len(theirs) == len(ours) + 1 and ours in theirs:
        slips.append((_DROPPED, Slip.DROPPED))
    elif len(ours) == len(theirs) + 1 and theirs in ours:
        slips.append((_EXTRA, Slip.EXTRA))
    return min(slips)


def readings_across(syllable: str, following: str, most: float) -> Iterator[Reading]:
    """Of a syllable together with the next, up to a cost."""
    (initial, vowel, final), (next_initial, next_vowel, next_final) = (
        split(syllable),
        split(following),
    )
    for cost, slip, meant, next_meant in _boundary_slips(final, next_initial, next_vowel in "ㅣㅕ"):
        if cost > most:
            break
        changed = join(next_meant, next_vowel, next_final) if next_meant != next_initial else ""
        yield Reading(cost, slip, join(initial, vowel, meant), changed)
    if syllable == following:
        yield Reading(2.6, Slip.EXTRA_SYLLABLE, "")
    elif most > 4.2:
        yield Reading(4.2, Slip.SWAPPED, following, syllable)


@cache
def _boundary_slips(final: str, initial: str, before_i: bool) -> list[Reading]:
    """Here `meant` is a final and `following` an initial."""
    sound = said(final, initial, before_i)
    cost = 2.0 if sound == (final, initial) else 2.5
    readings = [Reading(cost, Slip.LINKED, *pair) for pair in _spellings(before_i)[sound]]
    kept, last = last_key_apart(final)
    if last != " ":
        if last == UNSHIFTED.get(initial, initial) or are_neighbours(last, initial):
            readings.append(Reading(2.6 if last == initial else 3.0, Slip.EXTRA, kept, initial))
        readings.append(Reading(3.6, Slip.EXTRA, kept, last))
        if kept == " " and initial in FINALS:
            readings.append(Reading(3.2, Slip.SWAPPED, initial, last))
        if initial in TENSE.values() or initial in ASPIRATED.values():
            readings.append(Reading(3.0, Slip.EXTRA, kept, initial))
    # With the next initial dropped, the final takes its place: 하눅 for 한국.
    for closed in FINALS[1:]:
        if keys_of(closed) == keys_of(final.strip() + initial):
            readings += [Reading(3.4, Slip.DROPPED, closed, lost) for lost in INITIALS]
            if closed in "ㄴㄹㅁ":  # ㅎ is hardly heard after these.
                readings.append(Reading(2.6, Slip.LINKED, closed, "ㅎ"))
            if closed in INITIALS:
                readings.append(Reading(2.6, Slip.LINKED, closed, "ㅇ"))
    if final in INITIALS and initial == "ㅇ" != final:
        readings.append(Reading(2.6, Slip.LINKED, " ", final))
    return _cheapest(r for r in readings if (r.meant, r.following) != (final, initial))


@cache
def _spellings(before_i: bool) -> dict[tuple[str, str], list[tuple[str, str]]]:
    by_sound = defaultdict(list)
    for pair in product(FINALS, INITIALS):
        by_sound[said(*pair, before_i)].append(pair)
    return by_sound


@lru_cache(4096)
def readings_of_strays(before: str, strays: str, after: str) -> list[Reading]:
    """Of lone letters with the syllable, if any, on each side: one key more, less, or otherwise."""
    keys, first = keys_of(before + strays + after), len(keys_of(before))
    tried = [(1.0, keys)]
    for place in range(max(0, first - 1), min(len(keys), first + len(keys_of(strays)) + 1) + 1):
        head, key, tail = keys[:place], keys[place : place + 1], keys[place + 1 :]
        tried += [(3.0, head + lost + key + tail) for lost in _KEYS]
        if key:
            tried += [(2.0 if key in (head[-1:], tail[:1]) else 2.8, head + tail)]
            tried += [(2.2, head + tail[:1] + key + tail[1:])]
            tried += [(2.6, head + other + tail) for other in _KEYS if are_neighbours(key, other)]
    spelt = ((cost, syllables_of(keys)) for cost, keys in tried)
    return _cheapest(Reading(cost, Slip.STRAY, meant) for cost, meant in spelt if meant)


def _cheapest(readings: Iterable[Reading]) -> list[Reading]:
    return sorted({r[2:]: r for r in sorted(readings, reverse=True)}.values())
