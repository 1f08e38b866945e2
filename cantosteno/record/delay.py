"""Holds text back from the public for as long as the hearing's settings say."""

from bisect import bisect_right
from itertools import takewhile

from cantosteno.record.events import ENDLESS, with_insertions
from cantosteno.record.settings import LONGEST_DELAY_SECONDS
from cantosteno.record.transcript import Transcript


class Delay:
    """Times are seconds since it was made, so that setting the clock can release nothing early.

    Text that was already there counts from when it was written, by the clock's `now`.
    """

    def __init__(self, transcript: Transcript, now: int) -> None:
        self._transcript = transcript
        longest_ago = now - 1000 * LONGEST_DELAY_SECONDS
        recent = list(
            takewhile(lambda token: token.time > longest_ago, transcript.tokens.backwards())
        )
        self._times = [-float(LONGEST_DELAY_SECONDS)]
        self._ids = [recent[-1].id - 1 if recent else transcript.written_through]
        for token in reversed(recent):
            self._note(min(0, (token.time - now) / 1000), with_insertions(token.id))

    def note_arrivals(self, time: float) -> None:
        """Call after each change to the transcript."""
        self._note(time, self._transcript.written_through)
        if self._times[len(self._times) // 2] < time - LONGEST_DELAY_SECONDS:
            del self._times[: len(self._times) // 2], self._ids[: len(self._ids) // 2]

    def released(self, time: float) -> int:
        """The highest id that is old enough."""
        seconds = self._transcript.settings.public_delay
        return self._ids[bisect_right(self._times, time - seconds) - 1] if seconds else ENDLESS

    def _note(self, time: float, through: int) -> None:
        if through > self._ids[-1]:
            self._times.append(max(time, self._times[-1]))
            self._ids.append(through)
