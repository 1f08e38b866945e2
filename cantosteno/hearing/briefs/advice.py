"""Offers the reporter a brief for a phrase spelt out three times, and recalls those not used.

The reporter's page asks for advice, so ordinary strokes never wait for it. The stroke that accepts
an offer defines the one that was last shown, if that still stands.
"""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from cantosteno.hearing import undoing
from cantosteno.hearing.briefs.free_chords import FreeChords
from cantosteno.hearing.briefs.recent_speech import RecentSpeech, SpeltPhrase
from cantosteno.hearing.outlines import Outlines
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.meanings import AcceptBrief
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.words import is_word
from cantosteno.record.state.history import History
from cantosteno.record.tokens import ID_STEP

# In tokens written since an offer was made: when a better one may replace it, and when it lapses.
_SHORTEST_STAY, _LONGEST_STAY = 40, 240
_MOST_REMINDERS = 3
_MOST_PASSED = 200


class ShownBrief(NamedTuple):
    outline: str
    text: str


class BriefAdvice(NamedTuple):
    offer: ShownBrief | None
    accept: str  # the stroke that accepts it. With none in the theory, the page's button does.
    reminders: list[ShownBrief]  # the latest first
    latest_entry: ShownBrief | None  # of those defined during the hearing


class _Offer(NamedTuple):
    brief: ShownBrief
    worth: tuple[bool, int]
    token_id: int  # where the text ended when it was made
    time: int


class BriefAdviser:
    def __init__(
        self, history: History, theory: Theory, readings: Readings, outlines: Outlines
    ) -> None:
        self._history, self._theory, self._readings = history, theory, readings
        self._outlines, self._chords = outlines, FreeChords(theory)
        self._offer: _Offer | None = None
        self._passed: dict[str, int] = {}  # A phrase must be spelt three times after this token.
        accepting = (e.chord for e in theory.entries.values() if e.meaning == AcceptBrief())
        self._accept = next(map(theory.layout.format, accepting), "")

    def prepare(self) -> Iterator[None]:
        """For a caller that would read the dictionaries in turns before it asks for advice."""
        settings = self._history.transcript.settings
        reporters = {settings.reporter, *(file.reporter for file in settings.dictionaries)}
        return self._chords.read(map(self._outlines.stack_of, reporters))

    def advise(self) -> BriefAdvice:
        for _ in self.prepare():
            pass
        speech = RecentSpeech(self._history.transcript)
        lately = [*speech.lately()]
        briefs = {phrase.text: self._brief_for(phrase.text) for phrase in reversed(lately)}
        self._renew_offer(speech, [phrase for phrase in lately if not briefs[phrase.text]])
        missed = [
            ShownBrief(outline, text)
            for text, outline in briefs.items()
            if outline and not any(text in other != text and briefs[other] for other in briefs)
        ]
        offer = self._offer.brief if self._offer else None
        latest = next(starmap(ShownBrief, reversed(self._history.entries.items())), None)
        return BriefAdvice(offer, self._accept, missed[:_MOST_REMINDERS], latest)

    def accept(self, time: int) -> tuple[str, str] | None:
        """The entry for a stroke written at this time, which may be before the offer was made."""
        offer = self._offer
        if not offer or offer.time > time or self._age_of(offer) >= _LONGEST_STAY:
            return None
        # Its page may be closed or cut off, and the phrase sealed or undone since.
        speech = RecentSpeech(self._history.transcript)
        if not (speech.times_spelt(offer.brief.text) and self._is_still_free(offer.brief)):
            return None
        self._offer = None
        return offer.brief.outline, offer.brief.text

    def undone_entry(self) -> tuple[str, str] | None:
        """What takes out the entry, if undo is about to take back the stroke that accepted it."""
        record = undoing.next_to_undo(self._history)
        if not (record and record.defined):
            return None
        outline, text = record.defined
        return (outline, "") if self._history.entries.get(outline) == text else None

    @property
    def _stack(self) -> Stack:
        return self._outlines.stack_of(self._history.transcript.settings.reporter)

    def _brief_for(self, text: str) -> str | None:
        theory, stack = self._theory, self._stack
        chord = theory.briefs.get(text)
        if chord and not stack.find([theory.layout.press(chord)], theory, english=False):
            return theory.layout.format(chord)
        return self._chords.entry_for(text, stack)

    def _renew_offer(self, speech: RecentSpeech, unbriefed: list[SpeltPhrase]) -> None:
        end = self._history.transcript.written_through
        if offer := self._offer:
            age, text = self._age_of(offer), offer.brief.text
            is_wanted = speech.times_spelt(text) and not self._brief_for(text)
            if not (is_wanted and self._is_still_free(offer.brief)):
                self._offer = None
            elif age >= _LONGEST_STAY:
                self._pass_over(offer, end)
            elif age < _SHORTEST_STAY:
                return
        worths = {phrase.text: (self._worth(speech, phrase), phrase) for phrase in unbriefed}
        for worth, phrase in sorted(worths.values(), key=lambda each: each[0], reverse=True):
            if not worth[1] or (self._offer and worth <= self._offer.worth):
                return
            if self._offer and phrase.text == self._offer.brief.text:
                return
            if outline := self._chord_for(phrase):
                if self._offer:
                    self._pass_over(self._offer, end)
                self._offer = _Offer(
                    ShownBrief(outline, phrase.text), worth, end, self._history.last_spoken
                )
                return

    def _age_of(self, offer: _Offer) -> int:
        return (self._history.transcript.written_through - offer.token_id) // ID_STEP

    def _worth(self, speech: RecentSpeech, phrase: SpeltPhrase) -> tuple[bool, int]:
        """Names come first, and then what would have saved most strokes."""
        text, is_name = phrase.text, speech.is_name(phrase.text)
        # Two short words often meet by chance.
        if not (is_name or is_word(text) or phrase.strokes > 2 or len(text) > 3):
            return False, 0
        saving = (phrase.strokes - 1) * speech.times_spelt(text, self._passed.get(text, 0))
        return is_name and saving > 0, saving

    def _pass_over(self, offer: _Offer, end: int) -> None:
        self._offer = None
        self._passed.pop(offer.brief.text, None)
        self._passed[offer.brief.text] = end
        if len(self._passed) > _MOST_PASSED:
            del self._passed[next(iter(self._passed))]

    def _chord_for(self, phrase: SpeltPhrase) -> str | None:
        sounds = [
            next(iter(token.sounds or self._readings.syllables_of(token.text)), "")
            for token in phrase.tokens
        ]
        speakers = self._history.transcript.settings.speakers
        return self._chords.choose(sounds, self._stack, speakers) if all(sounds) else None

    def _is_still_free(self, brief: ShownBrief) -> bool:
        chord, speakers = (
            self._theory.layout.parse(brief.outline),
            self._history.transcript.settings.speakers,
        )
        return self._chords.is_free(chord, self._stack, speakers)
