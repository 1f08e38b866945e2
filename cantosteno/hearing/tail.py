"""The provisional tail: the few tokens that the model may still revise."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.decoders.decoder import CONTEXT, Decoder
from cantosteno.decoders.flags.flagger import ALTERNATIVES, Assessment, Flagger
from cantosteno.decoders.flags.harm import changes_meaning
from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.meanings import Sealing, Unit
from cantosteno.lexicon.symbols import BREAK, SENTENCE_ENDS
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import NO_HOLD
from cantosteno.record.state.history import Standing
from cantosteno.record.state.restrictions import strictest
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import Token, with_insertions
from cantosteno.text import Flag

TAIL_LENGTH = 8
LONGEST_SENTENCE = 40  # How many settled tokens get a second look.
_WORTH_A_LOOK = 0.985  # A character that was surer than this stays so.
_BREAK = Unit(text=BREAK)
_OF_CONFIDENCE = ("doubt", "meaning")
_KEPT_FLAGS = ("marked", "after-gap", "global", "untimed")  # The flagger did not raise them.


class Privacy(NamedTuple):
    """Who may not read some text. Nothing more private may sway how it is spelt.

    Held text may yet be sealed or be shown, so it sways no open text and no sealed text sways it.
    """

    sealing: Sealing = ""
    off_record: bool = False
    is_held: bool = False

    @classmethod
    def of(cls, draft: Draft, token: Token) -> "Privacy":
        if token.id > draft.transcript.written_through:
            return cls.of_next(draft)._replace(off_record=token.off_record)
        return cls.within(draft.transcript, token)

    @classmethod
    def of_next(cls, draft: Draft) -> "Privacy":
        is_held = draft.sealing != "counsel" and draft.hold != NO_HOLD
        return cls(draft.sealing, draft.is_off_record, is_held)

    @classmethod
    def within(cls, transcript: Transcript, token: Token) -> "Privacy":
        return cls._over(transcript, token.id, token.id, token.off_record)

    @classmethod
    def _over(cls, transcript: Transcript, first: int, last: int, off_record: bool) -> "Privacy":
        restrictions = transcript.restrictions
        sealing = restrictions.strictest_over(first, last)
        return cls(sealing, off_record, sealing != "counsel" and last >= restrictions.hold.first)

    @property
    def secrecy(self) -> Sealing:
        """The most that it may turn out to be sealed."""
        return "counsel" if self.is_held else self.sealing

    def may_use(self, other: "Privacy") -> bool:
        return (
            strictest(self.sealing, other.sealing) == self.sealing
            and strictest(self.secrecy, other.secrecy) == self.secrecy
            and self.off_record >= other.off_record
        )

    def may_use_global(self, transcript: Transcript, standing: Standing) -> bool:
        """It is as private as the most open of its first places, whether then or now."""
        today = (self._of_place(transcript, standing, *place) for place in standing.places)
        return self.may_use(Privacy(standing.rule.secrecy, standing.rule.off_record)) and (
            not standing.places or any(map(self.may_use, today))
        )

    @classmethod
    def _of_place(
        cls, transcript: Transcript, standing: Standing, first: int, last: int
    ) -> "Privacy":
        """One that the reporter has undone counts where it was written again, perhaps in secret."""
        if first not in transcript.tokens:
            ids = transcript.marks[standing.event]
            if (index := bisect_left(ids, first)) < len(ids):
                again = transcript.tokens[ids[index]]
                assert again.overwritten
                return cls._over(transcript, again.id, again.overwritten.last, again.off_record)
        return cls._over(transcript, first, last, first in transcript.taken_off)


class Tail:
    """Keeps a decoder in step with whatever a draft holds, so that it has no state to get wrong."""

    def __init__(self, decoder: Decoder, theory: Theory, privacy: Privacy) -> None:
        self._decoder, self.privacy = decoder, privacy
        self._flagger = Flagger(decoder, theory.syllables_like)
        self._context: list[Unit] | None = None
        self._latest: dict[int, Callable[[], Token]] = {}  # fresher than the record's
        # By the id of a sentence's end, how far the text was settled before that was written.
        self._ends: dict[int, int] = {}

    def decode(self, draft: Draft) -> None:
        """Spell the tail afresh, and settle whatever has left it."""
        self._latest = {}
        tail = self._follow(draft)
        if not tail:
            return
        for token in tail:
            if token.spelt_by == "theory" and token.id > draft.transcript.written_through:
                self._decoder.lattice.notice(fixed_unit(token))
        texts = self._decoder.update([_open_unit(token) for token in tail])
        assessed = self._flagger.assess_provisionally()
        for token, text, (seen, offer) in zip(tail, texts, assessed, strict=True):
            if token.spelt_by == "model":
                flags = (*[flag for flag in token.flags if flag in _KEPT_FLAGS], *seen.flags)
                self._latest[token.id] = partial(_spelt, token, text, seen.confidence, flags, offer)
                # Alternatives shift with every stroke, so they wait for a real change.
                if (text, flags) != (token.text, token.flags):
                    draft.revise(self._latest[token.id]())

        if ends_a_sentence(tail[-1]):
            self.note_end(draft)
        if (leaving := len(tail) - TAIL_LENGTH) > 0:
            self._settle(draft, tail[leaving - 1].id)
            self._context = None
            self._decoder.settle(leaving)
            self._context = self._split(draft)[0]

    @property
    def owes_a_look(self) -> bool:
        return bool(self._ends)

    def note_end(self, draft: Draft) -> None:
        """The newest token ends a sentence."""
        transcript = draft.transcript
        if (end := draft.newest(1)[0].id) > transcript.written_through:  # Or it has had its look.
            self._ends[end] = transcript.settled_through

    def look_again(self, draft: Draft) -> None:
        """Judge the settled part of each sentence that has just ended, by all that followed.

        It changes flags, and never text.
        """
        ends, self._ends = self._ends, {}
        for end, settled_through in ends.items():
            self._judge_sentence(draft, end, settled_through)

    def settle(self, draft: Draft, through: int | None = None) -> None:
        """Settle the tail as it is shown, as far as this id or else to its end."""
        through = draft.next_id - 1 if through is None else with_insertions(through)
        if through > draft.settled_through:
            self._settle(draft, through)

    def forget(self) -> None:
        """Call after dropping a draft that this has worked on."""
        self._context, self._latest, self._ends = None, {}, {}

    def suggest(self, draft: Draft, syllables: Sequence[str]) -> str:
        """What an untranslatable stroke might have been, given the syllables near it."""
        self._decoder.update([_open_unit(token) for token in self._follow(draft)])
        return "".join(self._flagger.suggest(syllables))

    def spell_alone(self, tokens: Sequence[Token]) -> list[str]:
        """Spell these as the word in 偉大嘅, away from the text around them."""
        self._context = None
        self._decoder.restart([])
        return self._decoder.update([*map(_open_unit, tokens), Unit(text="嘅")])[:-1]

    def _judge_sentence(self, draft: Draft, end_id: int, settled_through: int) -> None:
        transcript = draft.transcript
        *earlier, end = transcript.before(end_id + 1, CONTEXT + LONGEST_SENTENCE + TAIL_LENGTH)
        # Since the stroke, someone may have closed the hearing or sealed what it wrote.
        if transcript.state == "closed" or Privacy.within(transcript, end) != self.privacy:
            return
        is_ours = [Privacy.within(transcript, token) == self.privacy for token in earlier]
        ours = earlier[len(earlier) - [*is_ours[::-1], False].index(False) :]
        starts = [at + 1 for at, token in enumerate(ours) if ends_a_sentence(token)]
        start = max([0, *starts, len(ours) - LONGEST_SENTENCE - TAIL_LENGTH])
        settled = [token for token in ours[start:] if token.id <= settled_through]
        unsure = [at for at, each in enumerate(settled) if _may_be_judged_again(transcript, each)]
        if not unsure:
            return
        flagger, first = self._flagger.twin(), start + max(0, unsure[0] - 2)
        flagger.decoder.restart([*map(fixed_unit, ours[:first])])
        texts = flagger.decoder.update([*map(_open_unit, (*ours[first:], end))])
        places = [start + at - first for at in unsure]
        for at, seen in zip(places, flagger.reassess(places), strict=True):
            token = ours[first + at]
            if (judged := _judged_again(token, texts[at], seen)).flags != token.flags:
                draft.revise(judged)

    def _follow(self, draft: Draft) -> list[Token]:
        context, tail = self._split(draft)
        if context != self._context:
            self._decoder.restart(context)
            self._context = context
        return tail

    def _settle(self, draft: Draft, through: int) -> None:
        for token_id in [i for i in self._latest if i <= through]:
            latest, token = self._latest.pop(token_id)(), draft.get(token_id)
            if token and token.spelt_by == "model" and token_id > draft.settled_through:
                # All else may have been changed since, by a person or a global.
                fresher = replace(
                    token, alternatives=latest.alternatives, confidence=latest.confidence
                )
                draft.revise(fresher if token.text == latest.text else token)
        for token in draft.between(draft.settled_through + 1, through):
            if token.sounds:
                self._flagger.note_settled(bool(token.flags))
        draft.settled_through = through

    def _split(self, draft: Draft) -> tuple[list[Unit], list[Token]]:
        """The settled context, back to the last text that is too private to use, and the tail."""
        tail = draft.between(draft.settled_through + 1, draft.next_id)
        context = draft.newest(CONTEXT + len(tail))[: -len(tail) or None]
        units = [*map(fixed_unit, context)]
        if _is_any_private(draft, context):
            hidden = [not self.privacy.may_use(Privacy.of(draft, token)) for token in context]
            if any(hidden):
                units = [_BREAK, *units[len(hidden) - hidden[::-1].index(True) :]]
        return units, tail


def _is_any_private(draft: Draft, tokens: Sequence[Token]) -> bool:
    restrictions = draft.transcript.restrictions
    return bool(tokens) and (
        restrictions.hold.first <= tokens[-1].id
        or bool(restrictions.seals_over(tokens[0].id, tokens[-1].id))
        or any(token.off_record for token in tokens)
    )


def _spelt(
    token: Token,
    text: str,
    confidence: float,
    flags: tuple[Flag, ...],
    offer: Callable[[], Sequence[str]],
) -> Token:
    alternatives, confidence = "".join(offer()), round(confidence, 3)
    return replace(token, text=text, confidence=confidence, flags=flags, alternatives=alternatives)


def _may_be_judged_again(transcript: Transcript, token: Token) -> bool:
    """What a person has worked on, or a certificate has counted, stays as it is."""
    return (
        token.spelt_by == "model"
        and token.confidence < _WORTH_A_LOOK
        and transcript.certified_through < token.id
        and token.id not in transcript.edits
    )


def _judged_again(token: Token, now: str, seen: Assessment) -> Token:
    flags = [flag for flag in token.flags if flag not in _OF_CONFIDENCE]
    flags += [flag for flag in seen.flags if flag in _OF_CONFIDENCE]
    confidence = seen.confidence
    if now != token.text:
        flags += ["doubt", "meaning"] if changes_meaning(token.text, now) else ["doubt"]
        confidence = min(confidence, 1 - confidence)
    alternatives = "".join(dict.fromkeys([token.text, *seen.alternatives]))[:ALTERNATIVES]
    same = set(flags) == set(token.flags)
    return replace(
        token,
        flags=token.flags if same else tuple(dict.fromkeys(flags)),
        confidence=round(confidence, 3),
        alternatives=alternatives,
    )


def ends_a_sentence(token: Token) -> bool:
    """A new paragraph ends the sentence before it."""
    return token.speaker is not None or token.text.endswith(tuple(SENTENCE_ENDS))


def fixed_unit(token: Token) -> Unit:
    if token.kind != "text":
        return _BREAK
    if token.speaker is not None:
        return Unit(text=f"。{token.text}")
    return Unit(token.sounds, token.text) if token.text else Unit(text=" ")


def _open_unit(token: Token) -> Unit:
    return Unit(token.sounds) if token.spelt_by == "model" else fixed_unit(token)
