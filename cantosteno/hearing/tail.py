"""The provisional tail: the few tokens that the model may still revise."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from cantosteno.decoders.decoder import CONTEXT, Decoder
from cantosteno.decoders.flagger import Flagger
from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.meanings import Unit
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Token

TAIL_LENGTH = 8
_LONGEST_STROKE = 64  # tokens; no brief comes near it
_PERSONS_FLAGS = ("marked", "after-gap")


class Tail:
    """Keeps a decoder in step with whatever a draft holds, so that it has no state to get wrong."""

    def __init__(self, decoder: Decoder, theory: Theory) -> None:
        self._decoder = decoder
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
                flags = (*(flag for flag in token.flags if flag in _PERSONS_FLAGS), *seen.flags)
                latest = replace(
                    token, text=text, confidence=round(seen.confidence, 3), flags=flags
                )
                self._latest[token.id] = partial(_with_alternatives, latest, offer)
                # Alternatives shift with every stroke, so they wait for a real change.
                if (text, flags) != (token.text, token.flags):
                    draft.revise(self._latest[token.id]())

        if (leaving := len(tail) - TAIL_LENGTH) > 0:
            self._settle(draft, tail[leaving - 1].id)
            self._context = None
            self._decoder.settle(leaving)
            self._context = _split(draft)[0]

    def settle(self, draft: Draft) -> None:
        """Settle the whole tail as it is shown."""
        self._settle(draft, draft.next_id - 1)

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
        context, tail = _split(draft)
        if context != self._context:
            self._decoder.restart(context)
            self._context = context
        return tail

    def _settle(self, draft: Draft, through: int) -> None:
        for token_id in [i for i in self._latest if i <= through]:
            draft.revise(self._latest.pop(token_id)())
        draft.settled_through = through


def _with_alternatives(token: Token, offer: Callable[[], Sequence[str]]) -> Token:
    return replace(token, alternatives="".join(offer()))


def _split(draft: Draft) -> tuple[list[Unit], list[Token]]:
    """The settled context, and the tail."""
    tokens = draft.newest(CONTEXT + TAIL_LENGTH + _LONGEST_STROKE)
    settled = [token for token in tokens if token.id <= draft.settled_through]
    return [*map(fixed_unit, settled[-CONTEXT:])], tokens[len(settled) :]


def fixed_unit(token: Token) -> Unit:
    if token.kind != "text":
        return Unit(text="·")
    if token.speaker is not None:
        return Unit(text=f"。{token.text}")
    return Unit(token.sounds, token.text) if token.text else Unit(text=" ")


def _open_unit(token: Token) -> Unit:
    return Unit(token.sounds) if token.spelt_by == "model" else fixed_unit(token)
