"""The provisional tail: the few tokens that the model may still revise."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.decoders.decoder import CONTEXT, Decoder
from cantosteno.decoders.flagger import Flagger
from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.meanings import Sealing, Unit
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Token, with_insertions
from cantosteno.record.state.restrictions import strictest
from cantosteno.text import Flag

TAIL_LENGTH = 8
_BREAK = Unit(text="·")
_KEPT_FLAGS = ("marked", "after-gap", "global", "untimed")  # The flagger did not raise them.


class Privacy(NamedTuple):
    """Who may not read some text. Nothing more private may sway how it is spelt."""

    secrecy: Sealing = ""
    off_record: bool = False

    @classmethod
    def of(cls, draft: Draft, token: Token) -> "Privacy":
        if token.id > draft.transcript.written_through:
            return cls(draft.secrecy, token.off_record)
        return cls(draft.transcript.restrictions.secrecy_of(token.id), token.off_record)

    def may_use(self, other: "Privacy") -> bool:
        is_as_secret = strictest(self.secrecy, other.secrecy) == self.secrecy
        return is_as_secret and self.off_record >= other.off_record


class Tail:
    """Keeps a decoder in step with whatever a draft holds, so that it has no state to get wrong."""

    def __init__(self, decoder: Decoder, theory: Theory, privacy: Privacy) -> None:
        self._decoder, self.privacy = decoder, privacy
        self._flagger = Flagger(decoder, theory.syllables_like)
        self._context: list[Unit] | None = None
        self._latest: dict[int, Callable[[], Token]] = {}  # fresher than the record's

    def decode(self, draft: Draft) -> None:
        """Spell the tail afresh, and settle whatever has left it."""
        self._latest = {}
        tail = self._follow(draft)
        if not tail:
            return
        texts = self._decoder.update([_open_unit(token) for token in tail])
        assessed = self._flagger.assess_provisionally()
        for token, text, (seen, offer) in zip(tail, texts, assessed, strict=True):
            if token.spelt_by == "model":
                flags = (*[flag for flag in token.flags if flag in _KEPT_FLAGS], *seen.flags)
                self._latest[token.id] = partial(_spelt, token, text, seen.confidence, flags, offer)
                # Alternatives shift with every stroke, so they wait for a real change.
                if (text, flags) != (token.text, token.flags):
                    draft.revise(self._latest[token.id]())

        if (leaving := len(tail) - TAIL_LENGTH) > 0:
            self._settle(draft, tail[leaving - 1].id)
            self._context = None
            self._decoder.settle(leaving)
            self._context = self._split(draft)[0]

    def settle(self, draft: Draft, through: int | None = None) -> None:
        """Settle the tail as it is shown, as far as this id or else to its end."""
        through = draft.next_id - 1 if through is None else with_insertions(through)
        if through > draft.settled_through:
            self._settle(draft, through)

    def forget(self) -> None:
        """Call after dropping a draft that this has worked on."""
        self._context, self._latest = None, {}

    def suggest(self, draft: Draft, syllables: Sequence[str]) -> str:
        """What an untranslatable stroke might have been, given the syllables near it."""
        self._decoder.update([_open_unit(token) for token in self._follow(draft)])
        return "".join(self._flagger.suggest(syllables))

    def spell_alone(self, tokens: Sequence[Token]) -> list[str]:
        """Spell these as the word in 偉大嘅, away from the text around them."""
        self._context = None
        self._decoder.restart([])
        return self._decoder.update([*map(_open_unit, tokens), Unit(text="嘅")])[:-1]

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


def fixed_unit(token: Token) -> Unit:
    if token.kind != "text":
        return _BREAK
    if token.speaker is not None:
        return Unit(text=f"。{token.text}")
    return Unit(token.sounds, token.text) if token.text else Unit(text=" ")


def _open_unit(token: Token) -> Unit:
    return Unit(token.sounds) if token.spelt_by == "model" else fixed_unit(token)
