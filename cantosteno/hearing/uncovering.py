"""Finds where a change would show text that an anonymity order is hiding."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise, product
from typing import NamedTuple

from cantosteno.hearing.draft import Draft
from cantosteno.record.read.anonymity import Mask, Names
from cantosteno.record.read.delay import Naming, namings_in_force, overlapping
from cantosteno.record.state.restrictions import Seal
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ID_STEP, Token

_FAR_APART = 100 * ID_STEP  # Changes that are further apart than this are read separately.


class Uncovered(NamedTuple):
    """A name or a near miss that is no longer hidden whole, with whatever has taken its place."""

    first: int
    last: int
    is_split: bool  # Its characters are still there, and a paragraph now starts within it.


def uncovered_by(draft: Draft) -> Iterator[Uncovered]:
    """It also notes in the draft each hidden place that it has read."""
    transcript = draft.transcript
    changed = (token for _, old, new in draft.changed() if (token := old or new))
    ids = sorted(token.id for token in changed if token.id <= transcript.written_through)
    namings = namings_in_force(transcript) if ids else []
    for naming, (first, last) in product(namings, _stretches(ids)):
        for uncovered in _uncovered_near(draft, naming, first, last):
            # Only today's orders can forbid a paragraph.
            yield uncovered if naming is namings[-1] else uncovered._replace(is_split=False)


def with_cut_names(transcript: Transcript, first: int, last: int) -> tuple[int, int]:
    """A new seal's range, with whatever is hidden only because of the words within it."""
    for naming in namings_in_force(transcript):
        while lost := _uncovered_by_seal(transcript, naming, first, last):
            first, last = transcript.around(min(first, *lost), max(last, *lost))
    return first, last


def _uncovered_by_seal(transcript: Transcript, naming: Naming, first: int, last: int) -> list[int]:
    names, lost = Names(naming.orders, naming.listed), list[int]()
    for edge in first, last:
        if not (tokens := names.within_reach(transcript, edge, edge)):
            continue
        seals = transcript.restrictions.seals_over(tokens[0].id, tokens[-1].id)
        old = names.masks_of(tokens, transcript.edits, seals)
        new = names.masks_of(
            tokens, transcript.edits, [*seals, Seal(first, last, "counsel", "", 0, 0)]
        )
        lost += (at for at in old if at not in new and not first <= at <= last)
    return lost


def _uncovered_near(draft: Draft, naming: Naming, first: int, last: int) -> Iterator[Uncovered]:
    transcript, names = draft.transcript, Names(naming.orders, naming.listed)
    if not (old := names.within_reach(transcript, first, last)):
        return
    span = min(first, old[0].id), max(last, old[-1].id)
    new = draft.between(*span)
    edited = (token.id for token in new if token != transcript.tokens.get(token.id))
    added = {at: (*transcript.edits.get(at, ()), transcript.event_count + 1) for at in edited}
    edits = ChainMap[int, tuple[int, ...]](added, transcript.edits)
    # 玲 is a name only with its 姐, so a paragraph that starts beside a place can cut it too.
    only_cuts = any(_opens_anew(draft, token) for token in new) and _keeps_words(draft, old)
    # A seal changes how the text beside it reads, but it may be lifted, or not bind counsel.
    standing = transcript.restrictions.seals_over(*span)
    for seals in {(), (*standing,), (*standing, *overlapping(naming.lifted_seals, *span))}:
        if not (places := _hidden_places(old, names.masks_of(old, transcript.edits, seals))):
            continue
        draft.names_read.update(place[0].id for place in places)
        still_hidden = _hidden_places(new, names.masks_of(new, edits, seals))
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
    # A name stays whole across a plain split, but not between speakers or around an insertion.
    is_parted = any(len(runs) > 1 or token.id not in draft.transcript.tokens for token in openers)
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


def _hidden_places(tokens: Sequence[Token], masks: Mapping[int, Mask]) -> list[list[Token]]:
    hidden = (token for token in tokens if token.id in masks)
    return [list(run) for _, run in groupby(hidden, lambda token: masks[token.id].place)]


def _is_spoken(token: Token) -> bool:
    return bool(token.text) and token.kind == "text" and not token.off_record


def _stretches(ids: Sequence[int]) -> Iterator[tuple[int, int]]:
    starts = (at for at in range(len(ids)) if not at or ids[at] - ids[at - 1] > _FAR_APART)
    return ((ids[start], ids[end - 1]) for start, end in pairwise([*starts, len(ids)]))
