"""The commands that turn one text into another, start-up included."""

import itertools
from collections.abc import Iterator
from functools import partial

from benchmarks.shared.inputs import sentences, speech, syllable_lines
from benchmarks.shared.timing import Row, Rows, Run, command_time, program_time
from cantosteno.devices.protocols.catalogue import STREAMS
from cantosteno.training.cantonese.evaluation import EvaluationLine
from cantosteno.training.cantonese.measuring.peers import clauses_of

_row = partial(Row, through="command")


def commands(run: Run) -> Rows:
    yield from _decoding(run)
    for size in 10, 300, 3000:
        steno = " ".join(map(str, itertools.islice(speech(run), size))).encode()
        figure = command_time("transcribe", given=steno)
        yield _row("`transcribe`", size=size, unit="strokes", figure=figure)
    for size in 10, 6000, 60_000:
        strokes = itertools.islice(speech(run), size)
        capture = b"".join(map(STREAMS["gemini-pr"].encode, strokes, itertools.count()))
        figure = command_time("strokes", "--protocol", "gemini-pr", given=capture)
        yield _row("`strokes`", size=size, unit="strokes", figure=figure)
    for size in 10, 1000, 10_000:
        figure = command_time("lookup", _text(size).replace("\n", ""))
        yield _row("`lookup`", size=size, unit="characters", figure=figure)
    for size in 1000, 10_000, 100_000:
        (past := run.folder / "past.txt").write_text(_text(size), "utf-8")
        figure = command_time("train", "domain", f"d{size}", past, "--data", run.folder)
        yield _row("`train domain`", size=size, unit="characters", figure=figure)


def _decoding(run: Run) -> Rows:
    for size in 10, 1000, 10_000:
        row, lines = partial(_row, size=size, unit="syllables"), list(_lines(run, size))
        given = "".join(" ".join(token.given for token in line) + "\n" for line in lines).encode()
        for options in [], ["--fast"], ["--json"], ["--domain", "traffic"]:
            figure = command_time("decode", *options, given=given)
            yield row(f"`{' '.join(['decode', *options])}`", figure=figure)
        if run.libime:
            clauses = "".join(f"{clause}\n" for line in lines for clause in clauses_of(line))
            yield row("libime", figure=program_time([run.libime], clauses.encode()))


def _lines(run: Run, syllables: int) -> Iterator[EvaluationLine]:
    lines = syllable_lines(run)
    while syllables > 0:
        yield (line := next(lines)[:syllables])
        syllables -= sum(bool(token.answer) for token in line)


def _text(characters: int) -> str:
    lines = (f"{sentence}\n" for sentence in sentences())
    return "".join(itertools.islice(itertools.chain.from_iterable(lines), characters))
