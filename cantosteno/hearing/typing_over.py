"""Puts a person's text in place of some tokens, keeping each character's strokes where it can."""

from collections.abc import Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.revisions import chosen
from cantosteno.record.events import Token

_WIDEST_STEP = 100  # between inserted ids, so that there is room both among and after them


def type_over(draft: Draft, tokens: Sequence[Token], text: str, whole: bool = False) -> None:
    """No flag is left. What changes is the person's choice, or if nothing does, all of it is."""
    is_confirmation = whole or text == "".join(token.text for token in tokens)
    for token, share in zip(tokens, _shares(tokens, text), strict=True):
        kept, inserted = (share, "") if share == token.text else (share[:1], share[1:])
        is_chosen = is_confirmation or kept != token.text or token.kind != "text"
        draft.put(replace(chosen(token, kept) if is_chosen else token, flags=()))
        if not inserted:
            continue
        step = min(_WIDEST_STEP, draft.room_after(token.id) // (len(inserted) + 1))
        if not step:
            raise CantostenoError("there is no room for more here: type over a later character")
        blank = Token(0, token.time, "", spelt_by="person", off_record=token.off_record)
        for place, character in enumerate(inserted, 1):
            draft.put(replace(blank, id=token.id + place * step, text=character))


def _shares(tokens: Sequence[Token], text: str) -> list[str]:
    """The part of the text that stands for each token."""
    owners = [index for index, token in enumerate(tokens) for _ in token.text] or [0]
    shares = [""] * len(tokens)
    old = "".join(token.text for token in tokens)
    for step in Levenshtein.opcodes(old, text):
        for at, character in enumerate(text[step.dest_start : step.dest_end], step.src_start):
            shares[owners[max(0, step.src_start - 1) if step.tag == "insert" else at]] += character
    return shares
