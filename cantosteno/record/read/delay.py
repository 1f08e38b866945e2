"""Holds a hearing back from the public for as long as its settings say."""

from bisect import bisect_right
from typing import NamedTuple

from cantosteno.record.events import ENDLESS
from cantosteno.record.settings import LONGEST_DELAY_SECONDS
from cantosteno.record.state.transcript import Transcript


class Release(NamedTuple):
    """How much of a hearing is old enough to be shown."""

    through: int  # the highest id of the text
    event: int  # the last event whose change of state, or lifting of a restriction, counts


EVERYTHING, NOTHING = Release(ENDLESS, ENDLESS), Release(0, 0)


class Delay:
    """Times are seconds since it was made, so that setting the clock can release nothing early.

    What was already there counts from when it arrived, by the clock's `now`.
    """

    def __init__(self, transcript: Transcript, now: int) -> None:
        self._transcript = transcript
        self._times = [min(0, (each.time - now) / 1000) for each in transcript.arrivals]
        self._releases = [Release(each.written_through, each.event) for each in transcript.arrivals]

    def note_arrivals(self, time: float) -> None:
        """Call after each change to the transcript."""
        self._times.append(max(time, self._times[-1]))
        self._releases.append(
            Release(self._transcript.written_through, self._transcript.event_count)
        )
        if self._times[half := len(self._times) // 2] < time - LONGEST_DELAY_SECONDS:
            del self._times[:half], self._releases[:half]

    def released(self, time: float) -> Release:
        seconds = self._transcript.settings.public_delay
        return (
            self._releases[bisect_right(self._times, time - seconds) - 1] if seconds else EVERYTHING
        )
