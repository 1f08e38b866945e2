"""A hearing in memory, driven as a reporter and an editor would drive it."""

import itertools
import secrets
from contextlib import closing
from functools import cache

from cantosteno.exports import txt
from cantosteno.hearing import editing
from cantosteno.hearing.core import Action, Hearing
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.contents import landmark_at
from cantosteno.record.events import ENDLESS, Origin
from cantosteno.record.history import History
from cantosteno.record.layout import Layout
from cantosteno.record.log import HearingLog
from cantosteno.record.search import Found, Passage
from cantosteno.record.settings import Settings
from cantosteno.record.views import View
from cantosteno.server.feed import Feed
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


def find(view, pattern):
    return Found([Passage(view.tokens(0, ENDLESS))], pattern)


def landmarks(view):
    starts = view.layout.transcript.marks["paragraph"]
    return [mark for start in starts if (mark := landmark_at(view, start))]


def selection(tokens, **options):
    return editing.Selection(tokens[0].id, tokens[-1].id, **options)


class Desk:
    def __init__(self, domains, theory, past=(), style=None, name="case", **settings):
        self.hearing = Hearing(
            History(past),
            domains,
            name=name,
            theory=theory,
            settings=Settings(**settings),
            time=0,
            style=style,
        )
        self.transcript = self.hearing.transcript
        self.events = [*past, *self.hearing.opening]
        self._epoch, self._sequence = secrets.token_hex(4), itertools.count(1)
        self.time = None  # Unless it is set, each action is a millisecond after the last.

    def action(self, author="reporter"):
        sequence = next(self._sequence)
        return Action(
            self.transcript.hearing,
            Origin("desk", self._epoch, sequence),
            author,
            self.time or sequence,
        )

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

    def do(self, method, *arguments, **options):
        """Call one of the hearing's methods as an editor."""
        self.events += getattr(self.hearing, method)(self.action("editor"), *arguments, **options)
        return self

    def edit(self, tokens, text):
        return self.do("edit", editing.typing(selection(tokens), text))

    def seal(self, tokens, hidden_from="counsel"):
        return self.do("seal", tokens[0].id, tokens[-1].id, hidden_from)

    def certify(self):
        return self.do("certify", Layout(self.transcript), "李速記", 10**6)

    def save(self, path):
        with closing(HearingLog(path)) as log:
            log.append(self.events)
        return path

    def view(self, role="reporter"):
        return View(Layout(self.transcript), role)

    def feed(self):
        return Feed(Layout(self.transcript.copy()), self.hearing.theory.layout, [])

    def tokens(self, wanted):
        return tokens_of(self.transcript, wanted)

    def last(self, count=1):
        return list(self.transcript)[-count:]

    def text_for(self, role):
        return txt.paragraphs(self.view(role).lines()).removesuffix("\n")

    @property
    def text(self):
        return self.text_for("reporter")
