"""Decides where a single character of a name gives something away.

That happens where a name is cut, where the surname is said alone, and where a witness spells it.
"""

import re

from cantosteno.lexicon.name_characters import fold, surnames
from cantosteno.record.read.name_context import CONTEXT, Context
from cantosteno.record.read.name_patterns import UNSEEN, Pattern, Span
from cantosteno.text import HAN, is_han

_AFTER_A_PERSON = "話講就同係喺嘅都又有冇唔去嚟問答俾畀"
# These surnames are also words by themselves, so they count only as the whole of a phrase.
_ALSO_WORDS = fold(
    "張葉曾高馬關方孫賴曹區溫石文湯程嚴雷任古龍金田錢白毛連萬游熊顧池屈利招單仇查解車包藍左段練官"
)
_SURNAMES_BY_SHAPE = re.compile(
    "(?:耳東陳|木子李|弓長張|草頭黃|大肚黃|三[劃畫]王|口天吳|雙木林|古月胡|人可何|言午許|立早章|木易楊)$"
)
# A note in brackets stands between the record and what is off it.
_AFTER_UNSEEN, _BEFORE_UNSEEN = (
    re.compile(rf"({UNSEEN}\W*|）\n*)$"),
    re.compile(rf"\W*{UNSEEN}|\n（"),
)
_BY_RADICAL = re.compile(rf"[{HAN}]{{1,2}}字?[邊旁部頭底][個嘅的]$")


def is_cut_off(context: Context, pattern: Pattern, at: int) -> bool:
    """Whether this character may be all that is left here of the name."""
    if context.is_in_word(at) or context.listed_over(at, at + 1):
        return False
    folded = context.folded
    before, after = folded[max(0, at - CONTEXT) : at], folded[at + 1 : at + 1 + CONTEXT]
    if pattern.finds == "character":
        return bool(_AFTER_UNSEEN.search(before) or _BEFORE_UNSEEN.match(after))
    if pattern.finds == "cut":
        earlier = re.search(rf"(\w)[^\w{UNSEEN}]+$", before)
        later = re.match(rf"[^\w{UNSEEN}]+(\w)", after)
        name, character = fold(pattern.form.text), folded[at]
        return bool(earlier and earlier[1] + character in name) or bool(
            later and character + later[1] in name and not context.is_in_word(at + later.end())
        )
    ends_phrase = not after[:1].isalnum()
    if folded[at] in _ALSO_WORDS or folded[at] not in surnames():
        return ends_phrase and (not before[-1:].isalnum() or before[-1] in "叫位到同")
    return ends_phrase or (context.text[at + 1] in _AFTER_A_PERSON and not context.ends_word(at))


def spelling_of(context: Context, at: int) -> Span | None:
    """The words that say which character this is: 美麗個美, 王字邊個玲 or 耳東陳."""
    text, start = context.text, max(0, at - CONTEXT - 2)
    if found := _SURNAMES_BY_SHAPE.search(text, start, at + 1):
        return found.span()
    if not at or text[at - 1] not in "個嘅的" or context.starts_word(at):
        return None
    if found := _BY_RADICAL.search(text, max(0, at - CONTEXT), at):
        return found.start(), at + 1
    earlier = text.rfind(text[at], max(0, at - CONTEXT - 1), at)
    if earlier < 0 or not is_han(text[earlier + 1]):
        return None
    if earlier < at - 2 and context.starts_word(earlier):
        return earlier, at + 1
    return (earlier - 1, at + 1) if earlier == at - 2 and context.ends_word(earlier) else None
