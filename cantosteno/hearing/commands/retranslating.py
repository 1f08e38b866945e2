"""Translating a passage again, after a dictionary has changed."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple, Self

from msgspec.structs import replace

from cantosteno.errors import ConflictError
from cantosteno.hearing.commands.base import Context
from cantosteno.hearing.commands.editing import OnSelection
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.inserting.room import NoRoomError, placed_after
from cantosteno.hearing.replaying.differences import (
    Difference,
    differences_in,
    is_a_persons,
    runs_in,
)
from cantosteno.hearing.replaying.placing import context_before, emptied
from cantosteno.record.events import Edited, Event
from cantosteno.record.pages.wording import wording
from cantosteno.record.roles import RIGHTS, WRITERS
from cantosteno.record.tokens import NewIds, Token

_MARGIN = 64  # tokens on either side, since an outline or a suffix may run over a selection's end
_KEPT_FLAGS = ("marked", "after-gap", "untimed")


class Retranslation(NamedTuple):
    first: int
    before: str
    was: str
    now: str
    is_edited: bool  # A person has worked on it, so it stays as it is.


class Retranslate(OnSelection, frozen=True):
    """It changes only what the strokes now write otherwise, and nothing that a person has edited.

    `ticked` has the first id and the new wording of each place to change, as previewed.
    With None, it changes them all.
    """

    ROLES = WRITERS

    ticked: tuple[tuple[int, str], ...] | None = None

    def following(self, ids: NewIds) -> Self:
        ticked = self.ticked and tuple((ids[first], now) for first, now in self.ticked)
        return replace(super().following(ids), ticked=ticked)

    def plan(self, context: Context) -> Generator[None, None, list[Difference]]:
        draft = Draft(context.history.transcript)
        self.tokens(draft, context.role)
        first, last = self.selection.first, self.selection.last
        found = list[Difference]()
        for run in runs_in(context.history, context.theory, draft.around(first, last, _MARGIN)):
            is_visible = run.tokens[0].off_record <= RIGHTS[context.role].off_record
            if is_visible and self._touches(run.tokens):
                found += yield from differences_in(run, context.scratch)
        return [each for each in found if self._touches(each.old)]

    def carry_out(self, draft: Draft, context: Context) -> Event:
        chosen = [each for each in _planned(context) if not _is_edited(each, context)]
        if self.ticked is not None:
            chosen = [each for each in chosen if (each.old[0].id, _words(each.new)) in self.ticked]
        is_stale = any(draft.get(token.id) != token for each in chosen for token in each.old)
        if is_stale or (self.ticked is not None and len(chosen) != len(set(self.ticked))):
            raise ConflictError("the text has changed since the preview", code="preview-stale")
        if self.ticked == ():
            raise ConflictError("no place is ticked, so nothing changes", code="nothing-ticked")
        for each in chosen:
            with suppress(NoRoomError):  # Room is then made for all the places at once.
                _put(draft, each)
        if draft.crowded:
            raise NoRoomError
        starts = tuple(each.old[0].id for each in chosen)
        return Edited(how="retranslated", places=len(chosen), starts=starts)

    def describe(self, draft: Draft, context: Context) -> tuple[list[Retranslation], int]:
        """With how many events the hearing has. Its ids are from before any room was made."""
        places = [
            Retranslation(
                planned.old[0].id,
                _words(context_before(draft.transcript, each.old[0])),
                _words(each.old),
                _words(each.new),
                _is_edited(each, context),
            )
            for planned, each in zip(context.plan, _planned(context), strict=True)
        ]
        return places, context.seen

    def _touches(self, tokens: Sequence[Token]) -> bool:
        return tokens[0].id <= self.selection.last and self.selection.first <= tokens[-1].id


def _planned(context: Context) -> list[Difference]:
    ids = context.history.transcript.new_ids
    return [each._replace(old=[t.following(ids) for t in each.old]) for each in context.plan]


def _words(tokens: Sequence[Token]) -> str:
    return wording(tokens, "¶")


def _is_edited(difference: Difference, context: Context) -> bool:
    return any(is_a_persons(context.history, token) for token in difference.old)


def _put(draft: Draft, difference: Difference) -> None:
    """The new tokens take the old ones' ids, as far as those go."""
    old, new = difference
    kept = [flag for flag in _KEPT_FLAGS if any(flag in token.flags for token in old)]
    times = {number: token.time for token in old for number in token.strokes}
    tokens, part = list[Token](), Part(old[0].id)
    for token in new:
        flags, time = tuple(dict.fromkeys([*kept, *token.flags])), times[token.strokes[0]]
        tokens.append(replace(token, time=time, flags=flags, off_record=old[0].off_record))
    for was, now in zip_longest(old, tokens[: len(old)]):
        draft.put(replace(now, id=was.id) if now else emptied(was), part)
    for token in placed_after(draft, old[-1], tokens[len(old) :]):
        draft.put(token, part)
