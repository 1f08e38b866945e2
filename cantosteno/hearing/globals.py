"""Globals: one correction for every place that reads, or sounds, a certain way.

Each token that a global writes names it, and keeps what was there, so that undo can find them all.
"""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from cantosteno.decoders.model import Model
from cantosteno.decoders.symbols import to_symbols
from cantosteno.errors import CantostenoError
from cantosteno.hearing.checks import crosses_an_edge, side_of
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.revisions import flagged
from cantosteno.hearing.tail import TAIL_LENGTH
from cantosteno.hearing.typing_over import typed_over
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.likeness import one_of, sounding_like, syllables_in
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.words import is_word
from cantosteno.record.events import Overwritten, Rule, Token
from cantosteno.record.read.search import Found, SearchText
from cantosteno.record.state.history import History

LONGEST_FIND = 40  # characters or syllables
MOST_PLACES = 2000

# Base-10 log odds that a global by sound is meant, against the words that the model has spelt.
_FOR_THE_REPLACEMENT = 2.0  # An editor has asked for it.
_ODDS_NEEDED = (3.5, 2.0, 1.0)  # by how many characters follow the place
_BEYOND_DOUBT = 5.0
_LOOK_BACK = 4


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


def fits(rule: Rule, draft: Draft, tokens: Sequence[Token]) -> bool:
    """Whether the rule takes these tokens whole, would change them, and may."""
    written = [token for token in tokens if token.text]
    text = _text_of(written).lstrip()
    return (
        text != rule.replacement
        and pattern_of(rule).fullmatch(text) is not None
        and all(token.kind != "gap" and token.style != "day" for token in tokens)
        and all(token.speaker is None for token in tokens[1:])
        and all(
            not token.sounds or not set(syllables).isdisjoint(map(toneless, token.sounds))
            for token, syllables in zip(written, rule.sounds, strict=False)
        )
        and not crosses_an_edge(draft, tokens)
    )


def place_at(rule: Rule, draft: Draft, first: int) -> list[Token]:
    """The tokens that the rule fits from this one on, or none."""
    place, length = list[Token](), 0
    for token in draft.transcript.tokens.between(first):
        place.append(token)
        length += len(token.text if length else token.text.lstrip())
        if length >= len(rule.spellings):
            break
    return place if place and place[0].id == first and fits(rule, draft, place) else []


def is_ordinary_word(rule: Rule, text: str) -> bool:
    """Whether a global by sound has found a word that may well be right as it stands."""
    return bool(rule.sounds) and is_word(text)


def write(number: int, rule: Rule, draft: Draft, place: Sequence[Token], part: Part) -> None:
    """`number` is the global's event."""
    space = " " if place[0].text.startswith(" ") else ""
    tokens = list(typed_over(draft, place, space + rule.replacement))
    for token in tokens:
        named = Overwritten(number, tokens[0].id, tokens[-1].id, draft.get(token.id))
        draft.put(replace(token, spelt_by="global", overwritten=named), part)


def apply_standing(history: History, model: Model, draft: Draft) -> bool:
    """Try every standing global on the text that is still open. True if anything changed."""
    changed, settled = False, history.transcript.settled_through
    tokens = draft.newest(LONGEST_FIND + 2 * TAIL_LENGTH) if history.rules else []
    passage = SearchText(tokens)
    for number, rule in reversed(history.rules.items()):
        if pattern_of(rule).search(passage.text) and offer(
            number, rule, model, draft, tokens, lambda place: place[-1].id > settled
        ):
            changed, tokens = True, draft.between(tokens[0].id, draft.next_id)
            passage = SearchText(tokens)
    return changed


def offer(
    number: int,
    rule: Rule,
    model: Model,
    draft: Draft,
    tokens: Iterable[Token],
    is_wanted: Callable[[list[Token]], bool],
) -> int:
    """Apply a rule where nobody has looked, and return how many places it changed or flagged.

    It leaves a person's spelling alone. By sound it may find other words, so context decides.
    """
    count = 0
    for _, group in groupby(tokens, lambda token: side_of(draft, token)):
        run = list(group)
        for match in Found([SearchText(run)], pattern_of(rule)).matches():
            place = [token for token in run if match.first <= token.id <= match.last]
            is_open = all(token.spelt_by not in ("person", "global") for token in place)
            if not (is_open and is_wanted(place) and fits(rule, draft, place)):
                continue
            part, after = Part(match.first, is_automatic=True), match.after
            if any(token.id > match.last and token.speaker is not None for token in run):
                after += "。"
            odds = _odds(model, match.before, match.text, after, rule) if rule.sounds else None
            if odds is None or odds > _odds_needed(after):
                write(number, rule, draft, place, part)
            elif all("global" in token.flags for token in place):
                continue
            if odds is not None and (odds < _BEYOND_DOUBT or is_word(match.text)):
                for token in draft.between(match.first, match.last):
                    draft.put(flagged(token, "global"), part)
            count += 1
    return count


def take_back(draft: Draft, named: Overwritten, part: Part) -> bool:
    """Put one place back as it was before its global, unless a person has been at it since."""
    place = draft.between(named.first, named.last)
    ours = [t for t in place if t.overwritten and t.overwritten.event == named.event]
    others = [token for token in place if token not in ours]
    if any(t.text or t.strokes for t in others) or crosses_an_edge(draft, place):
        return False
    for token in ours:
        assert token.overwritten
        was = token.overwritten.was or replace(token, text="", flags=(), overwritten=None)
        # Only the spelling goes back. A paragraph or a rescue made since then stands.
        kept = replace(was, speaker=token.speaker, style=token.style, off_record=token.off_record)
        draft.put(kept, part)
    return True


def drop_undone(draft: Draft, undone: Container[int]) -> None:
    """An undo can uncover the text of a global that was undone while it was covered."""
    tried = set[tuple[int, int]]()
    while uncovered := [
        (named, part)
        for part, _, new in draft.changed()
        if new and (named := new.overwritten) and named.event in undone
        if (named.event, named.first) not in tried
    ]:
        for named, part in uncovered:
            if (named.event, named.first) not in tried:
                tried.add((named.event, named.first))
                take_back(draft, named, part)


def _odds(model: Model, before: str, text: str, after: str, rule: Rule) -> float:
    """The replacement may be a word that the model knows, or a name that it does not."""
    before, after = to_symbols(before[-_LOOK_BACK:]), to_symbols(after)[:2]
    ngrams = model.ngrams
    state = ngrams.advance(ngrams.start(), before)
    replaced, spelt = ngrams.score([state], [to_symbols(rule.replacement) + after, text + after])
    return max(replaced - spelt + _FOR_THE_REPLACEMENT, model.names.name_odds(before, text, after))


def _odds_needed(after: str) -> float:
    has_ended = after[:1] in tuple("。？！，")
    return _ODDS_NEEDED[2 if has_ended else min(len(after), 2)]


def _text_of(tokens: Iterable[Token]) -> str:
    return "".join(token.text for token in tokens)
