"""Puts new text in place of some tokens, keeping each character's strokes where it can."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import accumulate

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from cantosteno.hearing.checks import crosses_an_edge
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.revisions import chosen
from cantosteno.record.events import ID_STEP, Token, with_insertions

WIDEST_STEP = 32  # between inserted ids, so that there is room both among and around them


def typed_over(draft: Draft, tokens: Sequence[Token], text: str) -> Iterator[Token]:
    """The tokens as they become, with those inserted among them. No flag is left.

    What changes is the person's choice, or if nothing does, all of it is.
    """
    is_confirmation = text == "".join(token.text for token in tokens)
    waiting = deque(zip(tokens, _shares(tokens, text), strict=True))
    while waiting:
        token, share = waiting.popleft()
        kept, inserted = (share, "") if share == token.text else (share[:1], share[1:])
        ids = _free_ids(draft, token, len(inserted))
        if inserted and not ids:
            # The text moves along the characters inserted earlier, up to where there is room.
            if (following := draft.after(token.id)) and _can_take_more(draft, token, following):
                is_selected = waiting and waiting[0][0].id == following.id
                own = waiting.popleft()[1] if is_selected else following.text
                waiting.appendleft((following, inserted + own))
            else:
                kept = share
        is_chosen = is_confirmation or kept != token.text or token.kind != "text"
        yield replace(chosen(token, kept) if is_chosen else token, flags=(), not_a_name=False)
        for new_id, character in zip(ids, inserted, strict=False):
            yield Token(
                new_id, token.time, character, spelt_by="person", off_record=token.off_record
            )


def room_after(draft: Draft, token: Token, to_next_token: bool = True) -> range:
    """The ids that text inserted after the token can have, under the same seals."""
    last, following = with_insertions(token.id), to_next_token and draft.after(token.id)
    seals = draft.transcript.restrictions.seals_over(token.id, last)
    edges = (edge for seal in seals for edge in (seal.first, seal.last + 1) if edge > token.id)
    return range(token.id + 1, min(following.id if following else last + 1, *edges, last + 1))


def _free_ids(draft: Draft, token: Token, count: int) -> range:
    """So many for text inserted after the token, under the same seals, or else none."""
    if not count:
        return range(0)
    following, end = draft.after(token.id), room_after(draft, token).stop
    room = end - token.id - 1
    if room < count:
        return range(0)
    step = max(1, min(WIDEST_STEP, room // (4 * count)))
    spare = room - step * count
    # People go on typing where they last typed, so the room is left on the other side.
    follows_insertion = bool(token.id % ID_STEP)
    skipped = (
        spare // 2 if follows_insertion == bool(following) else spare if following else step - 1
    )
    return range(token.id + 1 + min(skipped, spare), end, step)[:count]


def _can_take_more(draft: Draft, token: Token, following: Token) -> bool:
    is_plain = following.speaker is None and not following.overwritten and not token.overwritten
    return is_plain and not crosses_an_edge(draft, (token, following))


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
