"""A transcript that is thrown away, in which strokes are translated as the hearing would."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from cantosteno.hearing.draft import Draft
from cantosteno.hearing.translator import Translator
from cantosteno.lexicon.meanings import AcceptBrief, Sealing, Undo
from cantosteno.lexicon.theory import Theory
from cantosteno.record import events
from cantosteno.record.events import Change, Event, Stroked
from cantosteno.record.state.history import History
from cantosteno.record.state.timeline import Circumstances
from cantosteno.record.tokens import Token
from cantosteno.steno import Mode, Stroke


class Scratch:
    """It has the hearing's dictionaries and lessons, and changes nothing of the hearing's."""

    def __init__(
        self, hearing: History, theory: Theory, translator_of: Callable[[History], Translator]
    ) -> None:
        self._history, self._theory = History(), theory
        self.transcript = self._history.transcript
        # Which witness is next depends on all of the text before, so no heading is completed.
        settings = replace(hearing.transcript.settings, witnesses=(), exhibits=(), appearances=())
        self._apply(events.Configured(settings, change=Change(domain=hearing.transcript.domain)))
        self._history.fixed_spellings = set(hearing.fixed_spellings)
        self._translator = translator_of(self._history)
        self._numbers: dict[int, int] = {}  # the caller's for each stroke, by its event here
        self._reworked: dict[int, int] = {}  # by token id, the last stroke that replaced it
        self._left: set[int] = set()  # the strokes that reached back
        self.start = 0  # the lowest id that a stroke's token can have

    def begin(self, context: Iterable[Token], sealing: Sealing = "") -> None:
        """`context` is the text just before, which guides spelling and spacing."""
        draft = Draft(self.transcript)
        for each in context:
            text, is_raw = "" if each.kind == "gap" else each.text, each.kind == "raw"
            kept = Token(draft.next_id, 0, text, "raw" if is_raw else "text", each.speaker)
            # With a stroke, a suffix may try to respell it, which shows that it reaches back.
            draft.put(replace(kept, strokes=(1,), sounds=each.sounds, joins=each.joins))
        draft.settled_through, self.start = draft.next_id - 1, draft.next_id
        self._apply(events.Settled(change=draft.change()))
        if sealing:
            self._apply(events.Decided(change=Change(sealing=sealing)))

    def write(
        self, number: int, stroke: Stroke, when: Circumstances, time: int, mode: Mode | None = None
    ) -> Stroked:
        """Its tokens will name it by `number`. It is read in `mode`, if that is given."""
        self.transcript.mode = self.transcript.mode if mode is None else mode
        self._history.last_spoken = 0  # Only the hearing itself starts a new day.
        event = self._translator.translate(stroke, when, time)
        meaning = self._theory.meaning(self._theory.layout.chord(stroke))
        if meaning == AcceptBrief() and any(token.kind == "raw" for token in event.change.added):
            # Nothing is on offer here. It writes no text, but an undo after it must take it back.
            self._translator.tail.forget()
            event = Stroked(event.keys, off_record=event.off_record, defines=("", ""))
        elif self._reaches_back(event, stroke):
            event = self._left_raw(event, stroke, when, time)
            self._left.add(number)
        self._numbers[self._apply(event, time)] = number
        if flags := self._translator.look_again():
            self._apply(flags, time)
        self._reworked.update((token.id, number) for token in event.change.replaced)
        return replace(event, undoes=self._numbers.get(event.undoes or 0))

    def finish(self) -> list[Token]:
        """All that the strokes wrote, settled."""
        self._translator.tail.settle(draft := Draft(self.transcript))
        self._apply(events.Settled(change=draft.change()))
        return [
            replace(token, strokes=tuple(self._numbers[number] for number in token.strokes))
            for token in self.transcript.tokens.between(self.start)
        ]

    def strokes_behind(self, token: Token) -> tuple[int, ...]:
        """A finished token's own, and any later one that reworked it, as a suffix does."""
        return (*token.strokes, self._reworked.get(token.id, token.strokes[-1]))

    def reached_back(self, token: Token) -> bool:
        """Whether a finished token is raw because its stroke would have changed the context."""
        return token.strokes[0] in self._left

    def _reaches_back(self, event: Stroked, stroke: Stroke) -> bool:
        """Whether it was meant for text from before these strokes."""
        meaning = self._theory.meaning(self._theory.layout.chord(stroke))
        changed = (*event.change.retracted, *(token.id for token in event.change.replaced))
        is_idle_undo = isinstance(meaning, Undo) and not (event.undoes or event.change.added)
        return is_idle_undo or any(token_id < self.start for token_id in changed)

    def _left_raw(self, event: Stroked, stroke: Stroke, when: Circumstances, time: int) -> Stroked:
        self._translator.tail.forget()
        draft, steno = Draft(self.transcript, when), self._theory.layout.notation_of(stroke)
        raw = Token(draft.next_id, time, steno, "raw", strokes=(self._history.event_count + 1,))
        flags = ("untimed",) if when.is_untimed else ()
        draft.put(replace(raw, off_record=draft.is_off_record, flags=flags))
        draft.settled_through = draft.next_id - 1
        return Stroked(event.keys, off_record=event.off_record, change=draft.change())

    def _apply(self, event: Event, time: int = 0) -> int:
        self._history.apply(replace(event, number=self._history.event_count + 1, time=time))
        return self._history.event_count
