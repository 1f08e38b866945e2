"""Decides whether words in letters that are close to a name give it away."""

import re
from collections.abc import Sequence
from itertools import chain

from cantosteno.lexicon.english.spelling import word_list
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
    jack page price rich stone summer sunny white winter
    a bang bin can den die e gang gun he hen lie me men nun pen pie pin ran rang run sang she shun
    tan ten tie you""".split()
)
_WORD_BEFORE, _WORD_AFTER = re.compile(r"([A-Za-z]+)[ -]$"), re.compile(r"[ -]([A-Za-z]+)")
_TITLE_BEFORE = re.compile(rf"(?<![a-z])(?:{'|'.join(LATIN_TITLES)})\.? ?$")
_TITLES_AFTER = tuple(title for title in chain(*TITLE_FAMILIES) if not title.isascii())
_TITLE_ALONE = re.compile(r"(?i)[a-z]+[ -]*|(?:mrs?|ms|mdm|dr|prof|(?-i:Miss))\. *")
_HESITATION = re.compile(r"(?:\.\.|…|[,，—-])\s*$")
_LONGEST_SYLLABLE, _LONGEST_TITLE = 7, 12
_COMMON_LEVEL = 35  # in the list of English words


def _is_english(piece: str) -> bool:
    return piece.isascii() and _ENGLISH.issuperset(re.findall("[a-z]+", piece.lower()))


def has_initials(text: str, spans: Sequence[Span]) -> bool:
    """Without full stops there must be two, and no word: not "So I", "he is", "help" or "Lisa"."""
    letters = [at for at, end in spans if end == at + 1]
    if all(text[at + 1 : at + 2] == "." for at in letters):
        return True
    if len(letters) < 2:
        return False
    piece, level_of = text[spans[0][0] : spans[-1][1]], word_list().level_of
    if piece.isalpha():
        return not (piece.istitle() or level_of(piece.lower()))
    initials = text[letters[0] : letters[-1] + 1]
    return initials[0].isupper() or not 0 < level_of(initials.lower()) <= _COMMON_LEVEL


def is_only_english(text: str, pattern: Pattern, spans: Sequence[Span]) -> bool:
    """Whether a short form's letters are just English here: "change", "He can" or "Sir, he"."""
    start, end = spans[pattern.before][0], spans[-1][1]
    piece = text[start:end]
    if pattern.is_whole_name or not piece.isascii():
        return False
    if pattern.before:
        lead = text[spans[0][0] : start]
        # Only a name has a capital after a hesitation: Ms, er, So.
        is_name = not piece.islower() and _HESITATION.search(lead)
        is_parted = lead.isascii() and not (is_name or _TITLE_ALONE.fullmatch(lead))
        is_sentence = (lead + piece).islower() and _is_english(lead)
        return _is_english(piece) and (is_parted or is_sentence)
    if piece.islower() and len(spans) > 1 and 0 < word_list().level_of(piece) <= _COMMON_LEVEL:
        return True
    starts_sentence = piece.startswith(("He ", "She ", "You ")) and piece[1:].islower()
    return _is_english(piece) and (piece.islower() or starts_sentence)


def is_near_in_letters(context: Context, pattern: Pattern, spans: Sequence[Span]) -> bool:
    """For one word of a name by itself, a name with a wrong syllable, or a word spelt by ear."""
    start, end = spans[0][0], spans[-1][1]
    text, folded = context.text, context.folded
    piece = text[start:end]
    if context.listed_over(start, end):
        return False
    if _is_english(piece):  # So and To can start a sentence, but only a name has 's.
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
