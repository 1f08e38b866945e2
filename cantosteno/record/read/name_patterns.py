"""Says what a pattern for a name is, and follows one through folded text.

A pattern is a row of places, each for a character or a word. Pauses, fillers and stutters may come
between them. No regular expression is compiled, since that would hold up a hearing at each order.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from cantosteno.lexicon.name_characters import MARK, fold, sounds_of, surnames
from cantosteno.lexicon.name_forms import Form
from cantosteno.lexicon.naming.letters import sounds_alike
from cantosteno.text import is_han

UNREAD = "\ufffc"  # an untranslated stroke or a gap
UNSEEN = "\f"  # text that is sealed or off the record
STOPS = f"\n。？！{UNSEEN}"  # No pattern runs across these, so a name that does is found in pieces.
PAUSE = re.compile(rf"(?:[^\w{STOPS}]|_)*")
_FILLERS = "即係話 即係 就係 嗰個 呢個 嗰位 咩話 呃 誒 欸 嗯 啊 哦 噢 唉 呢 er erm um uh ah"
# The log odds of 佢 against ordinary words with a form's sounds, above which they may be that form.
# The less often a person is called by a form, the higher they are.
AS_GIVEN_NAME, AS_USUAL_FORM, AS_NICKNAME, AS_ONE_SYLLABLE = 0.5, 1.5, 2.5, 3.5
_LONGEST_GAP = 12  # characters between two places
_MOST_STUTTERS = 5
_SLACK = 24  # characters of gaps and stutters in a whole name
WORD = re.compile(f"[a-z{MARK}]+")

Span = tuple[int, int]
# What a pattern finds, where that is judged by rules of its own.
Finds = Literal[
    "form",
    "nickname",
    "initials",
    "surname",  # by itself
    "character",  # any one of the name
    "one character",  # that the order was given as a name
    "cut",  # one character, which a stop parts from the next or the last
    "shortened",  # 陳玲 for 陳美玲
    "half by sound",  # 樂要 for 樂瑤
    "misheard",  # 知情 for 梓晴, where a person fits the context as well
    "as a word",  # 明 for 李明, likewise
    "before unseen",  # 塵尾 for 陳美玲, where a seal starts
    "after unseen",
    "shape",  # 耳東陳
    "alone in letters",  # the surname, or one syllable of the given name
    "family",  # the Chans
    "near letters",  # Chan Mei Lin for Chan Mei Ling
    "by ear",  # Mohamed for Muhammad
]


class PatternPlace(NamedTuple):
    spellings: tuple[str, ...] = ()  # folded
    sounds: frozenset[str] = frozenset()
    takes: Literal[
        "any homophone",
        "usual homophone",
        "likely homophone",
        "any character",
        "unread",
        "any word",
        "like word",
    ] = "any homophone"

    def takes_by_sound(self, character: str) -> bool:
        if self.takes == "any character":
            return is_han(character)
        if self.takes == "unread":
            return character == UNREAD
        sounds = sounds_of(character)
        if self.takes == "any homophone":
            return not self.sounds.isdisjoint(sounds.every)
        is_likely = (
            self.takes == "usual homophone" or not sounds.is_everyday or character in surnames()
        )
        return is_likely and not self.sounds.isdisjoint(sounds.usual)


@dataclass(frozen=True, eq=False, slots=True)
class Pattern:
    form: Form
    places: tuple[PatternPlace, ...]
    is_whole_name: bool = False
    before: int = 0  # places at the start that are not hidden, such as 阿 or Ms
    after: int = 0  # and at the end, such as 小姐
    odd: int | None = None  # For a near miss, the name's character that differs, by its index.
    finds: Finds = "form"
    least_odds: float = 0.0  # where it is judged by `Context.odds_of`
    stand_in: str = "佢"  # what is tried in its place

    @property
    def reach(self) -> int:
        """The most characters that a match can span. A word may be spelt out as C-H-A-N."""
        longest = (max(map(len, place.spellings), default=1) for place in self.places)
        return _SLACK + sum(2 * length - 1 for length in longest)


class Walk:
    """One attempt to match a pattern at an offset."""

    __slots__ = ("_limit", "_pattern", "_text", "is_open", "spans")

    def __init__(self, pattern: Pattern, folded: str, start: int, reach: int) -> None:
        self._pattern, self._text, self._limit = pattern, folded, start + reach
        self.is_open = False  # The text ended while it could still have matched.
        self.spans = self._from(start, (), 0)  # of each place; empty if there is no match

    def _from(self, at: int, spans: tuple[Span, ...], stutters: int) -> tuple[Span, ...]:
        pattern, text = self._pattern, self._text
        if len(spans) == len(pattern.places):
            return () if is_inside_word(text, at) else spans
        may_stutter = stutters < _MOST_STUTTERS and pattern.odd is None and not pattern.before
        for start in self._past_gaps(at) if spans else [at]:
            for end in self._ends(pattern.places[len(spans)], start):
                if found := self._from(end, (*spans, (start, end)), stutters):
                    return found
            for index in range(len(spans) if may_stutter else 0):
                # A homophone before the name is another word, so only a repeat is a stutter there.
                again = pattern.places[index] if index else PatternPlace((text[slice(*spans[0])],))
                for end in self._ends(again, start):
                    if found := self._from(end, (*spans[:index], (start, end)), stutters + 1):
                        return found
        return ()

    def _past_gaps(self, at: int) -> Iterator[int]:
        """Each offset at which the next place may start."""
        text, limit = self._text, min(at + _LONGEST_GAP, self._limit)
        while at <= limit:
            if at == len(text):
                self.is_open = True
                return
            character = text[at]
            if character.isalnum() or character == UNREAD:
                yield at
            if character in STOPS:
                return
            if not character.isalnum():
                at += 1
            elif not (at := self._past_filler(at)):
                return

    def _past_filler(self, at: int) -> int:
        """Zero if there is none."""
        text = self._text
        for filler in _fillers().get(text[at], ()):
            if filler.startswith(text[at : at + len(filler)]):
                end = min(at + len(filler), len(text))
                if not (is_inside_word(text, at) or is_inside_word(text, end)):
                    return end
        return 0

    def _ends(self, place: PatternPlace, start: int) -> Iterator[int]:
        if place.takes in ("any word", "like word"):
            yield from self._word_ends(place, start)
            return
        character = self._text[start]
        for spelling in place.spellings:
            if spelling[0] == character and (end := self._spell(spelling, start)):
                yield end
        if character not in place.spellings and place.takes_by_sound(character):
            yield start + 1

    def _word_ends(self, place: PatternPlace, start: int) -> Iterator[int]:
        if (word := WORD.match(self._text, start)) and not is_inside_word(self._text, start):
            self.is_open |= word.end() == len(self._text)
            letters = word[0].replace(MARK, "")
            if place.takes == "any word" or sounds_alike(place.spellings[0], letters):
                yield word.end()

    def _spell(self, spelling: str, at: int) -> int:
        """Where it ends, or zero if it is not here."""
        text = self._text
        at += 1
        for letter in spelling[1:]:
            at = past_pause(text, at)
            if at > self._limit:
                return 0
            if at == len(text):
                self.is_open = True
                return 0
            if text[at] != letter:
                return 0
            at += 1
        while text.startswith(MARK, at):
            at += 1
        return at


def is_plain(character: str) -> bool:
    """Whether it is a Chinese character that starts no filler."""
    return "\u4e00" <= character <= "\u9fff" and character not in _fillers()


def past_pause(folded: str, at: int) -> int:
    pause = PAUSE.match(folded, at)
    return pause.end() if pause else at


def is_inside_word(folded: str, at: int) -> bool:
    """Whether this offset is between two Latin letters."""
    if not (0 < at < len(folded) and "a" <= folded[at] <= "z"):
        return False
    return "a" <= folded[max(0, at - 4) : at].rstrip(MARK)[-1:] <= "z"


@cache
def _fillers() -> dict[str, list[str]]:
    """By first character, the longest first."""
    fillers: dict[str, list[str]] = {}
    for filler in sorted(fold(_FILLERS).split(), key=len, reverse=True):
        fillers.setdefault(filler[0], []).append(filler)
    return fillers
