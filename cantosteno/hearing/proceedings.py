"""The course of a hearing: headings, notes, recesses, new days, gaps, and seals by stroke."""

from msgspec.structs import replace

from cantosteno.clock import court_time, written_date
from cantosteno.hearing import holds
from cantosteno.hearing.draft import Draft
from cantosteno.lexicon.english.modes import after_a_speaker
from cantosteno.lexicon.meanings import Heading, State, SwitchSeal
from cantosteno.record.state.history import History
from cantosteno.record.state.restrictions import strictest
from cantosteno.record.tokens import Token
from cantosteno.steno import GapCause

_SHORTEST_NIGHT_MS = 4 * 3600 * 1000  # A sitting that runs past midnight is still one day.
_DIRECTIONS = {"sitting": "續審", "recess": "休庭", "closed": "聆訊結束"}


def put_heading(draft: Draft, blank: Token, heading: Heading) -> None:
    draft.put(replace(blank, id=draft.next_id, text=heading.text, speaker="", style=heading.style))
    if heading.text and heading.style in ("note", "excused", "day"):  # These are complete.
        draft.put(replace(blank, id=draft.next_id, speaker="", flags=()))
    draft.mode = after_a_speaker(draft.mode)


def is_new_day(history: History, time: int) -> bool:
    last = history.last_spoken
    has_slept = last > 0 and time - last > _SHORTEST_NIGHT_MS
    return has_slept and court_time(time).date() != court_time(last).date()


def switch_state(
    draft: Draft, history: History, blank: Token, state: State, new_day: bool = False
) -> None:
    """Everyone gets a note of it, unless the record has not begun."""
    transcript = history.transcript
    before, draft.state = draft.state, state
    blank = replace(blank, off_record=False, flags=())
    if not any(not token.off_record for token in transcript):
        return
    # Closing in a recess changes no testimony, and a note would turn a certified copy into a draft.
    is_all_certified = not transcript.has_testimony_from(transcript.certified_through + 1)
    if is_all_certified and {before, state} <= {"recess", "closed"}:
        return
    if state == "sitting" and not draft.when.is_past and _is_day_due(history, blank.time, new_day):
        number = len(transcript.marks["day"]) + 2
        put_heading(draft, blank, Heading("day", f"第{number}天　{written_date(blank.time)}"))
    if state != before:
        put_heading(draft, blank, Heading("note", f"（{_note(before, state, blank.time)}）"))
    holds.note_written(draft)


def seal(draft: Draft, command: SwitchSeal) -> None:
    """Only the stroke that ends a seal can weaken it."""
    draft.sealing = command.hidden_from and strictest(command.hidden_from, draft.sealing)
    if command.back:
        draft.sealed_from = holds.start_of_paragraph(draft)


def put_gap(draft: Draft, cause: GapCause, time: int) -> None:
    """Unplugging the writer in a recess is no gap in the testimony."""
    if draft.state in ("sitting", "off-record") or draft.when.is_untimed:
        if not any(token.kind == "gap" for token in draft.newest(1)):
            is_off = draft.state != "sitting" and not draft.when.is_untimed
            draft.put(Token(draft.next_id, time, cause, "gap", off_record=is_off))
        holds.after_gap(draft, *draft.newest(1))
    draft.settled_through = draft.next_id - 1


def _is_day_due(history: History, time: int, is_asked_for: bool) -> bool:
    """Asking twice, with nothing said in between, starts one day."""
    transcript = history.transcript
    for day in transcript.marks["day"][-1:]:
        has_begun = any(t.strokes and not t.off_record for t in transcript.tokens.between(day))
        if not has_begun and written_date(transcript.tokens[day].time) == written_date(time):
            return False
    return is_asked_for or is_new_day(history, time)


def _note(before: State, state: State, time: int) -> str:
    if state == "off-record":
        return "不作記錄"
    if (before, state) == ("off-record", "sitting"):
        return "恢復記錄"
    if not time:
        return _DIRECTIONS[state]
    moment = court_time(time)
    half = "上午" if moment.hour < 12 else "下午"
    return f"{half}{moment.hour % 12 or 12}時{moment.minute:02}分{_DIRECTIONS[state]}"
