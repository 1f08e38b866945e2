"""Decides whether words in letters that are close to a name give it away."""

import re
from collections.abc import Sequence
from itertools import chain

from cantosteno.lexicon.naming.letters import is_romanised
from cantosteno.lexicon.naming.titles import LATIN_TITLES, TITLE_FAMILIES
from cantosteno.record.read.name_context import Context
from cantosteno.record.read.name_patterns import Pattern, Span

# English words that are also romanised syllables, pairs of them, or names.
_ENGLISH = frozenset(
    """ah bill but chin cut do faith fan fat fun go grace hang ho hop hope hot in joy king law
    long lung man mango mark may miss no on or pan park pat ping put rose sat sin sing sink sir
    sit so song soon sue sum sun tin tip to up will wing wood yet young
    making taking waiting sinking parking lacking chewing showing sowing towing doctor
    am an art at ball ban bat book boot card duck foot for fork harm hat hay hey him hit hut lay
    moon oh ship shut um yeah
    angel apple bell black brown candy cherry cook field fish green grey hall happy hill honey ice
    jack page price rich stone summer sunny white winter""".split()
)
_WORD_BEFORE, _WORD_AFTER = re.compile(r"([A-Za-z]+)[ -]$"), re.compile(r"[ -]([A-Za-z]+)")
_TITLE_BEFORE = re.compile(rf"(?<![a-z])(?:{'|'.join(LATIN_TITLES)})\.? ?$")
_TITLES_AFTER = tuple(title for title in chain(*TITLE_FAMILIES) if not title.isascii())
_LONGEST_SYLLABLE, _LONGEST_TITLE = 7, 12


def is_english(piece: str) -> bool:
    return piece.isascii() and _ENGLISH.issuperset(re.findall("[a-z]+", piece.lower()))


def is_near_in_letters(context: Context, pattern: Pattern, spans: Sequence[Span]) -> bool:
    """For one word of a name by itself, a name with a wrong syllable, or a word spelt by ear."""
    start, end = spans[0][0], spans[-1][1]
    text, folded = context.text, context.folded
    piece = text[start:end]
    if context.listed_over(start, end):
        return False
    if is_english(piece):  # So and To can start a sentence, but only a name has 's.
        return piece.istitle() and text.startswith(("'s", "’s"), end)
    if pattern.finds == "family":
        return piece.istitle() and folded.endswith("the ", 0, start)
    if pattern.finds == "by ear":
        return piece[0].isupper()
    if pattern.finds == "near letters":
        return all(is_romanised(folded[at:stop]) for at, stop in spans)
    # Chan Tai Man is someone else, and Hong Kong is no one.
    beside = (
        _WORD_BEFORE.search(text, max(0, start - _LONGEST_SYLLABLE - 1), start),
        _WORD_AFTER.match(text, end),
    )
    words = (found[1] for found in beside if found)
    is_another = any(word[0].isupper() and is_romanised(word) for word in words)
    # With a title it is another form, which may have been unticked.
    has_title = _TITLE_BEFORE.search(
        folded, max(0, start - _LONGEST_TITLE), start
    ) or text.startswith(_TITLES_AFTER, end)
    return piece[0].isupper() and not (is_another or has_title)
