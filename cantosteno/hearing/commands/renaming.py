"""Renaming a speaker. Each label is a place of its own, so no word moves across any edge."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import partial
from typing import Self

from msgspec.structs import replace

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing.checks import Author
from cantosteno.hearing.commands.base import Command, Context, range_following
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.globals import MOST_PLACES
from cantosteno.record.events import Edited, Event
from cantosteno.record.roles import EDITORS, RIGHTS, Role
from cantosteno.record.state.history import History
from cantosteno.record.state.marks import spoken_by
from cantosteno.record.tokens import ENDLESS, NewIds


class RenameSpeaker(Command, frozen=True):
    """In every paragraph that the range touches, except those written since `seen`."""

    ROLES = EDITORS

    old: str
    new: str
    first: int = 0
    last: int = ENDLESS
    seen: int = ENDLESS

    def following(self, ids: NewIds) -> Self:
        return range_following(self, ids)

    def author(self, role: Role) -> Author:
        return Author(role, self.seen)

    def places(self, context: Context) -> dict[int, Callable[[Draft], bool]]:
        transcript = context.history.transcript
        opener, ids = transcript.opener_of(self.first), transcript.marks[spoken_by(self.old)]
        start = bisect_left(ids, opener.id if opener else self.first)
        ids = ids[start : bisect_right(ids, self.last)]
        if len(ids) > MOST_PLACES:
            raise CantostenoError(
                f"a renaming can change {MOST_PLACES:,} paragraphs at most",
                code="too-many-paragraphs",
                most=MOST_PLACES,
            )
        return {each: partial(self._rename, each, context.role) for each in ids}

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if not self.new.strip() or self.new == self.old:
            raise CantostenoError("the speaker needs a new label", code="label-needed")
        if not (count := sum(context.places.values())):
            raise ConflictError("no paragraph there has that speaker", code="speaker-not-there")
        return Edited(how="renamed", places=count)

    def _rename(self, token_id: int, role: Role, draft: Draft) -> bool:
        token = draft.get(token_id)
        if not token or min(token.strokes, default=0) > self.seen:
            return False
        is_allowed = RIGHTS[role].off_record or not token.off_record
        return is_allowed and _relabel(token_id, self.old, self.new, draft)


def is_renaming(edit: Edited, history: History) -> bool:
    """Whether it renamed a speaker, or undid or redid that."""
    while edit.undoes:
        edit = history.edits[edit.undoes]
    return edit.how == "renamed"


def places_to_undo(edit: Edited) -> dict[int, Callable[[Draft], bool]]:
    """Only the labels go back. The words beside them may have been corrected since."""
    pairs = zip(edit.was, edit.change.replaced, strict=True)
    return {now.id: partial(_relabel, now.id, now.speaker, was.speaker) for was, now in pairs}


def _relabel(token_id: int, old: str | None, new: str | None, draft: Draft) -> bool:
    token = draft.get(token_id)
    if not token or token.speaker != old:
        return False
    draft.put(replace(token, speaker=new), Part(token_id))
    return True
