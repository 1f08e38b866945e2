"""Globals: one correction for every place that reads, or sounds, a certain way."""

import re
from collections.abc import Sequence
from functools import lru_cache

from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.tail import TAIL_LENGTH
from cantosteno.hearing.typing_over import type_over
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.likeness import one_of, sounding_like, syllables_in
from cantosteno.lexicon.readings import Readings
from cantosteno.record.events import Rule, Token
from cantosteno.record.history import History
from cantosteno.record.search import Found, Passage

LONGEST_FIND = 40  # characters or syllables


def rule_for(find: str, replacement: str, by_sound: bool, readings: Readings) -> Rule:
    """By sound, `find` is Jyutping or characters."""
    sounds = syllables_in(find, readings) if by_sound else ()
    spellings = [sounding_like(each, readings) for each in sounds] or list(find.strip())
    if not 0 < len(spellings) <= LONGEST_FIND:
        raise CantostenoError(f"a global finds from 1 to {LONGEST_FIND} characters")
    return Rule(tuple(spellings), replacement, sounds)


@lru_cache(65536)  # Every stroke tries every standing rule.
def pattern_of(rule: Rule) -> re.Pattern[str]:
    """It never takes part of an English word or of a number."""
    first, last = rule.spellings[0], rule.spellings[-1]
    before = "(?<![A-Za-z0-9])" if first.isascii() and first.isalnum() else ""
    after = "(?![A-Za-z0-9])" if last.isascii() and last.isalnum() else ""
    return re.compile(before + "".join(map(one_of, rule.spellings)) + after)


def fits(rule: Rule, tokens: Sequence[Token]) -> bool:
    """Whether the rule takes these tokens whole, and would change them."""
    written = [token for token in tokens if token.text]
    text = "".join(token.text for token in written).lstrip()
    return (
        text != rule.replacement
        and pattern_of(rule).fullmatch(text) is not None
        and all(token.kind != "gap" and token.style != "day" for token in tokens)
        and all(token.speaker is None for token in tokens[1:])
        and len({token.off_record for token in tokens}) == 1
        and all(
            not token.sounds or not set(syllables).isdisjoint(map(toneless, token.sounds))
            for token, syllables in zip(written, rule.sounds, strict=False)
        )
    )


def apply(rule: Rule, draft: Draft, tokens: Sequence[Token]) -> None:
    space = " " if tokens[0].text.startswith(" ") else ""
    type_over(draft, tokens, space + rule.replacement, whole=True)


def apply_to_new_text(history: History, draft: Draft) -> bool:
    """A person's own spelling is left alone. True if anything changed."""
    changed, settled = False, history.transcript.settled_through
    tokens = draft.newest(LONGEST_FIND + 2 * TAIL_LENGTH) if history.rules else []
    passage = Passage(tokens)
    for rule in reversed(history.rules.values()):
        if not pattern_of(rule).search(passage.text):
            continue
        for match in Found([passage], pattern_of(rule)).matches():
            place = [token for token in tokens if match.first <= token.id <= match.last]
            is_open = match.last > settled and all(t.spelt_by != "person" for t in place)
            if is_open and fits(rule, place):
                apply(rule, draft, place)
                changed, tokens = True, draft.newest(len(tokens) + len(rule.replacement))
    return changed
