"""Puts new text in place of some tokens, keeping each character's strokes where it can."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from cantosteno.hearing.draft import Draft
from cantosteno.hearing.inserting.room import NoRoomError, placed_after
from cantosteno.hearing.revisions import chosen
from cantosteno.record.tokens import Token


def typed_over(draft: Draft, tokens: Sequence[Token], text: str) -> list[Token]:
    """The tokens as they become, with those inserted among them. No flag is left.

    What changes is the person's choice, or if nothing does, all of it is.
    """
    is_confirmation = text == "".join(token.text for token in tokens)
    result = list[Token]()
    for token, share in zip(tokens, _shares(tokens, text), strict=True):
        kept, inserted = (share, "") if share == token.text else (share[:1], share[1:])
        if inserted:
            blank = Token(0, token.time, "", spelt_by="person", off_record=token.off_record)
            try:
                result += placed_after(draft, token, [replace(blank, text=c) for c in inserted])
            except NoRoomError:  # Unless room can be made, the one token takes it all.
                kept = share
        is_chosen = is_confirmation or kept != token.text or token.kind != "text"
        result.append(
            replace(chosen(token, kept) if is_chosen else token, flags=(), not_a_name=False)
        )
    return sorted(result, key=lambda token: token.id)


def _shares(tokens: Sequence[Token], text: str) -> list[str]:
    """The part of the text that stands for each token."""
    owners = [index for index, token in enumerate(tokens) for _ in token.text] or [0]
    shares = [""] * len(tokens)
    old = "".join(token.text for token in tokens)
    offsets = accumulate((len(token.text) for token in tokens), initial=0)
    openers = {
        at: index
        for index, at in zip(range(len(tokens)), offsets, strict=False)
        if tokens[index].speaker is not None
    }
    for step in Levenshtein.opcodes(old, text):
        start, new = step.src_start, text[step.dest_start : step.dest_end]
        if step.tag != "insert":
            for at, character in enumerate(new, start):
                shares[owners[at]] += character
        elif start and start in openers and _begins_a_sentence(old[start - 1], new):
            shares[openers[start]] += new
        else:
            shares[owners[max(0, start - 1)]] += new
    return shares


def _begins_a_sentence(before: str, inserted: str) -> bool:
    """Text put between two paragraphs belongs to the second if the first is already complete."""
    return not before.isalnum() and any(map(str.isalnum, inserted))
