"""A hearing's recordings, folded from its events. A piece adds nothing to its size."""

import copy
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from cantosteno.record import events
from cantosteno.record.events import NO_HOLD, Event
from cantosteno.record.state.packing import Packed
from cantosteno.record.tokens import ENDLESS, Token

USUAL_LAG_MS = 1500
_CLOCK_TOLERANCE_MS = 2000
_LONGEST_PAUSE_MS = 5000  # within a passage that has been put on the record

Period = tuple[int, int]  # from one time up to another, in milliseconds


class Alignment(NamedTuple):
    """Relates a position in a recording, in milliseconds from its start, to the hearing's time."""

    start: int
    rate: float = 1.0  # the hearing's milliseconds in one of the recording's

    def time_at(self, position: float) -> float:
        return self.start + position * self.rate

    def position_at(self, time: float) -> float:
        return (time - self.start) / self.rate


class Recording(NamedTuple):
    """One file of unbroken sound."""

    name: str
    alignment: Alignment
    length: int  # in milliseconds
    size: int  # in bytes
    pieces: int = 0  # An attached file has none.
    label: str = ""
    # How it has been lined up since the reporter last did so, besides how it is now.
    earlier: tuple[Alignment, ...] = ()
    is_rough: bool = False  # Its start was only read from a clock, and nobody has lined it up.
    is_vouched_for: bool = True  # Its start was exact, or the reporter has confirmed its place.

    @property
    def is_attached(self) -> bool:
        return not self.pieces

    @property
    def period(self) -> Period:
        return self.alignment.start, round(self.alignment.time_at(self.length))


class AudioState:
    def __init__(self) -> None:
        self.recordings: dict[str, Recording] = {}  # by name, the oldest first
        self.switched_on: list[Period] = []  # when recording was meant to be going on
        self.lag = USUAL_LAG_MS  # how far the reporter writes behind the speaker
        self.widening = USUAL_LAG_MS  # of each time off the record, at both ends
        self.changed_by = 0  # the last event that a page must hear of
        # Where the text and the hearing's states disagree, by the tokens' ids.
        self.put_on_record: dict[int, Period] = {}  # since the token before it in its passage
        self.left_off_record: dict[int, int] = {}  # its time
        self.in_doubt: dict[int, int] = {}  # the end of each period that may be off the record
        self.gaps: dict[int, Period] = {}  # from the stroke before each to the one after, by its id
        self.gaps_in_doubt = frozenset[int]()  # those that may hide a time off the record
        self._gaps_unended = frozenset[int]()
        self._gaps_held = frozenset[int]()  # those that the present hold is about
        self._gone_on_from: dict[int, frozenset[int]] = {}  # by the stroke, in case it is undone
        self.last_struck = 0  # the time of the latest stroke or change of state
        self.last_piece_ends = 0
        self.span: Period = (ENDLESS, 0)  # from the earliest event's time to the latest's
        self._last_recorded = self._last_resumed = self._last_directed = 0

    def copy(self) -> "AudioState":
        twin = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, dict | list):
                setattr(twin, name, value.copy())
        return twin

    @property
    def is_on(self) -> bool:
        return bool(self.switched_on) and self.switched_on[-1][1] == ENDLESS

    def apply(self, event: Event, tokens: Packed[Token]) -> None:
        """`tokens` are as they were before the event."""
        self._note_times(event)
        self._note_text(event)
        self._note_gaps(event, tokens)
        if isinstance(event, events.AudioPieceStored):
            self._add_piece(event)
        elif isinstance(event, events.AudioEvent):
            self._change(event)
            self.changed_by = event.number

    def _add_piece(self, piece: events.AudioPieceStored) -> None:
        name = piece.recording
        self.last_piece_ends = max(self.last_piece_ends, piece.start + piece.length)
        so_far = self.recordings.get(name) or Recording(name, Alignment(piece.start), 0, 0)
        self.recordings[name] = so_far._replace(
            length=so_far.length + piece.length,
            size=piece.offset + piece.size,
            pieces=so_far.pieces + 1,
        )

    def _change(self, event: events.AudioEvent) -> None:
        match event:
            case events.AudioSwitched(is_on=True) if not self.is_on:
                self.switched_on.append((event.time, ENDLESS))
            case events.AudioSwitched(is_on=False) if self.is_on:
                self.switched_on[-1] = self.switched_on[-1][0], event.time
            case events.AudioAttached(recording=name):
                file = Recording(name, Alignment(event.start), event.length, event.size)
                self.recordings[name] = file._replace(
                    label=event.label, is_rough=event.is_rough, is_vouched_for=not event.is_rough
                )
            case events.AudioAligned(recording=name):
                old, new = self.recordings[name], Alignment(event.start, event.rate)
                tried = () if event.is_confirmed else (*old.earlier, old.alignment)
                earlier = tuple(each for each in dict.fromkeys(tried) if each != new)
                self.recordings[name] = old._replace(
                    alignment=new,
                    earlier=earlier,
                    is_rough=False,
                    is_vouched_for=old.is_vouched_for or event.is_confirmed,
                )
            case events.AudioLagSet():
                self.lag, self.widening = event.lag, event.widening
            case events.AudioDeleted(recording=""):
                self.recordings, self.switched_on = {}, []
            case events.AudioDeleted():
                del self.recordings[event.recording]

    def _note_times(self, event: Event) -> None:
        if isinstance(event, events.Directed) and not event.origin:
            return  # A new day, which has the time of the stroke that follows it.
        recorded, state = event.arrived or event.time, event.change.state
        self.span = min(self.span[0], event.time or ENDLESS), max(self.span[1], recorded)
        if self.recordings and recorded < self._last_recorded - _CLOCK_TOLERANCE_MS:
            self._doubt(recorded, self._last_recorded)  # The clock has been set back.
        self._last_recorded = recorded
        is_stroke = isinstance(event, events.Stroked)
        if state or event.change.past_state:
            self._last_directed = event.time
        # A backlog with no times of its own shares one, so a pause in it could lie anywhere.
        is_shared = is_stroke and event.time == self.last_struck == self._last_directed
        if is_shared and event.time < recorded - _CLOCK_TOLERANCE_MS:
            self._doubt(event.time, recorded)
        if is_stroke or state:
            self.last_struck = max(self.last_struck, event.time)
        if state == "sitting":
            self._last_resumed = event.time
        elif state and isinstance(event, events.Stroked) and event.undoes:
            self._doubt(*sorted((self._last_resumed, event.time)))  # Resuming was a mistake.

    def _doubt(self, start: int, end: int) -> None:
        self.in_doubt[start] = max(end, self.in_doubt.get(start, end))

    def _note_text(self, event: Event) -> None:
        change = event.change
        for token in change.added:
            if token.off_record and "untimed" in token.flags:
                self.left_off_record[token.id] = token.time
        for token_id in change.retracted:
            self.put_on_record.pop(token_id, None)
        if isinstance(event, events.Edited):
            self._note_moves(zip(event.was, change.replaced, strict=True))
            for pause in event.pauses:
                self._doubt(*pause)

    def _note_gaps(self, event: Event, tokens: Packed[Token]) -> None:
        """The stroke that left the record may be among those lost, and only the reporter knows."""
        change, before = event.change, (self.gaps_in_doubt, self._gaps_unended)
        match event:
            case events.Interrupted():  # With no mark of its own, it runs on into the last one.
                for gap in _gaps_among(change.added or islice(tokens.backwards(), 1)):
                    start, _ = self.gaps.get(gap, (min(self.last_struck, event.time), 0))
                    self.gaps[gap] = start, ENDLESS
                    self._gaps_unended |= {gap}
                    self._doubt_gaps(frozenset([gap]))
            case events.Edited():
                was, now = _gaps_among(event.was), _gaps_among(change.replaced)
                self._doubt_gaps(now - was)
                self._gaps_held -= was - now
                is_proved = event.how == "gap-checked" and not event.request  # by its source
                if event.vouches_for_gaps or is_proved:
                    self.gaps_in_doubt -= was - now
            case events.AudioFreed():
                self.gaps_in_doubt -= {event.gap}
            case events.Decided(vouches_for_gaps=True):
                self.gaps_in_doubt -= self._gaps_held
            case events.Stroked():
                self._end_gaps(event.time)
                if event.undoes:
                    self._doubt_gaps(self._gone_on_from.pop(event.undoes, frozenset()))
                elif event.vouches_for_gaps and self._gaps_held:
                    self._gone_on_from[event.number] = self._gaps_held
                    self.gaps_in_doubt -= self._gaps_held
        if change.hold == NO_HOLD:
            self._gaps_held = frozenset()
        if self.recordings and (self.gaps_in_doubt, self._gaps_unended) != before:
            self.changed_by = event.number

    def _doubt_gaps(self, gaps: frozenset[int]) -> None:
        self.gaps_in_doubt |= gaps
        self._gaps_held |= gaps

    def _end_gaps(self, time: int) -> None:
        """A stroke with no time of its own has that of the one before it, and so ends none."""
        for gap in self._gaps_unended:
            if (start := self.gaps[gap][0]) < time:
                self.gaps[gap] = start, time
                self._gaps_unended -= {gap}

    def _note_moves(self, pairs: Iterable[tuple[Token, Token]]) -> None:
        before = 0
        for old, new in pairs:
            if new.off_record > old.off_record:
                self.put_on_record.pop(new.id, None)
                self.left_off_record[new.id] = new.time
            elif new.off_record < old.off_record:
                self.left_off_record.pop(new.id, None)
                time = 0 if "untimed" in old.flags else new.time  # A guess frees no sound.
                if 0 < time - before <= _LONGEST_PAUSE_MS:
                    self.put_on_record[new.id] = before, time
                before = time


def _gaps_among(tokens: Iterable[Token]) -> frozenset[int]:
    return frozenset(token.id for token in tokens if token.kind == "gap")
