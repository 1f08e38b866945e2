"""How often our English is Plover's, with Plover's own dictionary, and how the rest differs."""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from operator import eq

from support.desk import Desk

from benchmarks.lexicon.dictionaries import PEER, plovers_dictionary
from benchmarks.shared.timing import Row, Rows, Run
from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.lexicon.dictionaries.loading import shelve
from cantosteno.lexicon.dictionaries.stack import Stack
from cantosteno.lexicon.english.spelling import word_list
from cantosteno.lexicon.theory import Theory
from cantosteno.steno import Stroke

RUNS = 20_000
_RUNS_A_HEARING = 500
_LOCK, _QUESTION = Stroke.parse("#*FRLG"), Stroke.parse("STKPWHR")
# Each kind of difference within a word, as a pattern over "before|ours|Plover's|after".
_KINDS = {
    "Plover doubles a longer word's last consonant": r".*[aeiouAEIOU]([^aeiou])\|\|(?i:\1)\|.*",
    "Plover turns y to i before a consonant": r".*\|y\|i\|[^aeiou].*",
    "Plover keeps a y before i": r".*\|\|y\|i.*",
    "Plover keeps an e before a suffix's e": r".*e\|\|e\|.*",
    "Plover drops the e that keeps a c or a g soft": r".*[cg]\|e\|\|[aou].*",
}


def english(run: Run) -> Rows:
    """Each difference is printed on standard error. Runs are drawn from the usable entries."""
    if not run.plover:
        return
    theory, dice = Theory.load(), random.Random(0)
    dictionary = shelve(plovers_dictionary(run, "json"), "english", theory)
    outlines = sorted(dictionary.entries)
    runs = ["/".join(dice.choices(outlines, k=5)) for _ in range(RUNS)]
    peer = subprocess.check_output(
        [run.plover, PEER, "write"], input="\n".join(runs), text=True, stderr=subprocess.DEVNULL
    )
    texts = _written(runs, theory, Stack(english=[dictionary]))
    kinds = Counter[str]()
    for steno, ours, theirs in zip(runs, texts, map(json.loads, peer.splitlines()), strict=True):
        if ours != theirs:
            kinds[kind := _kind_of_difference(ours, theirs)] += 1
            print(kind, steno, ours, theirs, sep="\t", file=sys.stderr)

    agreed = f"{1 - kinds.total() / RUNS:.2%}; {len(dictionary.problems)} entries are listed"
    yield Row("The same text as Plover", "Python", RUNS, "runs of five outlines", agreed)
    for kind, times in kinds.most_common():
        yield Row(kind, "Python", RUNS, "runs of five outlines", str(times))


def _written(runs: list[str], theory: Theory, stack: Stack) -> Iterator[str]:
    """Each run is a paragraph of a hearing."""
    domains = Domains(Model())
    for first in range(0, len(runs), _RUNS_A_HEARING):
        desk = Desk(domains, theory).stroke(_LOCK)
        desk.hearing.use_dictionaries(lambda _: stack)
        for steno in runs[first : first + _RUNS_A_HEARING]:
            start = desk.stroke(_QUESTION).transcript.written_through + 1
            for stroke in map(Stroke.parse, steno.split("/")):
                desk.stroke(stroke)
            tokens = desk.transcript.tokens.between(start)
            yield "".join("\n" * (token.speaker is not None) + token.text for token in tokens)


def _kind_of_difference(ours: str, theirs: str) -> str:
    """Of the first word that differs."""
    pairs = zip(ours.split(" "), theirs.split(" "), strict=False)
    word, other = next((pair for pair in pairs if pair[0] != pair[1]), (ours, theirs))
    is_listed, is_other_listed = (bool(word_list().level_of(w.lower())) for w in (word, other))
    if is_listed != is_other_listed:
        return f"Only {'our' if is_listed else 'its'} spelling is in the British word list"
    start = sum(takewhile(bool, map(eq, word, other)))
    same_end = sum(takewhile(bool, map(eq, word[start:][::-1], other[start:][::-1])))
    end, other_end = len(word) - same_end, len(other) - same_end
    shape = f"{word[:start]}|{word[start:end]}|{other[start:other_end]}|{word[end:]}"
    return next((kind for kind, form in _KINDS.items() if re.fullmatch(form, shape)), "Other")
