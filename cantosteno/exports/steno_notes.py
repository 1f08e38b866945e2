"""The strokes that an RTF/CRE transcript gives with its words.

Whoever reads them back must get the same seals, the same language and all of the testimony. So
where one of those was set on a screen, or by a stroke that the copy lacks, a stroke is implied.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from cantosteno.lexicon.english import modes
from cantosteno.lexicon.meanings import (
    Heading,
    Meaning,
    Sealing,
    Speaker,
    SwitchMode,
    SwitchSeal,
    SwitchState,
    Write,
)
from cantosteno.lexicon.theory import Theory
from cantosteno.record.read.provenance import with_unseen_strokes
from cantosteno.record.read.views import Shown
from cantosteno.record.state.history import History
from cantosteno.record.state.restrictions import Restrictions, strictest
from cantosteno.steno import Mode, Stroke


class NotedStroke(NamedTuple):
    notation: str
    is_implied: bool = False


class StenoNotes:
    """It follows the state that a reader will be in, so give it one copy's strokes in order."""

    def __init__(self, history: History, restrictions: Restrictions) -> None:
        """The restrictions are today's, though the history may end at a certificate."""
        self._history, self._restrictions = history, restrictions
        self._sealing: Sealing = ""
        self._mode: Mode = ""
        self._is_sitting = True

    def strokes(self, numbers: Sequence[int], tokens: Sequence[Shown]) -> Iterator[NotedStroke]:
        """`tokens` are all that these strokes wrote."""
        sealing = strictest(*(self._restrictions.secrecy_of(token["id"]) for token in tokens))
        for number in with_unseen_strokes(self._history, numbers):
            if not (struck := self._history.struck(number)):
                continue
            stroke, mode = struck
            meaning = self._theory.meaning(self._theory.layout.chord(stroke))
            if number in numbers:
                yield from self._implied(meaning, sealing, mode)
            yield NotedStroke(self._theory.layout.notation_of(stroke))
            # In English, a dictionary may have taken a speaker's stroke.
            is_taken = modes.is_english(mode) and all("speaker" not in token for token in tokens)
            self._follow(None if is_taken and isinstance(meaning, Speaker | Write) else meaning)

    @cached_property
    def _theory(self) -> Theory:
        return Theory(self._history.theory, "the hearing's theory")

    @cached_property
    def _chords(self) -> dict[Meaning, Stroke]:
        return {entry.meaning: entry.chord for entry in reversed(self._theory.entries.values())}

    def _implied(self, then: Meaning | None, sealing: Sealing, mode: Mode) -> Iterator[NotedStroke]:
        """What must come before a stroke that was written under this seal and in this mode."""
        if strictest(self._sealing, sealing) != sealing:
            yield from self._imply(SwitchSeal(""))
        if self._sealing != sealing:
            yield from self._imply(SwitchSeal(sealing))
        if not (self._is_sitting or isinstance(then, SwitchState)):
            yield from self._imply(SwitchState("sitting"))
        for named in self._switches_to(mode):
            yield from self._imply(SwitchMode(named))

    def _imply(self, meaning: Meaning) -> Iterator[NotedStroke]:
        if chord := self._chords.get(meaning):
            self._follow(meaning)
            yield NotedStroke(self._theory.layout.format(chord), is_implied=True)

    def _switches_to(self, wanted: Mode) -> Sequence[Mode]:
        """The fewest. No mode is more than three strokes from another."""
        names: list[Mode] = ["english", "english word", "english lock"]
        for switches in (each for count in range(4) for each in product(names, repeat=count)):
            mode = self._mode
            for named in switches:
                mode = modes.switched(mode, named)
            if mode == wanted:
                return switches
        return ()

    def _follow(self, meaning: Meaning | None) -> None:
        before, self._mode = self._mode, modes.after_a_stroke(self._mode)
        match meaning:
            case SwitchMode(named):
                self._mode = modes.switched(before, named)
            case SwitchSeal(hidden_from):
                self._sealing = hidden_from and strictest(hidden_from, self._sealing)
            case SwitchState(state) if self._is_sitting != (state == "sitting"):
                self._is_sitting, self._mode = not self._is_sitting, modes.after_a_speaker(before)
            case Heading() | Speaker() | Write(then=Speaker()) if meaning != Speaker(""):
                self._mode = modes.after_a_speaker(before)
