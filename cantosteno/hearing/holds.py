"""Makes counsel and the public wait whenever a restriction may have been meant."""

from collections.abc import Iterable
from functools import cache
from itertools import islice, takewhile

from msgspec.structs import replace

from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.meanings import Restriction, SwitchSeal, SwitchState
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import NO_HOLD, Hold, HoldCause
from cantosteno.record.state.history import History
from cantosteno.record.state.marks import QUESTION
from cantosteno.record.state.restrictions import strictest
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS, Token
from cantosteno.steno import Stroke

_LOOK_BACK = 20_000  # tokens, or about two hours
_WORST_MISSTROKE = 3  # wrong keys


def after_gap(draft: Draft, gap: Token, *, first: int = 0) -> None:
    """The stroke for a seal may be among those that were lost. `first` is for an old gap."""
    hold = draft.hold
    gaps = (*hold.gaps, gap.id) if hold == NO_HOLD or hold.gaps else ()
    draft.hold = Hold(
        min(hold.first, first or draft.next_id), "gap", gaps=tuple(dict.fromkeys(gaps))
    )


def begin(draft: Draft, first: int, cause: HoldCause) -> None:
    """Once a hold has two reasons, only a person's decision ends it."""
    draft.hold = Hold(min(draft.hold.first, first), cause)


def after_misstroke(draft: Draft, token_id: int, near: Iterable[Restriction]) -> None:
    """An untranslated stroke may have been meant for one of these, the likeliest first."""
    if not (meant := [each for each in near if not _is_in_force(draft, each)]):
        return
    before, missed = draft.hold, tuple(map(_name_of, meant))
    goes_back = isinstance(likeliest := meant[0], SwitchSeal) and likeliest.back
    begin(draft, start_of_paragraph(draft) if goes_back else token_id, "misstroke")
    if before == NO_HOLD:
        draft.hold = replace(draft.hold, misstroke=token_id, missed=missed)
    elif _is_still_trying(draft, before):
        missed = tuple(name for name in missed if name in before.missed)
        draft.hold = replace(draft.hold, misstroke=before.misstroke, missed=missed)


def after_late_restriction(draft: Draft, time: int) -> None:
    """A seal or a pause began at this time, but another writer's later text is already there."""
    recent = islice(draft.transcript.tokens.backwards(), _LOOK_BACK)
    since = takewhile(lambda token: token.time > time, recent)
    said = [token for token in since if token.strokes and not token.off_record]
    if said:
        begin(draft, said[-1].id, "late")


def restriction_begun(draft: Draft, restriction: Restriction, time: int) -> None:
    """If it follows a misstroke of itself at once, the reporter has only written it again."""
    if _name_of(restriction) in draft.hold.missed and _is_still_trying(draft, draft.hold):
        draft.hold = NO_HOLD
    if draft.when.is_late and not _is_in_force(draft, restriction):
        after_late_restriction(draft, time)


def gap_checked(draft: Draft, gap_id: int) -> None:
    """Nothing was lost there, so no seal was."""
    if gap_id in (gaps := draft.hold.gaps):
        left = tuple(each for each in gaps if each != gap_id)
        draft.hold = replace(draft.hold, gaps=left) if left else NO_HOLD


def gaps_gone(transcript: Transcript) -> list[int]:
    """Those that the hold still waits for, though their marks have been removed."""
    tokens = filter(None, map(transcript.tokens.get, transcript.restrictions.hold.gaps))
    return [token.id for token in tokens if token.kind != "gap"]


def note_written(draft: Draft) -> None:
    """The court's own note of a recess need not wait, if no testimony is waiting before it."""
    if draft.hold != NO_HOLD and not draft.transcript.has_testimony_from(draft.hold.first):
        draft.hold = replace(draft.hold, first=draft.next_id)


def restriction_unbegun(draft: Draft, history: History, theory: Theory, ended: Restriction) -> None:
    """A seal, or a time off the record, was ended that never began. Find where it would have."""
    is_seal, missed = isinstance(ended, SwitchSeal), draft.hold.missed
    if missed and all(name.startswith("seal") != is_seal for name in missed):
        return  # What was missed is of the other kind, so it has not ended.
    # A hold that only awaits the rest of a backlog is no sign of where it began.
    is_clear = 0 < len(draft.hold.gaps) == len(gaps_gone(draft.transcript)) or draft.hold == NO_HOLD
    first = _likely_start(history, theory, ended) if is_clear else draft.hold.first
    if draft.transcript.has_testimony_from(first):
        draft.hold = Hold(first, "unbegun", draft.transcript.written_through)


def start_of_paragraph(draft: Draft, before: int = ENDLESS) -> int:
    """The id that starts the last paragraph with text on the record."""
    transcript = draft.transcript
    earlier = transcript.tokens.backwards(before)
    written = next((token for token in earlier if token.text and not token.off_record), None)
    opener = written and transcript.opener_of(written.id)
    return opener.id if opener else 1


def _likely_start(history: History, theory: Theory, ended: Restriction) -> int:
    transcript, is_seal = history.transcript, isinstance(ended, SwitchSeal)
    start = transcript.states[-1].written_through
    start = transcript.restrictions.sealed_until if is_seal else start
    start = max(start, transcript.certified_through, *transcript.marks["day"][-1:])
    since = takewhile(lambda token: token.id > start, transcript.tokens.backwards())
    recent = [token for token in since if not token.off_record]

    @cache  # A day has many strokes, but few different ones.
    def is_near(stroke: Stroke, keys: int) -> bool:
        near = theory.restrictions_near(theory.layout.chord(stroke), keys)
        return any(isinstance(each, type(ended)) for each in near)

    def is_misstruck(token: Token, keys: int) -> bool:
        record = history.undo_records.get(token.strokes[0]) if token.strokes else None
        return record is not None and is_near(record.pressed, keys)

    if sign := next((t for t in recent if t.kind == "gap" or is_misstruck(t, 1)), None):
        return sign.id
    if not (is_seal and recent):  # A reporter resumes twice by habit, but ends no seal so.
        return ENDLESS
    raw = [token for token in recent if token.kind == "raw"]
    if sign := next((token for token in raw if is_misstruck(token, _WORST_MISSTROKE)), None):
        return sign.id
    if raw:
        return raw[0].id
    last_said = next((token.id for token in recent if token.text), ENDLESS)
    questions = (t.id for t in recent if t.id <= last_said and t.speaker == QUESTION)
    return next(questions, recent[-1].id)


def _is_still_trying(draft: Draft, hold: Hold) -> bool:
    """Whether nothing but untranslated strokes has been written since the hold's misstroke."""
    since = draft.transcript.tokens.between(hold.misstroke)
    return bool(hold.missed) and all(token.kind == "raw" for token in since)


def _is_in_force(draft: Draft, restriction: Restriction) -> bool:
    if isinstance(restriction, SwitchState):
        return draft.state != "sitting" and not draft.when.is_untimed
    is_as_strict = strictest(draft.sealing, restriction.hidden_from) == draft.sealing
    return is_as_strict and not restriction.back


def _name_of(restriction: Restriction) -> str:
    if isinstance(restriction, SwitchState):
        return restriction.state
    return f"seal {'paragraph ' * restriction.back}from {restriction.hidden_from}"
