"""Finds, in the last half hour or so of a hearing, the phrases that the reporter has spelt out.

It reads only text that is on the record and neither sealed nor held, and it keeps nothing. So an
undo, an edit or a later seal takes effect at once, and a restart loses nothing.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cantosteno.lexicon.briefs.phrases import (
    LONGEST_PHRASE,
    always_goes_on,
    is_whole,
    whole_spans,
    word_edges,
)
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.words import is_word
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS, Token
from cantosteno.text import HAN

SPELLINGS_BEFORE_AN_OFFER = 3
_SPAN = 6000  # tokens
_LATELY = 80  # tokens
_MOST_PLACES = 8  # of one phrase, the latest
_BREAK = " "
_RUN = re.compile(f"[{HAN}]{{2,}}")
_RUN_START = re.compile(rf"[{HAN}]*\Z")
_RUN_END = re.compile(f"[{HAN}]*")


class SpeltPhrase(NamedTuple):
    text: str
    tokens: list[Token]
    strokes: int


class RecentSpeech:
    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._tokens = [t for t in transcript.before(ENDLESS, _SPAN) if t.text or t.speaker]
        self._text = "".join(self._characters())
        self._names = {*transcript.settings.names, *transcript.settings.terms}
        self._names.update(
            self._text[max(0, end - token.ends_name) : end]
            for end, token in enumerate(self._tokens, 1)
            if token.ends_name
        )
        self._edges = cache(self._find_edges)

    def lately(self) -> Iterator[SpeltPhrase]:
        """Every whole word or phrase of the last few sentences that took more than one stroke."""
        for run in _RUN.finditer(self._text, max(0, len(self._text) - _LATELY)):
            for start, end in whole_spans(run[0], self._edges(run[0])):
                if phrase := self._spelt_at(run.start() + start, run.start() + end):
                    yield phrase

    def is_name(self, text: str) -> bool:
        return text in self._names

    def times_spelt(self, text: str, after: int = 0) -> int:
        """How often it has been spelt out since this token, or 0 if that is not yet enough."""
        if self._text.count(text) < SPELLINGS_BEFORE_AN_OFFER:
            return 0
        places = [found.span() for found in re.finditer(text, self._text)][-_MOST_PLACES:]
        if not (self.is_name(text) or is_word(text)):
            # What ends the text so far may be the first half of a name.
            places = [(start, end) for start, end in places if end < len(self._text)]
            sides = (
                [self._sound_at(s - 1) for s, _ in places],
                [self._sound_at(e) for _, e in places],
            )
            if any(map(always_goes_on, sides)):
                return 0
        times = sum(
            self._tokens[start].id > after
            and bool(self._spelt_at(start, end))
            and self._is_whole(start, end)
            for start, end in places
        )
        return times if times >= SPELLINGS_BEFORE_AN_OFFER else 0

    def _characters(self) -> list[str]:
        """One for each token."""
        tokens, restrictions = self._tokens, self._transcript.restrictions
        characters = [
            _BREAK if len(t.text) != 1 or t.off_record or t.speaker is not None else t.text
            for t in tokens
        ]
        first, last = (tokens[0].id, tokens[-1].id) if tokens else (0, 0)
        if restrictions.hold.first <= last or restrictions.seals_over(first, last):
            secrecies = (restrictions.secrecy_of(token.id) for token in tokens)
            return [_BREAK if s else c for c, s in zip(characters, secrecies, strict=True)]
        return characters

    def _spelt_at(self, start: int, end: int) -> SpeltPhrase | None:
        """None if one stroke wrote it, if it starts or ends within a brief, or if it may change."""
        tokens = self._tokens[start:end]
        strokes = {
            n for token in tokens for n in (token.strokes[:1] if token.sounds else token.strokes)
        }
        beside = self._tokens[max(0, start - 1) : start] + self._tokens[end : end + 1]
        briefed = (token for token in beside if token.sounds and token.spelt_by == "theory")
        is_cut = any(strokes.intersection(token.strokes[:1]) for token in briefed)
        if len(strokes) < 2 or is_cut or self._transcript.is_provisional(tokens[-1].id):
            return None
        return SpeltPhrase(self._text[start:end], tokens, len(strokes))

    def _sound_at(self, place: int) -> str:
        """Going by sound, a name goes on in the same way however the decoder has spelt it."""
        if place < 0 or not _RUN_END.fullmatch(self._text[place]):
            return ""
        return next(map(toneless, self._tokens[place].sounds), self._text[place])

    def _is_whole(self, start: int, end: int) -> bool:
        before = _RUN_START.search(self._text, max(0, start - LONGEST_PHRASE), start)
        after = _RUN_END.match(self._text, end, end + LONGEST_PHRASE)
        assert before
        assert after
        run, offset = self._text[before.start() : after.end()], before.start()
        return is_whole(run, self._edges(run), start - offset, end - offset)

    def _find_edges(self, run: str) -> set[int]:
        """A name of the case is one word, whatever the list of common words would make of it."""
        names = [
            (start, end)
            for start in range(len(run) if self._names else 0)
            for end in range(start + 2, min(len(run), start + LONGEST_PHRASE) + 1)
            if run[start:end] in self._names
        ]
        inside = {place for start, end in names for place in range(start + 1, end)}
        return (word_edges(run) - inside).union(*names)
