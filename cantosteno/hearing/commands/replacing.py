"""Making a global, and undoing any edit."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice, takewhile
from typing import Self

from msgspec.structs import replace

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import globals as rules
from cantosteno.hearing import holds
from cantosteno.hearing.checks import Author, crosses_an_edge
from cantosteno.hearing.commands import renaming
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.replaying.placing import emptied
from cantosteno.hearing.revisions import flagged
from cantosteno.hearing.tail import Privacy
from cantosteno.record.events import Edited, Event, Rule
from cantosteno.record.roles import EDITORS, RIGHTS, Role
from cantosteno.record.state.history import History, Standing, places_among
from cantosteno.record.state.restrictions import STRICTNESS
from cantosteno.record.state.transcript import Transcript, is_written
from cantosteno.record.tokens import ENDLESS, NewIds, Token, with_insertions

_CHANGED_AGAIN = "that edit's text has been changed again, so it cannot be undone"
_MOST_UNSEEN = 2000  # tokens written since a preview, or about ten minutes' speech


class ApplyGlobal(Command, frozen=True):
    """It is one edit, so one undo takes it all back."""

    ROLES = EDITORS

    find: str
    replacement: str
    by_sound: bool
    ticked: tuple[int, ...]  # the id at which each place starts
    seen: int = ENDLESS
    onward: bool = True  # Whatever is written after `seen` is changed too.

    def following(self, ids: NewIds) -> Self:
        return replace(self, ticked=tuple(ids[first] for first in self.ticked))

    def author(self, role: Role) -> Author:
        return Author(role, self.seen)

    def places(self, context: Context) -> dict[int, Callable[[Draft], bool]]:
        if len(self.ticked) > rules.MOST_PLACES:
            raise CantostenoError(
                f"a global can change {rules.MOST_PLACES:,} places at most",
                code="too-many-places",
                most=rules.MOST_PLACES,
            )
        change = partial(self._change, self._rule(context), context.role)
        return {first: partial(change, first) for first in sorted(self.ticked)}

    def carry_out(self, draft: Draft, context: Context) -> Event:
        if not (self.ticked or self.onward):
            raise CantostenoError(
                "no place is ticked, so there is nothing to change", code="nothing-ticked"
            )
        if not self.onward:
            return Edited(how="global", places=len(context.places))
        reach = _reach_of(draft, context.places)
        rule = replace(self._rule(context), secrecy=reach.sealing, off_record=reach.off_record)
        ticked = places_among((new for _, _, new in draft.changed() if new), 0)
        standing = Standing(context.history.event_count + 1, rule, self.seen, ticked)
        rules.offer(standing, context.domains.model, draft, self._since_the_preview(draft))
        written = _visible((new for _, _, new in draft.changed() if new), context.role)
        unseen = {token.overwritten.first for token in written if token.overwritten}
        return Edited(how="global", rule=rule, places=len(unseen.union(context.places)))

    def _rule(self, context: Context) -> Rule:
        readings = context.domains.model.readings
        return rules.rule_for(self.find, self.replacement, self.by_sound, readings)

    def _change(self, rule: Rule, role: Role, first: int, draft: Draft) -> bool:
        place = rules.place_at(rule, draft, first)
        if not place or (place[0].off_record and not RIGHTS[role].off_record):
            raise ConflictError(
                "the text has changed since the global's preview", code="preview-stale"
            )
        if crosses_an_edge(draft, place):
            raise ConflictError(
                "a place crosses the edge of a seal, of the record or of a day", code="crosses-edge"
            )
        rules.write(0, rule, draft, place, Part(first))  # It gets its number as it is recorded.
        return True

    def _is_unseen(self, token: Token) -> bool:
        return min(token.strokes, default=0) > self.seen

    def _since_the_preview(self, draft: Draft) -> list[Token]:
        newest = islice(draft.transcript.tokens.backwards(), _MOST_UNSEEN)
        unseen = list(takewhile(lambda t: self._is_unseen(t) or not t.strokes, newest))
        if not unseen:
            return []
        start = [*draft.transcript.before(unseen[-1].id, rules.LONGEST_FIND), unseen[-1]][0]
        return draft.between(start.id, draft.next_id)


class UndoEdit(Command, frozen=True):
    """An edit is undone whole or not at all. A global or a renaming goes place by place."""

    ROLES = EDITORS

    event: int

    def author(self, role: Role) -> Author:
        return Author(role, may_clear_gaps=True)

    def undone_globals(self, history: History) -> set[int]:
        _, made = self._edit_and_global(history)
        return history.undone_globals ^ {made.number} if made else history.undone_globals

    def places(self, context: Context) -> dict[int, Callable[[Draft], bool]]:
        """Undoing a global goes wherever it wrote, then or since."""
        edit, made = self._edit_and_global(context.history)
        if not made:
            is_renaming = renaming.is_renaming(edit, context.history)
            return renaming.places_to_undo(edit) if is_renaming else {}
        is_undone, transcript = (
            made.number in context.history.undone_globals,
            context.history.transcript,
        )
        if is_undone != bool(edit.stops):
            raise ConflictError(
                f"that global {'has been undone' if is_undone else 'is in force'} already",
                code="done-already",
            )
        if not edit.stops:
            tokens = map(transcript.tokens.__getitem__, transcript.marks[made.number])
            return {
                named.first: partial(
                    rules.take_back, named=named, part=_part_at(named.first, made, token)
                )
                for token in tokens
                if (named := token.overwritten)
            }
        places, was = defaultdict[int, list[Token]](list), {token.id: token for token in edit.was}
        for token in edit.change.replaced:
            named = was[token.id].overwritten
            places[named.first if named else token.id].append(token)
        barred = _out_of_reach(made, places, transcript)
        return {
            first: (lambda _: False)
            if first in barred
            else partial(
                _redo, tokens, was, edit, context.history, _part_at(first, made, tokens[0])
            )
            for first, tokens in places.items()
        }

    def carry_out(self, draft: Draft, context: Context) -> Event:
        edit, made = self._edit_and_global(context.history)
        if not (made or context.places):
            _undo_whole(edit, draft, context.history)
            return Edited(how="undo", undoes=self.event)
        if not (any(context.places.values()) or (made and made.rule)):
            raise ConflictError(_CHANGED_AGAIN, code="changed-again")
        firsts = _visible(filter(None, map(draft.get, context.places)), context.role)
        done = sum(context.places[token.id] for token in firsts)
        undo = Edited(how="undo", undoes=self.event, places=done, places_left=len(firsts) - done)
        if not made:
            return undo
        if edit.stops:
            return replace(undo, rule=made.rule, resumes=made.number)
        return replace(undo, stops=made.number)

    def _edit_and_global(self, history: History) -> tuple[Edited, Edited | None]:
        """The edit to undo, and the global that it made, undid or brought back, if any."""
        if not (edit := history.edits.get(self.event)):
            raise CantostenoError(f"event {self.event} is not an edit", code="not-an-edit")
        made = history.edits[edit.resumes or edit.stops or edit.number]
        return edit, made if made.how == "global" else None


def _first_in_chain(edit: Edited, history: History) -> Edited:
    """The edit that a run of undos began with."""
    while edit.undoes:
        edit = history.edits[edit.undoes]
    return edit


def _undo_whole(edit: Edited, draft: Draft, history: History) -> None:
    original, undone = _first_in_chain(edit, history), history.undone_globals
    results = (*edit.change.added, *edit.change.replaced)
    if edit.how == "on-the-record":  # Whatever has been typed there since leaves the record too.
        for rescued in results:
            for token in draft.between(rescued.id, with_insertions(rescued.id)):
                was_untimed = any("untimed" in t.flags for t in edit.was[:1])
                if not token.off_record:
                    draft.put(
                        replace(
                            flagged(token, "untimed") if was_untimed else token, off_record=True
                        )
                    )
        if not draft.last_changed:
            raise ConflictError("that text is off the record already", code="done-already")
        return
    # A global may have written some of them, and have been undone since.
    expected = [
        token if draft.get(token.id) == token else rules.without_undone(token, undone)
        for token in results
    ]
    if not (results and _stands(expected, edit, history)):
        raise ConflictError(_CHANGED_AGAIN, code="changed-again")
    was = {token.id: token for token in edit.was}
    # Gaps and recovered words come and go in their own places, so nothing moves over an edge.
    is_of_gaps = original.how in ("gap-checked", "recovered")
    for token in results:
        part = Part(token.id if is_of_gaps else bisect_right(original.starts, token.id))
        _restore([token], was, draft, part)
    if is_of_gaps and edit.change.hold:  # It had ended a wait.
        for gap in (token for token in edit.was if token.kind == "gap"):
            holds.after_gap(draft, gap, first=with_insertions(gap.id) + 1)
    if original.how == "gap-checked":
        for gap in (token for token in results if token.kind == "gap"):
            holds.gap_checked(draft, gap.id)


def _redo(
    tokens: list[Token],
    was: Mapping[int, Token],
    undo: Edited,
    history: History,
    part: Part,
    draft: Draft,
) -> bool:
    is_possible = _stands(tokens, undo, history) and not crosses_an_edge(draft, tokens)
    if is_possible:
        _restore(tokens, was, draft, part)
    return is_possible


def _out_of_reach(
    made: Edited, places: Mapping[int, Sequence[Token]], transcript: Transcript
) -> set[int]:
    """The places that a global went on to change, and that are now too open for it."""
    if not made.rule:
        return set()
    written = (*made.change.replaced, *made.change.added)
    standing = Standing.of(made, made.rule, 0)
    return {
        first
        for first in places.keys() - {token.id for token in written}
        if not Privacy.within(transcript, places[first][0]).may_use_global(transcript, standing)
    }


def _reach_of(draft: Draft, firsts: Iterable[int]) -> Privacy:
    """A global that was made only for hidden text stands only for text that is hidden as well.

    One with no place may hold words that were heard under the running seal.
    """
    places = {Privacy.of(draft, token) for token in filter(None, map(draft.get, firsts))}
    on_record = [each for each in places if not each.off_record]
    return min(
        on_record or places,
        key=lambda each: STRICTNESS.index(each.sealing),
        default=Privacy(draft.sealing),
    )


def _part_at(first: int, made: Edited, token: Token) -> Part:
    """What a standing global wrote off the record is undone with it, though no editor sees it."""
    ticked = (each.id for each in made.was)
    return Part(first, is_automatic=token.off_record and first not in ticked)


def _stands(results: Sequence[Token], edit: Edited, history: History) -> bool:
    """Whether these are still as the edit left them, with nothing typed in or onto them since."""
    transcript, ids = history.transcript, {token.id for token in results}
    among = transcript.tokens.between(min(ids), max(ids) + 1)
    after = takewhile(
        lambda token: not token.strokes,
        transcript.tokens.between(max(ids) + 1, with_insertions(max(ids))),
    )
    return all(transcript.tokens.get(token.id) == token for token in results) and not any(
        token.id not in ids
        and not token.strokes
        and token.text
        and token.text != _text_after(edit, token, history)
        for token in (*among, *islice(filter(is_written, after), 1))
    )


def _text_after(edit: Edited, token: Token, history: History) -> str:
    """What the token read when the edit was done. Later edits may have cancelled each other out."""
    for number in history.transcript.edits.get(token.id, ()):
        if number > edit.number:
            return next((old.text for old in history.edits[number].was if old.id == token.id), "")
    return token.text if history.transcript.last_changed(token) <= edit.number else ""


def _restore(results: Sequence[Token], was: Mapping[int, Token], draft: Draft, part: Part) -> None:
    for token in results:
        draft.put(was.get(token.id) or emptied(token), part)


def _visible(tokens: Iterable[Token], role: Role) -> list[Token]:
    return [token for token in tokens if RIGHTS[role].off_record or not token.off_record]
