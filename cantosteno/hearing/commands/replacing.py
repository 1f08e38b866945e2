"""Making a global, and undoing any edit."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, takewhile

from msgspec.structs import replace

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import globals as rules
from cantosteno.hearing.checks import Author, crosses_an_edge
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.draft import Draft, Part
from cantosteno.record.events import ENDLESS, Edited, Event, Token
from cantosteno.record.roles import EDITORS, RIGHTS, Role

_MOST_UNSEEN = 2000  # tokens written since a preview, or about ten minutes' speech


class ApplyGlobal(Command, frozen=True):
    """It is one edit, so one undo takes it all back."""

    ROLES = EDITORS

    find: str
    replacement: str
    by_sound: bool
    places: tuple[int, ...]  # the id at which each starts
    seen: int = ENDLESS
    onward: bool = True  # Whatever is written after `seen` is changed too.

    def author(self, role: Role) -> Author:
        return Author(role, self.seen)

    def carry_out(self, draft: Draft, context: Context) -> Event:
        model, number = context.domains.model, context.history.event_count + 1
        rule = rules.rule_for(self.find, self.replacement, self.by_sound, model.readings)
        firsts, reached = sorted(set(self.places)), 0
        if len(firsts) > rules.MOST_PLACES:
            raise CantostenoError(f"a global can change {rules.MOST_PLACES:,} places at most")
        if not (firsts or self.onward):
            raise CantostenoError("no place is ticked, so there is nothing to change")
        for first in firsts:
            place = rules.place_at(rule, draft, first)
            is_hidden = place and place[0].off_record and not RIGHTS[context.role].off_record
            if not place or is_hidden or first <= reached:
                raise ConflictError("the text has changed since the global's preview")
            rules.write(number, rule, draft, place, Part(first))
            reached = place[-1].id
        if self.onward:
            tokens = self._since_the_preview(draft)
            rules.offer(
                number, rule, model, draft, tokens, lambda place: self._is_unseen(place[-1])
            )
        written = (new for _, _, new in draft.changed() if new and new.overwritten)
        changed = {t.overwritten.first for t in _visible(written, context.role) if t.overwritten}
        return Edited(how="global", rule=rule if self.onward else None, places=len(changed))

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
    """An edit is undone whole or not at all. A global's places are undone each for itself."""

    ROLES = EDITORS

    event: int

    def author(self, role: Role) -> Author:
        return Author(role, may_clear_gaps=True)

    def carry_out(self, draft: Draft, context: Context) -> Event:
        history = context.history
        if not (edit := history.edits.get(self.event)):
            raise CantostenoError(f"event {self.event} is not an edit")
        if number := edit.resumes or (edit.number if edit.how == "global" else 0):
            return replace(_undo_global(history.edits[number], draft, context), undoes=self.event)
        if edit.stops and (stopped := history.edits[edit.stops]).how == "global":
            return replace(_redo_global(stopped, edit, draft, context), undoes=self.event)
        results = (*edit.change.added, *edit.change.replaced)
        if not (results and _stands(results, edit, draft)):
            raise ConflictError("that edit's text has been changed again, so it cannot be undone")
        _restore(results, {token.id: token for token in edit.was}, draft, Part())
        return Edited(how="undo", undoes=self.event)


def _undo_global(made: Edited, draft: Draft, context: Context) -> Edited:
    """Wherever it wrote, then or since. A place that a person has been at since is left whole."""
    if made.number in context.history.undone_globals:
        raise ConflictError("that global has been undone already")
    tokens = map(draft.transcript.tokens.__getitem__, draft.transcript.marks[made.number])
    places = {token.overwritten.first: token for token in tokens if token.overwritten}
    done, left = list[Token](), list[Token]()
    for first, token in places.items():
        assert token.overwritten
        is_done = rules.take_back(draft, token.overwritten, _part_at(first, made, token))
        (done if is_done else left).append(token)
    if not (done or made.rule):
        raise ConflictError("that edit's text has been changed again, so it cannot be undone")
    counts = (len(_visible(each, context.role)) for each in (done, left))
    return Edited(how="undo", stops=made.number, places=next(counts), places_left=next(counts))


def _redo_global(made: Edited, undo: Edited, draft: Draft, context: Context) -> Edited:
    if made.number not in context.history.undone_globals:
        raise ConflictError("that global is in force already")
    places, was = defaultdict[int, list[Token]](list), {token.id: token for token in undo.was}
    for token in undo.change.replaced:
        named = was[token.id].overwritten
        places[named.first if named else token.id].append(token)
    done, left = list[Token](), list[Token]()
    for first, tokens in places.items():
        is_done = _stands(tokens, undo, draft) and not crosses_an_edge(draft, tokens)
        if is_done:
            _restore(tokens, was, draft, _part_at(first, made, tokens[0]))
        (done if is_done else left).append(tokens[0])
    counts = (len(_visible(each, context.role)) for each in (done, left))
    return Edited(
        how="undo",
        rule=made.rule,
        resumes=made.number,
        places=next(counts),
        places_left=next(counts),
    )


def _part_at(first: int, made: Edited, token: Token) -> Part:
    """What a standing global wrote off the record is undone with it, though no editor sees it."""
    ticked = (each.id for each in made.was)
    return Part(first, is_automatic=token.off_record and first not in ticked)


def _stands(results: Sequence[Token], edit: Edited, draft: Draft) -> bool:
    """Whether these are still as the edit left them, with nothing typed in among them since."""
    transcript, ids = draft.transcript, {token.id for token in results}
    among = transcript.tokens.between(min(ids), max(ids))
    return all(transcript.tokens.get(token.id) == token for token in results) and not any(
        token.id not in ids
        and not token.strokes
        and token.text
        and transcript.last_changed(token) > edit.number
        for token in among
    )


def _restore(results: Sequence[Token], was: Mapping[int, Token], draft: Draft, part: Part) -> None:
    for token in results:
        draft.put(was.get(token.id) or replace(token, text=""), part)


def _visible(tokens: Iterable[Token], role: Role) -> list[Token]:
    return [token for token in tokens if RIGHTS[role].off_record or not token.off_record]
