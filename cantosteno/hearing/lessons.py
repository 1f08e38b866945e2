"""Teaches a hearing's glossary from its own transcript.

It holds only what the text shows, so undo unteaches and a restart forgets nothing.
"""

from collections import deque
from collections.abc import Iterable, Iterator

from cantosteno.decoders.glossary import LONGEST_CONTEXT, Glossary, Phrase
from cantosteno.decoders.recent import SPAN
from cantosteno.errors import log_fault
from cantosteno.hearing.tail import fixed_unit
from cantosteno.lexicon.meanings import Unit
from cantosteno.record.events import Token
from cantosteno.record.transcript import Transcript
from cantosteno.text import is_han

_LONGEST_NAME = 8
_AT_ONCE = 40  # tokens, which take a few milliseconds


class Lessons:
    """A global changes too much to learn between two strokes, so the rest of it waits."""

    def __init__(self, glossary: Glossary, transcript: Transcript) -> None:
        self._glossary, self._transcript = glossary, transcript
        self.backlog: deque[int] = deque()  # tokens' ids
        for token in filter(_teaches, transcript):
            glossary.teach(token.id, list(_phrases(glossary, transcript, token)))
        _remember(glossary, transcript, transcript.before(transcript.settled_through + 1, SPAN))

    def learn(self, touched: Iterable[int] = ()) -> None:
        """A little of the backlog, once these have joined it. It never raises."""
        self.backlog += sorted(i for i in set(touched) if not self._transcript.is_provisional(i))
        some = [self.backlog.popleft() for _ in range(min(len(self.backlog), _AT_ONCE))]
        try:
            _learn_from(self._glossary, self._transcript, some)
        except Exception as error:  # The event is in the history now, so it must reach the log.
            log_fault("Learning from the text", error)


def _learn_from(glossary: Glossary, transcript: Transcript, settled: list[int]) -> None:
    teachers = {}
    for token_id in settled:
        glossary.teach(token_id, [])
        glossary.recent.forget(token_id)
        _remember(glossary, transcript, transcript.starting_at(token_id, 2))
        nearby = transcript.before(token_id, LONGEST_CONTEXT) + transcript.starting_at(
            token_id, _LONGEST_NAME
        )
        teachers.update({token.id: token for token in nearby if _teaches(token)})
    for token in teachers.values():
        glossary.teach(token.id, list(_phrases(glossary, transcript, token)))


def _remember(glossary: Glossary, transcript: Transcript, tokens: Iterable[Token]) -> None:
    for token in tokens:
        if not transcript.is_provisional(token.id):
            before = next(map(fixed_unit, transcript.before(token.id, 1)), Unit())
            glossary.recent.remember(token.id, before, fixed_unit(token))


def _teaches(token: Token) -> bool:
    return token.spelt_by == "person" or token.ends_name > 0


def _phrases(glossary: Glossary, transcript: Transcript, token: Token) -> Iterator[Phrase]:
    def spoken(tokens: Iterable[Token]) -> list[Unit]:
        """The units up to the first that is not a settled character with a sound."""
        units = []
        for each in tokens:
            if not (each.sounds and is_han(each.text)) or transcript.is_provisional(each.id):
                break
            units.append(fixed_unit(each))
        return units

    before = spoken(reversed(transcript.before(token.id, _LONGEST_NAME)))[::-1]
    onward = spoken(transcript.starting_at(token.id, LONGEST_CONTEXT))
    if onward and token.spelt_by == "person":
        yield from glossary.corrections(before + onward, len(before))
    if onward and 0 < token.ends_name <= len(before) + 1:
        yield from glossary.name((*before, onward[0])[-token.ends_name :])
