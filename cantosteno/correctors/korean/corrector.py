"""Runs the phases in turn, on composed text and a line at a time."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cantosteno.assets import asset
from cantosteno.correctors.edits import LINE, Correction, SuggestedEdit, Terms
from cantosteno.correctors.korean.draft import Draft
from cantosteno.correctors.korean.phases import default_phases, paper_phases
from cantosteno.correctors.korean.rules import WORD_RULES
from cantosteno.errors import CantostenoError

_DECOMPOSED = re.compile("[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|[가-힣][\u11a8-\u11c2]")


class KoreanCorrector:
    def __init__(self, folder: Path | None = None, paper: bool = False) -> None:
        """Whatever a user's folder lacks comes from the shipped model."""
        folder = folder or asset("korean")
        if not (folder / WORD_RULES).is_file():
            raise CantostenoError(f"{folder} is not a Korean model: it has no {WORD_RULES}")
        self.phases = paper_phases(folder) if paper else default_phases(folder)

    def correct(
        self, texts: Sequence[str], terms: Iterable[str] = (), order: Sequence[str] | None = None
    ) -> list[Correction]:
        kept, sources = Terms(map(composed, terms)), [*map(composed, texts)]
        by_text = [
            [Draft(line[0], line.start(), kept) for line in LINE.finditer(s)] for s in sources
        ]
        drafts = [draft for its_drafts in by_text for draft in its_drafts]
        outputs = {}
        for name in self.phases if order is None else order:
            for step in self.phases[name]:
                for draft, edits in zip(drafts, step(drafts), strict=True):
                    if edits:
                        draft.apply(edits)
            outputs[name] = [*map(_joined, sources, by_text)]

        corrections = []
        for number, (text, source, its) in enumerate(zip(texts, sources, by_text, strict=True)):
            edits = [e.moved(d.start) if d.start else e for d in its for e in d.edits]
            unapplied = [edit.moved(draft.start) for draft in its for edit in draft.unapplied()]
            if text != source:
                edits, unapplied = _as_given(text, edits), _as_given(text, unapplied)
            phases = {name: output[number] for name, output in outputs.items()}
            corrections.append(Correction(_joined(source, its), edits, phases, unapplied))
        return corrections


def _joined(source: str, drafts: list[Draft]) -> str:
    pieces, end = list[str](), 0
    for draft in drafts:
        pieces += source[end : draft.start], draft.text
        end = draft.start + len(draft.typed)
    return "".join(pieces) + source[end:]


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
