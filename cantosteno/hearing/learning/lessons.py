"""Teaches a hearing's glossaries from its own transcript.

They hold only what the text now shows, so undoing a correction also removes what was learned from
it, and a restart learns it all again. Sealed text has glossaries of its own, which open text never
uses. Text that is off the record, or that a global wrote, teaches nothing. Nor does a character
that an order hides only because a person picked it, since the decoder's own would be shown.
"""

from collections import OrderedDict, deque
from collections.abc import Collection, Iterable, Iterator

from cantosteno.decoders.model import Model
from cantosteno.decoders.papers.study import PapersInUse
from cantosteno.decoders.sources.glossary import LONGEST_CONTEXT, Glossary, Phrase
from cantosteno.errors import log_fault
from cantosteno.hearing.learning.own_text import OwnText
from cantosteno.hearing.tail import fixed_unit
from cantosteno.lexicon.meanings import Sealing, Unit
from cantosteno.lexicon.name_characters import fold
from cantosteno.lexicon.name_forms import names_to_spell
from cantosteno.record.read.anonymity import Names, Order
from cantosteno.record.read.name_choices import is_picked
from cantosteno.record.state.restrictions import STRICTNESS
from cantosteno.record.state.transcript import Transcript
from cantosteno.record.tokens import ENDLESS, Token

_MOST_CORRECTIONS = 10_000  # Older ones are forgotten, or a long trial would slow every stroke.
_LONGEST_NAME = 8
_AT_ONCE = 40  # tokens that have just changed, which take a few milliseconds
_OF_THE_BACKLOG = 8  # tokens


class _Layer:
    """What the text of one secrecy has taught."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.corrections = OrderedDict[int, list[Phrase]]()  # by token id, the oldest first
        self.names = dict[int, list[Phrase]]()

    def teach(self, token: Token, phrases: list[Phrase]) -> None:
        """A lesson that has not changed keeps its place, or it would displace a later one."""
        taught = self.names if token.ends_name else self.corrections
        if taught.get(token.id) == phrases:
            return
        self.unteach(token.id)
        self.glossary.teach(token.id, phrases)
        taught[token.id] = phrases
        if len(self.corrections) > _MOST_CORRECTIONS:
            self.glossary.teach(self.corrections.popitem(last=False)[0], [])

    def unteach(self, token_id: int) -> None:
        if token_id in self.corrections or token_id in self.names:
            self.glossary.teach(token_id, [])
            self.corrections.pop(token_id, None)
            self.names.pop(token_id, None)

    def ids(self) -> Iterator[int]:
        yield from (*self.corrections, *self.names)

    def ids_teaching(self, characters: frozenset[str]) -> Iterator[int]:
        """`characters` are folded."""
        for token_id, phrases in (self.corrections | self.names).items():
            if not characters.isdisjoint(fold("".join(phrase.text for phrase in phrases))):
                yield token_id


class Lessons:
    """It forgets at once. A global changes too much to learn between strokes, so the rest waits."""

    def __init__(self, model: Model, transcript: Transcript) -> None:
        self._transcript = transcript
        self._backlog: deque[int] = deque()  # tokens' ids
        self._layers: dict[Sealing, _Layer] = {}
        # Papers are learned late, and must not displace what a person has taught.
        self.papers = PapersInUse(beneath := Glossary(model))
        self._ordered = beneath = Glossary(model, beneath)  # A listed spelling outranks an order's.
        self._protected = frozenset[str]()  # the characters of the orders' names, folded
        self._withheld = set[int]()  # the ids of those that were found to be hidden as picked
        for number in transcript.restrictions.orders:
            self._teach_order(number)
        for secrecy in STRICTNESS:
            self._layers[secrecy] = _Layer(beneath := Glossary(model, beneath))
        # Of two lessons about the same sounds the later stands, so they come in their first order.
        self.teach_names()
        marks = transcript.marks
        teachers = sorted({*marks["name"], *marks["chosen"][-_MOST_CORRECTIONS:]})
        for token in sorted(
            map(transcript.tokens.__getitem__, teachers), key=transcript.last_changed
        ):
            self._teach(token)
        texts = {secrecy: layer.glossary.text for secrecy, layer in self._layers.items()}
        self._own_text = OwnText(transcript, texts, model.style, self._secrecy_of)

    @property
    def is_behind(self) -> bool:
        return bool(self._backlog) or self._own_text.is_behind

    def glossary_for(self, secrecy: Sealing) -> Glossary:
        return self._layers[secrecy].glossary

    def teach_names(self) -> None:
        settings = self._transcript.settings
        self.glossary_for("").teach_names(settings.people, settings.terms)

    def follow_order(self, number: int) -> None:
        """Call once it has been made or lifted."""
        self._teach_order(number)
        transcript = self._transcript
        affected, self._withheld = self._withheld, set()
        if order := transcript.restrictions.orders.get(number):
            own = _characters_of([order])
            taught = (i for layer in self._layers.values() for i in layer.ids_teaching(own))
            tokens = filter(None, map(transcript.tokens.get, taught))
            affected.update(token.id for token in tokens if self._is_hidden_as_picked(token))
        self.learn(affected)

    def _teach_order(self, number: int) -> None:
        """A name that is spelt as other words is not hidden. A lifted order teaches nothing."""
        phrases, orders = list[Phrase](), self._transcript.restrictions.orders
        self._protected = _characters_of(orders.values())
        if order := orders.get(number):
            names = reversed(names_to_spell(order.forms))  # The first spelling stands.
            # A form that stays open would show the name's spelling, in someone else's name.
            mask = Names([order]).mask
            forms = (form for name in names for form in self._ordered.of_protected(name))
            phrases = [p for form in forms if mask(form[0].text) != form[0].text for p in form]
        self._ordered.teach(number, phrases)

    def catching_up(self) -> Iterator[None]:
        """It yields before each small step."""
        while self.is_behind:
            yield
            self.learn()

    def learn(self, touched: Collection[int] = (), extent: tuple[int, int] | None = None) -> None:
        """A little of the backlog, once these tokens have joined it. It never raises.

        `extent` is a passage whose secrecy has just changed.
        """
        try:
            transcript, backlog = self._transcript, self._backlog
            if extent:
                self._own_text.forget(*extent)
            if taken_off := transcript.taken_off.intersection(touched):
                self._own_text.forget(min(taken_off), max(taken_off))
            changed = {*touched, *(self._drawn_from(*extent) if extent else ())}
            settled = sorted(i for i in changed if not transcript.is_provisional(i))
            self._forget(settled)
            backlog += settled
            count = min(max(len(settled), _OF_THE_BACKLOG), _AT_ONCE, len(backlog))
            self._learn_from([backlog.popleft() for _ in range(count)])
            self._own_text.note(touched)
            self._own_text.read()
        except Exception as error:  # The event is in the history now, so it must reach the log.
            log_fault("Learning from the text", error)

    def _drawn_from(self, first: int, last: int) -> set[int]:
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

    def _learn_from(self, settled: list[int]) -> None:
        transcript, teachers = self._transcript, {}
        for token_id in settled:
            nearby = transcript.before(token_id, LONGEST_CONTEXT)
            nearby += transcript.starting_at(token_id, _LONGEST_NAME)
            teachers.update({t.id: t for t in nearby if t.spelt_by == "person" or t.ends_name})
        for token in teachers.values():
            self._teach(token)

    def _secrecy_of(self, token: Token) -> Sealing | None:
        """None for a token that may teach nothing."""
        if token.off_record or token.overwritten or self._transcript.is_provisional(token.id):
            return None
        if self._protected and self._is_hidden_as_picked(token):
            self._withheld.add(token.id)
            return None
        return self._transcript.restrictions.secrecy_of(token.id)

    def _is_hidden_as_picked(self, token: Token) -> bool:
        transcript = self._transcript
        if not is_picked(token, (), transcript.edits) or fold(token.text) not in self._protected:
            return False
        names = Names(transcript.restrictions.orders.values(), transcript.settings.names)
        mask = names.masks(transcript, [token]).get(token.id)
        return bool(mask and mask.is_picked)

    def _layer_of(self, token: Token) -> _Layer | None:
        secrecy = self._secrecy_of(token)
        return None if secrecy is None else self._layers[secrecy]

    def _teach(self, token: Token) -> None:
        own = self._layer_of(token)
        for layer in self._layers.values():
            if layer is own:
                layer.teach(token, list(self._phrases(layer, token)))
            else:
                layer.unteach(token.id)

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


def _characters_of(orders: Iterable[Order]) -> frozenset[str]:
    return frozenset(fold("".join(form.text for order in orders for form in order.forms)))
