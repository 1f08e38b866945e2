"""Makes counsel and the public wait whenever a restriction may have been meant."""

from collections.abc import Callable
from itertools import islice, takewhile

from msgspec.structs import replace

from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.meanings import Meaning, SwitchSeal, SwitchState
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import NO_HOLD, Hold, HoldCause, Token
from cantosteno.record.state.history import History

_LOOK_BACK = 20_000  # tokens, or about two hours


def after_gap(draft: Draft, gap: Token) -> None:
    """The stroke for a seal may be among those that were lost."""
    hold = draft.hold
    gaps = (*hold.gaps, gap.id) if hold == NO_HOLD or hold.gaps else ()
    draft.hold = Hold(min(hold.first, draft.next_id), "gap", gaps=tuple(dict.fromkeys(gaps)))


def begin(draft: Draft, first: int, cause: HoldCause) -> None:
    if draft.hold == NO_HOLD:
        draft.hold = Hold(first, cause)
    else:  # Neither checking the gap nor writing the stroke again can now end it.
        draft.hold = Hold(min(draft.hold.first, first), "gap")


def gap_checked(draft: Draft, gap_id: int) -> None:
    """Nothing was lost there, so no seal was."""
    if gap_id in (gaps := draft.hold.gaps):
        left = tuple(each for each in gaps if each != gap_id)
        draft.hold = replace(draft.hold, gaps=left) if left else NO_HOLD


def restriction_begun(draft: Draft) -> None:
    """If it follows a misstroke at once, the reporter has only written that stroke again."""
    hold = draft.hold
    since = draft.transcript.tokens.between(hold.first)
    if hold.cause == "misstroke" and all(token.kind == "raw" for token in since):
        draft.hold = NO_HOLD


def note_written(draft: Draft) -> None:
    """The court's own note of a recess need not wait, if no testimony is waiting before it."""
    if draft.hold != NO_HOLD and not draft.transcript.has_testimony_from(draft.hold.first):
        draft.hold = replace(draft.hold, first=draft.next_id)


def restriction_unbegun(draft: Draft, history: History, theory: Theory, ended: Meaning) -> None:
    """A seal, or a time off the record, was ended that never began. Find where it would have."""
    transcript = draft.transcript
    first = draft.hold.first
    if draft.hold == NO_HOLD:
        is_seal = isinstance(ended, SwitchSeal)
        sealed_until, state_from = transcript.restrictions.sealed_until, transcript.states[-1]
        start = sealed_until if is_seal else state_from.written_through
        start = max(start, transcript.certified_through, *transcript.marks["day"][-1:])
        since = takewhile(lambda token: token.id > start, transcript.tokens.backwards())
        recent = [token for token in islice(since, _LOOK_BACK) if not token.off_record]

        def is_misstruck(token: Token) -> bool:
            record = history.undo_records.get(token.strokes[0]) if token.strokes else None
            near = theory.restrictions_near(theory.layout.chord(record.pressed)) if record else []
            return any(isinstance(each, SwitchSeal if is_seal else SwitchState) for each in near)

        signs: list[Callable[[Token], bool]] = [lambda t: t.kind == "gap" or is_misstruck(t)]
        if is_seal:  # A reporter resumes twice by habit, but does not end a seal without reason.
            signs += [
                lambda t: t.kind == "raw",
                lambda t: bool(t.speaker),
                lambda t: t is recent[-1],
            ]
        first = next((token.id for sign in signs for token in recent if sign(token)), first)
    if transcript.has_testimony_from(first):
        draft.hold = Hold(first, "unbegun", transcript.written_through)
