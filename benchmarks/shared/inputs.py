"""Inputs that nothing was tuned on: words drawn at random by Zipf's law, and hearings of them."""

import itertools
import random
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

from msgspec.structs import replace
from support.desk import Desk, strokes_for
from support.strokes import END_SEAL, SEAL, WITNESS, at

from benchmarks.shared.timing import COURT_DAY, Run
from cantosteno.assets import asset
from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.errors import CantostenoError
from cantosteno.hearing.commands.directing import Direct
from cantosteno.hearing.commands.restricting import Anonymise
from cantosteno.lexicon.jyutping import toneless
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.theory import Theory
from cantosteno.record.events import Change, Edited, Event
from cantosteno.record.store.log import HearingLog
from cantosteno.record.tokens import Token
from cantosteno.steno import Stroke
from cantosteno.text import han_only, read_lines
from cantosteno.training.cantonese import evaluation

NAME, RARE_NAME = "陳美玲", "黃麗珊"
_SPEECH = 15_000  # strokes, after which it repeats
_TILE = 3000  # strokes that are decoded; a longer hearing repeats their events
_STROKE_MS = 360


def sentences(seed: int = 0) -> Iterator[str]:
    """Endless. With no grammar to go by, the decoder has more doubts than in real speech."""
    words = [word for word in read_lines(asset("words.txt.xz")) if word == han_only(word)]
    odds = list(itertools.accumulate(1 / (rank + 2) for rank in range(len(words))))
    dice = random.Random(seed)
    while True:
        lengths = [dice.randint(3, 9) for _ in range(dice.randint(1, 4))]
        clauses = ("".join(dice.choices(words, cum_weights=odds, k=k)) for k in lengths)
        yield "，".join(clauses) + "。"


def syllable_lines(run: Run) -> Iterator[evaluation.EvaluationLine]:
    """Endless."""
    for path in itertools.cycle(run.speech):
        yield from evaluation.read_evaluation_set(path)
    for text in sentences():
        said = zip(text, pronounce(text), strict=True)
        yield [
            evaluation.EvaluationToken(toneless(s), c) if s else evaluation.EvaluationToken(c)
            for c, s in said
        ]


def speech(run: Run, start: int = 0) -> Iterator[Stroke]:
    """Endless, in questions and answers."""
    return itertools.islice(itertools.cycle(_strokes(run.speech)), start, None)


@cache
def _strokes(sets: tuple[Path, ...]) -> list[Stroke]:
    given = (row.partition("\t")[0] for path in sets for row in read_lines(path))
    strokes: list[Stroke] = []
    for label, text in zip(itertools.cycle("問答"), given if sets else sentences()):
        try:
            strokes += strokes_for(f"{label}：{text}")
        except CantostenoError:  # It has a sign with no stroke.
            continue
        if len(strokes) >= _SPEECH:
            break
    return strokes


def record_hearing(run: Run, size: int, path: Path) -> None:
    """An edit every 50 strokes. A name, a seal and a witness recur, and the name is anonymised."""
    desk = Desk(Domains(Model()), Theory.load(), name="hearing", public=True)
    first, tile = len(desk.events), min(size, _TILE)
    extras = {499: NAME, 2500: f"{SEAL}法官閣下{END_SEAL}", 2999: f"{WITNESS}PW1答："}

    def strokes() -> Iterator[Stroke]:
        for count, stroke in enumerate(speech(run)):
            yield from strokes_for("".join(t for n, t in extras.items() if count % n == 99))
            yield stroke

    for count, stroke in enumerate(itertools.islice(strokes(), tile)):
        desk.time = at("2026-03-02 09:30") + _STROKE_MS * count
        desk.stroke(stroke)
        if count % 50 == 49 and (token := desk.transcript.before(2**50, 30)[0]).alternatives:
            desk.edit([token], token.alternatives[:2][-1])
    events, first_id = desk.settle().events[first:], next(iter(desk.transcript)).id
    history = desk.hearing.history
    with closing(HearingLog(path)) as log:
        for count in range(tile, size, tile):
            log.append(desk.events)
            desk.events = []
            day, within = divmod(count, COURT_DAY)
            later = day * 86_400_000 + within * _STROKE_MS
            desk.time = at("2026-03-02 09:30") + later
            if not within:
                desk.do(Direct("sitting"))
            if within % (2 * tile) == 0:
                desk.write(f"問：{RARE_NAME}。").settle()
            ids = desk.transcript.written_through + 1 - first_id
            moved = [_moved(event, history.event_count - first, ids, later) for event in events]
            for event in moved:
                history.apply(event)
            desk.events += moved
        log.append(desk.do(Anonymise(NAME, "X")).events + desk.hearing.stop(desk.time))


def _moved(event: Event, numbers: int, ids: int, milliseconds: int) -> Event:
    def moved(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
        return tuple(
            replace(
                token,
                id=token.id + ids,
                time=token.time + milliseconds,
                strokes=tuple(number + numbers for number in token.strokes),
            )
            for token in tokens
        )

    old: Change = event.change
    change = replace(
        old,
        added=moved(old.added),
        revised=moved(old.revised),
        replaced=moved(old.replaced),
        retracted=tuple(token_id + ids for token_id in old.retracted),
        settled_through=old.settled_through and old.settled_through + ids,
    )
    return replace(
        event,
        number=event.number + numbers,
        time=event.time + milliseconds,
        origin=event.origin and replace(event.origin, epoch=str(numbers)),
        change=change,
        **({"was": moved(event.was)} if isinstance(event, Edited) else {}),
    )
