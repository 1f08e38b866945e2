"""A hearing in memory, driven as a reporter and an editor would drive it."""

import itertools
import secrets
from functools import cache

from cantosteno.exports import txt
from cantosteno.hearing.core import Action, Hearing
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.events import Origin, Settings
from cantosteno.record.history import History
from cantosteno.record.views import View
from cantosteno.steno import Gap


@cache
def _pen(theory):
    return StrokeWriter(Theory.load(theory), Readings.shipped())


def strokes_for(text, theory="default"):
    """The strokes that write this text. Steno in braces is written as it stands."""
    return list(_pen(theory).write(text.splitlines()))


def tokens_of(transcript, wanted):
    """The tokens of the last place where the transcript reads `wanted`."""
    tokens = list(transcript)
    for start in reversed(range(len(tokens))):
        found = tokens[start : start + len(wanted)]
        if [token.text for token in found] == list(wanted):
            return found
    raise AssertionError(f"{wanted} is not in {''.join(token.text for token in tokens)}")


class Desk:
    def __init__(self, domains, theory, past=(), style=None, **settings):
        self.hearing = Hearing(
            History(past),
            domains,
            name="case",
            theory=theory,
            settings=Settings(**settings),
            time=0,
            style=style,
        )
        self.transcript = self.hearing.transcript
        self.events = [*past, *self.hearing.opening]
        self._epoch, self._sequence = secrets.token_hex(4), itertools.count(1)

    def action(self, author="reporter"):
        sequence = next(self._sequence)
        return Action("case", Origin("desk", self._epoch, sequence), author, sequence)

    def stroke(self, stroke):
        self.events += self.hearing.receive(self.action(), stroke)

    def write(self, text):
        for stroke in strokes_for(text, self.hearing.theory.file.name):
            self.stroke(stroke)
        return self

    def settle(self):
        self.events += self.hearing.settle(0)
        return self

    def gap(self, cause="damage"):
        self.events += self.hearing.receive(self.action(), Gap(cause))
        return self

    def edit(self, tokens, text):
        self.events += self.hearing.edit(self.action("editor"), [t.id for t in tokens], text)
        return self

    def seal(self, tokens):
        self.events += self.hearing.seal(self.action("editor"), tokens[0].id, tokens[-1].id)
        return self

    def tokens(self, wanted):
        return tokens_of(self.transcript, wanted)

    def last(self, count=1):
        return list(self.transcript)[-count:]

    def text_for(self, role):
        return txt.draw(View(self.transcript, role).everything()).removesuffix("\n")

    @property
    def text(self):
        return self.text_for("reporter")
