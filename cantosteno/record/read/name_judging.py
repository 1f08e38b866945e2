"""Decides whether text that fits a pattern is the name, a near miss, or ordinary words."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from cantosteno.lexicon.name_characters import fold, letters_of, sounds_of, surnames
from cantosteno.lexicon.name_forms import Form
from cantosteno.lexicon.naming.titles import EVERY_TITLE, OCCUPATIONS
from cantosteno.lexicon.words import is_common_word, is_word
from cantosteno.record.read.name_context import LOOK_AHEAD, Context
from cantosteno.record.read.name_letters import has_initials, is_near_in_letters, is_only_english
from cantosteno.record.read.name_patterns import AS_GIVEN_NAME, STOPS, UNREAD, Pattern, Span
from cantosteno.record.read.name_pieces import (
    has_court_title,
    is_beside_unseen,
    is_cut_off,
    is_in_full_name,
    is_of_someone_else,
    is_shortened,
    is_titled_form,
    may_yet_be_piece,
    may_yet_have_title,
    spelling_of,
)
from cantosteno.text import is_han

# These surnames are more often verbs or nouns when they come before a given name.
_SELDOM_SURNAMES = "連查祝招車包左談解官單練費任"
_BEFORE_TITLES = "老大小位"  # 老先生 is an old man, though 老 sounds like 盧.
_LONG_TITLES = tuple(title for title in EVERY_TITLE if len(title) > 1)
# A form that overlaps ordinary words is shown below the first cost, and in doubt below the second.
_SURELY_WORDS, _SURELY_A_NAME = 7.0, 13.0
_BY_ODDS, _BY_A_CUT = ("misheard", "as a word"), ("before unseen", "after unseen")
_AS_NO_WORDS = 5.0  # the log odds of a person, above which a name's homophones get its alias
# These are common words because so many people are called by them.
_USUAL_NICKNAMES = frozenset("小雪 小勝 星星 寶寶 雙雙 平平 悠悠 牛仔 豬仔 波仔".split())


class Fit(IntEnum):
    """Where matches overlap, the lowest wins."""

    NAME = 0
    NAME_BY_SOUND = 1
    NEAR_NAME = 2
    FORM = 3
    FORM_BY_SOUND = 4
    NEAR_FORM = 5
    MISHEARD = 6  # It counts only where the decoder chose the homophones.
    IF_PICKED = 7  # One character that reads as a word counts only where a person picked it.


class NameMatch(NamedTuple):
    fit: Fit
    start: int
    end: int
    forms: dict[int, Form]  # by order; several if they fit equally well
    homophones: tuple[int, ...] = ()  # if it is misheard, the offsets that are not the name's own

    @property
    def is_near_miss(self) -> bool:
        return self.fit == Fit.NEAR_NAME or self.fit >= Fit.NEAR_FORM


class Judge:
    """Judges matches in one text."""

    def __init__(self, context: Context) -> None:
        self._context, self._text, self._folded = context, context.text, context.folded

    def match(
        self, order: int, pattern: Pattern, start: int, spans: Sequence[Span]
    ) -> NameMatch | None:
        """None for ordinary words. `start` is before the first span where there is a stutter."""
        if len(pattern.form.text) == 1 and has_court_title(self._context, start):
            return None  # X法官 would show that X has the judge's surname.
        if pattern.finds in ("surname", "character", "cut"):
            return self._piece(order, pattern, start)
        if pattern.finds == "one character":
            return self._one_character(order, pattern, start)
        if pattern.finds in (*_BY_ODDS, *_BY_A_CUT):
            return self._by_context(order, pattern, spans)
        if pattern.finds not in ("form", "nickname", "initials"):
            return self._near_miss(order, pattern, spans)
        if pattern.finds == "initials" and not has_initials(self._text, spans):
            return None
        differing = len(self._differing(pattern, spans))
        if pattern.odd is not None:
            span = self._near_name(pattern, spans, differing)
            return NameMatch(Fit.NEAR_NAME, *span, {order: pattern.form}) if span else None
        if is_only_english(self._text, pattern, spans):
            return None
        if differing == len(spans) and self._is_everyday_talk(spans):
            return None
        if pattern.is_whole_name:
            is_exact = not differing and all(self._folded[at] != UNREAD for at, _ in spans)
            fit = Fit.NAME if is_exact else self._fit_by_sound(spans, differing)
        elif pattern.finds == "nickname":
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

    def may_become_name(self, pattern: Pattern, spans: Sequence[Span]) -> bool:
        """Whether it reads as words only for now: 小明知 does, until 道 is written."""
        start, end = spans[0][0], spans[-1][1]
        if len(pattern.form.text) == 1 and may_yet_have_title(self._context, start):
            return True
        if pattern.finds in ("surname", "character", "one character"):
            return may_yet_be_piece(self._context, start)
        if pattern.finds in _BY_ODDS or (pattern.is_whole_name and _is_a_pair(spans)):
            after = self._text[end:]
            is_open = len(after) < LOOK_AHEAD and set(after).isdisjoint(STOPS)
            return is_open and not self.match(0, pattern, start, spans)
        if pattern.finds in _BY_A_CUT:
            return False
        if pattern.finds == "shape":
            return end == len(self._text)
        is_exact = pattern.odd is None and len(spans) > 1 and not self._differing(pattern, spans)
        is_last = end == len(self._text) - 1 and self._context.starts_word(end - 1)
        return is_exact and is_last and not self.match(0, pattern, start, spans)

    def _differing(self, pattern: Pattern, spans: Sequence[Span]) -> tuple[int, ...]:
        """The offsets of the characters that fit only by their sound."""
        return tuple(
            at
            for place, (at, end) in zip(pattern.places, spans, strict=True)
            if place.sounds and end == at + 1 and self._folded[at] not in place.spellings
            if self._folded[at] > "z"
        )

    def _piece(self, order: int, pattern: Pattern, at: int) -> NameMatch | None:
        context, forms = self._context, {order: pattern.form}
        if pattern.finds == "character" and (span := spelling_of(context, at)):
            return NameMatch(Fit.NEAR_NAME, *span, forms)
        if is_cut_off(context, pattern, at):
            return NameMatch(Fit.NEAR_FORM, at, at + 1, forms)
        if pattern.finds == "cut" or not self._is_alone(at) or is_of_someone_else(context, at):
            return None
        return NameMatch(Fit.IF_PICKED, at, at + 1, forms)

    def _one_character(self, order: int, pattern: Pattern, at: int) -> NameMatch | None:
        """It is left within a word, since X經 would show that X stands for 曾."""
        context = self._context
        # With a title it is another form, which may have been unticked.
        is_titled = pattern.form.kind == "surname" and is_titled_form(context, at)
        if is_titled or not self._is_alone(at):
            return None
        fit = Fit.NEAR_FORM if is_in_full_name(context, at) else Fit.FORM
        return NameMatch(fit, at, at + 1, {order: pattern.form})

    def _is_alone(self, at: int) -> bool:
        """Whether this character is in no longer word, and in no listed name or term."""
        listed = self._context.listed_over(at, at + 1)
        return self._context.stands_alone(at) and all(len(name) == 1 for name in listed)

    def _near_miss(self, order: int, pattern: Pattern, spans: Sequence[Span]) -> NameMatch | None:
        start, end = spans[0][0], spans[-1][1]
        if pattern.finds == "shortened":
            is_near = is_shortened(self._context, start, end)
        elif pattern.finds == "half by sound":
            is_near = end - start == 2 and self._stands_apart(start, end)
        elif pattern.finds == "shape":  # 後天唔去 sounds like 口天吳, but goes on.
            ends_phrase = end - start == len(spans) and not self._text[end : end + 1].isalnum()
            is_near = ends_phrase or not self._differing(pattern, spans)
        else:
            is_near = is_near_in_letters(self._context, pattern, spans)
        fit = Fit.NEAR_NAME if len(spans) > 2 else Fit.NEAR_FORM
        return NameMatch(fit, start, end, {order: pattern.form}) if is_near else None

    def _stands_apart(self, start: int, end: int) -> bool:
        """Whether these characters make no word, and are unlikely as words by themselves."""
        context = self._context
        if any(map(context.is_in_word, range(start, end))) or context.listed_over(start, end):
            return False
        return context.cost(start, end) >= _SURELY_A_NAME

    def _fit_by_sound(self, spans: Sequence[Span], differing: int) -> Fit | None:
        """Two syllables are often ordinary words: 你明唔明 and 經理明日 hold no 李明."""
        if not (differing and _is_a_pair(spans)):
            return Fit.NAME_BY_SOUND
        odds = self._context.odds_of("佢", spans[0][0], spans[-1][1])
        if odds < AS_GIVEN_NAME:
            return None
        return Fit.NEAR_NAME if odds < _AS_NO_WORDS else Fit.NAME_BY_SOUND

    def _by_context(self, order: int, pattern: Pattern, spans: Sequence[Span]) -> NameMatch | None:
        context, start, end = self._context, spans[0][0], spans[-1][1]
        if end - start > len(spans):
            return None
        if pattern.finds in _BY_ODDS:
            is_near = context.odds_of(pattern.stand_in, start, end) >= pattern.least_odds
        else:
            is_near = is_beside_unseen(context, start, end, pattern.finds == "before unseen")
        if not is_near or context.listed_over(start, end):
            return None
        start, forms = spans[pattern.before][0], {order: pattern.form}
        if pattern.finds == "misheard":
            return NameMatch(Fit.MISHEARD, start, end, forms, self._differing(pattern, spans))
        return NameMatch(Fit.NEAR_FORM, start, end, forms)

    def _fit_of_form(self, pattern: Pattern, spans: Sequence[Span], differing: int) -> Fit | None:
        start, end = spans[0][0], spans[-1][1]
        piece, kind = self._text[start:end], pattern.form.kind
        has_gap = end - start > sum(stop - at for at, stop in spans)
        has_long_title = bool(pattern.after) and end - spans[-1][0] > 1
        in_words = self._context.ends_word(start) + (
            not has_long_title and self._context.starts_word(end - 1)
        )
        listed = self._context.listed_over(start, end)
        is_occupation = pattern.form.text.endswith(OCCUPATIONS[0])
        if pattern.after and (has_gap or is_occupation) and self._context.ends_word(start):
            # 辯方律師 is not a lawyer called 方, but 話梅醫生 may be a doctor called 梅.
            is_in_word = differing or self._context.is_in_word(start)
            return None if is_in_word else Fit.NEAR_FORM
        if not differing:
            is_another = kind == "given" and any(
                name.endswith(piece) and fold(name.removesuffix(piece)) in surnames()
                for name in listed
            )
            if is_another:
                return None
            # 任何生意 holds no 何生, but 陳生意見 holds 陳生, so one word is not enough.
            is_in_doubt = in_words == 2 or pattern.finds == "nickname"
            return self._fit_by_cost(start, end) if is_in_doubt else Fit.FORM
        if in_words or has_gap or is_word(piece) or any(name != piece for name in listed):
            return None
        if pattern.after and piece[0] in _BEFORE_TITLES:
            return None
        # 美鈴 can only be 美玲, but 王小姐 may not be 黃小姐, and an alias would say that she was.
        return Fit.FORM_BY_SOUND if kind == "given" and differing == 1 else Fit.NEAR_FORM

    def _fit_by_cost(self, start: int, end: int) -> Fit | None:
        cost = self._context.cost(start, end)
        if cost < _SURELY_WORDS:
            return None
        is_in_doubt = cost < _SURELY_A_NAME or is_word(self._text[start:end])
        return Fit.NEAR_FORM if is_in_doubt else Fit.FORM

    def _fit_of_nickname(
        self, pattern: Pattern, spans: Sequence[Span], differing: int
    ) -> Fit | None:
        """小心 is a common word, and 好小，心 is two phrases. 小，呃，玲 is a hesitation."""
        (start, middle), (second, end) = spans
        gap, word = self._text[middle:second], self._text[start:middle] + self._text[second:end]
        is_parted = gap.strip() and not re.search(r"[\w…]", gap)
        if is_parted or (is_common_word(word) and (differing or word not in _USUAL_NICKNAMES)):
            return None
        return self._fit_of_form(pattern, spans, differing)

    def _near_name(self, pattern: Pattern, spans: Sequence[Span], differing: int) -> Span | None:
        text, start, end = self._text, spans[0][0], spans[-1][1]
        is_short = pattern.odd == len(pattern.form.text) - 1
        if differing and (end - start > len(spans) or self._context.ends_word(start)):
            return None
        if pattern.odd == 0:
            # Only a surname is taken in. After any other word, this is just the given name.
            before = text[start - 1 : start]
            is_surname = fold(before) in surnames() and before not in _SELDOM_SURNAMES
            if not is_surname or self._context.ends_word(start - 1):
                return None
            start -= 1
        elif text.startswith(_LONG_TITLES, start + 1):
            return None  # 陳小姐 is no slip for 陳小玲.
        if pattern.odd and self._is_ordinary(start, end, differing, is_short):
            return None
        if is_short and self._could_end_name(end):
            end += 1
        if is_word(text[start:end]) or self._context.listed_over(start, end):
            return None
        return start, end

    def _is_ordinary(self, start: int, end: int, differing: int, is_short: bool) -> bool:
        """Whether what may be the remains of a name reads as words."""
        starts_word = self._context.starts_word(end - 1)
        if not differing:
            return starts_word and self._context.ends_word(start)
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
        return is_plain and not self._context.starts_word(at)

    def _repeats(self, at: int) -> bool:
        """Whether a name's last character is said again here, and starts no word."""
        character = self._folded[at : at + 1]
        return (
            character == self._folded[at - 1]
            and is_han(character)
            and not self._context.starts_word(at)
        )


def _is_a_pair(spans: Sequence[Span]) -> bool:
    """Whether they are two characters side by side."""
    return len(spans) == spans[-1][1] - spans[0][0] == 2
