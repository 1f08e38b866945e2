"""Runs the three phases in turn, and keeps them away from what must pass unchanged."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Protocol

from cantosteno.assets import asset
from cantosteno.correctors.edits import LINE, Correction, SuggestedEdit, Terms, applied, in_sequence
from cantosteno.correctors.korean.markov import MARKOV, MarkovSpacer
from cantosteno.correctors.korean.rules import (
    SYLLABLE_RULES,
    WORD_RULES,
    SyllableRules,
    WordRules,
    load_rules,
)
from cantosteno.correctors.korean.spacing import NETWORK, NetworkSpacer, Spacer, Spacing
from cantosteno.errors import CantostenoError

_DECOMPOSED = re.compile("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|[가-힣][\u11a8-\u11c2]")
# With the gaps at their two ends: a word joined to an address would become part of it.
_VERBATIM = re.compile(r"(?:(?i:https?://|www\.)|[#@/\\](?<![가-힣\d].))\S+|`[^`]+`")


class CorrectionPhase(Protocol):
    def edits(self, lines: Sequence[str]) -> list[list[SuggestedEdit]]:
        """For each line, in order."""


class KoreanCorrector:
    def __init__(self, folder: Path | None = None, paper: bool = False) -> None:
        """A folder without a spacing network uses the shipped one."""
        folder = folder or asset("korean")
        if not (folder / WORD_RULES).is_file():
            raise CantostenoError(f"{folder} is not a Korean model: it has no {WORD_RULES}")
        if paper:
            spacer: Spacer = (markov := MarkovSpacer(folder / MARKOV))
        else:
            trained = folder if (folder / NETWORK).exists() else asset("korean")
            spacer, markov = NetworkSpacer(trained / NETWORK), MarkovSpacer(trained / MARKOV)
        self.phases: dict[str, CorrectionPhase] = {
            "spacing": Spacing(spacer, markov.has_seen),
            "syllables": SyllableRules(load_rules(folder / SYLLABLE_RULES)),
            "words": WordRules(load_rules(folder / WORD_RULES)),
        }

    def correct(
        self, texts: Sequence[str], terms: Iterable[str] = (), order: Sequence[str] | None = None
    ) -> list[Correction]:
        kept = Terms(map(composed, terms))
        current = sources = [*map(composed, texts)]
        edits: list[list[SuggestedEdit]] = [[] for _ in texts]
        outputs = {}
        for name in self.phases if order is None else order:
            found = _run(self.phases[name], current, kept)
            edits = [*map(in_sequence, sources, edits, found)]
            current = outputs[name] = [*map(applied, current, found)]
        return [
            Correction(
                current[number],
                edits[number] if text == sources[number] else _as_given(text, edits[number]),
                {name: output[number] for name, output in outputs.items()},
            )
            for number, text in enumerate(texts)
        ]


def _run(phase: CorrectionPhase, texts: list[str], terms: Terms) -> list[list[SuggestedEdit]]:
    lines = [(number, line) for number, text in enumerate(texts) for line in LINE.finditer(text)]
    edits: list[list[SuggestedEdit]] = [[] for _ in texts]
    for (number, line), found in zip(
        lines, phase.edits([line[0] for _, line in lines]), strict=True
    ):
        if found:
            free = _outside_fixed(line[0], found, terms)
            edits[number] += [edit.moved(line.start()) for edit in free] if line.start() else free
    return edits


def _outside_fixed(line: str, edits: list[SuggestedEdit], terms: Terms) -> list[SuggestedEdit]:
    """Place 2n is the gap before character n, and 2n + 1 is the character."""
    in_terms = (range(2 * span.start + 1, 2 * span.stop) for span in terms.spans(line))
    verbatim = (range(2 * v.start() - 1, 2 * v.end() + 2) for v in _VERBATIM.finditer(line))
    fixed = set(chain(*in_terms, *verbatim))
    if not fixed:
        return edits
    return [
        edit
        for edit in edits
        if fixed.isdisjoint(range(2 * edit.start + 1, 2 * edit.end) or [2 * edit.start])
    ]


def composed(text: str) -> str:
    """Only Hangul: normalising everything would alter other scripts."""
    return _DECOMPOSED.sub(lambda letters: unicodedata.normalize("NFC", letters[0]), text)


def _as_given(text: str, edits: list[SuggestedEdit]) -> list[SuggestedEdit]:
    """Move edits from the composed text onto the text that was sent."""
    absorbed = {
        place
        for letters in _DECOMPOSED.finditer(text)
        for place in range(
            letters.end() - len(letters[0]) + len(composed(letters[0])), letters.end()
        )
    }
    places = [place for place in range(len(text) + 1) if place not in absorbed]
    spans = ((places[edit.start], places[edit.end], edit) for edit in edits)
    return [
        replace(edit, start=start, end=end, original=text[start:end]) for start, end, edit in spans
    ]
