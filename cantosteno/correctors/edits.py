"""What every corrector takes and gives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

Language = Literal["zh", "yue", "ko"]

LONGEST_REQUEST = 20_000  # characters
MOST_ALTERNATIVES = 4
LONGEST_TERM = 100
LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


@dataclass(slots=True)
class SuggestedEdit:
    """Offsets count code points in the text as it was given."""

    start: int
    end: int
    original: str
    replacement: str
    alternatives: list[str]
    confidence: float

    def moved(self, by: int) -> "SuggestedEdit":
        return replace(self, start=self.start + by, end=self.end + by)


@dataclass(slots=True)
class Correction:
    text: str
    edits: list[SuggestedEdit]
    phases: dict[str, str] | None = None  # the text after each, where a corrector has phases
    # Edits that would make or change a number. They are in order, and overlap none of `edits`.
    unapplied: list[SuggestedEdit] = field(default_factory=list)

    def without_phases(self) -> "Correction":
        return replace(self, phases=None)


class Terms:
    """The names and terms that must be left as they are."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        self.words = {term.strip()[:LONGEST_TERM] for term in terms} - {""}
        self._starts = {word[:end] for word in self.words for end in range(1, len(word) + 1)}

    def spans(self, text: str) -> Iterator[range]:
        """The longest term at each place, so they may overlap."""
        for start in range(len(text) if self.words else 0):
            end = longest = start
            while end < len(text) and text[start : end + 1] in self._starts:
                end += 1
                if text[start:end] in self.words:
                    longest = end
            if longest > start:
                yield range(start, longest)


class Corrector(Protocol):
    def correct(self, texts: Sequence[str], terms: Iterable[str] = ()) -> list[Correction]:
        """The texts are parts of one document. No edit crosses the end of a line."""


def applied(text: str, edits: Iterable[SuggestedEdit]) -> str:
    """The edits must be in order."""
    pieces, end = list[str](), 0
    for edit in edits:
        pieces += text[end : edit.start], edit.replacement
        end = edit.end
    return "".join(pieces) + text[end:]


def in_sequence(
    text: str, first: list[SuggestedEdit], second: list[SuggestedEdit]
) -> list[SuggestedEdit]:
    """Edits to `text` that do what `first` does and then `second`. Those that touch become one."""
    if not (first and second):
        return first or second
    # Each edit's span in the text between the two steps, and how much longer it makes that text
    # look from before the first step and from after the second.
    spans, shift = [(e.start, e.end, 0, _growth(e), e) for e in second], 0
    for edit in first:
        start, shift = edit.start + shift, shift + _growth(edit)
        spans.append((start, edit.end + shift, -_growth(edit), 0, edit))
    spans.sort(key=lambda span: span[:2])

    groups: list[list[tuple[int, int, int, int, SuggestedEdit]]] = []
    reach = -1
    for span in spans:
        if span[0] > reach:
            groups.append([])
        groups[-1].append(span)
        reach = max(reach, span[1])

    result, edits = applied(applied(text, first), second), []
    to_text = to_result = 0
    for group in groups:
        starts, ends, shrinkings, growths, parts = zip(*group, strict=True)
        start, new_start = starts[0] + to_text, starts[0] + to_result
        to_text, to_result = to_text + sum(shrinkings), to_result + sum(growths)
        end, replacement = max(ends) + to_text, result[new_start : max(ends) + to_result]
        if text[start:end] != replacement:
            others = parts[0].alternatives if len(parts) == 1 else []
            confidence = min(part.confidence for part in parts)
            edits.append(
                SuggestedEdit(start, end, text[start:end], replacement, others, confidence)
            )
    return edits


def _growth(edit: SuggestedEdit) -> int:
    return len(edit.replacement) - (edit.end - edit.start)
