"""Runs another input method, through a driver that reads one clause of syllables a line."""

import subprocess
import tempfile
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from cantosteno.errors import CantostenoError
from cantosteno.training.cantonese.evaluation import EvaluationLine, accuracy

PEERS = ("libime", "rime")


def clauses_of(line: EvaluationLine) -> list[str]:
    runs = groupby(line, lambda token: bool(token.answer))
    return [" ".join(token.given for token in run) for is_han, run in runs if is_han]


def peer_accuracy(driver: Path, lines: Sequence[EvaluationLine]) -> float:
    clauses = [clauses_of(line) for line in lines]
    given = "".join(f"{clause}\n" for line in clauses for clause in line)
    with tempfile.TemporaryDirectory() as scratch:  # Rime wants somewhere to keep user data.
        done = subprocess.run(
            [driver, scratch], input=given, capture_output=True, encoding="utf-8", check=False
        )
    answers = done.stdout.splitlines()
    if done.returncode or len(answers) != sum(map(len, clauses)):
        raise CantostenoError(f"{driver} did not answer every clause: {done.stderr[-300:]}")
    remaining = iter(answers)
    return accuracy(lines, ["".join(next(remaining) for _ in line) for line in clauses])
