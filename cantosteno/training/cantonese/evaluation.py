"""Measures the decoder on text whose Jyutping is known. docs/accuracy.md defines the metric."""

import random
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from cantosteno.decoders.flags.flagger import Assessment
from cantosteno.decoders.lines import LineDecoder
from cantosteno.errors import CantostenoError
from cantosteno.lexicon.jyutping import meant_by_lazy, toneless
from cantosteno.lexicon.pronunciation import pronounce
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.text import HAN, fold_variants, half_width, han_only, is_han, read_lines


class EvaluationToken(NamedTuple):
    given: str  # what the decoder gets
    answer: str = ""  # the reference's Han character, where there is one


EvaluationLine = list[EvaluationToken]


class Outcome(NamedTuple):
    token: EvaluationToken
    chosen: str
    assessment: Assessment

    @property
    def is_wrong(self) -> bool:
        return fold_variants(self.chosen) != fold_variants(self.token.answer)


class EvaluationResult(NamedTuple):
    accuracy: float
    outcomes: list[Outcome]  # one for each Han character of the reference


def read_evaluation_set(path: Path, encoding: str = "utf-8") -> list[EvaluationLine]:
    """Read rows of text, TAB, and a token for each character, punctuation mark or Latin word."""
    lines = []
    for number, row in enumerate(read_lines(path, encoding), 1):
        if not row.strip():
            continue
        text, tab, listed = row.partition("\t")
        tokens, answers = listed.split(), iter(han_only(text))
        spoken = [
            is_han(t) or (t not in text and bool(re.fullmatch("[a-z]+[1-6]", _plain(t))))
            for t in tokens
        ]
        if not tab or sum(spoken) != len(han_only(text)):
            raise CantostenoError(
                f"{path}, line {number}: expected text, a TAB, "
                "and a toned syllable for each Han character"
            )
        lines.append(
            [
                EvaluationToken(toneless(_plain(t)), next(answers)) if s else EvaluationToken(t)
                for t, s in zip(tokens, spoken, strict=True)
            ]
        )
    if not any(token.answer for line in lines for token in line):
        raise CantostenoError(f"{path} has no Chinese text to evaluate on")
    return lines


def write_evaluation_set(sentences: Iterable[tuple[str, Sequence[str]]], path: Path) -> None:
    """Write an evaluation set from sentences, each given as symbols and their sounds."""
    with path.open("w", encoding="utf-8") as file:
        for symbols, sounds in sentences:
            tokens = (sound or s.upper() for s, sound in zip(symbols, sounds, strict=True))
            print(symbols, " ".join(tokens), sep="\t", file=file)


def lines_of(sentences: Iterable[tuple[str, Sequence[str]]]) -> list[EvaluationLine]:
    """Make an evaluation set from sentences, each given as symbols and their sounds."""
    return [
        [
            EvaluationToken(toneless(sound) or symbol.upper(), symbol * is_han(symbol))
            for symbol, sound in zip(*sentence, strict=True)
        ]
        for sentence in sentences
    ]


def _plain(token: str) -> str:
    return half_width(token).lower()


def line_of(text: str) -> EvaluationLine:
    """Work out what a writer would give for this text. The readings are machine-made."""
    sounds = pronounce(text)
    return [
        EvaluationToken(toneless(sounds[piece.start()]) or piece[0], piece[0])
        if is_han(piece[0])
        else EvaluationToken(piece[0].upper())
        for piece in re.finditer(f"[{HAN}]|[A-Za-z0-9]+|\\S", text)
    ]


def with_special_codes(lines: Iterable[EvaluationLine], theory: Theory) -> list[EvaluationLine]:
    coded = {
        (fold_variants(code.character), code.syllable): code.character
        for code in theory.special_codes
    }
    return [
        [
            EvaluationToken(coded.get((fold_variants(t.answer), t.given), t.given), t.answer)
            for t in line
        ]
        for line in lines
    ]


def with_lazy_sounds(
    lines: Iterable[EvaluationLine], readings: Readings, rate: float
) -> list[EvaluationLine]:
    """Give this share of the syllables that have a lazy form that form."""
    forms: dict[str, list[str]] = {}
    for heard in readings.syllables:
        for meant in meant_by_lazy(heard):
            forms.setdefault(meant, []).append(heard)
    return list(_corrupted(lines, lambda syllable: forms.get(syllable, []), rate))


def with_misstrokes(
    lines: Iterable[EvaluationLine], theory: Theory, readings: Readings, rate: float
) -> list[EvaluationLine]:
    """Add or drop a key, so as to give another syllable. Any other slip shows as raw steno."""
    return list(
        _corrupted(lines, lambda s: [n for n in theory.syllables_like(s) if n in readings], rate)
    )


def _corrupted(
    lines: Iterable[EvaluationLine], slips: Callable[[str], list[str]], rate: float
) -> Iterator[EvaluationLine]:
    dice = random.Random(0)
    for line in lines:
        yield [
            EvaluationToken(dice.choice(slips(t.given) or [t.given]), t.answer)
            if t.answer and dice.random() < rate
            else t
            for t in line
        ]


def run(decoder: LineDecoder, lines: Sequence[EvaluationLine]) -> EvaluationResult:
    decoded = [decoder.decode(" ".join(token.given for token in line)) for line in lines]
    outcomes = [
        Outcome(token, piece, output.assessments[at] if output.assessments else Assessment())
        for line, output in zip(lines, decoded, strict=True)
        for at, (token, piece) in enumerate(zip(line, output.pieces, strict=True))
        if token.answer
    ]
    return EvaluationResult(accuracy(lines, [output.text for output in decoded]), outcomes)


def accuracy(lines: Sequence[EvaluationLine], outputs: Sequence[str]) -> float:
    references = [fold_variants("".join(token.answer for token in line)) for line in lines]
    folded = [fold_variants(han_only(output)) for output in outputs]
    return 1 - sum(map(Levenshtein.distance, references, folded)) / max(
        1, sum(map(len, references))
    )
