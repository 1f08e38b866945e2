"""One hearing. Each method returns events, which the caller must sync before showing anything."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Concatenate, NamedTuple, ParamSpec

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.glossary import Glossary
from cantosteno.errors import CantostenoError, log_fault
from cantosteno.hearing import proceedings
from cantosteno.hearing.certifying import certificate
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.editing import Edit, undoing
from cantosteno.hearing.lessons import Lessons
from cantosteno.hearing.settings import checked
from cantosteno.hearing.translator import Translator
from cantosteno.lexicon.dictionaries.operators import escaped, pieces_of
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.likeness import spellings_of
from cantosteno.lexicon.meanings import HiddenFrom, Reserved, State
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record import events
from cantosteno.record.anonymity import letters_of
from cantosteno.record.events import Change, Event, Origin, Rule, Token
from cantosteno.record.history import History
from cantosteno.record.layout import Layout
from cantosteno.record.settings import Settings
from cantosteno.steno import Bookmark, Gap, Stroke

_SERVER = "server"

Arguments = ParamSpec("Arguments")


class Action(NamedTuple):
    """Who did something, when, and for which hearing."""

    hearing: str
    origin: Origin
    author: str
    time: int
    is_late: bool = False  # It waited in a spool, so the hearing may have moved on.


def _once(
    method: Callable[Concatenate["Hearing", Action, Arguments], list[Event]],
) -> Callable[Concatenate["Hearing", Action, Arguments], list[Event]]:
    """An action that the hearing already has does nothing."""

    @wraps(method)
    def guarded(
        self: "Hearing", action: Action, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> list[Event]:
        if action.hearing != self.transcript.hearing:
            raise CantostenoError(
                f"this belongs to hearing {action.hearing}, not {self.transcript.hearing}"
            )
        is_repeat = action.origin in self.history.received
        return [] if is_repeat else method(self, action, *args, **kwargs)

    return guarded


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
        from_file: Settings | None = None,
    ) -> None:
        self.history, self.transcript = history, history.transcript
        self._domains = domains
        self._glossary = Glossary(domains.model)
        self._glossary.teach_names(settings.names + settings.terms)
        self.lessons = Lessons(self._glossary, self.transcript)

        self.opening: list[Event] = []
        if not history.event_count:
            self.opening += self._record(events.Created, time, hearing=name, theory=theory.source)
        elif history.theory != theory.source:
            theory = Theory(history.theory, "the hearing's recorded theory")
        if history.is_running:
            change = proceedings.with_gap(Draft(self.transcript), "restart", time)
            self.opening += self._record(events.Interrupted, time, cause="restart", change=change)
        if settings != self.transcript.settings or from_file:
            draft = Draft(self.transcript)
            self.opening += self._configure(draft, settings, time, from_file=from_file)
        self.opening += self._record(events.Opened, time, model=domains.model.id)
        self.theory = theory
        self._translator = Translator(history, theory, domains, self._glossary, style)

    def use_dictionaries(self, stack: Stack) -> None:
        self._translator.outlines.use(stack)

    @_once
    def receive(
        self, action: Action, signal: Stroke | Gap | None, bookmark: Bookmark | None = None
    ) -> list[Event]:
        """Take what a writer sent. With no signal, only its bookmark has moved."""
        known = self.history.bookmarks.get(action.origin.source)
        if bookmark and known and bookmark.file == known.file and bookmark.offset <= known.offset:
            signal = bookmark = None  # An agent restored from a backup has read it a second time.
        record = partial(self._record, time=action.time, action=action, bookmark=bookmark)
        state = self.history.state_at(action.time) if action.is_late else self.transcript.state
        if isinstance(signal, Stroke):
            keys, off_record = tuple(sorted(signal.keys)), state != "sitting"
            record = partial(record, events.Stroked, keys=keys, off_record=off_record)
            return self._turn_the_day(action.time) + self._stroke(
                record, signal, state, action.time
            )
        if signal is None or (signal.cause == "joined" and not self.transcript.tokens):
            return record(events.Noted)
        change = proceedings.with_gap(self._settled_draft(state), signal.cause, action.time)
        return record(events.Interrupted, cause=signal.cause, change=change)

    def settle(self, time: int) -> list[Event]:
        """Call when the writer has been idle for a few seconds."""
        if not self.transcript.starting_at(self.transcript.settled_through + 1, 1):
            return []
        return self._record(events.Settled, time, change=self._settled_draft().change())

    def stop(self, time: int) -> list[Event]:
        return self._record(events.Stopped, time, change=self._settled_draft().change())

    @_once
    def direct(self, action: Action, state: State, new_day: bool = False) -> list[Event]:
        """Go off the record, recess, close, or sit again, on a new day if need be."""
        return self._direct(state, new_day, action.time, action)

    @_once
    def configure(self, action: Action, settings: Settings) -> list[Event]:
        settings = checked(settings, self.theory, self._domains)
        if self.transcript.certificates and settings.margin != self.transcript.settings.margin:
            raise CantostenoError("margin: the pages are certified, so it cannot change")
        recorded = self._configure(self._settled_draft(), settings, action.time, action)
        self._glossary.teach_names(settings.names + settings.terms)
        self._translator.follow_settings()
        return recorded

    @_once
    def edit(
        self, action: Action, edit: Edit, rule: Rule | None = None, undoes: int | None = None
    ) -> list[Event]:
        """With a `rule`, later text that fits it is changed too."""
        draft = self._settled_draft()
        edit(draft, self.transcript)
        change = draft.change()
        was = tuple(self.transcript.tokens[token.id] for token in change.replaced)
        return self._record(
            events.Edited, action.time, action, change=change, was=was, rule=rule, undoes=undoes
        )

    def undo_edit(self, action: Action, number: int) -> list[Event]:
        if number not in self.history.edits:
            raise CantostenoError(f"event {number} is not an edit")
        return self.edit(action, undoing(self.history.edits[number]), undoes=number)

    @_once
    def define(self, action: Action, outline: str, text: str) -> list[Event]:
        """Put an entry in the job dictionary, or with no text, take it out."""
        layout = self.theory.layout
        chords = [layout.parse(notation) for notation in outline.replace("/", " ").split() or [""]]
        for chord in chords:
            if isinstance(self.theory.meaning(chord), Reserved):
                raise CantostenoError(f"the theory keeps {self.theory.entries[chord].place}")
        if text:
            pieces_of(escaped(text))
        outline = "/".join(map(layout.format, chords))
        recorded = self._record(
            events.Defined, action.time, action, outline=outline, text=escaped(text)
        )
        self.use_dictionaries(self._translator.outlines.files)
        return recorded

    @_once
    def seal(
        self, action: Action, first: int, last: int, hidden_from: HiddenFrom = "counsel"
    ) -> list[Event]:
        """It holds even if the passage's ends have just been changed or undone."""
        if not 0 < first <= last <= self.transcript.written_through:
            raise CantostenoError("that passage is not in the transcript")
        first, last = self.transcript.around(first, last)
        extent = {"first": first, "last": last, "hidden_from": hidden_from}
        change = self._settled_draft().change()
        return self._record(events.Sealed, action.time, action, change=change, **extent)

    @_once
    def anonymise(
        self, action: Action, name: str, alias: str, hidden_from: HiddenFrom = "counsel"
    ) -> list[Event]:
        if len(letters := letters_of(name)) < 2:
            raise CantostenoError("a name needs two characters or more")
        if letters.lower() in letters_of(alias).lower():
            raise CantostenoError("the alias gives the name away")
        spellings = tuple(spellings_of(c, self._domains.model.readings) for c in letters)
        order = {"name": name, "alias": alias, "spellings": spellings, "hidden_from": hidden_from}
        return self._record(events.Anonymised, action.time, action, **order)

    @_once
    def lift(self, action: Action, restriction: int) -> list[Event]:
        restrictions = self.transcript.restrictions
        if restriction not in restrictions.seals and restriction not in restrictions.orders:
            raise CantostenoError(f"there is no seal or order {restriction} in force")
        change = Change(sealing="" if restriction == restrictions.running else None)
        return self._record(
            events.Lifted, action.time, action, restriction=restriction, change=change
        )

    @_once
    def certify(
        self, action: Action, layout: Layout, certifier: str, accepted: int = 0
    ) -> list[Event]:
        """`layout` must be of the text as it now stands."""
        assert layout.transcript.event_count == self.history.event_count
        fields = certificate(layout, accepted) | {"change": self._settled_draft().change()}
        return self._record(events.Certified, action.time, action, certifier=certifier, **fields)

    def _configure(
        self,
        draft: Draft,
        settings: Settings,
        time: int,
        action: Action | None = None,
        **more: object,
    ) -> list[Event]:
        if settings.domain != self.transcript.settings.domain:
            draft.domain = ""  # A new choice outranks the last switch by stroke.
        return self._record(
            events.Configured, time, action, settings=settings, change=draft.change(), **more
        )

    def _direct(
        self, state: State, new_day: bool, time: int, action: Action | None = None
    ) -> list[Event]:
        draft = Draft(self.transcript)
        proceedings.switch_state(draft, self.history, Token(0, time, ""), state, new_day)
        self._translator.tail.settle(draft)
        return self._record(events.Directed, time, action, change=draft.change())

    def _turn_the_day(self, time: int) -> list[Event]:
        """For when nobody called a recess last night."""
        is_due = self.transcript.state == "sitting" and proceedings.is_new_day(self.history, time)
        return self._direct("sitting", True, time) if is_due else []

    def _settled_draft(self, state: State | None = None) -> Draft:
        draft = Draft(self.transcript, state)
        self._translator.tail.settle(draft)
        return draft

    def _stroke(
        self, record: Callable[..., list[Event]], stroke: Stroke, state: State, time: int
    ) -> list[Event]:
        translator, number = self._translator, self.history.event_count + 1
        try:
            draft = Draft(self.transcript, state)
            return record(**translator.translate(stroke, draft, number, time)._asdict())
        except Exception as error:  # No fault in translation may cost a stroke.
            log_fault("Translating a stroke", error)
            draft = Draft(self.transcript, state)
            return record(change=translator.as_raw_steno(stroke, draft, number, time))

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
        self.lessons.learn(self.history.apply(event))
        return [event]
