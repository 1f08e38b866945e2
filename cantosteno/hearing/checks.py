"""The one check of a finished change, whatever made it: an edit, a global, an undo or a stroke."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cantosteno.errors import CantostenoError, ConflictError, ForbiddenError
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.uncovering import uncovered_by
from cantosteno.record.roles import RIGHTS, WRITERS, Role
from cantosteno.record.tokens import ENDLESS, Token


class Side(NamedTuple):
    """Where a token stands. Words never move between two tokens whose sides differ."""

    seals: tuple[int, ...]
    hold: int  # before it, within it, or after it
    off_record: bool
    day: int


class Author(NamedTuple):
    role: Role
    seen: int = ENDLESS  # how many events the hearing had when they saw the text
    may_clear_gaps: bool = False


def side_of(draft: Draft, token: Token) -> Side:
    transcript = draft.transcript
    restrictions, at = transcript.restrictions, token.id
    if draft.sealed_from and at >= draft.sealed_from:
        seals: tuple[int, ...] = (0,)  # The change's own seal covers it.
    else:
        seals = tuple(seal.event for seal in restrictions.seals_over(at, at))
    hold = (at >= restrictions.hold.first) + (at > restrictions.hold.last)
    return Side(seals, hold, token.off_record, bisect_right(transcript.marks["day"], at))


def crosses_an_edge(draft: Draft, tokens: Iterable[Token]) -> bool:
    """Whoever can choose among changes asks this first, so as to choose one that `check` passes."""
    return len({side_of(draft, token) for token in tokens}) > 1


def check(draft: Draft, author: Author) -> None:
    """Raises, with the reason, unless the draft may become part of the record.

    It also notes in the draft what the change uncovers, for which the public must wait.
    """
    parts, reworded = defaultdict[Part, list[Token]](list), set[Part]()
    for part, old, new in draft.changed():
        tokens = [token for token in (old, new) if token]
        parts[part] += tokens
        if old and new and (old.text != new.text or _gains_a_label(old, new)):
            reworded.add(part)
        if not part.is_automatic:
            _check_right(draft, author, old, tokens)
        if old:
            _check_fixed_text(draft, author, old, new)

    for part, tokens in parts.items():
        moves_words = part in reworded or _exchanges_tokens(draft, tokens)
        if moves_words and crosses_an_edge(draft, tokens):
            raise CantostenoError(
                "a change cannot cross the edge of a seal, of text that is waiting for a decision, "
                "of the record or of a day",
                code="crosses-edge",
            )
    _check_names(draft)


def _check_names(draft: Draft) -> None:
    for first, last, is_split in uncovered_by(draft):
        if is_split:
            raise CantostenoError(
                "a paragraph cannot start within an anonymised name", code="splits-name"
            )
        if first <= draft.transcript.settled_through:
            draft.uncovered.add((first, last))


def _check_right(draft: Draft, author: Author, old: Token | None, tokens: list[Token]) -> None:
    if any(token.off_record for token in tokens) and not RIGHTS[author.role].off_record:
        raise ForbiddenError(
            "only the reporter may change what is on or off the record", code="reporter-only"
        )
    if old and draft.transcript.last_changed(old) > author.seen:
        raise ConflictError(
            "someone else has changed that text since you saw it", code="text-changed"
        )


def _check_fixed_text(draft: Draft, author: Author, old: Token, new: Token | None) -> None:
    is_cleared = old.kind == "gap" and not (new and new.kind == "gap")
    if is_cleared and not (author.may_clear_gaps and author.role in WRITERS):
        raise CantostenoError(
            "a gap cannot be typed over: only the reporter can mark it as checked",
            code="gap-typed-over",
        )
    is_joined = old.speaker is not None and new is not None and new.speaker is None
    before = draft.transcript.opener_of(old.id - 1) if is_joined else None
    if (old.style == "day" and new != old) or (before and before.style == "day"):
        raise CantostenoError("a day's heading cannot be changed", code="day-heading")


def _gains_a_label(old: Token, new: Token) -> bool:
    """A label is words too, and may have come from another token of the same part."""
    return bool(new.speaker) and new.speaker != old.speaker


def _exchanges_tokens(draft: Draft, tokens: list[Token]) -> bool:
    """Whether it both adds text and alters what was there. Either alone moves no word."""
    is_stored = [token.id in draft.transcript.tokens for token in tokens]
    return any(is_stored) and not all(is_stored)
