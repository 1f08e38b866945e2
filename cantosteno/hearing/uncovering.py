"""Finds where a change would show text that an anonymity order is hiding."""

from collections import ChainMap
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from cantosteno.hearing.draft import Draft
from cantosteno.record.events import ID_STEP, Token
from cantosteno.record.read.anonymity import Names

_FAR_APART = 100 * ID_STEP  # Changes that are further apart than this are read separately.


class Uncovered(NamedTuple):
    """A name or a near miss that is no longer hidden whole, with whatever has taken its place."""

    first: int
    last: int
    is_split: bool  # Its characters are still there, and a paragraph now starts within it.


def uncovered_by(draft: Draft) -> Iterator[Uncovered]:
    transcript = draft.transcript
    if not (orders := transcript.restrictions.orders):
        return
    names = Names(orders.values(), transcript.listed_by)
    changed = (token for _, old, new in draft.changed() if (token := old or new))
    ids = sorted(token.id for token in changed if token.id <= transcript.written_through)
    edits = ChainMap[int, tuple[int, ...]](
        dict.fromkeys(ids, (transcript.event_count + 1,)), transcript.edits
    )
    for first, last in _stretches(ids):
        before, after = names.beside(transcript, first, last)
        old = [*before, *transcript.tokens.between(first, last + 1), *after]
        if not (places := _hidden_runs(old, names.masks_of(old, transcript.edits))):
            continue
        new = draft.between(min(first, old[0].id), max(last, old[-1].id))
        still_hidden = _hidden_runs(new, names.masks_of(new, edits))
        # 陳 is a name only with its 小姐, so a paragraph that starts beside a place can cut it too.
        only_cuts = any(_opens_anew(draft, token) for token in new) and _keeps_words(draft, old)
        for place in places:
            if uncovered := _uncovered(draft, place, still_hidden):
                yield uncovered._replace(is_split=uncovered.is_split or only_cuts)


def _uncovered(
    draft: Draft, place: Sequence[Token], still_hidden: Sequence[Sequence[Token]]
) -> Uncovered | None:
    start, end = place[0].id, place[-1].id
    runs = [run for run in still_hidden if run[0].id <= end and start <= run[-1].id]
    hidden = {token.id for run in runs for token in run}
    now = draft.between(start, end)
    shown = [token for token in now if _is_spoken(token) and token.id not in hidden]
    openers = [token for token in now if token.id > start and _opens_anew(draft, token)]
    # A name stays hidden across a plain split, but not half in a heading or around an insertion.
    is_parted = any(token.id not in draft.transcript.tokens for token in openers)
    if hidden and not shown and not is_parted:
        return None
    left = {token.text for token in (now if is_parted else shown)}
    is_split = bool(openers) and any(token.text in left for token in place)
    # It takes in all of any name that overlaps it, or the rest of that name would be shown.
    first, last = draft.transcript.around(start, end)
    return Uncovered(min([first, *hidden]), max([last, *hidden]), is_split)


def _opens_anew(draft: Draft, token: Token) -> bool:
    old = draft.transcript.tokens.get(token.id)
    is_as_before = old and (old.speaker, old.style) == (token.speaker, token.style)
    return token.speaker is not None and not is_as_before


def _keeps_words(draft: Draft, tokens: Sequence[Token]) -> bool:
    return all(
        (now := draft.get(token.id)) and (now.text, now.kind) == (token.text, token.kind)
        for token in tokens
        if token.text or token.kind != "text"
    )


def _hidden_runs(tokens: Sequence[Token], masks: Container[int]) -> list[list[Token]]:
    said = (token for token in tokens if token.speaker or _is_spoken(token))
    runs = groupby(said, lambda token: token.id in masks)
    return [list(run) for is_hidden, run in runs if is_hidden]


def _is_spoken(token: Token) -> bool:
    return bool(token.text) and token.kind == "text" and not token.off_record


def _stretches(ids: Sequence[int]) -> Iterator[tuple[int, int]]:
    starts = (at for at in range(len(ids)) if not at or ids[at] - ids[at - 1] > _FAR_APART)
    return ((ids[start], ids[end - 1]) for start, end in pairwise([*starts, len(ids)]))
