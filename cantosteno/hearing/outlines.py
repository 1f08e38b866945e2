"""Finds the longest dictionary outline that ends with a stroke, and writes its entry."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.hearing.checks import crosses_an_edge
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.typesetting import set_pieces, with_suffix
from cantosteno.lexicon.dictionaries.dictionary import Dictionary
from cantosteno.lexicon.dictionaries.operators import Piece, pieces_of
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.english.modes import is_english
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import ENDLESS, Token
from cantosteno.record.state.history import History, UndoRecord
from cantosteno.steno import Stroke

_SUFFIX_KEYS = ("-G", "-D", "-S", "-Z")  # English writers fold these into a word's last stroke.


class _Start(NamedTuple):
    """A place where an outline may begin, and what has been written since."""

    records: list[UndoRecord]
    token_ids: list[int]
    english: bool


class Outlines:
    def __init__(self, history: History, theory: Theory) -> None:
        self._history, self._theory = history, theory
        self.use(lambda _: Stack())

    def use(self, files_of: Callable[[str], Stack]) -> None:
        """`files_of` gives a reporter's dictionaries. Call it when they or the entries change."""
        self.files_of, entries = files_of, self._history.entries
        defined = Dictionary(entries, max((o.count("/") + 1 for o in entries), default=0))

        @cache
        def stack_of(reporter: str) -> Stack:
            """Entries defined during the hearing outrank every file."""
            files = files_of(reporter)
            return files._replace(job=[defined, *files.job])

        self._stack_of = stack_of

    def write(self, draft: Draft, blank: Token, stroke: Stroke, stands_alone: bool) -> int | None:
        """How many earlier strokes the entry took in, or None if no dictionary has one."""
        self._stack = self._stack_of(draft.when.reporters[0])
        if not self._could_have_an_entry():
            return None
        starts = list(islice(self._starts(draft, blank), 1 if stands_alone else None))
        for start in reversed(starts):
            if pieces := self._entry(start, stroke):
                if not start.records and len(starts) > 1:
                    start, pieces = self._respelt(starts[1], pieces) or (start, pieces)
                for token_id in start.token_ids:
                    draft.retract(token_id)
                strokes = (*(record.stroke for record in start.records), *blank.strokes)
                set_pieces(draft, replace(blank, strokes=strokes), pieces)
                return len(start.records)
        return None

    def _could_have_an_entry(self) -> bool:
        """A quick answer for a reporter with no dictionary who is not writing English."""
        stack, history = self._stack, self._history
        if history.transcript.mode or any(d.entries for d in (*stack.job, *stack.personal)):
            return True
        earlier = islice(history.undo_records.backwards(), stack.longest - 1)
        return any(record.mode_before for record in earlier)

    def _starts(self, draft: Draft, blank: Token) -> Iterator[_Start]:
        """The nearest first. An outline never takes in half of an earlier one."""
        history, transcript = self._history, self._history.transcript
        yield _Start([], [], is_english(transcript.mode))
        earlier, since, token_ids = (
            history.undo_records.backwards(),
            list[UndoRecord](),
            list[int](),
        )
        for last in earlier:
            if last.stroke < history.outline_floor or not last.is_writing:
                return
            token_ids = [*last.added, *token_ids]
            since = [*reversed([last, *islice(earlier, last.took_in)]), *since]
            if len(since) >= self._stack.longest or not self._may_replace(draft, blank, token_ids):
                return
            yield _Start(since, token_ids, is_english(since[0].mode_before))

    def _may_replace(self, draft: Draft, blank: Token, token_ids: list[int]) -> bool:
        """New tokens would not keep an editor's work, nor a flag after a gap, nor half a global."""
        transcript = self._history.transcript
        newest = transcript.before(ENDLESS, len(token_ids))
        return (
            [token.id for token in newest] == token_ids
            and not any(t.id in transcript.edits or "after-gap" in t.flags for t in newest)
            and not any(t.overwritten and t.overwritten.first < token_ids[0] for t in newest)
            and not crosses_an_edge(draft, [*newest, blank])
        )

    def _entry(self, start: _Start, last: Stroke) -> tuple[Piece, ...]:
        earlier = [record.pressed for record in start.records]

        def find(*strokes: Stroke) -> str | None:
            return self._stack.find(strokes, self._theory, start.english)

        if translation := find(*earlier, last):
            return pieces_of(translation)
        is_folding = start.english and is_english(self._history.transcript.mode)
        # A word that is in the dictionary as it stands is not taken for a folded suffix.
        if is_folding and not (earlier and find(last)):
            for key in _SUFFIX_KEYS:
                word = key in last.keys and find(*earlier, Stroke(last.keys - {key}))
                if word and (suffix := find(Stroke.of([key]))):
                    *head, stem = pieces_of(word)
                    return (*head, *_joined(stem, pieces_of(suffix)))
        return ()

    def _respelt(
        self, start: _Start, pieces: tuple[Piece, ...]
    ) -> tuple[_Start, tuple[Piece, ...]] | None:
        """make and ing give making, which then stands for both strokes."""
        word = self._history.transcript.tokens[start.token_ids[-1]]
        if len(start.token_ids) > 1 or "word" not in word.joins:
            return None
        joined = _joined(Piece(word.text, joins_before=True), pieces)
        return (start, joined) if len(joined) == len(pieces) else None


def _joined(stem: Piece, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
    suffix, *rest = pieces
    if suffix.joins_before and (text := with_suffix(stem.text, suffix.text)):
        return (suffix._replace(text=text, joins_before=stem.joins_before), *rest)
    return (stem, *pieces)
