"""Globals: one correction for every place that reads, or sounds, a certain way.

Each token that a global writes names it, and keeps what was there, so that undo can find them all.
"""

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from msgspec.structs import replace

from cantosteno.decoders.model import Model
from cantosteno.errors import CantostenoError
from cantosteno.hearing.checks import crosses_an_edge, side_of
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.inserting.typing_over import typed_over
from cantosteno.hearing.revisions import flagged
from cantosteno.hearing.tail import TAIL_LENGTH, Privacy
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.likeness import one_of, sounding_like, syllables_in
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.symbols import to_symbols
from cantosteno.lexicon.words import is_word
from cantosteno.record.events import Rule
from cantosteno.record.read.search import Found, SearchText
from cantosteno.record.state.history import History, Standing
from cantosteno.record.tokens import Overwritten, Token
from cantosteno.text import WORD_PART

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
        raise CantostenoError(
            f"a global finds from 1 to {LONGEST_FIND} characters",
            code="find-length",
            most=LONGEST_FIND,
        )
    return Rule(tuple(spellings), replacement, sounds)


@lru_cache(65536)  # Every stroke tries every standing rule.
def pattern_of(rule: Rule) -> re.Pattern[str]:
    """It never takes part of an English word or of a number."""
    first, last = rule.spellings[0], rule.spellings[-1]
    before = f"(?<!{WORD_PART})" if re.fullmatch(f"{WORD_PART}+", first) else ""
    after = f"(?!{WORD_PART})" if re.fullmatch(f"{WORD_PART}+", last) else ""
    return re.compile(before + "".join(map(one_of, rule.spellings)) + after)


def fits(rule: Rule, draft: Draft, tokens: Sequence[Token]) -> bool:
    """Whether the rule takes these tokens whole, would change them, and may."""
    return _reads_as(rule, draft, tokens) and not crosses_an_edge(draft, tokens)


def place_at(rule: Rule, draft: Draft, first: int) -> list[Token]:
    """The tokens that the rule would change from this one on, or none."""
    place, length = list[Token](), 0
    for token in draft.transcript.tokens.between(first):
        place.append(token)
        length += len(token.text if length else token.text.lstrip())
        if length >= len(rule.spellings):
            break
    return place if place and place[0].id == first and _reads_as(rule, draft, place) else []


def _reads_as(rule: Rule, draft: Draft, tokens: Sequence[Token]) -> bool:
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
        and not _is_within_replacement(rule, draft, tokens, text)
    )


def _is_within_replacement(rule: Rule, draft: Draft, place: Sequence[Token], text: str) -> bool:
    """Whether the words around it are right already: 九龍 → 九龍城 must leave 九龍城 alone."""
    before, found, after = rule.replacement.partition(text)
    if not found:
        return False
    near = [
        token
        for token in draft.around(place[0].id, place[-1].id, len(rule.replacement))
        if token.text
    ]
    side = side_of(draft, place[0])
    near = [token for token in near if side_of(draft, token) == side]
    earlier = _text_of(token for token in near if token.id < place[0].id)
    later = [token for token in near if token.id > place[-1].id]
    return earlier.endswith(before) and _begins_with(later, after)


def _begins_with(tokens: Sequence[Token], text: str) -> bool:
    """A character that the model spelt counts if it has the sound, since it may yet be respelt."""
    syllables_of = Readings.shipped().syllables_of
    return _text_of(tokens).startswith(text) or (
        len(tokens) >= len(text)
        and all(
            token.text == character
            or (
                token.spelt_by == "model"
                and not set(syllables_of(character)).isdisjoint(map(toneless, token.sounds))
            )
            for token, character in zip(tokens, text, strict=False)
        )
    )


def is_ordinary_word(rule: Rule, text: str) -> bool:
    """Whether a global by sound has found a word that may well be right as it stands."""
    return bool(rule.sounds) and is_word(text)


def write(number: int, rule: Rule, draft: Draft, place: Sequence[Token], part: Part) -> None:
    """`number` is the global's event."""
    space = " " if place[0].text.startswith(" ") else ""
    tokens = typed_over(draft, place, space + rule.replacement)
    for token in tokens:
        named = Overwritten(number, tokens[0].id, tokens[-1].id, draft.get(token.id))
        draft.put(replace(token, spelt_by="global", overwritten=named), part)


def apply_standing(history: History, model: Model, draft: Draft) -> bool:
    """Try every standing global on the text that is still open. True if anything changed."""
    if not history.rules:
        return False
    count, settled = LONGEST_FIND + 2 * TAIL_LENGTH, history.transcript.settled_through
    changed = _undo_doubling(history, draft, draft.newest(count))
    while True:  # A later global may apply to what an earlier one has just written.
        tokens = draft.newest(count)
        text = SearchText(tokens).text
        fitting = (
            each for each in reversed(history.rules.values()) if pattern_of(each.rule).search(text)
        )
        if not any(offer(each, model, draft, tokens, settled) for each in fitting):
            return changed
        changed = True


def _undo_doubling(history: History, draft: Draft, tokens: Sequence[Token]) -> bool:
    """A global that adds to the end of some words acts before the reporter writes that ending."""
    changed = False
    for named in [t.overwritten for t in tokens if t.overwritten and t.overwritten.first == t.id]:
        standing = history.rules.get(named.event)
        place = [token for token in tokens if named.first <= token.id <= named.last]
        originals = [t.overwritten.was for t in place if t.overwritten and t.overwritten.was]
        later = [token for token in tokens if token.id > named.last]
        is_automatic = (
            standing and originals and min(originals[-1].strokes, default=0) > standing.since
        )
        if (
            standing
            and is_automatic
            and later
            and later[-1].id > history.transcript.written_through
        ):
            text = _text_of(originals).lstrip()
            if _is_within_replacement(standing.rule, draft, place, text):
                changed |= take_back(draft, named, Part(named.first, is_automatic=True))
    return changed


def offer(
    standing: Standing, model: Model, draft: Draft, tokens: Iterable[Token], settled: int = 0
) -> int:
    """Apply a global where nobody has looked, and return how many places it changed or flagged.

    It leaves a person's spelling alone. By sound it may find other words, so context decides.
    """
    count, (number, rule, since, _) = 0, standing
    for _, group in groupby(tokens, lambda token: side_of(draft, token)):
        run = list(group)
        if not Privacy.of(draft, run[0]).may_use_global(draft.transcript, standing):
            continue
        for match in Found([SearchText(run)], pattern_of(rule)).matches():
            place = [token for token in run if match.first <= token.id <= match.last]
            is_new = match.last > settled and max(min(t.strokes, default=0) for t in place) > since
            is_open = not any(
                t.spelt_by == "person" or (t.overwritten and t.overwritten.event >= number)
                for t in place
            )
            if not (is_new and is_open and fits(rule, draft, place)):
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
        draft.put(_taken_back(token), part)
    return True


def without_undone(token: Token, undone: Container[int]) -> Token:
    """As undoing these globals would leave it."""
    while token.overwritten and token.overwritten.event in undone:
        token = _taken_back(token)
    return token


def _taken_back(token: Token) -> Token:
    """Only the spelling goes back. A paragraph or a rescue made since then stands."""
    assert token.overwritten
    was = token.overwritten.was or replace(token, text="", flags=(), overwritten=None)
    return replace(was, speaker=token.speaker, style=token.style, off_record=token.off_record)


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
