"""How a passage came to be: its strokes and its edits, as far as a role may know them."""

from collections.abc import Iterable

from typing_extensions import TypedDict

from cantosteno.errors import CantostenoError
from cantosteno.lexicon.layout import Layout
from cantosteno.record.contents import wording
from cantosteno.record.events import ENDLESS, Event, Stroked
from cantosteno.record.history import History
from cantosteno.record.views import View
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
    is_global: bool
    undoes: int | None


def events_behind(view: View, first: int, last: int) -> range:
    """The numbers of the events from the passage's first stroke to its last."""
    tokens = view.layout.transcript.tokens.between(first, last + 1)
    lowest, highest = ENDLESS, 0
    for token in filter(lambda token: view.rights.off_record or not token.off_record, tokens):
        lowest, highest = min([lowest, *token.strokes]), max([highest, *token.strokes])
        if highest - lowest >= MOST_EVENTS:
            raise CantostenoError(f"a passage's history can cover {MOST_EVENTS:,} strokes at most")
    return range(lowest, highest + 1)


def tape(
    view: View, events: Iterable[Event], keys: Layout, first: int = 0, last: int = -1
) -> list[TapeLine]:
    strokes = [event for event in events if isinstance(event, Stroked) and view.rights.history]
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


def edits(view: View, history: History, first: int, last: int) -> list[EditLine]:
    """Those of text that has since been undone are among them."""
    transcript = view.layout.transcript
    first, last = transcript.around(first, last)
    numbers = {n for i, each in transcript.edits.items() if first <= i <= last for n in each}
    lines = []
    for edit in map(history.edits.__getitem__, sorted(numbers) if view.rights.history else ()):
        was, now = (
            [
                t
                for t in tokens
                if first <= t.id <= last and (view.rights.off_record or not t.off_record)
            ]
            for tokens in (
                edit.was,
                sorted(edit.change.added + edit.change.replaced, key=lambda t: t.id),
            )
        )
        if was or now:
            lines.append(
                EditLine(
                    number=edit.number,
                    time=edit.time,
                    author=edit.author,
                    was=wording(was),
                    now=wording(now),
                    is_global=edit.rule is not None,
                    undoes=edit.undoes,
                )
            )
    return lines
