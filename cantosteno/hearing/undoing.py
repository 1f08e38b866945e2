"""What the reporter's undo stroke does."""

from cantosteno.hearing.draft import Draft
from cantosteno.record.events import Hold
from cantosteno.record.read.delay import lifted_after
from cantosteno.record.state.history import History, UndoRecord
from cantosteno.record.state.restrictions import strictest
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS, with_insertions


def next_to_undo(history: History) -> UndoRecord | None:
    """Undo stops at a new day, a certificate, a gap, and wherever the hearing left the record."""
    record = next(history.undo_records.backwards(), None)
    if not record or record.stroke <= history.undo_floor:
        return None
    # Beyond a gap, it may be meant for a stroke that was lost.
    later = history.transcript.tokens.between(min(record.added, default=ENDLESS))
    is_lost = (t.kind == "gap" or any(n in history.recovered for n in t.strokes) for t in later)
    return None if any(is_lost) else record


def undo(draft: Draft, record: UndoRecord) -> None:
    transcript = draft.transcript
    draft.mode = record.mode_before
    _keep_restrictions(draft, record)
    for token_id in record.added:
        # What an editor has inserted after a character goes with it.
        for token in transcript.tokens.between(token_id, with_insertions(token_id) + 1):
            draft.retract(token.id)
    for token in record.displaced:  # What an editor has typed since then stands.
        if max(transcript.edits.get(token.id, [0])) < record.stroke:
            draft.put(token)


def _keep_restrictions(draft: Draft, record: UndoRecord) -> None:
    """What is undone is usually written again, so that must be restricted as it was."""
    transcript = draft.transcript
    hidden_from = transcript.restrictions.hidden_from
    sealed = strictest(*map(hidden_from, record.added))
    draft.sealing = strictest(draft.sealing, record.sealing_before or "", sealed)
    # What comes back would show how the sealed words sounded.
    if any(strictest(sealed, hidden_from(t.id)) != hidden_from(t.id) for t in record.displaced):
        draft.sealed_from = min(token.id for token in record.displaced)
    if (hold := _hold_before(transcript, record)) and hold.first < draft.hold.first:
        draft.hold = Hold(hold.first, hold.cause)
    if draft.state == "sitting":
        undone = filter(None, map(transcript.tokens.get, record.added))
        was_off = any(token.off_record and "untimed" not in token.flags for token in undone)
        draft.state = record.state_before or ("off-record" if was_off else "sitting")


def _hold_before(transcript: Transcript, record: UndoRecord) -> Hold | None:
    """If the stroke lifted it, only that lifting has kept its edge beside the same words."""
    later = lifted_after(transcript, record.stroke - 1) if record.hold_before else ()
    lifted = (each.restriction for each in later if each.event == record.stroke)
    return next((each for each in lifted if isinstance(each, Hold)), record.hold_before)
