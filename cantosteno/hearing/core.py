"""One hearing. Every stroke comes through `ingest`, and every other change through `execute`.

Each method returns events, which the caller must sync before showing anything.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar
from weakref import WeakSet

from msgspec.structs import replace

from cantosteno.decoders.domain import Domains
from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import holds, proceedings
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.commands.configuring import configured
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.editing import clear_gap
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.learning.lessons import Lessons
from cantosteno.hearing.preparation import Preparation
from cantosteno.hearing.replaying.scratch import Scratch
from cantosteno.hearing.translator import Translator
from cantosteno.hearing.uncovering import with_cut_names
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.meanings import State, SwitchState
from cantosteno.lexicon.style import HouseStyle
from cantosteno.lexicon.theory import Theory
from cantosteno.record import events
from cantosteno.record.events import NO_HOLD, Event, Origin
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.roles import RIGHTS, Role, check_role
from cantosteno.record.settings import Settings
from cantosteno.record.state.history import History
from cantosteno.record.state.timeline import Circumstances, Written
from cantosteno.record.tokens import ENDLESS
from cantosteno.steno import OUT_OF_TOUCH, Bookmark, Gap, Signal, Stroke, Unbroken

_SERVER = "server"
Preview = TypeVar("Preview")


class Action(NamedTuple):
    """Who gave a command, and when. Giving it again with the same origin does nothing more."""

    origin: Origin
    author: str
    role: Role
    time: int


class Received(NamedTuple):
    """One thing that a source sent. With no signal, only its bookmark has moved."""

    epoch: str
    sequence: int
    signal: Signal | SwitchState | None
    bookmark: Bookmark | None = None
    written: Written | None = None  # None for what was written just now


class Batch(NamedTuple):
    """What one source sent, in order, for one hearing."""

    hearing: str
    source: str
    items: Sequence[Received]
    author: str = "reporter"  # unless a reporter has taken over by name
    link: str = ""  # the one that it came through, if any
    role: Role = "reporter"  # of that link


class Hearing:
    """Constructing one records nothing, so a hearing can be read and never written to.

    Call `start` before anything else that returns events. `theory` is for a new hearing.
    """

    def __init__(
        self, history: History, domains: Domains, theory: Theory, style: HouseStyle | None = None
    ) -> None:
        self.history, self.transcript = history, history.transcript
        if history.theory not in ("", theory.source):
            theory = Theory(history.theory, "the hearing's recorded theory")
        self.theory, self._domains, self.is_started = theory, domains, False
        self.lessons = Lessons(domains.model, self.transcript)
        self._style = style
        self._unlearned: list[int] = []  # the ids of the tokens that the lessons have yet to see
        self._preparations = WeakSet[Preparation]()
        self._translator = Translator(history, theory, domains, self.lessons, style)
        self.briefs = self._translator.briefs

    def start(
        self, name: str, settings: Settings, time: int, from_file: Settings | None = None
    ) -> list[Event]:
        """`name` is for a new hearing. `from_file` is given if the configuration has changed."""
        recorded, self.is_started = list[Event](), True
        if not self.history.event_count:
            recorded += self._record(events.Created(name, self.theory.source), time)
        if self.history.is_running:
            proceedings.put_gap(draft := Draft(self.transcript), "restart", time)
            recorded += self._record(events.Interrupted("restart", change=draft.change()), time)
        if settings != self.transcript.settings or from_file:
            event = configured(draft := Draft(self.transcript), settings, self._context(time))
            recorded += self._record(
                replace(event, from_file=from_file, change=draft.change()), time
            )
        return recorded + self._record(events.Opened(self._domains.model.id), time)

    def stop(self, time: int) -> list[Event]:
        if not self.is_started:
            return []
        looked = self.look_again(time)
        return looked + self._record(events.Stopped(change=self._settled().change()), time)

    def settle(self, time: int) -> list[Event]:
        """Call when the writer has been idle for a few seconds."""
        if not self.transcript.starting_at(self.transcript.settled_through + 1, 1):
            return []
        return self._record(events.Settled(change=self._settled().change()), time)

    @property
    def owes_a_look(self) -> bool:
        return self._translator.tail.owes_a_look

    def look_again(self, time: int) -> list[Event]:
        """Flag a sentence that has just ended afresh. Call once its last stroke has been shown.

        It costs more than a stroke, so that stroke does not wait for it, and the next one does.
        """
        if not self.owes_a_look:
            return []
        if flags := self._translator.look_again():
            return self._record(flags, time)
        self._learn()
        return []

    def use_dictionaries(self, files_of: Callable[[str], Stack]) -> None:
        """`files_of` gives the dictionaries of a reporter."""
        self._translator.outlines.use(files_of)

    def proposed_outlines(self) -> dict[str, str]:
        """For each English name and term of the case, as the present reporter must write it."""
        return self._translator.outlines.proposed()

    def prepare(self, role: Role, command: Command) -> Preparation:
        """For a caller that would do a long command's work in turns before it executes it."""
        self._preparations.add(preparation := Preparation(command, self._context(0, role)))
        return preparation

    def preview(
        self,
        role: Role,
        command: Command,
        describe: Callable[[Draft, Context], Preview],
        time: int,
        preparation: Preparation | None = None,
    ) -> Preview:
        """What a command would do. It refuses as `execute` does, and changes nothing."""
        check_role(role, command.ROLES)
        preparation = preparation or self.prepare(role, command)
        attempt = preparation.attempt(self._context(time, role))
        return describe(attempt.draft, attempt.context)

    def execute(
        self,
        action: Action,
        command: Command,
        layout: PageLayout | None = None,
        preparation: Preparation | None = None,
    ) -> list[Event]:
        """Carry out a command whole, or raise and change nothing.

        `layout` saves working it out, and must be of the text as it now stands.
        """
        check_role(action.role, command.ROLES)
        history, digest = self.history, command.digest()
        if action.origin in history.received:
            if history.received.request_of(action.origin) != digest:
                raise ConflictError("this Idempotency-Key has been used for a different request")
            return []
        preparation = preparation or self.prepare(action.role, command)
        context = self._context(action.time, action.role, layout)
        moves, event, draft, _ = preparation.attempt(context)
        moved = [recorded for move in moves for recorded in self._record(move, action.time)]
        event = replace(self._finished(event, draft), origin=action.origin, request=digest)
        event = _with_vouching(event, action.role)
        return moved + [
            recorded
            for each in (*draft.preceding, event)
            for recorded in self._record(each, each.time or action.time, action.author)
        ]

    def ingest(self, batch: Batch, time: int) -> list[Event]:
        """Take what a source sent, which arrived at this time. No stroke is ever refused."""
        if batch.hearing != self.transcript.hearing:
            raise CantostenoError(
                f"this belongs to hearing {batch.hearing}, not {self.transcript.hearing}"
            )
        recorded = list[Event]()
        for item in batch.items:
            origin = Origin(batch.source, item.epoch, item.sequence)
            if origin not in self.history.received:
                recorded += self.look_again(time)
                recorded += self._receive(origin, item, batch, time)
        return recorded

    def vouch(self, source: str, time: int, keeps_hold: bool = False) -> list[Event]:
        """This source has kept all that was written while the server could not hear it.

        With `keeps_hold`, only the gap goes, and its hold lasts until `end_backlog`.
        """
        gap = self.history.open_gap
        cleared = self._gap_cleared_by(source) if gap and gap.cause in OUT_OF_TOUCH else None
        if cleared and keeps_hold:
            cleared = replace(cleared, change=replace(cleared.change, hold=None))
        return self._record(cleared, time) if cleared else []

    def end_backlog(self, time: int) -> list[Event]:
        """Nobody need wait any longer for a gap that has gone."""
        draft = Draft(self.transcript)
        for gap in holds.gaps_gone(self.transcript):
            holds.gap_checked(draft, gap)
        change = draft.change()
        return self._record(events.Noted(change=change), time) if change.hold else []

    def checkpoint(self, digest: str, time: int) -> list[Event]:
        """Record the digest of a snapshot that was folded from this hearing's log."""
        return self._record(events.Checkpointed(digest), time)

    def _receive(self, origin: Origin, item: Received, batch: Batch, arrived: int) -> list[Event]:
        signal, bookmark = item.signal, item.bookmark
        known = self.history.bookmarks.get(origin.source)
        if bookmark and known and bookmark.file == known.file and bookmark.offset <= known.offset:
            signal = bookmark = None  # An agent restored from a backup has read it a second time.
        when, time = self._when(origin, item.written, arrived)
        recorded = list[Event]()
        event: Event | None = None
        match signal:
            case Stroke():
                recorded = self._turn_the_day(when, time)
                event = _with_vouching(self._translator.translate(signal, when, time), batch.role)
            case SwitchState(state) if _may_direct(state, when):
                event = self._directed(state, when, time)
            case Unbroken():
                event = self._gap_cleared_by(origin.source)
            case Gap(cause) if cause != "joined" or self._could_have_missed(when):
                proceedings.put_gap(draft := self._settled(when), cause, time)
                event = events.Interrupted(cause, change=draft.change())
        arrived = arrived if arrived > time else 0
        event = replace(event or events.Noted(), origin=origin, bookmark=bookmark, arrived=arrived)
        reporters = " / ".join(filter(None, when.reporters))
        author = f"{reporters} ({batch.link})" if reporters and batch.link else reporters
        return recorded + self._record(event, time, author or batch.author)

    def _when(
        self, origin: Origin, given: Written | None, arrived: int
    ) -> tuple[Circumstances, int]:
        """How the hearing stood when it was written, and the best guess at that time."""
        if not given:
            return self.history.timeline.present, arrived
        earliest, latest = given
        # It was written after the stroke before it, whatever the network's delays make it seem.
        epoch, before = self.history.last_struck.get(origin.source, ("", self.history.created))
        if epoch == origin.epoch or earliest < latest:
            earliest = max(earliest, before)
        latest = min(max(earliest, latest), arrived)
        written = Written(min(earliest, latest), latest)
        when = self.history.timeline.at(written, origin)
        # A link that was down all night was most likely found to be down this morning.
        is_new_day = not when.is_untimed and proceedings.is_new_day(self.history, latest)
        return when, latest if is_new_day else written.earliest

    def _directed(self, state: State, when: Circumstances, time: int) -> Event:
        """The reporter pressed a button at this time, perhaps while the page had no connection."""
        draft = Draft(self.transcript, when)
        if when.state == "sitting" != state:
            holds.after_late_restriction(draft, time)
        return self._finished(Direct(state).carry_out(draft, self._context(time)), draft)

    def _could_have_missed(self, when: Circumstances) -> bool:
        """Whether a writer that has only now been heard may have lost some of the hearing."""
        is_in_session = when.state in ("sitting", "off-record") or when.is_untimed
        return is_in_session and bool(self.transcript.tokens)

    def _gap_cleared_by(self, source: str) -> Event | None:
        gap = self.history.open_gap
        token = gap and gap.source == source and self.transcript.tokens.get(gap.token_id)
        if not (token and token.kind == "gap"):
            return None
        clear_gap(draft := Draft(self.transcript), token)
        return self._finished(events.Edited(how="gap-checked"), draft)

    def _turn_the_day(self, when: Circumstances, time: int) -> list[Event]:
        """For when nobody called a recess last night."""
        is_sitting = when.state == "sitting" and not (when.is_past or when.is_untimed)
        if not (is_sitting and proceedings.is_new_day(self.history, time)):
            return []
        event = Direct("sitting").carry_out(draft := Draft(self.transcript), self._context(time))
        return self._record(self._finished(event, draft), time)

    def _finished(self, event: Event, draft: Draft) -> Event:
        """The event with its draft's change. The tail settles only as far as it is touched."""
        self._translator.tail.settle(draft, draft.last_changed)
        change = draft.change()
        if isinstance(event, events.Sealed):
            first, last = with_cut_names(self.transcript, event.first, event.last)
            return replace(event, change=change, first=first, last=last)
        if isinstance(event, events.Edited):
            was = tuple(self.transcript.tokens[token.id] for token in change.replaced)
            return replace(event, change=change, was=was)
        return replace(event, change=change)

    def _context(
        self, time: int, role: Role = "admin", layout: PageLayout | None = None
    ) -> Context:
        def lay_out() -> PageLayout:
            return layout or PageLayout(self.transcript)

        history, settle = self.history, self._translator.tail.settle
        seen = history.event_count
        return Context(
            history, self.theory, self._domains, role, time, seen, lay_out, settle, self._scratch
        )

    def _scratch(self) -> Scratch:
        def translator_of(history: History) -> Translator:
            translator = Translator(history, self.theory, self._domains, self.lessons, self._style)
            translator.outlines.stack_of = self._translator.outlines.stack_of
            return translator

        return Scratch(self.history, self.theory, translator_of)

    def _settled(self, when: Circumstances | None = None) -> Draft:
        self._translator.tail.settle(draft := Draft(self.transcript, when))
        return draft

    def _record(self, event: Event, time: int, author: str = _SERVER) -> list[Event]:
        assert self.is_started
        event = replace(event, number=self.history.event_count + 1, time=time, author=author)
        settings, extent = self.transcript.settings, self.transcript.restrictions.extent_of(event)
        touched = self.history.apply(event)
        is_command = event.request and not isinstance(event, events.AudioEvent)
        for preparation in self._preparations:
            preparation.note_change(0 if extent or is_command else min(touched, default=ENDLESS))
        self._unlearned += touched
        # A sentence that was learned already would vouch for itself at its second look.
        if extent or not (self.owes_a_look and isinstance(event, events.Stroked)):
            self._learn(extent)
        if isinstance(event, events.Configured) or events.entry_defined_by(event):
            self.use_dictionaries(self._translator.outlines.files_of)
        if isinstance(event, events.Anonymised):
            self.lessons.follow_order(event.number)
        if isinstance(event, events.Lifted):
            self.lessons.follow_order(event.restriction)
        if isinstance(event, events.Configured):
            if (settings.people, settings.terms) != (event.settings.people, event.settings.terms):
                self.lessons.teach_names()
            if settings.domain != event.settings.domain:
                self._translator.follow_domain()
        return [event]

    def _learn(self, extent: tuple[int, int] | None = None) -> None:
        touched, self._unlearned = self._unlearned, []
        self.lessons.learn(touched, extent)


def _with_vouching(event: Event, role: Role) -> Event:
    """Only the reporter, by going on or clearing a gap, says that it hid no time off the record."""
    match event:
        case events.Stroked():
            vouches = event.change.hold == NO_HOLD
        case events.Decided():
            vouches = not event.change.sealed_from
        case events.Edited():
            vouches = any(token.kind == "gap" for token in event.was)
        case _:
            return event
    return replace(event, vouches_for_gaps=vouches and RIGHTS[role].off_record)


def _may_direct(state: State, when: Circumstances) -> bool:
    """A page with no connection may not have known of someone else's recess, or of the close."""
    return when.may_resume if state == "sitting" else when.state != "closed"
