"""Replays the strokes behind some text, and finds where today's dictionaries write otherwise."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

from cantosteno.hearing.checks import side_of
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.replaying.placing import context_before
from cantosteno.hearing.replaying.scratch import Scratch
from cantosteno.lexicon import meanings
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Origin
from cantosteno.record.state.history import History
from cantosteno.record.state.timeline import Circumstances, Written
from cantosteno.record.state.transcript import is_written
from cantosteno.record.tokens import Token
from cantosteno.steno import Mode, Stroke

# These leave a token's words as its strokes wrote them.
_NOT_REWORDINGS = ("recovered", "retranslated", "on-the-record", "gap-checked")
_NO_SOURCE = Origin("", "", 0)


class Difference(NamedTuple):
    """The same strokes, as they stand and as they would be written now."""

    old: list[Token]
    new: list[Token]


class _Replayed(NamedTuple):
    number: int
    stroke: Stroke
    when: Circumstances
    time: int
    mode: Mode


class Run(NamedTuple):
    """Text within which an outline may reach, with all that replaying it needs."""

    context: list[Token]
    tokens: list[Token]
    strokes: list[_Replayed]


def runs_in(history: History, theory: Theory, tokens: Iterable[Token]) -> list[Run]:
    """A run ends at a paragraph, a gap, an edge, a hand-over, typed text, and a raw command."""
    draft, groups = Draft(history.transcript), [list[Token]()]
    for written in _by_stroke(token for token in tokens if token.strokes or is_written(token)):
        sides = {side_of(draft, token) for token in written}
        if len(sides) > 1 or not all(_may_replay(history, theory, token) for token in written):
            groups.append([])
        elif groups[-1] and (
            side_of(draft, groups[-1][-1]) not in sides
            or history.timeline.is_handed_over(groups[-1][-1].time, written[0].time)
        ):
            groups.append(written)
        else:
            groups[-1] += written
    return [
        Run(context_before(history.transcript, group[0]), group, _strokes_of(history, group))
        for group in groups
        if group
    ]


def differences_in(
    run: Run, new_scratch: Callable[[], Scratch]
) -> Generator[None, None, list[Difference]]:
    """It yields after each stroke."""
    scratch = new_scratch()
    scratch.begin(run.context)
    for each in run.strokes:
        scratch.write(*each)
        yield
    written = scratch.finish()
    if len(scratch.transcript.states) > 1 or scratch.transcript.restrictions.seals:
        return []  # Translating again changes words, and never who may read them.

    order = {each.number: index for index, each in enumerate(run.strokes)}
    spans = [(token.strokes, token, False) for token in run.tokens]
    spans += [(scratch.strokes_behind(token), token, True) for token in written]
    found, reach = list[Difference](), -1
    for strokes, token, is_new in sorted(spans, key=lambda span: order[span[0][0]]):
        if order[strokes[0]] > reach:
            found.append(Difference([], []))
        (found[-1].new if is_new else found[-1].old).append(token)
        reach = max(reach, *(order[number] for number in strokes))
    # A stroke that would rework the text before the run stays as it was written.
    whole = (each for each in found if not any(map(scratch.reached_back, each.new)))
    return [d for d in whole if d.old and d.new and _reading(d.old) != _reading(d.new)]


def is_a_persons(history: History, token: Token) -> bool:
    """Whether someone has chosen, confirmed or worked on it, and has not undone that."""
    if token.spelt_by in ("person", "global") or token.not_a_name:
        return True
    undone = set[int]()
    for number in reversed(history.transcript.edits.get(token.id, ())):
        edit = history.edits[number]
        if number in undone:
            continue
        if edit.undoes:
            undone.add(edit.undoes)
        elif edit.how not in _NOT_REWORDINGS:
            return True
    return False


def _reading(tokens: Sequence[Token]) -> list[tuple[object, ...]]:
    """What the model spelt counts by its sound, since the model never changes settled text."""
    return [
        (token.speaker, token.kind, token.sounds if token.spelt_by == "model" else token.text)
        for token in tokens
        if is_written(token)
    ]


def _by_stroke(tokens: Iterable[Token]) -> Iterator[list[Token]]:
    """Tokens that share a stroke stay together, with anything typed among them."""
    tokens = list(tokens)
    last_with = {number: at for at, token in enumerate(tokens) for number in token.strokes}
    start = reach = 0
    for at, token in enumerate(tokens):
        reach = max([reach, at, *(last_with[number] for number in token.strokes)])
        if at == reach:
            yield tokens[start : at + 1]
            start = at + 1


def _may_replay(history: History, theory: Theory, token: Token) -> bool:
    opener = history.transcript.opener_of(token.id)
    is_in_heading = opener and opener.style != "speech" and opener.off_record == token.off_record
    struck = [history.struck(number) for number in token.strokes]
    if token.speaker is not None or is_in_heading or not (struck and all(struck)):
        return False
    meant = [theory.meaning(theory.layout.chord(stroke)) for stroke, _ in filter(None, struck)]
    # A command that was left raw was meant for other text. Spelling by a word took tokens away.
    is_raw_command = token.kind != "text" and isinstance(meant[0], meanings.Command)
    return not (is_raw_command or any(isinstance(each, meanings.ByWord) for each in meant))


def _strokes_of(history: History, tokens: Sequence[Token]) -> list[_Replayed]:
    """In the order of the text, since recovered strokes have the latest numbers."""
    strokes = []
    for written in _by_stroke(tokens):
        time = written[0].time
        when = Circumstances("sitting", history.timeline.at(Written.at(time), _NO_SOURCE).reporters)
        # A tone comes after the last of the characters that it narrowed.
        backwards = (number for token in reversed(written) for number in reversed(token.strokes))
        for number in reversed(dict.fromkeys(backwards)):
            struck = history.struck(number)
            assert struck
            strokes.append(_Replayed(number, struck[0], when, time, struck[1]))
    return strokes
