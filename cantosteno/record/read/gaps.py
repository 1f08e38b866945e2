"""When a gap's strokes can have been written, and what was written on either side of it."""

from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from cantosteno.errors import ConflictError
from cantosteno.record.events import Event, Recovered, Stroked
from cantosteno.record.read.views import View
from cantosteno.record.state.history import History
from cantosteno.record.state.timeline import Written
from cantosteno.record.state.transcript import Transcript, is_written
from cantosteno.record.tokens import ENDLESS, Token
from cantosteno.steno import Stroke

_EVENTS = 40  # on either side, of which some are not strokes
LATEST_EVENTS = 200  # An editor may have worked on since the last stroke.


class Surroundings(NamedTuple):
    time: int  # of the gap's mark
    period: Written
    before: Sequence[Stroke]
    after: Sequence[Stroke]


def gap_at(transcript: Transcript, gap_id: int, may_be_off_record: bool) -> Token:
    gap = transcript.tokens.get(gap_id)
    if not gap or gap.kind != "gap" or gap.off_record > may_be_off_record:
        raise ConflictError("there is no gap there", code="no-gap")
    return gap


def period_of(transcript: Transcript, gap: Token) -> Written:
    """From the stroke before it to the stroke after it, or else without end.

    It goes by the text as it now stands, so an undo widens it and recovered strokes narrow it.
    `AudioState.gaps` keeps the times as they were received, since no edit may free any sound.
    """

    def first_time(tokens: Iterable[Token], default: int) -> int:
        return next((t.time for t in tokens if t.strokes and is_written(t)), default)

    earliest = first_time(transcript.tokens.backwards(gap.id), 0)
    return Written(earliest, max(earliest, first_time(transcript.tokens.between(gap.id), ENDLESS)))


def events_around(view: View, gap_id: int) -> range:
    transcript = view.layout.transcript
    number = transcript.event_of_gap(gap_at(transcript, gap_id, view.rights.off_record))
    return range(number - _EVENTS, number + _EVENTS)


def surroundings_of(
    view: View, history: History, gap_id: int, events: Iterable[Event]
) -> Surroundings:
    """`events` are those that `events_around` names."""
    transcript, may_see_all = view.layout.transcript, view.rights.off_record
    number = transcript.event_of_gap(gap := gap_at(transcript, gap_id, may_see_all))
    strokes = [e for e in events if isinstance(e, Stroked) and e.off_record <= may_see_all]
    filled = _recovered_after(history, gap)
    recovered = (Stroke.of(each.keys) for each in filled if each.off_record <= may_see_all)
    return Surroundings(
        gap.time,
        period_of(transcript, gap),
        [Stroke.of(each.keys) for each in strokes if each.number < number],
        [*recovered, *(Stroke.of(each.keys) for each in strokes if each.number > number)],
    )


def _recovered_after(history: History, gap: Token) -> list[Recovered]:
    """The first of the strokes that were last put into a gap whose mark was kept."""
    later = (t for t in history.transcript.tokens.between(gap.id) if t.strokes and is_written(t))
    first = next((token.strokes[0] for token in later), 0)
    if first not in history.recovered:
        return []
    while first - 1 in history.recovered:  # These left no text.
        first -= 1
    numbers = takewhile(history.recovered.__contains__, range(first, first + _EVENTS))
    return [history.recovered[number] for number in numbers]


def latest_strokes(events: Iterable[Event], may_be_off_record: bool) -> list[Stroke]:
    """`events` are a hearing's last `LATEST_EVENTS`."""
    strokes = (event for event in events if isinstance(event, Stroked))
    return [Stroke.of(each.keys) for each in strokes if each.off_record <= may_be_off_record]
