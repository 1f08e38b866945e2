"""How a passage came to be: its strokes and its edits, as far as a role may know them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from msgspec.structs import replace
from typing_extensions import TypedDict

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import KeyLayout
from cantosteno.lexicon.meanings import Style
from cantosteno.record.events import Change, Edited, EditKind, Event, Recovered, Stroked
from cantosteno.record.pages.wording import wording
from cantosteno.record.read.views import View
from cantosteno.record.state.history import History, UndoRecord
from cantosteno.record.tokens import ENDLESS, Token
from cantosteno.steno import Stroke

MOST_EVENTS = 2000


class TapeLine(TypedDict):
    number: int
    time: int
    author: str
    steno: str
    text: str  # what the stroke now stands for in the passage
    undone: bool
    cue: str | None


class EditLine(TypedDict):
    number: int
    time: int
    author: str
    was: str
    now: str
    kind: EditKind
    style: Style | None  # what it made a paragraph, if it made, changed or removed a heading
    is_global: bool
    undoes: int | None


def events_behind(view: View, history: History, first: int, last: int) -> range:
    """The numbers of the events from the passage's first stroke up to the next passage's.

    It leaves out recovered strokes, which are elsewhere in the log.
    """
    transcript, recovered = view.layout.transcript, history.recovered

    def live(start: int, end: int = ENDLESS) -> Iterator[Token]:
        tokens = transcript.tokens.between(start, end)
        return (t for t in tokens if t.strokes and not (recovered and t.strokes[0] in recovered))

    tokens = live(first, last + 1)
    lowest, highest = ENDLESS, 0
    for token in filter(lambda token: view.rights.off_record or not token.off_record, tokens):
        lowest, highest = min([lowest, *token.strokes]), max([highest, *token.strokes])
        if highest - lowest >= MOST_EVENTS:
            raise CantostenoError(
                f"a passage's history can cover {MOST_EVENTS:,} strokes at most",
                code="history-too-long",
                most=MOST_EVENTS,
            )
    # What was deleted beside it, or written after it and undone, belongs to it too.
    start, last = transcript.around(first, last)
    lowest = min([lowest, *(n for token in live(start, first) for n in token.strokes)])
    following = (token.strokes[0] for token in live(last + 1))
    end = min(next(following, transcript.event_count + 1), lowest + MOST_EVENTS)
    return range(lowest, max(highest + 1, end))


def with_recovered(
    view: View, history: History, events: Iterable[Event], first: int, last: int
) -> list[Event]:
    """The events behind a passage, with its recovered strokes in their places by time."""
    live = [event for event in events if not isinstance(event, Recovered)]
    tokens = view.tokens(first, last + 1)
    numbers = [n for token in tokens for n in token.strokes if n in history.recovered]
    if not numbers:
        return [*live]
    recovered = history.recovered.between(min(numbers), max(numbers) + 1)
    return sorted([*live, *islice(recovered, MOST_EVENTS)], key=lambda event: event.time)


def with_unseen_strokes(history: History, numbers: Iterable[int]) -> list[int]:
    """These strokes, and those just before each that left no token, such as a switch of mode."""
    tokens, found = history.transcript.tokens, list[int]()

    def is_unseen(record: UndoRecord) -> bool:
        return not (
            any(map(tokens.__contains__, record.added)) if record.added else record.displaced
        )

    for number in numbers:
        earlier = history.undo_records.backwards(number) if number in history.undo_records else ()
        found += [*reversed([record.stroke for record in takewhile(is_unseen, earlier)]), number]
    return [*dict.fromkeys(found)]


def tape(
    view: View, events: Iterable[Event], keys: KeyLayout, first: int = 0, last: int = -1
) -> list[TapeLine]:
    strokes = [e for e in events if isinstance(e, Stroked | Recovered) and view.rights.history]
    undone, texts = {stroke.undoes for stroke in strokes}, dict[int, str]()
    for token in view.tokens(first, last + 1):
        if token.strokes:
            texts[token.strokes[0]] = texts.get(token.strokes[0], "") + wording([token])
    return [
        TapeLine(
            number=stroke.number,
            time=stroke.time,
            author=stroke.author,
            steno=keys.notation_of(Stroke.of(stroke.keys)),
            text=texts.get(stroke.number, ""),
            undone=stroke.number in undone,
            cue=stroke.cue,
        )
        for stroke in strokes
        if view.rights.off_record or not stroke.off_record
    ]


def edits(
    view: View, history: History, first: int, last: int, strokes: Iterable[Event] = ()
) -> list[EditLine]:
    """Every change that a person or a global has made to the passage, deleted text included.

    `strokes` are the events behind it, in which a standing global may have changed new text.
    """
    if not view.rights.history:
        return []
    transcript = view.layout.transcript
    first, last = transcript.around(first, last)
    numbers = {n for i, each in transcript.edits.items() if first <= i <= last for n in each}
    made = [history.edits[number] for number in numbers]
    live = (e.following(transcript.new_ids) for e in strokes if isinstance(e, Stroked))
    changes = [*map(_before_globals, made), *_by_standing_globals(history, (*live, *made))]
    taken_off = transcript.taken_off | history.transcript.taken_off  # The history may be ahead.

    def visible(tokens: Iterable[Token]) -> list[Token]:
        within = sorted((t for t in tokens if first <= t.id <= last), key=lambda token: token.id)
        if view.rights.off_record:
            return within
        return [t for t in within if not t.off_record and t.id not in taken_off]

    lines = []
    for edit in sorted(changes, key=lambda edit: edit.number):
        was, now = visible(edit.was), visible(edit.change.added + edit.change.replaced)
        if was or now:
            lines.append(
                EditLine(
                    number=edit.number,
                    time=edit.time,
                    author=edit.author,
                    was=wording(was),
                    now=wording(now),
                    kind=edit.how or "typed",
                    style=_style_given(edit),
                    is_global=edit.how == "global",
                    undoes=edit.undoes,
                )
            )
    return lines


def _style_given(edit: Edited) -> Style | None:
    if edit.how == "heading":
        return next(token.style for token in edit.change.replaced if token.speaker is not None)
    styles = (token.style for token in edit.change.added if token.style != "speech")
    return next(styles, None)


def _before_globals(edit: Edited) -> Edited:
    """Recovered text as its strokes wrote it, since what a global did has a line of its own."""
    if edit.how != "recovered":
        return edit
    written = (t.overwritten.was if t.overwritten else t for t in edit.change.added)
    return replace(edit, change=replace(edit.change, added=tuple(filter(None, written))))


def _by_standing_globals(history: History, events: Iterable[Event]) -> Iterator[Edited]:
    """What they did to new text, as edits by whoever made each global."""
    for event in events:
        change = event.change
        if isinstance(event, Stroked) and not event.undoes:
            new = (*change.added, *change.replaced)
        else:
            new = change.added if isinstance(event, Edited) and event.how == "recovered" else ()
        written = defaultdict[int, list[Token]](list)
        for token in new:
            if token.overwritten and token.strokes[1:] != (event.number,):
                written[token.overwritten.event].append(token)
        for number, tokens in written.items():
            yield Edited(
                number=event.number,
                time=event.time,
                author=history.edits[number].author,
                how="global",
                was=tuple(t.overwritten.was for t in tokens if t.overwritten and t.overwritten.was),
                change=Change(replaced=tuple(tokens)),
            )
