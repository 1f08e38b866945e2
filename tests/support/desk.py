"""A hearing in memory, driven as a reporter and an editor would drive it."""

import itertools
import secrets
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from cantosteno.exports import txt
from cantosteno.hearing.commands.directing import Certify
from cantosteno.hearing.commands.editing import Selection, TypeOver
from cantosteno.hearing.commands.replacing import ApplyGlobal, UndoEdit
from cantosteno.hearing.commands.restricting import SealPassage
from cantosteno.hearing.core import Action, Batch, Hearing, Received
from cantosteno.hearing.draft import Draft
from cantosteno.hearing.globals import fits, pattern_of, rule_for
from cantosteno.lexicon.readings import Readings
from cantosteno.lexicon.theory import Theory
from cantosteno.lexicon.writing import StrokeWriter
from cantosteno.record.events import Origin
from cantosteno.record.pages.layout import PageLayout
from cantosteno.record.read.contents import landmark_at
from cantosteno.record.read.search import Found, SearchIndex, SearchText
from cantosteno.record.read.views import View
from cantosteno.record.settings import Settings
from cantosteno.record.state.history import History
from cantosteno.record.state.timeline import Written
from cantosteno.record.store import snapshots
from cantosteno.record.store.log import HearingLog
from cantosteno.record.tokens import ENDLESS
from cantosteno.server.feed.feed import Feed
from cantosteno.server.feed.live_reader import LiveReader
from cantosteno.steno import Gap


@cache
def _pen(theory):
    """It uses a fixed list of briefs, and gives each sign and speaker a stroke of its own.

    A new shortcut in the theory then changes neither a test's strokes nor what the model spells.
    """
    theory = Theory.load(theory)
    known = set((Path(__file__).parents[1] / "data/briefs-in-tests.txt").read_text("utf-8").split())
    unused = {chord for text, chord in theory.briefs.items() if text not in known}
    theory.added_signs = {}
    theory.entries = {
        chord: entry
        for chord, entry in theory.entries.items()
        if chord not in unused and not entry.place.startswith("turns.")
    }
    return StrokeWriter(theory, Readings.shipped())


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
    return Found([SearchText(view.tokens(0, ENDLESS))], pattern)


def landmarks(view):
    starts = view.layout.transcript.marks["paragraph"]
    return [mark for start in starts if (mark := landmark_at(view, start))]


def refresh_snapshot(path):
    """As a server does for a hearing that it only reads, so the log does not vouch for it."""
    snapshots.write_snapshot(path)
    snapshots.install_snapshot(path)


def selection(tokens, **options):
    return Selection(tokens[0].id, tokens[-1].id, **options)


class Desk:
    def __init__(
        self, domains, theory, past=(), style=None, name="case", settings=None, started=0, **given
    ):
        self.hearing = Hearing(History(past), domains, theory, style)
        self.transcript, self._readings = self.hearing.transcript, domains.model.readings
        self.events = [*past, *self.hearing.start(name, settings or Settings(**given), started)]
        self._epoch, self._sequence = secrets.token_hex(4), itertools.count(1)
        self.time = None  # Unless it is set, each action is a millisecond after the last.

    def action(self, role):
        sequence = next(self._sequence)
        return Action(Origin("desk", self._epoch, sequence), role, role, self.time or sequence)

    def stroke(self, signal, written=None, source="desk", role="reporter"):
        """`written` is the time of a late stroke, or the two between which it was written."""
        written = Written(written, written) if isinstance(written, int) else written
        item = Received(self._epoch, sequence := next(self._sequence), signal, written=written)
        batch = Batch(self.transcript.hearing, source, [item], role=role)
        self.events += self.hearing.ingest(batch, self.time or sequence)
        self.events += self.hearing.look_again(self.time or sequence)
        return self

    def write(self, text, **options):
        for stroke in strokes_for(text, self.hearing.theory.file.name):
            self.stroke(stroke, **options)
        return self

    def settle(self):
        self.events += self.hearing.settle(0)
        return self

    def gap(self, cause="damage"):
        return self.stroke(Gap(cause))

    def do(self, command, role=None):
        """As an editor, or if an editor may not, as the admin."""
        role = role or ("editor" if "editor" in command.ROLES else "admin")
        self.events += self.hearing.execute(self.action(role), command)
        return self

    def edit(self, tokens, text, role=None):
        return self.do(TypeOver(selection(tokens), text), role)

    def undo(self, event=None, role=None):
        """An edit, which unless it is given is the last."""
        return self.do(UndoEdit(event or next(self.hearing.history.edits.backwards()).number), role)

    def replace_all(self, wanted, replacement, by_sound=False, onward=True, role="editor"):
        """A global, with every place of its preview ticked."""
        rule, transcript = rule_for(wanted, replacement, by_sound, self._readings), self.transcript
        found = find(self.view(role), pattern_of(rule)).matches()
        places = [list(transcript.tokens.between(m.first, m.last + 1)) for m in found]
        firsts = tuple(place[0].id for place in places if fits(rule, Draft(transcript), place))
        seen = transcript.event_count
        return self.do(ApplyGlobal(wanted, replacement, by_sound, firsts, seen, onward), role)

    def seal(self, tokens, hidden_from="counsel"):
        return self.do(SealPassage(tokens[0].id, tokens[-1].id, hidden_from))

    def stop(self):
        self.events += self.hearing.stop(self.time or 0)
        return self

    def certify(self):
        return self.do(Certify("李速記", 10**6))

    def save(self, path):
        with self.in_use(path):
            return path

    @contextmanager
    def in_use(self, path):
        """Its file, as a running server holds it."""
        with closing(HearingLog(path)) as log:
            log.append(self.events)
            yield path

    def view(self, role="reporter"):
        return View(PageLayout(self.transcript), role)

    def feed(self):
        return Feed(PageLayout(self.transcript.copy()), self.hearing.theory, [], SearchIndex())

    def reader(self, feed, role="public"):
        return LiveReader(role, feed, self.hearing.history, self.hearing.theory, None)

    def tokens(self, wanted):
        return tokens_of(self.transcript, wanted)

    def last(self, count=1):
        return list(self.transcript)[-count:]

    def text_for(self, role):
        return txt.paragraphs(self.view(role).lines()).removesuffix("\n")

    @property
    def text(self):
        return self.text_for("reporter")
