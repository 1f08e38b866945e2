"""Teaches a hearing's glossaries from its own transcript.

They hold only what the text now shows, so undoing a correction also removes what was learned from
it, and a restart learns it all again. Sealed text has glossaries of its own, which open text never
uses. Text that is off the record, or that a global wrote, teaches nothing.
"""

from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from typing import cast

from cantosteno.decoders.glossary import LONGEST_CONTEXT, Glossary, Phrase
from cantosteno.decoders.model import Model
from cantosteno.decoders.recent import SPAN
from cantosteno.errors import log_fault
from cantosteno.hearing.tail import fixed_unit
from cantosteno.lexicon.meanings import Sealing, Unit
from cantosteno.record.events import ENDLESS, Token
from cantosteno.record.state.restrictions import STRICTNESS
from cantosteno.record.state.transcript import Transcript

_MOST_CORRECTIONS = 10_000  # Older ones are forgotten, or a long trial would slow every stroke.
_LONGEST_NAME = 8
_AT_ONCE = 40  # tokens, which take a few milliseconds


class _Layer:
    """What the text of one secrecy has taught."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.corrections = OrderedDict[int, None]()  # tokens' ids, the oldest first
        self.names = set[int]()

    def teach(self, token: Token, phrases: list[Phrase]) -> None:
        self.glossary.teach(token.id, phrases)
        if token.ends_name:
            self.names.add(token.id)
        else:
            self.corrections[token.id] = None
        if len(self.corrections) > _MOST_CORRECTIONS:
            self.glossary.teach(self.corrections.popitem(last=False)[0], [])

    def unteach(self, token_id: int) -> None:
        if token_id in self.corrections or token_id in self.names:
            self.glossary.teach(token_id, [])
            self.corrections.pop(token_id, None)
            self.names.discard(token_id)

    def ids(self) -> Iterator[int]:
        yield from (*self.corrections, *self.names, *cast(list[int], self.glossary.recent.keys()))


class Lessons:
    """It forgets at once. A global changes too much to learn between strokes, so the rest waits."""

    def __init__(self, model: Model, transcript: Transcript) -> None:
        self._transcript = transcript
        self.backlog: deque[int] = deque()  # tokens' ids
        self._layers: dict[Sealing, _Layer] = {}
        beneath = None
        for secrecy in STRICTNESS:
            self._layers[secrecy] = _Layer(beneath := Glossary(model, beneath))
        marks = transcript.marks
        for token_id in sorted({*marks["name"], *marks["chosen"][-_MOST_CORRECTIONS:]}):
            self._teach(transcript.tokens[token_id])
        self._remember(transcript.before(transcript.settled_through + 1, SPAN))

    def glossary_for(self, secrecy: Sealing) -> Glossary:
        return self._layers[secrecy].glossary

    def learn(self, touched: Iterable[int] = ()) -> None:
        """A little of the backlog, once these have joined it. It never raises."""
        try:
            settled = sorted(i for i in set(touched) if not self._transcript.is_provisional(i))
            self._forget(settled)
            self.backlog += settled
            self._learn_from(
                [self.backlog.popleft() for _ in range(min(len(self.backlog), _AT_ONCE))]
            )
        except Exception as error:  # The event is in the history now, so it must reach the log.
            log_fault("Learning from the text", error)

    def drawn_from(self, first: int, last: int) -> set[int]:
        """The tokens whose lessons must be learned again if this passage's secrecy changes."""
        transcript = self._transcript
        before, after = transcript.before(first, LONGEST_CONTEXT), list[Token]()
        if last < ENDLESS:
            after = transcript.starting_at(last + 1, _LONGEST_NAME)
        first, last = before[0].id if before else first, after[-1].id if after else last
        return {i for layer in self._layers.values() for i in layer.ids() if first <= i <= last}

    def _forget(self, token_ids: Iterable[int]) -> None:
        for token_id in token_ids:
            for layer in self._layers.values():
                layer.unteach(token_id)
                layer.glossary.recent.forget(token_id)

    def _learn_from(self, settled: list[int]) -> None:
        transcript, teachers = self._transcript, {}
        for token_id in settled:
            self._remember(transcript.starting_at(token_id, 2))
            nearby = transcript.before(token_id, LONGEST_CONTEXT)
            nearby += transcript.starting_at(token_id, _LONGEST_NAME)
            teachers.update({t.id: t for t in nearby if t.spelt_by == "person" or t.ends_name})
        for token in teachers.values():
            self._teach(token)

    def _layer_of(self, token: Token) -> _Layer | None:
        """None for a token that may teach nothing."""
        if token.off_record or token.overwritten or self._transcript.is_provisional(token.id):
            return None
        return self._layers[self._transcript.restrictions.secrecy_of(token.id)]

    def _teach(self, token: Token) -> None:
        for layer in self._layers.values():
            layer.unteach(token.id)
        if own := self._layer_of(token):
            own.teach(token, list(self._phrases(own, token)))

    def _remember(self, tokens: Iterable[Token]) -> None:
        for token in tokens:
            if layer := self._layer_of(token):
                earlier = self._transcript.before(token.id, 1)
                before = next(
                    (fixed_unit(t) for t in earlier if self._layer_of(t) is layer), Unit()
                )
                layer.glossary.recent.remember(token.id, before, fixed_unit(token))

    def _phrases(self, layer: _Layer, token: Token) -> Iterator[Phrase]:
        glossary, transcript = layer.glossary, self._transcript

        def spoken(tokens: Iterable[Token]) -> list[Unit]:
            """The units up to the first that is in another layer, or lacks its stroke's sound."""
            units = []
            for each in tokens:
                unit = fixed_unit(each)
                if self._layer_of(each) is not layer or not glossary.has_its_sound(unit):
                    break
                units.append(unit)
            return units

        before = spoken(reversed(transcript.before(token.id, _LONGEST_NAME)))[::-1]
        onward = spoken(transcript.starting_at(token.id, LONGEST_CONTEXT))
        if onward and token.spelt_by == "person":
            yield from glossary.corrections(before + onward, len(before))
        if onward and 0 < token.ends_name <= len(before) + 1:
            yield from glossary.name((*before, onward[0])[-token.ends_name :])
