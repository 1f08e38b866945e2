"""Works out a command's change. A long one goes a place at a time, so that strokes can go on."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from cantosteno.errors import CantostenoError
from cantosteno.hearing.checks import check
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.globals import drop_undone
from cantosteno.hearing.inserting.moving import moves_for
from cantosteno.hearing.inserting.room import NoRoomError
from cantosteno.record.events import Event, Move
from cantosteno.record.tokens import ENDLESS

_MOST_ROUNDS = 3  # of making room. Text that gets its room may then want more beside it.


class Attempt(NamedTuple):
    """A change that has passed its check, and is not yet recorded."""

    moves: list[Move]  # They make room for it, and are to be recorded first.
    event: Event
    draft: Draft
    context: Context


class Preparation:
    """Iterate over it to do the work early. It changes nothing, and `attempt` does what is left."""

    def __init__(self, command: Command, context: Context) -> None:
        self._command, self._context = command, context
        self._planned = list[object]()
        self._ready = dict[int, tuple[Draft, bool]]()  # with whether the place could be changed
        self._valid_below = ENDLESS

    def __iter__(self) -> Iterator[int]:
        """Yields the first id of each place. Any refusal is left for `attempt` to give."""
        with suppress(CantostenoError):
            yield from (0 for _ in self._make_plan())
            for first, change in self._current(self._context).places(self._context).items():
                self._ready[first] = self._place(change, self._context)
                yield first

    def note_change(self, token_id: int) -> None:
        """What was worked out from this id on must be worked out again."""
        self._valid_below = min(self._valid_below, token_id)

    def attempt(self, context: Context) -> Attempt:
        """Where ids are too few, it makes room in a copy of the history, and tries again there."""
        deque(self._make_plan(), maxlen=0)
        context, moves = context._replace(plan=self._planned[0]), list[Move]()
        for rounds in range(_MOST_ROUNDS + 1):
            draft, done = Draft(context.history.transcript), None
            with suppress(NoRoomError):
                done = self._carry_out(draft, context)
            more: list[Move] = [
                *draft.edges_in_the_way,
                *moves_for(draft.transcript, draft.crowded),
            ]
            if not more or rounds == _MOST_ROUNDS:
                break
            moves += more
            context = context._replace(history=context.history.after(more))
            self.note_change(0)
        if not done:
            raise NoRoomError
        return Attempt(moves, done[0], draft, done[1])

    def _carry_out(self, draft: Draft, context: Context) -> tuple[Event, Context]:
        command, places = self._current(context), dict[int, bool]()
        for first, change in command.places(context).items():
            ready = self._ready.get(first)
            is_valid = ready and max(first, ready[0].last_changed) < self._valid_below
            part, places[first] = ready if ready and is_valid else self._place(change, context)
            draft.take_in(part, context.history.event_count + 1)
        event = command.carry_out(draft, context := context._replace(places=places))
        self._check(draft, context)
        return event, context

    def _make_plan(self) -> Iterator[None]:
        if not self._planned:
            self._planned.append((yield from self._current(self._context).plan(self._context)))

    def _current(self, context: Context) -> Command:
        return self._command.following(context.history.transcript.new_ids)

    def _place(self, change: Callable[[Draft], bool], context: Context) -> tuple[Draft, bool]:
        is_changed = change(draft := Draft(context.history.transcript))
        self._check(draft, context)
        return draft, is_changed

    def _check(self, draft: Draft, context: Context) -> None:
        drop_undone(draft, self._command.undone_globals(context.history))
        check(draft, self._command.author(context.role))
