"""The reporter's tape. A stroke's text comes with the patches, whose tokens name their strokes."""

from collections.abc import Collection

from cantosteno.lexicon.theory import Theory
from cantosteno.practice.chords import command_of
from cantosteno.record.events import Stroked
from cantosteno.record.read.provenance import TapeLine, tape
from cantosteno.record.read.views import View
from cantosteno.steno import Stroke


class LiveTapeLine(TapeLine):
    command: str  # in the theory file's words; empty if the stroke was not one


def live_tape(view: View, strokes: Collection[Stroked], theory: Theory) -> list[LiveTapeLine]:
    commands = {stroke.number: _command(stroke, theory) for stroke in strokes}
    lines = tape(view, strokes, theory.layout)
    return [{**line, "command": commands[line["number"]]} for line in lines]


def _command(stroke: Stroked, theory: Theory) -> str:
    """A dictionary can take a command's chord, and the words that it writes have `joins`."""
    own = (token for token in stroke.change.added if token.strokes[-1:] == (stroke.number,))
    if any(token.joins for token in own):
        return ""
    return command_of(theory, theory.layout.chord(Stroke.of(stroke.keys)))
