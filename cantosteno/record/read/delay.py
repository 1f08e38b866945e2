"""Holds a hearing back from the public for as long as its settings say."""

from bisect import bisect_right
from typing import NamedTuple

from cantosteno.record.events import Anonymised
from cantosteno.record.settings import LONGEST_DELAY_SECONDS
from cantosteno.record.state.restrictions import Lifting, Seal
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS


class Release(NamedTuple):
    """How much of a hearing is old enough to be shown."""

    through: int  # the highest id of the text
    event: int  # the last event whose change of state, or lifting of a restriction, counts


EVERYTHING, NOTHING = Release(ENDLESS, ENDLESS), Release(0, 0)


class Naming(NamedTuple):
    """All that decides where names are hidden. An end to any of it waits for the delay."""

    orders: list[Anonymised]
    listed: list[str]  # Listing a name uncovers its near misses.
    lifted_seals: list[Seal]  # A character of a name is hidden where it touches a seal.


def lifted_after(transcript: Transcript, event: int) -> list[Lifting]:
    """These still bind a reader whose delay has got only as far as this event."""
    liftings = transcript.restrictions.liftings
    return liftings[bisect_right(liftings, event, key=lambda each: each.event) :]


def overlapping(seals: list[Seal], first: int, last: int) -> list[Seal]:
    return [seal for seal in seals if seal.first <= last and first <= seal.last]


def naming_at(transcript: Transcript, event: int) -> Naming:
    """For a reader whose delay has got only as far as this event."""
    return Naming(
        _orders_at(transcript, event),
        [name for name, since in transcript.listed_by.items() if since <= event],
        [
            each.restriction
            for each in lifted_after(transcript, event)
            if each.was_in_force and isinstance(each.restriction, Seal)
        ],
    )


def orders_in_force(transcript: Transcript) -> list[Anonymised]:
    """With those that the longest delay could still hold a reader to."""
    return _orders_at(transcript, _longest_delay_ago(transcript))


def namings_in_force(transcript: Transcript) -> list[Naming]:
    """Each that the longest delay could still hold a reader to, and last of all today's.

    It is empty if none of them has an order.
    """
    start = _longest_delay_ago(transcript)
    if not _orders_at(transcript, start):
        return []
    lifted = lifted_after(transcript, start)
    lifts = (each.event for each in lifted if isinstance(each.restriction, Anonymised))
    listings = (event for event in transcript.listed_by.values() if event > start)
    return [naming_at(transcript, event) for event in sorted({start, *lifts, *listings})]


def _orders_at(transcript: Transcript, event: int) -> list[Anonymised]:
    lifted = (each.restriction for each in lifted_after(transcript, event))
    orders = (each for each in lifted if isinstance(each, Anonymised))
    return [*transcript.restrictions.orders.values(), *orders]


def _longest_delay_ago(transcript: Transcript) -> int:
    """The last event that had arrived by then."""
    arrivals = transcript.arrivals
    time = arrivals[-1].time - 1000 * LONGEST_DELAY_SECONDS
    return arrivals[max(0, bisect_right(arrivals, (time,)) - 1)].event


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
