"""Decides where a single character of a name gives something away.

That happens where a name is cut, where the surname is said alone, and where a witness spells it.
"""

import re

from cantosteno.lexicon.name_characters import (
    fold,
    is_only_in_names,
    may_be_in_name,
    sounds_of,
    surnames,
)
from cantosteno.lexicon.naming.titles import COURT_TITLES, EVERY_TITLE
from cantosteno.lexicon.words import is_common_word, is_word
from cantosteno.record.read.name_context import CONTEXT, Context
from cantosteno.record.read.name_patterns import AS_GIVEN_NAME, AS_USUAL_FORM, UNSEEN, Pattern, Span
from cantosteno.text import HAN, is_han

_AFTER_A_PERSON = "話講就同係喺嘅都又有冇唔去嚟問答俾畀"
_AFTER_A_VERB = tuple("我你佢咗住過緊")
_BEFORE_A_PERSON = "叫位到同"
_ONLY_AFTER_A_PERSON = ("話", "表示", "供稱", "當時", "同我", "同佢", "同你")
# These surnames are also words by themselves, so they need more to show that a person is meant.
_ALSO_WORDS = fold(
    "張葉曾高馬關方孫賴曹區溫石文湯程嚴雷任古龍金田錢白毛連萬游熊顧池屈利招單仇查解車包藍左段練官"
)
_OFTEN_WORDS = fold("鍾戴易簡容費紀章祝華樂盛蒲符謝許甘丁歐史談勞康卓尤武宗卜賀")
_SUBJECTS = fold("張葉方孫曹區溫石文湯程雷古龍馬")  # As words, these seldom start a phrase.
_ADVERBS = fold("曾連單")
_NO_PERSON = -2.0  # the log odds of 佢, below which no person is meant
# A note in brackets stands between the record and what is off it.
_AFTER_UNSEEN, _BEFORE_UNSEEN = (
    re.compile(rf"({UNSEEN}\W*|）\n*)$"),
    re.compile(rf"\W*{UNSEEN}|\n（"),
)
_REST_OF_SPELLING = re.compile(rf"([{HAN}]{{0,3}}?)[個嘅的]([{HAN}])")
_BY_RADICAL = re.compile(rf"[{HAN}]{{1,2}}字?[邊旁部頭底][個嘅的]$")


def is_cut_off(context: Context, pattern: Pattern, at: int) -> bool:
    """Whether this character may be all that is left here of the name."""
    if context.is_in_word(at) or context.listed_over(at, at + 1):
        return False
    folded = context.folded
    before, after = folded[max(0, at - CONTEXT) : at], folded[at + 1 : at + 1 + CONTEXT]
    if pattern.finds == "character":
        is_beside = _AFTER_UNSEEN.search(before) or _BEFORE_UNSEEN.match(after)
        return bool(is_beside) or _is_lone_character(context, at)
    if pattern.finds == "cut":
        earlier = re.search(rf"(\w)[^\w{UNSEEN}]+$", before)
        later = re.match(rf"[^\w{UNSEEN}]+(\w)", after)
        name, character = fold(pattern.form.text), folded[at]
        return bool(earlier and earlier[1] + character in name) or bool(
            later and character + later[1] in name and not context.is_in_word(at + later.end())
        )
    if _is_lone_surname(context, at):
        return not _surely_ends_word(context, at)
    return _stands_for_a_person(context, at)


def is_of_someone_else(context: Context, at: int) -> bool:
    """A surname with a title is a form of its own, which may have been unticked."""
    has_title = context.folded[at] in surnames() and context.text.startswith(EVERY_TITLE, at + 1)
    return has_title or is_in_full_name(context, at)


def has_court_title(context: Context, at: int) -> bool:
    return context.text.startswith(COURT_TITLES, at + 1)


def is_titled_form(context: Context, at: int) -> bool:
    """Whether this surname and a title surely make another form, as in 曾生 but not 曾生氣."""
    text = context.text
    sizes = (len(title) for title in EVERY_TITLE if text.startswith(title, at + 1))
    size = next(sizes, 0) if is_han(text[at + 1 : at + 2]) else 0
    return not context.ends_word(at) and (
        size > 1 or (size == 1 and not context.starts_word(at + 1))
    )


def may_yet_have_title(context: Context, at: int) -> bool:
    rest = context.text[at + 1 :]
    return any(title.startswith(rest) and title != rest for title in EVERY_TITLE)


def is_in_full_name(context: Context, at: int) -> bool:
    """As 曾 is in 曾偉傑, and 玲 in 劉嘉玲."""
    text, folded = context.text, context.folded
    return any(
        folded[start] in surnames()
        and all(map(may_be_in_name, folded[start + 1 : start + 3]))
        and not is_common_word(text[start + 1 : start + 3])
        and not context.ends_word(start)
        for start in range(max(0, at - 2), min(at, len(text) - 3) + 1)
    )


def is_beside_unseen(context: Context, start: int, end: int, is_before: bool) -> bool:
    """Whether this start or end of a name may run on into text that is sealed or off the record."""
    text = context.text
    if is_before:
        is_beside, outer = _BEFORE_UNSEEN.match(text, end, end + 2), start
    else:
        is_beside, outer = _AFTER_UNSEEN.search(text, max(0, start - 2), start), end - 1
    return bool(is_beside) and (end - start > 1 or not context.is_in_word(outer))


def is_shortened(context: Context, start: int, end: int) -> bool:
    """Whether these two characters of a name are neither a word nor part of someone else's."""
    if end - start > 2 or is_word(context.text[start:end]) or context.listed_over(start, end):
        return False
    is_in_words = context.ends_word(start) or context.starts_word(end - 1)
    return not (is_in_words or may_be_in_name(context.folded[end : end + 1]))


def may_yet_be_piece(context: Context, at: int) -> bool:
    """Whether what is written next could show this character to be from the name: 美麗個美."""
    ending = context.text[at:]
    is_spelling = len(ending) <= CONTEXT + 1 and (is_word(ending) or ending[-1] in "個嘅的")
    return ending.isalpha() and (len(ending) < 3 or is_spelling)


def _surely_ends_word(context: Context, at: int) -> bool:
    """As 何 does in 使出任何禁令, though 出任 is a word too."""
    is_in_word = at > 0 and is_common_word(context.text[at - 1 : at + 1])
    return is_in_word and context.odds_of("佢", at, at + 1) < _NO_PERSON


def _stands_for_a_person(context: Context, at: int) -> bool:
    """As 張 does in 係張打我, though it is also a word."""
    odds = context.odds_of("佢", at, at + 1)
    if odds < AS_GIVEN_NAME or is_of_someone_else(context, at):
        return False
    return odds >= AS_USUAL_FORM or context.stands_alone(at)


def _is_lone_surname(context: Context, at: int) -> bool:
    text, folded = context.text, context.folded
    ends_phrase = not text[at + 1 : at + 2].isalnum()
    if folded[at] in _ALSO_WORDS or folded[at] not in surnames():
        if text[at - 1 : at].isalnum() and text[at - 1] not in _BEFORE_A_PERSON:
            return False
        is_subject = folded[at] in _SUBJECTS and text[at + 1 : at + 2] in _AFTER_A_PERSON
        speaks = text.startswith(_ONLY_AFTER_A_PERSON, at + 1) and folded[at] not in _ADVERBS
        return ends_phrase or is_subject or speaks
    if ends_phrase or context.ends_word(at):
        return ends_phrase and not (context.ends_word(at) and is_common_word(text[at - 1 : at + 1]))
    if text[at + 1] in _AFTER_A_PERSON:
        return folded[at + 1 : at + 3] != f"唔{folded[at]}"  # 鍾唔鍾意
    if folded[at] in _OFTEN_WORDS:
        return text.startswith(_ONLY_AFTER_A_PERSON, at + 1)
    # With a title it is another form, which may have been unticked.
    if context.is_in_any_word(at) or text.startswith(EVERY_TITLE, at + 1):
        return False
    return not _starts_given_name(context, at + 1)


def _starts_given_name(context: Context, at: int) -> bool:
    """As 大文 does, but not 大叫 or 摑我."""
    first, second = context.folded[at], context.folded[at + 1 : at + 2]
    if is_only_in_names(first):
        return not context.text.startswith(_AFTER_A_VERB, at + 1)
    if may_be_in_name(first) and not may_be_in_name(second):
        return not (sounds_of(second).is_everyday or context.starts_word(at))
    return may_be_in_name(first) or (is_han(first) and is_only_in_names(second))


def _is_lone_character(context: Context, at: int) -> bool:
    """Such as 玲 in 玲小姐 or 有個玲字, but not in 劉嘉玲."""
    folded = context.folded
    before, after = folded[at - 1 : at], folded[at + 1 : at + 2]
    if context.is_in_any_word(at):
        return False
    if after == "字" and not context.starts_word(at + 1):
        return True
    is_in_another = any(
        may_be_in_name(character) and character != "大" and not is_taken
        for character, is_taken in (
            (before, at and context.ends_word(at - 1)),
            (after, context.starts_word(at + 1)),
        )
    )
    is_given = folded[at] not in surnames() and is_only_in_names(folded[at])
    has_surname = is_han(before) and folded[max(0, at - 2) : at - 1] in surnames()
    return is_given and not (is_in_another or has_surname)


def spelling_of(context: Context, at: int) -> Span | None:
    """The words that say which character this is: 美麗個美 or 王字邊個玲.

    The decoder may get the last one wrong, as in 美麗個味.
    """
    text = context.text
    if not context.starts_word(at) and (
        found := _BY_RADICAL.search(text, max(0, at - CONTEXT), at)
    ):
        return found.start(), at + 1
    if not (found := _REST_OF_SPELLING.match(text, at + 1)) or context.starts_word(found.end() - 1):
        return None
    character, again = context.folded[at], fold(found[2])
    if again != character and sounds_of(again).usual.isdisjoint(sounds_of(character).usual):
        return None
    if found[1]:
        return (at, found.end()) if context.starts_word(at) else None
    return (at - 1, found.end()) if context.ends_word(at) else None
