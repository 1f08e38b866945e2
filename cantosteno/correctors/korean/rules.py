"""The second and third phases: rules for syllables, then for words.

Of the rules that fit, the one with the longest source and then the most context decides. A rule
may say that its source is right as it stands, which makes it an exception to a shorter one.
"""

import lzma
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cantosteno.correctors.edits import MOST_ALTERNATIVES, SuggestedEdit
from cantosteno.text import read_lines

SYLLABLE_RULES, WORD_RULES = "syllables.tsv.xz", "words.tsv.xz"
SYLLABLE_CONTEXT = 3
WORD = re.compile("[가-힣A-Za-z0-9]+")
_NOT_IN_A_WORD = re.compile("[^가-힣A-Za-z0-9]")
_FOREIGN = re.compile("[A-Za-z0-9]")


class SpellingRule(NamedTuple):
    before: str
    source: str
    after: str
    target: str
    confidence: float


def save_rules(rules: Iterable[SpellingRule], path: Path) -> None:
    rows = sorted(
        f"{r.source}\t{r.target}\t{r.before}\t{r.after}\t{r.confidence:.2f}\n" for r in rules
    )
    path.write_bytes(lzma.compress("".join(rows).encode()))


def load_rules(path: Path) -> Iterator[SpellingRule]:
    for row in read_lines(path):
        source, target, before, after, confidence = row.split("\t")
        yield SpellingRule(before, source, after, target, float(confidence))


def as_context(line: str) -> str:
    """Syllable rules see any mark or edge as a space, and any Latin letter or digit as `a`."""
    margin = " " * SYLLABLE_CONTEXT
    return margin + _FOREIGN.sub("a", _NOT_IN_A_WORD.sub(" ", line)) + margin


class SyllableRules:
    def __init__(self, rules: Iterable[SpellingRule]) -> None:
        # By first syllable, then by the lengths of context and source, then by all that text.
        shaped: defaultdict[str, defaultdict[tuple[int, int, int], dict[str, SpellingRule]]]
        shaped = defaultdict(lambda: defaultdict(dict))
        for rule in rules:
            shape = len(rule.before), len(rule.source), len(rule.after)
            shaped[rule.source[0]][shape][rule.before + rule.source + rule.after] = rule
        self._tables = {
            first: [
                (before, length + after, shapes[before, length, after])
                for before, length, after in sorted(shapes, key=lambda s: (-s[1], -sum(s)))
            ]
            for first, shapes in shaped.items()
        }

    def edits(self, lines: Sequence[str]) -> list[list[SuggestedEdit]]:
        return [list(self._edits(line)) for line in lines]

    def _edits(self, line: str) -> Iterator[SuggestedEdit]:
        text, free = as_context(line), 0
        for place, tables in enumerate(map(self._tables.get, text)):
            if tables and place >= free:
                fitting = [
                    rule
                    for back, ahead, table in tables
                    if (rule := table.get(text[place - back : place + ahead]))
                ]
                start = place - SYLLABLE_CONTEXT
                source = fitting[0].source if fitting else ""
                if source and source != fitting[0].target and line.startswith(source, start):
                    free = place + len(source)
                    yield _edit(start, fitting)


class WordRules:
    """An empty context fits any word, and a space fits only the line's edge."""

    def __init__(self, rules: Iterable[SpellingRule]) -> None:
        self._rules: defaultdict[str, dict[tuple[str, str], SpellingRule]] = defaultdict(dict)
        for rule in rules:
            self._rules[rule.source][rule.before, rule.after] = rule

    def edits(self, lines: Sequence[str]) -> list[list[SuggestedEdit]]:
        return [list(self._edits(line)) for line in lines]

    def _edits(self, line: str) -> Iterator[SuggestedEdit]:
        words = [" ", *WORD.findall(line), " "]
        if self._rules.keys().isdisjoint(words):
            return
        for number, word in enumerate(WORD.finditer(line), 1):
            before, after = words[number - 1], words[number + 1]
            rules = self._rules.get(word[0], {})
            contexts = (before, after), ("", after), (before, ""), ("", "")
            fitting = [rules[context] for context in contexts if context in rules]
            if fitting and fitting[0].target != word[0]:
                yield _edit(word.start(), fitting)


def _edit(start: int, fitting: list[SpellingRule]) -> SuggestedEdit:
    _, source, _, target, confidence = fitting[0]
    others = {
        r.target: None for r in fitting if r.source == source and r.target not in (source, target)
    }
    return SuggestedEdit(
        start, start + len(source), source, target, [*others][:MOST_ALTERNATIVES], confidence
    )
