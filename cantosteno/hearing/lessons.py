"""Teaches a hearing's glossary from its own transcript.

It holds only what the text shows, so undo unteaches and a restart learns it again.
"""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator

from cantosteno.decoders.glossary import LONGEST_CONTEXT, Glossary, Phrase
from cantosteno.decoders.recent import SPAN
from cantosteno.errors import log_fault
from cantosteno.hearing.tail import fixed_unit
from cantosteno.lexicon.meanings import Unit
from cantosteno.record.events import Token
from cantosteno.record.transcript import Transcript

_MOST_CORRECTIONS = 10_000  # Older ones are forgotten, or a long trial would slow every stroke.
_LONGEST_NAME = 8
_AT_ONCE = 40  # tokens, which take a few milliseconds


class Lessons:
    """A global changes too much to learn between two strokes, so the rest of it waits."""

    def __init__(self, glossary: Glossary, transcript: Transcript) -> None:
        self._glossary, self._transcript = glossary, transcript
        self.backlog: deque[int] = deque()  # tokens' ids
        self._corrections = OrderedDict[int, None]()  # those that are taught, the oldest first
        marks = transcript.marks
        for token_id in sorted({*marks["name"], *marks["chosen"][-_MOST_CORRECTIONS:]}):
            self._teach(transcript.tokens[token_id])
        _remember(glossary, transcript, transcript.before(transcript.settled_through + 1, SPAN))

    def learn(self, touched: Iterable[int] = ()) -> None:
        """A little of the backlog, once these have joined it. It never raises."""
        self.backlog += sorted(i for i in set(touched) if not self._transcript.is_provisional(i))
        some = [self.backlog.popleft() for _ in range(min(len(self.backlog), _AT_ONCE))]
        try:
            self._learn_from(some)
        except Exception as error:  # The event is in the history now, so it must reach the log.
            log_fault("Learning from the text", error)

    def _learn_from(self, settled: list[int]) -> None:
        glossary, transcript, teachers = self._glossary, self._transcript, {}
        for token_id in settled:
            glossary.teach(token_id, [])
            glossary.recent.forget(token_id)
            _remember(glossary, transcript, transcript.starting_at(token_id, 2))
            nearby = transcript.before(token_id, LONGEST_CONTEXT)
            nearby += transcript.starting_at(token_id, _LONGEST_NAME)
            teachers.update({t.id: t for t in nearby if t.spelt_by == "person" or t.ends_name})
        for token in teachers.values():
            self._teach(token)

    def _teach(self, token: Token) -> None:
        self._glossary.teach(token.id, list(_phrases(self._glossary, self._transcript, token)))
        self._corrections.pop(token.id, None)
        if not token.ends_name:
            self._corrections[token.id] = None
        if len(self._corrections) > _MOST_CORRECTIONS:
            self._glossary.teach(self._corrections.popitem(last=False)[0], [])


def _remember(glossary: Glossary, transcript: Transcript, tokens: Iterable[Token]) -> None:
    for token in tokens:
        if not transcript.is_provisional(token.id):
            before = next(map(fixed_unit, transcript.before(token.id, 1)), Unit())
            glossary.recent.remember(token.id, before, fixed_unit(token))


def _phrases(glossary: Glossary, transcript: Transcript, token: Token) -> Iterator[Phrase]:
    def spoken(tokens: Iterable[Token]) -> list[Unit]:
        """The units up to the first that is not a settled character with its stroke's sound."""
        units = []
        for each in tokens:
            unit = fixed_unit(each)
            if transcript.is_provisional(each.id) or not glossary.has_its_sound(unit):
                break
            units.append(unit)
        return units

    before = spoken(reversed(transcript.before(token.id, _LONGEST_NAME)))[::-1]
    onward = spoken(transcript.starting_at(token.id, LONGEST_CONTEXT))
    if onward and token.spelt_by == "person":
        yield from glossary.corrections(before + onward, len(before))
    if onward and 0 < token.ends_name <= len(before) + 1:
        yield from glossary.name((*before, onward[0])[-token.ends_name :])
