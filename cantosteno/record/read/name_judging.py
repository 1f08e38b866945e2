"""Decides whether text that fits a pattern is the name, a near miss, or ordinary words."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from cantosteno.lexicon.name_characters import fold, letters_of, sounds_of, surnames
from cantosteno.lexicon.name_forms import OCCUPATIONS, TITLES, Form
from cantosteno.lexicon.words import is_common_word, is_word
from cantosteno.record.read.name_patterns import UNREAD, Pattern, Span
from cantosteno.text import is_han

# These surnames are more often verbs or nouns when they come before a given name.
_SELDOM_SURNAMES = "連查祝招車包左談解官單練費任"
_BEFORE_TITLES = "老大小位"  # 老先生 is an old man, though 老 sounds like 盧.
_LONG_TITLES = tuple(title for title in TITLES if len(title) > 1)
# English words that are also romanised syllables, pairs of them, or given names.
_ENGLISH = frozenset(
    """ah bill but chin cut do faith fan fat fun go grace hang ho hop hope hot in joy king law
    long lung man mango mark may miss no on or pan park pat ping put rose sat sin sing sink sir
    sit so song soon sue sum sun tin tip to up will wing wood yet young
    making taking waiting sinking parking lacking chewing showing sowing towing doctor""".split()
)


class Fit(IntEnum):
    """Where matches overlap, the lowest wins."""

    NAME = 0
    NAME_BY_SOUND = 1
    NEAR_NAME = 2
    FORM = 3
    FORM_BY_SOUND = 4
    NEAR_FORM = 5


class NameMatch(NamedTuple):
    fit: Fit
    start: int
    end: int
    forms: dict[int, Form]  # by order; several if they fit equally well

    @property
    def is_near_miss(self) -> bool:
        return self.fit in (Fit.NEAR_NAME, Fit.NEAR_FORM)


class Judge:
    """Judges matches in one text. `listed` are the case's other names and terms."""

    def __init__(self, text: str, folded: str, listed: Sequence[str]) -> None:
        self._text, self._folded, self._listed = text, folded, listed

    def match(
        self, order: int, pattern: Pattern, start: int, spans: Sequence[Span]
    ) -> NameMatch | None:
        """None for ordinary words. `start` is before the first span where there is a stutter."""
        differing = sum(
            bool(place.sounds) and end == at + 1 and self._folded[at] not in place.spellings
            for place, (at, end) in zip(pattern.places, spans, strict=True)
            if self._folded[at] > "z"
        )
        if pattern.odd is not None:
            span = self._near_name(pattern, spans, differing)
            return NameMatch(Fit.NEAR_NAME, *span, {order: pattern.form}) if span else None
        if self._is_english(pattern, start, spans[-1][1]):
            return None
        if differing == len(spans) and self._is_everyday_talk(spans):
            return None
        if pattern.is_whole_name:
            is_exact = not differing and all(self._folded[at] != UNREAD for at, _ in spans)
            fit: Fit | None = Fit.NAME if is_exact else Fit.NAME_BY_SOUND
        elif pattern.is_nickname:
            fit = self._fit_of_nickname(pattern, spans, differing)
        else:
            fit = self._fit_of_form(pattern, spans, differing)
        if fit is None:
            return None
        start = spans[pattern.before][0] if pattern.before else start
        end = spans[-1 - pattern.after][1]
        while not pattern.after and self._repeats(end):
            end += 1
        return NameMatch(fit, start, end, {order: pattern.form})

    def _fit_of_form(self, pattern: Pattern, spans: Sequence[Span], differing: int) -> Fit | None:
        start, end = spans[0][0], spans[-1][1]
        piece, kind = self._text[start:end], pattern.form.kind
        has_gap = end - start > sum(stop - at for at, stop in spans)
        has_long_title = bool(pattern.after) and end - spans[-1][0] > 1
        in_words = self._ends_word(start) + (not has_long_title and self._starts_word(end - 1))
        listed = self._listed_over(start, end)
        is_occupation = pattern.form.text.endswith(OCCUPATIONS[0])
        if pattern.after and (has_gap or is_occupation) and self._ends_word(start):
            return None  # 辯方律師 is not a lawyer called 方.
        if not differing:
            # 任何生意 holds no 何生, but 陳生意見 holds 陳生, so one word is not enough.
            is_another = kind == "given" and any(
                name.endswith(piece) and fold(name.removesuffix(piece)) in surnames()
                for name in listed
            )
            return None if in_words == 2 or is_another else Fit.FORM
        if in_words or has_gap or is_word(piece) or any(name != piece for name in listed):
            return None
        if pattern.after and piece[0] in _BEFORE_TITLES:
            return None
        # 美鈴 can only be 美玲, but 王小姐 may not be 黃小姐, and an alias would say that she was.
        return Fit.FORM_BY_SOUND if kind == "given" and differing == 1 else Fit.NEAR_FORM

    def _fit_of_nickname(
        self, pattern: Pattern, spans: Sequence[Span], differing: int
    ) -> Fit | None:
        """小心 is a word, and so is the 證明 of 證明仔. A rarer word, such as 小強, is in doubt."""
        (start, middle), (second, end) = spans
        piece = self._text[start:end]
        name_ends_word = not pattern.before and self._ends_word(start)
        name_starts_word = not pattern.after and self._starts_word(end - 1)
        if middle < second or name_ends_word or name_starts_word or is_common_word(piece):
            return None
        fit = self._fit_of_form(pattern, spans, differing)
        return Fit.NEAR_FORM if fit is not None and is_word(piece) else fit

    def _near_name(self, pattern: Pattern, spans: Sequence[Span], differing: int) -> Span | None:
        text, start, end = self._text, spans[0][0], spans[-1][1]
        is_short = pattern.odd == len(pattern.form.text) - 1
        if differing and (end - start > len(spans) or self._ends_word(start)):
            return None
        if pattern.odd == 0:
            # Only a surname is taken in. After any other word, this is just the given name.
            before = text[start - 1 : start]
            is_surname = fold(before) in surnames() and before not in _SELDOM_SURNAMES
            if not is_surname or self._ends_word(start - 1):
                return None
            start -= 1
        elif text.startswith(_LONG_TITLES, start + 1):
            return None  # 陳小姐 is no slip for 陳小玲.
        if pattern.odd and self._is_ordinary(start, end, differing, is_short):
            return None
        if is_short and self._could_end_name(end):
            end += 1
        if is_word(text[start:end]) or self._listed_over(start, end):
            return None
        return start, end

    def _is_ordinary(self, start: int, end: int, differing: int, is_short: bool) -> bool:
        """Whether what may be the remains of a name reads as words."""
        starts_word = self._starts_word(end - 1)
        if not differing:
            return starts_word and self._ends_word(start)
        if starts_word or any(is_word(self._text[at : at + 2]) for at in range(start, end - 1)):
            return True
        has_surname = self._folded[start] in surnames()
        return not has_surname and differing > 1 and not (is_short and self._could_end_name(end))

    def _is_everyday_talk(self, spans: Sequence[Span]) -> bool:
        """Whether homophones that a filler separates include a very common one: 樣呢就係話."""
        folded = self._folded
        has_filler = any(letters_of(folded[end:at]) for (_, end), (at, _) in pairwise(spans))
        return has_filler and any(sounds_of(folded[at]).is_everyday for at, _ in spans)

    def _could_end_name(self, at: int) -> bool:
        character = self._folded[at : at + 1]
        is_plain = is_han(character) and not sounds_of(character).is_everyday
        return is_plain and not self._starts_word(at)

    def _is_english(self, pattern: Pattern, start: int, end: int) -> bool:
        piece = self._text[start:end]
        is_short = not pattern.is_whole_name and piece.isascii() and piece.islower()
        return is_short and _ENGLISH.issuperset(re.findall("[a-z]+", piece))

    def _repeats(self, at: int) -> bool:
        """Whether a name's last character is said again here, and starts no word."""
        character = self._folded[at : at + 1]
        return character == self._folded[at - 1] and is_han(character) and not self._starts_word(at)

    def _ends_word(self, at: int) -> bool:
        """Whether this character belongs to the one before. In 認為何生, 為 is already taken."""
        text = self._text
        is_taken = at > 1 and is_word(text[at - 2 : at])
        ends_longer = at > 1 and is_word(text[at - 2 : at + 1])
        return ends_longer or (at > 0 and is_word(text[at - 1 : at + 1]) and not is_taken)

    def _starts_word(self, at: int) -> bool:
        text = self._text
        return at + 1 < len(text) and (is_word(text[at : at + 2]) or is_word(text[at : at + 3]))

    def _listed_over(self, start: int, end: int) -> list[str]:
        """The listed names and terms that are written here and hold the whole of this span."""
        text, piece = self._text, self._text[start:end]
        return [
            name
            for name in self._listed
            if piece in name and name in text[max(0, end - len(name)) : start + len(name)]
        ]
