"""One hearing. Each method returns events, which the caller must sync before showing anything."""

import logging
import traceback
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.glossary import Glossary
from cantosteno.errors import CantostenoError
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.lessons import learn_everything, learn_from_changes
from cantosteno.hearing.revisions import chosen
from cantosteno.hearing.translator import Translator
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record import events
from cantosteno.record.events import Change, Event, Origin, Settings, Token
from cantosteno.record.history import History
from cantosteno.steno import Bookmark, Gap, GapCause, Stroke

logger = logging.getLogger(__name__)

_SERVER = "server"


class Action(NamedTuple):
    """Who did something, when, and for which hearing."""

    hearing: str
    origin: Origin
    author: str
    time: int


class Hearing:
    """Constructing one opens it, and `opening` holds the events which record that.

    `name` and `theory` are for a new hearing. One with a history keeps its own.
    """

    def __init__(
        self,
        history: History,
        domains: Domains,
        *,
        name: str,
        theory: Theory,
        settings: Settings,
        time: int,
        style: HouseStyle | None = None,
    ) -> None:
        self.history = history
        self.transcript = history.transcript
        self._glossary = Glossary(domains.model)
        self._glossary.teach_names(settings.names)
        learn_everything(self._glossary, self.transcript)

        self.opening: list[Event] = []
        if not history.event_count:
            self.opening += self._record(events.Created, time, hearing=name, theory=theory.source)
        elif history.theory != theory.source:
            theory = Theory(history.theory, "the hearing's recorded theory")
            logger.warning("The hearing keeps the theory that it began with, %s", theory.title)
        if history.is_running:
            change = _with_gap(Draft(self.transcript), "restart", time)
            self.opening += self._record(events.Interrupted, time, cause="restart", change=change)
        # Starting again goes back to the configured domain only if the configuration changed.
        change = Change(domain="" if settings.domain != self.transcript.settings.domain else None)
        self.opening += self._record(
            events.Opened, time, settings=settings, model=domains.model.id, change=change
        )
        self.theory = theory
        self._translator = Translator(history, theory, domains, self._glossary, style)

    def use_dictionaries(self, stack: Stack) -> None:
        self._translator.outlines.stack = stack

    def receive(
        self, action: Action, signal: Stroke | Gap | None, bookmark: Bookmark | None = None
    ) -> list[Event]:
        """Take what a writer sent. With no signal, only its bookmark has moved."""
        if self._is_repeat(action):
            return []
        known = self.history.bookmarks.get(action.origin.source)
        if bookmark and known and bookmark.file == known.file and bookmark.offset <= known.offset:
            signal = bookmark = None  # An agent restored from a backup has read it a second time.
        record = partial(self._record, time=action.time, action=action, bookmark=bookmark)
        if isinstance(signal, Stroke):
            record = partial(record, events.Stroked, keys=tuple(sorted(signal.keys)))
            return self._record_stroke(record, signal, action.time)
        if signal is None or (signal.cause == "joined" and not self.transcript.tokens):
            return record(events.Noted)
        if self.history.is_closed:  # Unplugging the writer afterwards is no gap in the testimony.
            return record(events.Interrupted, cause=signal.cause)
        change = _with_gap(self._settled_draft(), signal.cause, action.time)
        return record(events.Interrupted, cause=signal.cause, change=change)

    def settle(self, time: int) -> list[Event]:
        """Call when the writer has been idle for a few seconds."""
        change = self._settled_draft().change()
        return (
            [] if change == events.NO_CHANGE else self._record(events.Settled, time, change=change)
        )

    def edit(self, action: Action, token_ids: Sequence[int], text: str) -> list[Event]:
        """Type over tokens: a character each if the lengths agree, or else all in the first."""
        if self._is_repeat(action):
            return []
        self._require(token_ids)
        if any(self.transcript.tokens[token_id].kind == "gap" for token_id in token_ids):
            raise CantostenoError("a gap in the record cannot be typed over")
        pieces = list(text) if len(text) == len(token_ids) else [text] + [""] * (len(token_ids) - 1)
        draft = self._settled_draft()
        for token_id, piece in zip(sorted(token_ids), pieces, strict=True):
            draft.put(chosen(self.transcript.tokens[token_id], piece))
        return self._record(events.Edited, action.time, action, change=draft.change())

    def seal(self, action: Action, first: int, last: int) -> list[Event]:
        """Withhold the tokens from `first` to `last` from counsel and the public."""
        if self._is_repeat(action):
            return []
        self._require([first, last])
        first, last = sorted([first, last])
        # The ids on either side are of retracted text, which an undo could bring back.
        first = next((token.id for token in self.transcript.before(first, 1)), 0) + 1
        after = self.transcript.starting_at(last + 1, 1)
        last = after[0].id - 1 if after else self.transcript.last_id
        change = self._settled_draft().change()
        return self._record(
            events.Sealed, action.time, action, first=first, last=last, change=change
        )

    def stop(self, time: int) -> list[Event]:
        return self._record(events.Stopped, time, change=self._settled_draft().change())

    def close(self, action: Action) -> list[Event]:
        if self._is_repeat(action):
            return []
        return self._record(
            events.Closed, action.time, action, change=self._settled_draft().change()
        )

    def _is_repeat(self, action: Action) -> bool:
        if action.hearing != self.transcript.hearing:
            raise CantostenoError(
                f"this belongs to hearing {action.hearing}, not {self.transcript.hearing}"
            )
        return self.history.has_received(action.origin)

    def _require(self, token_ids: Sequence[int]) -> None:
        if not token_ids or any(token_id not in self.transcript.tokens for token_id in token_ids):
            raise CantostenoError("that text is not in the transcript; it may have been undone")

    def _settled_draft(self) -> Draft:
        draft = Draft(self.transcript)
        self._translator.tail.settle(draft)
        return draft

    def _record_stroke(
        self, record: Callable[..., list[Event]], stroke: Stroke, time: int
    ) -> list[Event]:
        number = self.history.event_count + 1
        try:
            return record(**self._translator.translate(stroke, number, time)._asdict())
        except Exception as error:  # No fault in translation may cost a stroke.
            _log_fault("Translating a stroke", error)
            return record(change=self._translator.as_raw_steno(stroke, number, time))

    def _record(
        self, kind: Callable[..., Event], time: int, action: Action | None = None, **fields: object
    ) -> list[Event]:
        event = kind(
            number=self.history.event_count + 1,
            time=time,
            author=action.author if action else _SERVER,
            origin=action.origin if action else None,
            **fields,
        )
        touched = self.history.apply(event)
        try:
            learn_from_changes(self._glossary, self.transcript, touched)
        except Exception as error:  # The event is in the history now, so it must reach the log.
            _log_fault("Learning from the text", error)
        return [event]


def _with_gap(draft: Draft, cause: GapCause, time: int) -> Change:
    if not any(token.kind == "gap" for token in draft.newest(1)):
        draft.put(Token(draft.next_id, time, cause, "gap"))
    draft.settled_through = draft.next_id - 1
    return draft.change()


def _log_fault(task: str, error: Exception) -> None:
    """An exception's message can quote testimony, so only its kind and place are logged."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    logger.error("%s failed: %s at %s:%s", task, type(error).__name__, frame.filename, frame.lineno)
