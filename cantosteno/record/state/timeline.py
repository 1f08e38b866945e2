"""When the hearing's state, its seal and its reporter changed, for strokes that arrive late."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from cantosteno.lexicon.meanings import State
from cantosteno.record import events
from cantosteno.record.events import Event, Origin
from cantosteno.record.tokens import ENDLESS

_time_of = attrgetter("time")


class Written(NamedTuple):
    """The times between which a stroke was written. They are equal where its time is known."""

    earliest: int
    latest: int

    @classmethod
    def at(cls, time: int | None) -> "Written":
        """With no time, it may have been written at any."""
        return cls(0, ENDLESS) if time is None else cls(time, time)


class Circumstances(NamedTuple):
    """How the hearing stood when a stroke was written."""

    state: State
    reporters: tuple[str, ...]  # more than one if it may have come on either side of a hand-over
    is_late: bool = False
    is_past: bool = False  # The state has been changed since.
    is_untimed: bool = False  # It may have come on either side of a change of state.
    may_resume: bool = True  # False if its `on the record` may be older than someone's recess.
    missed_a_seal: bool = False  # Someone else has since begun or ended a seal.


class _StateChange(NamedTuple):
    time: int
    state: State
    source: str  # of the stroke that made it; empty if none did


class _Change(NamedTuple):
    time: int
    name: str


class Timeline:
    def __init__(self) -> None:
        self._states = [_StateChange(-ENDLESS, "sitting", "")]
        self._reporters = [_Change(-ENDLESS, "")]
        self._sealings: dict[str, int] = {}  # when each source last began or ended one

    @property
    def present(self) -> Circumstances:
        return Circumstances(self._states[-1].state, (self._reporters[-1].name,))

    def pauses(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The start and end of each time, near these two, when the hearing was not sitting."""
        first = max(0, bisect_left(self._states, start, key=_time_of) - 1)
        for index in range(first, bisect_right(self._states, end, key=_time_of)):
            if (change := self._states[index]).state != "sitting":
                is_last = index + 1 == len(self._states)
                yield change.time, ENDLESS if is_last else self._states[index + 1].time

    def is_handed_over(self, one: int, other: int) -> bool:
        """Whether another reporter took over between these two times."""
        first, last = (bisect_right(self._reporters, time, key=_time_of) for time in (one, other))
        return first != last

    def at(self, written: Written, origin: Origin) -> Circumstances:
        """A source's strokes come in order, so only what others did can leave them in doubt."""
        source = origin.run
        start, end = (bisect_right(self._states, time, key=_time_of) for time in written)
        while end < len(self._states) and self._states[end].source == source:
            end += 1
        others = [each.state for each in self._states[start:end] if each.source != source]
        first, last = (bisect_right(self._reporters, time, key=_time_of) for time in written)
        sealings = (time for name, time in self._sealings.items() if name != source)
        return Circumstances(
            self._states[end - 1].state,
            tuple(dict.fromkeys(each.name for each in self._reporters[first - 1 : last])),
            is_late=True,
            is_past=end < len(self._states),
            is_untimed=bool(others),
            may_resume=others[-1:] in ([], ["sitting"]),
            missed_a_seal=max(sealings, default=-ENDLESS) > written.earliest,
        )

    def apply(self, event: Event) -> None:
        change, origin = event.change, event.origin
        # A direction that is no request came among its source's strokes.
        is_written = isinstance(event, events.Stroked | events.Directed) and not event.request
        source = origin.run if origin and is_written else ""
        if change.state:
            time = max(event.time, self._states[-1].time)
            self._states.append(_StateChange(time, change.state, source))
        if change.past_state:
            insort(self._states, _StateChange(event.time, change.past_state, source), key=_time_of)
        if change.sealing is not None and source:
            self._sealings[source] = event.time
        if isinstance(event, events.Configured):
            last = self._reporters[-1]
            if event.settings.reporter != last.name:
                self._reporters.append(_Change(max(event.time, last.time), event.settings.reporter))

    def note_sealed(self, time: int) -> None:
        """A person has sealed a passage that was written up to this time."""
        self._sealings[""] = max(time, self._sealings.get("", time))

    def turn_back(self, time: int) -> None:
        """The clock now reads so. What it leaves in doubt counts as off the record."""
        kept = bisect_right(self._states, time, key=_time_of)
        if later := self._states[kept:]:
            start = self._states[kept - 1].time
            self._states[kept:] = [
                _StateChange(start, "off-record", ""),
                later[-1]._replace(time=time),
            ]
        self._reporters = [each._replace(time=min(each.time, time)) for each in self._reporters]
        self._sealings = {source: min(when, time) for source, when in self._sealings.items()}
