"""What each role may hear. No sound leaves a file but by a `Cut` that `Audible` has made."""

from collections.abc import Iterable
from math import ceil, floor
from pathlib import Path

from cantosteno.audio.formats import Cut
from cantosteno.audio.periods import united, within, without
from cantosteno.record.read.views import View
from cantosteno.record.roles import EDITORS, OFFICERS, check_role
from cantosteno.record.state.audio import Period, Recording
from cantosteno.record.state.timeline import Timeline
from cantosteno.record.store.side_files import recording_file
from cantosteno.record.tokens import ENDLESS

ALL_TIME: Period = (0, ENDLESS)
# A live recording is timed to within 150 ms, and Opus spreads a sound over a few frames.
_MARGIN_MS = 250
_CLOCK_ERROR_MS = 120_000  # by which a court's recorder may differ from the server
_SHORTEST_HOLE_MS = 500
_ON_ITS_WAY_MS = 4000


class Audible:
    """A hearing's sound as one role may hear it at the moment of asking, so never keep one.

    `written_until` is the time up to which every stroke has arrived. After it, the reporter may
    have gone off the record without the server knowing yet.
    """

    def __init__(self, view: View, timeline: Timeline, written_until: int) -> None:
        check_role(view.role, OFFICERS)  # No seal or order binds these.
        self.audio = audio = view.layout.transcript.audio
        self._hears_all, self._timeline = view.rights.off_record, timeline
        self._may_line_up = view.role in EDITORS
        self._reach = audio.widening + _MARGIN_MS
        self._put_on = united(audio.put_on_record.values())
        left_off = ((time, time + 1) for time in audio.left_off_record.values())
        gaps = {gap: audio.gaps[gap] for gap in sorted(audio.gaps_in_doubt)}
        marks = filter(None, map(view.layout.transcript.tokens.get, gaps))
        self.silent_gaps: dict[int, Period] = {  # those that this role can see, by id
            mark.id: gaps[mark.id] for mark in marks if mark.off_record <= self._hears_all
        }
        self._kept_off = united([*left_off, *audio.in_doubt.items(), *gaps.values()])
        # Sound that is placed outside the hearing may really be from any of its pauses.
        self._outside = list[Period]()
        if self._kept_off or any(timeline.pauses(*ALL_TIME)):
            first, last = audio.span
            self._outside = [(-ENDLESS, first - _CLOCK_ERROR_MS), (last + _CLOCK_ERROR_MS, ENDLESS)]
        if audio.is_on:  # A page that has stopped sending sound may have strokes waiting too.
            written_until = min(written_until, audio.last_piece_ends)
        self._live_until = max(written_until, audio.last_struck) - self._reach

    def periods_of(self, recording: Recording, bounds: Period = ALL_TIME) -> list[Period]:
        """When this recording may be heard."""
        start, end = recording.period
        if not (self._hears_all or recording.is_attached):
            end = min(end, self._live_until)
        wanted = max(start, bounds[0]), min(end, bounds[1])
        if recording.is_rough and self._outside and not self._may_line_up:
            return []
        # A wrong start and a wrong lining up could otherwise both miss the same pause.
        error = 0 if recording.is_vouched_for else _CLOCK_ERROR_MS
        periods = without([wanted], self._silence(wanted, error))
        now = recording.alignment
        for earlier in recording.earlier:
            covered = floor(earlier.time_at(0)), ceil(earlier.time_at(recording.length))
            moved = [
                (
                    floor(now.time_at(earlier.position_at(first))),
                    ceil(now.time_at(earlier.position_at(last))),
                )
                for first, last in self._silence(covered, error)
            ]
            periods = without(periods, united(moved))
        return periods

    def cuts(self, hearing: Path, bounds: Period, only: str = "") -> list[Cut]:
        """`hearing` is its file. `only` names the one recording that is wanted."""
        cuts, unfilled = list[Cut](), [bounds]
        for each in sorted(self.recordings(bounds), key=_precedence)[::-1]:
            if only in ("", each.name):
                periods, path = self.periods_of(each, bounds), recording_file(hearing, each.name)
                parts = (part for period in periods for part in within(unfilled, period))
                cuts += [Cut(*part, str(path), *each.alignment) for part in parts]
                unfilled = without(unfilled, periods)
        return sorted(cuts)

    def allows(self, cuts: Iterable[Cut]) -> bool:
        """Whether cuts that were made a little earlier may still be heard."""
        for cut in cuts:
            recording, period = self.audio.recordings.get(Path(cut.file).stem), (cut.start, cut.end)
            if not recording or recording.alignment != (cut.file_start, cut.rate):
                return False
            if self.periods_of(recording, period) != [period]:
                return False
        return True

    def holes(self, now: int, since: int = 0) -> list[Period]:
        """When recording was on and the hearing was sitting, yet there is no sound."""
        meant = without(within(self.audio.switched_on, (since, now)), self._pauses((since, now)))
        placed = (each.period for each in self.recordings((since, now)) if not each.is_rough)
        missing = without(meant, united(placed))
        return [
            (start, end)
            for start, end in missing
            if end - start >= (_ON_ITS_WAY_MS if end == now else _SHORTEST_HOLE_MS)
        ]

    def recordings(self, bounds: Period = ALL_TIME) -> list[Recording]:
        low, high = bounds
        everything = self.audio.recordings.values()
        return [r for r in everything if r.alignment.start < high and low < r.period[1]]

    def _silence(self, bounds: Period, error: int) -> list[Period]:
        """It is as if the record had resumed for each passage that was later put on it."""
        if self._hears_all:
            return []
        reach = self._reach + error
        near = bounds[0] - reach, bounds[1] + reach
        off_record = [*without(self._pauses(near), self._put_on), *within(self._kept_off, near)]
        widened = ((start - reach, end + reach) for start, end in off_record)
        return within(united([*widened, *self._outside]), bounds)

    def _pauses(self, bounds: Period) -> list[Period]:
        """One that began and ended at the same time still counts."""
        pauses = self._timeline.pauses(*bounds)
        return within(united((start, max(end, start + 1)) for start, end in pauses), bounds)


def _precedence(recording: Recording) -> tuple[bool, bool]:
    """Where recordings overlap, the greater is heard, and of equals the later."""
    return not recording.is_rough, recording.is_attached
