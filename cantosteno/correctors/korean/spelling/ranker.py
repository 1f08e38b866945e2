"""Says how likely a respelling is to be right, from what the search and the lexicon know of it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path as FilePath
from typing import NamedTuple

import numpy as np

from cantosteno.correctors.edits import SuggestedEdit
from cantosteno.correctors.korean.language import SPACE
from cantosteno.correctors.korean.lexicon import Lexicon
from cantosteno.correctors.korean.names import NameRecogniser
from cantosteno.correctors.korean.spelling.channel import Slip
from cantosteno.correctors.korean.spelling.familiar import narrowed
from cantosteno.correctors.korean.spelling.search import LEAST_LEAD, Path, ScoredLine
from cantosteno.correctors.weights import Float32s

RANKER = "ranker.npz"
HANGUL_WORD = re.compile("[가-힣ㄱ-ㅣ]+")

_RIVALS = 4  # ranked for one place
_REACH = 12  # letters, in looking for a word's edges
_WHOLE = {Slip.EXTRA_SYLLABLE, Slip.DROPPED_SYLLABLE}
_PLAIN_TEXT = re.compile("[가-힣ㄱ-ㅣ ]*")
_PLAIN = re.compile(f"[가-힣ㄱ-ㅣ{SPACE}]*")


class Candidate(NamedTuple):
    edit: SuggestedEdit
    name_lead: float  # how far reading the typed word as a name is ahead
    features: list[float]
    is_drastic: bool = False  # It changes a known word, or adds or removes a syllable.


def candidates(
    text: str,
    line: ScoredLine,
    paths: list[tuple[Path, int]],
    lexicon: Lexicon,
    names: NameRecogniser,
) -> Iterator[Candidate]:
    """The best few respellings for each place. A path that only moves spaces is just a rival."""
    found: dict[tuple[int, int, str], tuple[Path, int]] = {}
    for path, end in sorted(paths, key=lambda pair: -pair[0].lead):
        typed = line.symbols[path.start : end]
        edit = narrowed(SuggestedEdit(path.start, end, typed, path.symbols, [], 0))
        found.setdefault((edit.start, edit.end, edit.replacement), (path, end))
    nearby: dict[int, list[Path]] = {}
    for (start, end, _), (path, _) in found.items():
        for place in range(start - 1, end + 1):
            nearby.setdefault(place, []).append(path)

    words = HANGUL_WORD.findall(text)
    unknown = sum(not lexicon.facts(word).is_known for word in words)
    for (start, end, meant), (path, last) in found.items():
        rivals = nearby[start]
        if not path.slips or path not in rivals[:_RIVALS] or not _PLAIN.fullmatch(meant):
            continue
        if not _PLAIN_TEXT.fullmatch(text, start - 1, end - 1):
            continue
        first, final = word_around(line.symbols, start, end)
        head, tail = line.symbols[first:start], line.symbols[end:final]
        typed = line.symbols[start:end]
        old, new = ([*filter(None, (head + m + tail).split(SPACE))] for m in (typed, meant))
        if not new:
            continue
        scores = line.scores[path.start : last]
        best_rival = max(
            (r.lead for r in rivals[: _RIVALS + 1] if r is not path), default=LEAST_LEAD
        )
        others_unknown = unknown - sum(not lexicon.facts(word).is_known for word in old)
        edit = SuggestedEdit(
            start - 1, end - 1, text[start - 1 : end - 1], meant.replace(SPACE, " "), [], 0
        )
        as_a_name = name_lead(text, edit, names) + path.cost
        features = [
            max(as_a_name, -10),
            names.as_a_surname(old[0][:1]) if old else 0,
            text.count(head[-1:] + edit.original + tail[:1], max(0, start - 200), end + 200) > 1,
            path.lead,
            path.cost,
            path.lead - best_rival,
            max((r.lead for r in rivals if not r.slips), default=LEAST_LEAD),
            path.worst,
            min(scores),
            sum(scores),
            (sum(scores) + path.lead + path.cost) / max(1, len(path.symbols)),
            len(scores),
            min(len(head), 4),
            min(len(tail), 4),
            typed.count(SPACE),
            meant.count(SPACE),
            first - 1 in line.doubtful_spaces,
            final in line.doubtful_spaces,
            line.symbols[first - 1] in 'a0"*)',
            others_unknown / (len(words) + 1),
            text.endswith("."),
            *_word_features(old, lexicon),
            *_word_features(new, lexicon),
            *map(path.slips.count, Slip),
        ]
        is_known = all(lexicon.facts(word).is_known for word in old)
        yield Candidate(edit, as_a_name, features, is_known or not _WHOLE.isdisjoint(path.slips))


def name_lead(line: str, edit: SuggestedEdit, names: NameRecogniser) -> float:
    start, end = word_around(line, edit.start, edit.end)
    before, after = line[max(0, start - 8) : start], line[end : end + 10]
    return names.lead(before, line[start:end], as_edited(line, edit), after).score


def as_edited(line: str, edit: SuggestedEdit) -> str:
    """The words that the edit touches."""
    start, end = word_around(line, edit.start, edit.end)
    return line[start : edit.start] + edit.replacement + line[edit.end : end]


def word_around(text: str, start: int, end: int) -> tuple[int, int]:
    """This span, widened to the edges of its words."""
    head = HANGUL_WORD.match(text[max(0, start - _REACH) : start][::-1])
    tail = HANGUL_WORD.match(text, end, end + _REACH)
    return start - (head.end() if head else 0), tail.end() if tail else end


def _word_features(words: list[str], lexicon: Lexicon) -> list[float]:
    """Of the least known of the words."""
    word = min(words, key=lexicon.facts, default="")
    edited, is_casual, noun_length = facts = lexicon.facts(word)
    stem = lexicon.facts(word[:-1])
    return [
        edited,
        edited > 0,
        is_casual,
        min(noun_length, 4),
        noun_length == len(word),
        facts.is_known,
        stem.edited,
        stem.is_known,
        min(len(word), 7),
        len(word) == 1,
    ]


class Ranker:
    """A small network of dense layers."""

    def __init__(self, path: FilePath) -> None:
        with np.load(path) as file:
            arrays = [file[name] for name in file]
        self._layers = list(zip(arrays[::2], arrays[1::2], strict=True))

    def chances(self, features: Sequence[list[float]]) -> Float32s:
        values = np.array(features, np.float64).reshape(len(features), len(self._layers[0][0]))
        for weights, biases in self._layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        odds = values @ self._layers[-1][0] + self._layers[-1][1]
        chances: Float32s = (1 + np.tanh(odds[:, 0] / 2)) / 2
        return chances
