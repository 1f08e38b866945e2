"""Putting recovered notes into a gap."""

from bisect import bisect_right
from collections.abc import Generator, Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from cantosteno.errors import CantostenoError, ConflictError
from cantosteno.hearing import globals as rules
from cantosteno.hearing import holds
from cantosteno.hearing.checks import Author
from cantosteno.hearing.commands.base import Command, Context
from cantosteno.hearing.commands.editing import clear_gap
from cantosteno.hearing.draft import Draft, Part
from cantosteno.hearing.inserting.room import placed_after
from cantosteno.hearing.replaying.finding import MOST_COMPARED, runs_over
from cantosteno.hearing.replaying.placing import context_before
from cantosteno.hearing.replaying.scratch import Scratch
from cantosteno.lexicon.meanings import Sealing, State
from cantosteno.record.events import NO_HOLD, Edited, Event, Origin, Recovered, Sealed
from cantosteno.record.pages.wording import wording
from cantosteno.record.read.gaps import gap_at, period_of
from cantosteno.record.roles import RIGHTS, WRITERS, Role
from cantosteno.record.state.audio import Period
from cantosteno.record.state.history import History
from cantosteno.record.state.restrictions import strictest
from cantosteno.record.state.timeline import Circumstances, Written
from cantosteno.record.state.transcript import Transcript, is_written
from cantosteno.record.tokens import ENDLESS, ID_STEP, Token, with_insertions
from cantosteno.steno import PHYSICAL_KEYS, Mode, Stroke

MOST_RECOVERED = 10_000  # strokes, or about an hour's
_LEEWAY_MS = 2000  # Some notes give only whole seconds.
_NEAR = 100  # tokens, which are enough to hold the strokes that are compared
_EARLIER = -1  # In place of a token's index: the start of the paragraph under way.
_NOTES = Origin("recovered notes", "", 0)


class RecoveredPassage(NamedTuple):
    text: str
    off_record: bool
    hidden_from: Sealing


class GapFilling(NamedTuple):
    """What filling a gap would do."""

    before: str
    passages: list[RecoveredPassage]
    after: str
    is_timed: bool  # The strokes' own times fit the gap, and so say which were off the record.
    will_wait: bool  # The notes give counsel and the public a new reason to wait.
    repeats: bool  # They run on into the strokes on one side of the gap.
    digest: str
    seen: int


class _Translated(NamedTuple):
    """The notes' text, which names each stroke by its place in the notes."""

    is_timed: bool
    strokes: list[Recovered]
    tokens: list[Token]
    sealings: list[Sealing]  # of each token
    paragraph: int  # where a seal of the paragraph that was under way would start
    seals_back: Sealing  # of that paragraph
    last_sealing: Sealing
    ends_off_record: bool
    doubt: int | None  # the first token after what may have been meant as a restriction
    repeats: bool
    pauses: list[Period]  # when they were, or may have been, off the record


class FillGap(Command, frozen=True):
    """Each stroke is stored, and all of their text is one edit. Undo leaves its seals in force."""

    ROLES = WRITERS

    gap: int
    strokes: tuple[tuple[str, ...], ...]
    times: tuple[int, ...] | None = None
    is_complete: bool = True  # Nothing else is missing, so the gap's mark goes.
    seen: int = ENDLESS
    previewed: str = ""  # the digest of the preview, if it must be the same

    def author(self, role: Role) -> Author:
        return Author(role, self.seen, may_clear_gaps=True)

    def plan(self, context: Context) -> Generator[None, None, _Translated]:
        self._check_strokes()
        history, transcript = context.history, context.history.transcript
        gap, scratch = self._gap(context), context.scratch()
        period = period_of(transcript, gap)
        start, end = period.earliest - _LEEWAY_MS, period.latest + _LEEWAY_MS
        is_timed = bool(self.times) and all(start <= time <= end for time in self.times or ())
        sealing = transcript.restrictions.hidden_from(gap.id)
        scratch.begin(context_before(transcript, gap), sealing)
        scratch.transcript.mode = _mode_at(history, gap)
        strokes, chords = list[Recovered](), list[Stroke]()
        states = list[tuple[int, State, bool]]()
        for index, keys in enumerate(self.strokes):
            own = self.times[index] if self.times else 0
            # A clock that puts some strokes outside the gap cannot be trusted for the rest.
            time = min(max(own, period.earliest), period.latest) if is_timed else gap.time
            when = _when(history, Written.at(time) if is_timed else period, scratch.transcript)
            mode = scratch.transcript.mode
            done = scratch.write(index + 1, stroke := Stroke.of(keys), when, time)
            chords.append(context.theory.layout.chord(stroke))
            strokes.append(
                Recovered(done.keys, mode, done.undoes, done.off_record, time=own or time)
            )
            states.append((time, scratch.transcript.state, bool(done.undoes)))
            yield
        pauses = _pauses(states, period.latest)
        tokens, restrictions = scratch.finish(), scratch.transcript.restrictions
        back = [seal for seal in restrictions.seals.values() if seal.first < scratch.start]
        reach = min([restrictions.hold.first, *(seal.first for seal in back)])
        doubt = bisect_right(tokens, restrictions.hold.first - 1, key=lambda token: token.id)
        doubt = doubt if restrictions.hold.first >= scratch.start else _EARLIER
        # What is repeated may have been sealed, or off the record, where it first stands.
        repeats = _repeats(context, gap, tokens, chords)
        doubt = min(doubt, 0) if repeats else doubt
        return _Translated(
            is_timed,
            strokes,
            tokens,
            [restrictions.hidden_from(token.id) for token in tokens],
            _paragraph_reached(transcript, gap, scratch, reach),
            strictest(*(seal.hidden_from for seal in back)),
            restrictions.sealing,
            scratch.transcript.state != "sitting",
            doubt if repeats or restrictions.hold != NO_HOLD else None,
            repeats,
            [period] if pauses and not is_timed else pauses,
        )

    def carry_out(self, draft: Draft, context: Context) -> Event:
        notes: _Translated = context.plan
        gap = self._gap(context)
        if notes.is_timed and max(t.time for t in (gap, *notes.tokens)) > context.time + _LEEWAY_MS:
            raise CantostenoError(
                "the notes' times are in the future: check their date", code="notes-in-future"
            )
        if self.is_complete:
            clear_gap(draft, gap)
        else:
            draft.put(gap, Part(gap.id))  # The check then refuses one who has not seen this.
        earlier = context.history.event_count
        for each in notes.strokes:
            undoes = each.undoes and earlier + each.undoes
            draft.preceding.append(replace(each, undoes=undoes, arrived=context.time))
        numbered = [replace(t, strokes=tuple(earlier + n for n in t.strokes)) for t in notes.tokens]
        placed = [*_place(draft, gap, numbered)]
        _restrict(draft, context, gap, notes, placed)
        if self.previewed and self.previewed != self.describe(draft, context).digest:
            raise ConflictError("the text has changed since the preview", code="preview-stale")
        pauses = tuple((start, min(end, context.time)) for start, end in notes.pauses)
        return Edited(how="recovered", pauses=pauses)

    def describe(self, draft: Draft, context: Context) -> GapFilling:
        transcript, gap, notes = draft.transcript, self._gap(context), context.plan
        seals = [each for each in draft.preceding if isinstance(each, Sealed)]

        def privacy(token: Token) -> tuple[bool, Sealing]:
            new = (seal.hidden_from for seal in seals if seal.first <= token.id <= seal.last)
            return token.off_record, strictest(transcript.restrictions.hidden_from(token.id), *new)

        passages = [
            RecoveredPassage(_words(tokens), *private)
            for private, tokens in groupby(draft.change().added, privacy)
        ]
        may_see = RIGHTS[context.role].off_record
        before, after = (
            _words(token for token in side if token.off_record <= may_see)
            for side in (transcript.before(gap.id, 12), transcript.starting_at(gap.id + 1, 12))
        )
        will_wait = _first_in_doubt(transcript, gap, notes) is not None
        digest = sha256(ascii((passages, will_wait)).encode()).hexdigest()[:16]
        seen = context.seen
        return GapFilling(
            before.lstrip(), passages, after, notes.is_timed, will_wait, notes.repeats, digest, seen
        )

    def _gap(self, context: Context) -> Token:
        return gap_at(context.history.transcript, self.gap, RIGHTS[context.role].off_record)

    def _check_strokes(self) -> None:
        if not 0 < len(self.strokes) <= MOST_RECOVERED:
            raise CantostenoError(
                f"a gap takes from 1 to {MOST_RECOVERED:,} strokes at once",
                code="notes-count",
                most=MOST_RECOVERED,
            )
        if not all(keys and PHYSICAL_KEYS.issuperset(keys) for keys in self.strokes):
            raise CantostenoError("a stroke has a key that no machine has", code="invalid")
        if self.times is not None and len(self.times) != len(self.strokes):
            raise CantostenoError("times: give one for each stroke", code="invalid")


def _words(tokens: Iterable[Token]) -> str:
    """With a line break before each paragraph, even the first."""
    return wording([Token(0, 0, ""), *tokens], "\n")


def _pauses(states: Iterable[tuple[int, State, bool]], end: int) -> list[Period]:
    """From each stroke's time, the state that it left, and whether it was an undo."""
    pauses, was_sitting = list[Period](), True
    for time, state, is_undo in states:
        if was_sitting and state != "sitting":
            pauses.append((pauses.pop()[0] if is_undo and pauses else time, end))
        elif state == "sitting" and not was_sitting:
            pauses[-1] = pauses[-1][0], time
        was_sitting = state == "sitting"
    return pauses


def _mode_at(history: History, gap: Token) -> Mode:
    following = history.undo_records.between(history.transcript.event_of_gap(gap))
    return next((record.mode_before for record in following), history.transcript.mode)


def _repeats(context: Context, gap: Token, tokens: Sequence[Token], chords: list[Stroke]) -> bool:
    """It goes by the strokes that left text, so an undo on either side makes no difference."""
    history, may_see = context.history, RIGHTS[context.role].off_record
    layout = context.theory.layout

    def beside(side: Iterable[Token], step: int) -> list[Stroke]:
        near = (t for t in islice(side, _NEAR) if t.off_record <= may_see)
        numbers = dict.fromkeys(n for token in near for n in token.strokes[::step])
        struck = filter(None, map(history.struck, islice(numbers, MOST_COMPARED)))
        return [layout.chord(stroke) for stroke, _ in struck]

    def own(step: int) -> list[Stroke]:
        numbers = dict.fromkeys(n for token in tokens[::step] for n in token.strokes[::step])
        return [chords[number - 1] for number in numbers]

    stored = history.transcript.tokens
    before, after = beside(stored.backwards(gap.id), -1), beside(stored.between(gap.id), 1)
    return runs_over(own(-1), before) or runs_over(own(1), after)


def _paragraph_reached(transcript: Transcript, gap: Token, scratch: Scratch, reach: int) -> int:
    """If the gap's paragraph has no words yet, notes that reach back may mean the one before."""
    opener = scratch.transcript.opener_of(scratch.start - 1)
    if opener and opener.id <= reach and (own := transcript.opener_of(gap.id)):
        return own.id
    return holds.start_of_paragraph(Draft(transcript), gap.id)


def _when(history: History, written: Written, notes: Transcript) -> Circumstances:
    """A stroke is on the record only if both the hearing and the notes were sitting."""
    then = history.timeline.at(written, _NOTES)
    is_sitting = then.state == "sitting"
    return Circumstances(
        notes.state if is_sitting else then.state,
        then.reporters,
        is_untimed=then.is_untimed,
        may_resume=is_sitting,
    )


def _place(draft: Draft, gap: Token, tokens: Sequence[Token]) -> Iterator[Token]:
    """The court's notes of a recess may follow the gap. Each token goes among them by its time."""
    later = takewhile(lambda token: not token.strokes, draft.transcript.tokens.between(gap.id + 1))
    # A note ends with an empty paragraph, which is where speech goes on.
    anchors = [gap, *(t for t in later if t.speaker == "" and not (t.text or t.id % ID_STEP))]
    at, places = 0, list[int]()
    for token in tokens:
        while at + 1 < len(anchors) and gap.time != token.time >= anchors[at + 1].time:
            at += 1
        places.append(at)
    for at, pairs in groupby(zip(places, tokens, strict=True), lambda pair: pair[0]):
        for token in placed_after(draft, anchors[at], [token for _, token in pairs]):
            draft.put(token, Part(token.id))
            yield token


def _restrict(
    draft: Draft, context: Context, gap: Token, notes: _Translated, placed: Sequence[Token]
) -> None:
    """Seal what the notes seal, and make counsel and the public wait where they leave a doubt."""
    transcript, hidden_from = draft.transcript, draft.transcript.restrictions.hidden_from
    # Whoever sealed the text after the gap may have meant what was lost as well.
    after = _sealing_after(transcript, gap)
    least = strictest(hidden_from(gap.id), "" if _covers(notes.last_sealing, after) else after)
    paragraph = transcript.current_id(notes.paragraph)
    if notes.seals_back:
        draft.preceding.append(Sealed(paragraph, gap.id, notes.seals_back))

    def privacy(pair: tuple[Token, Sealing]) -> tuple[Sealing, int]:
        return strictest(least, pair[1]), with_insertions(pair[0].id)

    runs = [
        (sealing, [token for token, _ in pairs])
        for (sealing, _), pairs in groupby(zip(placed, notes.sealings, strict=True), privacy)
    ]
    for index, (sealing, run) in enumerate(runs):
        for standing in context.history.rules.values():
            tokens = draft.between(run[0].id, run[-1].id)
            rules.offer(standing, context.domains.model, draft, tokens)
        if sealing and not all(_covers(hidden_from(token.id), sealing) for token in run):
            # It runs up to the next text, so that it covers what is typed after its last word.
            ends = [following[0].id - 1 for _, following in runs[index + 1 : index + 2]]
            stored = [token.id - 1 for token in transcript.starting_at(run[-1].id, 1)]
            last = min([with_insertions(run[-1].id), *ends, *stored])
            draft.preceding.append(Sealed(run[0].id, last, sealing))

    end = with_insertions(placed[-1].id if placed else gap.id) + 1
    if placed and placed[0].id < draft.hold.first <= end:
        draft.hold = replace(draft.hold, first=placed[0].id)
    if (doubt := _first_in_doubt(transcript, gap, notes)) is not None:
        first = placed[doubt].id if 0 <= doubt < len(placed) else end
        holds.begin(draft, first if doubt != _EARLIER else paragraph, "late")


def _first_in_doubt(transcript: Transcript, gap: Token, notes: _Translated) -> int | None:
    """As an index of the notes' tokens. Notes that end restricted put all after them in doubt."""
    if notes.doubt is not None:
        return notes.doubt
    is_unsealed = not _covers(_sealing_after(transcript, gap), notes.last_sealing)
    return len(notes.tokens) if is_unsealed or notes.ends_off_record else None


def _sealing_after(transcript: Transcript, gap: Token) -> Sealing:
    later = (t for t in transcript.tokens.between(gap.id + 1) if t.strokes and is_written(t))
    return transcript.restrictions.hidden_from(next((token.id for token in later), ENDLESS))


def _covers(one: Sealing, other: Sealing) -> bool:
    return strictest(one, other) == one
