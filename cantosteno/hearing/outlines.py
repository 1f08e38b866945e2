"""Finds the longest dictionary outline that ends with a stroke, and writes its entry."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.hearing.checks import crosses_an_edge
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.tail import Privacy
from cantosteno.hearing.typesetting import Typesetter
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.operators import Piece, escaped, pieces_of
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.english.modes import is_english
from cantosteno.lexicon.english.spelling import word_list
from cantosteno.lexicon.meanings import SwitchMode
from cantosteno.lexicon.theory import Theory
from cantosteno.record.state.history import History, UndoRecord
from cantosteno.record.tokens import ENDLESS, Token
from cantosteno.steno import Stroke

_SUFFIX_KEYS = ("-Z", "-D", "-S", "-G")  # English writers fold these into a word's last stroke.
_ONE_WORD = SwitchMode("english word")


class _Start(NamedTuple):
    """A place where an outline may begin, and what has been written since."""

    records: list[UndoRecord]
    token_ids: list[int]
    english: bool


class Outlines:
    def __init__(self, history: History, theory: Theory) -> None:
        self._history, self._theory = history, theory
        self.use(lambda _: Stack())
        word_list()  # so that no stroke has to wait for it

    def use(self, files_of: Callable[[str], Stack]) -> None:
        """`files_of` gives a reporter's dictionaries. Call it when they or the entries change."""
        self.files_of, history = files_of, self._history
        transcript = history.transcript

        @cache
        def stack_without(reporter: str, withheld: frozenset[str]) -> Stack:
            """Entries defined during the hearing outrank every file."""
            files = files_of(reporter)
            entries = {o: text for o, text in history.entries.items() if o not in withheld}
            stack = files._replace(job=[Dictionary.of(entries), *files.job])
            return stack.with_proposals(transcript.settings.outlines, self._theory)

        @lru_cache(maxsize=8)
        def withheld_from(privacy: Privacy, _restrictions: object) -> frozenset[str]:
            return history.entries_from(
                lambda t: not privacy.may_use(Privacy.within(transcript, t))
            )

        def stack_of(reporter: str, privacy: Privacy | None = None) -> Stack:
            """For writing text of some privacy, it has no entry made from more private text."""
            restrictions = transcript.restrictions
            now = restrictions.version, restrictions.hold, len(restrictions.liftings)
            return stack_without(reporter, withheld_from(privacy, now) if privacy else frozenset())

        self.stack_of = stack_of

    def proposed(self) -> dict[str, str]:
        """By name. In a theory with keys of its own, each starts with the stroke for English."""
        settings, theory = self._history.transcript.settings, self._theory
        (proposed,) = self.stack_of(settings.reporter).proposed
        switches = (e.chord for e in theory.entries.values() if e.meaning == _ONE_WORD)
        start = [*map(theory.layout.format, islice(switches, bool(theory.file.hand)))]
        names = {escaped(name): name for name in settings.outlines}
        return {names[text]: "/".join([*start, o]) for o, text in proposed.entries.items()}

    def write(self, draft: Draft, blank: Token, stroke: Stroke, stands_alone: bool) -> int | None:
        """How many earlier strokes the entry took in, or None if no dictionary has one."""
        self._stack = self.stack_of(draft.when.reporters[0], Privacy.of_next(draft))
        if not self._could_have_an_entry():
            return None
        starts = list(islice(self._starts(draft, blank), 1 if stands_alone else None))
        start, pieces = next(self._matches(starts, stroke), (None, ()))
        if not start:
            return None
        restored = self._reworked(start)
        if pieces[0].retro == "part" and (last := self._last_outline(draft, blank, stands_alone)):
            start, restored = last, [*last.records[-1].displaced]
            pieces = self._last_stroke_alone(last)
        for token_id in start.token_ids:
            draft.retract(token_id)
        for token in restored:
            draft.put(token)
        strokes = (*(record.stroke for record in start.records), *blank.strokes)
        may_change = partial(self._may_change, draft, blank, stands_alone)
        Typesetter(draft, replace(blank, strokes=strokes), may_change).set(pieces)
        return len(start.records)

    def _could_have_an_entry(self) -> bool:
        """A quick answer for a reporter with no dictionary who is not writing English."""
        stack, history = self._stack, self._history
        in_cantonese = (*stack.job, *stack.personal, *stack.proposed)
        if history.transcript.mode or any(dictionary.entries for dictionary in in_cantonese):
            return True
        earlier = islice(history.undo_records.backwards(), stack.longest - 1)
        return any(record.mode_before for record in earlier)

    def _starts(self, draft: Draft, blank: Token, spare: int = 0) -> Iterator[_Start]:
        """The nearest first. An outline never takes in half of an earlier one."""
        history, start = self._history, _Start([], [], is_english(self._history.transcript.mode))
        yield start
        earlier, longest = history.undo_records.backwards(), self._stack.longest + spare
        for last in earlier:
            if last.stroke < history.outline_floor or not last.is_writing:
                return
            since = [*reversed([last, *islice(earlier, last.took_in)]), *start.records]
            start = _Start(since, [*last.added, *start.token_ids], is_english(since[0].mode_before))
            if len(since) >= longest or not self._may_replace(draft, blank, start):
                return
            yield start

    def _may_replace(self, draft: Draft, blank: Token, start: _Start) -> bool:
        """New tokens would not keep an editor's work, nor a flag after a gap, nor half a global.

        An outline is one reporter's, by when its strokes were written.
        """
        transcript, token_ids = self._history.transcript, start.token_ids
        newest = transcript.before(ENDLESS, len(token_ids))
        now = [transcript.tokens[token.id] for token in self._reworked(start)]
        return (
            [token.id for token in newest] == token_ids
            and not any(token.id in transcript.edits for token in (*newest, *now))
            and not any("after-gap" in token.flags for token in newest)
            and not any(t.overwritten and t.overwritten.first < token_ids[0] for t in newest)
            and not self._history.timeline.is_handed_over(newest[0].time, blank.time)
            and not crosses_an_edge(draft, [*now, *newest, blank])
        )

    def _reworked(self, start: _Start) -> list[Token]:
        """Earlier tokens that its strokes changed, such as make before ing, as they were.

        What a global changed meanwhile is not the strokes' work, and stays.
        """
        tokens = self._history.transcript.tokens
        first = min((i for record in start.records for i in record.added), default=0)
        displaced = (token for record in reversed(start.records) for token in record.displaced)
        earliest = {token.id: token for token in displaced if token.id < first}
        return [t for t in earliest.values() if (now := tokens.get(t.id)) and not now.overwritten]

    def _may_change(self, draft: Draft, blank: Token, stands_alone: bool, token: Token) -> bool:
        """A suffix or an operator reaches back over a pause, but no further than undo would."""
        if token.id >= blank.id:
            return True
        is_by_strokes = bool(token.strokes) and token.strokes[0] > self._history.undo_floor
        is_edited = token.id in self._history.transcript.edits or token.overwritten
        return (
            is_by_strokes
            and not (stands_alone or is_edited or token.sounds)
            and not crosses_an_edge(draft, [token, blank])
        )

    def _matches(
        self, starts: Sequence[_Start], last: Stroke
    ) -> Iterator[tuple[_Start, tuple[Piece, ...]]]:
        """The longest first. Any entry as it stands comes before one with a folded suffix.

        A built-in word never displaces what the reporter's own English dictionary would write.
        """
        for built_in in (False, True) if self._stack.english else (True,):
            for start in reversed(starts):
                if translation := self._find(start, last, built_in):
                    yield start, pieces_of(translation)
            for start in reversed(starts) if starts[0].english else ():
                for key in (key for key in _SUFFIX_KEYS if key in last.keys and start.english):
                    word = self._find(start, Stroke(last.keys - {key}), built_in)
                    if word and (suffix := self._find(starts[0], Stroke.of([key]))):
                        yield start, (*pieces_of(word), *pieces_of(suffix))

    def _find(self, start: _Start, last: Stroke, built_in: bool = True) -> str | None:
        strokes = [*(record.pressed for record in start.records), last]
        return self._stack.find(strokes, self._theory, start.english, built_in)

    def _last_outline(self, draft: Draft, blank: Token, stands_alone: bool) -> _Start | None:
        """The outline just written, if it had several strokes."""
        starts = [*islice(self._starts(draft, blank, spare=1), 1 if stands_alone else 2)]
        return starts[-1] if len(starts[-1].records) > 1 else None

    def _last_stroke_alone(self, outline: _Start) -> tuple[Piece, ...]:
        last = outline.records[-1].pressed
        translation = self._find(_Start([], [], outline.english), last)
        return pieces_of(translation) if translation else (Piece(str(last), is_raw=True),)
