"""What the practice pages' worker process does. It has the shipped model, and no hearing's file."""

from collections import OrderedDict
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, get_args

import msgspec

from cantosteno.decoders.domain import Domains
from cantosteno.decoders.model import Model
from cantosteno.hearing.offline import replay, unstored_hearing
from cantosteno.lexicon.dictionaries.dictionary import Dictionary, load_dictionary
from cantosteno.lexicon.dictionaries.stack import Shelf, Stack, layout_for
from cantosteno.lexicon.theory import Theory
from cantosteno.practice.lookup import Lookup
from cantosteno.practice.repetition import ChordAttempt, ChordCard, schedule
from cantosteno.practice.tutor import Tutor
from cantosteno.record.pages.wording import wording
from cantosteno.record.settings import Settings
from cantosteno.record.tokens import Token
from cantosteno.steno import PHYSICAL_KEYS, Stroke

_MOST_THEORIES = 4
_MOST_DICTATIONS = 16  # An older one is decoded again from its start, if it goes on.
_SHOWN_TOKENS = 200


class HearingDictionaries(NamedTuple):
    """Each file comes with the time when it last changed, so that a change is noticed."""

    entries: tuple[tuple[str, str], ...] = ()
    files: tuple[tuple[Shelf, Path, int], ...] = ()


class _Dictation:
    """A learner's strokes in a hearing that is never stored. An empty stroke is a pause."""

    def __init__(self, theory: Theory) -> None:
        self.theory, self.strokes = theory, list[str]()
        self._hearing = unstored_hearing(_domains(), theory, Settings())

    def write(self, strokes: list[str]) -> list[Token]:
        for stroke in strokes[len(self.strokes) :]:
            if keys := PHYSICAL_KEYS.intersection(stroke.split()):
                replay(self._hearing, [(0, Stroke.of(keys))])
            else:
                self._hearing.settle(0)
        self.strokes = strokes
        return list(self._hearing.transcript.tokens.between(0))


_dictations = OrderedDict[str, _Dictation]()


def overview(source: str) -> bytes:
    return msgspec.json.encode(_tutor(source).overview)


def lesson(source: str, name: str, turn: int) -> bytes | None:
    content = _tutor(source).lesson(name, turn)
    return msgspec.json.encode(content) if content else None


def review(source: str, weak: list[str], done: list[str], turn: int) -> bytes:
    return msgspec.json.encode(_tutor(source).review(weak, done, turn))


def cards(attempts: list[ChordAttempt], before: dict[str, ChordCard]) -> bytes:
    return msgspec.json.encode(schedule(attempts, before))


def lookup(source: str, dictionaries: HearingDictionaries, query: str) -> bytes:
    return msgspec.json.encode(_lookup(source, dictionaries).find(query))


def phrases(source: str, text: str) -> bytes:
    _domains()  # The first stroke must not wait for the model.
    return msgspec.json.encode(_tutor(source).phrases(text))


def decode(source: str, dictation: str, strokes: str) -> bytes:
    tokens = _tokens(source, dictation, strokes)
    return msgspec.json.encode({"text": wording(tokens[-_SHOWN_TOKENS:], "\n")})


def score(source: str, dictation: str, strokes: str, text: str) -> bytes:
    tokens = _tokens(source, dictation, strokes)
    return msgspec.json.encode(_tutor(source).dictator.score(text, tokens))


def _tokens(source: str, name: str, written: str) -> list[Token]:
    """Each request has every stroke, so the answer never depends on what is kept here."""
    theory, strokes, kept = _tutor(source).theory, written.split("/"), _dictations.pop(name, None)
    if not (kept and kept.theory is theory and kept.strokes == strokes[: len(kept.strokes)]):
        kept = _Dictation(theory)
    tokens = kept.write(strokes)
    _dictations[name] = kept
    if len(_dictations) > _MOST_DICTATIONS:
        _dictations.popitem(last=False)
    return tokens


@cache
def _domains() -> Domains:
    """A court's own model and domains are left out, since they have learned its cases' names."""
    return Domains(Model())


@lru_cache(_MOST_THEORIES)
def _tutor(source: str) -> Tutor:
    return Tutor(Theory(source, "the theory"))


@lru_cache(2)
def _lookup(source: str, dictionaries: HearingDictionaries) -> Lookup:
    tutor = _tutor(source)
    shelves: dict[Shelf, list[Dictionary]] = {shelf: [] for shelf in get_args(Shelf)}
    if entries := dict(dictionaries.entries):
        shelves["job"].append(Dictionary.of(entries))
    for shelf, path, _ in dictionaries.files:
        shelves[shelf].append(load_dictionary(path, layout_for(shelf, tutor.theory)))
    return Lookup(tutor, Stack(*shelves.values()))
